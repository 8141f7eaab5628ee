"""Turns measures into the log odds that a match is meant. `benchmarks/fit_shape.py` fits the weights."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.shape.measure import MEASURES

WEIGHTS = Path(__file__).with_name("weights.json")
SMALLEST_USUAL, FIDGETING = 0.45, 3.0  # of the taught size; log odds


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    hidden: Floats  # (measures, units)
    hidden_bias: Floats
    output: Floats  # (units,)
    output_bias: Floats

    def __call__(self, measures: Floats) -> Floats:
        units: Floats = np.maximum(measures @ self.hidden + self.hidden_bias, 0)
        return units @ self.output + self.output_bias


def fidgeting(measures: Floats) -> Floats:
    """Log odds against a match that is far smaller than taught, in the thick of other motion.

    A restless hand passes through small shapes of every kind, more often than the fit's recordings can show.
    """
    shrunk = np.maximum(np.log(SMALLEST_USUAL) - measures[:, MEASURES.index("size")], 0)
    return np.asarray(FIDGETING * shrunk * np.minimum(measures[:, MEASURES.index("busy_4s")], 1.5))


class Scorer(NamedTuple):
    whole: Network  # is this the gesture?
    prefix: Network  # is the gesture under way?


@functools.cache
def fitted(file: Path = WEIGHTS) -> Scorer:
    weights = json.loads(file.read_bytes())
    return Scorer(*(Network(*map(np.array, weights[name])) for name in Scorer._fields))
