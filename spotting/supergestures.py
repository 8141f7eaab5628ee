"""Supergesture lists: which gestures lie inside which."""

import graphlib
from collections.abc import Iterable, Mapping

from spotting.errors import InputError
from spotting.vocabulary import Pair

# Section 4 of Alon et al., for the Graffiti digits.
GRAFFITI_LISTS = {"0": "9", "1": "479", "4": "25689", "5": "8", "7": "239"}


def combine(learned: Iterable[Pair], chosen: Mapping[Pair, bool]) -> set[Pair]:
    """The user's pairs, and the learned ones that are neither mutual, nor removed, nor close a cycle."""
    learned = set(learned)
    pairs = {pair for pair, listed in chosen.items() if listed}
    lists = as_lists(pairs)
    for inner, outer in sorted(learned - set(chosen)):
        if (outer, inner) not in learned and not _leads(lists, outer, inner):
            pairs.add((inner, outer))
            lists.setdefault(inner, []).append(outer)
    return pairs


def _leads(lists: Mapping[str, list[str]], start: str, goal: str) -> bool:
    reached, frontier = {start}, {start}
    while frontier and goal not in reached:
        frontier = {outer for inner in frontier for outer in lists.get(inner, [])} - reached
        reached |= frontier
    return goal in reached


def as_lists(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for inner, outer in sorted(pairs):
        lists.setdefault(inner, []).append(outer)
    return lists


def refuse_cycles(chosen: Mapping[Pair, bool]) -> None:
    try:
        graphlib.TopologicalSorter(as_lists(pair for pair, listed in chosen.items() if listed)).prepare()
    except graphlib.CycleError as error:
        raise InputError(f"that makes a cycle: {' inside '.join(reversed(error.args[1]))}") from error
