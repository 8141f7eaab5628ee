"""Reads a folder of labelled tracks, varies it, and grades detections on it.

The folder holds TASK/PERSON/exemplars/GESTURE/N.csv, and TASK/PERSON/streams/NAME.csv with
NAME.labels.csv beside each. A person without exemplars only fidgets, and is played to everyone's vocabulary.
"""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from spotting.labels import IGNORE, parse_labels
from spotting.track import Track
from spotting.track_csv import parse_track
from spotting.vocabulary import Vocabulary


@dataclass(frozen=True)
class Person:
    task: str
    name: str
    takes: dict  # gesture: [Track]
    streams: list  # (name, Track, [Label])

    @property
    def vocabulary(self):
        return Vocabulary({g: {str(n): t for n, t in enumerate(takes)} for g, takes in self.takes.items()})


def load(folder, tasks=None):
    people = []
    for person in sorted(streams.parent for streams in Path(folder).glob("*/*/streams")):
        if tasks and person.parent.name not in tasks:
            continue
        takes = {
            gesture.name: [parse_track(take.read_bytes()) for take in sorted(gesture.glob("*.csv"))]
            for gesture in sorted(person.glob("exemplars/*"))
        }
        streams = []
        for labels in sorted(person.glob("streams/*.labels.csv")):
            name = labels.name.removesuffix(".labels.csv")
            track = parse_track(labels.with_name(f"{name}.csv").read_bytes())
            streams.append((name, track, parse_labels(labels.read_bytes())))
        people.append(Person(person.parent.name, person.name, takes, streams))
    return people


def changed(track, fps=None, slow=1.0, zoom=1.0):
    rows = track.rows * [slow, zoom, zoom, 1, 1]
    if fps:
        rows = rows[np.unique((rows[:, 0] * fps + 0.1).astype(int), return_index=True)[1]]
    return Track(rows)


def varied(person, shots=3, fps=None, slow=1.0, zoom=1.0, skip=0):
    """The same person, having taught fewer, slower or larger takes, or before a slower camera."""
    takes = {
        gesture: [changed(take, fps, slow, zoom) for take in (takes * 2)[skip % len(takes) :][: len(takes)][:shots]]
        for gesture, takes in person.takes.items()
    }
    streams = [(name, changed(track, fps), labels) for name, track, labels in person.streams]
    return replace(person, takes=takes, streams=streams)


def grade(track, labels, detections):
    """Counts, delays and errors. A hit has its label's name and shares 30 % of the longer span."""
    unmatched = [label for label in labels if label.gesture != IGNORE]
    ignored = [label for label in labels if label.gesture == IGNORE]
    minutes = (track.duration - sum(label.end - label.start for label in ignored)) / 60
    counts = Counter(gestures=len(unmatched), minutes=minutes)
    delays, false = [], []
    for found in detections:
        span = found.end - found.start
        for label in unmatched:
            if label.gesture == found.gesture and shared(label, found) >= 0.3 * max(label.end - label.start, span):
                unmatched.remove(label)
                counts.update(hits=1, on_time=abs(found.end - label.end) <= 0.5)
                delays.append(found.at - label.end)
                break
        else:
            if sum(shared(label, found) for label in ignored) <= span / 2:
                false.append(found)
    counts["false"] = len(false)
    return counts, delays, false, unmatched


def shared(a, b):
    return max(min(a.end, b.end) - max(a.start, b.start), 0)


def summary(grades):
    counts = sum((counts for counts, *_ in grades), Counter())
    line = f"false/min {counts['false'] / counts['minutes']:.2f}"
    if delays := [delay for _, some, *_ in grades for delay in some]:
        f1 = 2 * counts["hits"] / (counts["gestures"] + counts["hits"] + counts["false"])
        median, late = np.percentile(delays, [50, 95])
        line += f"  F1 {f1:.3f}  missed {counts['gestures'] - counts['hits']:3}  false {counts['false']:3}"
        line += f"  delay {median:.2f} {late:.2f} s  on time {counts['on_time'] / counts['gestures']:.2f}"
    return line
