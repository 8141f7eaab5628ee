"""What is derived from the takes of motions: the course of each."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

import numpy as np

from spotting.arrays import Floats, Ints
from spotting.kernels import kernel
from spotting.motion.hands import FACING, FEATURES, FRAME_S, SHAPE, Frames, apart, turned
from spotting.spotters.shape.motions.course import POINTS, centre, course, peak_speed
from spotting.vocabulary.kinds import Reading

LONGEST_S = 3.0  # of a stroke that is also looked for as a motion; longer ones aren't


class Templates(NamedTuple):
    """Arrays indexed by take. A wave's take gives two, which begin on either side."""

    gesture: Ints
    points: Floats  # (takes, POINTS, FEATURES)
    mean: Floats  # (takes, FEATURES)
    moves: Floats  # the points less their mean
    directions: Floats  # unit vectors along the points
    amplitude: Floats
    travel: Floats
    seconds: Floats
    speed: Floats  # at its peak
    wave: Floats  # 1 or 0
    # Means over the other takes of its gesture, which say how much each thing matters to it:
    siblings: Floats  # how many there are
    moves_spread: Floats
    shape_spread: Floats
    facing_spread: Floats

    def only(self, takes: Ints) -> "Templates":
        """They must be all those of their gestures."""
        some = Templates._make(field[takes] for field in self)
        return some._replace(gesture=np.unique(some.gesture, return_inverse=True)[1])


class Stretch(NamedTuple):
    """Frames to make a template of."""

    gesture: int
    label: str
    frames: Frames
    wave: bool


def stretches(readings: Mapping[str, Reading]) -> list[Stretch]:
    found = []
    for gesture, reading in enumerate(readings.values()):
        for name, take in reading.takes.items() if reading.kind != "pose" else []:
            for n, span in enumerate(take.bouts() if take.frames else []):
                frames = cast(Frames, take.frames)
                frames = frames.part(*np.searchsorted(frames.t, [span[0], span[1] + FRAME_S / 2]).tolist())
                moving = FRAME_S * np.count_nonzero(np.diff(frames.travel))
                if moving and (reading.kind == "motion" or moving < LONGEST_S):
                    found.append(Stretch(gesture, name + ", from the other side" * n, frames, bool(take.turns)))
    return found


def make_templates(some: Sequence[Stretch]) -> Templates:
    count = len(some)
    points, moves, directions = np.zeros((3, count, POINTS, FEATURES))
    mean, times = np.zeros((count, FEATURES)), np.zeros(POINTS)
    amplitude, travel, seconds, speed = np.zeros((4, count))
    for n, (_, _, frames, _) in enumerate(some):
        travel[n] = course(frames, 0, len(frames.t) - 1, points[n], times)
        amplitude[n], seconds[n] = centre(points[n], mean[n], moves[n]), times[-1] - times[0]
        speed[n] = peak_speed(frames, 0, len(frames.t) - 1)
        ways = np.gradient(points[n], axis=0)
        directions[n] = ways / (np.linalg.norm(ways, axis=1, keepdims=True) + 1e-9)
    gesture = np.array([stretch.gesture for stretch in some], np.int64)
    wave = np.array([stretch.wave for stretch in some], float)
    templates = Templates(
        gesture, points, mean, moves, directions, amplitude, travel, seconds, speed, wave, *np.zeros((4, count))
    )
    _compare_siblings(templates)
    return templates


@kernel
def _compare_siblings(taught: Templates) -> None:
    """Each with the few that follow it, round and round."""
    for take, gesture in enumerate(taught.gesture):
        first, end = np.searchsorted(taught.gesture, gesture), np.searchsorted(taught.gesture, gesture + 1)
        count = min(end - first - 1, 5)
        taught.siblings[take] = count
        for ahead in range(1, count + 1):
            other = first + (take - first + ahead) % (end - first)
            cosine = (taught.moves[take] * taught.moves[other]).sum() / POINTS
            cosine /= taught.amplitude[take] * taught.amplitude[other]
            taught.moves_spread[take] += (1 - (abs(cosine) if taught.wave[take] else cosine)) / count
            taught.shape_spread[take] += apart(taught.mean[take], taught.mean[other], SHAPE, FACING) / count
            taught.facing_spread[take] += turned(taught.mean[take], taught.mean[other]) / count
