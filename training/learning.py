"""The loss, and the steps that lower it."""

import functools
import multiprocessing
import pickle
from collections import deque

import jax
import jax.numpy as jnp
import numpy as np
import optax

from training import network
from training.episodes import FRAMES, GESTURES, Episodes

RATE, DECAY, WARM_UP_SHARE = 2e-3, 0.03, 0.03
MOMENT = 16  # frames; wrong matches that end within so many are one error
ROUGH_WEIGHT, MORE_WEIGHT = 0.5, 0.3
SAVE_EVERY = 1000  # steps
AHEAD = 32  # episodes that are being made
NEVER = -30.0


def loss(weights, episode):
    """Of a label's matches the best should score high, and of a moment's wrong ones none."""
    templates = network.templates_of(weights, episode.takes)
    is_of = templates.gesture[:, None] == np.arange(GESTURES)

    def of_stream(hands, seen, right, wrong, part):
        # In every second frame of a label its own takes are verified, though others score higher.
        favoured = right.any(axis=0)[:, templates.gesture] * (np.arange(FRAMES) % 2)[:, None]
        scores, matches = network.match(weights, templates, hands, seen, favoured)
        rough = network.rough_odds(weights, jnp.where(is_of, scores[..., None], -1).max(axis=1))
        gestures = templates.gesture[matches.take]

        def of_matches(values):
            return jnp.take_along_axis(values, gestures, axis=-1) * (gestures >= 0)

        errors = _errors(matches.odds, jax.vmap(of_matches)(right), of_matches(wrong))
        likely = jax.nn.sigmoid(jax.lax.stop_gradient(matches.odds) + 1) * (gestures >= 0)
        more = likely * optax.sigmoid_binary_cross_entropy(matches.more, of_matches(part))
        return errors, _errors(rough, right, wrong), more.sum() / MOMENT

    parts = jax.vmap(of_stream)(episode.hands, episode.seen, episode.right, episode.wrong, episode.part)
    verified, rough, more = (part.mean() for part in parts)
    return verified + ROUGH_WEIGHT * rough + MORE_WEIGHT * more


def _errors(odds, right, wrong):
    best = jnp.where(right, odds, NEVER).max(axis=(1, 2))
    missed = jnp.where(right.any(axis=(1, 2)), _bounded(-best), 0).sum()
    return missed + (wrong * _bounded(odds)).reshape(FRAMES // MOMENT, -1).max(axis=1).sum()


def _bounded(odds):
    """Cross-entropy that levels off, since some labels are wrong."""
    return 4 * jnp.log1p(jax.nn.softplus(odds) / 4)


def train(people, steps, seed, checkpoint, workers=1):
    """Goes on from the checkpoint if there is one, with the same outcome as if it had never stopped."""
    schedule = optax.warmup_cosine_decay_schedule(RATE / 50, RATE, int(WARM_UP_SHARE * steps) + 1, steps + 1)
    matrices = functools.partial(jax.tree.map, lambda value: value.ndim > 1)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1), optax.adamw(schedule, b2=0.99, weight_decay=DECAY, mask=matrices)
    )

    @jax.jit
    def step(weights, state, episode):
        value, slopes = jax.value_and_grad(loss)(weights, episode)
        updates, state = optimiser.update(slopes, state, weights)
        return optax.apply_updates(weights, updates), state, value

    weights = network.initial(seed)
    done, weights, state = (
        pickle.loads(checkpoint.read_bytes()) if checkpoint.exists() else (0, weights, optimiser.init(weights))
    )
    losses = []
    for episode in _made_ahead(Episodes(people), [(seed, n) for n in range(done, steps)], workers):
        weights, state, value = step(weights, state, episode)
        losses.append(value)
        done += 1
        if done % SAVE_EVERY == 0 or done == steps:
            print(f"step {done} of {steps}: loss {np.mean(jax.device_get(losses)):.3f}", flush=True)
            losses.clear()
            unfinished = checkpoint.with_suffix(".part")
            unfinished.write_bytes(pickle.dumps(jax.device_get((done, weights, state))))
            unfinished.replace(checkpoint)
    return jax.device_get(weights)


_episodes = None  # in a worker


def _keep(episodes):
    global _episodes
    _episodes = episodes


def _make(seed):
    return _episodes.make(seed)


def _made_ahead(episodes, seeds, workers):
    with multiprocessing.get_context("spawn").Pool(workers, _keep, [episodes]) as pool:
        waiting = deque()
        for seed in seeds:
            waiting.append(pool.apply_async(_make, [seed]))
            if len(waiting) > AHEAD:
                yield waiting.popleft().get()
        yield from (episode.get() for episode in waiting)
