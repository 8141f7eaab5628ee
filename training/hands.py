"""Hands as arrays of (frames, 2, 21, 3): a hand and its partner, at an even rate, and NaN where one isn't seen."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

FPS = 25
PALM, TIPS = [0, 5, 9, 13, 17], [4, 8, 12, 16, 20]
POSE_FRAMES = 12  # of a hold, which are all that a pose is known by


class Label(NamedTuple):
    gesture: str
    start: int  # frames
    end: int


class Stream(NamedTuple):
    hands: np.ndarray
    labels: list


@dataclass(eq=False)
class Person:
    task: str
    name: str
    takes: dict = field(default_factory=dict)  # gesture: [hands], if they have taught any apart from their streams
    streams: list = field(default_factory=list)
    poses: frozenset = frozenset()  # those of the gestures that are held


def is_seen(hands):
    return ~np.isnan(hands[..., 0, 0])


def alone(hand):
    return np.stack([hand, np.full_like(hand, np.nan)], axis=1)


def last_seen(seen):
    """For each frame, the last in which the hand was seen; or the first, before that."""
    return np.maximum.accumulate(np.where(seen, np.arange(len(seen)), seen.argmax()))


def filled(hand):
    """Of one hand, which stays where it was last seen."""
    return np.nan_to_num(hand[last_seen(is_seen(hand))])


def palm_of(hand):
    return hand[..., PALM, :].mean(axis=-2, keepdims=True)


def size_of(hand):
    """The palm's usual length."""
    lengths = np.linalg.norm(hand[..., PALM[1:], :] - hand[..., :1, :], axis=-1).mean(axis=-1)
    return np.median(lengths[lengths > 0]) if (lengths > 0).any() else 0.15


def travel_of(hand):
    """How far the wrist and the fingertips have gone by each frame, in palm lengths, without jitter."""
    points = filled(hand)[:, [0, *TIPS], :2] / size_of(hand)
    smooth = np.concatenate([points[:1], points[:1], points])
    steps = np.linalg.norm(smooth[2:] - smooth[:-2], axis=-1).max(axis=-1) / 2
    return np.maximum(steps - 0.03, 0).cumsum()


def at_pace(hands, slow):
    """So many times as slow."""
    at = np.linspace(0, len(hands) - 1, max(round(len(hands) * slow), 2))
    before, share = at.astype(int), (at % 1).astype(np.float32).reshape(-1, *[1] * (hands.ndim - 1))
    between = hands[before] * (1 - share) + hands[np.minimum(before + 1, len(hands) - 1)] * share
    return np.where(np.isnan(between), hands[at.round().astype(int)], between)


def turning(angle):
    """Multiply landmarks by this to turn them in the picture."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)


def held(take):
    """The middle of a pose's take."""
    return take[max(len(take) - POSE_FRAMES, 0) // 2 :][:POSE_FRAMES]
