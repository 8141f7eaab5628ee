"""Saved cameras, vocabularies that are shared, and the topics that an announcement has left at its broker."""

import sqlalchemy as sa
from alembic import op

revision = "14"
down_revision = "13"


def upgrade() -> None:
    op.add_column("vocabularies", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("announcements", sa.Column("topics", sa.JSON))
    op.create_table(
        "cameras",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False, index=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ["name", "vocabulary", "state", "watcher"]),
        sa.Column("fields", sa.JSON, nullable=False),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ["enabled", "armed"]),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ["switchings", "heartbeat"]),
        sqlite_autoincrement=True,
    )
