"""Groups a gesture's takes into forms, such as a 4 drawn as an L and a 4 as it is written.

The papers' methods fit each form by itself: pooling them widens the stumps and blurs the HMM.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from spotting.arrays import Floats
from spotting.motion.align import unlikeness
from spotting.motion.outline import POINTS, outline
from spotting.motion.steps import steps_of
from spotting.track import Track

STEP = 0.015  # frame heights
SAME_FORM = 0.8  # the unlikeness up to which two takes are one form


def outlines(takes: Sequence[Track]) -> Floats:
    result = np.empty((len(takes), POINTS, 2))
    for take, points in zip(takes, result, strict=True):
        outline(steps_of(take, STEP), points)
    return result


def forms(takes: Mapping[str, Track]) -> list[dict[str, Track]]:
    """Each take joins the form that holds its nearest earlier take, if that is near enough."""
    points = outlines(list(takes.values()))
    groups: list[dict[str, Track]] = []
    group_of: list[dict[str, Track]] = []
    for n, (name, take) in enumerate(takes.items()):
        distances = [unlikeness(points[n], earlier) for earlier in points[:n]]
        if min(distances, default=np.inf) < SAME_FORM:
            group_of.append(group_of[int(np.argmin(distances))])
        else:
            groups.append({})
            group_of.append(groups[-1])
        group_of[-1][name] = take
    return groups


def straightness(points: Floats) -> Floats:
    """Of each outline, its chord as a share of its length."""
    lengths = np.linalg.norm(np.diff(points, axis=1), axis=2).sum(axis=1)
    return np.asarray(np.linalg.norm(points[:, -1] - points[:, 0], axis=1) / (lengths + 1e-9))
