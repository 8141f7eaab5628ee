"""What a gesture does on Present."""

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("gestures", sa.Column("command", sa.String))
