"""What teaching makes of a gesture's takes so far, and of a new one."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

from spotting.advice.trials import play
from spotting.design import Design
from spotting.motion.holds import look
from spotting.motion.teaching import Expected
from spotting.track import Track
from spotting.vocabulary import Kind, Vocabulary
from spotting.vocabulary.kinds import read

COMPARED = 10  # of the earlier takes
UNLIKE = -9.0  # log odds from the threshold; a take that the earlier ones leave so far short is not of their gesture


@dataclass(frozen=True)
class Review:
    kind: Kind  # which the take is taken as
    doubt: str  # how it disagrees with the earlier takes, if it does


def expected_of(earlier: Mapping[str, Track], chosen: Kind | None) -> Expected:
    if not earlier:
        return Expected(chosen and chosen == "pose")
    reading = read(_some(earlier), chosen)
    looks = [look(take.frames, take.hold) for take in reading.takes.values() if take.frames and take.hold]
    return Expected(reading.kind == "pose", looks)


def review(take: Track, earlier: Mapping[str, Track], chosen: Kind | None) -> Review:
    """`chosen` is the gesture's kind, if its user has said."""
    alone = read({"": take}).kind
    if not earlier:
        return Review(read({"": take}, chosen).kind, "")
    theirs = read(_some(earlier), chosen).kind
    design = Design.of(Vocabulary({"": _some(earlier)}, kinds={"": chosen} if chosen else {}))
    [trial] = play(design, {("", ""): take}).values()
    if (alone == "pose") != (theirs == "pose") and not (chosen and trial.fired):
        return Review(alone, f"This take is a {alone}, and the earlier ones show a {theirs}.")
    is_unlike = not trial.fired and trial.leads.get("", -math.inf) < UNLIKE
    return Review(theirs, "This take is unlike the earlier ones." if is_unlike else "")


def _some(takes: Mapping[str, Track]) -> dict[str, Track]:
    return dict(itertools.islice(takes.items(), COMPARED))
