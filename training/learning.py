"""The first weights, the loss, and the steps that lower it."""

import functools
import pickle

import jax
import jax.numpy as jnp
import numpy as np
import optax

from spotting.kernels import one_thread
from spotting.spotters.shape.learned import network
from spotting.spotters.shape.learned.features import FEATURES
from spotting.spotters.shape.learned.measure import MEASURES, ROW_MEASURES
from spotting.spotters.shape.learned.network import DILATIONS, VECTOR
from training.episodes import episode_of
from training.lessons import Lessons

WIDTH = 128
CONTEXT = 16
ROW_UNITS = 48
UNITS = 160
RATE = 3e-3
DECAY = 0.05
WARM_UP_SHARE = 0.02
# beside the verifier's errors
RANKING_WEIGHT = 1.0
ROUGH_WEIGHT = 0.4
SAVE_EVERY = 1000  # steps
NEVER = -30.0


def initial(seed):
    rng = np.random.default_rng(seed)
    shapes = {"features": (FEATURES, WIDTH), "dense": (WIDTH, WIDTH), "heads": (WIDTH, VECTOR + CONTEXT + 1)}
    shapes |= {f"convolution {dilation}": (3 * WIDTH, WIDTH) for dilation in DILATIONS}
    shapes["rows"] = 2 * VECTOR + ROW_MEASURES.itemsize // 4, ROW_UNITS
    shapes["match"] = 2 * ROW_UNITS + 3 * CONTEXT + MEASURES.itemsize // 4, UNITS
    shapes |= {"deeper": (UNITS, UNITS), "odds": (UNITS, 1)}
    weights = {name: rng.normal(0, shape[0] ** -0.5, shape) for name, shape in shapes.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in shapes.items()}
    return {name: value.astype(np.float32) for name, value in (weights | {"agreement": np.array(0.4)}).items()}


def loss(weights, episode):
    strip, judged, ranked = episode
    encoded = network.encode_strip(weights, strip.features, strip.ages)
    rows = network.weigh_rows(weights, encoded, strip.rows, strip.seen, strip.siblings)

    taught = jax.tree.map(lambda part: part[judged.takes], rows)
    vectors = encoded.vectors[judged.paths]
    rough = _rough_odds(taught, vectors, judged.scores)
    contexts = encoded.contexts[judged.moments, 0]
    odds = rough + network.verify(weights, taught, vectors, contexts, judged.row_measures, judged.measures)
    errors = abs(judged.weights) @ _bounded(-jnp.sign(judged.weights) * odds)
    rough_errors = jnp.maximum(-judged.weights, 0) @ _bounded(rough)

    # Each take of a label's gesture should score above all other gestures' takes, and above even odds.
    each = _rough_odds(rows, encoded.vectors[ranked.paths], ranked.scores)
    rivals = jnp.logaddexp(jax.nn.logsumexp(jnp.where(ranked.signs < 0, each, NEVER), axis=1, keepdims=True), 0)
    is_own = ranked.signs > 0
    ranking = ((is_own * _bounded(rivals - each)).sum(axis=1) / jnp.maximum(is_own.sum(axis=1), 1)).sum()
    return errors + ROUGH_WEIGHT * rough_errors + RANKING_WEIGHT * ranking, jnp.stack([errors, ranking])


def _rough_odds(taught, vectors, scores):
    """The table's scores, with the slopes of the sums along their paths."""
    sums = (taught.shares * (taught.vectors * vectors).sum(axis=-1)).sum(axis=(-1, -2))
    return network.rough_odds(scores + sums - jax.lax.stop_gradient(sums))


def _bounded(odds):
    """Cross-entropy that levels off, since some labels are wrong."""
    return 4 * jnp.log1p(jax.nn.softplus(odds) / 4)


def train(people, steps, seed, checkpoint):
    """Goes on from the checkpoint if there is one, with the same outcome as if it had never stopped."""
    warm_up = int(WARM_UP_SHARE * steps) + 1
    schedule = functools.partial(_rate, warm_up=warm_up, steps=steps)
    muon = optax.contrib.muon(schedule, weight_decay=DECAY, consistent_rms=0.2, adam_b2=0.99)
    optimiser = optax.chain(optax.clip_by_global_norm(10), muon)

    @jax.jit
    def step(weights, state, episode):
        slopes, errors = jax.grad(loss, has_aux=True)(weights, episode)
        updates, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state, errors

    done = 0
    weights = initial(seed)
    state = optimiser.init(weights)
    if checkpoint.exists():
        done, weights, state = pickle.loads(checkpoint.read_bytes())
    lessons = Lessons(people)
    history = []
    for number in range(done + 1, steps + 1):
        rng = np.random.default_rng([seed, number])
        lesson = lessons.make(rng)  # while the step before is still being worked out
        with one_thread():
            episode = episode_of(lesson, jax.device_get(weights), rng)
        if episode:
            weights, state, errors = step(weights, state, episode)
            history.append(errors)
        if number % SAVE_EVERY == 0 or number == steps:
            verifying, ranking = np.mean(jax.device_get(history), axis=0)
            print(f"step {number} of {steps}: losses {verifying:.3f} verifying, {ranking:.3f} ranking", flush=True)
            history.clear()
            unfinished = checkpoint.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(jax.device_get((number, weights, state))))
            unfinished.replace(checkpoint)
    return jax.device_get(weights)


def _rate(step, warm_up, steps):
    return RATE * jnp.minimum((step + 1) / warm_up, 1 - step / (steps + 1))
