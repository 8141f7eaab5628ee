"""Bindings, the switch that arms them, and tokens for the event stream."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.add_column("users", sa.Column("armed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("users", sa.Column("woken_until", sa.Double, nullable=False, server_default="0"))
    op.add_column("users", sa.Column("keys_allowed", sa.Boolean, nullable=False, server_default=sa.false()))
    gesture = sa.ForeignKey("gestures.id", ondelete="CASCADE")
    op.create_table(
        "bindings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("gesture_id", sa.Integer, gesture, nullable=False, index=True),
        sa.Column("action", sa.JSON, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("tried_at", sa.Double),
        sa.Column("problem", sa.String, nullable=False),
        sa.Column("deleted_at", sa.Double),
    )
    op.create_table(
        "tokens",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("digest", sa.String, nullable=False, unique=True),
    )
