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
from spotting.vocabulary.supergestures import Match, Part, learn_parts

# What is known of a pair of an inner and an outer gesture. From LEARNED on, the pair is on a supergesture list.
NEVER = 0  # the outer gesture never contains the inner one
UNLISTED = 1  # the pair is on no list, but a measured containment counts
LEARNED = 2  # the pair was learned from the takes
GIVEN = 3  # the user entered the pair

MIN_DURATION_RATIO = 1.2  # a path must last more than so many times as long as one that it contains
MAX_COST_RATIO = 2.0  # a path may cost up to so many times as much as one that it contains, however much longer it is
NEGLIGIBLE_COST = 0.02  # frame heights for each model frame; lower costs differ by chance
CLEAR_COST_SHARE = 0.8  # a part is learned below this share of the threshold, and of the reverse match's cost
PROPER_PART = 0.65  # the largest share of a supergesture's take that is a part; a gesture on more is only similar


class Relations(NamedTuple):
    """Which gestures may contain which, in a form that kernels can take."""

    kinds: NDArray[np.int8]  # NEVER, UNLISTED, LEARNED or GIVEN, by inner and outer gesture
    measured: bool  # whether containment is measured; if not, the lists alone decide, as in the paper
    negligible: float  # NEGLIGIBLE_COST as a share of the threshold


@kernel
def containment_cost_limit(relations: Relations, outer: int, inner: CompletePath, times_as_long: float) -> float:
    """Return the cost, as a share of the threshold, below which a path of the `outer` gesture overrules `inner`.

    A longer path may cost more, since it explains more of the motion.
    """
    kind = relations.kinds[inner.gesture, outer]
    if kind == NEVER:
        return 0.0
    if kind == GIVEN or not relations.measured:
        return 1.0
    inner_cost = max(inner.cost, relations.negligible)
    cost_ratio = min(times_as_long, MAX_COST_RATIO)
    return min(inner_cost * cost_ratio, 1.0)


@kernel
def contains(relations: Relations, outer: CompletePath, inner: CompletePath) -> bool:
    """Return whether the path `outer` counts as a supergesture of the path `inner`.

    A model can also match its subgesture's motion alone, by squeezing the rest into a few frames. So with
    `relations.measured`, the outer path must overlap the inner one and last clearly longer.
    """
    times_as_long = (outer.end - outer.start) / (inner.end - inner.start)
    overlaps = outer.start <= inner.end and inner.start <= outer.end
    if relations.measured and not (overlaps and times_as_long > MIN_DURATION_RATIO):
        return False
    return outer.cost < containment_cost_limit(relations, outer.gesture, inner, times_as_long)


def no_relations(gesture_count: int) -> Relations:
    """Return relations in which no gesture contains another, for the methods without subgesture reasoning."""
    return Relations(np.full((gesture_count, gesture_count), NEVER, np.int8), measured=False, negligible=0.0)


def make_relations(
    gestures: Sequence[str], lists: Collection[Pair], chosen: Mapping[Pair, bool], measured: bool, threshold: float
) -> Relations:
    """Return the relations for the pairs on the `lists`, overruled by those that the user has `chosen` or removed.

    Three takes show only some of the pairs that occur, so a measured containment needn't be on a list.
    """
    kinds = np.full((len(gestures), len(gestures)), UNLISTED if measured else NEVER, np.int8)
    numbers = {gesture: number for number, gesture in enumerate(gestures)}
    known = dict.fromkeys(lists, LEARNED)
    for pair, is_listed in chosen.items():
        known[pair] = GIVEN if is_listed else NEVER
    for (inner, outer), kind in known.items():
        if inner in numbers and outer in numbers:
            kinds[numbers[inner], numbers[outer]] = kind
    np.fill_diagonal(kinds, NEVER)
    return Relations(kinds, measured, NEGLIGIBLE_COST / threshold)


def learn_lists(vocabulary: Vocabulary, models: Models, table: Table, direction_frames: int) -> dict[Pair, Part]:
    """Section 5: return the (inner, outer) pairs of the supergesture lists, and where each inner gesture lies.

    A gesture lies inside another if it fires on a part of a take of the other, and at a clearly lower cost than the
    other does on any take of the first.
    """
    names = list(vocabulary.gestures)
    shortlist = Shortlist([model.points for model in models.described], anchored=True)

    @functools.cache
    def matches_in(take: Track) -> list[Match]:
        frames = frames_of(take, direction_frames)
        nearest = shortlist.inside(places(frames))
        small_table = make_table(models.only(nearest), table.gestures[nearest], table.limits[nearest], pruned=True)
        return [(names[path.gesture], path.start, path.end, path.cost) for path in firings(small_table, frames)]

    # Costs are shares of the threshold, so 1.0 stands for a gesture that doesn't fire.
    least_costs: dict[Pair, float] = {}
    for outer, _, take in vocabulary.takes():
        for inner, _start, _end, cost in matches_in(take):
            least_costs[inner, outer] = min(cost, least_costs.get((inner, outer), 1.0))
    clear_parts = {}
    for (inner, outer), part in learn_parts(vocabulary, matches_in, PROPER_PART).items():
        reverse_cost = least_costs.get((outer, inner), 1.0)
        if part.distance < CLEAR_COST_SHARE * reverse_cost:
            clear_parts[inner, outer] = part
    return clear_parts
