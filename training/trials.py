"""Grades weights with the default method itself, on people who teach and perform as they do in the benchmark."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.judging import judged
from spotting.formats.labels import IGNORE
from spotting.vocabulary.starters import STARTERS, starter

STARTERS_IN_TALK = ["basics", "swipes"]  # the vocabularies that are tried on people who only talk


class Trial(NamedTuple):
    """One vocabulary, played some streams. The grades of trials with the same title are added up."""

    title: str
    person: corpus.Person  # with the takes that are taught, and the streams that are played


def trials_of(people):
    """Yield all the trials that these people's takes and streams allow."""
    by_task = defaultdict(list)
    for person in people:
        by_task[person.task].append(person)
    talkers = [person for person in people if person.only_talks]
    for task, task_people in by_task.items():
        for index, person in enumerate(task_people):
            if person.only_talks:
                for name in STARTERS_IN_TALK:
                    yield Trial(f"{task}, with {name}", _with_starter(person, name))
            elif task in STARTERS and not person.takes and len(person.streams) == 1:
                # They have no other stream to cut takes from, but the task is named after a starter.
                yield Trial(task, _with_starter(person, task))
            else:
                next_person = task_people[(index + 1) % len(task_people)]
                yield from _trials_of_one(person, next_person, talkers)


def report(people, weights):
    """Print a line of grades for each kind of trial. With None for `weights`, the shipped ones are graded."""
    grades = defaultdict(list)
    for title, person in trials_of(people):
        grades[title].append(judged(person, weights))
    for title, parts in sorted(grades.items()):
        print(f"{title:26}", corpus.summary(parts), flush=True)


def _trials_of_one(person, other, talkers):
    """Yield a person's trials: their streams with their own takes and with the `other`'s, and their takes in talk."""
    # Without takes of their own, each stream is tried alone, with takes that are cut from the other streams.
    stream_groups = [person.streams] if person.takes else [[stream] for stream in person.streams]
    for streams in stream_groups:
        for count, title in [(3, person.task), (1, f"{person.task}, one take")]:
            takes = _takes_of(person, count, except_stream=streams[0])
            yield Trial(title, replace(person, takes=takes, streams=streams))
    if other is not person:
        yield Trial(f"{person.task}, another's takes", replace(person, takes=_takes_of(other)))
    for talker in talkers:
        if talker.name == person.name or (person.takes and talker.has_several_hands):
            yield Trial(f"{person.task}, in {talker.task}", replace(talker, takes=_takes_of(person)))


def _takes_of(person, count=3, except_stream=None):
    """Return up to `count` takes of each gesture: the person's own, or else takes cut from their streams."""
    all_takes = person.takes if person.takes else _takes_from_labels(person, except_stream)
    return {gesture: takes[:count] for gesture, takes in all_takes.items()}


def _takes_from_labels(person, except_stream):
    """Return, by gesture, the labelled spans of a person's streams in which a hand is mostly seen."""
    takes = defaultdict(list)
    for stream in person.streams:
        if stream is except_stream:
            continue
        for gesture, start, end in stream.labels:
            take = stream.track.between(start - 1e-3, end + 1e-3)
            if gesture != IGNORE and 2 * len(take.seen()) > len(take):
                takes[gesture].append(take)
    return takes


def _with_starter(person, name):
    """Return the person with this starter's takes in place of their own."""
    return replace(person, takes={gesture: list(takes.values()) for gesture, takes in starter(name).gestures.items()})
