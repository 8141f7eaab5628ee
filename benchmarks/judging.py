"""Runs the default method on recordings of the whole hand."""

from dataclasses import replace

from benchmarks import corpus
from spotting import spot
from spotting.evaluation.grades import Grades
from spotting.formats.labels import IGNORE
from spotting.spotters.base import Settings
from spotting.spotters.every_hand import EveryHand
from spotting.spotters.shape.spotter import ShapeSpotter
from spotting.vocabulary.starters import STARTERS, starter


def untaught(person):
    """The person with the starter that has most of their gestures, if any has several."""
    shown = {label.gesture for stream in person.streams for label in stream.labels}
    name = max(STARTERS, key=lambda name: len(shown & set(starter(name).gestures)))
    takes = {gesture: list(some.values()) for gesture, some in starter(name).gestures.items()}
    return replace(person, task=f"{person.task}, untaught", takes=takes) if len(shown & set(takes)) > 2 else None


def judged(person, weights=None):
    """A person's grades, with the shipped weights of the learned matcher or with others."""
    spotter = EveryHand(person.vocabulary, lambda some: ShapeSpotter(some, Settings(), weights=weights))
    grades = Grades()
    for stream in person.streams:
        taught = [label for label in stream.labels if label.gesture in {*person.takes, IGNORE}]
        detections = list(spot(spotter, stream.track))
        if person.task == corpus.CLIPS:  # some show their gesture twice
            for second in [found for found in detections if found.gesture == taught[0].gesture][1:2]:
                detections.remove(second)
        grades.add(replace(stream, labels=taught), detections, spotter.legend.poses)
    return grades
