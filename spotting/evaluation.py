"""Grades a spotter on labelled recordings, by the definitions of both papers."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spotting.errors import InputError
from spotting.labels import IGNORE, Label
from spotting.methods import find_method, make_spotter
from spotting.spotter import Detection, Spotter, spot
from spotting.track import Track
from spotting.vocabulary import Vocabulary

END_TOLERANCE_S = 0.5  # the 15 frames of Alon et al.
LEAST_OVERLAP = 0.3  # of the longer span. Lee and Kim don't say when a detection is of a labelled gesture.
ISOLATION_S = 0.1  # kept on each side of a gesture that is cut out

# Each figure's title and format.
FIGURES = {
    "gestures": ("gestures", "{}"),
    "detection_rate": ("detection rate (Alon et al.)", "{:.1%}"),
    "false_matches": ("false matches (Alon et al.)", "{}"),
    "correct": ("correct (Lee and Kim)", "{}"),
    "insertions": ("insertions", "{}"),
    "deletions": ("deletions", "{}"),
    "substitutions": ("substitutions", "{}"),
    "reliability": ("reliability", "{:.1%}"),
    "isolated": ("isolated recognition", "{:.1%}"),
    "f1": ("F1", "{:.3f}"),
    "false_per_min": ("false a minute", "{:.2f}"),
    "delay_p50": ("median delay", "{:.2f} s"),
    "delay_p95": ("95th percentile of delay", "{:.2f} s"),
    "pruned": ("cells pruned", "{:.1%}"),
    "cpu_us_per_sample": ("CPU time a sample", "{:.0f} µs"),
}


@dataclass(frozen=True)
class Recording:
    name: str
    track: Track
    labels: Sequence[Label]


@dataclass
class Grades:
    """Lee and Kim's outcomes, which add up over recordings."""

    correct: list[tuple[Label, Detection]] = field(default_factory=list)
    substitutions: list[tuple[Label, Detection]] = field(default_factory=list)
    insertions: list[Detection] = field(default_factory=list)
    deletions: list[Label] = field(default_factory=list)
    on_time: int = 0  # the correct detections of Alon et al.
    minutes: float = 0

    def add(self, recording: Recording, detections: Sequence[Detection]) -> None:
        labels = [label for label in recording.labels if label.gesture != IGNORE]
        ignored = [label for label in recording.labels if label.gesture == IGNORE]
        self.minutes += (recording.track.duration - sum(span.end - span.start for span in ignored)) / 60
        for label in labels:
            self.on_time += any(
                found.gesture == label.gesture and abs(found.end - label.end) <= END_TOLERANCE_S for found in detections
            )
        wrong = []
        for found in detections:
            if match := next((x for x in labels if x.gesture == found.gesture and _covers(x, found)), None):
                labels.remove(match)
                self.correct.append((match, found))
            elif sum(_shared(span, found) for span in ignored) <= (found.end - found.start) / 2:
                wrong.append(found)
        for found in wrong:
            if match := next((label for label in labels if _covers(label, found)), None):
                labels.remove(match)
                self.substitutions.append((match, found))
            else:
                self.insertions.append(found)
        self.deletions += labels

    def figures(self) -> dict[str, Any]:
        """A figure is None where there is nothing to divide by."""
        correct, wrong = len(self.correct), len(self.substitutions) + len(self.insertions)
        gestures = correct + len(self.substitutions) + len(self.deletions)
        delays = [found.at - label.end for label, found in self.correct]
        median, late = np.percentile(delays, [50, 95]).tolist() if delays else (None, None)
        return {
            "gestures": gestures,
            "detection_rate": _ratio(self.on_time, gestures),
            "false_matches": max(correct + wrong - self.on_time, 0),
            "correct": correct,
            "insertions": len(self.insertions),
            "deletions": len(self.deletions),
            "substitutions": len(self.substitutions),
            "reliability": _ratio(correct, gestures + len(self.insertions)),  # Lee and Kim's Eq. 1
            "f1": _ratio(2 * correct, gestures + correct + wrong),
            "false_per_min": _ratio(wrong, self.minutes),
            "delay_p50": median,
            "delay_p95": late,
        }

    def confusion(self) -> list[tuple[str | None, str | None, int]]:
        """What was drawn, what was reported, and how often. None stands for no gesture."""
        counts: Counter[tuple[str | None, str | None]] = Counter()
        counts.update((label.gesture, found.gesture) for label, found in self.correct + self.substitutions)
        counts.update((label.gesture, None) for label in self.deletions)
        counts.update((None, found.gesture) for found in self.insertions)
        return [(drawn, reported, count) for (drawn, reported), count in counts.items()]


def _shared(label: Label, found: Detection) -> float:
    return max(min(label.end, found.end) - max(label.start, found.start), 0)


def _covers(label: Label, found: Detection) -> bool:
    return _shared(label, found) >= LEAST_OVERLAP * max(label.end - label.start, found.end - found.start)


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None


def grade(spotter: Spotter, recordings: Sequence[Recording]) -> Grades:
    grades = Grades()
    for recording in recordings:
        grades.add(recording, list(spot(spotter, recording.track)))
    return grades


def formatted(figures: Mapping[str, Any]) -> dict[str, str]:
    """The figures as text, by title."""
    return {
        title: "–" if figures[name] is None else form.format(figures[name]) for name, (title, form) in FIGURES.items()
    }


def isolated(spotter: Spotter, recordings: Sequence[Recording]) -> float | None:
    """Lee and Kim's section 3.1: the share of gestures that are recognised when cut out of their stream."""
    outcomes = []
    for recording in recordings:
        for label in recording.labels:
            if label.gesture != IGNORE:
                alone = recording.track.between(label.start - ISOLATION_S, label.end + ISOLATION_S)
                longest = max(spot(spotter, alone), key=lambda found: found.end - found.start, default=None)
                outcomes.append(longest is not None and longest.gesture == label.gesture)
    return _ratio(sum(outcomes), len(outcomes))


def evaluate(
    vocabulary: Vocabulary, recordings: Sequence[Recording], method: str, settings: Mapping[str, object]
) -> dict[str, Any]:
    """Every figure for one method."""
    for recording in recordings:
        if unknown := {label.gesture for label in recording.labels} - {IGNORE, *vocabulary.gestures}:
            raise InputError(f"{recording.name}: the vocabulary has no gesture named {min(unknown)!r}")
    spotter = make_spotter(vocabulary, method, settings)
    recognised = isolated(make_spotter(vocabulary, method, settings), recordings)  # which also loads the kernels
    began = time.thread_time()
    grades = grade(spotter, recordings)
    seconds = time.thread_time() - began
    return {
        "method": method,
        **grades.figures(),
        "isolated": recognised,
        "pruned": spotter.snapshot().pruned,
        "cpu_us_per_sample": _ratio(1e6 * seconds, sum(len(recording.track) for recording in recordings)),
        "confusion": grades.confusion(),
    }


def sweep(
    vocabulary: Vocabulary, recordings: Sequence[Recording], method: str, settings: Mapping[str, object]
) -> dict[str, Any]:
    """Lee and Kim's Figure 6: the errors at each value of p(TM), or of the method's threshold."""
    name, values = find_method(method).sweep
    runs = [grade(make_spotter(vocabulary, method, {**settings, name: v}), recordings).figures() for v in values]
    errors = {kind: [run[kind] for run in runs] for kind in ["insertions", "deletions", "substitutions"]}
    return {"setting": name, "values": list(values), "errors": errors}
