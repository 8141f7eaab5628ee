"""Data augmentation: changes to a whole scenario, which make new gestures, and to its parts, which make new takes."""

from typing import NamedTuple

import numpy as np

from spotting.spotters.shape.learned.frames import is_seen, palm_centre, size_of
from spotting.spotters.shape.learned.templates import goes_sideways, mirrored
from training.hands import Label, Scenario, Stream, at_pace, gaps_filled, pick, random_view, rotation_matrix

# A spread is the standard deviation of a normal distribution.
MAX_TILT = 1.0  # radians by which a hand may be tilted, and still make the same gesture
TILTED_SHARE = 0.2  # the share of the one-handed gestures that don't go sideways whose takes are tilted
OTHER_HAND_SHARE = 0.12  # the share of the gestures that go sideways which are taught with the other hand
TAKE_WOBBLE = 0.11  # the spread of a take's turn in radians, and of the log ratios of its reach and depth
STREAM_WOBBLE = 0.08  # the same spread for a stream
VIEW_SPREAD = 0.12  # the spread of the viewing angle, in radians out of the picture
VIGOUR_SPREAD = 0.18  # the spread of the log ratio of how far the fingers move
# Trackers differ most in how deep they make a hand, and each puts every landmark a little off.
OTHER_TRACKERS_SHARE = 0.45  # the share of the scenarios in which each take and stream has another tracker
TRACKER_DEPTH_SPREAD = 0.5  # the spread of the log ratio of a tracker's depth
TRACKER_BIAS_SPREAD = 0.025  # the spread of a tracker's offset of each landmark, in palm lengths
SLOW_CAMERA_SHARE = 0.12  # the share of the scenarios with a low frame rate
NOISY_CAMERA_SHARE = 0.12  # the share of the scenarios with jittery landmarks


class Partner(NamedTuple):
    """What a made-up second hand does during a gesture."""

    role: str  # it "mirrors" the first hand, "goes along" with it, or "holds" a shape
    shape: np.ndarray  # (21, 3): the shape that it holds, in palm lengths round its palm
    offset: np.ndarray  # (3,): where it is beside the first hand, in palm lengths


def as_new_gestures(scenario, rng):
    """Return the scenario as new gestures: turned, seen from elsewhere, run backwards, or made with other fingers."""
    view_spread = 0.4 if rng.random() < 0.5 else 0.0
    view = random_view(view_spread, rng)
    hand_turn = rng.normal(0, 0.6)
    path_deviation = rng.normal(0, 0.3)
    quarter_turns = rng.choice([0, 0, 1, 2, 3])
    path_turn = hand_turn + path_deviation + quarter_turns * np.pi / 2
    finger_order = rng.permutation(4) if rng.random() < 0.4 else np.arange(4)

    def changed(hands):
        palm = palm_centre(hands)
        shape = hands - palm
        # The landmarks from 5 on are four fingers of four joints. Each knuckle stays, and gets another's finger.
        joints = shape[:, :, 5:].reshape(-1, 4, 4, 3)
        knuckles = joints[:, :, :1]
        fingers = joints - knuckles
        shape[:, :, 5:] = (knuckles + fingers[:, finger_order]).reshape(len(hands), -1, 16, 3)
        return _turned(shape @ view, hand_turn) + _turned(palm, path_turn)

    scenario = _map_frames(scenario, changed)
    return _backwards(scenario) if rng.random() < 0.25 else scenario


def varied(scenario, rng, other_trackers=False):
    """Return the same gestures with another camera, another pace, and a hand that is never held quite the same.

    With `other_trackers`, each take and stream seems to come from another tracker; without it, only by chance.
    """
    depth, taught_pace = np.exp(rng.normal(0, [0.3, 0.2]))
    if not other_trackers:
        other_trackers = rng.random() < OTHER_TRACKERS_SHARE
    bias_spread = TRACKER_BIAS_SPREAD if other_trackers else 0.0

    def wobbled(hands, wobble, tilt=0.0):
        """Return one take or stream with its own turn, reach, depth and view, and its own tracker's errors."""
        turn, log_reach, log_depth = rng.normal(0, wobble, 3)
        tracker_log_depth = rng.normal(0, TRACKER_DEPTH_SPREAD)
        if other_trackers:
            log_depth += tracker_log_depth
        bias = 0
        if is_seen(hands[:, 0]).any():
            bias = rng.normal(0, bias_spread * size_of(hands[:, 0]), (21, 3))
        palm = palm_centre(hands)
        shape = (hands - palm + np.float32(bias)) @ random_view(VIEW_SPREAD, rng)
        shape = _turned(shape, tilt + turn) * np.float32([1, 1, depth * np.exp(log_depth)])
        path = np.float32(np.exp(1.5 * log_reach)) * _turned(palm, tilt / 3 + turn / 2)
        return shape + path

    varied_takes = {}
    for name, takes in scenario.takes.items():
        is_sideways = goes_sideways(takes)
        is_paired = is_seen(takes[0][:, 1]).any()
        tilt = rng.uniform(-MAX_TILT, MAX_TILT)
        is_tilted = rng.random() < TILTED_SHARE
        if not is_tilted or is_sideways or is_paired:
            tilt = 0.0
        if is_sideways and rng.random() < OTHER_HAND_SHARE:
            takes = [_as_other_hand(take) for take in takes]
        paces = taught_pace * np.exp(rng.normal(0, 0.1, len(takes)))
        vigour = np.exp(rng.normal(0, VIGOUR_SPREAD))
        takes = [_with_vigour(take, vigour) for take in takes]
        takes = [wobbled(take, TAKE_WOBBLE, tilt) for take in takes]
        varied_takes[name] = [at_pace(take, pace) for take, pace in zip(takes, paces, strict=True)]
    streams = [Stream(wobbled(hands, STREAM_WOBBLE), labels) for hands, labels in scenario.streams]
    scenario = Scenario(varied_takes, streams, scenario.poses)

    if rng.random() < NOISY_CAMERA_SHARE:
        jitter = rng.uniform(0.005, 0.03)
        scenario = _map_frames(scenario, lambda hands: _jittered(hands, jitter, rng))
    if rng.random() < SLOW_CAMERA_SHARE:
        rate = rng.uniform(0.4, 0.65)
        scenario = _map_frames(scenario, lambda hands: _through_slow_camera(hands, rate))
    return _map_frames(scenario, mirrored) if rng.random() < 0.5 else scenario


def with_partners(scenario, shapes, idle_hands, rng):
    """Give most gestures a second hand, without which they don't count. The scenario's arrays are changed in place.

    `shapes` is the shape bank. `idle_hands` has, for each stream, the frames of a hand in everyday motion.
    """
    partners = {}
    for name in scenario.takes:
        if rng.random() < 0.75:
            partners[name] = _random_partner(shapes, rng)
    for name, partner in partners.items():
        for take in scenario.takes[name]:
            _add_partner(take, partner, 0, len(take), rng)

    for stream, idle_hand in zip(scenario.streams, idle_hands, strict=True):
        if rng.random() < 0.5 and is_seen(stream.hands[:, 0]).any() and not is_seen(stream.hands[:, 1]).any():
            _add_idle_hand(stream.hands, idle_hand, _random_partner(shapes, rng).offset)
        _add_partners_to_labels(stream, partners, shapes, rng)

    if partners and rng.random() < 0.3:  # swap the hands, to show the gestures as the partner's own spotter sees them
        takes = {name: scenario.takes[name] for name in partners}
        return _map_frames(scenario._replace(takes=takes), lambda hands: hands[:, ::-1])
    return scenario


def _random_partner(shapes, rng):
    role = rng.choice(["mirrors", "goes along", "holds"], p=[0.5, 0.15, 0.35])
    shape = pick(shapes, rng)[0]
    across = rng.choice([-1, 1]) * rng.uniform(0.5, 3)
    down = rng.normal(0, 0.6)
    return Partner(role, shape, np.float32([across, down, 0]))


def _add_idle_hand(hands, idle_hand, offset):
    """Write `idle_hand` into the frames as the second hand, at the first one's size and `offset` from it."""
    size = size_of(hands[:, 0])
    centre = palm_centre(gaps_filled(hands[:, 0])).mean(axis=0)
    idle_centre = palm_centre(gaps_filled(idle_hand)).mean(axis=0)
    scaled = (idle_hand - idle_centre) * size / size_of(idle_hand)
    hands[:, 1] = scaled + centre + size * offset


def _add_partners_to_labels(stream, partners, shapes, rng):
    """Add their second hand to most of a stream's gestures. The rest get a wrong one or none, and must not fire."""
    hands, labels = stream
    for index, label in enumerate(labels):
        start = max(label.start, 0)
        end = min(label.end, len(hands))
        if label.gesture not in partners or not is_seen(hands[start : max(start, end), 0]).any():
            continue
        if rng.random() < 0.8:
            _add_partner(hands, partners[label.gesture], start, end, rng)
        else:
            labels[index] = label._replace(gesture=None)
            if rng.random() < 0.5:
                _add_partner(hands, _random_partner(shapes, rng), start, end, rng)


def _add_partner(hands, partner, start, end, rng):
    """Write a second hand into the frames, from a little before `start` until a little after `end`."""
    hand = gaps_filled(hands[:, 0])
    centre = palm_centre(hand[start:end]).mean(axis=0)
    size = size_of(hand)
    appears = max(start - rng.integers(2, 25), 0)
    leaves = min(end + rng.integers(2, 25), len(hands))
    frames = np.arange(appears, leaves)
    frames_ahead = rng.integers(-1, 2)
    motion = hand[(frames + frames_ahead).clip(0, len(hand) - 1)] - centre

    if partner.role == "holds":
        drift = rng.normal(0, 0.012, (len(frames), 1, 3)).cumsum(axis=0)
        second = size * (partner.shape + drift)
    else:
        palm = palm_centre(motion)
        path = mirrored(palm) if partner.role == "mirrors" else palm
        second = mirrored(motion - palm) + path * rng.uniform(0.7, 1.2)

    turn = rng.normal(0, 0.15)
    distortion = rng.normal(0, 0.04 * size, (21, 3))
    offset = partner.offset * rng.uniform(0.8, 1.25) + rng.normal(0, 0.15, 3) * [1, 1, 0]
    jitter = rng.normal(0, 0.012 * size, (len(frames), 21, 3))
    hands[frames, 1] = _turned(second, turn) + distortion + centre + size * offset + jitter

    if end - start > 15 and rng.random() < 0.25:  # a tracker often loses one of two hands that touch
        lost_at = rng.integers(start, end)
        lost_frames = rng.integers(2, (end - start) // 2)
        hands[lost_at : lost_at + lost_frames, 1] = np.nan


def _map_frames(scenario, change):
    """Return the scenario with `change` applied to the frames of each take, and then of each stream."""
    changed_takes = {name: [change(take) for take in takes] for name, takes in scenario.takes.items()}
    changed_streams = [Stream(change(hands), labels) for hands, labels in scenario.streams]
    return Scenario(changed_takes, changed_streams, scenario.poses)


def _backwards(scenario):
    scenario = _map_frames(scenario, lambda hands: hands[::-1])
    for hands, labels in scenario.streams:
        last = len(hands) - 1
        labels[:] = [Label(name, last - end, last - start) for name, start, end in labels]
    return scenario


def _turned(hands, angle):
    return (hands.reshape(-1, 3) @ rotation_matrix(angle)).reshape(hands.shape)


def _with_vigour(take, vigour):
    """Return the take with the fingers moving `vigour` times as far from their mean place."""
    shape = take - palm_centre(take)
    frames_seen = np.maximum(is_seen(take).sum(axis=0), 1)
    mean_shape = np.nansum(shape, axis=0) / frames_seen[:, None, None]
    return np.float32(take + (vigour - 1) * (shape - mean_shape))


def _jittered(hands, jitter, rng):
    """Return the frames with noise on every landmark. `jitter` is its spread, in palm lengths."""
    size = size_of(hands[:, 0]) if is_seen(hands[:, 0]).any() else 0
    return hands + np.float32(jitter * size) * rng.standard_normal(hands.shape, np.float32)


def _through_slow_camera(hands, rate):
    """Return the frames as if captured at this share of the frame rate, and interpolated back to their number."""
    captured = at_pace(hands, rate)
    return at_pace(captured, len(hands) / len(captured))


def _as_other_hand(hands):
    """Return the frames with each hand mirrored about its own long axis, so that it points and goes the same way."""
    palm = palm_centre(hands)
    shape = hands - palm
    points = shape[..., 0] + 1j * shape[..., 1]  # in the picture's plane, as complex numbers
    long_axis = points[..., 9:10] - points[..., :1]  # from the wrist to the middle finger's knuckle
    reflected = points.conj() * np.exp(2j * np.angle(long_axis))
    return palm + np.stack([reflected.real, reflected.imag, shape[..., 2]], axis=-1).astype(np.float32)
