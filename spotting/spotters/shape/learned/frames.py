"""Hands at an even rate, as arrays of (frames, hands, 21, 3): a hand and perhaps its partner, NaN where unseen."""

from collections.abc import Sequence

import numpy as np

from spotting.arrays import Bools, Floats, Singles
from spotting.motion.hands import FRAME_S
from spotting.motion.paths import MAX_GAP_S
from spotting.track import LANDMARKS, PALM, Track

TIPS = np.array([4, 8, 12, 16, 20])


def blank_frames(count: int, hands: int) -> Singles:
    return np.full((count, hands, *LANDMARKS), np.nan, np.float32)


def is_seen(hands: Singles) -> Bools:
    return ~np.isnan(hands[..., 0, 0])


def palm_of(hand: Singles) -> Singles:
    """Its centre, as one more landmark."""
    return np.asarray(hand[..., PALM, :].mean(axis=-2, keepdims=True))


def size_of(hand: Singles) -> float:
    """The usual length of the palm, in the frames of one hand."""
    seen = hand[is_seen(hand)]
    lengths = np.linalg.norm(seen[:, PALM[1:]] - seen[:, :1], axis=-1).mean(axis=-1)
    return max(float(np.median(lengths)), 1e-3)


def frames_of(hands: Sequence[Track], times: Floats | None = None) -> Singles:
    """The frames of one or two hands. Without `times`, they last for as long as the first is seen."""
    known = [hand[hand.has_landmarks] for hand in hands]
    if times is None:
        times = np.arange(known[0].t[0], known[0].t[-1] + FRAME_S / 2, FRAME_S)
    frames = blank_frames(len(times), len(hands))
    for n, hand in enumerate(known):
        if hand.landmarks is not None and len(hand):
            frames[:, n] = _resampled(hand.t, hand.landmarks, times)
    return frames


def _resampled(t: Floats, landmarks: Singles, times: Floats) -> Singles:
    """A short gap is bridged with a straight line."""
    after = np.searchsorted(t, times).clip(max=len(t) - 1)
    before = (after - 1).clip(min=0)
    gap = t[after] - t[before]
    share = ((times - t[before]) / np.maximum(gap, 1e-6)).clip(0, 1)[:, None, None]
    frames = landmarks[before] + share * (landmarks[after] - landmarks[before])
    is_bridged = (t[before] <= times) & (times <= t[after]) & (gap <= MAX_GAP_S)
    is_near = np.minimum(abs(t[after] - times), abs(t[before] - times)) <= FRAME_S / 2
    frames[~(is_bridged | is_near)] = np.nan
    return np.asarray(frames, np.float32)


class Resampler:
    """Makes the frames of one unbroken path, as its samples come."""

    def __init__(self, t: float, hands: Singles) -> None:
        self._due = t
        self._t = t
        self._hands = hands

    def advance(self, t: float, hands: Singles) -> list[tuple[float, Singles]]:
        """The frames up to this sample, each with its time. Give it the first sample too."""
        frames = []
        back = self._hands - hands
        back[np.isnan(back)] = 0
        while self._due <= t + FRAME_S / 4:
            share = (t - self._due) / (t - self._t) if self._due < t else 0.0
            frames.append((min(self._due, t), hands + share * back))
            self._due += FRAME_S
        self._t = t
        self._hands = hands
        return frames
