"""Settings, edits to takes, negative examples, and deletion that can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def deleted_at() -> sa.Column[float]:
    return sa.Column("deleted_at", sa.Double)


def upgrade() -> None:
    with op.batch_alter_table("vocabularies") as table:
        table.drop_constraint("uq_vocabularies_user_id_name", type_="unique")
        table.add_column(deleted_at())
        table.add_column(sa.Column("method", sa.String, nullable=False, server_default="shape"))
        table.add_column(sa.Column("sensitivity", sa.Double, nullable=False, server_default="0"))
        table.add_column(sa.Column("tracking", sa.JSON, nullable=False, server_default="{}"))
    with op.batch_alter_table("gestures") as table:
        table.drop_constraint("uq_gestures_vocabulary_id_name", type_="unique")
        table.add_column(deleted_at())
        table.add_column(sa.Column("sensitivity", sa.Double, nullable=False, server_default="0"))
    op.add_column("exemplars", deleted_at())
    op.add_column("exemplars", sa.Column("enabled", sa.Boolean, nullable=False, server_default=sa.true()))
    op.add_column("exemplars", sa.Column("mirrored", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("exemplars", sa.Column("trim", sa.JSON))
    op.add_column("recordings", sa.Column("talk", sa.Boolean, nullable=False, server_default=sa.false()))
    vocabulary = sa.ForeignKey("vocabularies.id", ondelete="CASCADE")
    op.create_table(
        "negatives",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("vocabulary_id", sa.Integer, vocabulary, nullable=False, index=True),
        sa.Column("track", sa.LargeBinary, nullable=False),
        deleted_at(),
    )
