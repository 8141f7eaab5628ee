"""Each sample's side, and the hand that a gesture is limited to."""

import sqlalchemy as sa
from alembic import op

revision = "11"
down_revision = "10"


def upgrade() -> None:
    for table in ["exemplars", "negatives", "recordings"]:
        op.add_column(table, sa.Column("sides", sa.LargeBinary))
    op.add_column("gestures", sa.Column("side", sa.String))
