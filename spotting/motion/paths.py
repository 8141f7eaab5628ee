"""A path is the motion of one hand for as long as it is followed without a break."""

import math
from itertools import pairwise

from spotting.track import Sample, Track

MAX_GAP_S = 0.45  # a hand lost for longer has left; a shorter loss is bridged with a straight line
LEAP = 0.3  # frame heights between two samples, plus FASTEST for the time between, that no hand travels
FASTEST = 6.0  # frame heights a second


def breaks(before: Sample, sample: Sample) -> bool:
    """Whether the path whose last sample with a hand was `before` has ended by `sample`."""
    dt = sample.t - before.t
    if not sample.seen:
        return dt > MAX_GAP_S
    travel = math.hypot(sample.x - before.x, sample.y - before.y)
    return not 0 <= dt <= MAX_GAP_S or sample.hand != before.hand or travel > LEAP + FASTEST * dt


def paths(track: Track) -> list[Track]:
    """Each has only the samples with a hand."""
    seen = track.seen()
    starts = [n for n, (before, sample) in enumerate(pairwise(seen), 1) if breaks(before, sample)]
    return [seen[start:end] for start, end in pairwise([0, *starts, len(seen)]) if start < end]
