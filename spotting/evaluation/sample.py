"""A labelled recording to try things on: our model hand draws the starter `digits`, none quite as it was taught."""

import functools

import numpy as np

from spotting.arrays import Floats
from spotting.formats.labels import Label, Recording
from spotting.synthetic.acting import drawing
from spotting.synthetic.hand import POINTING
from spotting.synthetic.strokes import FPS, curve, drawn
from spotting.track import Track, rounded
from spotting.vocabulary.starters.strokes import CENTRE, DIGITS

ORDER = "85371942606291538740"  # it opens with a digit that contains the next
HEIGHT = 0.32
SPEED = 0.42
JITTER = 0.0012
RESTS = (1.1, 0.85)  # about where the hand waits


@functools.cache
def sample_recording() -> Recording:
    rng = np.random.default_rng(0)
    xy = [np.array(RESTS)] * (FPS // 2)
    labels = []

    def follow(points: Floats, speed: float, then_rest_s: float) -> None:
        xy.extend(drawn(points, speed).xy)
        xy.extend([points[-1]] * round(then_rest_s * FPS))

    for digit in ORDER:
        skew = np.eye(2) + rng.normal(0, 0.09, (2, 2))
        stroke = curve(DIGITS[digit][0]) @ skew * HEIGHT + rng.normal(CENTRE, 0.028)
        follow(np.array([xy[-1], stroke[0]]), 0.7, 0.15)
        start = len(xy)
        follow(stroke, SPEED * rng.uniform(0.9, 1.4), 0)
        labels.append(Label(digit, round(start / FPS, 3), round((len(xy) - 1) / FPS, 3)))
        xy.extend([stroke[-1]] * (FPS // 4))
        follow(np.array([stroke[-1], rng.normal(RESTS, 0.04)]), 0.6, rng.uniform(0.3, 0.6))
    track = Track.from_xy(np.array(xy) + rng.normal(0, JITTER, (len(xy), 2)), FPS)
    return Recording("The sample", Track.of(map(rounded, drawing(track, POINTING))), labels)
