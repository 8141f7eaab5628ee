"""Drops a negative example that the user has since taught as a take.

Where “That was wrong” and “I meant this one” were both said of one motion, the second overrules the first.
"""

import numpy as np

from spotting.arrays import Floats
from spotting.motion.acting import acting_hand
from spotting.motion.hands import FEATURES, PLACE, TIPS, hand_frames
from spotting.motion.steps import places, steps_of
from spotting.polyline import points_at
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Vocabulary

POINTS = 16  # to which each motion is resampled for the comparison
STEP = 0.02  # frame heights; a path without landmarks is first cut into steps of this length

# A take repeats a negative example if it is within the larger of these two distances.
REPEAT_DISTANCE = 0.25  # palm lengths
REPEAT_SHARE = 0.25  # of the negative example's size
# The take was added as a correction if its gesture's other takes are this many times as far from that example.
OTHER_TAKES_RATIO = 2.0


def negatives_in_force(vocabulary: Vocabulary) -> list[Track]:
    """Return the negative examples that still apply.

    One is overruled if it repeats one take of a gesture, and is unlike that gesture's other takes.
    """
    if not vocabulary.negatives:
        return []
    gestures = [np.array([_resampled(take) for take in takes.values()]) for takes in vocabulary.gestures.values()]
    return [negative for negative in vocabulary.negatives if not _is_overruled(_resampled(negative), gestures)]


def _is_overruled(negative: Floats, gestures: list[Floats]) -> bool:
    """Return whether some take repeats the negative example far better than its siblings do. All come resampled."""
    size = float(_rms_length(negative - negative.mean(axis=0)))
    repeat_distance = max(REPEAT_DISTANCE, REPEAT_SHARE * size)
    for takes in gestures:
        if len(takes) < 2:
            continue
        nearest, second_nearest, *_ = np.sort(_rms_length(takes - negative))
        if nearest < repeat_distance and OTHER_TAKES_RATIO * nearest < second_nearest:
            return True
    return False


def _rms_length(motions: Floats) -> Floats:
    """Return the root mean square length of the rows of each motion in a (..., POINTS, FEATURES) array."""
    return np.asarray(np.sqrt((motions**2).sum(axis=-1).mean(axis=-1)))


def _resampled(track: Track) -> Floats:
    """Return the hand's features at POINTS even steps of its travel, centred so that its place doesn't matter.

    Without landmarks only the hand's x and y are known, and the other features are 0.
    """
    track = acting_hand(track)
    if frames := hand_frames(track):
        values = frames.values
        travel = frames.travel
    else:
        xy = places(steps_of(track, STEP)) / USUAL_PALM
        values = np.pad(xy, [(0, 0), (0, FEATURES - 2)])
        travel = np.arange(len(values), dtype=float)
    motion = points_at(values, np.linspace(0, 1, POINTS), travel)
    motion[:, PLACE:TIPS] -= motion[:, PLACE:TIPS].mean(axis=0)
    return motion
