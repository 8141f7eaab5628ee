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


class Setup(BaseModel, frozen=True, extra="forbid"):
    method: MethodName = "shape"
    sensitivity: Sensitivity = 0
    tracking: Tracking = Tracking()


@dataclass(frozen=True)
class Take:
    """Edits leave the track as it was recorded, so each can be taken back."""

    name: str
    track: Track
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[float, float] | None = None  # the times between which it is used
    id: int | None = None  # in a database

    def edited(self) -> Track:
        """Of the hand that acts in it, or of the two."""
        track = without_bystanders(self.track)
        track = track.between(*self.trim) if self.trim else track
        if not self.mirrored or not len(track.seen()):
            return track
        x, y = track.xy.T
        across = np.nanmin(x) + np.nanmax(x)
        landmarks = track.landmarks
        if landmarks is not None:
            landmarks = (landmarks * [-1, 1, 1] + [across, 0, 0]).astype(np.float32)
        sides = None if track.sides is None else -track.sides
        return replace(track, xy=np.column_stack([across - x, y]), landmarks=landmarks, sides=sides)


@dataclass(frozen=True)
class Gesture:
    name: str
    takes: Sequence[Take]
    sensitivity: float = 0
    kind: Kind | None = None  # if the user has overruled what the takes say
    actions: Sequence[Mapping[str, Any]] = ()  # what it does; only the web app reads them
    command: Command | None = None  # what it does to slides, if the user has chosen; likewise
    id: int | None = None
    side: Side | None = None  # if only that hand may make it

    def in_use(self) -> dict[str, Track]:
        """The takes that are switched on, as edited."""
        return {take.name: take.edited() for take in self.takes if take.enabled}


@dataclass(frozen=True)
class Design:
    gestures: Sequence[Gesture] = ()
    pairs: Mapping[Pair, bool] = field(default_factory=dict)
    negatives: Sequence[Take] = ()
    setup: Setup = field(default_factory=Setup)

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> Self:
        gestures = [
            Gesture(
                name,
                [Take(*take) for take in takes.items()],
                vocabulary.sensitivities.get(name, 0),
                vocabulary.kinds.get(name),
                side=vocabulary.sides.get(name),
            )
            for name, takes in vocabulary.gestures.items()
        ]
        return cls(gestures, vocabulary.pairs, [Take(str(n), track) for n, track in enumerate(vocabulary.negatives, 1)])

    def vocabulary(self) -> Vocabulary:
        """What a spotter is given: the edited takes that are switched on, and the gestures that have any."""
        takes = {g.name: g.in_use() for g in self.gestures}
        takes = {name: some for name, some in takes.items() if some}
        return Vocabulary(
            takes,
            {pair: listed for pair, listed in self.pairs.items() if all(name in takes for name in pair)},
            [negative.track for negative in self.negatives],
            {gesture.name: gesture.sensitivity for gesture in self.gestures if gesture.sensitivity},
            {gesture.name: gesture.kind for gesture in self.gestures if gesture.kind},
            {gesture.name: gesture.side for gesture in self.gestures if gesture.side},
        )

    def spotter(self, /, method: str | type | None = None, preset: str | None = None, **settings: Any) -> Spotter:
        """With the saved method and sensitivity, unless others are given."""
        return make_spotter(self.vocabulary(), method or self.setup.method, self.settings(settings), preset)

    def settings(self, given: Mapping[str, object]) -> dict[str, object]:
        return ({"sensitivity": self.setup.sensitivity} if self.setup.sensitivity else {}) | dict(given)
