"""A negative example is one more rival, so it costs only what is far nearer to it than to a take."""

from collections.abc import Iterator, Sequence

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.partner import partner_of
from spotting.motion.seats import each_hand
from spotting.spotters.shape.learned.frames import frames_of, is_seen
from spotting.spotters.shape.learned.matcher import Matcher, Search, matches_in
from spotting.spotters.shape.learned.measure import LATELY, LOOK_AHEAD
from spotting.spotters.shape.learned.table import KEPT
from spotting.spotters.shape.learned.templates import NEGATIVE, Example, held
from spotting.track import Track

NEARLY = 4.0  # log odds below its threshold, from which a match within a negative example is remembered
MOST_A_HAND = 6
NEARER = 0.6  # a match is refused if it falls short of such a one by at most this share of what it does of its take


def refused_examples(negatives: Sequence[Track], search: Search, thresholds: Floats) -> list[Example]:
    """The stretches of the negative examples that would fire, or nearly."""
    examples: list[Example] = []
    for negative in negatives:
        hands = [hand for hand in each_hand(negative) if hand.has_landmarks.sum() > 1]
        for hand in hands:
            partner = partner_of(hand, hands)
            examples += _matched(frames_of([hand, partner] if partner else [hand]), search, thresholds)
    return [example._replace(variant=str(n)) for n, example in enumerate(examples)]


def is_refused(matcher: Matcher, score: float, end: int) -> bool:
    scores = matcher.table.scores[np.arange(end - LATELY, end + LOOK_AHEAD + 1) % KEPT]
    nearest = scores[:, matcher.search.templates.gesture == NEGATIVE].max(initial=0)
    return bool(1 - nearest < NEARER * (1 - score))


def _matched(frames: Singles, search: Search, thresholds: Floats) -> Iterator[Example]:
    """The best of each gesture's matches that overlap."""
    taught = search.templates
    found = [
        (odds - thresholds[take], take, max(path[0], 0), path[-1])
        for matches in matches_in(frames, search)
        for take, path, odds in zip(matches.takes, matches.paths, matches.odds, strict=True)
        if odds > thresholds[take] - NEARLY
    ]
    kept: list[tuple[int, int, int]] = []
    for _, take, start, end in sorted(found, reverse=True):
        is_new = not any(gesture == taught.gesture[take] and start <= b and a <= end for gesture, a, b in kept)
        stretch = frames[start : end + 1, : 1 + taught.is_paired[take]]
        if is_new and len(kept) < MOST_A_HAND and is_seen(stretch[:, 0]).any():
            kept.append((taught.gesture[take], start, end))
            stretch = held(stretch[is_seen(stretch[:, 0])]) if taught.is_pose[take] else stretch
            yield Example(NEGATIVE, stretch, taught.is_pose[take])
