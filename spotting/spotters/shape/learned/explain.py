"""Says why a match scored too low, by putting one thing of the take's in place of the hand's and matching again."""

import numpy as np

from spotting.arrays import Ints, Singles
from spotting.kernels import one_thread
from spotting.spotters.shape.learned.doubts import doubted
from spotting.spotters.shape.learned.frames import is_seen, palm_of, size_of
from spotting.spotters.shape.learned.matcher import Search, matches_in
from spotting.spotters.shape.learned.templates import Example

CLEAR_GAIN = 1.5  # log odds; without a cause that is worth this much, there is none to name
TWICE = np.log(1.7)  # of the ratio of sizes or durations that is worth naming


def explain(search: Search, take: int, example: Example, frames: Singles, path: Ints) -> str:
    """`frames` are the match's with some before and after, and `path` counts in them."""
    taught_rows = np.append(0, search.templates.gaps[take].cumsum())
    shown = example.frames[is_seen(example.frames[:, 0]).argmax() :]
    taught = shown[np.interp(np.arange(len(frames)), path, taught_rows).round().astype(int).clip(max=len(shown) - 1)]
    if example.frames.shape[1] > 1 and is_seen(frames[path, 1]).mean() < 0.5:
        return "the second hand wasn't seen"

    def odds(mended: Singles) -> float:
        gestures = search.templates.gesture
        found = [doubted(matches, search.templates) for matches in matches_in(mended, search)]
        own = [matches.odds[gestures[matches.takes] == example.gesture] for matches in found]
        return float(np.concatenate([[-20], *own]).max())

    causes = _mended(frames, taught[:, 0], path)
    if not example.is_pose and abs(slowness := np.log((path[-1] - path[0] + 1) / (taught_rows[-1] + 1))) > TWICE:
        paced = np.arange(0, len(frames) - 1, np.exp(slowness)).round().astype(int)
        causes[f"much {'slower' if slowness > 0 else 'quicker'} than taught"] = frames[paced]
    with one_thread():
        as_made = odds(frames)
        gains = {cause: odds(mended) - as_made for cause, mended in causes.items()}
    cause = max(gains, key=gains.__getitem__)
    return cause if gains[cause] > CLEAR_GAIN else "it differs from what was taught in several ways"


def _mended(frames: Singles, taught: Singles, path: Ints) -> dict[str, Singles]:
    """The frames with each cause removed. `taught` has the take's hand for each of them."""
    hand = frames[:, 0]
    within = slice(path[0], path[-1] + 1)
    taught = taught * size_of(hand) / size_of(taught)
    palm = palm_of(hand)
    taught_palm = palm_of(taught)
    shape = hand - palm
    taught_shape = taught - taught_palm
    turn = _turn(shape[within], taught_shape[within])
    reach, taught_reach = (
        np.nanstd(place[within], axis=0).sum() + 0.1 * size_of(hand) for place in (palm, taught_palm)
    )
    size = np.log(reach / taught_reach)
    way = (
        f"much {'larger' if size > 0 else 'smaller'} than taught" if abs(size) > TWICE else "the hand went another way"
    )
    hands = {
        "the fingers were held differently": palm + taught_shape @ turn.T,
        "the hand faced another way": palm + shape @ turn,
        way: taught_palm - np.nanmean(taught_palm - palm, axis=0) + shape,
        "it ran on from other motion; pause before you start": hand[np.arange(len(hand)).clip(path[0])],
        "the hand ran on at the end": hand[np.arange(len(hand)).clip(max=path[-1])],
    }
    return {cause: np.concatenate([one[:, None], frames[:, 1:]], axis=1) for cause, one in hands.items()}


def _turn(shape: Singles, taught: Singles) -> Singles:
    """The rotation that best lays the hand on the taught one, after Kabsch."""
    left, _, right = np.linalg.svd(np.nan_to_num(shape).reshape(-1, 3).T @ np.nan_to_num(taught).reshape(-1, 3))
    left[:, -1] *= np.sign(np.linalg.det(left @ right))
    return np.asarray(left @ right)
