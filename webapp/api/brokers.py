"""MQTT brokers, and showing a vocabulary in Home Assistant through one."""

from typing import Any

from pydantic import BaseModel, Field, RootModel

from spotting.errors import InputError
from webapp.actions.broker import Broker
from webapp.actions.passwords import with_password_confined
from webapp.api.common import ById, Key, resource
from webapp.context import reading, services, writing
from webapp.storage import brokers
from webapp.storage.models import Binding, SavedBroker
from webapp.storage.user_data import UserData
from webapp.wire import Fields, Id, Message, validated

blueprint = resource("brokers")


class ShownBroker(BaseModel):
    id: int
    name: str
    fields: dict[str, Any] = Field(description="Without its password.")
    has_password: bool
    unremoved: bool = Field(description="Whether it has yet to be told to remove an entity from Home Assistant.")


def shown(data: UserData, saved: SavedBroker) -> ShownBroker:
    broker = Broker(**saved.fields)
    name = f"{broker.username}@{broker.destination}" if broker.username else broker.destination
    unremoved = any(not user.vocabulary for user in brokers.users_of(data.session, saved))
    fields = broker.model_dump(exclude={"password"})
    return ShownBroker(id=saved.id, name=name, fields=fields, has_password=bool(broker.password), unremoved=unremoved)


@blueprint.get("/brokers", responses={200: RootModel[list[ShownBroker]]})
def list_brokers() -> list[ShownBroker]:
    """Those that you have saved, or that a binding has brought."""
    with reading() as data:
        return [shown(data, saved) for saved in data.user.brokers]


@blueprint.post("/brokers", responses={201: ShownBroker})
def add_broker(body: Broker) -> tuple[ShownBroker, int]:
    """Save one, unless it is saved already."""
    with writing() as data:
        saved = brokers.find_or_add(data.user, body.model_dump())
        data.session.flush()
        return shown(data, saved), 201


class BrokerChange(Message):
    fields: Fields = Field(description="Those to change.")


@blueprint.patch("/brokers/<int:id>", responses={200: ShownBroker})
def change_broker(path: ById, body: BrokerChange) -> ShownBroker:
    """For all that refer to it. Another host or port ends its password."""
    with writing() as data:
        saved = data.broker(path.id)
        changed = validated(Broker, saved.fields | body.fields)
        saved.fields = with_password_confined(Broker(**saved.fields), changed, body.fields).model_dump()
        for user in brokers.users_of(data.session, saved):
            user.tried_at = None
            user.problem = ""
        return shown(data, saved)


@blueprint.delete("/brokers/<int:id>")
def delete_broker(path: ById) -> dict[str, Any]:
    """Only if nothing uses it. Its deleted bindings can then no longer be restored."""
    with writing() as data:
        saved = data.broker(path.id)
        for user in brokers.users_of(data.session, saved):
            is_deleted = isinstance(user, Binding) and (user.deleted or user.gesture.deleted)
            if user.vocabulary and not user.vocabulary.deleted and not is_deleted:
                what = f"an action of “{user.gesture.name}”" if isinstance(user, Binding) else "Home Assistant"
                raise InputError(f"{what} in “{user.vocabulary.name}” uses it")
        data.user.brokers.remove(saved)
    services().database.purge(data.user_id)
    return {}


class Announced(BaseModel):
    broker: int | None = Field(description="Null if the vocabulary isn't shown.")
    tried_at: float | None = Field(default=None, description="When the broker was last told, in seconds since 1970.")
    problem: str = ""


@blueprint.get("/vocabularies/<key>/home-assistant", responses={200: Announced})
def show_announcement(path: Key) -> Announced:
    """Whether the vocabulary is shown in Home Assistant."""
    with reading() as data:
        if not (row := data.announcement(path.key)):
            return Announced(broker=None)
        return Announced(broker=row.broker_id, tried_at=row.tried_at, problem=row.problem)


class Announcing(Message):
    broker: Id | None = Field(description="The one that Home Assistant listens to; or null, to remove the entity.")


@blueprint.put("/vocabularies/<key>/home-assistant", responses={200: Announced})
def announce(path: Key, body: Announcing) -> Announced:
    """Show it as an event entity, which follows its renames and deletions."""
    with writing() as data:
        vocabulary = data.saved(path.key)
        old = data.announcement(path.key)
        if old and old.broker_id != body.broker:
            old.vocabulary = None
        if body.broker is not None and not (old and old.vocabulary):
            data.announce(vocabulary, data.broker(body.broker))
    return Announced(broker=body.broker)
