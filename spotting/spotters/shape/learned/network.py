"""The encoder and the verifier. They run on NumPy's arrays here, and on JAX's in the training."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Array = Any  # of either library
Weights = Mapping[str, Array]

WEIGHTS = Path(__file__).with_name("weights.npz")
DILATIONS = 1, 2, 4  # of the convolutions, with which the encoder looks 0.56 s back
VECTOR = 64
# of the log odds that the table's score gives by itself
ROUGH_SLOPE = 20.0
ROUGH_ZERO = 0.75


class Encoded(NamedTuple):
    """Each array begins with the axes of frames and hands."""

    vectors: Array  # of unit length
    contexts: Array  # what the verifier should know of the frame, if a match begins or ends near it
    matters: Array  # how much the frame counts in a take, as a logit


class Rows(NamedTuple):
    """The takes as the table sees them. Each array begins with the axes of takes, rows and hands."""

    vectors: Array
    shares: Array  # of a take, they add up to 1
    agreement: Array  # the cosine to the most alike row of its gesture's other takes


@functools.cache
def shipped_weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        return {name: values.astype(np.float32) for name, values in stored.items()}


def encode(weights: Weights, features: Array, taps: Callable[[Array, int], list[Array]]) -> Encoded:
    """`taps(values, n)` gives the values as they were 2n frames before, n frames before, and now."""
    xp = features.__array_namespace__()
    hidden = _rectified(weights, "features", features)
    hidden = hidden + _rectified(weights, "dense", _normalised(hidden))
    for dilation in DILATIONS:
        inputs = xp.concat(taps(_normalised(hidden), dilation), axis=-1)
        hidden = hidden + _rectified(weights, f"convolution {dilation}", inputs)
    heads = _layer(weights, "heads", _normalised(hidden))
    return Encoded(_normalised(heads[..., :VECTOR]) / VECTOR**0.5, heads[..., VECTOR:-1], heads[..., -1])


def encode_strip(weights: Weights, features: Array, ages: Array) -> Encoded:
    """For takes or streams that lie end to end. `ages` counts each frame from the start of its own."""
    xp = features.__array_namespace__()

    def taps(values: Array, dilation: int) -> list[Array]:
        earlier = [xp.roll(values, lag, axis=0) * (ages >= lag)[:, None, None] for lag in (2 * dilation, dilation)]
        return [*earlier, values]

    return encode(weights, features, taps)


def weigh_rows(weights: Weights, strip: Encoded, rows: Array, seen: Array, siblings: Array) -> Rows:
    """A row counts for little if it is a way in or out, or if the gesture's other takes have nothing like it."""
    xp = strip.vectors.__array_namespace__()
    vectors = strip.vectors[rows]
    cosines = xp.permute_dims(vectors, (0, 2, 1, 3))[:, None] @ xp.permute_dims(vectors[siblings], (0, 1, 3, 4, 2))
    agreement = xp.permute_dims(cosines.max(axis=-1).mean(axis=1), (0, 2, 1))
    shares = seen * xp.exp(2 * xp.tanh(strip.matters[rows] / 2) + 5 * weights["agreement"] * agreement)
    return Rows(vectors, shares / shares.sum(axis=(1, 2), keepdims=True), agreement)


def rough_odds(scores: Array) -> Array:
    return ROUGH_SLOPE * (scores - ROUGH_ZERO)


def verify(
    weights: Weights, taught: Rows, vectors: Array, contexts: Array, row_measures: Array, measures: Array
) -> Array:
    """For each match, the log odds to add to its rough ones."""
    xp = vectors.__array_namespace__()
    count = len(vectors)
    differences = xp.concat([32 * (vectors - taught.vectors) ** 2, 4 * taught.vectors, row_measures], axis=-1)
    units = _rectified(weights, "rows", differences)
    usual = (taught.shares[..., None] * units).sum(axis=(1, 2))
    utmost = ((taught.shares[..., None] > 0) * units).max(axis=(1, 2))
    hidden = _rectified(
        weights, "match", xp.concat([usual, utmost / 2, contexts.reshape(count, -1), measures], axis=-1)
    )
    hidden = hidden + _rectified(weights, "deeper", hidden)
    return _layer(weights, "odds", hidden)[:, 0]


def _layer(weights: Weights, name: str, values: Array) -> Array:
    products = values.reshape(-1, values.shape[-1]) @ weights[name]
    return products.reshape(*values.shape[:-1], -1) + weights[f"{name} bias"]


def _rectified(weights: Weights, name: str, values: Array) -> Array:
    return values.__array_namespace__().maximum(_layer(weights, name, values), 0)


def _normalised(values: Array) -> Array:
    return values * ((values * values).sum(axis=-1, keepdims=True) / values.shape[-1] + 1e-5) ** -0.5
