"""A round loop has no corner to start at, so people start it anywhere, whichever way they taught it."""

import numpy as np

from spotting.arrays import Floats, Records
from spotting.motion.steps import places

TURNS = (0.9, 1.4)  # how often the hand goes round the centre
UNEVEN = 0.2  # of its distance from the centre, once the loop is scaled to a circle
FLATTEST = 0.45  # the ratio of the loop's axes
OTHER_STARTS = 3


def started_elsewhere(steps: Records) -> list[Records]:
    """If the steps make a round loop, the same motion begun further round it."""
    points = places(steps)
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    _, spreads, axes = np.linalg.svd(points - centre, full_matrices=False)
    if spreads[1] <= FLATTEST * spreads[0]:
        return []
    circle = ((points - centre) @ axes.T / spreads) @ [1, 1j]
    angles = np.unwrap(np.angle(circle))
    if not TURNS[0] < abs(angles[-1] - angles[0]) / (2 * np.pi) < TURNS[1]:
        return []
    if abs(circle).std() > UNEVEN * abs(circle).mean() or has_corner(points):
        return []
    others = []
    for n in range(1, OTHER_STARTS + 1):
        turned = circle * np.exp(2j * np.pi * n / (OTHER_STARTS + 1))
        others.append(steps.copy())
        others[-1]["x"], others[-1]["y"] = (np.column_stack([turned.real, turned.imag]) * spreads @ axes + centre).T
    return others


def has_corner(points: Floats) -> bool:
    """Whether it turns by over 70° within about a sixteenth of its length, away from the hooks at its ends."""
    reach = max(len(points) // 16, 1)
    chords = (points[reach:] - points[:-reach])[reach:-reach] @ [1, 1j]
    return bool((abs(np.angle(chords[reach:] * chords[:-reach].conj())) > np.radians(70)).any())
