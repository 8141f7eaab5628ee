"""Reads the people of a folder of labelled tracks, as benchmarks/corpus.py lays it out."""

from collections import Counter

import numpy as np

from benchmarks import corpus
from spotting.formats.labels import IGNORE
from spotting.motion.cutting import trimmed
from spotting.motion.seats import each_hand
from spotting.vocabulary.kinds import read
from spotting.vocabulary.starters import starter
from training.hands import FPS, Label, Person, Stream

BRIDGED_S = 0.15  # a gap between two samples of a hand
STARTERS = ["basics", "poses", "swipes"]


def load(folder, tasks=None):
    """Those whose tracks have landmarks; and the starters, as the people of the task `starters`."""
    people = [person for person in corpus.load(folder, tasks) if person.has_landmarks]
    for name in STARTERS:
        takes = {gesture: list(some.values()) for gesture, some in starter(name).gestures.items()}
        people.append(corpus.Person("starters", name, takes, []))
    poses = _poses(people)
    return [_person(person, poses[person.task]) for person in people]


def hands_of(track):
    """The two hands that are seen most."""
    times = np.arange(track.t[0], track.t[-1] + 1e-6, 1 / FPS)
    hands = np.full((len(times), 2, 21, 3), np.nan, np.float32)
    seats = sorted((hand[hand.has_landmarks] for hand in each_hand(track)), key=len, reverse=True)
    for n, hand in enumerate(hand for hand in seats[:2] if len(hand) > 1):
        after = np.searchsorted(hand.t, times).clip(1, len(hand) - 1)
        gap = np.maximum(hand.t[after] - hand.t[after - 1], 1e-6)
        share = ((times - hand.t[after - 1]) / gap).clip(0, 1)[:, None, None]
        nearest = np.minimum(abs(hand.t[after] - times), abs(hand.t[after - 1] - times))
        seen = nearest < np.where(gap < BRIDGED_S, BRIDGED_S / 2, 0.5 / FPS)
        hands[seen, n] = (hand.landmarks[after - 1] * (1 - share) + hand.landmarks[after] * share)[seen]
    return hands


def _poses(people):
    """By task, the gestures that most of their people hold."""
    votes = Counter()
    for person in people:
        for gesture, takes in (person.takes or _first_spans(person)).items():
            votes[person.task, gesture] += 1 if read(dict(enumerate(takes))).kind == "pose" else -1
    return {
        person.task: frozenset(gesture for (task, gesture), vote in votes.items() if task == person.task and vote > 0)
        for person in people
    }


def _first_spans(person):
    spans = {}
    for stream in person.streams[:1] if not person.has_several_hands else []:
        for label in stream.labels:
            span = stream.track.between(label.start, label.end).seen()
            if label.gesture != IGNORE and len(span) > 5 and len(spans.get(label.gesture, [])) < 3:
                spans.setdefault(label.gesture, []).append(span)
    return spans


def _person(person, poses):
    takes = {}
    for gesture, some in person.takes.items():
        reading = read(dict(enumerate(map(trimmed, some))), "pose" if gesture in poses else None)
        takes[gesture] = [hands_of(take.shown()) for take in reading.takes.values() if take.frames]
    streams = []
    for stream in person.streams:
        first = stream.track.t[0]
        labels = [
            Label(name, round(FPS * (start - first)), round(FPS * (end - first))) for name, start, end in stream.labels
        ]
        streams.append(Stream(hands_of(stream.track), labels))
    return Person(person.task, person.name, {name: some for name, some in takes.items() if some}, streams, poses)
