"""Hands at an even rate, as arrays of (frames, hands, 21, 3): a hand and perhaps its partner, NaN where unseen."""

from collections.abc import Sequence

import numpy as np

from spotting.arrays import Bools, Floats, Singles
from spotting.landmarks import PALM
from spotting.motion.hands import FRAME_S
from spotting.motion.paths import MAX_GAP_S
from spotting.track import LANDMARKS, Track, palm_lengths

TIPS = np.array([4, 8, 12, 16, 20])  # the landmarks of the fingertips, from the thumb to the little finger


def blank_frames(count: int, hands: int) -> Singles:
    """Return frames in which no hand is seen."""
    return np.full((count, hands, *LANDMARKS), np.nan, np.float32)


def is_seen(hands: Singles) -> Bools:
    """Return whether each hand is seen. The last two axes, of landmarks and coordinates, are dropped."""
    return ~np.isnan(hands[..., 0, 0])


def palm_centre(hand: Singles) -> Singles:
    """Return the palm's centre in each frame, shaped as a hand of one landmark."""
    return np.asarray(hand[..., PALM, :].mean(axis=-2, keepdims=True))


def size_of(hand: Singles) -> float:
    """Return the median length of the palm, over the frames of one hand."""
    lengths = palm_lengths(hand[is_seen(hand)])
    return max(float(np.median(lengths)), 1e-3)


def landmark_frames(hands: Sequence[Track], times: Floats | None = None) -> Singles:
    """Return the frames of one or two hands. Without `times`, they last for as long as the first hand is seen."""
    known = [hand[hand.has_landmarks] for hand in hands]
    if times is None:
        first_hand = known[0]
        times = np.arange(first_hand.t[0], first_hand.t[-1] + FRAME_S / 2, FRAME_S)
    frames = blank_frames(len(times), len(hands))
    for n, hand in enumerate(known):
        if hand.landmarks is not None and len(hand):
            frames[:, n] = _resampled(hand.t, hand.landmarks, times)
    return frames


def _resampled(t: Floats, landmarks: Singles, times: Floats) -> Singles:
    """Return the landmarks at `times`. A short gap is bridged with a straight line, and a long one is NaN."""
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
        self._due = t  # the time of the next frame
        self._previous_t = t
        self._previous_hands = hands

    def advance(self, t: float, hands: Singles) -> list[tuple[float, Singles]]:
        """Return the frames up to this sample, each with its time. Give it the first sample too."""
        frames = []
        to_previous = self._previous_hands - hands
        to_previous[np.isnan(to_previous)] = 0  # a hand that has just appeared isn't interpolated
        while self._due <= t + FRAME_S / 4:
            share = (t - self._due) / (t - self._previous_t) if self._due < t else 0.0
            frames.append((min(self._due, t), hands + share * to_previous))
            self._due += FRAME_S
        self._previous_t = t
        self._previous_hands = hands
        return frames
