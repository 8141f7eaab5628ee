"""Brokers, which were a part of each MQTT binding; and announcements to Home Assistant."""

import json

import sqlalchemy as sa
from alembic import op

revision = "8"
down_revision = "7"

DEFAULTS = {"host": "127.0.0.1", "port": 1883, "username": "", "password": "", "authority": "", "tls": False}


def parent(name: str, table: str, on_delete: str = "CASCADE") -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete=on_delete)
    return sa.Column(name, sa.Integer, key, nullable=on_delete == "SET NULL", index=True)


def upgrade() -> None:
    brokers = op.create_table(
        "brokers",
        sa.Column("id", sa.Integer, primary_key=True),
        parent("user_id", "users"),
        sa.Column("fields", sa.JSON, nullable=False),
    )
    op.create_table(
        "announcements",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("uid", sa.String, nullable=False),
        parent("broker_id", "brokers"),
        parent("vocabulary_id", "vocabularies", "SET NULL"),
        sa.Column("tried_at", sa.Double),
        sa.Column("problem", sa.String, nullable=False),
    )
    with op.batch_alter_table("bindings") as batch:
        batch.add_column(sa.Column("broker_id", sa.Integer))
        batch.create_foreign_key("fk_bindings_broker_id", "brokers", ["broker_id"], ["id"], ondelete="CASCADE")
        batch.create_index("ix_bindings_broker_id", ["broker_id"])
    move_brokers_to(brokers)


def move_brokers_to(brokers: sa.Table) -> None:
    bindings = sa.table("bindings", sa.column("id"), sa.column("action", sa.JSON), sa.column("broker_id"))
    with_users = sa.text(
        "SELECT b.id, b.action, v.user_id FROM bindings b"
        " JOIN gestures g ON g.id = b.gesture_id JOIN vocabularies v ON v.id = g.vocabulary_id ORDER BY b.id"
    ).columns(action=sa.JSON)
    connection = op.get_bind()
    ids = dict[str, int]()
    for binding_id, action, user_id in connection.execute(with_users).all():
        if action["kind"] != "mqtt":
            continue
        broker = {"user_id": user_id, "fields": {name: action.pop(name, usual) for name, usual in DEFAULTS.items()}}
        if (key := json.dumps(broker)) not in ids:
            ids[key] = connection.execute(brokers.insert().values(broker).returning(brokers.c.id)).scalar_one()
        connection.execute(bindings.update().filter_by(id=binding_id).values(action=action, broker_id=ids[key]))
