"""Plays a vocabulary's own takes to its real spotter."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from spotting.design import Design
from spotting.spotters.base import spot
from spotting.track import Sample, Side, Track, by_frame

REST_S = 0.6  # before and after a take
FOLDS = 4  # spotters that are made, each without some of the takes
# the takes that are played, times all takes; so a large vocabulary is sampled
BUDGET = 40_000
LEAST_PLAYED = 30

Place = tuple[str, str]  # a gesture's name, and one of its takes'


class Trial(NamedTuple):
    fired: list[str]
    leads: Mapping[str, float]  # by how much each gesture's trace passed the threshold, at best


def with_rests(take: Track, after_s: float = REST_S, side: Side | None = None) -> list[Sample]:
    """As if the hands had been still for a moment before it, and stayed where it ends. A lone one gets the `side`."""
    frames = list(by_frame(take.seen()))
    if not take.has_several_hands:
        frames = [[sample._replace(side=side)] for [sample] in frames]
    before = [one._replace(t=one.t - n / 30) for n in range(round(30 * REST_S) // 2, 0, -1) for one in frames[0]]
    after = [one._replace(t=one.t + n / 30) for n in range(1, round(30 * after_s)) for one in frames[-1]]
    return [*before, *itertools.chain.from_iterable(frames), *after]


def fired_by(design: Design, take: Track, side: Side | None = None) -> list[str]:
    return [found.gesture for found in spot(design.spotter(), with_rests(take, side=side))]


def still_fired_by(design: Design, negative: Track) -> list[str]:
    """Its hands are played as the sides that they were."""
    return fired_by(design, negative, side=next(iter(negative.seen()[-1:])).side)


def play(design: Design, takes: Mapping[Place, Track]) -> dict[Place, Trial]:
    spotter = design.spotter()
    trials = {}
    sides = {gesture.name: gesture.side for gesture in design.gestures}
    sign = 1 if spotter.legend.fires_above else -1
    for place, take in takes.items():
        found = []
        leads = dict[str, float]()
        is_used = place[0] not in spotter.legend.unused
        for frame in by_frame(with_rests(take, side=sides.get(place[0])) if is_used else []):
            found += spotter.update(frame)
            snapshot = spotter.snapshot()
            for gesture, value in snapshot.traces.items():
                leads[gesture] = max(leads.get(gesture, -math.inf), sign * (value - snapshot.threshold))
        trials[place] = Trial([one.gesture for one in found + spotter.flush()], leads)
    return trials


def sampled(design: Design) -> dict[Place, Track]:
    takes = design.vocabulary().takes()
    every = math.ceil(len(takes) / max(BUDGET // len(takes), LEAST_PLAYED))
    return {(gesture, name): take for gesture, name, take in takes[::every]}


def left_out(design: Design, takes: Mapping[Place, Track]) -> dict[Place, Trial]:
    """Each take that has siblings, played to a spotter that wasn't taught it."""
    siblings = {gesture.name: list(gesture.in_use()) for gesture in design.gestures}
    trials: dict[Place, Trial] = {}
    for fold in range(FOLDS):
        tested = {
            (g, name): t
            for (g, name), t in takes.items()
            if len(siblings[g]) > 1 and siblings[g].index(name) % FOLDS == fold
        }
        gestures = [replace(g, takes=[t for t in g.takes if (g.name, t.name) not in tested]) for g in design.gestures]
        trials |= play(replace(design, gestures=gestures), tested) if tested else {}
    return trials
