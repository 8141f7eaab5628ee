"""Turns measures into the log odds that a match is meant. `benchmarks/fit_strokes.py` fits the weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import copy_into, kernel

CLEAR_GAIN = 1.0  # log odds; without a cause that is worth this much, a miss is for its shape


class Perceptron(NamedTuple):
    """A network with one hidden layer of rectified units. Calling it gives the log odds of each row of measures."""

    hidden: Floats  # (measures, units)
    hidden_bias: Floats
    output: Floats  # (units,)
    output_bias: Floats

    def __call__(self, measures: Records) -> Floats:
        matrix = measures.view(float).reshape(-1, len(self.hidden))
        return _forward(matrix, self.hidden, self.hidden_bias, self.output) + self.output_bias


@kernel
def _forward(measures: Floats, hidden: Floats, bias: Floats, output: Floats) -> Floats:
    """Return each row's output, before its bias.

    These are plain loops, since BLAS would spin up a thread on every core for a large vocabulary.
    """
    odds = np.zeros(len(measures))
    units = np.empty(len(bias))
    for row in range(len(measures)):
        copy_into(units, bias)
        for column in range(len(hidden)):
            for unit in range(len(units)):
                units[unit] += measures[row, column] * hidden[column, unit]
        for unit in range(len(units)):
            odds[row] += max(units[unit], 0.0) * output[unit]
    return odds


def read_weights(file: Path, measures: Sequence[str]) -> dict[str, Perceptron]:
    """Return a file's perceptrons by name, after checking that they were fitted to these measures in this order."""
    weights = json.loads(file.read_bytes())
    if weights.pop("measures") != list(measures):
        raise RuntimeError(f"{file} was fitted to other measures than this code takes; fit it again")
    return {name: Perceptron(*map(np.array, parts)) for name, parts in weights.items()}


def likeliest_cause(
    perceptron: Perceptron, measures: Mapping[str, float], corrections: Mapping[str, Mapping[str, float]]
) -> str | None:
    """Return the cause whose corrections to the measures would have raised the score most, if it is a clear gain."""
    causes = list(corrections)
    corrected = [{**measures, **corrections[cause]} for cause in causes]
    rows = [list(variant.values()) for variant in [measures, *corrected]]
    odds = perceptron(np.array(rows, float))
    gains = odds[1:] - odds[0]
    return causes[gains.argmax()] if gains.max() > CLEAR_GAIN else None
