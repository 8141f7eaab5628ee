"""What a camera's trigger hands to the dispatcher."""

import threading
from dataclasses import dataclass

from spotting.spotters.base import Detection
from webapp.actions.event import Step
from webapp.actions.holds import Hold
from webapp.actions.permissions import Permission
from webapp.live.interfaces import Person

MAX_EVENT_AGE_S = 1.5  # an event that can't be sent within this time is dropped
BROWSER = "browser"  # the name that events give to a page's camera
CENTRE = 0.5 + 0.5j  # of the picture; a position is x + yj, in shares of its width and height


@dataclass(frozen=True)
class Source:
    """A running camera, and the vocabulary that it spots."""

    user_id: int
    vocabulary: str  # the vocabulary's key, or "" if it isn't saved
    camera: str  # a random id, which is new each time that the camera starts
    stopped: threading.Event  # is set when the camera stops, so that what is still queued is dropped
    permissions: frozenset[Permission] = frozenset()  # the most that this camera may use
    unsaved_name: str = ""  # the vocabulary's name, if it isn't saved
    camera_name: str = BROWSER


@dataclass
class Knob:
    """A dial's value, from 0 to 1. It stays where it is let go, and moves on from there."""

    value: float = 0.5

    def turn(self, share: float) -> float | None:
        """Move the dial by a share of its range. Return its new value, or None if it is at its end already."""
        before = self.value
        self.value = min(max(self.value + share, 0), 1)
        if self.value == before:
            return None
        return round(float(self.value), 3)


@dataclass(frozen=True)
class Cause:
    """Who has made something happen, and when. The sender decides by it whether that may still be sent."""

    source: Source
    person: Person | None  # None for whoever is armed
    seen_at: float  # by the dispatcher's clock


@dataclass(eq=False)
class Sighting:
    """One detected gesture. Its bindings may fire later, so the dispatcher notes here how the arming stood."""

    found: Detection
    switchings: int | None = None  # how often the arming switch had been turned
    was_wanted: bool = False
    has_woken: bool = False  # whether a wake action is bound to it


@dataclass(frozen=True)
class Firing(Cause):
    """A trigger's request to send what is bound to one gesture, a sequence or a held pose."""

    sightings: tuple[Sighting, ...]  # one gesture, or those of a sequence in order
    place: complex = CENTRE  # where the hand is in the picture
    hold: Hold | None = None  # set if it fires because a pose is still held
    knob: Knob | None = None  # set if the hold is a `ValueDial` dial
    moved: float = 0  # the share of its range by which the hand has turned the knob
    step: Step | None = None  # set if the hold is `Stepping` or `Steering`

    @property
    def found(self) -> Detection:
        """The detection of the last gesture, which is the one that the actions are bound to."""
        return self.sightings[-1].found
