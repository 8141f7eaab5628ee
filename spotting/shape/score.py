"""Turns measures into the log odds that a match is meant. `benchmarks/fit_shape.py` fits the weights."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats

WEIGHTS = Path(__file__).with_name("weights.json")


class Network(NamedTuple):
    """One hidden layer of rectified units."""

    hidden: Floats  # (measures, units)
    hidden_bias: Floats
    output: Floats  # (units,)
    output_bias: Floats

    def __call__(self, measures: Floats) -> Floats:
        units: Floats = np.maximum(measures @ self.hidden + self.hidden_bias, 0)
        return units @ self.output + self.output_bias


class Scorer(NamedTuple):
    whole: Network  # is this the gesture?
    prefix: Network  # is the gesture under way?


@functools.cache
def fitted(file: Path = WEIGHTS) -> Scorer:
    weights = json.loads(file.read_bytes())
    return Scorer(*(Network(*map(np.array, weights[name])) for name in Scorer._fields))
