"""Turns the people of a folder of labelled tracks into frames, and adds the starters and made-up people."""

from collections import Counter
from dataclasses import replace

import numpy as np

from benchmarks import corpus, synthetic_hands
from spotting.formats import labels as labelled
from spotting.formats.labels import IGNORE
from spotting.motion.cutting import trimmed
from spotting.motion.hands import FRAME_S
from spotting.motion.seats import split_by_hand
from spotting.spotters.shape.learned.frames import landmark_frames
from spotting.track import Track
from spotting.vocabulary.kinds import read_gesture
from spotting.vocabulary.starters import starter
from training.hands import Label, Person, Stream, without_partner

STARTERS = ["basics", "fingers", "poses", "swipes", "two_hands"]
STARTER_TASK = "starters"
SYNTHETIC_TASK = "synthetic"


def people_of(recorded, synthetic_count):
    """Return the people to train on, as frames: the recorded ones, one for each starter, and so many made-up ones."""
    starters = [corpus.Person(STARTER_TASK, name, _starter_takes(name), []) for name in STARTERS]
    poses = _poses_by_task(recorded)
    people = [_person_as_frames(person, poses[person.task]) for person in recorded]
    synthetic = [synthetic_hands.person(seed) for seed in range(synthetic_count)]
    for person in starters + synthetic:  # each has a vocabulary of their own, and so their own poses
        own_poses = _poses_by_task([person])[person.task]
        people.append(_person_as_frames(person, own_poses))
    return people


def _starter_takes(name):
    """Return a starter's takes, as a list for each gesture."""
    return {gesture: list(takes.values()) for gesture, takes in starter(name).gestures.items()}


def with_streams(person):
    """Return a person who has only clips, each of one gesture, with one labelled stream in their place.

    The clips are laid end to end, with a second between them. What lies round each gesture is labelled IGNORE.
    """
    samples = []
    labels = []
    now = 0.0
    for gesture, clips in person.takes.items():
        reading = read_gesture(_numbered(map(trimmed, clips)))
        for clip, take in zip(clips, reading.takes.values(), strict=True):
            clip = clip.seen()
            shown = take.shown().seen()
            start, end = (shown.t[[0, -1]] - clip.t[0] + now).tolist()
            samples.extend(replace(clip, t=clip.t - clip.t[0] + now))
            lacks_hold = reading.kind == "pose" and not take.hold
            is_usable = take.frames is not None and not lacks_hold
            clip_labels = [
                labelled.Label(IGNORE, now, start - 0.2),
                labelled.Label(gesture if is_usable else IGNORE, start, end),
                labelled.Label(IGNORE, end, now + clip.duration),
            ]
            labels += [label for label in clip_labels if label.start < label.end]
            now += clip.duration + 1
    return replace(person, takes={}, streams=[labelled.Recording("clips", Track.of(samples), labels)])


def _numbered(takes):
    """Return the takes as the mapping that `read_gesture` wants, with numbers for their names."""
    return dict(enumerate(takes))


def _poses_by_task(people):
    """Return for each task the gestures that most of its people hold as a pose."""
    votes = {person.task: Counter() for person in people}
    for person in people:
        gestures = person.takes if person.takes else _takes_from_first_stream(person)
        for gesture, takes in gestures.items():
            is_pose = read_gesture(_numbered(takes)).kind == "pose"
            votes[person.task][gesture] += 1 if is_pose else -1
    poses = {}
    for task, task_votes in votes.items():
        poses[task] = frozenset(gesture for gesture, vote in task_votes.items() if vote > 0)
    return poses


def _takes_from_first_stream(person):
    """Return up to three labelled spans of each gesture in a person's first stream, to stand in for takes."""
    takes = {}
    for stream in person.streams[:1]:
        for label in stream.labels:
            span = stream.track.between(label.start, label.end).seen()
            if label.gesture != IGNORE and len(span) > 5 and len(takes.get(label.gesture, [])) < 3:
                takes.setdefault(label.gesture, []).append(span)
    return takes


def _person_as_frames(person, poses):
    """Return a person of the corpus with frames in place of tracks. Takes without landmarks are left out."""
    takes = {}
    for gesture, tracks in person.takes.items():
        kind = "pose" if gesture in poses else None
        reading = read_gesture(_numbered(map(trimmed, tracks)), kind)
        for take in reading.takes.values():
            if take.frames:
                hands = [hand for hand in (take.shown(), take.partner) if hand]
                takes.setdefault(gesture, []).append(_frames_of_two_hands(hands))
    streams = [_stream_as_frames(recording) for recording in person.streams]
    return Person(person.task, person.name, takes, streams, poses)


def _stream_as_frames(recording):
    """Return the stream of the two hands that are seen most in a recording, with its labels counted in frames."""
    first, last = recording.track.t[[0, -1]]
    hands = sorted(split_by_hand(recording.track), key=lambda hand: -hand.has_landmarks.sum())
    labels = [
        Label(name, round((start - first) / FRAME_S), round((end - first) / FRAME_S))
        for name, start, end in recording.labels
    ]
    return Stream(_frames_of_two_hands(hands[:2], np.arange(first, last, FRAME_S)), labels)


def _frames_of_two_hands(hands, times=None):
    """Return the frames of one or two hands' tracks. A single hand gets a partner that is never seen."""
    frames = landmark_frames(hands, times)
    return frames if len(hands) > 1 else without_partner(frames[:, 0])
