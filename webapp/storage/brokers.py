"""A broker is saved once. A binding that comes with a broker's fields is made to refer to it."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from spotting.errors import InputError
from webapp.actions.broker import Broker
from webapp.storage.models import Announcement, Binding, SavedBroker, User

MAX_BROKERS = 200


def find_or_add(user: User, fields: dict[str, Any]) -> SavedBroker:
    """Return the user's broker with exactly these fields. A new one has no id until the session is flushed."""
    if known := _find(user, fields):
        return known
    if len(user.brokers) >= MAX_BROKERS:
        raise InputError(f"you can have {MAX_BROKERS} brokers; delete one first")
    broker = SavedBroker(fields=fields)
    user.brokers.append(broker)
    return broker


def link_to_saved_broker(session: Session, user: User, binding: Binding) -> None:
    """Move the broker's fields out of an MQTT binding's action, and have the binding refer to a saved broker instead.

    A change to those fields is for this binding alone. So its broker is edited only if nothing else uses that.
    """
    if binding.action.get("kind") != "mqtt" or "host" not in binding.action:
        return
    fields = {name: binding.action[name] for name in Broker.model_fields}
    old = binding.broker
    binding.action = {name: value for name, value in binding.action.items() if name not in fields}
    if old and old.fields == fields:
        return
    if old and not _find(user, fields) and uses_of(session, old) == [binding]:
        old.fields = fields
    else:
        binding.broker = find_or_add(user, fields)


def uses_of(session: Session, broker: SavedBroker) -> list[Binding | Announcement]:
    """Return the bindings and announcements that refer to a broker, including the deleted ones."""
    bindings = session.scalars(select(Binding).filter_by(broker_id=broker.id)).all()
    announcements = session.scalars(select(Announcement).filter_by(broker_id=broker.id)).all()
    return [*bindings, *announcements]


def check_unused(session: Session, broker: SavedBroker) -> None:
    """Raise InputError if anything that isn't deleted refers to the broker."""
    for use in uses_of(session, broker):
        if not use.vocabulary or use.vocabulary.deleted:
            continue
        if isinstance(use, Announcement):
            raise InputError(f"Home Assistant in “{use.vocabulary.name}” uses it")
        if not use.deleted and not use.gesture.deleted:
            raise InputError(f"an action of “{use.gesture.name}” in “{use.vocabulary.name}” uses it")


def _find(user: User, fields: dict[str, Any]) -> SavedBroker | None:
    return next((broker for broker in user.brokers if broker.fields == fields), None)
