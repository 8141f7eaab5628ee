"""Permissions for the mouse and for programs, what a program has reported, and the OSC feed."""

import sqlalchemy as sa
from alembic import op

revision = "13"
down_revision = "12"


def upgrade() -> None:
    for name in ["mouse_allowed", "programs_allowed"]:
        op.add_column("users", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("bindings", sa.Column("report", sa.String, nullable=False, server_default=""))
    op.create_table(
        "feeds",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("fields", sa.JSON, nullable=False),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("tried_at", sa.Double),
        sa.Column("problem", sa.String, nullable=False),
        sqlite_autoincrement=True,
    )
