"""What a camera's trigger hands to the dispatcher."""

import threading
from dataclasses import dataclass

from spotting.spotters.base import Detection
from webapp.actions.event import Step
from webapp.actions.holds import Hold
from webapp.actions.permissions import Permission
from webapp.live.outside import Person

FRESH_S = 1.5  # an event that can't be sent within this time is dropped
BROWSER = "browser"  # in place of the name of a page's camera
CENTRE = 0.5 + 0.5j


@dataclass(frozen=True)
class Source:
    """A running camera, and the vocabulary that it spots."""

    user_id: int
    vocabulary: str  # its key, or "" if it isn't saved
    camera: str
    stopped: threading.Event  # is set once the camera has been
    permissions: frozenset[Permission] = frozenset()  # of which this camera may make use, if its user has given them
    unsaved_name: str = ""
    camera_name: str = BROWSER


@dataclass
class Knob:
    """A dial stays where it is let go, and moves on from there."""

    value: float = 0.5

    def turn(self, share: float) -> float | None:
        """Its new value, unless it is at its end already."""
        before = self.value
        self.value = min(max(self.value + share, 0), 1)
        return None if self.value == before else round(float(self.value), 3)


@dataclass(frozen=True)
class Cause:
    """Who has made something happen, and when. It decides whether that may still be sent."""

    source: Source
    person: Person | None  # None for whoever is armed
    seen_at: float  # by the dispatcher's clock


@dataclass(eq=False)
class Sighting:
    """A gesture. Its bindings may fire later, so the dispatcher notes how things stood when it was made."""

    found: Detection
    turns: int | None = None  # of the switch
    was_armed: bool = False
    has_woken: bool = False


@dataclass(frozen=True)
class Firing(Cause):
    """For the bindings of one gesture, or of a sequence."""

    sightings: tuple[Sighting, ...]
    place: complex = CENTRE  # of the hand, as shares of the picture
    hold: Hold | None = None  # if it comes of a pose's being held on
    knob: Knob | None = None  # if that is a dial
    moved: float = 0  # the share of its range by which the hand has turned the knob
    step: Step | None = None

    @property
    def found(self) -> Detection:
        return self.sightings[-1].found
