"""Changes to a whole lesson, which make new gestures of it; and changes to its parts, which make new takes."""

import numpy as np

from spotting.spotters.shape.learned.frames import is_seen, palm_of, size_of
from spotting.spotters.shape.learned.templates import goes_sideways, mirrored
from training.hands import Label, Lesson, Stream, at_pace, filled, pick, tipping, turning

MOST_TILT = 1.0  # radians by which a hand may be tilted, and still make the same gesture
# shares of the gestures: that don't go sideways, and that do
TILTED = 0.2
OTHER_HAND = 0.12
TAKE_WOBBLE = 0.11
STREAM_WOBBLE = 0.08
# Trackers differ most in how deep they make a hand; and each puts a landmark some palm lengths off.
# a share of the lessons, a log ratio, and those
OTHER_TRACKERS = 0.45
DEPTH_SPREAD = 0.5
BIAS = 0.025
# radians out of the picture; and the log ratio of how far fingers move
VIEW_SPREAD = 0.12
VIGOUR_SPREAD = 0.18
# shares of the lessons
SLOW_CAMERA = 0.12
NOISY_CAMERA = 0.12


def disguised(lesson, rng):
    """It is turned, seen from elsewhere, run backwards, or made with other fingers."""
    view = tipping(0.4 * (rng.random() < 0.5), rng)
    hand_turn = rng.normal(0, 0.6)
    path_turn = hand_turn + rng.normal(0, 0.3) + rng.choice([0, 0, 1, 2, 3]) * np.pi / 2
    fingers = rng.permutation(4) if rng.random() < 0.4 else np.arange(4)

    def changed(hands):
        palm = palm_of(hands)
        shape = hands - palm
        joints = shape[:, :, 5:].reshape(-1, 4, 4, 3)
        shape[:, :, 5:] = (joints[:, :, :1] + (joints - joints[:, :, :1])[:, fingers]).reshape(len(hands), -1, 16, 3)
        return _turned(shape @ view, hand_turn) + _turned(palm, path_turn)

    lesson = _each(lesson, changed)
    return _backwards(lesson) if rng.random() < 0.25 else lesson


def varied(lesson, rng, other_trackers=False):
    """Another camera, another pace, and a hand that is never held quite the same."""
    depth, taught_pace = np.exp(rng.normal(0, [0.3, 0.2]))
    other_trackers = other_trackers or rng.random() < OTHER_TRACKERS

    def wobbled(hands, wobble, tilt=0.0):
        turn, reach, own_depth = rng.normal(0, wobble, 3)
        own_depth += other_trackers * rng.normal(0, DEPTH_SPREAD)
        palm = palm_of(hands)
        bias = rng.normal(0, BIAS * other_trackers * size_of(hands[:, 0]), (21, 3)) if is_seen(hands[:, 0]).any() else 0
        shape = (hands - palm + np.float32(bias)) @ tipping(VIEW_SPREAD, rng)
        shape = _turned(shape, tilt + turn) * np.float32([1, 1, depth * np.exp(own_depth)])
        return shape + np.float32(np.exp(1.5 * reach)) * _turned(palm, tilt / 3 + turn / 2)

    takes = {}
    for name, some in lesson.takes.items():
        is_sideways = goes_sideways(some)
        is_paired = is_seen(some[0][:, 1]).any()
        tilt = rng.uniform(-MOST_TILT, MOST_TILT) * (rng.random() < TILTED and not is_sideways and not is_paired)
        some = list(map(_of_other_hand, some)) if is_sideways and rng.random() < OTHER_HAND else some
        paces = taught_pace * np.exp(rng.normal(0, 0.1, len(some)))
        vigour = np.exp(rng.normal(0, VIGOUR_SPREAD))
        some = [_with_vigour(take, vigour) for take in some]
        takes[name] = [at_pace(wobbled(take, TAKE_WOBBLE, tilt), pace) for take, pace in zip(some, paces, strict=True)]
    streams = [Stream(wobbled(hands, STREAM_WOBBLE), labels) for hands, labels in lesson.streams]
    lesson = Lesson(takes, streams, lesson.poses)
    if rng.random() < NOISY_CAMERA:
        jitter = rng.uniform(0.005, 0.03)
        lesson = _each(lesson, lambda hands: _jittered(hands, jitter, rng))
    if rng.random() < SLOW_CAMERA:
        rate = rng.uniform(0.4, 0.65)
        lesson = _each(lesson, lambda hands: at_pace(slow := at_pace(hands, rate), len(hands) / len(slow)))
    return _each(lesson, mirrored) if rng.random() < 0.5 else lesson


def with_partners(lesson, shapes, others, rng):
    """Most gestures get a second hand, without which they are nothing. `others` are frames of an idle one."""
    partners = {name: _partner(shapes, rng) for name in lesson.takes if rng.random() < 0.75}
    for name, partner in partners.items():
        for take in lesson.takes[name]:
            _add_partner(take, partner, 0, len(take), rng)
    for (hands, labels), other in zip(lesson.streams, others, strict=True):
        if rng.random() < 0.5 and is_seen(hands[:, 0]).any() and not is_seen(hands[:, 1]).any():
            size = size_of(hands[:, 0])
            centre = palm_of(filled(hands[:, 0])).mean(axis=0)
            other = (other - palm_of(filled(other)).mean(axis=0)) * size / size_of(other)
            hands[:, 1] = other + centre + size * _partner(shapes, rng)[-1]
        for n, (name, start, end) in enumerate(labels):
            start = max(start, 0)
            end = min(end, len(hands))
            if name in partners and is_seen(hands[start : max(start, end), 0]).any():
                is_right = rng.random() < 0.8
                labels[n] = labels[n] if is_right else labels[n]._replace(gesture=None)
                if is_right or rng.random() < 0.5:
                    _add_partner(hands, partners[name] if is_right else _partner(shapes, rng), start, end, rng)
    if partners and rng.random() < 0.3:  # as the partner's own spotter sees it
        takes = {name: lesson.takes[name] for name in partners}
        return _each(lesson._replace(takes=takes), lambda hands: hands[:, ::-1])
    return lesson


def _partner(shapes, rng):
    """It mirrors the hand, goes along with it, or holds a shape; at a place beside it."""
    way = rng.choice(["mirrors", "goes along", "holds"], p=[0.5, 0.15, 0.35])
    return way, pick(shapes, rng)[0], np.float32([rng.choice([-1, 1]) * rng.uniform(0.5, 3), rng.normal(0, 0.6), 0])


def _add_partner(hands, partner, start, end, rng):
    way, shape, offset = partner
    hand = filled(hands[:, 0])
    centre = palm_of(hand[start:end]).mean(axis=0)
    size = size_of(hand)
    frames = np.arange(max(start - rng.integers(2, 25), 0), min(end + rng.integers(2, 25), len(hands)))
    moving = hand[(frames + rng.integers(-1, 2)).clip(0, len(hand) - 1)] - centre
    palm = palm_of(moving)
    if way == "holds":
        other = size * (shape + rng.normal(0, 0.012, (len(frames), 1, 3)).cumsum(axis=0))
    else:
        other = mirrored(moving - palm) + (mirrored(palm) if way == "mirrors" else palm) * rng.uniform(0.7, 1.2)
    other = _turned(other, rng.normal(0, 0.15)) + rng.normal(0, 0.04 * size, (21, 3))
    other = other + centre + size * (offset * rng.uniform(0.8, 1.25) + rng.normal(0, 0.15, 3) * [1, 1, 0])
    hands[frames, 1] = other + rng.normal(0, 0.012 * size, (len(frames), 21, 3))
    if end - start > 15 and rng.random() < 0.25:  # a tracker often loses one of two hands that touch
        hands[rng.integers(start, end) :, 1][: rng.integers(2, (end - start) // 2)] = np.nan


def _each(lesson, change):
    takes = {name: list(map(change, some)) for name, some in lesson.takes.items()}
    return Lesson(takes, [Stream(change(hands), labels) for hands, labels in lesson.streams], lesson.poses)


def _backwards(lesson):
    lesson = _each(lesson, lambda hands: hands[::-1])
    for hands, labels in lesson.streams:
        labels[:] = [Label(name, len(hands) - 1 - end, len(hands) - 1 - start) for name, start, end in labels]
    return lesson


def _turned(hands, angle):
    return (hands.reshape(-1, 3) @ turning(angle)).reshape(hands.shape)


def _with_vigour(take, vigour):
    """The fingers move so many times as far from their usual place."""
    shape = take - palm_of(take)
    usual = np.nansum(shape, axis=0) / np.maximum(is_seen(take).sum(axis=0), 1)[:, None, None]
    return np.float32(take + (vigour - 1) * (shape - usual))


def _jittered(hands, jitter, rng):
    size = size_of(hands[:, 0]) if is_seen(hands[:, 0]).any() else 0
    return hands + np.float32(jitter * size) * rng.standard_normal(hands.shape, np.float32)


def _of_other_hand(hands):
    """Mirrored about its own length, so that it points and goes the same way."""
    palm = palm_of(hands)
    flat = (hands - palm)[..., 0] + 1j * (hands - palm)[..., 1]
    length = flat[..., 9:10] - flat[..., :1]
    flat = flat.conj() * np.exp(2j * np.angle(length))
    return palm + np.stack([flat.real, flat.imag, (hands - palm)[..., 2]], axis=-1).astype(np.float32)
