"""Turns measures into the log odds that a match is meant. `benchmarks/fit_strokes.py` fits the weights."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Records
from spotting.kernels import kernel

CLEAR_GAIN = 1.0  # log odds; without a cause that is worth this much, a miss is for its shape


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
    odds = np.zeros(len(measures))
    units = np.empty(len(bias))
    for row in range(len(measures)):
        units[:] = bias
        for column in range(len(hidden)):
            for unit in range(len(units)):
                units[unit] += measures[row, column] * hidden[column, unit]
        for unit in range(len(units)):
            odds[row] += max(units[unit], 0.0) * output[unit]
    return odds


def read_weights(file: Path, measures: Sequence[str]) -> dict[str, Perceptron]:
    weights = json.loads(file.read_bytes())
    if weights.pop("measures") != list(measures):
        raise RuntimeError(f"{file} was fitted to other measures than this code takes; fit it again")
    return {name: Perceptron(*map(np.array, parts)) for name, parts in weights.items()}


def likeliest_cause(
    perceptron: Perceptron, m: Mapping[str, float], mended: Mapping[str, Mapping[str, float]]
) -> str | None:
    """Why a match scored too low: of the causes, the one whose changes to the measures would have raised it most."""
    odds = perceptron(np.array([list({**m, **changes}.values()) for changes in [{}, *mended.values()]], float))
    gains = odds[1:] - odds[0]
    return list(mended)[gains.argmax()] if gains.max() > CLEAR_GAIN else None
