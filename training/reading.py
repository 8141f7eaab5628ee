"""Turns the people of a folder of labelled tracks into frames, and adds the starters and made-up people."""

from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks import corpus, synthetic_hands
from spotting.formats import labels as labelled
from spotting.formats.labels import IGNORE
from spotting.motion.cutting import trimmed
from spotting.motion.hands import FRAME_S
from spotting.motion.seats import each_hand
from spotting.spotters.shape.learned.frames import frames_of
from spotting.track import Track
from spotting.vocabulary.kinds import read
from spotting.vocabulary.starters import starter
from training.hands import Label, Person, Stream, alone

STARTERS = ["basics", "fingers", "poses", "swipes", "two_hands"]
STARTER_TASK = "starters"
SYNTHETIC_TASK = "synthetic"


def people_of(recorded, synthetic):
    """`synthetic` says how many people are made up with the model hand."""
    starters = [
        corpus.Person(STARTER_TASK, name, {g: list(some.values()) for g, some in starter(name).gestures.items()}, [])
        for name in STARTERS
    ]
    poses = _poses(recorded)
    people = [_person(person, poses[person.task]) for person in recorded]
    return people + [_person(one, _poses([one])[one.task]) for one in starters + _synthetic(synthetic)]


def with_streams(person):
    """Of someone who has only clips, each of one gesture. They are laid end to end, with a second between."""
    samples = []
    labels = []
    now = 0.0
    for gesture, clips in person.takes.items():
        reading = read(dict(enumerate(map(trimmed, clips))))
        for clip, take in zip(clips, reading.takes.values(), strict=True):
            clip = clip.seen()
            shown = take.shown().seen()
            start, end = (shown.t[[0, -1]] - clip.t[0] + now).tolist()
            samples += replace(clip, t=clip.t - clip.t[0] + now)
            is_plain = take.frames and (reading.kind != "pose" or take.hold)
            spans = [
                (IGNORE, now, start - 0.2),
                (gesture if is_plain else IGNORE, start, end),
                (IGNORE, end, now + clip.duration),
            ]
            labels += [labelled.Label(*span) for span in spans if span[1] < span[2]]
            now += clip.duration + 1
    return replace(person, takes={}, streams=[labelled.Recording("clips", Track.of(samples), labels)])


def _synthetic(count):
    return [synthetic_hands.person(seed) for seed in range(count)]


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
    for stream in person.streams[:1]:
        for label in stream.labels:
            span = stream.track.between(label.start, label.end).seen()
            if label.gesture != IGNORE and len(span) > 5 and len(spans.get(label.gesture, [])) < 3:
                spans.setdefault(label.gesture, []).append(span)
    return spans


def _person(person, poses):
    takes = {}
    for gesture, some in person.takes.items():
        reading = read(dict(enumerate(map(trimmed, some))), "pose" if gesture in poses else None)
        shown = [[take.shown(), take.partner] for take in reading.takes.values() if take.frames]
        takes[gesture] = [_two([hand for hand in hands if hand]) for hands in shown]
    takes = {name: some for name, some in takes.items() if some}
    return Person(person.task, person.name, takes, list(map(_stream, person.streams)), poses)


def _stream(recording):
    """Of the two hands that are seen most."""
    first, last = recording.track.t[[0, -1]]
    hands = sorted(each_hand(recording.track), key=lambda hand: -hand.has_landmarks.sum())
    labels = [
        Label(name, round((start - first) / FRAME_S), round((end - first) / FRAME_S))
        for name, start, end in recording.labels
    ]
    return Stream(_two(hands[:2], np.arange(first, last, FRAME_S)), labels)


def _two(hands, times=None):
    frames = frames_of(hands, times)
    return frames if len(hands) > 1 else alone(frames[:, 0])
