"""Finds what will go wrong with a vocabulary, while there is still time to change it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from spotting.advice.likeness import Likeness
from spotting.arrays import Floats
from spotting.motion.forms import outlines
from spotting.motion.paths import breaks
from spotting.spotters.shape.decide import STRAIGHT
from spotting.track import Track
from spotting.vocabulary import Vocabulary

LONGEST_GAP_S = 0.3
LEAST_FPS = 8


@dataclass(frozen=True)
class Finding:
    kind: Literal["odd take", "confusable", "too simple", "poor tracking"]
    gesture: str
    problem: str
    advice: str
    take: str | None = None
    other: str | None = None


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    leave_one_out: float | None  # the share of takes whose nearest other take is of the same gesture


def check(vocabulary: Vocabulary) -> Report:
    takes = vocabulary.takes()
    if not takes:
        return Report([], None)
    names = list(vocabulary.gestures)
    gesture = np.repeat(np.arange(len(names)), [len(some) for some in vocabulary.gestures.values()])
    points = outlines([track for *_, track in takes])
    likeness = Likeness(points, gesture)
    odd = list(filter(likeness.is_odd, range(len(takes))))
    findings = []
    for n in odd:
        other = likeness.resembles(n)
        findings.append(_odd_take(*takes[n][:2], None if other is None else names[other]))
    findings += [_confusable(names[a], names[b]) for a, b in likeness.confusable(odd)]
    findings += [_too_simple(name) for n, name in enumerate(names) if _are_straight(points[gesture == n])]
    for name, take, track in takes:
        if fault := tracking_fault(track):
            advice = "Record it again in better light, with the whole hand in view; or trim the bad part off."
            findings.append(Finding("poor tracking", name, f"In take {take} of “{name}”, {fault}.", advice, take))
    right = (likeness.own < likeness.other)[np.bincount(gesture)[gesture] > 1]
    return Report(findings, float(right.mean()) if len(right) else None)


def _are_straight(points: Floats) -> bool:
    """Most of these outlines."""
    lengths = np.linalg.norm(np.diff(points, axis=1), axis=2).sum(axis=1)
    return bool(np.mean(np.linalg.norm(points[:, -1] - points[:, 0], axis=1) > STRAIGHT * lengths) > 0.5)


def tracking_fault(take: Track) -> str | None:
    seen = take.seen()
    gap = np.diff(seen.t).max()
    if gap > LONGEST_GAP_S and len(take.between(seen.t[0], seen.t[-1])) > len(seen):
        return f"the hand is lost for {gap:.1f} s"
    if any(breaks(a, b._replace(t=min(b.t, a.t + LONGEST_GAP_S))) for a, b in pairwise(seen)):
        return "the track leaps, perhaps to another hand"
    if len(seen) < LEAST_FPS * seen.duration:
        return f"the hand is seen only {len(seen) / seen.duration:.0f} times a second"
    return None


def _odd_take(gesture: str, take: str, other: str | None) -> Finding:
    if other:
        problem = f"Take {take} of “{gesture}” looks more like “{other}”."
        return Finding("odd take", gesture, problem, f"Move it to “{other}”, or switch it off.", take, other)
    advice = "Trim it or switch it off. If it is another way of drawing the gesture, add a second take like it."
    return Finding("odd take", gesture, f"Take {take} of “{gesture}” is unlike the others.", advice, take)


def _confusable(gesture: str, other: str) -> Finding:
    advice = "Delete one, or redraw it with another corner, loop or direction."
    return Finding("confusable", gesture, f"“{gesture}” and “{other}” are hard to tell apart.", advice, other=other)


def _too_simple(gesture: str) -> Finding:
    problem = f"“{gesture}” is nearly a straight line, which hands draw by chance."
    return Finding("too simple", gesture, problem, "Give it a corner or a loop, or lower its sensitivity.")
