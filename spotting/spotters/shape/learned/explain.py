"""Says why a match scored too low, by putting one thing of the take's in place of the hand's and matching again."""

import numpy as np

from spotting.arrays import Ints, Singles
from spotting.kernels import one_thread
from spotting.spotters.shape.learned.frames import is_seen, palm_centre, size_of
from spotting.spotters.shape.learned.matcher import TemplateIndex, learned_matches_in
from spotting.spotters.shape.learned.penalties import penalised
from spotting.spotters.shape.learned.templates import Example

CLEAR_GAIN = 1.5  # log odds; without a cause that is worth this much, there is none to name
NOTABLE_LOG_RATIO = np.log(1.7)  # sizes or durations that differ by more are worth naming
NO_MATCH_ODDS = -20  # the log odds of frames in which the gesture isn't found


def explain(search: TemplateIndex, take: int, example: Example, frames: Singles, path: Ints) -> str:
    """Return, in words for the user, the likeliest reason why a match of this take fell short.

    `frames` are the match's, with some before and after. `path` has the index in them of each row's frame.
    """
    # Warp the take, so that it has a frame for each of `frames`.
    taught_path = np.append(0, search.templates.gaps[take].cumsum())
    first_seen = is_seen(example.frames[:, 0]).argmax()
    take_frames = example.frames[first_seen:]
    places = np.interp(np.arange(len(frames)), path, taught_path).round().astype(int)
    taught = take_frames[places.clip(max=len(take_frames) - 1)]
    if example.hands > 1 and is_seen(frames[path, 1]).mean() < 0.5:
        return "the second hand wasn't seen"

    corrections = _corrections(frames, taught[:, 0], path)
    if not example.is_pose:
        slowness = np.log((path[-1] - path[0] + 1) / (taught_path[-1] + 1))
        if abs(slowness) > NOTABLE_LOG_RATIO:
            at_taught_pace = np.arange(0, len(frames) - 1, np.exp(slowness)).round().astype(int)
            wrong_pace = "much slower than taught" if slowness > 0 else "much quicker than taught"
            corrections[wrong_pace] = frames[at_taught_pace]
    with one_thread():
        actual_odds = _best_odds(frames, example.gesture, search)
        gains = {
            cause: _best_odds(corrected, example.gesture, search) - actual_odds
            for cause, corrected in corrections.items()
        }
    cause = max(gains, key=lambda cause: gains[cause])
    return cause if gains[cause] > CLEAR_GAIN else "it differs from what was taught in several ways"


def _best_odds(frames: Singles, gesture: int, search: TemplateIndex) -> float:
    """Return the log odds of a gesture's best match in these frames."""
    gestures = search.templates.gesture
    found = [penalised(matches, search.templates) for matches in learned_matches_in(frames, search)]
    own_odds = [matches.odds[gestures[matches.takes] == gesture] for matches in found]
    return float(np.concatenate([[NO_MATCH_ODDS], *own_odds]).max())


def _corrections(frames: Singles, taught: Singles, path: Ints) -> dict[str, Singles]:
    """Return, for each possible cause, the frames as they would be without it. `taught` has the take's hand in each."""
    hand = frames[:, 0]
    partner = frames[:, 1:]
    within = slice(path[0], path[-1] + 1)
    taught = taught * size_of(hand) / size_of(taught)
    palm = palm_centre(hand)
    taught_palm = palm_centre(taught)
    shape = hand - palm
    taught_shape = taught - taught_palm
    rotation = _best_rotation(shape[within], taught_shape[within])
    extent = np.nanstd(palm[within], axis=0).sum() + 0.1 * size_of(hand)
    taught_extent = np.nanstd(taught_palm[within], axis=0).sum() + 0.1 * size_of(hand)
    log_size_ratio = np.log(extent / taught_extent)
    if log_size_ratio > NOTABLE_LOG_RATIO:
        wrong_path = "much larger than taught"
    elif log_size_ratio < -NOTABLE_LOG_RATIO:
        wrong_path = "much smaller than taught"
    else:
        wrong_path = "the hand went another way"
    indices = np.arange(len(hand))
    corrected_hands = {
        "the fingers were held differently": palm + taught_shape @ rotation.T,
        "the hand faced another way": palm + shape @ rotation,
        wrong_path: taught_palm - np.nanmean(taught_palm - palm, axis=0) + shape,
        "it ran on from other motion; pause before you start": hand[indices.clip(min=path[0])],
        "the hand ran on at the end": hand[indices.clip(max=path[-1])],
    }
    return {
        cause: np.concatenate([corrected[:, None], partner], axis=1) for cause, corrected in corrected_hands.items()
    }


def _best_rotation(shape: Singles, taught: Singles) -> Singles:
    """Return the rotation that best lays the hand on the taught one, after Kabsch."""
    covariance = np.nan_to_num(shape).reshape(-1, 3).T @ np.nan_to_num(taught).reshape(-1, 3)
    left, _, right = np.linalg.svd(covariance)
    left[:, -1] *= np.sign(np.linalg.det(left @ right))  # so that it is no reflection
    return np.asarray(left @ right)
