"""Learns which poses and motions lie inside another gesture, by playing its takes to their table."""

from collections.abc import Iterator, Sequence

import numpy as np

from spotting.arrays import Singles
from spotting.spotters.shape.learned.frames import blank_frames
from spotting.spotters.shape.learned.matcher import LearnedMatcher, TemplateIndex
from spotting.spotters.shape.learned.table import RING_FRAMES
from spotting.spotters.shape.learned.templates import Example

MOST_PLAYED = 3  # takes of each gesture
BUDGET = 300_000  # bounds the takes played times all the templates, so a large vocabulary plays fewer
INSIDE_SCORE = 0.78  # the mean score in the played takes from which a gesture is part of another
PROPER_PART = 0.7  # an inner gesture must end before this share of the outer take's rows, by their weight
LEAD_IN = 10  # frames for which a take's first frame is held before it is played


def nested_gestures(examples: Sequence[Example], search: TemplateIndex) -> Iterator[tuple[int, int]]:
    """Yield pairs of gestures' numbers: an inner gesture, and an outer one that contains it."""
    templates = search.templates
    gestures = np.unique(templates.gesture[templates.gesture >= 0])
    affordable = BUDGET // (len(gestures) * len(templates.gesture))
    played = int(np.clip(affordable, 1, MOST_PLAYED))
    for outer in gestures:
        takes = np.flatnonzero(templates.gesture == outer)[:played]
        if templates.is_pose[takes[0]] and not templates.is_paired[takes[0]]:
            continue  # nothing lies inside a pose of one hand
        scores = np.mean([_scores_within(examples[take], take, search) for take in takes], axis=0)
        for inner in np.unique(templates.gesture[scores > INSIDE_SCORE]):
            if inner >= 0 and inner != outer:
                yield inner, outer


def _scores_within(outer: Example, take: int, search: TemplateIndex) -> Singles:
    """Return each template's best score as a part of the outer take.

    One hand of two is a part however long it lasts. Any other part must end early, and a motion may begin with a pose.
    """
    templates = search.templates
    matcher = LearnedMatcher(search)
    with_lead_in = np.arange(-LEAD_IN, len(outer.frames)).clip(min=0)
    played = outer.frames[with_lead_in][:RING_FRAMES]
    frames = blank_frames(len(played), search.hands)
    frames[:, : outer.hands] = played
    matcher.extend(frames)
    scores = matcher.table.scores[: len(frames)]
    early_rows = np.searchsorted(search.share_totals[:, take], PROPER_PART)
    early_frames = LEAD_IN + 1 + templates.gaps[take, :early_rows].sum()
    best_early = scores[:early_frames].max(axis=0)
    if outer.is_pose:
        best_early[:] = 0
    is_one_hand_of_two = templates.is_paired[take] & ~templates.is_paired
    return np.where(is_one_hand_of_two, scores.max(axis=0), best_early)
