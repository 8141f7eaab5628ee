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
HEIGHT = 0.32  # of a digit, in frame heights
SPEED = 0.42  # frame heights a second, before it is varied for each digit
JITTER = 0.0012  # the standard deviation of the noise in each position, in frame heights
REST_PLACE = (1.1, 0.85)  # about where the hand waits between digits, in frame heights


@functools.cache
def sample_recording() -> Recording:
    """Return the sample recording, for the starter `digits`. It is the same every time."""
    rng = np.random.default_rng(0)
    xy = [np.array(REST_PLACE)] * (FPS // 2)
    labels = []

    def follow(points: Floats, speed: float, then_rest_s: float) -> None:
        """Move the hand along the points, and let it rest at the last."""
        xy.extend(drawn(points, speed).xy)
        xy.extend([points[-1]] * round(then_rest_s * FPS))

    for digit in ORDER:
        skew = np.eye(2) + rng.normal(0, 0.09, (2, 2))
        stroke = curve(DIGITS[digit][0]) @ skew * HEIGHT + rng.normal(CENTRE, 0.028)
        way_in = np.array([xy[-1], stroke[0]])
        follow(way_in, speed=0.7, then_rest_s=0.15)

        first_frame = len(xy)
        follow(stroke, speed=SPEED * rng.uniform(0.9, 1.4), then_rest_s=0)
        last_frame = len(xy) - 1
        labels.append(Label(digit, round(first_frame / FPS, 3), round(last_frame / FPS, 3)))

        xy.extend([stroke[-1]] * (FPS // 4))
        way_out = np.array([stroke[-1], rng.normal(REST_PLACE, 0.04)])
        follow(way_out, speed=0.6, then_rest_s=rng.uniform(0.3, 0.6))
    track = Track.from_xy(np.array(xy) + rng.normal(0, JITTER, (len(xy), 2)), FPS)
    return Recording("The sample", Track.of(map(rounded, drawing(track, POINTING))), labels)
