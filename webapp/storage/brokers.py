"""A broker is saved once. A binding that comes with a broker's fields is made to refer to it."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from spotting.errors import InputError
from webapp.actions.broker import Broker
from webapp.storage.models import Announcement, Binding, SavedBroker, User

MAX_BROKERS = 200


def find_or_add(user: User, fields: dict[str, Any]) -> SavedBroker:
    if known := _find(user, fields):
        return known
    if len(user.brokers) >= MAX_BROKERS:
        raise InputError(f"you can have {MAX_BROKERS} brokers; delete one first")
    user.brokers.append(SavedBroker(fields=fields))
    return user.brokers[-1]


def refer(session: Session, user: User, binding: Binding) -> None:
    """A change to a broker's fields is for this binding alone, so any other that shares it keeps it."""
    if binding.action.get("kind") != "mqtt" or "host" not in binding.action:
        return
    fields = {name: binding.action[name] for name in Broker.model_fields}
    old = binding.broker
    binding.action = {name: value for name, value in binding.action.items() if name not in fields}
    if old and old.fields == fields:
        return
    if old and not _find(user, fields) and users_of(session, old) == [binding]:
        old.fields = fields
    else:
        binding.broker = find_or_add(user, fields)


def users_of(session: Session, broker: SavedBroker) -> list[Binding | Announcement]:
    """Those that are deleted too."""
    bindings = session.scalars(select(Binding).filter_by(broker_id=broker.id))
    return [*bindings, *session.scalars(select(Announcement).filter_by(broker_id=broker.id))]


def _find(user: User, fields: dict[str, Any]) -> SavedBroker | None:
    return next((broker for broker in user.brokers if broker.fields == fields), None)
