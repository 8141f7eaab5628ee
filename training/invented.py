"""Makes up gestures from real shapes of the hand, and splices them into real everyday motion."""

from typing import NamedTuple

import numpy as np

from spotting.motion.hands import FRAME_S
from spotting.spotters.shape.learned.frames import is_seen, palm_centre, size_of
from training.hands import blend, gaps_filled, pick, rotation_matrix

BANK_SIZE = 1200  # the most shapes in the bank
VERSIONS = 12  # the recorded hands that the bank keeps for each shape
FRAMES_PER_STREAM = 150  # the frames that each stream offers to the bank, besides one in every hundred of its own
MAX_CANDIDATES = 12_000  # the most frames that the bank's shapes are chosen from
RIVAL_SHARE = 0.45  # the share of a vocabulary's gestures that are near misses of another
PALM_CORNERS = [0, 5, 9, 17]  # the wrist and three knuckles, which show which way a hand faces
# Each letter is a keyframe, and equal letters have the same shape.
PATTERNS = ["A", "A", "AA", "AB", "AB", "AB", "ABA", "ABA", "AAA", "ABB", "ABC", "ABAB", "ABABA", "AAAA", "AAAAA"]
# The ways in which a rival may differ from its gesture. Only the first two apply to a pose.
OTHER_SHAPE, TURNED, BACKWARDS, TWICE, OTHER_PATH = range(5)


class Gesture(NamedTuple):
    """A made-up gesture. Each array has an entry for each keyframe, and a gesture of one keyframe is a pose."""

    shapes: np.ndarray  # an index into the bank
    turns: np.ndarray  # the hand's turn in the picture, in radians
    places: np.ndarray  # (keyframes, 2): the hand's place, in palm lengths
    seconds: np.ndarray  # the time from the keyframe before
    stops: np.ndarray  # 1 if the hand slows down for the keyframe, and 0 if it goes on

    @property
    def is_pose(self):
        return len(self.shapes) == 1


def shape_bank(streams, rng):
    """Return shapes of the hand that are unlike each other, each in several recorded versions.

    The array is (up to BANK_SIZE, VERSIONS, 21, 3), in palm lengths round the palm.
    """
    offered = []
    for stream in streams:
        seen = stream.hands[is_seen(stream.hands[:, 0]), 0]
        offered.append(rng.permutation(seen)[: FRAMES_PER_STREAM + len(seen) // 100])
    hands = rng.permutation(np.concatenate(offered))[:MAX_CANDIDATES]
    sizes = np.array([size_of(hand[None]) for hand in hands])
    shapes = (hands - palm_centre(hands)) / sizes[:, None, None]

    # As in k-means++, a candidate's chance grows with its squared distance from the nearest shape chosen so far.
    vectors = shapes.reshape(len(shapes), -1)
    chances = np.ones(len(vectors))
    bank = []
    for _ in range(min(BANK_SIZE, len(vectors) // VERSIONS)):
        chosen = rng.choice(len(vectors), p=chances / chances.sum())
        distances = np.linalg.norm(vectors - vectors[chosen], axis=1)
        bank.append(shapes[np.argsort(distances)[:VERSIONS]])
        chances = np.minimum(chances, np.minimum(distances, 1.5) ** 2)
    return np.array(bank)


def vocabulary(count, bank, rng):
    """Return so many gestures in random order, of which many are near misses of another."""
    gestures = [invent(bank, rng)]
    while len(gestures) < count:
        if rng.random() < RIVAL_SHARE:
            gestures.append(rival(pick(gestures, rng), bank, rng))
        else:
            gestures.append(invent(bank, rng))
    return [gestures[index] for index in rng.permutation(count)]


def invent(bank, rng):
    """Return a random gesture that follows one of the PATTERNS."""
    pattern = pick(PATTERNS, rng)
    keyframes = len(pattern)

    # Shapes B and C are among those that face most nearly as shape A does.
    shape_a = rng.integers(len(bank))
    facing_differences = (bank[:, 0, PALM_CORNERS] - bank[shape_a, 0, PALM_CORNERS]).reshape(len(bank), -1)
    by_facing = np.argsort(np.linalg.norm(facing_differences, axis=1))
    neighbours = max(len(bank) // rng.choice([2, 6, 12]), 2)
    shapes_abc = np.append(shape_a, rng.choice(by_facing[:neighbours], 2))
    shapes = shapes_abc[["ABC".index(letter) for letter in pattern]]

    # From one keyframe to the next, the hand takes a step and swings by an angle.
    has_one_shape = len(set(pattern)) == 1
    travels = has_one_shape or rng.random() < 0.35
    step_spread = np.exp(rng.uniform(-0.7, 0.6)) if travels else 0.08
    steps = rng.normal(0, step_spread, (keyframes, 2))
    swing_spread = 0.6 if travels and rng.random() < 0.4 else 0.03
    swings = rng.normal(0, swing_spread, keyframes)
    if keyframes > 2 and rng.random() < 0.4:  # the same step and swing, to and fro
        signs = np.where(np.arange(keyframes) % 2, 1.0, -1.0)
        steps = steps[1] * signs[:, None]
        swings = swings[1] * signs

    seconds = np.exp(rng.uniform(-1.8, -0.5) + rng.normal(0, 0.2, keyframes))
    turns = swings.cumsum() - swings.mean() + rng.normal(0, 0.2)
    stops = np.ones(keyframes) if rng.random() < 0.75 else np.zeros(keyframes)
    return Gesture(shapes, turns, steps.cumsum(axis=0), seconds, stops)


def _circling(pose, rng):
    """Return a gesture in which the pose's hand circles once or twice, from the arm or, with a swing, the wrist."""
    first_angle = rng.uniform(0, 2 * np.pi)
    direction = rng.choice([-1, 1])
    keyframes = rng.integers(7, 15)  # six to a circle
    angles = first_angle + direction * np.arange(keyframes) * np.pi / 3
    radii = np.exp(rng.uniform(-2, -0.3) + rng.normal(0, 0.3, 2))
    places = radii * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    turns = pose.turns[0] + rng.uniform(0, 0.25) * np.cos(angles)
    seconds = np.full(keyframes, rng.uniform(0.07, 0.2))
    return Gesture(np.full(keyframes, pose.shapes[0]), turns, places, seconds, stops=np.zeros(keyframes))


def rival(gesture, bank, rng):
    """Return a near miss of a gesture: with another shape, turned, backwards, made twice, or going another way.

    A pose's rival may also circle, and a motion's may hold its first keyframe as a pose.
    """
    if rng.random() < 0.2:
        if gesture.is_pose:
            return _circling(gesture, rng)
        return Gesture(*(field[:1] for field in gesture))

    keyframes = len(gesture.shapes)
    difference = rng.integers(2 if gesture.is_pose else 5)
    if difference == OTHER_SHAPE:
        old_shape = rng.choice(gesture.shapes)
        distances = np.linalg.norm((bank[:, 0] - bank[old_shape, 0]).reshape(len(bank), -1), axis=1)
        near_but_distinct = np.argsort(distances)[len(bank) // 25 : len(bank) // 4 + 1]
        new_shape = rng.choice(near_but_distinct)
        return gesture._replace(shapes=np.where(gesture.shapes == old_shape, new_shape, gesture.shapes))

    angle = rng.choice([-1, 1]) * rng.uniform(1.45, np.pi)
    turned_places = gesture.places @ rotation_matrix(angle)[:2, :2]
    if difference == TURNED:
        return gesture._replace(turns=gesture.turns + angle, places=turned_places)
    is_odd = keyframes % 2 == 1
    is_symmetric = is_odd and (gesture.shapes == gesture.shapes[::-1]).all()
    if difference == BACKWARDS and not is_symmetric:
        return Gesture(*(field[::-1] for field in gesture))
    if difference == TWICE and keyframes < 4:
        repeat_from = 1 if is_odd else 0  # so that ABA becomes ABABA
        return Gesture(*(np.concatenate([field, field[repeat_from:]]) for field in gesture))

    # OTHER_PATH, or a difference that doesn't suit this gesture. A short path would look the same when turned.
    if np.ptp(turned_places, axis=0).max() > 0.8:
        return gesture._replace(places=turned_places)
    return invent(bank, rng)


def perform(gesture, bank, manner, sloppiness, rng):
    """Return the frames of one hand that makes the gesture, in palm lengths round its palm's first place.

    `manner` is the performer's weight for each of a shape's VERSIONS. `sloppiness` scales the random errors.
    """
    keyframes = len(gesture.shapes)
    version_weights = (1 - 0.5 * sloppiness) * manner + 0.5 * sloppiness * rng.dirichlet(np.full(VERSIONS, 0.2))
    shapes = np.einsum("a,kaij->kij", version_weights, bank[gesture.shapes])
    tilt = rng.normal(0, 0.25 * sloppiness)
    places = (gesture.places - gesture.places[0]) * np.exp(rng.normal(0, 0.35 * sloppiness))
    extent = np.ptp(places, axis=0).max()
    places = places + rng.normal(0, sloppiness * (0.04 + 0.1 * extent), places.shape)

    # Each frame's position is counted in keyframes: 1.5 is half-way between the second and the third.
    if gesture.is_pose:
        positions = np.zeros(rng.integers(18, 60))
    else:
        log_paces = rng.normal(0, 0.3 * sloppiness) + rng.normal(0, 0.15, keyframes - 1)
        seconds = np.minimum(gesture.seconds[1:] * np.exp(log_paces), 3 / keyframes)
        times = np.append(0, seconds.cumsum())
        positions = np.interp(np.arange(0, times[-1] + FRAME_S, FRAME_S), times, np.arange(keyframes))
    before = positions.astype(int)
    after = np.minimum(before + 1, keyframes - 1)
    steady_shares = positions % 1
    shares = steady_shares + gesture.stops[after] * (_eased(steady_shares) - steady_shares)

    def interpolated(keyframe_values):
        return blend(keyframe_values[before], keyframe_values[after], shares)

    hand = interpolated(shapes)
    angles = interpolated(gesture.turns + tilt + rng.normal(0, 0.08 * sloppiness, keyframes))
    drift = rng.normal(0, 0.008, (len(positions), 2)).cumsum(axis=0)
    path = interpolated(places @ rotation_matrix(tilt / 2)[:2, :2]) + drift

    # As complex numbers in the picture's plane, the landmarks are turned about the wrist and moved along the path.
    points = hand[..., 0] + 1j * hand[..., 1]
    wrist = points[:, :1]
    points = (points - wrist) * np.exp(1j * angles)[:, None] + wrist + (path @ [1, 1j])[:, None]
    return np.stack([points.real, points.imag, hand[..., 2]], axis=-1).astype(np.float32)


def splice(hand, performance, start, jitter, rng, pauses=True):
    """Blend a performance into one hand's everyday frames, in place, so that it begins at the frame `start`.

    The hand gets ready for it before, and goes back to what it was doing after. With `pauses`, it may hold still on
    either side. `jitter` is the spread of the noise on the landmarks, in palm lengths.
    """
    frames = np.arange(len(hand))
    end = start + len(performance)
    upper_bounds = [16, 9, 11, 22] if pauses else [12, 1, 1, 12]
    lead_in, pause_before, pause_after, lead_out = rng.integers([5, 0, 0, 6], upper_bounds)
    ready = start - pause_before
    done = end + pause_after
    ramp = np.interp(frames, [ready - lead_in, ready, done, done + lead_out], [0, 1, 1, 0])
    is_changed = ramp > 0

    everyday = gaps_filled(hand)
    performed = performance[(frames[is_changed] - start).clip(0, len(performance) - 1)]
    performed = performed + rng.normal(0, jitter, performed.shape)
    performed = performed * size_of(everyday[is_changed]) + palm_centre(everyday[start])
    hand[is_changed] = blend(everyday[is_changed], performed, _eased(ramp[is_changed]))


def chained(performances, rng):
    """Join performances, as by a hand that stays up and goes straight on to the next.

    Return the frames, and each performance's (start, end) in them.
    """
    parts = []
    spans = []
    length = 0
    for performance in performances:
        if parts:
            last_frame = parts[-1][-1]
            shift_x, shift_y = rng.normal(0, 0.15, 2)
            shift = np.array([shift_x, shift_y, 0])
            performance = performance + palm_centre(last_frame) - palm_centre(performance[0]) + shift
            shares = _eased(np.linspace(0, 1, rng.integers(2, 12)))
            transition = blend(last_frame[None], performance[:1], shares)
            parts.append(transition)
            length += len(transition)
        parts.append(performance)
        spans.append((length, length + len(performance)))
        length += len(performance)
    return np.concatenate(parts), spans


def _eased(share):
    """Map a share of the time to a share of the way, for a motion that starts and stops smoothly."""
    return (1 - np.cos(np.pi * share)) / 2
