"""Says what to expect of a gesture's next take while it is taught, and whether a new take agrees with the others."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from spotting.advice.playback import play
from spotting.design import Design
from spotting.motion.holds import look
from spotting.motion.teaching import Expected
from spotting.track import Track
from spotting.vocabulary import Kind, Vocabulary
from spotting.vocabulary.kinds import read_gesture

MAX_COMPARED = 10  # a new take is compared with only the first few of the earlier ones
UNLIKE = -9.0  # log odds from the threshold; a take that scores less against the earlier ones is not of their gesture
UNNAMED = ""  # stands for the name of the gesture and of its new take, which don't matter here


@dataclass(frozen=True)
class Review:
    """The kind of gesture that a new take shows, and any doubt that it belongs with the earlier takes."""

    kind: Kind
    doubt: str  # how the take disagrees with the earlier ones, or empty if it doesn't


def expected_of(earlier: Mapping[str, Track], chosen: Kind | None) -> Expected:
    """Return what is known of a gesture's next take, from its earlier takes and any kind that the user has chosen."""
    if not earlier:
        if not chosen:
            return Expected()
        return Expected(is_pose=chosen == "pose")
    reading = read_gesture(_first_few(earlier), chosen)
    looks = [look(take.frames, take.hold) for take in reading.takes.values() if take.frames and take.hold]
    return Expected(reading.kind == "pose", looks)


def review(take: Track, earlier: Mapping[str, Track], chosen: Kind | None) -> Review:
    """Compare a new take with its gesture's earlier takes. `chosen` is the gesture's kind, if its user has said."""
    if not earlier:
        return Review(read_gesture({UNNAMED: take}, chosen).kind, "")
    compared = _first_few(earlier)
    new_kind = read_gesture({UNNAMED: take}).kind
    earlier_kind = read_gesture(compared, chosen).kind

    # The new take is played to a spotter that knows only the earlier ones.
    kinds = {UNNAMED: chosen} if chosen else {}
    design = Design.of(Vocabulary({UNNAMED: compared}, kinds=kinds))
    [playback] = play(design, {(UNNAMED, UNNAMED): take}).values()

    only_one_is_pose = (new_kind == "pose") != (earlier_kind == "pose")
    fires_as_chosen = bool(chosen and playback.fired)
    if only_one_is_pose and not fires_as_chosen:
        return Review(new_kind, f"This take is a {new_kind}, and the earlier ones show a {earlier_kind}.")
    is_unlike = not playback.fired and playback.leads.get(UNNAMED, -math.inf) < UNLIKE
    return Review(earlier_kind, "This take is unlike the earlier ones." if is_unlike else "")


def _first_few(takes: Mapping[str, Track]) -> dict[str, Track]:
    return dict(itertools.islice(takes.items(), MAX_COMPARED))
