"""MQTT brokers, and showing a vocabulary in Home Assistant through one."""

from typing import Any

from pydantic import BaseModel, Field, RootModel

from webapp.actions.broker import Broker
from webapp.actions.passwords import drop_password_if_moved
from webapp.api.common import ById, Key, api_blueprint
from webapp.context import reading, services, writing
from webapp.storage import announcements
from webapp.storage.models import SavedBroker
from webapp.storage.user_data import UserData
from webapp.wire import Fields, Id, Message, validated

blueprint = api_blueprint("brokers")


class ShownBroker(BaseModel):
    id: int
    name: str
    fields: dict[str, Any] = Field(description="The broker's fields, without its password.")
    has_password: bool
    unremoved: bool = Field(description="Whether it has yet to be told to remove an entity from Home Assistant.")


def shown(data: UserData, saved: SavedBroker) -> ShownBroker:
    broker = Broker(**saved.fields)
    name = f"{broker.username}@{broker.destination}" if broker.username else broker.destination
    unremoved = any(not use.vocabulary for use in data.uses_of(saved))
    fields = broker.model_dump(exclude={"password"})
    return ShownBroker(id=saved.id, name=name, fields=fields, has_password=bool(broker.password), unremoved=unremoved)


@blueprint.get("/brokers", responses={200: RootModel[list[ShownBroker]]})
def list_brokers() -> list[ShownBroker]:
    """List the brokers that you have saved, and those that came with a binding."""
    with reading() as data:
        return [shown(data, saved) for saved in data.user.brokers]


@blueprint.post("/brokers", responses={201: ShownBroker})
def add_broker(body: Broker) -> tuple[ShownBroker, int]:
    """Save a broker, unless it is saved already."""
    with writing() as data:
        saved = data.add_broker(body.model_dump())
        return shown(data, saved), 201


class BrokerChange(Message):
    fields: Fields = Field(description="The fields to change.")


@blueprint.patch("/brokers/<int:id>", responses={200: ShownBroker})
def change_broker(path: ById, body: BrokerChange) -> ShownBroker:
    """Change a broker, for everything that uses it. Another host or port clears its password."""
    with writing() as data:
        saved = data.broker(path.id)
        changed = validated(Broker, saved.fields | body.fields)
        saved.fields = drop_password_if_moved(Broker(**saved.fields), changed, body.fields).model_dump()
        for use in data.uses_of(saved):
            use.tried_at = None
            use.problem = ""
        return shown(data, saved)


@blueprint.delete("/brokers/<int:id>")
def delete_broker(path: ById) -> dict[str, Any]:
    """Delete a broker, unless something uses it. Its deleted bindings can then no longer be restored."""
    with writing() as data:
        data.delete_broker(path.id)
    services().database.purge(data.user_id)
    return {}


class Announced(BaseModel):
    broker: int | None = Field(description="The broker's id, or null if the vocabulary isn't shown.")
    tried_at: float | None = Field(default=None, description="When the broker was last told, in seconds since 1970.")
    problem: str = ""


@blueprint.get("/vocabularies/<key>/home-assistant", responses={200: Announced})
def show_announcement(path: Key) -> Announced:
    """Say whether the vocabulary is shown in Home Assistant."""
    with reading() as data:
        announcement = announcements.find(data, path.key)
        if not announcement:
            return Announced(broker=None)
        return Announced(broker=announcement.broker_id, tried_at=announcement.tried_at, problem=announcement.problem)


class Announcing(Message):
    broker: Id | None = Field(description="The broker that Home Assistant listens to, or null to remove the entity.")


@blueprint.put("/vocabularies/<key>/home-assistant", responses={200: Announced})
def announce(path: Key, body: Announcing) -> Announced:
    """Show the vocabulary in Home Assistant as an event entity, which follows its renames and deletions."""
    with writing() as data:
        vocabulary = data.saved(path.key)
        old = announcements.find(data, path.key)
        if old and old.broker_id != body.broker:
            old.vocabulary = None  # the announcer then removes the device from the old broker
        is_shown_already = old and old.vocabulary
        if body.broker is not None and not is_shown_already:
            announcements.add(data, vocabulary, data.broker(body.broker))
    return Announced(broker=body.broker)
