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

NEARLY = 4.0  # log odds below its threshold, from which a match within a negative example is remembered
MOST_A_HAND = 6
COMPARED = 3  # with a match, of those that score highest
NEARER = 0.75  # a match is refused if it is at most this share as far from one of them as from its take
SCORE_WEIGHT, PATH_WEIGHT = 2.0, 0.3  # in that distance, against the difference in the hand's shape


def refused_examples(negatives: Sequence[Track], search: Search, thresholds: Floats) -> list[Example]:
    """The stretches of the negative examples that would fire, or nearly."""
    examples: list[Example] = []
    for negative in negatives:
        hands = [hand for hand in each_hand(negative) if hand.has_landmarks.sum() > 1]
        for hand in hands:
            partner = partner_of(hand, hands)
            examples += _matched(frames_of([hand, partner] if partner else [hand]), search, thresholds)
    return [example._replace(variant=str(n)) for n, example in enumerate(examples)]


def is_refused(matcher: Matcher, matches: Matches, row: int) -> bool:
    """Whether a match is nearer to a negative example than to its take."""
    negatives = np.flatnonzero(matcher.search.templates.gesture == NEGATIVE)
    if not len(negatives):
        return False
    ends = np.arange(max(matches.paths[row, -1] - LATELY, 0), matches.paths[row, -1] + 1)
    scores = matcher.table.scores[ends % KEPT][:, negatives]
    nearest = np.argsort(-scores.max(axis=0))[:COMPARED]
    rivals = matcher.verified(negatives[nearest], ends[scores.argmax(axis=0)[nearest]])
    return bool(_distances(rivals).min() < NEARER * _distances(matches)[row])


def _distances(matches: Matches) -> Floats:
    """The encoder overlooks tilt and size, which may be all that tells a false alarm from the gesture."""
    rows = matches.row_measures.view(ROW_MEASURES)[:, :, 0, 0]
    sizes = matches.measures.view(MEASURES)["uneven_size"][:, 0]
    plain = rows["shape"].mean(axis=1) + PATH_WEIGHT * (rows["strays"].mean(axis=(1, 2)) + sizes.mean(axis=1))
    return np.asarray(SCORE_WEIGHT * (1 - matches.scores) + plain, float)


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
