"""Says why a match scored too low, by asking the score what would have raised it most."""

import math

from spotting.spotters.shape.strokes.measure import MEASURES, Measures
from spotting.spotters.shape.strokes.score import Perceptron, likeliest_cause


def explain(perceptron: Perceptron, measures: Measures) -> str:
    m = dict(zip(MEASURES, measures.tolist(), strict=True))
    mended = {
        f"much {'smaller' if m['size'] < 0 else 'larger'} than taught": {
            "size": 0,
            "radius": m["radius"] - m["size"],
            "time": m["time"] if m["time"] * m["size"] < 0 else 0,  # a smaller stroke is also over sooner
        },
        f"much {'quicker' if m['time'] < 0 else 'slower'} than taught": {
            "time": 0,
            "duration": m["duration"] - m["time"],
            "pause": m["pause"] * math.exp(-max(m["time"], 0)),  # a slow hand's every step is long
            "extra_pause": max(m["pause"] * math.exp(-max(m["time"], 0)) - m["pause"] + m["extra_pause"], 0),
        },
        "the hand stopped in the middle": {"pause": m["pause"] - m["extra_pause"], "extra_pause": 0, "stall": 0.2},
        "it ran on from other motion; pause before you start": {"slow_start": 2, "busy_1s": 0, "busy_4s": 0},
        "the hand ran on at the end": {"slow_end": max(m["slow_end"], 0.5), "run_on": 0, "onward": 0},
        "more tilted than taught" if m["tilt"] > m["distortion"] else "wider or narrower than taught": {
            "tilt": 0,
            "distortion": 0,
            "position": m["fitted"],
            "direction": m["fitted_direction"],
        },
    }
    return likeliest_cause(perceptron, m, mended) or "its shape differs from what was taught"
