"""Makes more templates of a round loop. It has no corner to start at, so people start it anywhere, however taught."""

import numpy as np

from spotting.arrays import Floats, Records
from spotting.motion.steps import places

FEWEST_TURNS = 0.9  # how often the hand must go round the centre, for its path to be a loop
MOST_TURNS = 1.4  # how often it may
MOST_UNEVEN = 0.2  # the spread of its distance from the centre, as a share, once the loop is scaled to a circle
FLATTEST = 0.45  # the least ratio of the loop's short axis to its long one
OTHER_STARTS = 3  # evenly spaced round the loop


def started_elsewhere(steps: Records) -> list[Records]:
    """If the steps make a round loop, return copies of it that begin further round. Otherwise return none."""
    points = places(steps)
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    _, spreads, axes = np.linalg.svd(points - centre, full_matrices=False)
    long_spread, short_spread = spreads
    if short_spread <= FLATTEST * long_spread:
        return []
    circle = ((points - centre) @ axes.T / spreads) @ [1, 1j]  # the loop scaled to be round, as complex numbers
    angles = np.unwrap(np.angle(circle))
    turns = abs(angles[-1] - angles[0]) / (2 * np.pi)
    if not FEWEST_TURNS < turns < MOST_TURNS:
        return []
    radii = abs(circle)
    if radii.std() > MOST_UNEVEN * radii.mean() or _has_corner(points):
        return []
    others = []
    for n in range(1, OTHER_STARTS + 1):
        rotated = circle * np.exp(2j * np.pi * n / (OTHER_STARTS + 1))
        scaled_back = np.column_stack([rotated.real, rotated.imag]) * spreads @ axes + centre
        other = steps.copy()
        other["x"], other["y"] = scaled_back.T
        others.append(other)
    return others


def _has_corner(points: Floats) -> bool:
    """Return whether a path turns by over 70° within about a sixteenth of its length, away from its ends' hooks."""
    reach = max(len(points) // 16, 1)
    chords = (points[reach:] - points[:-reach])[reach:-reach] @ [1, 1j]  # as complex numbers
    bends = np.angle(chords[reach:] * chords[:-reach].conj())
    return bool((abs(bends) > np.radians(70)).any())
