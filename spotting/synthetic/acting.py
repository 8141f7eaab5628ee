"""Makes tracks of the model hand, which goes from one posture and place to the next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats
from spotting.synthetic.hand import FOLDED, Posture, landmarks_of
from spotting.track import SIDES, USUAL_PALM, Track

WRIST_AT = (2 / 3, 0.65)
INDEX_TIP = 8
MIDDLE_KNUCKLE = 9
HIDDEN_WRIST = 0.17  # how far up the palm the tracker puts the wrist of a fist, as it does for our rendered one
THUMB_REACH = 1.13  # of real thumbs as they are tracked, against the model's


class Cue(NamedTuple):
    """A posture to reach in so many seconds, with the wrist so many palm lengths from its usual place."""

    seconds: float
    posture: Posture | Floats
    x: float = 0
    y: float = 0


def acted(cues: Sequence[Cue], fps: float = 30, left: bool = False) -> Track:
    """It eases into and out of each move. A left hand is the mirror image, but goes the same way."""
    times = np.cumsum([cue.seconds for cue in cues])
    t = np.arange(math.ceil(times[-1] * fps) + 1) / fps
    place = np.interp(t, times, np.arange(len(cues)))
    before = np.minimum(place.astype(int), len(cues) - 2)
    share = place - before
    eased = share**3 * (10 - 15 * share + 6 * share**2)  # the path of least jerk
    states = np.array([[*np.ravel(cue.posture), cue.x, cue.y] for cue in cues])
    states = states[before] + eased[:, None] * (states[before + 1] - states[before])
    angles = states[:, :-2].reshape(len(t), -1, 3)
    hands = landmarks_of(angles) * [-1 if left else 1, 1, 1]
    folded = np.clip(angles[:, 2:5, 0].mean(axis=1) / FOLDED.bend, 0, 1)
    hands[:, 0] = HIDDEN_WRIST * folded[:, None] * hands[:, MIDDLE_KNUCKLE]
    hands[:, 2:5] = hands[:, 1:2] + THUMB_REACH * (hands[:, 2:5] - hands[:, 1:2])
    hands[..., :2] += states[:, None, -2:]
    return with_hands(t, USUAL_PALM * hands + [*WRIST_AT, 0])


def acted_by_both(right: Sequence[Cue], left: Sequence[Cue]) -> Track:
    """The left hand's cues are seen in a mirror, so the same cues make a symmetric gesture."""
    tracks = acted(right), acted([cue._replace(x=-cue.x) for cue in left], left=True)
    samples = [sample._replace(hand=n, side=SIDES[n]) for n, track in enumerate(tracks, 1) for sample in track]
    return Track.of(sorted(samples, key=lambda sample: sample.t))


def with_hands(t: Floats, landmarks: Floats) -> Track:
    """The track that follows their index fingertip."""
    return Track(
        t, landmarks[:, INDEX_TIP, :2], np.full(len(t), USUAL_PALM), np.zeros(len(t)), landmarks.astype(np.float32)
    )


def drawing(track: Track, posture: Posture) -> Track:
    """A track without landmarks, drawn with the fingertip of a hand that keeps one posture."""
    hand = USUAL_PALM * posture.landmarks()
    return with_hands(track.t, hand + np.column_stack([track.xy - hand[INDEX_TIP, :2], np.zeros(len(track))])[:, None])
