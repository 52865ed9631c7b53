"""The paths that the tasks of a change hold."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "path_lock",
        sa.Column("fence", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("repository", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("epoch", sa.Integer(), nullable=False),
        sa.Column("task_id", sa.String(), nullable=False),
        sa.Column("paths", sa.String(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["run.id"], name="fk_path_lock_run_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("fence", name="pk_path_lock"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_path_lock_run_id", "path_lock", ["run_id"])
