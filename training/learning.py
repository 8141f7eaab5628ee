"""The initial weights, the loss, and the training loop."""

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
from training.scenarios import Scenarios

WIDTH = 128  # the units in each of the encoder's layers
CONTEXT = 16  # the values that the encoder gives the verifier for each frame
ROW_UNITS = 48  # the units in the verifier's layer that sees each row of a match
MATCH_UNITS = 160  # the units in the verifier's layers that see a whole match
LEARNING_RATE = 3e-3  # at its peak
WEIGHT_DECAY = 0.05
WARM_UP_SHARE = 0.02  # the share of the steps in which the learning rate rises
# The weights of the loss's other terms, where the verifier's errors weigh 1.
RANKING_WEIGHT = 1.0
ROUGH_WEIGHT = 0.4
SAVE_EVERY = 1000  # steps
NEGLIGIBLE_ODDS = -30.0  # log odds that add nothing to a sum


def initial(seed):
    """Return random weights to start from."""
    rng = np.random.default_rng(seed)
    # The measures are records of float32 fields, of four bytes each.
    row_measure_count = ROW_MEASURES.itemsize // 4
    measure_count = MEASURES.itemsize // 4
    layers = {  # name: (inputs, outputs)
        "features": (FEATURES, WIDTH),
        "dense": (WIDTH, WIDTH),
        "heads": (WIDTH, VECTOR + CONTEXT + 1),
        **{f"convolution {dilation}": (3 * WIDTH, WIDTH) for dilation in DILATIONS},
        "rows": (2 * VECTOR + row_measure_count, ROW_UNITS),
        "match": (2 * ROW_UNITS + 3 * CONTEXT + measure_count, MATCH_UNITS),
        "deeper": (MATCH_UNITS, MATCH_UNITS),
        "odds": (MATCH_UNITS, 1),
    }
    weights = {name: rng.normal(0, inputs**-0.5, (inputs, outputs)) for name, (inputs, outputs) in layers.items()}
    weights |= {f"{name} bias": np.zeros(outputs) for name, (_, outputs) in layers.items()}
    weights["agreement"] = np.array(0.4)
    return {name: values.astype(np.float32) for name, values in weights.items()}


def loss(weights, episode):
    """Return an episode's whole loss, and its terms for verifying and for ranking, which are printed."""
    strip, judged, ranked = episode
    encoded = network.encode_strip(weights, strip.features, strip.ages)
    rows = network.weigh_rows(weights, encoded, strip.rows, strip.seen, strip.siblings)

    # Right matches should get high odds and wrong ones low odds, and wrong ones low rough odds too.
    taught = jax.tree.map(lambda field: field[judged.takes], rows)
    vectors = encoded.vectors[judged.paths]
    rough = _rough_odds(taught, vectors, judged.scores)
    contexts = encoded.contexts[judged.moments, 0]
    odds = rough + network.verify(weights, taught, vectors, contexts, judged.row_measures, judged.measures)
    verifying_loss = abs(judged.weights) @ _robust_loss(-jnp.sign(judged.weights) * odds)
    rough_loss = jnp.maximum(-judged.weights, 0) @ _robust_loss(rough)

    # Each take of a label's gesture should score above all other gestures' takes, and above even odds.
    take_odds = _rough_odds(rows, encoded.vectors[ranked.paths], ranked.scores)
    rival_odds = jnp.where(ranked.signs < 0, take_odds, NEGLIGIBLE_ODDS)
    odds_to_beat = jnp.logaddexp(jax.nn.logsumexp(rival_odds, axis=1, keepdims=True), 0)
    own_mask = ranked.signs > 0
    own_losses = own_mask * _robust_loss(odds_to_beat - take_odds)
    label_losses = own_losses.sum(axis=1) / jnp.maximum(own_mask.sum(axis=1), 1)
    ranking_loss = label_losses.sum()

    total = verifying_loss + ROUGH_WEIGHT * rough_loss + RANKING_WEIGHT * ranking_loss
    return total, jnp.stack([verifying_loss, ranking_loss])


def _rough_odds(taught, vectors, scores):
    """Return the log odds of the table's scores, with the gradients of the sums along their paths."""
    cosines = (taught.vectors * vectors).sum(axis=-1)
    sums = (taught.shares * cosines).sum(axis=(-1, -2))
    return network.rough_odds(scores + sums - jax.lax.stop_gradient(sums))


def _robust_loss(wrong_odds):
    """Return a cross-entropy for the log odds of the wrong answer. It levels off, since some labels are wrong."""
    return 4 * jnp.log1p(jax.nn.softplus(wrong_odds) / 4)


def train(people, steps, seed, checkpoint):
    """Return the weights after so many steps.

    If the checkpoint exists, the run goes on from it, with the same outcome as if it had never stopped.
    """
    warm_up = int(WARM_UP_SHARE * steps) + 1
    schedule = functools.partial(_learning_rate, warm_up=warm_up, steps=steps)
    muon = optax.contrib.muon(schedule, weight_decay=WEIGHT_DECAY, consistent_rms=0.2, adam_b2=0.99)
    optimiser = optax.chain(optax.clip_by_global_norm(10), muon)

    @jax.jit
    def step(weights, state, episode):
        gradients, losses = jax.grad(loss, has_aux=True)(weights, episode)
        updates, state = optimiser.update(gradients, state, weights)
        return optax.apply_updates(weights, updates), state, losses

    steps_done = 0
    weights = initial(seed)
    state = optimiser.init(weights)
    if checkpoint.exists():
        steps_done, weights, state = pickle.loads(checkpoint.read_bytes())
    scenarios = Scenarios(people)
    recent_losses = []
    for number in range(steps_done + 1, steps + 1):
        rng = np.random.default_rng([seed, number])  # one for each step, so that a resumed run draws the same
        scenario = scenarios.make(rng)  # JAX is meanwhile still working out the step before
        with one_thread():
            episode = episode_of(scenario, jax.device_get(weights), rng)
        if episode:
            weights, state, losses = step(weights, state, episode)
            recent_losses.append(losses)
        if number % SAVE_EVERY == 0 or number == steps:
            verifying, ranking = np.mean(jax.device_get(recent_losses), axis=0)
            print(f"step {number} of {steps}: losses {verifying:.3f} verifying, {ranking:.3f} ranking", flush=True)
            recent_losses.clear()
            unfinished = checkpoint.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(jax.device_get((number, weights, state))))
            unfinished.replace(checkpoint)
    return jax.device_get(weights)


def _learning_rate(step, warm_up, steps):
    """Return a rate that rises in a straight line during the warm-up, and then falls in one to nearly zero."""
    return LEARNING_RATE * jnp.minimum((step + 1) / warm_up, 1 - step / (steps + 1))
