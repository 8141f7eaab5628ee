"""“I meant this one” overrules “That was wrong”, where both were said of one motion."""

import numpy as np

from spotting.arrays import Floats
from spotting.motion.acting import acting_hand
from spotting.motion.hands import FEATURES, PLACE, TIPS, hand_frames
from spotting.motion.steps import places, steps_of
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Vocabulary

POINTS = 16
STEP = 0.02  # frame heights
REPEAT = 0.25, 0.25  # a motion that is made again is within so many palm lengths, or this share of its size
APART = 2.0  # a take that was added as a correction is so many times as far from its siblings as from a repeat


def standing_negatives(vocabulary: Vocabulary) -> list[Track]:
    """All but those that repeat a take, and no other of its gesture."""
    if not vocabulary.negatives:
        return []
    gestures = [np.array([_form(take) for take in takes.values()]) for takes in vocabulary.gestures.values()]
    return [negative for negative in vocabulary.negatives if not _is_overruled(_form(negative), gestures)]


def _is_overruled(negative: Floats, gestures: list[Floats]) -> bool:
    near = max(REPEAT[0], REPEAT[1] * float(_size(negative - negative.mean(axis=0))))
    distances = (np.sort(_size(takes - negative)) for takes in gestures if len(takes) > 1)
    return any(first < near and APART * first < second for first, second, *_ in distances)


def _size(forms: Floats) -> Floats:
    return np.asarray(np.sqrt((forms**2).sum(axis=-1).mean(axis=-1)))


def _form(track: Track) -> Floats:
    """The hand's features at even steps, wherever it was. Without landmarks, only its place is known."""
    track = acting_hand(track)
    if frames := hand_frames(track):
        values = frames.values
        travel = frames.travel
    else:
        values = np.pad(places(steps_of(track, STEP)) / USUAL_PALM, [(0, 0), (0, FEATURES - 2)])
        travel = np.arange(len(values), dtype=float)
    form = np.column_stack([np.interp(np.linspace(0, travel[-1], POINTS), travel, column) for column in values.T])
    form[:, PLACE:TIPS] -= form[:, PLACE:TIPS].mean(axis=0)
    return form
