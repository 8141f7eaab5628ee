"""A vocabulary: the gestures to spot, as raw takes, and what the user has said about them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from spotting.errors import InputError, error_context
from spotting.motion.acting import acting_hand
from spotting.motion.seats import split_by_hand
from spotting.track import MAX_COORDINATE, SIDES, Side, Track, in_seconds

MAX_NAME = 60  # characters
MAX_GESTURES = 1000
MAX_TAKES = 5000  # in a whole vocabulary
MAX_VOCABULARY_SAMPLES = 1_000_000  # nine hours of takes; it keeps every export small enough to import
LANDMARKS_BULK = 10  # a sample with landmarks counts as this many towards MAX_VOCABULARY_SAMPLES
MAX_NEGATIVES = 200
MAX_TAKE_S = 30.0
MAX_TAKE_SAMPLES = 8000  # 30 s from a fast pen or mouse
MAX_TAKE_TRAVEL = 30.0  # frame heights
LEAST_TAKE_SPAN = 0.03  # frame heights; anything smaller is a resting hand's jitter

Kind = Literal["pose", "motion", "stroke"]
Pair = tuple[str, str]  # a gesture, and a supergesture that contains it


@dataclass(frozen=True)
class Vocabulary:
    """All that a spotter is taught. Only `gestures` is required."""

    gestures: Mapping[str, Mapping[str, Track]]
    """Each gesture's takes, by name."""

    pairs: Mapping[Pair, bool] = field(default_factory=dict)
    """The user's supergesture lists: True adds a pair to the learned ones, and False removes one."""

    negatives: Sequence[Track] = ()
    """Motion that must not fire."""

    sensitivities: Mapping[str, float] = field(default_factory=dict)
    """What is added to the spotter's own sensitivity for single gestures, by their names."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """The kinds that the user has chosen, by gesture. Any other gesture's kind is read from its takes."""

    sides: Mapping[str, Side] = field(default_factory=dict)
    """The side of each gesture that only a left or only a right hand may make."""

    def only(self, names: Iterable[str]) -> "Vocabulary":
        """Return a copy that has only the named gestures, and only the supergesture pairs among them."""
        gestures = {name: self.gestures[name] for name in names}
        pairs = {pair: listed for pair, listed in self.pairs.items() if gestures.keys() >= set(pair)}
        return replace(self, gestures=gestures, pairs=pairs)

    def takes(self) -> list[tuple[str, str, Track]]:
        """Return every take as (the gesture's name, the take's name, its track)."""
        return [(gesture, name, take) for gesture, takes in self.gestures.items() for name, take in takes.items()]


def clean_name(name: str) -> str:
    """Return the name of a vocabulary, gesture or take in the one spelling that is stored, or raise InputError."""
    name = unicodedata.normalize("NFC", name)
    name = re.sub("[\u00a0\u202f]", " ", name).strip()  # no-break spaces come with pasting
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"a name needs 1 to {MAX_NAME} characters")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("a name can't hold line breaks or other control characters")
    return name


def check_takes(vocabulary: Vocabulary) -> None:
    """Raise InputError unless a vocabulary that a program has put together is well formed and can be learned."""
    if not isinstance(vocabulary, Vocabulary) or not isinstance(vocabulary.gestures, Mapping):
        raise InputError("a spotter needs a Vocabulary({gesture: {take: Track}})")
    for gesture, takes in vocabulary.gestures.items():
        if not isinstance(takes, Mapping) or not takes:
            raise InputError(f"{gesture}: a gesture needs takes, as {{name: Track}}")
        if not all(isinstance(name, str) for name in [gesture, *takes]):
            raise InputError(f"{gesture}: the names of a gesture and its takes must be strings")
        for name, take in takes.items():
            with error_context(f"take {name} of {gesture}"):
                _check_learnable(take)
    sides = vocabulary.sides
    if not isinstance(sides, Mapping) or not all(side and side in SIDES for side in sides.values()):
        raise InputError("a vocabulary's sides must be {gesture: 'left' or 'right'}")
    for negative in vocabulary.negatives:
        with error_context("a negative example"):
            _check_learnable(negative)


def _check_learnable(take: Track) -> None:
    """Raise InputError unless the take shows a hand that moves, or has the landmarks that a pose needs."""
    if not isinstance(take, Track):
        raise InputError("it must be a Track")
    seen = acting_hand(take).seen()
    if not len(seen):
        raise InputError("no hand is seen in this take")
    is_in_order = (np.diff(take.t) >= 0).all()
    if not is_in_order or not (np.abs(seen.xy) <= 2 * MAX_COORDINATE).all():
        raise InputError("its samples must be in order of time, and in frame heights")
    mostly_has_landmarks = 2 * seen.has_landmarks.sum() > len(seen)
    if seen.duration <= 0 or (seen.span < LEAST_TAKE_SPAN and not mostly_has_landmarks):
        raise InputError("the hand hardly moves in this take")


def checked_take(take: Track) -> Track:
    """Return the take if it is within the limits and a gesture can be learned from it, or raise InputError."""
    _check_learnable(short_enough(take))
    path = acting_hand(take).seen().xy
    travel = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    if travel > MAX_TAKE_TRAVEL:
        raise InputError(f"the hand travels over {MAX_TAKE_TRAVEL:g} frame heights in this take")
    return take


def short_enough(take: Track) -> Track:
    """Return the take if it is within the limits of length and is timed in seconds, or raise InputError."""
    if take.seen().duration > MAX_TAKE_S or len(take) > MAX_TAKE_SAMPLES:
        raise InputError(f"a take is one gesture, of at most {MAX_TAKE_S:g} s and {MAX_TAKE_SAMPLES} samples")
    return in_seconds(take)


def weighted_sample_count(take: Track) -> int:
    """Return how many samples the take counts as, towards MAX_VOCABULARY_SAMPLES."""
    return len(take) + (LANDMARKS_BULK - 1) * int(take.has_landmarks.sum())


def share_of_limits(vocabulary: Vocabulary) -> float:
    """Return how much of the limit on takes or on samples the vocabulary uses, whichever is more, from 0 to 1."""
    takes = [take for *_, take in vocabulary.takes()]
    share_of_takes = len(takes) / MAX_TAKES
    share_of_samples = sum(map(weighted_sample_count, takes)) / MAX_VOCABULARY_SAMPLES
    return min(max(share_of_takes, share_of_samples), 1)


def check_size(gestures: int, takes: int, negatives: int = 0, samples: int = 0) -> None:
    """Raise InputError if any count is more than a vocabulary may hold. `samples` is a `weighted_sample_count`."""
    if samples > MAX_VOCABULARY_SAMPLES:
        raise InputError(f"a vocabulary holds at most {MAX_VOCABULARY_SAMPLES} samples, or a tenth with landmarks")
    if gestures > MAX_GESTURES or takes > MAX_TAKES or negatives > MAX_NEGATIVES:
        raise InputError(
            f"a vocabulary holds at most {MAX_GESTURES} gestures, {MAX_TAKES} takes "
            f"and {MAX_NEGATIVES} negative examples"
        )


def of_one_hand(vocabulary: Vocabulary) -> Vocabulary:
    """Return the vocabulary with one hand in each track, as a researcher's own method expects it.

    A take keeps only its acting hand, and each hand of a negative example becomes a negative example by itself.
    """
    gestures = {
        gesture: {name: acting_hand(take) for name, take in takes.items()}
        for gesture, takes in vocabulary.gestures.items()
    }
    hands = [hand for negative in vocabulary.negatives for hand in split_by_hand(negative)]
    return replace(vocabulary, gestures=gestures, negatives=[hand for hand in hands if hand.seen().duration > 0])
