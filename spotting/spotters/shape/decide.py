"""Chooses among overlapping matches, and chooses when to report them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from spotting.spotters.snapshot import Candidate, Fate, Span
from spotting.vocabulary import Pair

OVERLAP = 0.25  # of the shorter of two spans, from which they compete
UNBEATEN_S = 0.15  # since its end, before a contender is reported; shorter cuts more gestures off early
EVIDENCE_FLOOR = 2.0  # added to a margin before weighing it by length; more favours long gestures
LENGTH_POWER = 0.5
HOLD_MARGIN = 2.0  # how far below a contender's odds a prefix's may be, and still make it wait
SURE = 2.0  # odds above which a contender is no harder to hold
LISTED_HOLD = -6.0  # the odds from which a supergesture on the user's list makes it wait
OWN_PATIENCE_S = 0.2  # for a still hand to go on with the contender's own gesture, which only moves its end
DOUBT, DOUBT_PATIENCE_S = 1.5, 0.15  # more patience for each unit of odds by which a prefix rivals the contender
LONGEST_WAIT_S = 10.0  # a careful drawer takes seconds from the first side of a star to the last
OUTGROWN = 1.5, 1.0  # a gesture this many times as long as a reported part, and this much likelier, is reported too
AFTERMATH_S = 1.0  # after a gesture, in which a simple stroke is likely the hand going back
STRAIGHT = 0.75  # the share of its length that a simple stroke's chord has
OPPOSITE = -0.5  # the cosine between a gesture and its return stroke


@dataclass(frozen=True)
class Contender(Span):
    """A whole match whose odds exceed its gesture's threshold by `margin`."""

    odds: float
    margin: float
    length: float  # frame heights
    chord: tuple[float, float]  # from start to end, as a share of its length

    @property
    def simple(self) -> bool:
        return math.hypot(*self.chord) > STRAIGHT

    @property
    def evidence(self) -> float:
        return float((self.margin + EVIDENCE_FLOOR) * self.length**LENGTH_POWER)

    def overlaps(self, other: "Contender") -> bool:
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > OVERLAP * min(self.end - self.start, other.end - other.start)


@dataclass(frozen=True)
class Prefix:
    """A gesture that may be under way."""

    gesture: str
    take: int
    start: float
    fraction: float
    odds: float
    end: float
    patience: float  # seconds for which a hand that has stopped may still be drawing it

    @property
    def duration(self) -> float:
        """Of the whole gesture, at this pace."""
        return (self.end - self.start + 1e-3) / self.fraction


class Decider:
    def __init__(self, pairs: Mapping[Pair, bool]) -> None:
        self._pairs = pairs
        self._pending: list[Contender] = []
        self._last: Contender | None = None
        self.waiting: list[Candidate] = []
        self.dropped: list[Candidate] = []

    def offer(self, new: Contender) -> None:
        if self._last and self._follows_from(new, self._last):
            return
        rivals = [old for old in self._pending if old.overlaps(new)]
        if all(self._beats(new, old) for old in rivals):
            self._pending = [old for old in self._pending if old not in rivals] + [new]
            self.dropped += [old.because(Fate.REPLACED, new.gesture) for old in rivals if old.gesture != new.gesture]

    def explains(self, miss: Contender) -> bool:
        """Whether a match's motion is, or may become, another gesture's."""
        return any(map(miss.overlaps, self._pending)) or bool(self._last and self._follows_from(miss, self._last))

    def due(self, now: float, prefixes: Sequence[Prefix]) -> list[Contender]:
        """The contenders to report now, oldest first. The others are left in `waiting`."""
        due = []
        self.waiting = []
        for contender in sorted(self._pending, key=lambda contender: contender.end):
            if waiting := self._waiting(contender, now, prefixes):
                self.waiting.append(waiting)
                continue
            self._pending.remove(contender)
            if self._last and self._follows_from(contender, self._last):
                self.dropped.append(contender.because(Fate.WAY_BACK, self._last.gesture))
            else:
                self._last = contender
                due.append(contender)
        return due

    def _beats(self, new: Contender, old: Contender) -> bool:
        if self._pairs.get((old.gesture, new.gesture)) and new.length > old.length:
            return True
        if self._pairs.get((new.gesture, old.gesture)) and old.length > new.length:
            return False
        return new.evidence > old.evidence

    def _waiting(self, contender: Contender, now: float, prefixes: Sequence[Prefix]) -> Candidate | None:
        if now - contender.end >= LONGEST_WAIT_S:
            return None
        if self.waiting:
            return contender.because(Fate.QUEUED, self.waiting[0].gesture)
        for prefix in prefixes:
            if self._holds(prefix, contender) and now - prefix.end < _patience(prefix, contender):
                fate = Fate.UNFINISHED if prefix.gesture == contender.gesture else Fate.SUPERGESTURE
                return contender.because(fate, prefix.gesture)
        return contender.because(Fate.BETTER_END) if now - contender.end < UNBEATEN_S else None

    def _holds(self, prefix: Prefix, contender: Contender) -> bool:
        """Subgesture reasoning: a likely gesture under way that covers half of the contender holds it."""
        listed = self._pairs.get((contender.gesture, prefix.gesture))
        if listed is False or prefix.start >= (contender.start + contender.end) / 2:
            return False
        return prefix.odds > (LISTED_HOLD if listed else min(contender.odds, SURE) - HOLD_MARGIN)

    @staticmethod
    def _follows_from(new: Contender, last: Contender) -> bool:
        """Whether it is the reported gesture's own motion, or the hand going back afterwards."""
        if new.overlaps(last) or new.end <= last.end:
            return not (new.length > OUTGROWN[0] * last.length and new.odds > last.odds + OUTGROWN[1])
        if not new.simple or new.gesture == last.gesture or new.start > last.end + AFTERMATH_S:
            return False
        back = new.chord[0] * last.chord[0] + new.chord[1] * last.chord[1] < OPPOSITE
        return back or new.evidence < last.evidence


def _patience(prefix: Prefix, contender: Contender) -> float:
    """How long a hand that has stopped is given to go on with the prefix."""
    if prefix.gesture == contender.gesture:
        return OWN_PATIENCE_S
    return prefix.patience + DOUBT_PATIENCE_S * min(max(prefix.odds - contender.odds + DOUBT, 0), 2 * DOUBT)
