"""Says why a motion scored too low."""

from spotting.spotters.shape.motions.measure import CALM, MEASURES, Measures
from spotting.spotters.shape.score import Perceptron, likeliest_cause


def explain(perceptron: Perceptron, measures: Measures) -> str:
    m = dict(zip(MEASURES, measures.tolist(), strict=True))

    def shrunk(*names: str) -> dict[str, float]:
        return {name: m[name] / 4 for name in names}

    sizes = [name for name in MEASURES if name.endswith("amplitude") and name != "taught_amplitude"]
    fingers = [
        name for name in MEASURES if name.startswith("shape") and name not in ("shape_amplitude", "shape_spread")
    ]
    fingers += ["first_shape", "last_shape", "worst_finger", "closed", "last_reach", "last_gap"]
    before = ["run_up", "busy_1s", "busy_3s", "undoes", "undoes_2s"]
    calm = dict(zip(["briskest", "bustle", "long_bustle"], CALM, strict=True))
    mended = {
        f"much {'smaller' if m['amplitude'] < 0 else 'larger'} than taught": shrunk(*sizes, "speed"),
        f"much {'quicker' if m['time'] < 0 else 'slower'} than taught": shrunk("time", "speed", "pause")
        | {"duration": m["duration"] - m["time"]},
        "the fingers were held differently": shrunk(*fingers),
        "the hand faced another way": shrunk("facing", "first_facing", "last_facing", "droop"),
        "it ran on from other motion; pause before you start": shrunk(*before) | {"brisker": 2},
        "the hand ran on at the end": shrunk("run_on", "onward") | {"last_speed": -3},
        "it didn't stand out from the motion before it; rest, or make it brisker": calm,
    }
    return likeliest_cause(perceptron, m, mended) or "the hand moved differently from what was taught"
