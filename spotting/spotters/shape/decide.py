"""Chooses among overlapping matches, and chooses when to report them."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spotting.spotters.shape.finder import Contender, Prefix
from spotting.spotters.shape.recent import Recent
from spotting.spotters.snapshot import Candidate, Fate
from spotting.vocabulary import Pair

UNBEATEN_S = 0.15  # since its end, before a stroke is reported; shorter cuts more gestures off early
# likewise for a motion that barely passes; from this margin on it doesn't wait
DOUBTED_S = 0.4
SURE_MARGIN = 4.0
POSE_WAIT_S = 1.5  # for which a pose is held before it fires, if another gesture begins with it
# A hand may be drawing on while it has had this share of its speed, within this share of the whole stroke's duration.
GOING_ON = 0.2
CORNER_SHARE = 0.12
OUTER_BONUS = 2.0  # log odds by which a gesture must be surer than its learned supergesture, to beat it
PAIRED_BONUS = 3.0  # log odds by which a match of one hand must be surer than one of two, to beat it
# A motion is a wind-up if another undoes it so soon, is so many times as fast, and has odds at most so much lower.
WIND_UP_S = 0.8
BRISKER = 1.4
WIND_UP_SLACK = 3.0
EVIDENCE_FLOOR = 2.0  # added to a margin before weighing it by length; more favours long gestures
LENGTH_POWER = 0.5
HOLD_MARGIN = 2.0  # how far below a contender's odds a prefix's may be, and still make it wait
LISTED_MARGIN = 0.3  # and how much further, if it is on the stroke's list
SURE = 2.0  # odds above which a stroke is no harder to hold
LISTED_HOLD = -6.0  # the odds from which a supergesture makes a pose or a motion wait, or one that the user has listed
OWN_PATIENCE_S = 0.2  # for a still hand to go on with the contender's own gesture, which only moves its end
# more patience for each unit of odds by which a prefix rivals the contender
DOUBT = 1.5
DOUBT_PATIENCE_S = 0.15
LONGEST_WAIT_S = 10.0  # a careful drawer takes seconds from the first side of a star to the last
OUTGROWN = 1.5, 1.0  # a gesture this many times as long as a reported part, and this much likelier, is reported too
AFTERMATH_S = 1.0  # after a gesture, in which a simple stroke is likely the hand going back
# The way back may also start within each of these times, if it has less than this share of the gesture's speed.
WAYS_BACK = [(AFTERMATH_S, math.inf), (1.9, 0.85), (3.0, 0.5)]
AGAIN_S = 0.15  # a motion can't begin again so soon, so this is the rest of one that was reported early
BOUT_S = 0.3  # a wave goes on while its matches follow each other within this time
POSE_LEADS_S = 1.3  # how long after a pose a gesture that begins with it may start
OPPOSITE = -0.5  # the cosine between a gesture and its return stroke


class Gestures(NamedTuple):
    """What the decision knows of a vocabulary."""

    lists: Mapping[str, Sequence[str]]  # each gesture's supergestures
    chosen: Mapping[Pair, bool]  # the pairs that the user has added or removed, which are kept to more strictly
    waves: Collection[str]
    paired: Collection[str]
    drawn: Mapping[str, float]  # the seconds that each slow stroke takes, if it was taught before a camera


class Decider:
    def __init__(self, gestures: Gestures) -> None:
        self._outers, self._chosen, self._waves, self._paired, self._drawn = gestures
        self._pending: list[Contender] = []
        self._last: Contender | None = None
        self._refused: Contender | None = None
        self._bout_end = -math.inf
        self.waiting: list[Candidate] = []
        self.dropped: list[Candidate] = []

    def offer(self, new: Contender) -> None:
        """Near misses too, since they show that a wave goes on. Refused ones compete, or their parts would fire."""
        if self._last and new.gesture == self._last.gesture and new.start < self._bout_end + BOUT_S:
            self._bout_end = max(self._bout_end, new.end)
        if new.margin <= 0 or self._aftermath(new):
            return
        rivals = [
            old for old in self._pending if old.overlaps(new) or self._leads_into(old, new) or _winds_up(old, new)
        ]
        if all(self._beats(new, old) for old in rivals):
            self._pending = [old for old in self._pending if old not in rivals] + [new]
            self.dropped += [old.because(Fate.REPLACED, new.gesture) for old in rivals if old.gesture != new.gesture]

    def explains(self, miss: Contender) -> bool:
        """Whether a match's motion is, or may become, another gesture's."""
        return any(map(miss.overlaps, self._pending)) or bool(self._aftermath(miss))

    def awaited(self) -> set[str]:
        """The supergestures of what is pending."""
        return {outer for contender in self._pending for outer in self._outers.get(contender.gesture, [])}

    def due(self, now: float, prefixes: Sequence[Prefix], recent: Recent) -> list[Contender]:
        """The contenders to report now, oldest first. The others are left in `waiting`."""
        due = []
        self.waiting = []
        for contender in sorted(self._pending, key=lambda contender: contender.end):
            waiting = self._waiting(contender, now, prefixes, recent)
            everyday = None if waiting or contender.gesture in self._waves else recent.everyday(contender, now)
            if waiting or everyday is Fate.EVERYDAY:
                self.waiting.append(waiting or contender.because(Fate.EVERYDAY))
                continue
            self._pending.remove(contender)
            fate = Fate.NEGATIVE if contender.refused else everyday
            if dropped := self._aftermath(contender) or (fate and contender.because(fate)):
                self.dropped.append(dropped)
                self._refused = contender if contender.refused else self._refused
            else:
                self._last = contender
                self._bout_end = contender.end if contender.gesture in self._waves else -math.inf
                due.append(contender)
        return due

    def _is_inside(self, inner: Contender, outer: Contender) -> bool:
        chosen = self._chosen.get((inner.gesture, outer.gesture))
        is_listed = outer.gesture in self._outers.get(inner.gesture, [])
        if outer.is_paired and not inner.is_paired:
            return chosen is not False and outer.margin + PAIRED_BONUS * (1 + is_listed) > inner.margin
        if not is_listed or inner.kind == "pose":
            return is_listed
        is_sure = chosen or outer.gesture in self._drawn or outer.margin + OUTER_BONUS > inner.margin
        return bool(is_sure) and outer.length > inner.length

    def _leads_into(self, old: Contender, new: Contender) -> bool:
        return old.kind == "pose" and self._is_inside(old, new) and new.start < old.end + POSE_LEADS_S

    def _beats(self, new: Contender, old: Contender) -> bool:
        if self._is_inside(old, new) or _winds_up(old, new) or (new.kind == "pose" and new.gesture == old.gesture):
            return True
        return not self._is_inside(new, old) and _evidence(new) > _evidence(old)

    def _waiting(
        self, contender: Contender, now: float, prefixes: Sequence[Prefix], recent: Recent
    ) -> Candidate | None:
        if now - contender.end >= LONGEST_WAIT_S:
            return None
        if self.waiting:
            return contender.because(Fate.QUEUED, self.waiting[0].gesture)
        for outer in self._outers.get(contender.gesture, []):
            if self._may_go_on(contender, outer, now, recent):
                return contender.because(Fate.SUPERGESTURE, outer)
        for prefix in prefixes:
            if self._holds(prefix, contender) and now - prefix.end < _patience(prefix, contender):
                fate = Fate.UNFINISHED if prefix.gesture == contender.gesture else Fate.SUPERGESTURE
                return contender.because(fate, prefix.gesture)
        if contender.kind == "pose":
            return None
        return contender.because(Fate.BETTER_END) if _may_be_beaten(contender, now, recent) else None

    def _may_go_on(self, inner: Contender, outer: str, now: float, recent: Recent) -> bool:
        """Where no prefix can tell: a pose shows none of what follows, and a tracker's jitter hides a slow stroke's."""
        if inner.kind == "pose":
            is_brief = inner.end - inner.start < POSE_WAIT_S and now - inner.end < POSE_LEADS_S
            return is_brief and (inner.is_paired or outer not in self._paired)
        if now - inner.end >= self._drawn.get(outer, 0):
            return False
        return now - max(recent.moved_at(GOING_ON * inner.speed), inner.end) < CORNER_SHARE * self._drawn[outer]

    def _holds(self, prefix: Prefix, contender: Contender) -> bool:
        """Subgesture reasoning: a likely gesture under way that covers half of the contender holds it."""
        chosen = self._chosen.get((contender.gesture, prefix.gesture))
        is_listed = prefix.gesture in self._outers.get(contender.gesture, [])
        if chosen is False or prefix.start >= (contender.start + contender.end) / 2:
            return False
        if chosen or contender.kind != "stroke":
            return prefix.odds > LISTED_HOLD if is_listed else contender.kind == "motion" and prefix.odds > -HOLD_MARGIN
        return prefix.odds > min(contender.odds, SURE) - HOLD_MARGIN - LISTED_MARGIN * is_listed

    def _aftermath(self, new: Contender) -> Candidate | None:
        """If it is the motion of the last gesture that was refused or reported, or the way back from that."""
        last = self._last
        refused = self._refused
        if refused and refused.overlaps(new) and _evidence(new) < OUTGROWN[0] * _evidence(refused):
            return new.because(Fate.NEGATIVE)
        if not last or "pose" in (last.kind, new.kind):
            return None
        if new.start < self._bout_end + BOUT_S * (new.gesture == last.gesture):
            return new.because(Fate.SAME_WAVE, last.gesture)
        if new.gesture == last.gesture and "motion" in (new.kind, last.kind) and new.start < last.end + AGAIN_S:
            return new.because(Fate.WAY_BACK, last.gesture)
        if new.overlaps(last) or new.end <= last.end:
            likelier = new.odds > last.odds + OUTGROWN[1] or (
                last.kind == "motion" and new.kind == "stroke" and not new.simple
            )
            outgrown = likelier and new.length > OUTGROWN[0] * last.length
            return None if outgrown and new.gesture != last.gesture else new.because(Fate.WAY_BACK, last.gesture)
        return new.because(Fate.WAY_BACK, last.gesture) if _goes_back(new, last) else None


def _evidence(contender: Contender) -> float:
    return float((contender.margin + EVIDENCE_FLOOR) * contender.length**LENGTH_POWER)


def _undoes(new: Contender, old: Contender) -> bool:
    if new.change is not None and old.change is not None:
        sizes = np.linalg.norm(new.change) * np.linalg.norm(old.change)
        if new.change @ old.change < OPPOSITE * sizes:
            return True
    return bool(new.simple and np.dot(new.chord, old.chord) < OPPOSITE)


def _winds_up(old: Contender, new: Contender) -> bool:
    """The hand draws back for a flick, and closes before it springs open."""
    stronger = new.odds > old.odds - WIND_UP_SLACK and new.speed > BRISKER * old.speed
    return old.kind == "motion" and stronger and new.start < old.end + WIND_UP_S and _undoes(new, old)


def _goes_back(new: Contender, last: Contender) -> bool:
    if new.gesture == last.gesture or _winds_up(last, new):
        return False
    rest = new.start - last.end
    if _undoes(new, last):
        return any(rest < within and new.speed < share * last.speed for within, share in WAYS_BACK)
    return (new.simple or new.kind == "motion") and rest < AFTERMATH_S and _evidence(new) < _evidence(last)


def _may_be_beaten(contender: Contender, now: float, recent: Recent) -> bool:
    if contender.kind == "stroke":
        return now - contender.end < UNBEATEN_S
    sureness = 0 if contender.refused else contender.margin / SURE_MARGIN
    outdone = recent.moved_at(BRISKER * contender.speed) > max(now - UNBEATEN_S, contender.end)  # as a wind-up is
    return now - contender.end < (WIND_UP_S if outdone else DOUBTED_S * (1 - sureness))


def _patience(prefix: Prefix, contender: Contender) -> float:
    """How long a hand that has stopped is given to go on with the prefix."""
    if prefix.gesture == contender.gesture:
        return OWN_PATIENCE_S
    return prefix.patience + DOUBT_PATIENCE_S * min(max(prefix.odds - contender.odds + DOUBT, 0), 2 * DOUBT)
