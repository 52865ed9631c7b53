"""Who holds a run, so that another process can take it up."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("run", sa.Column("holder", sa.String(), nullable=True))
    op.add_column("run", sa.Column("claims", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("run", sa.Column("reservation_id", sa.String(), nullable=True))
