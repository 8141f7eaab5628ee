"""A vocabulary as its user keeps it: raw takes, the edits made to them, and its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field

from spotting.motion.partner import without_bystanders
from spotting.spotters.base import Spotter
from spotting.spotters.registry import MethodName, make_spotter
from spotting.track import Side, Track
from spotting.tracking import Tracking
from spotting.vocabulary import Kind, Pair, Vocabulary

Sensitivity = Annotated[float, Field(ge=-1, le=1)]
Command = Literal["next", "previous", "first", "last", "blank", "quit", "nothing"]


# The settings that are saved with a vocabulary.
class Setup(BaseModel, frozen=True, extra="forbid"):
    method: MethodName = "shape"
    sensitivity: Sensitivity = 0
    tracking: Tracking = Tracking()


@dataclass(frozen=True)
class Take:
    """One recorded example of a gesture. Edits leave the track as it was recorded, so each can be taken back."""

    name: str
    track: Track
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[float, float] | None = None  # the start and end times of the part that is used
    id: int | None = None  # its row in the database, if it is stored

    def edited(self) -> Track:
        """Return the track with the edits applied, and with only the hand that acts in it, or the two that do."""
        track = without_bystanders(self.track)
        if self.trim:
            track = track.between(*self.trim)
        if self.mirrored and len(track.seen()):
            track = _mirror_image(track)
        return track


def _mirror_image(track: Track) -> Track:
    """Return the track flipped about the middle of its own path, with left and right hands swapped."""
    x, y = track.xy.T
    twice_middle = np.nanmin(x) + np.nanmax(x)
    landmarks = track.landmarks
    if landmarks is not None:
        landmarks = (landmarks * [-1, 1, 1] + [twice_middle, 0, 0]).astype(np.float32)
    sides = None if track.sides is None else -track.sides
    return replace(track, xy=np.column_stack([twice_middle - x, y]), landmarks=landmarks, sides=sides)


@dataclass(frozen=True)
class Gesture:
    """A gesture's takes, and what its user has chosen for it."""

    name: str
    takes: Sequence[Take]
    sensitivity: float = 0
    kind: Kind | None = None  # if the user has overruled what the takes say
    actions: Sequence[Mapping[str, Any]] = ()  # what it does; only the web app reads them
    command: Command | None = None  # what it does to slides, if the user has chosen; only the web app reads it
    id: int | None = None  # its row in the database, if it is stored
    side: Side | None = None  # if only that hand may make it

    def in_use(self) -> dict[str, Track]:
        """Return the edited tracks of the takes that are switched on, by name."""
        return {take.name: take.edited() for take in self.takes if take.enabled}


@dataclass(frozen=True)
class Design:
    """A vocabulary with all that its user can edit. `vocabulary()` derives from it what a spotter needs."""

    gestures: Sequence[Gesture] = ()
    pairs: Mapping[Pair, bool] = field(default_factory=dict)  # supergesture pairs added (True) or removed (False)
    negatives: Sequence[Take] = ()  # motion that must not fire
    setup: Setup = field(default_factory=Setup)

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        """Return a design of the vocabulary's takes, with no edits and the default settings."""
        gestures = [
            Gesture(
                name,
                takes=[Take(take_name, track) for take_name, track in takes.items()],
                sensitivity=vocabulary.sensitivities.get(name, 0),
                kind=vocabulary.kinds.get(name),
                side=vocabulary.sides.get(name),
            )
            for name, takes in vocabulary.gestures.items()
        ]
        negatives = [Take(str(number), track) for number, track in enumerate(vocabulary.negatives, 1)]
        return cls(gestures, vocabulary.pairs, negatives)

    def vocabulary(self) -> Vocabulary:
        """Return what a spotter is given: the edited takes that are switched on, and the gestures that have any."""
        in_use = {gesture.name: gesture.in_use() for gesture in self.gestures}
        gestures = {name: takes for name, takes in in_use.items() if takes}
        return Vocabulary(
            gestures,
            pairs={pair: listed for pair, listed in self.pairs.items() if all(name in gestures for name in pair)},
            negatives=[negative.track for negative in self.negatives],
            sensitivities={gesture.name: gesture.sensitivity for gesture in self.gestures if gesture.sensitivity},
            kinds={gesture.name: gesture.kind for gesture in self.gestures if gesture.kind},
            sides={gesture.name: gesture.side for gesture in self.gestures if gesture.side},
        )

    def spotter(self, /, method: str | type | None = None, preset: str | None = None, **settings: Any) -> Spotter:
        """Return a new spotter, with the saved method and sensitivity unless others are given."""
        return make_spotter(self.vocabulary(), method or self.setup.method, self.settings(settings), preset)

    def settings(self, given: Mapping[str, object]) -> dict[str, object]:
        """Return the given settings of a spotter, with the saved sensitivity if they have none and it isn't 0."""
        settings: dict[str, object] = {}
        if self.setup.sensitivity:
            settings["sensitivity"] = self.setup.sensitivity
        settings.update(given)
        return settings
