"""What the encoder is told of each frame. Lengths are in palm lengths, and nothing depends on a later frame."""

import itertools

import jax.numpy as jnp
import numpy as np

from training.hands import PALM, TIPS

PAIRS = np.array([*itertools.combinations(TIPS, 2), *((0, tip) for tip in TIPS)])
JOINTS = np.array([(tip - back - 1, tip - back, tip - back + 1) for tip in TIPS for back in (1, 2)])
SIZE_FRAMES = 8  # over which the palm's length is averaged, since turning the hand changes it for a moment
FEATURES = 125
PARTNER_FEATURES = FEATURES + 9


def lag(values, frames):
    """As they were so many frames before, or after. The first and the last stand in for what lies beyond."""
    if frames >= 0:
        return jnp.concatenate([jnp.repeat(values[:1], frames, axis=0), values[: len(values) - frames]])
    return jnp.concatenate([values[-frames:], jnp.repeat(values[-1:], -frames, axis=0)])


def describe(hands, seen):
    """A hand's features, its partner's if it has a place for one, and the paths of its palm and index fingertip."""
    own, places, size = _of_hand(hands[:, 0], seen[:, 0])
    if hands.shape[1] == 1:
        return own, None, places
    partner, _, other_size = _of_hand(hands[:, 1], seen[:, 1])
    size = jnp.maximum(size, other_size)
    apart = (hands[:, 1, :, :2] - hands[:, 0, :, :2]) / size
    between = jnp.hstack([apart[:, np.array(PALM)].mean(axis=1), _length(apart[:, np.array([0, *TIPS])])])
    between = jnp.hstack([jnp.arcsinh(between), jnp.ones((len(own), 1))]) * seen.all(axis=1, keepdims=True)
    return own, jnp.hstack([partner, between]), places


def _length(vectors):
    return jnp.sqrt((vectors**2).sum(axis=-1) + 1e-8)


def _of_hand(hand, seen):
    palm = hand[:, np.array(PALM)].mean(axis=1, keepdims=True)
    now = jnp.maximum(_length(hand[:, np.array(PALM[1:])] - hand[:, :1]).mean(axis=1), 0.005)[:, None, None]
    size = sum(lag(now, frames) for frames in range(SIZE_FRAMES)) / SIZE_FRAMES
    shape = (hand - palm) / now
    goes_on = (seen & lag(seen, 1))[:, None]

    def change(values):
        return (values - lag(values, 1)).reshape(len(hand), -1) * goes_on

    step = change(palm[..., :2]) / size[:, 0]
    distances = _length(shape[:, PAIRS[:, 0]] - shape[:, PAIRS[:, 1]])
    inner, outer = (shape[:, JOINTS[:, n + 1]] - shape[:, JOINTS[:, n]] for n in (0, 1))
    features = [
        2 * shape.reshape(len(hand), -1),
        2 * distances - 2,
        2 * (inner * outer).sum(axis=-1) / (_length(inner) * _length(outer)) - 1.5,
        2 * jnp.cross(shape[:, 5] - shape[:, 0], shape[:, 17] - shape[:, 0]),
        2 * jnp.arcsinh(15 * step),
        jnp.arcsinh(15 * change(jnp.log(size))),
        jnp.arcsinh(10 * change(shape[:, np.array(TIPS)])),
        jnp.arcsinh(10 * change(distances)),
        jnp.ones((len(hand), 1)),
    ]
    path = step.cumsum(axis=0)
    return jnp.hstack(features) * seen[:, None], jnp.hstack([path, path + shape[:, 8, :2]]), size
