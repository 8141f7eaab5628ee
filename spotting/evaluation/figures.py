"""Every figure of a method."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spotting.design import Design
from spotting.errors import InputError
from spotting.evaluation.grades import Grades, grade, ratio
from spotting.formats.labels import IGNORE, Recording, read_recording
from spotting.formats.tracks import path_of
from spotting.spotters.base import Spotter, spot
from spotting.spotters.registry import find_method, make_spotter, name_of
from spotting.vocabulary import Vocabulary, check_takes

ISOLATION_S = 0.1  # kept on each side of a gesture that is cut out


class Trial(NamedTuple):
    """One person's takes, and their labelled recordings."""

    design: Design
    recordings: Sequence[Recording]


class Contender(NamedTuple):
    method: str | type
    settings: Mapping[str, object]
    preset: str | None = None

    def spotter(self, design: Design) -> Spotter:
        return make_spotter(design.vocabulary(), self.method, design.settings(self.settings), self.preset)


def evaluate(
    vocabulary: Design | Vocabulary,
    recordings: Sequence[Recording | Path | str],
    method: str | type = "shape",
    settings: Mapping[str, object] | None = None,
    preset: str | None = None,
) -> dict[str, Any]:
    """Every figure for one method. A recording may be a file, with its NAME.labels.csv beside it."""
    if not isinstance(vocabulary, Design):
        check_takes(vocabulary)
        vocabulary = Design.of(vocabulary)
    if not isinstance(recordings, list | tuple) or not recordings or not isinstance(settings, Mapping | None):
        raise InputError("evaluate needs a list of Recordings or files, and its settings as a dict")
    if not all(isinstance(one, Recording | Path | str) for one in recordings):
        raise InputError("each recording must be a file, or a Recording(name, track, labels)")
    tracking = vocabulary.setup.tracking
    labelled = [one if isinstance(one, Recording) else read_recording(path_of(one), tracking) for one in recordings]
    return measure([Trial(vocabulary, labelled)], Contender(method, settings or {}, preset))


def measure(trials: Sequence[Trial], contender: Contender) -> dict[str, Any]:
    """Every figure, over all the trials."""
    grades = Grades()
    recognised = Counter[str]()
    pruned = 0.0
    seconds = 0.0
    samples = 0
    for design, recordings in trials:
        _check_names(design, recordings)
        recognised += isolated(contender.spotter(design), recordings)  # which also loads the kernels
        spotter = contender.spotter(design)
        length = sum(len(recording.track) for recording in recordings)
        for recording in recordings:
            began = time.thread_time()
            detections = list(spot(spotter, recording.track))
            seconds += time.thread_time() - began
            grades.add(recording, detections, spotter.legend.poses)
        samples = samples + length
        pruned = pruned + length * spotter.snapshot().pruned
    figures = grades.figures()
    by_gesture = grades.by_gesture()
    for gesture, own in by_gesture.items():
        own["isolated"] = ratio(recognised[gesture], own["gestures"])
    return {
        "method": name_of(contender.method),
        "preset": contender.preset,
        "sensitivity": _sensitivity(trials, contender),
        **figures,
        "isolated": ratio(recognised.total(), figures["gestures"]),
        "pruned": ratio(pruned, samples),
        "cpu_us_per_sample": ratio(1e6 * seconds, samples),
        "by_gesture": by_gesture,
        "confusion": grades.confusion(),
    }


def _sensitivity(trials: Sequence[Trial], contender: Contender) -> str:
    """In words, since one that is saved with a vocabulary applies without being asked for."""
    given = contender.settings.get("sensitivity")
    saved = sorted({design.setup.sensitivity for design, _ in trials})
    words = f"{given}, as set" if given is not None else ", ".join(f"{value:g}" for value in saved)
    words += ", as saved" if given is None and any(saved) else ""
    has_own = any(gesture.sensitivity for design, _ in trials for gesture in design.gestures)
    return words + ("; some gestures have their own" if has_own else "")


def isolated(spotter: Spotter, recordings: Sequence[Recording]) -> Counter[str]:
    """Lee and Kim's section 3.1: how often each gesture is recognised when it is cut out of its stream."""
    recognised = Counter[str]()
    for recording in recordings:
        for label in recording.labels:
            if label.gesture != IGNORE:
                alone = recording.track.between(label.start - ISOLATION_S, label.end + ISOLATION_S)
                longest = max(spot(spotter, alone), key=lambda found: found.end - found.start, default=None)
                recognised[label.gesture] += longest is not None and longest.gesture == label.gesture
    return recognised


def swept(method: str | type) -> tuple[str, Sequence[float]]:
    """The setting that a method's errors are plotted against, and its values."""
    if found := find_method(method).sweep:
        return found
    raise InputError(f"{name_of(method)} can't be plotted, since it has no argument named sensitivity")


def sweep(trials: Sequence[Trial], contender: Contender) -> dict[str, Any]:
    """Lee and Kim's Figure 6: the errors at each value of p(TM), or of the method's threshold."""
    name, values = swept(contender.method)
    runs = []
    for value in values:
        varied = contender._replace(settings={**contender.settings, name: value})
        runs.append([grade(varied.spotter(design), recordings).figures() for design, recordings in trials])
    kinds = ["insertions", "deletions", "substitutions"]
    errors = {kind: [sum(figures[kind] for figures in run) for run in runs] for kind in kinds}
    return {"setting": name, "values": list(values), "errors": errors}


def _check_names(design: Design, recordings: Sequence[Recording]) -> None:
    known = {IGNORE, *design.vocabulary().gestures}
    for recording in recordings:
        if unknown := {label.gesture for label in recording.labels} - known:
            raise InputError(f"{recording.name}: the vocabulary has no gesture named {min(unknown)!r}")
