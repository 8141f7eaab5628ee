"""Supergesture lists, which say which gestures lie inside which.

A pair is (inner, outer), and the outer gesture is a supergesture of the inner one, as an 8 is of a 5.
"""

import graphlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from spotting.errors import InputError
from spotting.motion.resample import frames_of
from spotting.motion.steps import places
from spotting.polyline import travel_along
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary

# The supergestures of each Graffiti digit, from section 4 of Alon et al.
GRAFFITI_LISTS = {"0": "9", "1": "479", "4": "25689", "5": "8", "7": "239"}


class Part(NamedTuple):
    """Where an inner gesture lies within an outer one."""

    take: str  # the name of the outer gesture's take
    start: float  # as a share of the length of that take's path
    end: float  # as such a share too
    distance: float  # of the match; the smaller, the better


Match = tuple[str, float, float, float]  # a gesture's name, the start and end times of a match, and its distance


def learn_parts(vocabulary: Vocabulary, find: Callable[[Track], Iterable[Match]], proper: float) -> dict[Pair, Part]:
    """Return the best match of each gesture inside each other gesture that contains it.

    `find` gives the matches of all gestures within one take. A match lies inside the take if it covers less than the
    share `proper` of the length of the take's path.
    """
    parts: dict[Pair, Part] = {}
    for outer, name, take in vocabulary.takes():
        frames = frames_of(take)
        travel = travel_along(places(frames))
        for inner, start_time, end_time, distance in find(take):
            if inner == outer:
                continue
            best = parts.get((inner, outer))
            if best is not None and best.distance <= distance:
                continue
            start, end = np.interp([start_time, end_time], frames["t"], travel)
            if end - start < proper * travel[-1]:
                parts[inner, outer] = Part(name, start / travel[-1], end / travel[-1], distance)
    return parts


def combine(learned: Iterable[Pair], chosen: Mapping[Pair, bool]) -> set[Pair]:
    """Return the pairs that apply: those that the user has added, and most of the learned ones.

    A learned pair is left out if the user has removed it, if it was also learned the other way round, or if it would
    close a cycle.
    """
    learned = set(learned)
    pairs = {pair for pair, listed in chosen.items() if listed}
    lists = as_lists(pairs)
    for inner, outer in sorted(learned - set(chosen)):
        if (outer, inner) not in learned and not _is_reachable(lists, outer, inner):
            pairs.add((inner, outer))
            lists.setdefault(inner, []).append(outer)
    return pairs


def _is_reachable(lists: Mapping[str, list[str]], start: str, goal: str) -> bool:
    """Return whether `goal` can be reached from `start` by going from gestures to their supergestures."""
    reached = {start}
    frontier = {start}
    while frontier and goal not in reached:
        frontier = {outer for inner in frontier for outer in lists.get(inner, [])} - reached
        reached |= frontier
    return goal in reached


def as_lists(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    """Return each inner gesture's supergestures, in order of name."""
    lists: dict[str, list[str]] = {}
    for inner, outer in sorted(pairs):
        lists.setdefault(inner, []).append(outer)
    return lists


def refuse_cycles(chosen: Mapping[Pair, bool]) -> None:
    """Raise InputError if the pairs that the user has added would put a gesture inside itself."""
    added = [pair for pair, listed in chosen.items() if listed]
    try:
        graphlib.TopologicalSorter(as_lists(added)).prepare()
    except graphlib.CycleError as error:
        _message, cycle = error.args
        raise InputError(f"that makes a cycle: {' inside '.join(reversed(cycle))}") from error
