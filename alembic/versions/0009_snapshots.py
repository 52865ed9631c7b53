"""Snapshots of projects, and the texts that they share."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "snapshot",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("owner_id", sa.String(), nullable=False),
        sa.Column("chat_id", sa.String(), nullable=True),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("state", sa.String(), nullable=False),
        sa.Column("used", sa.Boolean(), nullable=False),
        sa.Column("stored_bytes", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("details", sa.String(), nullable=False),
        sa.Column("report", sa.String(), nullable=False),
        sa.Column("diff", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["chat_id"], ["chat.id"], name="fk_snapshot_chat_id", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_snapshot"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_snapshot_owner_id", "snapshot", ["owner_id"])
    op.create_index("ix_snapshot_chat_id", "snapshot", ["chat_id"])
    op.create_table(
        "snapshot_text",
        sa.Column("id", _SERIAL, nullable=False),
        sa.Column("owner_id", sa.String(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.Column("size_bytes", sa.Integer(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_snapshot_text"),
        sa.UniqueConstraint("owner_id", "sha256", name="uq_snapshot_text_owner_id_sha256"),
    )
    op.create_table(
        "snapshot_file",
        sa.Column("snapshot_id", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.String(), nullable=False),
        sa.Column("text_id", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["snapshot_id"], ["snapshot.id"], name="fk_snapshot_file_snapshot_id"
        ),
        sa.ForeignKeyConstraint(["text_id"], ["snapshot_text.id"], name="fk_snapshot_file_text_id"),
        sa.PrimaryKeyConstraint("snapshot_id", "path", name="pk_snapshot_file"),
    )
    op.create_index("ix_snapshot_file_text_id", "snapshot_file", ["text_id"])
