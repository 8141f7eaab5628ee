"""The figures as text: Alon et al.'s Table 1 and Lee and Kim's Tables 1 and 2, with some of our own."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabulate import tabulate

Result = Mapping[str, Any]  # of `figures.measure`

# Each figure's title and format.
FIGURES = {
    "gestures": ("gestures", "{}"),
    "sensitivity": ("sensitivity", "{}"),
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
    "cpu_us_per_sample": ("CPU time a sample", "{:.1f} µs"),
}
BY_GESTURE = {
    "gestures": "gestures",
    "insertions": "insert",
    "deletions": "delete",
    "substitutions": "substitute",
    "correct": "correct",
    "reliability": "reliability",
    "isolated": "isolated",
}


def title_of(result: Result) -> str:
    return str(result["method"]) + (f", {result['preset']}" if result["preset"] else "")


def formatted(result: Result) -> dict[str, str]:
    """The figures, by title."""
    return {title: _text(result, name) for name, (title, _) in FIGURES.items()}


def as_tables(results: Sequence[Result], gestures: Sequence[str]) -> str:
    rows = [[title, *(_text(result, name) for result in results)] for name, (title, _) in FIGURES.items()]
    tables = [_table(["", *map(title_of, results)], rows)]
    for result in results:
        tables += [_by_gesture(result, gestures), _confusion(result, gestures)]
    return "\n\n".join(tables)


def _by_gesture(result: Result, gestures: Sequence[str]) -> str:
    own = [(gesture, result["by_gesture"][gesture]) for gesture in gestures if gesture in result["by_gesture"]]
    rows = [[name, *(_text(figures, column) for column in BY_GESTURE)] for name, figures in [*own, ("total", result)]]
    return _table([title_of(result), *BY_GESTURE.values()], rows)


def _confusion(result: Result, gestures: Sequence[str]) -> str:
    names = [*gestures, None]
    counts = {(drawn, reported): count for drawn, reported, count in result["confusion"]}
    rows = [[drawn or "nothing", *(counts.get((drawn, reported), "") for reported in names)] for drawn in names]
    return _table([f"{title_of(result)}: drawn \\ reported", *gestures, "nothing"], rows)


def _text(figures: Result, name: str) -> str:
    return "–" if figures[name] is None else FIGURES[name][1].format(figures[name])


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return tabulate(rows, header, disable_numparse=True, colalign=["left"] + ["right"] * (len(header) - 1))
