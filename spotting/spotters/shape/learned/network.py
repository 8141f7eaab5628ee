"""The encoder and the verifier. They run on NumPy's arrays here, and on JAX's in the training."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

Array = Any  # NumPy's or JAX's; `xp` in a function is the library that its arrays come from
Weights = Mapping[str, Array]

WEIGHTS = Path(__file__).with_name("weights.npz")
DILATIONS = 1, 2, 4  # of the convolutions, with which the encoder looks 0.56 s back
VECTOR = 64  # the dimensions of a frame's vector
ROUGH_SLOPE = 20.0  # log odds for each unit of the table's score, before the verifier adds its own
ROUGH_ZERO = 0.75  # the score that gives even odds by itself


class Encoded(NamedTuple):
    """The encoder's output. Each array begins with the axes of frames and hands."""

    vectors: Array  # of unit length
    contexts: Array  # what the verifier should know of the frame, if a match begins or ends near it
    importance: Array  # how much the frame counts in a take, as a logit


class Rows(NamedTuple):
    """The takes as the table sees them. Each array begins with the axes of takes, rows and hands."""

    vectors: Array
    shares: Array  # how much each row counts; a take's add up to 1
    agreement: Array  # the cosine to the most alike row of its gesture's other takes


@functools.cache
def shipped_weights() -> Weights:
    """Return the weights of both networks that come with handspot, by the names of their layers."""
    with np.load(WEIGHTS) as stored:
        return {name: values.astype(np.float32) for name, values in stored.items()}


def encode(weights: Weights, features: Array, taps: Callable[[Array, int], list[Array]]) -> Encoded:
    """Run the encoder on the features of some frames.

    `taps(values, n)` gives the values as they were 2n frames before, n frames before, and now.
    """
    xp = features.__array_namespace__()
    hidden = _relu_layer(weights, "features", features)
    hidden = hidden + _relu_layer(weights, "dense", _rms_normalised(hidden))
    for dilation in DILATIONS:
        inputs = xp.concat(taps(_rms_normalised(hidden), dilation), axis=-1)
        hidden = hidden + _relu_layer(weights, f"convolution {dilation}", inputs)
    heads = _layer(weights, "heads", _rms_normalised(hidden))
    vectors = _rms_normalised(heads[..., :VECTOR]) / VECTOR**0.5
    return Encoded(vectors, contexts=heads[..., VECTOR:-1], importance=heads[..., -1])


def encode_strip(weights: Weights, features: Array, ages: Array) -> Encoded:
    """Encode takes or streams that lie end to end. `ages` counts each frame from the start of its own."""
    xp = features.__array_namespace__()

    def delayed(values: Array, lag: int) -> Array:
        """Return the values as they were `lag` frames before, or 0 where that is before their own start."""
        return xp.roll(values, lag, axis=0) * (ages >= lag)[:, None, None]

    def taps(values: Array, dilation: int) -> list[Array]:
        return [delayed(values, 2 * dilation), delayed(values, dilation), values]

    return encode(weights, features, taps)


def weigh_rows(weights: Weights, strip: Encoded, rows: Array, seen: Array, siblings: Array) -> Rows:
    """Pick each take's rows from an encoded strip, and give each row its share.

    A row counts for little if it is a way in or out, or if the gesture's other takes have nothing like it.
    """
    xp = strip.vectors.__array_namespace__()
    vectors = strip.vectors[rows]
    own = xp.permute_dims(vectors, (0, 2, 1, 3))[:, None]  # (takes, 1, hands, rows, VECTOR)
    of_siblings = xp.permute_dims(vectors[siblings], (0, 1, 3, 4, 2))  # (takes, siblings, hands, VECTOR, rows)
    best_cosines = (own @ of_siblings).max(axis=-1)  # (takes, siblings, hands, rows)
    agreement = xp.permute_dims(best_cosines.mean(axis=1), (0, 2, 1))
    bounded_importance = 2 * xp.tanh(strip.importance[rows] / 2)
    shares = seen * xp.exp(bounded_importance + 5 * weights["agreement"] * agreement)
    return Rows(vectors, shares / shares.sum(axis=(1, 2), keepdims=True), agreement)


def rough_odds(scores: Array) -> Array:
    """Return the log odds that the table's scores give by themselves."""
    return ROUGH_SLOPE * (scores - ROUGH_ZERO)


def verify(
    weights: Weights, taught: Rows, vectors: Array, contexts: Array, row_measures: Array, measures: Array
) -> Array:
    """Run the verifier, and return for each match the log odds to add to its rough ones."""
    xp = vectors.__array_namespace__()
    count = len(vectors)
    row_inputs = xp.concat([32 * (vectors - taught.vectors) ** 2, 4 * taught.vectors, row_measures], axis=-1)
    units = _relu_layer(weights, "rows", row_inputs)
    # Pool over the rows and hands that count.
    mean = (taught.shares[..., None] * units).sum(axis=(1, 2))
    peak = ((taught.shares[..., None] > 0) * units).max(axis=(1, 2))
    match_inputs = xp.concat([mean, peak / 2, contexts.reshape(count, -1), measures], axis=-1)
    hidden = _relu_layer(weights, "match", match_inputs)
    hidden = hidden + _relu_layer(weights, "deeper", hidden)
    return _layer(weights, "odds", hidden)[:, 0]


def _layer(weights: Weights, name: str, values: Array) -> Array:
    """Apply the linear layer of this name, with its bias, along the last axis."""
    products = values.reshape(-1, values.shape[-1]) @ weights[name]
    return products.reshape(*values.shape[:-1], -1) + weights[f"{name} bias"]


def _relu_layer(weights: Weights, name: str, values: Array) -> Array:
    xp = values.__array_namespace__()
    return xp.maximum(_layer(weights, name, values), 0)


def _rms_normalised(values: Array) -> Array:
    mean_square = (values * values).sum(axis=-1, keepdims=True) / values.shape[-1]
    return values * (mean_square + 1e-5) ** -0.5
