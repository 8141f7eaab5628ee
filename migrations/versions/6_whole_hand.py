"""Landmarks, the kind of a gesture, and room for the names of two new starters."""

import sqlalchemy as sa
from alembic import op

from webapp.storage.renaming import free_starter_names

revision = "6"
down_revision = "5"


def upgrade() -> None:
    for table in ["exemplars", "negatives", "recordings"]:
        op.add_column(table, sa.Column("landmarks", sa.LargeBinary))
    op.add_column("gestures", sa.Column("kind", sa.String))
    free_starter_names("basics", "poses")
