"""Plays a vocabulary's own takes to its real spotter."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from spotting.design import Design
from spotting.motion.seats import each_hand
from spotting.spotters.base import spot
from spotting.track import Sample, Side, Track

REST_S = 0.6  # before and after a take
FOLDS = 4  # spotters that are made, each without some of the takes
BUDGET, LEAST_PLAYED = 40_000, 30  # the takes that are played, times all takes; so a large vocabulary is sampled

Place = tuple[str, str]  # a gesture's name, and one of its takes'


class Trial(NamedTuple):
    fired: list[str]
    leads: Mapping[str, float]  # by how much each gesture's trace passed the threshold, at best


def with_rests(take: Track, after_s: float = REST_S, side: Side | None = None) -> list[Sample]:
    """As if the hand had been still for a moment before it, and stayed where it ends; and were of this side."""
    samples = [sample._replace(side=side) for sample in take.seen()]
    first, last = samples[0], samples[-1]
    before = [first._replace(t=first.t - n / 30) for n in range(round(30 * REST_S) // 2, 0, -1)]
    return before + samples + [last._replace(t=last.t + n / 30) for n in range(1, round(30 * after_s))]


def fired_by(design: Design, take: Track, side: Side | None = None) -> list[str]:
    return [found.gesture for found in spot(design.spotter(), with_rests(take, side=side))]


def still_fired_by(design: Design, negative: Track) -> list[str]:
    """Each of its hands is played as the side that it was."""
    spotter, hands = design.spotter(), [list(hand.seen()) for hand in each_hand(negative)]
    played = [with_rests(Track.of(hand), side=hand[-1].side) for hand in hands if hand]
    return [found.gesture for samples in played for found in spot(spotter, samples)]


def play(design: Design, takes: Mapping[Place, Track]) -> dict[Place, Trial]:
    spotter, trials = design.spotter(), {}
    sides = {gesture.name: gesture.side for gesture in design.gestures}
    sign = 1 if spotter.legend.fires_above else -1
    for place, take in takes.items():
        found, leads = [], dict[str, float]()
        for sample in with_rests(take, side=sides.get(place[0])) if place[0] not in spotter.legend.unused else []:
            found += spotter.update(sample)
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
