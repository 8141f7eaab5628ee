"""Plays a vocabulary's own takes to its real spotter."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import NamedTuple

from spotting.design import Design
from spotting.spotters.base import Spotter, spot
from spotting.track import Sample, Side, Track, by_frame

REST_S = 0.6  # how long the hand rests after a take; it rests half as long before it
REST_FPS = 30  # of the samples that are made up for those rests
FOLDS = 4  # the number of spotters in the leave-one-out test, each of which isn't taught some of the takes
BUDGET = 40_000  # caps the takes that are played times all takes, so a large vocabulary is only sampled
LEAST_PLAYED = 30  # the budget always allows this many takes to be played

TakeKey = tuple[str, str]  # a gesture's name, and the name of one of its takes


class Playback(NamedTuple):
    """What a spotter made of one take that was played to it."""

    fired: list[str]  # the names of the gestures that it reported, in order
    leads: Mapping[str, float]  # by how much each gesture's trace passed the threshold at best; below 0 if it never did


def with_rests(take: Track, after_s: float = REST_S, side: Side | None = None) -> list[Sample]:
    """Return the take's samples as if the hands had been still for a moment before it, and stayed where it ends.

    If the take is of one hand, that hand is given the `side`.
    """
    frames = list(by_frame(take.seen()))
    if not take.has_several_hands:
        frames = [[sample._replace(side=side)] for [sample] in frames]
    samples = []
    for frames_before in range(round(REST_FPS * REST_S) // 2, 0, -1):
        samples += _shifted(frames[0], -frames_before / REST_FPS)
    samples += itertools.chain.from_iterable(frames)
    for frames_after in range(1, round(REST_FPS * after_s)):
        samples += _shifted(frames[-1], frames_after / REST_FPS)
    return samples


def _shifted(frame: list[Sample], seconds: float) -> list[Sample]:
    return [sample._replace(t=sample.t + seconds) for sample in frame]


def fired_by(design: Design, take: Track, side: Side | None = None) -> list[str]:
    """Return the gestures that the design's spotter reports when the take is played to it."""
    return [found.gesture for found in spot(design.spotter(), with_rests(take, side=side))]


def still_fired_by(design: Design, negative: Track) -> list[str]:
    """Return the gestures that a negative example still fires. Its hands are played as the sides that they were."""
    [last_sample] = negative.seen()[-1:]
    return fired_by(design, negative, side=last_sample.side)


def play(design: Design, takes: Mapping[TakeKey, Track], with_leads: bool = True) -> dict[TakeKey, Playback]:
    """Play each take to the design's spotter, as the hand that its gesture needs, and return what came of each.

    Reading the traces takes a third of the time, so the leads are left empty unless they are wanted.
    """
    spotter = design.spotter()
    sides = {gesture.name: gesture.side for gesture in design.gestures}
    playbacks = {}
    for (gesture, name), take in takes.items():
        is_used = gesture not in spotter.legend.unused
        samples = with_rests(take, side=sides.get(gesture)) if is_used else []
        playbacks[gesture, name] = (
            _play_samples(spotter, samples) if with_leads else _play_without_leads(spotter, samples)
        )
    return playbacks


def _play_without_leads(spotter: Spotter, samples: list[Sample]) -> Playback:
    return Playback([found.gesture for found in spot(spotter, samples)], leads={})


def _play_samples(spotter: Spotter, samples: list[Sample]) -> Playback:
    """Play the samples as a stream of their own, and note each gesture's best lead on the way."""
    sign = 1 if spotter.legend.fires_above else -1
    detections = []
    leads: dict[str, float] = {}
    for frame in by_frame(samples):
        detections += spotter.update(frame)
        snapshot = spotter.snapshot()
        for gesture, trace in snapshot.traces.items():
            lead = sign * (trace - snapshot.threshold)
            leads[gesture] = max(leads.get(gesture, -math.inf), lead)
    detections += spotter.flush()
    return Playback([found.gesture for found in detections], leads)


def takes_to_play(design: Design) -> dict[TakeKey, Track]:
    """Return the takes in use, or an evenly spaced sample of them if playing all would exceed the BUDGET."""
    takes = design.vocabulary().takes()
    most_played = max(BUDGET // len(takes), LEAST_PLAYED)
    step = math.ceil(len(takes) / most_played)
    return {(gesture, name): take for gesture, name, take in takes[::step]}


def play_left_out(design: Design, takes: Mapping[TakeKey, Track]) -> dict[TakeKey, Playback]:
    """Play each take to a spotter that wasn't taught it. A gesture's only take can't be left out, and is skipped."""
    can_be_left_out = {gesture.name for gesture in design.gestures if sum(take.enabled for take in gesture.takes) > 1}
    # Each fold leaves out few takes of a gesture. If only one of each is played, one fold is enough.
    folds: dict[int, dict[TakeKey, Track]] = defaultdict(dict)
    played = Counter[str]()
    for (gesture, name), take in takes.items():
        if gesture in can_be_left_out:
            folds[played[gesture] % FOLDS][gesture, name] = take
            played[gesture] += 1
    playbacks: dict[TakeKey, Playback] = {}
    for left_out in folds.values():
        playbacks |= play(_without_takes(design, left_out), left_out, with_leads=False)
    return playbacks


def _without_takes(design: Design, left_out: Container[TakeKey]) -> Design:
    gestures = []
    for gesture in design.gestures:
        kept = [take for take in gesture.takes if (gesture.name, take.name) not in left_out]
        gestures.append(replace(gesture, takes=kept))
    return replace(design, gestures=gestures)
