"""Groups a gesture's takes into forms, such as a 4 drawn as an L and a 4 as it is written.

The papers' methods fit each form by itself: pooling them widens the stumps and blurs the HMM.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from spotting.arrays import Floats
from spotting.memo import memoized
from spotting.motion.align import outline_distance
from spotting.motion.outline import POINTS, outline
from spotting.motion.steps import steps_of
from spotting.track import Track

STEP = 0.015  # frame heights
STRAIGHT = 0.75  # a path is straight if its chord is more than this share of its length
SAME_FORM = 0.8  # two takes are of one form if the `outline_distance` of their outlines is below this


def outlines(takes: Sequence[Track]) -> Floats:
    """Return the outline of each take, as (takes, POINTS, 2)."""
    result = np.empty((len(takes), POINTS, 2))
    for take, points in zip(takes, result, strict=True):
        outline(steps_of(take, STEP), points)
    return result


def forms(takes: Mapping[str, Track]) -> list[dict[str, Track]]:
    """Group named takes into forms. Each joins the form of its nearest earlier take, if that is near enough."""
    groups: dict[int, dict[str, Track]] = {}
    for name, form in zip(takes, _form_numbers(list(takes.values())), strict=True):
        groups.setdefault(form, {})[name] = takes[name]
    return list(groups.values())


@memoized
def _form_numbers(takes: list[Track]) -> list[int]:
    """Return each take's form, as the index of that form's first take."""
    points = outlines(takes)
    numbers: list[int] = []
    for n, own in enumerate(points):
        distances = [outline_distance(own, earlier) for earlier in points[:n]]
        is_like_another = min(distances, default=np.inf) < SAME_FORM
        numbers.append(numbers[int(np.argmin(distances))] if is_like_another else n)
    return numbers


def straightness(points: Floats) -> Floats:
    """Return, for each outline, the distance between its ends as a share of its length."""
    lengths = np.linalg.norm(np.diff(points, axis=1), axis=2).sum(axis=1)
    chords = np.linalg.norm(points[:, -1] - points[:, 0], axis=1)
    return np.asarray(chords / (lengths + 1e-9))
