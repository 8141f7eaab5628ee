"""A negative example is one more rival, so it costs only what is far nearer to it than to a take."""

from collections.abc import Iterator, Sequence

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.partner import partner_of
from spotting.motion.seats import each_hand
from spotting.spotters.shape.learned.frames import frames_of, is_seen
from spotting.spotters.shape.learned.matcher import Matcher, Matches, Search, matches_in
from spotting.spotters.shape.learned.measure import LATELY, MEASURES, ROW_MEASURES
from spotting.spotters.shape.learned.table import KEPT
from spotting.spotters.shape.learned.templates import NEGATIVE, Example, held
from spotting.track import Track

# stretches, and the frames between the ends of one gesture's
MOST_A_HAND = 8
APART = 2
COMPARED = 3  # with a match, of those that score highest
NEARER = 0.8  # a match is refused if it is at most this share as far from one of them as from its take
REPEAT = 0.6  # and no further than this: beside a starter's takes, any real hand is near any other
# in that distance, against the difference in the hand's shape
SCORE_WEIGHT = 2.0
PATH_WEIGHT = 0.3


def refused_examples(negatives: Sequence[Track], search: Search) -> list[Example]:
    """The stretches of the negative examples that are like a take. Cut from their stream, their odds say little."""
    examples: list[Example] = []
    for negative in negatives:
        hands = [hand for hand in each_hand(negative) if hand.has_landmarks.sum() > 1]
        for hand in hands:
            partner = partner_of(hand, hands)
            examples += _matched(frames_of([hand, partner] if partner else [hand]), search)
    return [example._replace(variant=str(n)) for n, example in enumerate(examples)]


def is_refused(matcher: Matcher, matches: Matches, row: int) -> bool:
    """Whether a match is a repeat of a negative example, and nearer to that than to its take."""
    negatives = np.flatnonzero(matcher.search.templates.gesture == NEGATIVE)
    if not len(negatives):
        return False
    ends = np.arange(max(matches.paths[row, -1] - LATELY, 0), matches.paths[row, -1] + 1)
    scores = matcher.table.scores[ends % KEPT][:, negatives]
    nearest = np.argsort(-scores.max(axis=0))[:COMPARED]
    rivals = matcher.verified(negatives[nearest], ends[scores.argmax(axis=0)[nearest]])
    return bool(_distances(rivals).min() < min(NEARER * _distances(matches)[row], REPEAT))


def _distances(matches: Matches) -> Floats:
    """The encoder overlooks tilt and size, which may be all that tells a false alarm from the gesture."""
    rows = matches.row_measures.view(ROW_MEASURES)[:, :, 0, 0]
    sizes = matches.measures.view(MEASURES)["uneven_size"][:, 0]
    plain = rows["shape"].mean(axis=1) + PATH_WEIGHT * (rows["strays"].mean(axis=(1, 2)) + sizes.mean(axis=1))
    return np.asarray(SCORE_WEIGHT * (1 - matches.scores) + plain, float)


def _matched(frames: Singles, search: Search) -> Iterator[Example]:
    """Several of each gesture's, since a repeat may be reported before its best end."""
    taught = search.templates
    found = [
        (score, take, max(path[0], 0), path[-1])
        for matches in matches_in(frames, search)
        for take, path, score in zip(matches.takes, matches.paths, matches.scores, strict=True)
    ]
    kept: list[tuple[int, int]] = []
    for _, take, start, end in sorted(found, reverse=True):
        is_new = not any(gesture == taught.gesture[take] and abs(end - other) < APART for gesture, other in kept)
        stretch = frames[start : end + 1, : 1 + taught.is_paired[take]]
        if is_new and len(kept) < MOST_A_HAND and is_seen(stretch[:, 0]).any():
            kept.append((taught.gesture[take], end))
            stretch = held(stretch[is_seen(stretch[:, 0])]) if taught.is_pose[take] else stretch
            yield Example(NEGATIVE, stretch, taught.is_pose[take])
