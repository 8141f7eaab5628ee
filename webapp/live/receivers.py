"""Everything that a vocabulary's gestures go to, as read from the database."""

from dataclasses import dataclass

from webapp.actions import home_assistant
from webapp.actions.action import Action
from webapp.actions.broker import Broker
from webapp.actions.osc import OscFeed
from webapp.live.sequences import Names
from webapp.storage import announcements
from webapp.storage.models import Announcement, Binding, SavedFeed
from webapp.storage.outcomes import OutcomeRow
from webapp.storage.rows import action_of
from webapp.storage.user_data import UserData


@dataclass(frozen=True)
class Receivers:
    """The receivers of one vocabulary's gestures that are switched on."""

    name: str  # the vocabulary's, or "" if it isn't saved
    bindings: dict[Names, dict[OutcomeRow, Action]]  # by their gesture, or their sequence
    home_assistant: dict[OutcomeRow, Action]  # the action that tells Home Assistant of each gesture, if there is one
    dial_sensors: dict[str, dict[OutcomeRow, Action]]  # the action that tells it of a dial's value, by gesture
    feeds: dict[OutcomeRow, OscFeed]  # the user's OSC feed, if there is one
    tokens: list[str]  # the digests of the user's tokens for the event stream

    def actions(self) -> list[Action]:
        bound = [action for group in self.bindings.values() for action in group.values()]
        return [*bound, *self.home_assistant.values(), *self.feeds.values()]


def receivers_of(data: UserData, key: str) -> Receivers:
    """Read the receivers of the vocabulary with this key, which is "" for one that isn't saved.

    Raises NotFoundError if the vocabulary has been deleted.
    """
    bindings = _bindings_of(data, key) if key else {}

    home_assistant_actions: dict[OutcomeRow, Action] = {}
    dial_sensors: dict[str, dict[OutcomeRow, Action]] = {}
    announcement = announcements.find(data, key) if key else None
    if announcement:
        row = OutcomeRow(Announcement, announcement.id)
        broker = Broker(**announcement.broker.fields)
        home_assistant_actions[row] = home_assistant.gesture_action(announcement.uid, broker)
        for gesture_id, gesture in data.dials(key).items():
            dial_sensors[gesture] = {row: home_assistant.dial_action(announcement.uid, gesture_id, broker)}

    feeds: dict[OutcomeRow, OscFeed] = {}
    feed = data.user.feed
    if feed and feed.fires:
        feeds[OutcomeRow(SavedFeed, feed.id)] = OscFeed(**feed.fields)

    return Receivers(
        name=data.names().get(key, ""),
        bindings=bindings,
        home_assistant=home_assistant_actions,
        dial_sensors=dial_sensors,
        feeds=feeds,
        tokens=[token.digest for token in data.user.tokens],
    )


def _bindings_of(data: UserData, key: str) -> dict[Names, dict[OutcomeRow, Action]]:
    bindings: dict[Names, dict[OutcomeRow, Action]] = {}
    for binding in data.bindings(key):
        if binding.fires:
            action = action_of(binding)
            names = (*action.after, binding.gesture.name)
            bindings.setdefault(names, {})[OutcomeRow(Binding, binding.id)] = action
    return bindings
