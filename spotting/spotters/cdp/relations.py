"""Section 3.3: when one gesture's path counts as a supergesture of another's."""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spotting.kernels import kernel
from spotting.motion.resample import frames_of
from spotting.motion.shortlist import Shortlist
from spotting.motion.steps import places
from spotting.spotters.cdp.models import Models
from spotting.spotters.cdp.table import CompletePath, Table, firings, make_table
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary
from spotting.vocabulary.supergestures import Match, combine, learn_parts

NEVER, UNLISTED, LEARNED, GIVEN = range(4)  # what is known of a pair of gestures; the last two are on a list
LONGER = 1.2  # times as long as the path that it contains, at least
MOST_CREDIT = 2.0  # times that path's cost, however much longer it is
NEGLIGIBLE = 0.02  # frame heights for each model frame; lower costs differ by chance
CLEARLY = 0.8  # the share of the threshold, and of the reverse match's cost, below which a part is learned
PROPER_PART = 0.65  # of a supergesture's take; a gesture that fires on more of it is only similar


class Relations(NamedTuple):
    kinds: NDArray[np.int8]  # by inner and outer gesture
    measured: bool  # or else the lists alone decide, as in the paper
    negligible: float  # as a share of the threshold


@kernel
def affordable(relations: Relations, outer: int, inner: CompletePath, times_as_long: float) -> float:
    """The cost below which a path of the `outer` gesture overrules this one: more, as it explains more motion."""
    kind = relations.kinds[inner.gesture, outer]
    if kind == NEVER:
        return 0.0
    if kind == GIVEN or not relations.measured:
        return 1.0
    return min(max(inner.cost, relations.negligible) * min(times_as_long, MOST_CREDIT), 1.0)


@kernel
def contains(relations: Relations, outer: CompletePath, inner: CompletePath) -> bool:
    """A model can match its subgesture's motion too, by squeezing the rest into a few frames. So we measure."""
    times_as_long = (outer.end - outer.start) / (inner.end - inner.start)
    overlaps = outer.start <= inner.end and inner.start <= outer.end
    if relations.measured and not (overlaps and times_as_long > LONGER):
        return False
    return outer.cost < affordable(relations, outer.gesture, inner, times_as_long)


def no_relations(gestures: int) -> Relations:
    return Relations(np.full((gestures, gestures), NEVER, np.int8), measured=False, negligible=0.0)


def make_relations(
    gestures: Sequence[str], lists: Collection[Pair], chosen: Mapping[Pair, bool], measured: bool, threshold: float
) -> Relations:
    """Three takes show only some of the pairs that occur, so a measured containment needn't be on a list."""
    kinds = np.full((len(gestures), len(gestures)), UNLISTED if measured else NEVER, np.int8)
    numbers = {gesture: n for n, gesture in enumerate(gestures)}
    known = dict.fromkeys(lists, LEARNED) | {pair: GIVEN if listed else NEVER for pair, listed in chosen.items()}
    for (inner, outer), kind in known.items():
        if inner in numbers and outer in numbers:
            kinds[numbers[inner], numbers[outer]] = kind
    np.fill_diagonal(kinds, NEVER)
    return Relations(kinds, measured, NEGLIGIBLE / threshold)


def learn_lists(vocabulary: Vocabulary, models: Models, table: Table, direction_frames: int) -> set[Pair]:
    """A gesture lies inside another if it fires on a part of that one's take, more clearly than that one on its own."""
    names = list(vocabulary.gestures)
    shortlist = Shortlist([m.points for m in models.described], anchored=True)

    @functools.cache
    def find(take: Track) -> list[Match]:
        frames = frames_of(take, direction_frames)
        chosen = shortlist.inside(places(frames))
        few = make_table(models.only(chosen), table.gestures[chosen], table.limits[chosen], pruned=True)
        return [(names[path.gesture], path.start, path.end, path.cost) for path in firings(few, frames)]

    least: dict[Pair, float] = {}
    for outer, _, take in vocabulary.takes():
        for inner, _, _, cost in find(take):
            least[inner, outer] = min(cost, least.get((inner, outer), 1.0))
    parts = learn_parts(vocabulary, find, PROPER_PART)
    clear = [(a, b) for (a, b), part in parts.items() if part.distance < CLEARLY * least.get((b, a), 1.0)]
    return combine(clear, vocabulary.pairs)
