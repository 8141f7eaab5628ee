"""Finds what will go wrong with a vocabulary, while there is still time to change it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from spotting.advice.likeness import Likeness
from spotting.advice.trials import Place, Trial, left_out, play, sampled
from spotting.design import Design
from spotting.motion.cutting import is_large
from spotting.motion.forms import outlines, straightness
from spotting.motion.paths import breaks
from spotting.spotters.shape.finder import STRAIGHT
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import Reading, read_gestures

RIVALLED = 2.0  # another gesture's trace is this near to a take's own
LONGEST_GAP_S = 0.3
LEAST_FPS = 8


@dataclass(frozen=True)
class Finding:
    kind: Literal["odd take", "confusable", "too simple", "misfires", "poor tracking"]
    gesture: str
    problem: str
    advice: str
    take: str | None = None
    other: str | None = None


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    fire: float | None  # the share of takes that fire their gesture, and nothing else, when they are played
    leave_one_out: float | None  # and of those that do so when the spotter wasn't taught them
    gestures: list[tuple[str, int, int]]  # each one's name, how many of its takes fire so, and how many were played


def check(design: Design) -> Report:
    vocabulary = design.vocabulary()
    if not vocabulary.gestures:
        return Report([], None, None, [])
    readings = read_gestures(vocabulary)
    takes = sampled(design)
    taught = play(design, takes)
    untaught = left_out(design, takes)
    findings = _among_strokes({name: r for name, r in readings.items() if r.kind == "stroke" and not r.waves})
    findings += _among_others({name for name, r in readings.items() if r.kind != "stroke" or r.waves}, taught, untaught)
    findings = [finding for finding in findings if not _are_of_two_sides(vocabulary, finding.gesture, finding.other)]
    known = {name for finding in findings if finding.kind == "confusable" for name in (finding.gesture, finding.other)}
    known |= {finding.other for finding in findings if finding.kind == "odd take"}  # whose takes the odd one steals
    odd = {(finding.gesture, finding.take) for finding in findings}
    for (gesture, take), trial in taught.items():
        if trial.fired != [gesture] and gesture not in known and (gesture, take) not in odd:
            findings.append(_misfires(gesture, take, trial.fired))
    for name, take, _ in vocabulary.takes():
        track = readings[name].takes[take].track
        if (
            readings[name].kind != "pose"
            and track.has_landmarks.any()
            and not is_large(track)
            and (name, take) not in odd
        ):
            findings.append(_still_take(name, take))
        if fault := tracking_fault(track):
            advice = "Record it again in better light, with the whole hand in view; or trim the bad part off."
            findings.append(Finding("poor tracking", name, f"In take {take} of “{name}”, {fault}.", advice, take))
    return Report(findings, _share_right(taught), _share_right(untaught), _counts(taught))


def _are_of_two_sides(vocabulary: Vocabulary, gesture: str, other: str | None) -> bool:
    """Then no hand can make both, however alike they are."""
    return {vocabulary.sides.get(gesture), vocabulary.sides.get(other or "")} == {"left", "right"}


def _counts(trials: Mapping[Place, Trial]) -> list[tuple[str, int, int]]:
    right = Counter(gesture for (gesture, _), trial in trials.items() if trial.fired == [gesture])
    return [(gesture, right[gesture], played) for gesture, played in Counter(g for g, _ in trials).items()]


def _share_right(trials: Mapping[Place, Trial]) -> float | None:
    return sum(trial.fired == [gesture] for (gesture, _), trial in trials.items()) / len(trials) if trials else None


def _among_strokes(readings: Mapping[str, Reading]) -> list[Finding]:
    """By their outlines, which is quick enough for every take of a large vocabulary."""
    names = list(readings)
    takes = [(gesture, name, take) for gesture, reading in readings.items() for name, take in reading.takes.items()]
    if not takes:
        return []
    gesture = np.repeat(np.arange(len(names)), [len(reading.takes) for reading in readings.values()])
    points = outlines([take.track for *_, take in takes])
    likeness = Likeness(points, gesture)
    odd = list(filter(likeness.is_odd, range(len(takes))))
    findings = []
    for n in odd:
        other = likeness.resembles(n)
        findings.append(_odd_take(*takes[n][:2], None if other is None else names[other]))
    findings += [_confusable(names[a], names[b]) for a, b in likeness.confusable(odd)]
    bare = [n for n, reading in enumerate(readings.values()) if not any(take.frames for take in reading.takes.values())]
    return findings + [_too_simple(names[n]) for n in bare if np.median(straightness(points[gesture == n])) > STRAIGHT]


def _among_others(names: set[str], taught: Mapping[Place, Trial], untaught: Mapping[Place, Trial]) -> list[Finding]:
    """Poses, motions and waves, by what the spotter makes of their takes."""
    played = Counter(gesture for gesture, _ in taught)
    rivals = Counter(
        (gesture, other)
        for (gesture, _), trial in taught.items()
        for other, lead in trial.leads.items()
        if {gesture, other} <= names and lead > max(trial.leads.get(gesture, 0) - RIVALLED, 0)
    )
    often = {(a, b) for (a, b), count in rivals.items() if a != b and 2 * count > played[a]}
    pairs = sorted((a, b) for a, b in often if a < b and (b, a) in often)
    alike = {name for pair in pairs for name in pair}
    odd = [
        _odd_take(gesture, take, trial.fired[0])
        for (gesture, take), trial in untaught.items()
        if gesture in names - alike and trial.fired and gesture not in trial.fired
    ]
    return odd + [_confusable(*pair) for pair in pairs]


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
    advice = "Trim it or switch it off. If it is another way of making the gesture, add a second take like it."
    return Finding("odd take", gesture, f"Take {take} of “{gesture}” is unlike the others.", advice, take)


def _still_take(gesture: str, take: str) -> Finding:
    problem = f"In take {take} of “{gesture}” the hand hardly moves, so a resting hand may fire it."
    return Finding("odd take", gesture, problem, "Delete it, or move it to a pose.", take)


def _confusable(gesture: str, other: str) -> Finding:
    advice = "Delete one, or make it differ: in its fingers, or by a corner, a loop or its direction."
    return Finding("confusable", gesture, f"“{gesture}” and “{other}” are hard to tell apart.", advice, other=other)


def _misfires(gesture: str, take: str, fired: list[str]) -> Finding:
    what = ", then ".join(f"“{name}”" for name in fired) or "nothing"
    advice = "Trim it to the gesture alone, or record it again; or try another method or a higher sensitivity."
    return Finding("misfires", gesture, f"Played back, take {take} of “{gesture}” fires {what}.", advice, take)


def _too_simple(gesture: str) -> Finding:
    problem = f"“{gesture}” is nearly a straight line, which hands draw by chance."
    return Finding("too simple", gesture, problem, "Give it a corner or a loop, or lower its sensitivity.")
