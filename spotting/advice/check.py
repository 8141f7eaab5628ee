"""Finds what will go wrong with a vocabulary, while there is still time to change it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from spotting.advice.likeness import Likeness
from spotting.advice.playback import Playback, TakeKey, play, play_left_out, takes_to_play
from spotting.design import Design
from spotting.memo import memoized
from spotting.motion.cutting import is_large
from spotting.motion.forms import STRAIGHT, outlines, straightness
from spotting.motion.paths import paths
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.kinds import GestureReading, read_gestures

# Another gesture is a rival on a take if its trace passes the threshold, and comes within this of the right gesture's.
RIVAL_MARGIN = 2.0
LONGEST_GAP_S = 0.3  # a take in which the hand is lost for longer is poorly tracked
LEAST_FPS = 8  # a take in which the hand is seen less often is poorly tracked


@dataclass(frozen=True)
class Finding:
    """One problem with a gesture or one of its takes, and what to do about it."""

    kind: Literal["odd take", "confusable", "too simple", "misfires", "poor tracking"]
    gesture: str
    problem: str
    advice: str
    take: str | None = None  # the take's name, if the problem lies in one take
    other: str | None = None  # the gesture that it is mistaken for, if any


@dataclass(frozen=True)
class Report:
    """The problems that the check found in a vocabulary, and how well its takes fire when they are played back."""

    findings: list[Finding]
    fire: float | None  # the share of takes that fire their gesture, and nothing else, when they are played
    leave_one_out: float | None  # the same share, when the spotter wasn't taught the take that is played
    gestures: list[tuple[str, int, int]]  # a gesture's name, how many of its takes fire it alone, how many were played


@memoized
def check(design: Design) -> Report:
    """Compare the design's takes with each other, play them to its spotter, and report what is wrong."""
    vocabulary = design.vocabulary()
    if not vocabulary.gestures:
        return Report([], None, None, [])
    readings = read_gestures(vocabulary)
    strokes = {name: reading for name, reading in readings.items() if reading.kind == "stroke" and not reading.waves}
    others = readings.keys() - strokes.keys()
    takes = takes_to_play(design)
    taught = play(design, takes, with_leads=bool(others))
    untaught = play_left_out(design, takes)

    findings = _check_strokes(strokes) + _check_other_kinds(others, taught, untaught)
    findings = [finding for finding in findings if not _need_opposite_hands(vocabulary, finding.gesture, finding.other)]

    # What these findings explain already isn't reported a second time.
    explained_gestures = _explained_gestures(findings)
    explained_takes = {(finding.gesture, finding.take) for finding in findings}
    for (gesture, name), playback in taught.items():
        is_explained = gesture in explained_gestures or (gesture, name) in explained_takes
        if playback.fired != [gesture] and not is_explained:
            findings.append(_misfires(gesture, name, playback.fired))

    for gesture, reading in readings.items():
        for name, take in reading.takes.items():
            is_still = reading.kind != "pose" and take.track.has_landmarks.any() and not is_large(take.track)
            if is_still and (gesture, name) not in explained_takes:
                findings.append(_still_take(gesture, name))
            if fault := tracking_fault(take.track):
                findings.append(_poor_tracking(gesture, name, fault))
    return Report(findings, _share_right(taught), _share_right(untaught), _counts_by_gesture(taught))


def _need_opposite_hands(vocabulary: Vocabulary, gesture: str, other: str | None) -> bool:
    """Return whether one gesture is for the left hand and the other for the right, so that no hand can make both."""
    if other is None:
        return False
    return {vocabulary.sides.get(gesture), vocabulary.sides.get(other)} == {"left", "right"}


def _explained_gestures(findings: list[Finding]) -> set[str | None]:
    """Return the gestures whose misfires the findings account for."""
    gestures: set[str | None] = set()
    for finding in findings:
        if finding.kind == "confusable":
            gestures.update([finding.gesture, finding.other])
        elif finding.kind == "odd take":
            gestures.add(finding.other)  # the odd take steals the takes of the gesture that it looks like
    return gestures


def _count_right(playbacks: Mapping[TakeKey, Playback]) -> Counter[str]:
    """Count the takes of each gesture that fired it and nothing else."""
    return Counter(gesture for (gesture, _), playback in playbacks.items() if playback.fired == [gesture])


def _counts_by_gesture(playbacks: Mapping[TakeKey, Playback]) -> list[tuple[str, int, int]]:
    """Return the rows of `Report.gestures`."""
    right = _count_right(playbacks)
    played = Counter(gesture for gesture, _ in playbacks)
    return [(gesture, right[gesture], played[gesture]) for gesture in played]


def _share_right(playbacks: Mapping[TakeKey, Playback]) -> float | None:
    """Return the share of takes that fired their gesture and nothing else, or None if none was played."""
    if not playbacks:
        return None
    return _count_right(playbacks).total() / len(playbacks)


def _check_strokes(readings: Mapping[str, GestureReading]) -> list[Finding]:
    """Return the odd takes, confusable pairs and too simple gestures among strokes.

    Strokes are compared by their outlines, which is quick enough for every take of a large vocabulary.
    """
    names = list(readings)
    keys = [(gesture, name) for gesture, reading in readings.items() for name in reading.takes]
    if not keys:
        return []
    gesture_of_take = np.repeat(np.arange(len(names)), [len(reading.takes) for reading in readings.values()])
    points = outlines([readings[gesture].takes[name].track for gesture, name in keys])
    likeness = Likeness(points, gesture_of_take)

    findings = []
    odd_takes = [take for take in range(len(keys)) if likeness.is_odd(take)]
    for take in odd_takes:
        gesture, name = keys[take]
        other = likeness.resembles(take)
        findings.append(_odd_take(gesture, name, None if other is None else names[other]))
    for first, second in likeness.confusable(odd_takes):
        findings.append(_confusable(names[first], names[second]))
    for number, (gesture, reading) in enumerate(readings.items()):
        has_landmarks = any(take.frames for take in reading.takes.values())
        if not has_landmarks and np.median(straightness(points[gesture_of_take == number])) > STRAIGHT:
            findings.append(_too_simple(gesture))
    return findings


def _check_other_kinds(
    names: set[str], taught: Mapping[TakeKey, Playback], untaught: Mapping[TakeKey, Playback]
) -> list[Finding]:
    """Return the odd takes and confusable pairs among poses, motions and waves, by what the spotter makes of them."""
    pairs = _mutual_rivals(names, taught)
    distinct = names - {name for pair in pairs for name in pair}
    findings = []
    for (gesture, take), playback in untaught.items():
        if gesture in distinct and playback.fired and gesture not in playback.fired:
            findings.append(_odd_take(gesture, take, playback.fired[0]))
    return findings + [_confusable(first, second) for first, second in pairs]


def _mutual_rivals(names: set[str], playbacks: Mapping[TakeKey, Playback]) -> list[tuple[str, str]]:
    """Return the pairs among the named gestures in which each is a rival on most of the other's takes."""
    played = Counter(gesture for gesture, _ in playbacks)
    rivalled = Counter[tuple[str, str]]()  # the number of a gesture's takes on which another gesture is a rival
    for (gesture, _), playback in playbacks.items():
        if gesture not in names:
            continue
        least_lead = max(playback.leads.get(gesture, 0) - RIVAL_MARGIN, 0)
        for other, lead in playback.leads.items():
            if other != gesture and other in names and lead > least_lead:
                rivalled[gesture, other] += 1
    usual = {(gesture, other) for (gesture, other), count in rivalled.items() if 2 * count > played[gesture]}
    return sorted((gesture, other) for gesture, other in usual if gesture < other and (other, gesture) in usual)


def tracking_fault(take: Track) -> str | None:
    """Return what went wrong with the tracking of a take, in words for its user, or None if nothing did."""
    seen = take.seen()
    gap = np.diff(seen.t).max()
    was_lost = len(take.between(seen.t[0], seen.t[-1])) > len(seen)
    if gap > LONGEST_GAP_S and was_lost:
        return f"the hand is lost for {gap:.1f} s"
    # A long wait for the next sample would break the path too, so it is shortened: only a leap counts here.
    without_waits = np.append(0, np.minimum(np.diff(seen.t), LONGEST_GAP_S).cumsum())
    if len(paths(replace(seen, t=without_waits))) > 1:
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
    what = ", then ".join(f"“{name}”" for name in fired) if fired else "nothing"
    advice = "Trim it to the gesture alone, or record it again; or try another method or a higher sensitivity."
    return Finding("misfires", gesture, f"Played back, take {take} of “{gesture}” fires {what}.", advice, take)


def _poor_tracking(gesture: str, take: str, fault: str) -> Finding:
    advice = "Record it again in better light, with the whole hand in view; or trim the bad part off."
    return Finding("poor tracking", gesture, f"In take {take} of “{gesture}”, {fault}.", advice, take)


def _too_simple(gesture: str) -> Finding:
    problem = f"“{gesture}” is nearly a straight line, which hands draw by chance."
    return Finding("too simple", gesture, problem, "Give it a corner or a loop, or lower its sensitivity.")
