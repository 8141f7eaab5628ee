"""No id is given out twice; and a wake is no longer stored, since it goes by a clock that can't be set."""

import sqlalchemy as sa
from alembic import op

revision = "10"
down_revision = "9"

TABLES = [
    *("users", "tokens", "brokers", "announcements", "recordings"),
    *("vocabularies", "gestures", "exemplars", "negatives", "bindings"),
]


def upgrade() -> None:
    op.drop_column("users", "woken_until")
    op.add_column("users", sa.Column("switchings", sa.BigInteger, nullable=False, server_default="0"))
    if op.get_bind().dialect.name == "sqlite":  # PostgreSQL's sequences never go back
        for table in TABLES:
            with op.batch_alter_table(table, recreate="always", table_kwargs={"sqlite_autoincrement": True}):
                pass
