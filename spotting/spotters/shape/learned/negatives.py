"""Negative examples for the learned matcher.

What matched in one becomes one more rival template, so it costs only the matches that are far nearer to it than to
their take.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Singles
from spotting.motion.partner import partner_of
from spotting.motion.seats import split_by_hand
from spotting.spotters.shape.learned.frames import is_seen, landmark_frames
from spotting.spotters.shape.learned.matcher import LearnedMatcher, LearnedMatches, TemplateIndex, learned_matches_in
from spotting.spotters.shape.learned.measure import MEASURES, RECENT_FRAMES, ROW_MEASURES
from spotting.spotters.shape.learned.table import RING_FRAMES
from spotting.spotters.shape.learned.templates import NEGATIVE, Example, held
from spotting.track import Track

MOST_PER_HAND = 8  # stretches that are kept, for each hand of a negative example
LEAST_FRAMES_APART = 2  # between the ends of two kept stretches that are like the same gesture
MOST_COMPARED = 3  # a match is compared with so many of the stretches: those that score highest
NEARER = 0.8  # a match is refused if its distance to one of them is less than this share of that to its take
FURTHEST_REPEAT = 0.6  # a match that is further is no repeat: beside a starter's takes, any real hand is near any other
SCORE_WEIGHT = 2.0  # the weight of the table's score in that distance, against the difference in the hand's shape
PATH_WEIGHT = 0.3  # the weight of the differences in the path's form and size


class _Stretch(NamedTuple):
    """The frames of a negative example that match a take. Stretches sort by their scores."""

    score: float
    take: int
    start: int
    end: int


def negative_examples(negatives: Sequence[Track], search: TemplateIndex) -> list[Example]:
    """Return the stretches of the negative examples that are like a take.

    They are chosen by their scores in the table: cut from their stream, their odds say little.
    """
    examples: list[Example] = []
    for negative in negatives:
        hands = [hand for hand in split_by_hand(negative) if hand.has_landmarks.sum() > 1]
        for hand in hands:
            partner = partner_of(hand, hands)
            examples += _best_stretches(landmark_frames([hand, partner] if partner else [hand]), search)
    # Each is a variant of its own, so that none is taken for another's sibling.
    return [example._replace(variant=str(n)) for n, example in enumerate(examples)]


def is_refused(matcher: LearnedMatcher, matches: LearnedMatches, row: int) -> bool:
    """Return whether a match is a repeat of a negative example, and nearer to that than to its take."""
    negatives = np.flatnonzero(matcher.search.templates.gesture == NEGATIVE)
    if not len(negatives):
        return False
    end = matches.paths[row, -1]
    recent_frames = np.arange(max(end - RECENT_FRAMES, 0), end + 1)
    scores = matcher.table.scores[recent_frames % RING_FRAMES][:, negatives]
    nearest = np.argsort(-scores.max(axis=0))[:MOST_COMPARED]
    best_ends = recent_frames[scores.argmax(axis=0)[nearest]]
    rivals = matcher.verified(negatives[nearest], best_ends)
    distance_to_negative = _distances(rivals).min()
    distance_to_take = _distances(matches)[row]
    return bool(distance_to_negative < min(NEARER * distance_to_take, FURTHEST_REPEAT))


def _distances(matches: LearnedMatches) -> Floats:
    """Return each match's distance to its template, by its score and by the first hand's plain geometry.

    The encoder overlooks tilt and size, which may be all that tells a false alarm from the gesture.
    """
    rows = matches.row_measures.view(ROW_MEASURES)[:, :, 0, 0]
    size_errors = matches.measures.view(MEASURES)["uneven_size"][:, 0]
    path_errors = rows["position_error"].mean(axis=(1, 2)) + size_errors.mean(axis=1)
    geometry = rows["shape"].mean(axis=1) + PATH_WEIGHT * path_errors
    return np.asarray(SCORE_WEIGHT * (1 - matches.scores) + geometry, float)


def _best_stretches(frames: Singles, search: TemplateIndex) -> Iterator[Example]:
    """Yield the stretches of these frames that match best.

    A gesture may get several, since a repeat may be reported before its best end.
    """
    templates = search.templates
    found = [
        _Stretch(score, take, start=max(path[0], 0), end=path[-1])
        for matches in learned_matches_in(frames, search)
        for take, path, score in zip(matches.takes, matches.paths, matches.scores, strict=True)
    ]
    kept: list[tuple[int, int]] = []  # the gesture and the end of each
    for _, take, start, end in sorted(found, reverse=True):
        gesture = templates.gesture[take]
        is_duplicate = any(
            kept_gesture == gesture and abs(end - kept_end) < LEAST_FRAMES_APART for kept_gesture, kept_end in kept
        )
        hands = 2 if templates.is_paired[take] else 1
        stretch = frames[start : end + 1, :hands]
        if not is_duplicate and len(kept) < MOST_PER_HAND and is_seen(stretch[:, 0]).any():
            kept.append((gesture, end))
            if templates.is_pose[take]:
                stretch = held(stretch[is_seen(stretch[:, 0])])
            yield Example(NEGATIVE, stretch, templates.is_pose[take])
