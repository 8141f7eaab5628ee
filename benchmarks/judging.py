"""Counts the default method's hits on recordings of the whole hand."""

from dataclasses import replace

import numpy as np

from benchmarks import corpus
from spotting import spot
from spotting.formats.labels import IGNORE
from spotting.spotters.base import Settings
from spotting.spotters.shape.spotter import ShapeSpotter, fitted
from spotting.vocabulary.kinds import read_gestures
from spotting.vocabulary.starters import STARTERS, starter


def untaught(person):
    """The person with the starter that has most of their gestures, if any has several."""
    shown = {label.gesture for stream in person.streams for label in stream.labels}
    name = max(STARTERS, key=lambda name: len(shown & set(starter(name).gestures)))
    takes = {gesture: list(some.values()) for gesture, some in starter(name).gestures.items()}
    return replace(person, task=f"{person.task}, untaught", takes=takes) if len(shown & set(takes)) > 2 else None


def judged(job):
    """Counts of gestures, hits and false detections, and minutes; and the hits' delays. Spans need share only 30 % of
    the shorter, since poses are held at will. A clip may show its gesture twice."""
    person, weights = job
    spotter, counts, delays = ShapeSpotter(person.vocabulary, Settings(), fitted() | weights), np.zeros(4), []
    poses = {name for name, reading in read_gestures(person.vocabulary).items() if reading.kind == "pose"}
    for stream in person.streams:
        labels = [label for label in stream.labels if label.gesture in person.takes]
        unmatched, spare = list(labels), list(labels) * (person.task == corpus.CLIPS)
        ignored = [label for label in stream.labels if label.gesture == IGNORE]
        counts += len(labels), 0, 0, (stream.track.duration - sum(x.end - x.start for x in ignored)) / 60
        for found in spot(spotter, stream.track):
            if label := next((label for label in unmatched if is_hit(found, label)), None):
                unmatched.remove(label)
                counts[1] += 1
                held = found.gesture in poses
                delays.append((held, found.at - (label.start if held else label.end)))
            elif label := next((label for label in spare if is_hit(found, label)), None):
                spare.remove(label)
            else:
                counts[2] += sum(shared(found, span) for span in ignored) <= (found.end - found.start) / 2
    return counts, delays


def shared(a, b):
    return max(min(a.end, b.end) - max(a.start, b.start), 0)


def is_hit(found, label):
    shorter = min(found.end - found.start, label.end - label.start)
    return found.gesture == label.gesture and shared(found, label) > 0.3 * shorter and found.start > label.start - 1.5
