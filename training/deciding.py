"""Chooses among the network's matches, and chooses when to report them."""

from typing import NamedTuple

import numpy as np

from training.hands import FPS
from training.network import LOOK_AHEAD

OVERLAP = 0.25  # of the shorter of two matches, from which they compete
DOUBTED_S, SURE_MARGIN = 0.35, 4.0  # for which a match that barely passes waits; from this margin on it doesn't
MORE_S = 1.5  # for which one waits that is surely a part of another
LET_GO, LET_GO_S = 2.0, 0.3  # a gesture fires again once it has been so far below the threshold for so long
EVIDENCE_FLOOR, LENGTH_POWER = 2.0, 0.5


class Match(NamedTuple):
    end: int  # frames
    start: int
    gesture: int
    odds: float
    more: float


def decide(matches, threshold):
    """Yields each match that is reported, with the frame in which it is. They come in order of their ends."""
    pending, last, held_until = None, None, -np.inf

    def due_at(match):
        doubt = max(1 - (match.odds - threshold) / SURE_MARGIN, 0)
        return match.end + LOOK_AHEAD + FPS * (DOUBTED_S * doubt + MORE_S / (1 + np.exp(-match.more)))

    def evidence(match):
        return (match.odds - threshold + EVIDENCE_FLOOR) * (match.end - match.start + 1) ** LENGTH_POWER

    for match in matches:
        now = match.end + LOOK_AHEAD
        if pending and (now > due_at(pending) or (match.odds > threshold and not _overlap(pending, match))):
            yield pending, min(due_at(pending), now)
            pending, last, held_until = None, pending, now + FPS * LET_GO_S
        if last and match.gesture == last.gesture and now <= held_until and match.start <= held_until:
            held_until = now + FPS * LET_GO_S
        elif match.odds > threshold and not (last and _overlap(last, match)):
            is_same = pending and pending.gesture == match.gesture
            if not pending or (match.odds > pending.odds if is_same else evidence(match) > evidence(pending)):
                pending = match
    if pending:
        yield pending, due_at(pending)


def _overlap(one, other):
    shared = min(one.end, other.end) - max(one.start, other.start)
    return shared >= OVERLAP * min(one.end - one.start, other.end - other.start)
