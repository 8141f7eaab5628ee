"""Finds what will go wrong with a vocabulary, while there is still time to change it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.forms import outlines
from spotting.kernels import kernel
from spotting.shape.align import unlikeness
from spotting.shape.decide import STRAIGHT
from spotting.steps import breaks
from spotting.track import Track
from spotting.vocabulary import Vocabulary

NEIGHBOURS = 12  # of other gestures, and of its own, with which each take is compared elastically
FAR = 2.0  # stands for the unlikeness of takes that weren't compared

# Unlikeness between takes. Two takes of one gesture are usually about 0.35 apart.
MISPLACED = 0.55, 0.7  # from its own gesture at least this far, and from another at most this share of that
LIKE = 0.45  # within this of another gesture, an odd take is said to look like it
STRAY = 1.0, 2.2  # from its own gesture at least this far, and this many times as far as those are from each other
CONFUSABLE = 0.42, 1.35  # two gestures within this, or within this many times their own takes' distance
CONFUSABLE_AT_MOST = 0.75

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
    neighbours = _neighbours(points, gesture)
    distances = _distances(points, neighbours)

    own, other = _nearest(gesture, neighbours, distances)
    rivals = gesture[neighbours[np.arange(len(takes)), np.where(_same(gesture, neighbours), FAR, distances).argmin(1)]]
    odd = _odd(gesture, own, other)
    resembles = other < np.minimum(own * MISPLACED[1], LIKE)
    findings = [_odd_take(*takes[n][:2], names[rivals[n]] if resembles[n] else None) for n in odd]

    distances[np.isin(neighbours, odd)] = distances[odd] = FAR  # one misplaced take doesn't make gestures alike
    findings += [_confusable(names[a], names[b]) for a, b in _alike(gesture, neighbours, distances, odd)]
    chords = np.linalg.norm(points[:, -1] - points[:, 0], axis=1) / np.linalg.norm(np.diff(points, axis=1), axis=2).sum(
        1
    )
    straight = np.bincount(gesture, chords > STRAIGHT) / np.bincount(gesture) > 0.5
    findings += [_too_simple(names[g]) for g in np.flatnonzero(straight)]
    for name, take, track in takes:
        if fault := tracking_fault(track):
            advice = "Record it again in better light, with the whole hand in view; or trim the bad part off."
            findings.append(Finding("poor tracking", name, f"In take {take} of “{name}”, {fault}.", advice, take))
    testable = np.bincount(gesture)[gesture] > 1
    return Report(findings, float((own < other)[testable].mean()) if testable.any() else None)


def _same(gesture: Ints, neighbours: Ints) -> np.ndarray:
    return np.asarray(gesture[neighbours] == gesture[:, None])


def _neighbours(points: Floats, gesture: Ints) -> Ints:
    """Each take's nearest few by rigid distance, which keeps the elastic comparisons linear in the takes."""
    flat, rows = points.reshape(len(points), -1), []
    for n, take in enumerate(flat):
        order = np.argsort(flat @ -take)  # all outlines have one norm
        same = gesture[order] == gesture[n]
        near = [*order[same & (order != n)][:NEIGHBOURS], *order[~same][:NEIGHBOURS]]
        rows.append(near + [n] * (2 * NEIGHBOURS - len(near)))
    return np.array(rows)


@kernel
def _distances(points: Floats, neighbours: Ints) -> Floats:
    distances = np.full(neighbours.shape, FAR)
    for n, column in np.ndindex(neighbours.shape):
        if neighbours[n, column] != n:
            distances[n, column] = min(unlikeness(points[n], points[neighbours[n, column]]), FAR)
    return distances


def _nearest(gesture: Ints, neighbours: Ints, distances: Floats) -> tuple[Floats, Floats]:
    """Each take's distance to its own gesture, and to any other."""
    same = _same(gesture, neighbours)
    return np.where(same, distances, FAR).min(axis=1), np.where(same, FAR, distances).min(axis=1)


def _odd(gesture: Ints, own: Floats, other: Floats) -> list[int]:
    odd = []
    for n in range(len(gesture)):
        rest = own[(gesture == gesture[n]) & (np.arange(len(gesture)) != n)]
        misplaced = len(rest) > 0 and own[n] > MISPLACED[0] and other[n] < MISPLACED[1] * own[n]
        stray = len(rest) > 1 and own[n] > max(STRAY[0], STRAY[1] * rest.max())
        if misplaced or stray:
            odd.append(n)
    return odd


def _alike(gesture: Ints, neighbours: Ints, distances: Floats, odd: list[int]) -> Iterator[tuple[int, int]]:
    """Pairs of gestures whose takes are about as near to each other as to their own."""
    own, _ = _nearest(gesture, neighbours, distances)
    sound = ~np.isin(np.arange(len(gesture)), odd)
    rows, columns = np.nonzero((distances < CONFUSABLE_AT_MOST) & ~_same(gesture, neighbours))
    for a, b in sorted({(min(p), max(p)) for p in zip(gesture[rows], gesture[neighbours[rows, columns]], strict=True)}):
        members = np.flatnonzero(((gesture == a) | (gesture == b)) & sound)
        across = gesture[neighbours[members]] == (a + b - gesture[members])[:, None]
        apart = np.median(np.where(across, distances[members], FAR).min(axis=1))
        within = [distance for distance in own[members] if distance < FAR]
        if apart < min(max(CONFUSABLE[0], CONFUSABLE[1] * np.median(within or [0])), CONFUSABLE_AT_MOST):
            yield a, b


def tracking_fault(take: Track) -> str:
    seen = take.seen()
    if (gap := np.diff(seen.t).max()) > LONGEST_GAP_S and len(take.between(seen.t[0], seen.t[-1])) > len(seen):
        return f"the hand is lost for {gap:.1f} s"
    if any(breaks(a, b._replace(t=min(b.t, a.t + LONGEST_GAP_S))) for a, b in pairwise(seen)):
        return "the track leaps, perhaps to another hand"
    if len(seen) < LEAST_FPS * seen.duration:
        return f"the hand is seen only {len(seen) / seen.duration:.0f} times a second"
    return ""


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
