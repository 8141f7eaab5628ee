"""People and their streams, as frames of a hand and its partner: arrays of (frames, 2, 21, 3), NaN where unseen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from spotting.spotters.shape.learned.frames import is_seen


class Label(NamedTuple):
    """A stretch of a stream in which a gesture is made."""

    gesture: str | None  # None is something that must not fire
    start: int  # frames
    end: int


class Stream(NamedTuple):
    """A run of frames, with its labels. A stream without any is everyday motion."""

    hands: np.ndarray
    labels: list


@dataclass(eq=False)
class Person:
    """One person's takes and streams in one task."""

    task: str
    name: str
    takes: dict  # gesture: [hands], if they have taught any apart from their streams
    streams: list
    poses: frozenset  # the gestures that are held


class Scenario(NamedTuple):
    """A vocabulary, and streams to find it in."""

    takes: dict  # gesture: [hands]
    streams: list
    poses: frozenset  # the gestures that are held


def pick(items, rng):
    """Return one of the items at random. Unlike `rng.choice`, this doesn't turn them into an array."""
    return items[rng.integers(len(items))]


def without_partner(hand):
    """Return one hand's frames as frames of two hands, in which the partner is never seen."""
    return np.stack([hand, np.full_like(hand, np.nan)], axis=1)


def gaps_filled(hand):
    """Return one hand's frames, with the hand kept where it was last seen, or at first where it is first seen."""
    seen = is_seen(hand)
    first_seen = seen.argmax()
    last_seen = np.maximum.accumulate(np.where(seen, np.arange(len(seen)), first_seen))
    return hand[last_seen]


def at_pace(hands, times_as_slow):
    """Return the frames resampled, so that the motion is so many times as slow."""
    count = max(round(len(hands) * times_as_slow), 2)
    positions = np.linspace(0, len(hands) - 1, count)
    before = positions.astype(int)
    after = np.minimum(before + 1, len(hands) - 1)
    interpolated = blend(hands[before], hands[after], (positions % 1).astype(np.float32))
    nearest = hands[positions.round().astype(int)]
    return np.where(np.isnan(interpolated), nearest, interpolated)  # NaN where either neighbour is unseen


def blend(first, second, shares):
    """Interpolate between two arrays, with one share of the second for each index of their first axis."""
    shares = shares.reshape(-1, *[1] * (first.ndim - 1))
    return first * (1 - shares) + second * shares


def random_view(spread, rng):
    """Return a matrix by which to multiply landmarks to see them from a little above or beside.

    `spread` is the standard deviation of the two angles, in radians.
    """
    about_x, about_y = rng.normal(0, spread, 2)
    return Rotation.from_rotvec([about_x, about_y, 0]).as_matrix().astype(np.float32)


def rotation_matrix(angle):
    """Return a matrix by which to multiply landmarks to turn them in the picture, by an angle in radians."""
    cos = np.cos(angle)
    sin = np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
