"""Learns which poses and motions lie inside another gesture, by playing its takes to their table."""

from collections.abc import Iterator, Sequence

import numpy as np

from spotting.spotters.shape.learned.frames import blank_frames
from spotting.spotters.shape.learned.matcher import Matcher, Search
from spotting.spotters.shape.learned.table import KEPT
from spotting.spotters.shape.learned.templates import Example

PLAYED = 3  # takes of each gesture, at most; and fewer in a large vocabulary,
BUDGET = 300_000  # so that they times all the templates are no more than this
INSIDE = 0.78  # the mean score in those from which a gesture is part of another
PROPER_PART = 0.7  # of the rows' weight in the outer take, that lies before the inner one's end at most


def nested(examples: Sequence[Example], search: Search) -> Iterator[tuple[int, int]]:
    """The numbers of an inner gesture and of its outer one."""
    taught = search.templates
    gestures = np.unique(taught.gesture[taught.gesture >= 0])
    count = int(np.clip(BUDGET // (len(gestures) * len(taught.gesture)), 1, PLAYED))
    for outer in gestures:
        takes = np.flatnonzero(taught.gesture == outer)[:count]
        if not taught.is_pose[takes[0]] or taught.is_paired[takes[0]]:
            scores = np.mean([_scores_within(examples[take], take, search) for take in takes], axis=0)
            yield from ((inner, outer) for inner in np.unique(taught.gesture[scores > INSIDE]) if 0 <= inner != outer)


def _scores_within(outer: Example, take: int, search: Search) -> np.ndarray:
    """Each template's best. One hand of two is a part however long it lasts, and a motion may begin with a pose."""
    taught = search.templates
    matcher = Matcher(search)
    lead_in = 10
    shown = outer.frames[np.arange(-lead_in, len(outer.frames)).clip(0)][:KEPT]
    frames = blank_frames(len(shown), search.hands)
    frames[:, : shown.shape[1]] = shown
    matcher.extend(frames)
    scores = matcher.table.scores[: len(frames)]
    rows = np.searchsorted(search.totals[:, take], PROPER_PART)
    early = scores[: lead_in + 1 + taught.gaps[take, :rows].sum()].max(axis=0) * (not outer.is_pose)
    return np.where(taught.is_paired[take] & ~taught.is_paired, scores.max(axis=0), early)
