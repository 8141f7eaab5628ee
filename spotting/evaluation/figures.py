"""Runs a method over labelled recordings, and gathers all the figures that are reported of it."""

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

ISOLATION_S = 0.1  # kept on each side of a gesture that is cut out of its recording


class Dataset(NamedTuple):
    """One person's takes, and their labelled recordings."""

    design: Design
    recordings: Sequence[Recording]


class MethodChoice(NamedTuple):
    """A method to evaluate, with its settings and preset."""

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
    """Return every figure for one method. A recording may be a file, with its NAME.labels.csv beside it."""
    if isinstance(vocabulary, Design):
        design = vocabulary
    else:
        check_takes(vocabulary)
        design = Design.of(vocabulary)
    if not isinstance(recordings, list | tuple) or not recordings or not isinstance(settings, Mapping | None):
        raise InputError("evaluate needs a list of Recordings or files, and its settings as a dict")
    if not all(isinstance(recording, Recording | Path | str) for recording in recordings):
        raise InputError("each recording must be a file, or a Recording(name, track, labels)")
    labelled = []
    for recording in recordings:
        if isinstance(recording, Recording):
            labelled.append(recording)
        else:
            labelled.append(read_recording(path_of(recording), design.setup.tracking))
    return measure([Dataset(design, labelled)], MethodChoice(method, settings or {}, preset))


def measure(trials: Sequence[Dataset], choice: MethodChoice) -> dict[str, Any]:
    """Return every figure for one method, over all the people's recordings together."""
    grades = Grades()
    recognised = Counter[str]()
    weighted_pruned = 0.0  # the sum of each spotter's share of pruned cells times its samples
    cpu_seconds = 0.0
    samples = 0
    for design, recordings in trials:
        _check_names(design, recordings)
        # This also loads the kernels, so that loading them isn't timed below.
        recognised += _recognised_in_isolation(choice.spotter(design), recordings)
        spotter = choice.spotter(design)
        length = sum(len(recording.track) for recording in recordings)
        for recording in recordings:
            began = time.thread_time()
            detections = list(spot(spotter, recording.track))
            cpu_seconds += time.thread_time() - began
            grades.add(recording, detections, spotter.legend.poses)
        samples += length
        weighted_pruned += length * spotter.snapshot().pruned
    figures = grades.figures()
    by_gesture = grades.by_gesture()
    for gesture, row in by_gesture.items():
        row["isolated"] = ratio(recognised[gesture], row["gestures"])
    return {
        "method": name_of(choice.method),
        "preset": choice.preset,
        "sensitivity": _describe_sensitivity(trials, choice),
        **figures,
        "isolated": ratio(recognised.total(), figures["gestures"]),
        "pruned": ratio(weighted_pruned, samples),
        "cpu_us_per_sample": ratio(1e6 * cpu_seconds, samples),
        "by_gesture": by_gesture,
        "confusion": grades.confusion(),
    }


def _describe_sensitivity(trials: Sequence[Dataset], choice: MethodChoice) -> str:
    """Return the sensitivity and its source in words, since a saved one applies without being asked for."""
    given = choice.settings.get("sensitivity")
    if given is not None:
        words = f"{given}, as set"
    else:
        saved = sorted({design.setup.sensitivity for design, _ in trials})
        words = ", ".join(f"{value:g}" for value in saved)
        if any(saved):
            words += ", as saved"
    if any(gesture.sensitivity for design, _ in trials for gesture in design.gestures):
        words += "; some gestures have their own"
    return words


def _recognised_in_isolation(spotter: Spotter, recordings: Sequence[Recording]) -> Counter[str]:
    """Count how often each gesture is recognised when it is cut out of its stream (Lee and Kim's section 3.1)."""
    recognised = Counter[str]()
    for recording in recordings:
        for label in recording.labels:
            if label.gesture == IGNORE:
                continue
            alone = recording.track.between(label.start - ISOLATION_S, label.end + ISOLATION_S)
            longest = max(spot(spotter, alone), key=lambda found: found.end - found.start, default=None)
            if longest is not None and longest.gesture == label.gesture:
                recognised[label.gesture] += 1
    return recognised


def sweep_setting(method: str | type) -> tuple[str, Sequence[float]]:
    """Return the name of the setting that a method's errors are plotted against, and the values to try."""
    if found := find_method(method).sweep:
        return found
    raise InputError(f"{name_of(method)} can't be plotted, since it has no argument named sensitivity")


def sweep(trials: Sequence[Dataset], choice: MethodChoice) -> dict[str, Any]:
    """Count the errors at each value of p(TM), or of the method's threshold (Lee and Kim's Figure 6)."""
    setting, values = sweep_setting(choice.method)
    errors: dict[str, list[int]] = {"insertions": [], "deletions": [], "substitutions": []}
    for value in values:
        varied = choice._replace(settings={**choice.settings, setting: value})
        results = [grade(varied.spotter(design), recordings).figures() for design, recordings in trials]
        for kind, counts in errors.items():
            counts.append(sum(figures[kind] for figures in results))
    return {"setting": setting, "values": list(values), "errors": errors}


def _check_names(design: Design, recordings: Sequence[Recording]) -> None:
    """Raise InputError if a label names a gesture that the vocabulary doesn't have."""
    known = {IGNORE, *design.vocabulary().gestures}
    for recording in recordings:
        if unknown := {label.gesture for label in recording.labels} - known:
            raise InputError(f"{recording.name}: the vocabulary has no gesture named {min(unknown)!r}")
