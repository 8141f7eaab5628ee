"""Supergesture lists: which gestures lie inside which."""

import graphlib
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from spotting.errors import InputError
from spotting.motion.resample import frames_of
from spotting.motion.steps import places
from spotting.track import Track
from spotting.vocabulary import Pair, Vocabulary

# Section 4 of Alon et al., for the Graffiti digits.
GRAFFITI_LISTS = {"0": "9", "1": "479", "4": "25689", "5": "8", "7": "239"}


class Part(NamedTuple):
    """Where an inner gesture lies: in which take of the outer one, and between which shares of its length."""

    take: str
    start: float
    end: float
    distance: float


Match = tuple[str, float, float, float]  # a gesture, the times between which it is found, and how far off it is


def learn_parts(vocabulary: Vocabulary, find: Callable[[Track], Iterable[Match]], proper: float) -> dict[Pair, Part]:
    """A gesture lies inside another if it is found on less than a `proper` share of one of that one's takes."""
    parts: dict[Pair, Part] = {}
    for outer, name, take in vocabulary.takes():
        frames = frames_of(take)
        travel = np.append(0, np.linalg.norm(np.diff(places(frames), axis=0), axis=1).cumsum())
        for inner, began, ended, distance in find(take):
            if inner == outer or ((inner, outer) in parts and parts[inner, outer].distance <= distance):
                continue
            start, end = np.interp([began, ended], frames["t"], travel)
            if end - start < proper * travel[-1]:
                parts[inner, outer] = Part(name, start / travel[-1], end / travel[-1], distance)
    return parts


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
    reached = {start}
    frontier = {start}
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
