"""Makes tracks of the model hand, which goes from one posture and place to the next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.landmarks import INDEX_TIP, MIDDLE_KNUCKLE, WRIST
from spotting.synthetic.hand import FOLDED, Posture, landmarks_of
from spotting.track import USUAL_PALM, Track

WRIST_AT = (2 / 3, 0.65)  # the wrist's usual place, in frame heights

# Indices of landmarks.
THUMB_BASE = slice(1, 2)
THUMB_JOINTS = slice(2, 5)  # beyond the base, up to the tip

LAST_THREE_FINGERS = slice(2, 5)  # of a Posture's fields: the middle, ring and little fingers

HIDDEN_WRIST = 0.17  # how far up the palm the tracker puts the wrist of a fist, as it does for our rendered one
THUMB_REACH = 1.13  # how many times as long as the model's thumb real thumbs are, as they are tracked


class Cue(NamedTuple):
    """A posture to reach `seconds` after the cue before, with the wrist `x` and `y` palm lengths from WRIST_AT."""

    seconds: float
    posture: Posture | Floats
    x: float = 0
    y: float = 0


def acted(cues: Sequence[Cue], fps: float = 30, left: bool = False) -> Track:
    """Return the track of a hand that goes through the cues, easing into and out of each move.

    A left hand has the mirror image of each posture, but its wrist goes the same way.
    """
    cue_times = np.cumsum([cue.seconds for cue in cues])
    t = np.arange(math.ceil(cue_times[-1] * fps) + 1) / fps

    # Each frame lies some share of the way from one cue to the next.
    fractional_cue = np.interp(t, cue_times, np.arange(len(cues)))
    before = np.minimum(fractional_cue.astype(int), len(cues) - 2)
    share = fractional_cue - before
    eased = share**3 * (10 - 15 * share + 6 * share**2)  # the path of least jerk
    cue_states = np.array([[*np.ravel(cue.posture), cue.x, cue.y] for cue in cues])
    states = cue_states[before] + eased[:, None] * (cue_states[before + 1] - cue_states[before])
    angles = states[:, :-2].reshape(len(t), -1, 3)
    wrist_xy = states[:, -2:]

    hands = landmarks_of(angles) * [-1 if left else 1, 1, 1]

    # The model's wrist and thumb are moved to where the tracker would see them.
    bends = angles[:, LAST_THREE_FINGERS, 0]
    folded = np.clip(bends.mean(axis=1) / FOLDED.bend, 0, 1)
    hands[:, WRIST] = HIDDEN_WRIST * folded[:, None] * hands[:, MIDDLE_KNUCKLE]
    thumb_base = hands[:, THUMB_BASE]
    hands[:, THUMB_JOINTS] = thumb_base + THUMB_REACH * (hands[:, THUMB_JOINTS] - thumb_base)

    hands[..., :2] += wrist_xy[:, None]
    return with_hands(t, USUAL_PALM * hands + [*WRIST_AT, 0])


def acted_by_both(right: Sequence[Cue], left: Sequence[Cue]) -> Track:
    """Return the track of two hands. The left hand's cues are mirrored, so the same cues make a symmetric gesture."""
    right_track = acted(right)
    left_track = acted([cue._replace(x=-cue.x) for cue in left], left=True)
    samples = [sample._replace(hand=1, side="right") for sample in right_track]
    samples += [sample._replace(hand=2, side="left") for sample in left_track]
    return Track.of(sorted(samples, key=lambda sample: sample.t))


def with_hands(t: Floats, landmarks: Floats) -> Track:
    """Return the track of one hand that has these (n, 21, 3) landmarks. It follows the index fingertip."""
    return Track(
        t, landmarks[:, INDEX_TIP, :2], np.full(len(t), USUAL_PALM), np.zeros(len(t)), landmarks.astype(np.float32)
    )


def drawing(track: Track, posture: Posture) -> Track:
    """Return the track with landmarks added, as if it were drawn by the fingertip of a hand that keeps one posture."""
    hand = USUAL_PALM * posture.landmarks()
    offsets = np.column_stack([track.xy - hand[INDEX_TIP, :2], np.zeros(len(track))])
    return with_hands(track.t, hand + offsets[:, None])
