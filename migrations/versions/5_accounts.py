"""Passwords and sessions, and the secret that all workers share."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("users", sa.Column("password_hash", sa.String))
    op.add_column("users", sa.Column("session_key", sa.String, nullable=False, server_default=""))
    op.add_column("users", sa.Column("revision", sa.BigInteger, nullable=False, server_default="0"))
    op.execute(sa.table("users", sa.column("session_key")).update().values(session_key=secrets.token_hex(16)))
    table = op.create_table("secrets", sa.Column("value", sa.String, primary_key=True))
    op.bulk_insert(table, [{"value": secrets.token_hex(32)}])
