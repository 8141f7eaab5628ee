"""Grades weights with the default method itself, on people who teach and perform as they do in the benchmark."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.judging import judged
from spotting.formats.labels import IGNORE
from spotting.vocabulary.starters import STARTERS, starter

STARTERS_IN_TALK = ["basics", "swipes"]


class Trial(NamedTuple):
    title: str
    person: corpus.Person  # with the takes that are taught, and the streams that are played


def trials_of(people):
    tasks = defaultdict(list)
    for person in people:
        tasks[person.task].append(person)
    for task, makers in tasks.items():
        for person, other in zip(makers, makers[1:] + makers[:1], strict=True):
            if person.only_talks:
                yield from (Trial(f"{task}, with {name}", _with_starter(person, name)) for name in STARTERS_IN_TALK)
            elif task in STARTERS and not person.takes and len(person.streams) == 1:
                yield Trial(task, _with_starter(person, task))
            else:
                yield from _trials_of_one(person, other, [talker for talker in people if talker.only_talks])


def report(people, weights):
    grades = defaultdict(list)
    for title, person in trials_of(people):
        grades[title].append(judged(person, weights))
    for title, parts in sorted(grades.items()):
        print(f"{title:26}", corpus.summary(parts), flush=True)


def _trials_of_one(person, other, talkers):
    for streams in [person.streams] if person.takes else [[stream] for stream in person.streams]:
        for shots, title in [(3, person.task), (1, f"{person.task}, one take")]:
            yield Trial(title, replace(person, takes=takes_of(person, shots, but=streams[0]), streams=streams))
    if other is not person:
        yield Trial(f"{person.task}, another's takes", replace(person, takes=takes_of(other)))
    for talker in talkers:
        if talker.name == person.name or (person.takes and talker.has_several_hands):
            yield Trial(f"{person.task}, in {talker.task}", replace(talker, takes=takes_of(person)))


def takes_of(person, shots=3, but=None):
    """Their own, or else the labelled spans of their streams in which a hand is mostly seen."""
    takes = defaultdict(list, person.takes)
    for stream in [] if person.takes else person.streams:
        for gesture, start, end in stream.labels if stream is not but else []:
            take = stream.track.between(start - 1e-3, end + 1e-3)
            if gesture != IGNORE and 2 * len(take.seen()) > len(take):
                takes[gesture].append(take)
    return {gesture: some[:shots] for gesture, some in takes.items()}


def _with_starter(person, name):
    return replace(person, takes={gesture: list(some.values()) for gesture, some in starter(name).gestures.items()})
