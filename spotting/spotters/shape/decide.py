"""Chooses among overlapping matches, and chooses when to report them.

A supergesture, or outer gesture, is one that contains another, the inner one. A wind-up is the hand drawing back
before a gesture, and the way back is its return afterwards. Either may match a gesture that wasn't meant.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spotting.spotters.shape.finder import Prefix, ScoredMatch
from spotting.spotters.shape.recent import RecentMotion
from spotting.spotters.snapshot import Candidate, Fate
from spotting.vocabulary import Pair

# Which of two matches wins.
OUTER_BONUS = 2.0  # log odds by which a gesture must be surer than its learned supergesture, to beat it
PAIRED_BONUS = 3.0  # log odds by which a match of one hand must be surer than one of two, to beat it
EVIDENCE_FLOOR = 2.0  # added to a margin before weighing it by length; more favours long gestures
LENGTH_POWER = 0.5  # the power of its length by which a margin is weighed
POSE_LEADS_S = 1.3  # how long after a pose a gesture that begins with it may start

# Wind-ups.
WIND_UP_S = 0.8  # the gesture starts within this time of its wind-up's end
WIND_UP_SPEEDUP = 1.4  # the gesture is at least so many times as fast as its wind-up
WIND_UP_SLACK = 3.0  # log odds by which the gesture may be less likely than its wind-up
OPPOSITE = -0.5  # the cosine below which one match undoes another

# How long a match waits for a better one.
STROKE_WAIT_S = 0.15  # from a stroke's end until it is reported; shorter cuts more gestures off early
DOUBTFUL_WAIT_S = 0.4  # from the end of a motion that barely passes until it is reported
SURE_MARGIN = 4.0  # log odds above its threshold from which a motion doesn't wait
LONGEST_WAIT_S = 10.0  # a careful drawer takes seconds from the first side of a star to the last

# Waiting for a supergesture that has no prefix to show.
POSE_WAIT_S = 1.5  # for how long a pose is held before it fires, if another gesture begins with it
STILL_DRAWING_SPEED = 0.2  # as a share of the inner match's speed; a slower hand has stopped
CORNER_SHARE = 0.12  # the share of a slow stroke's duration for which the hand may stop within it

# Waiting for a prefix.
PREFIX_MARGIN = 2.0  # how far below a match's log odds a prefix's may be, and still make it wait
LISTED_PREFIX_MARGIN = 0.3  # how much further below, if the prefix is of one of the stroke's supergestures
SURE_ODDS = 2.0  # log odds above which a stroke is no harder to delay
# The log odds from which a supergesture's prefix delays a pose, a motion, or a stroke that the user has listed.
LISTED_PREFIX_ODDS = -6.0
OWN_PATIENCE_S = 0.2  # for a still hand to go on with the match's own gesture, which only moves its end
RIVALRY_RANGE = 1.5  # log odds; a prefix gains patience from this far below the match's odds to this far above
RIVALRY_PATIENCE_S = 0.15  # the patience that it gains for each unit of log odds

# What follows a reported gesture.
OUTGROWN_FACTOR = 1.5  # a gesture must be so many times as long as a reported part of it, to be reported too
OUTGROWN_ODDS = 1.0  # the log odds by which it must also be likelier than that part
AFTERMATH_S = 1.0  # after a gesture, the time in which a straight stroke is likely the hand going back
# The way back starts within one of these times, and has less than that time's share of the gesture's speed.
WAYS_BACK = [(AFTERMATH_S, math.inf), (1.9, 0.85), (3.0, 0.5)]
SOONEST_REPEAT_S = 0.15  # a motion can't begin again so soon, so such a match is the rest of one reported early
WAVE_GAP_S = 0.3  # a wave goes on while its matches follow each other within this time


class GestureTraits(NamedTuple):
    """What the decider knows of a vocabulary."""

    supergestures: Mapping[str, Sequence[str]]  # each gesture's list of them
    user_pairs: Mapping[Pair, bool]  # those that the user has added or removed, which are kept to more strictly
    waves: Collection[str]
    paired: Collection[str]  # the gestures of two hands
    slow_strokes: Mapping[str, float]  # the seconds that each takes, if it was taught before a camera


class Decider:
    """Keeps the best of the matches that compete, and reports each once nothing is likely to replace it."""

    def __init__(self, traits: GestureTraits) -> None:
        self._traits = traits
        self._pending: list[ScoredMatch] = []
        self._last_reported: ScoredMatch | None = None
        self._last_refused: ScoredMatch | None = None
        self._last_wave_leg: ScoredMatch | None = None  # that was dropped, since nobody has taught that wave
        self._wave_end = -math.inf  # how far the last reported gesture has gone on, if it is a wave
        self.waiting: list[Candidate] = []
        self.dropped: list[Candidate] = []

    def offer(self, new: ScoredMatch) -> None:
        """Let a match compete with the pending ones, and keep it if it beats all its rivals.

        Offer near misses too, since they show that a wave goes on. Refused matches compete, or their parts would fire.
        """
        last = self._last_reported
        if last and new.gesture == last.gesture and new.start < self._wave_end + WAVE_GAP_S:
            self._wave_end = max(self._wave_end, new.end)
        if new.margin <= 0 or self._aftermath(new):
            return
        rivals = [
            old for old in self._pending if old.overlaps(new) or self._leads_into(old, new) or _is_wind_up(old, new)
        ]
        if all(self._beats(new, old) for old in rivals):
            self._pending = [old for old in self._pending if old not in rivals] + [new]
            self.dropped += [old.because(Fate.REPLACED, new.gesture) for old in rivals if old.gesture != new.gesture]

    def explains(self, miss: ScoredMatch) -> bool:
        """Return whether a near miss's motion is, or may become, another gesture's."""
        return any(map(miss.overlaps, self._pending)) or bool(self._aftermath(miss))

    def awaited(self) -> set[str]:
        """Return the supergestures of the pending matches."""
        return {outer for match in self._pending for outer in self._supergestures_of(match)}

    def due(self, now: float, prefixes: Sequence[Prefix], recent: RecentMotion) -> list[ScoredMatch]:
        """Return the matches to report now, oldest first. The others are listed in `waiting` or `dropped`."""
        due = []
        self.waiting = []
        for match in sorted(self._pending, key=lambda match: match.end):
            if waiting := self._reason_to_wait(match, now, prefixes, recent):
                self.waiting.append(waiting)
                continue
            is_wave = match.gesture in self._traits.waves
            everyday_fate = None if is_wave else recent.everyday_fate(match, now)
            if everyday_fate is Fate.EVERYDAY:
                self.waiting.append(match.because(Fate.EVERYDAY))
                continue
            self._pending.remove(match)
            if dropped := self._reason_to_drop(match, everyday_fate):
                self.dropped.append(dropped)
                if match.refused:
                    self._last_refused = match
                if everyday_fate is Fate.WAVING:
                    self._last_wave_leg = match
            else:
                self._last_reported = match
                self._wave_end = match.end if is_wave else -math.inf
                due.append(match)
        return due

    def _supergestures_of(self, match: ScoredMatch) -> Sequence[str]:
        return self._traits.supergestures.get(match.gesture, [])

    def _is_inside(self, inner: ScoredMatch, outer: ScoredMatch) -> bool:
        """Return whether `inner` counts as only a part of `outer`. One hand's match may be part of one of two hands."""
        user_choice = self._traits.user_pairs.get((inner.gesture, outer.gesture))  # None if the user hasn't said
        is_listed = outer.gesture in self._supergestures_of(inner)
        if outer.is_paired and not inner.is_paired:
            bonus = 2 * PAIRED_BONUS if is_listed else PAIRED_BONUS
            return user_choice is not False and outer.margin + bonus > inner.margin
        if not is_listed:
            return False
        if inner.kind == "pose":
            return True
        is_sure = user_choice or outer.gesture in self._traits.slow_strokes or outer.margin + OUTER_BONUS > inner.margin
        return bool(is_sure) and outer.length > inner.length

    def _leads_into(self, old: ScoredMatch, new: ScoredMatch) -> bool:
        """Return whether `old` is the pose with which `new` begins."""
        return old.kind == "pose" and self._is_inside(old, new) and new.start < old.end + POSE_LEADS_S

    def _beats(self, new: ScoredMatch, old: ScoredMatch) -> bool:
        is_same_pose = new.kind == "pose" and new.gesture == old.gesture
        if self._is_inside(old, new) or _is_wind_up(old, new) or is_same_pose:
            return True
        return not self._is_inside(new, old) and _evidence(new) > _evidence(old)

    def _reason_to_wait(
        self, match: ScoredMatch, now: float, prefixes: Sequence[Prefix], recent: RecentMotion
    ) -> Candidate | None:
        """Return the match with the reason why it can't be reported yet, or None if it needn't wait."""
        if now - match.end >= LONGEST_WAIT_S:
            return None
        if self.waiting:
            return match.because(Fate.QUEUED, self.waiting[0].gesture)
        for outer in self._supergestures_of(match):
            if self._may_go_on(match, outer, now, recent):
                return match.because(Fate.SUPERGESTURE, outer)
        for prefix in prefixes:
            if self._delays(prefix, match) and now - prefix.end < _patience(prefix, match):
                fate = Fate.UNFINISHED if prefix.gesture == match.gesture else Fate.SUPERGESTURE
                return match.because(fate, prefix.gesture)
        if match.kind != "pose" and _may_be_beaten(match, now, recent):
            return match.because(Fate.BETTER_END)
        return None

    def _may_go_on(self, inner: ScoredMatch, outer: str, now: float, recent: RecentMotion) -> bool:
        """Return whether the hand may be going on from `inner` to its supergesture, where no prefix can tell.

        A pose shows none of what follows, and a tracker's jitter hides a slow stroke's prefixes.
        """
        if inner.kind == "pose":
            is_brief = inner.end - inner.start < POSE_WAIT_S and now - inner.end < POSE_LEADS_S
            return is_brief and (inner.is_paired or outer not in self._traits.paired)
        if now - inner.end >= self._traits.slow_strokes.get(outer, 0):
            return False
        stopped_at = max(recent.last_moved_at(STILL_DRAWING_SPEED * inner.speed), inner.end)
        return now - stopped_at < CORNER_SHARE * self._traits.slow_strokes[outer]

    def _delays(self, prefix: Prefix, match: ScoredMatch) -> bool:
        """Return whether a prefix is likely enough to make a match wait, and covers half of it.

        This is the subgesture reasoning.
        """
        user_choice = self._traits.user_pairs.get((match.gesture, prefix.gesture))  # None if the user hasn't said
        is_listed = prefix.gesture in self._supergestures_of(match)
        if user_choice is False or prefix.start >= (match.start + match.end) / 2:
            return False
        if user_choice or match.kind != "stroke":
            if is_listed:
                return prefix.odds > LISTED_PREFIX_ODDS
            return match.kind == "motion" and prefix.odds > -PREFIX_MARGIN
        least_odds = min(match.odds, SURE_ODDS) - PREFIX_MARGIN
        if is_listed:
            least_odds -= LISTED_PREFIX_MARGIN
        return prefix.odds > least_odds

    def _reason_to_drop(self, match: ScoredMatch, everyday_fate: Fate | None) -> Candidate | None:
        """Return a match that has done waiting with the reason why it is dropped, or None if it is to be reported."""
        if aftermath := self._aftermath(match):
            return aftermath
        if match.refused:
            return match.because(Fate.NEGATIVE)
        if everyday_fate:
            return match.because(everyday_fate)
        return None

    def _aftermath(self, new: ScoredMatch) -> Candidate | None:
        """Return the match with the reason to drop it, if it only follows from an earlier gesture.

        It does if it is the motion of the last gesture that was refused or reported, or the way back from that.
        """
        refused = self._last_refused
        if refused and refused.overlaps(new) and _evidence(new) < OUTGROWN_FACTOR * _evidence(refused):
            return new.because(Fate.NEGATIVE)
        leg = self._last_wave_leg
        if leg and leg.gesture == new.gesture and leg.overlaps(new):  # a match of several legs is no swipe either
            return new.because(Fate.WAVING)
        last = self._last_reported
        if last and new.kind == "pose" and new.gesture == last.gesture and new.start < last.end:
            return new.because(Fate.NOT_LET_GO, last.gesture)  # one unbroken hold, though the fingers have stirred
        if not last or "pose" in (last.kind, new.kind):
            return None
        is_same_gesture = new.gesture == last.gesture
        wave_gap = WAVE_GAP_S if is_same_gesture else 0
        if new.start < self._wave_end + wave_gap:
            return new.because(Fate.SAME_WAVE, last.gesture)
        if is_same_gesture and "motion" in (new.kind, last.kind) and new.start < last.end + SOONEST_REPEAT_S:
            return new.because(Fate.WAY_BACK, last.gesture)
        if new.overlaps(last) or new.end <= last.end:
            return None if _outgrows(new, last) else new.because(Fate.WAY_BACK, last.gesture)
        return new.because(Fate.WAY_BACK, last.gesture) if _is_way_back(new, last) else None


def _evidence(match: ScoredMatch) -> float:
    """Return what rivals are compared by: the margin, weighed by length so that a whole gesture beats its parts."""
    return float((match.margin + EVIDENCE_FLOOR) * match.length**LENGTH_POWER)


def _undoes(new: ScoredMatch, old: ScoredMatch) -> bool:
    """Return whether `new` reverses the change that `old` made to the hand, or goes straight back along its chord."""
    if new.change is not None and old.change is not None:
        sizes = np.linalg.norm(new.change) * np.linalg.norm(old.change)
        if new.change @ old.change < OPPOSITE * sizes:
            return True
    return bool(new.is_straight and np.dot(new.chord, old.chord) < OPPOSITE)


def _is_wind_up(old: ScoredMatch, new: ScoredMatch) -> bool:
    """Return whether `old` only prepares `new`: the hand draws back for a flick, and closes before it springs open."""
    is_stronger = new.odds > old.odds - WIND_UP_SLACK and new.speed > WIND_UP_SPEEDUP * old.speed
    return old.kind == "motion" and is_stronger and new.start < old.end + WIND_UP_S and _undoes(new, old)


def _outgrows(new: ScoredMatch, last: ScoredMatch) -> bool:
    """Return whether `new` is another gesture, so much longer and likelier that `last` was only a part of it."""
    is_bent_stroke_over_motion = last.kind == "motion" and new.kind == "stroke" and not new.is_straight
    is_likelier = new.odds > last.odds + OUTGROWN_ODDS or is_bent_stroke_over_motion
    return is_likelier and new.length > OUTGROWN_FACTOR * last.length and new.gesture != last.gesture


def _is_way_back(new: ScoredMatch, last: ScoredMatch) -> bool:
    """Return whether `new` is only the hand returning from the reported gesture `last`."""
    if new.gesture == last.gesture or _is_wind_up(last, new):
        return False
    rest_s = new.start - last.end
    if _undoes(new, last):
        return any(rest_s < within_s and new.speed < share * last.speed for within_s, share in WAYS_BACK)
    return (new.is_straight or new.kind == "motion") and rest_s < AFTERMATH_S and _evidence(new) < _evidence(last)


def _may_be_beaten(match: ScoredMatch, now: float, recent: RecentMotion) -> bool:
    """Return whether a stroke or a motion ended so lately that a better match may still replace it."""
    since_end = now - match.end
    if match.kind == "stroke":
        return since_end < STROKE_WAIT_S
    last_faster_at = recent.last_moved_at(WIND_UP_SPEEDUP * match.speed)
    may_be_wind_up = last_faster_at > max(now - STROKE_WAIT_S, match.end)
    if may_be_wind_up:
        return since_end < WIND_UP_S
    sureness = 0 if match.refused else match.margin / SURE_MARGIN
    return since_end < DOUBTFUL_WAIT_S * (1 - sureness)


def _patience(prefix: Prefix, match: ScoredMatch) -> float:
    """Return the seconds that a hand that has stopped is given to go on with the prefix."""
    if prefix.gesture == match.gesture:
        return OWN_PATIENCE_S
    rivalry = min(max(prefix.odds - match.odds + RIVALRY_RANGE, 0), 2 * RIVALRY_RANGE)
    return prefix.patience + RIVALRY_PATIENCE_S * rivalry
