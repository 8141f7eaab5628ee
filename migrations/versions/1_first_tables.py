"""Users, vocabularies, gestures, exemplars and supergesture lists."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def key() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


def name() -> sa.Column[str]:
    return sa.Column("name", sa.String, nullable=False)


def parent(column: str, table: str, primary_key: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(column, sa.Integer, reference, nullable=False, index=True, primary_key=primary_key)


def upgrade() -> None:
    users = op.create_table("users", key(), name(), sa.UniqueConstraint("name"))
    op.bulk_insert(users, [{"name": "owner"}])
    op.create_table("vocabularies", key(), parent("user_id", "users"), name(), sa.UniqueConstraint("user_id", "name"))
    op.create_table(
        "gestures",
        key(),
        parent("vocabulary_id", "vocabularies"),
        name(),
        sa.UniqueConstraint("vocabulary_id", "name"),
    )
    op.create_table(
        "exemplars",
        key(),
        parent("gesture_id", "gestures"),
        name(),
        sa.Column("track", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "supergestures",
        parent("gesture_id", "gestures", primary_key=True),
        parent("supergesture_id", "gestures", primary_key=True),
        sa.Column("listed", sa.Boolean, nullable=False),
    )
