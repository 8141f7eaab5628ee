"""Reads a folder of labelled tracks, and varies it.

The folder holds TASK/PERSON/exemplars/GESTURE/N.csv, and TASK/PERSON/streams/NAME.csv with
NAME.labels.csv beside each. A stream may be gzipped.
A person without labels only talks, and is played to everyone's vocabulary.
"""

import gzip
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from spotting.evaluation.grades import Grades
from spotting.formats.labels import IGNORE, Label, Recording, parse_labels
from spotting.formats.track_csv import parse_track
from spotting.formats.tracks import read_samples
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.vocabulary import Vocabulary

CLIPS = "clips"


@dataclass(frozen=True)
class Person:
    task: str
    name: str
    takes: dict  # gesture: [Track]
    streams: list  # of Recording

    @property
    def vocabulary(self):
        return Vocabulary({g: {str(n): t for n, t in enumerate(takes)} for g, takes in self.takes.items()})

    @property
    def has_landmarks(self):
        return self.streams[0].track.has_landmarks.any()

    @property
    def has_several_hands(self):
        return any(stream.track.has_several_hands for stream in self.streams)

    @property
    def only_talks(self):
        return all(label.gesture == IGNORE for stream in self.streams for label in stream.labels)


def load(folder, tasks=None, every=1):
    """The people of these tasks; with `every=3`, every third of them."""
    people = []
    everyone = sorted(streams.parent for streams in Path(folder).glob("*/*/streams"))
    for person in [one for one in everyone if not tasks or one.parent.name in tasks][::every]:
        takes = {
            gesture.name: [parse_track(take.read_bytes()) for take in sorted(gesture.glob("*.csv"))]
            for gesture in sorted(person.glob("exemplars/*"))
        }
        streams = []
        for labels in sorted(person.glob("streams/*.labels.csv")):
            name = labels.name.removesuffix(".labels.csv")
            plain, packed = (labels.with_name(name + suffix) for suffix in (".csv", ".csv.gz"))
            track = parse_track(plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes()))
            streams.append(Recording(name, track, parse_labels(labels.read_bytes())))
        people.append(Person(person.parent.name, person.name, takes, streams))
    return people


def chosen(people, names):
    """Those who are named as TASK/PERSON, and everyone of a task of which nobody is."""
    tasks = {name.partition("/")[0] for name in names}
    return [person for person in people if person.task not in tasks or f"{person.task}/{person.name}" in names]


def load_clips(folders):
    """People who have only takes. Each folder holds one's GESTURE/N, as videos or tracks."""
    return [
        Person(
            CLIPS,
            person.name,
            {g.name: [Track.of(read_samples(f)) for f in sorted(g.iterdir())] for g in sorted(person.iterdir())},
            [],
        )
        for person in map(Path, folders)
    ]


def turn(person, take, shots):
    """Of a person's three clips of each gesture, this one teaches alone, or is tested on the other two."""
    takes = {}
    streams = []
    for gesture, clips in person.takes.items():
        takes[gesture] = [trimmed(clip) for n, clip in enumerate(clips) if (n == take) == (shots == 1)]
        tested = [clip for n, clip in enumerate(clips) if (n == take) != (shots == 1)]
        streams += [Recording(gesture, clip, [Label(gesture, clip.t[0], clip.t[-1])]) for clip in tested]
    return replace(person, takes=takes, streams=streams)


def piece(stream, start, end):
    """With the labels that lie in it. What is left of one that is cut through is ignored."""
    track = stream.track.between(start, end)
    first, last = track.t[[0, -1]].tolist()
    cut = [
        label
        if first <= label.start and label.end <= last
        else Label(IGNORE, max(label.start, first), min(label.end, last))
        for label in stream.labels
    ]
    return replace(stream, track=track, labels=[label for label in cut if label.start < label.end])


def changed(track, fps=None, slow=1.0, zoom=1.0):
    track = replace(track, t=track.t * slow, xy=track.xy * zoom)
    return track[np.unique((track.t * fps + 0.1).astype(int), return_index=True)[1]] if fps else track


def varied(person, shots=3, fps=None, slow=1.0, zoom=1.0, skip=0):
    """The same person, having taught fewer, slower or larger takes, or before a slower camera."""
    takes = {
        gesture: [changed(take, fps, slow, zoom) for take in (takes * 2)[skip % len(takes) :][: len(takes)][:shots]]
        for gesture, takes in person.takes.items()
    }
    streams = [replace(stream, track=changed(stream.track, fps)) for stream in person.streams]
    return replace(person, takes=takes, streams=streams)


def total(parts):
    """Several people's grades as one."""
    empty = vars(Grades())
    return Grades(**{name: sum((getattr(part, name) for part in parts), start) for name, start in empty.items()})


def summary(parts):
    """One line for several people's grades."""
    grades = total(parts)
    line = "false/min {false_per_min:.2f}"
    if grades.correct:
        line += "  F1 {f1:.3f}  ins {insertions:3} del {deletions:3} sub {substitutions:3}"
        line += "  delay {delay_p50:.2f} {delay_p95:.2f} s  on time {detection_rate:.2f}"
    return line.format(**grades.figures())
