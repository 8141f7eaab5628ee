"""Grades weights on people, who teach and perform as they do in the benchmark."""

from collections import defaultdict
from typing import NamedTuple

import jax
import numpy as np

from spotting.evaluation.grades import Grades
from spotting.formats.labels import IGNORE, Label, Recording
from spotting.spotters.base import Detection
from spotting.track import Track
from training import network
from training.deciding import LET_GO, Match, decide
from training.hands import FPS, alone, filled, held, is_seen, palm_of, size_of, travel_of
from training.packing import pack_hands, pack_takes

ROOM, TAKE_FRAMES = 96, 128
PIECE, PAST = 1536, 256  # frames of a stream that are matched at once, and how many of them only lead in
LEAST_ODDS = -3 - LET_GO
# A second hand is part of a take if it is seen in this share of it, and moves or is within so many palm lengths.
PARTNER_SEEN, PARTNER_TRAVEL, PARTNER_NEAR = 0.4, 0.35, 2.5

_templates_of, _match = jax.jit(network.templates_of), jax.jit(network.match)


class Trial(NamedTuple):
    title: str
    takes: dict
    poses: frozenset
    streams: list


def trials_of(people):
    tasks = defaultdict(list)
    for person in people:
        tasks[person.task].append(person)
    starters = {person.name: person for person in tasks.pop("starters", [])}
    talkers = [person for person in people if person.streams and not takes_of(person)]
    for task, makers in tasks.items():
        for person, other in zip(makers, makers[1:] + makers[:1], strict=True):
            if person in talkers:
                for name in ["basics", "swipes"]:
                    yield Trial(f"{task}, with {name}", starters[name].takes, starters[name].poses, person.streams)
            elif task in starters:
                yield Trial(task, starters[task].takes, starters[task].poses, person.streams)
            else:
                yield from _trials_of_one(person, other, talkers)


def _trials_of_one(person, other, talkers):
    for streams in [person.streams] if person.takes else [[stream] for stream in person.streams]:
        yield Trial(person.task, takes_of(person, but=streams[0]), person.poses, streams)
        yield Trial(f"{person.task}, one take", takes_of(person, 1, but=streams[0]), person.poses, streams)
    if other is not person:
        yield Trial(f"{person.task}, another's takes", takes_of(other), person.poses, person.streams)
    for talker in talkers:
        if talker.name == person.name or (person.takes and talker.streams[0].hands.shape[0] > 10 * 60 * FPS):
            yield Trial(f"{person.task}, in {talker.task}", takes_of(person), person.poses, talker.streams)


def takes_of(person, shots=3, but=None):
    """Their own, or else the labelled spans of their streams."""
    takes = defaultdict(list, person.takes)
    for stream in [] if person.takes else person.streams:
        for gesture, start, end in stream.labels if stream is not but else []:
            take = stream.hands[start : end + 1]
            if gesture != IGNORE and is_seen(take).any(axis=1).sum() > max(len(take) / 2, 1):
                takes[gesture].append(take)
    return {gesture: some[:shots] for gesture, some in takes.items()}


def acting(take):
    """With the hand that does most first, and without a second that is idle."""
    travels = [travel_of(take[:, n])[-1] + is_seen(take[:, n]).mean() for n in range(2)]
    take = take[:, ::-1] if travels[1] > travels[0] else take
    apart = np.linalg.norm(palm_of(filled(take[:, 0])) - palm_of(filled(take[:, 1])), axis=-1).min()
    helps = min(travels) > PARTNER_TRAVEL * max(travels) or apart < PARTNER_NEAR * size_of(take[:, 0])
    return take if helps and is_seen(take[:, 1]).mean() > PARTNER_SEEN else alone(take[:, 0])


def matches_in(weights, trial):
    """For each stream, those of its two hands together."""
    numbered = enumerate(trial.takes.items())
    takes = [(n, acting(held(take) if name in trial.poses else take)) for n, (name, some) in numbered for take in some]
    templates = _templates_of(weights, pack_takes(takes, ROOM, TAKE_FRAMES, 2))
    gestures = np.asarray(templates.gesture)
    for stream in trial.streams:
        found = []
        for hands in (hands for hands in (stream.hands, stream.hands[:, ::-1]) if is_seen(hands[:, 0]).any()):
            packed = pack_hands(np.pad(hands, [(PAST, PIECE)] + [(0, 0)] * 3, constant_values=np.nan), 2)
            for first in range(0, len(hands), PIECE - 2 * PAST):
                matches = jax.device_get(
                    _match(weights, templates, *(part[first : first + PIECE] for part in packed))[1]
                )
                for end, nth in np.argwhere(matches.odds[PAST:-PAST] > LEAST_ODDS).tolist():
                    take, start, odds, more = (part[PAST + end, nth].item() for part in matches)
                    found.append(Match(first + end, first + start - PAST, gestures[take], odds, more))
        yield sorted(match for match in found if match.gesture >= 0)


def grade(trials, found, threshold):
    """By title. `found` has the matches of each trial."""
    grades = defaultdict(Grades)
    for trial, matches in zip(trials, found, strict=True):
        names = list(trial.takes)
        for stream, some in zip(trial.streams, matches, strict=True):
            near = [match for match in some if match.odds > threshold - LET_GO]
            detections = [
                Detection(names[match.gesture], match.start / FPS, match.end / FPS, at / FPS, 1)
                for match, at in decide(near, threshold)
            ]
            grades[trial.title].add(_recording_of(stream), detections, trial.poses)
    return grades


def _recording_of(stream):
    """Grading asks only how long it is, and whether it has landmarks."""
    ends = Track.from_landmarks(np.full((2, 21, 3), 0.5), fps=2)
    track = Track(np.array([0, len(stream.hands) / FPS]), ends.xy, ends.size, ends.hand, ends.landmarks)
    return Recording("", track, [Label(name, start / FPS, end / FPS) for name, start, end in stream.labels])


def report(weights, people, thresholds):
    trials = list(trials_of(people))
    found = [list(matches_in(weights, trial)) for trial in trials]
    lines = defaultdict(list)
    for threshold in thresholds:
        for title, grades in grade(trials, found, threshold).items():
            figures = grades.figures()
            form = "F1 {f1:.3f}, delay {delay_p50:.2f} s" if grades.correct else "{false_per_min:.2f} false a minute"
            lines[title].append(form.format(**figures))
    for title, cells in sorted(lines.items()):
        print(f"{title:26}", *cells, sep=" | ", flush=True)
