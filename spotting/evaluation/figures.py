"""Every figure of a method, and how each is shown."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from spotting.errors import InputError
from spotting.evaluation.grades import grade, ratio
from spotting.formats.labels import IGNORE, Recording
from spotting.spotters.base import Spotter, spot
from spotting.spotters.registry import find_method, make_spotter
from spotting.vocabulary import Vocabulary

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
    return ratio(sum(outcomes), len(outcomes))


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
        "cpu_us_per_sample": ratio(1e6 * seconds, sum(len(recording.track) for recording in recordings)),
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
