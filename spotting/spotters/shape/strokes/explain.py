"""Says why a match scored too low, by asking the score what would have raised it most."""

import math

from spotting.spotters.shape.strokes.measure import MEASURES, Measures
from spotting.spotters.shape.strokes.score import Perceptron, likeliest_cause


def explain(perceptron: Perceptron, measures: Measures) -> str:
    """Return, in words for the user, the likeliest reason why a match with these measures fell short."""
    actual = dict(zip(MEASURES, measures.tolist(), strict=True))
    size = actual["size"]
    time = actual["time"]
    pause = actual["pause"]
    extra_pause = actual["extra_pause"]
    pause_at_taught_pace = pause * math.exp(-max(time, 0))  # a slow hand's every step is long
    wrong_size = "much smaller than taught" if size < 0 else "much larger than taught"
    wrong_pace = "much quicker than taught" if time < 0 else "much slower than taught"
    is_tilted = actual["tilt"] > actual["distortion"]
    wrong_form = "more tilted than taught" if is_tilted else "wider or narrower than taught"

    # For each possible cause, the measures that the match would have had without it.
    corrections = {
        wrong_size: {
            "size": 0,
            "radius": actual["radius"] - size,
            "time": time if time * size < 0 else 0,  # a smaller stroke is also over sooner
        },
        wrong_pace: {
            "time": 0,
            "duration": actual["duration"] - time,
            "pause": pause_at_taught_pace,
            "extra_pause": max(pause_at_taught_pace - pause + extra_pause, 0),
        },
        "the hand stopped in the middle": {"pause": pause - extra_pause, "extra_pause": 0, "stall": 0.2},
        "it ran on from other motion; pause before you start": {"slow_start": 2, "busy_1s": 0, "busy_4s": 0},
        "the hand ran on at the end": {"slow_end": max(actual["slow_end"], 0.5), "run_on": 0, "onward": 0},
        wrong_form: {"tilt": 0, "distortion": 0, "position": actual["fitted"], "direction": actual["fitted_direction"]},
    }
    return likeliest_cause(perceptron, actual, corrections) or "its shape differs from what was taught"
