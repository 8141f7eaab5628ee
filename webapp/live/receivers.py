"""Everything that a vocabulary's gestures go to, as read from the database."""

from dataclasses import dataclass

from webapp.actions import home_assistant
from webapp.actions.action import Action
from webapp.actions.broker import Broker
from webapp.actions.osc import OscFeed
from webapp.live.courier import Row
from webapp.live.sequences import Names
from webapp.storage.models import Announcement, Binding, SavedFeed
from webapp.storage.rows import action_of
from webapp.storage.user_data import UserData


@dataclass(frozen=True)
class Receivers:
    """Only those that are switched on."""

    name: str  # the vocabulary's, or "" if it isn't saved
    bindings: dict[Names, dict[Row, Action]]  # by their gesture, or their sequence
    home_assistant: dict[Row, Action]  # one or none
    dial_sensors: dict[str, dict[Row, Action]]  # likewise, by gesture
    feeds: dict[Row, OscFeed]  # likewise
    tokens: list[str]  # their digests

    def actions(self) -> list[Action]:
        bound = [action for group in self.bindings.values() for action in group.values()]
        return [*bound, *self.home_assistant.values(), *self.feeds.values()]


def receivers_of(data: UserData, key: str) -> Receivers:
    """Raises NotFoundError if the vocabulary has been deleted."""
    bindings: dict[Names, dict[Row, Action]] = {}
    for binding in data.bindings(key) if key else []:
        if binding.fires:
            action = action_of(binding)
            bindings.setdefault((*action.after, binding.gesture.name), {})[Row(Binding, binding.id)] = action
    told: dict[Row, Action] = {}
    sensors: dict[str, dict[Row, Action]] = {}
    if shown := key and data.announcement(key):
        row = Row(Announcement, shown.id)
        broker = Broker(**shown.broker.fields)
        told[row] = home_assistant.telling(shown.uid, broker)
        for gesture_id, gesture in data.dials(key).items():
            sensors[gesture] = {row: home_assistant.telling_of_dial(shown.uid, gesture_id, broker)}
    feed = data.user.feed
    feeds = {Row(SavedFeed, feed.id): OscFeed(**feed.fields)} if feed and feed.fires else {}
    return Receivers(
        data.names().get(key, ""), bindings, told, sensors, feeds, [token.digest for token in data.user.tokens]
    )
