"""Which API token a login was exchanged for, and when an account last signed out everywhere."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("login", sa.Column("api_token_id", sa.String(), nullable=True))
    op.add_column("account", sa.Column("signed_out_at", sa.DateTime(timezone=True), nullable=True))
