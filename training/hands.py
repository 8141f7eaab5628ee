"""People and their streams, as frames of a hand and its partner: arrays of (frames, 2, 21, 3), NaN where unseen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from spotting.spotters.shape.learned.frames import is_seen


class Label(NamedTuple):
    gesture: str | None  # None is something that must not fire
    start: int  # frames
    end: int


class Stream(NamedTuple):
    hands: np.ndarray
    labels: list


@dataclass(eq=False)
class Person:
    task: str
    name: str
    takes: dict  # gesture: [hands], if they have taught any apart from their streams
    streams: list
    poses: frozenset  # those of the gestures that are held


class Lesson(NamedTuple):
    """A vocabulary, and streams to find it in."""

    takes: dict  # gesture: [hands]
    streams: list
    poses: frozenset


def pick(items, rng):
    return items[rng.integers(len(items))]


def alone(hand):
    return np.stack([hand, np.full_like(hand, np.nan)], axis=1)


def filled(hand):
    """Of one hand, which stays where it was last seen; or where it is first seen, before that."""
    seen = is_seen(hand)
    return hand[np.maximum.accumulate(np.where(seen, np.arange(len(seen)), seen.argmax()))]


def at_pace(hands, slow):
    """So many times as slow."""
    at = np.linspace(0, len(hands) - 1, max(round(len(hands) * slow), 2))
    before = at.astype(int)
    share = (at % 1).astype(np.float32).reshape(-1, *[1] * (hands.ndim - 1))
    between = hands[before] * (1 - share) + hands[np.minimum(before + 1, len(hands) - 1)] * share
    return np.where(np.isnan(between), hands[at.round().astype(int)], between)


def tipping(spread, rng):
    """Multiply landmarks by this to see them from a little above or beside."""
    return Rotation.from_rotvec([*rng.normal(0, spread, 2), 0]).as_matrix().astype(np.float32)


def turning(angle):
    """Multiply landmarks by this to turn them in the picture."""
    cos = np.cos(angle)
    sin = np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
