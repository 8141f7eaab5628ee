"""What tells a vocabulary from every other, since SQLite gives a deleted one's id to the next."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    op.add_column("vocabularies", sa.Column("uid", sa.String, nullable=False, server_default=""))
    connection = op.get_bind()
    query = "SELECT v.id, a.uid FROM vocabularies v LEFT JOIN announcements a ON a.vocabulary_id = v.id"
    for vocabulary_id, announced in connection.execute(sa.text(query)).all():
        values = {"id": vocabulary_id, "uid": announced or secrets.token_hex(6)}
        connection.execute(sa.text("UPDATE vocabularies SET uid = :uid WHERE id = :id"), values)
