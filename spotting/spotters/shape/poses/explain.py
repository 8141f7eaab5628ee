"""Says why a pose scored too low."""

from spotting.spotters.shape.poses.measure import MEASURES, Measures
from spotting.spotters.shape.score import Perceptron, likeliest_cause

STILL = -2.7  # `drift` and `unrest` of a steady hand


def explain(perceptron: Perceptron, measures: Measures) -> str:
    m = dict(zip(MEASURES, measures.tolist(), strict=True))

    def shrunk(*names: str) -> dict[str, float]:
        return {name: m[name] / 4 for name in names} | {"next_take": m["next_take"] / 2, "tips": m["tips"] / 2}

    mended = {
        "the fingers were held differently": shrunk("fingers", "worst_finger", "gaps", "closed"),
        "the thumb was held differently": shrunk("thumb"),
        "the hand faced another way": shrunk("pointing", "turning", "droop"),
        "the hand wasn't held still": {"drift": STILL, "unrest": STILL},
        "the hand was at rest; raise it, or make the pose anew": {"arrival": 1.0},
    }
    return likeliest_cause(perceptron, m, mended) or "the hand's shape differs from what was taught"
