"""Makes up gestures from real shapes of the hand, and splices them into real everyday motion."""

from typing import NamedTuple

import numpy as np

from spotting.motion.hands import FRAME_S
from spotting.spotters.shape.learned.frames import is_seen, palm_of, size_of
from training.hands import filled, pick, turning

SHAPES = 1200
SHAPES_A_STREAM = 150
CANDIDATES = 12_000
ALIKE = 12
RIVALS = 0.45  # the share of a vocabulary
PATTERNS = ["A", "A", "AA", "AB", "AB", "AB", "ABA", "ABA", "AAA", "ABB", "ABC", "ABAB", "ABABA", "AAAA", "AAAAA"]


class Gesture(NamedTuple):
    """The hand goes through keys. One key alone is a pose."""

    shapes: np.ndarray  # of each key: an index into the bank
    turns: np.ndarray  # radians
    places: np.ndarray  # (keys, 2): palm lengths
    seconds: np.ndarray  # to get to it
    stops: np.ndarray  # 1 if the hand slows down for it, and 0 if it goes on

    @property
    def is_pose(self):
        return len(self.shapes) == 1


def shape_bank(streams, rng):
    """(SHAPES, ALIKE, 21, 3): shapes that are unlike each other, each as several hands have made it."""
    seen = [stream.hands[is_seen(stream.hands[:, 0]), 0] for stream in streams]
    hands = np.concatenate([rng.permutation(hand)[: SHAPES_A_STREAM + len(hand) // 100] for hand in seen])
    hands = rng.permutation(hands)[:CANDIDATES]
    shapes = (hands - palm_of(hands)) / np.array([size_of(hand[None]) for hand in hands])[:, None, None]
    flat = shapes.reshape(len(shapes), -1)
    nearest = np.ones(len(flat))
    bank = []
    for _ in range(min(SHAPES, len(flat) // ALIKE)):
        distances = np.linalg.norm(flat - flat[rng.choice(len(flat), p=nearest / nearest.sum())], axis=1)
        bank.append(shapes[np.argsort(distances)[:ALIKE]])
        nearest = np.minimum(nearest, np.minimum(distances, 1.5) ** 2)
    return np.array(bank)


def vocabulary(count, bank, rng):
    """Gestures in any order, of which many are near misses of another."""
    gestures = [invent(bank, rng)]
    while len(gestures) < count:
        gestures.append(rival(pick(gestures, rng), bank, rng) if rng.random() < RIVALS else invent(bank, rng))
    return [gestures[n] for n in rng.permutation(count)]


def invent(bank, rng):
    pattern = PATTERNS[rng.integers(len(PATTERNS))]
    keys = np.array([ord(letter) - ord("A") for letter in pattern])
    first = rng.integers(len(bank))
    facing = (bank[:, 0, [0, 5, 9, 17]] - bank[first, 0, [0, 5, 9, 17]]).reshape(len(bank), -1)
    like_facing = np.argsort(np.linalg.norm(facing, axis=1))[: max(len(bank) // rng.choice([2, 6, 12]), 2)]
    shapes = np.append(first, rng.choice(like_facing, 2))[keys]
    moves = len(set(pattern)) == 1 or rng.random() < 0.35
    steps = rng.normal(0, np.exp(rng.uniform(-0.7, 0.6)) if moves else 0.08, (len(keys), 2))
    swings = rng.normal(0, 0.6 if moves and rng.random() < 0.4 else 0.03, len(keys))
    if len(keys) > 2 and rng.random() < 0.4:  # to and fro
        steps, swings = (
            values[1] * np.sign(np.arange(len(keys)) % 2 - 0.5).reshape(-1, *[1] * (values.ndim - 1))
            for values in (steps, swings)
        )
    seconds = np.exp(rng.uniform(-1.8, -0.5) + rng.normal(0, 0.2, len(keys)))
    turns = swings.cumsum() - swings.mean() + rng.normal(0, 0.2)
    return Gesture(shapes, turns, steps.cumsum(axis=0), seconds, np.full(len(keys), float(rng.random() < 0.75)))


def _circling(pose, rng):
    """The same hand goes round once or twice, from the arm or, with a swing, from the wrist."""
    angles = rng.uniform(0, 2 * np.pi) + rng.choice([-1, 1]) * np.arange(rng.integers(7, 15)) * np.pi / 3
    radii = np.exp(rng.uniform(-2, -0.3) + rng.normal(0, 0.3, 2))
    places = radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    turns = pose.turns[0] + rng.uniform(0, 0.25) * np.cos(angles)
    seconds = np.full(len(angles), rng.uniform(0.07, 0.2))
    return Gesture(np.full(len(angles), pose.shapes[0]), turns, places, seconds, np.zeros(len(angles)))


def rival(gesture, bank, rng):
    """A near miss: with another shape, turned, backwards, made twice, going another way, held or moved."""
    if rng.random() < 0.2:
        return _circling(gesture, rng) if gesture.is_pose else Gesture(*(part[:1] for part in gesture))
    way = rng.integers(2 if gesture.is_pose else 5)
    if way == 0:
        changed = gesture.shapes == rng.choice(gesture.shapes)
        distances = np.linalg.norm((bank[:, 0] - bank[gesture.shapes[changed][0], 0]).reshape(len(bank), -1), axis=1)
        other = rng.choice(np.argsort(distances)[len(bank) // 25 : len(bank) // 4 + 1])
        return gesture._replace(shapes=np.where(changed, other, gesture.shapes))
    angle = rng.choice([-1, 1]) * rng.uniform(1.45, np.pi)
    if way == 1:
        return gesture._replace(turns=gesture.turns + angle, places=gesture.places @ turning(angle)[:2, :2])
    is_symmetric = (gesture.shapes == gesture.shapes[::-1]).all() and len(gesture.shapes) % 2
    if way == 2 and not is_symmetric:
        return Gesture(*(part[::-1] for part in gesture))
    if way == 3 and len(gesture.shapes) < 4:
        skipped = len(gesture.shapes) % 2
        return Gesture(*(np.concatenate([part, part[skipped:]]) for part in gesture))
    places = gesture.places @ turning(angle)[:2, :2]
    return gesture._replace(places=places) if np.ptp(places, axis=0).max() > 0.8 else invent(bank, rng)


def perform(gesture, bank, manner, sloppiness, rng):
    """The hand round its palm's first place, in palm lengths. `manner` mixes the ways in which each shape is made."""
    keys = len(gesture.shapes)
    mix = (1 - 0.5 * sloppiness) * manner + 0.5 * sloppiness * rng.dirichlet(np.full(ALIKE, 0.2))
    shapes = np.einsum("a,kaij->kij", mix, bank[gesture.shapes])
    tilt = rng.normal(0, 0.25 * sloppiness)
    places = (gesture.places - gesture.places[0]) * np.exp(rng.normal(0, 0.35 * sloppiness))
    places = places + rng.normal(0, sloppiness * (0.04 + 0.1 * np.ptp(places, axis=0).max()), places.shape)
    if gesture.is_pose:
        at = np.zeros(rng.integers(18, 60))
    else:
        seconds = gesture.seconds[1:] * np.exp(rng.normal(0, 0.3 * sloppiness) + rng.normal(0, 0.15, keys - 1))
        times = np.append(0, np.minimum(seconds, 3 / keys).cumsum())
        at = np.interp(np.arange(0, times[-1] + FRAME_S, FRAME_S), times, np.arange(keys))
    before = at.astype(int)
    after = np.minimum(before + 1, keys - 1)
    share = at % 1 + gesture.stops[after] * (_eased(at % 1) - at % 1)

    def between(values):
        weight = share.reshape(-1, *[1] * (values.ndim - 1))
        return values[before] * (1 - weight) + values[after] * weight

    hand = between(shapes)
    angles = between(gesture.turns + tilt + rng.normal(0, 0.08 * sloppiness, keys))
    flat = hand[..., 0] + 1j * hand[..., 1]
    path = between(places @ turning(tilt / 2)[:2, :2]) + rng.normal(0, 0.008, (len(at), 2)).cumsum(axis=0)
    flat = (flat - flat[:, :1]) * np.exp(1j * angles)[:, None] + flat[:, :1] + (path @ [1, 1j])[:, None]
    return np.stack([flat.real, flat.imag, hand[..., 2]], axis=-1).astype(np.float32)


def splice(hand, performance, start, jitter, rng, pauses=True):
    """Into a stream of one hand, which gets ready for it before, and goes back to what it was doing after."""
    frames = np.arange(len(hand))
    end = start + len(performance)
    lead_in, pause, rest, lead_out = rng.integers([5, 0, 0, 6], [16, 9, 11, 22] if pauses else [12, 1, 1, 12])
    share = np.interp(frames, [start - pause - lead_in, start - pause, end + rest, end + rest + lead_out], [0, 1, 1, 0])
    near = share > 0
    share = _eased(share[near])[:, None, None]
    everyday = filled(hand)
    made = performance[(frames[near] - start).clip(0, len(performance) - 1)]
    made = (made + rng.normal(0, jitter, made.shape)) * size_of(everyday[near]) + palm_of(everyday[start])
    hand[near] = everyday[near] * (1 - share) + made * share


def chained(performances, rng):
    """One after another, by a hand that stays up and goes straight on to the next. And the span of each."""
    parts = []
    spans = []
    count = 0
    for performance in performances:
        if parts:
            last = parts[-1][-1]
            performance = performance + palm_of(last) - palm_of(performance[0]) + [*rng.normal(0, 0.15, 2), 0]
            share = _eased(np.linspace(0, 1, rng.integers(2, 12)))[:, None, None]
            parts.append(last * (1 - share) + performance[0] * share)
            count += len(share)
        parts.append(performance)
        spans.append((count, count + len(performance)))
        count += len(performance)
    return np.concatenate(parts), spans


def _eased(share):
    return (1 - np.cos(np.pi * share)) / 2
