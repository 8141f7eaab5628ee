"""Turns measures into the log odds that a match is meant. `benchmarks/fit_shape.py` fits the weights."""

import functools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel
from spotting.spotters.shape.measure import MEASURES

WEIGHTS = Path(__file__).with_name("weights.json")
SMALLEST_USUAL, RESTLESS = 0.45, 3.0  # of the taught size; log odds


class Perceptron(NamedTuple):
    """One hidden layer of rectified units."""

    hidden: Floats  # (measures, units)
    hidden_bias: Floats
    output: Floats  # (units,)
    output_bias: Floats

    def __call__(self, measures: Records) -> Floats:
        matrix = measures.view(float).reshape(-1, len(self.hidden))
        return _forward(matrix, self.hidden, self.hidden_bias, self.output) + self.output_bias


@kernel
def _forward(measures: Floats, hidden: Floats, bias: Floats, output: Floats) -> Floats:
    """Without BLAS, which would spin up a thread on every core for a large vocabulary."""
    odds, units = np.zeros(len(measures)), np.empty(len(bias))
    for row in range(len(measures)):
        units[:] = bias
        for column in range(len(hidden)):
            for unit in range(len(units)):
                units[unit] += measures[row, column] * hidden[column, unit]
        for unit in range(len(units)):
            odds[row] += max(units[unit], 0.0) * output[unit]
    return odds


def restlessness(measures: Records) -> Floats:
    """Log odds against a match that is far smaller than taught, in the thick of other motion.

    A restless hand passes through small shapes of every kind, more often than the fit's recordings can show.
    """
    shrunk = np.maximum(np.log(SMALLEST_USUAL) - measures["size"], 0)
    return np.asarray(RESTLESS * shrunk * np.minimum(measures["busy_4s"], 1.5))


class Scorer(NamedTuple):
    whole: Perceptron  # is this the gesture?
    prefix: Perceptron  # is the gesture under way?


@functools.cache
def fitted(file: Path = WEIGHTS) -> Scorer:
    weights = json.loads(file.read_bytes())
    if weights["measures"] != MEASURES:
        raise RuntimeError(f"{file} was fitted to other measures than this code takes; run benchmarks/fit_shape.py")
    return Scorer(*(Perceptron(*map(np.array, weights[name])) for name in Scorer._fields))
