"""The figures as text: Alon et al.'s Table 1 and Lee and Kim's Tables 1 and 2, with some of our own."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tabulate import tabulate

Result = Mapping[str, Any]  # what `figures.measure` returns


class Display(NamedTuple):
    """How one figure is shown."""

    title: str
    template: str  # for `str.format`


FIGURES = {
    "gestures": Display("gestures", "{}"),
    "sensitivity": Display("sensitivity", "{}"),
    "detection_rate": Display("detection rate (Alon et al.)", "{:.1%}"),
    "false_matches": Display("false matches (Alon et al.)", "{}"),
    "correct": Display("correct (Lee and Kim)", "{}"),
    "insertions": Display("insertions", "{}"),
    "deletions": Display("deletions", "{}"),
    "substitutions": Display("substitutions", "{}"),
    "reliability": Display("reliability", "{:.1%}"),
    "isolated": Display("isolated recognition", "{:.1%}"),
    "f1": Display("F1", "{:.3f}"),
    "false_per_min": Display("false a minute", "{:.2f}"),
    "delay_p50": Display("median delay", "{:.2f} s"),
    "delay_p95": Display("95th percentile of delay", "{:.2f} s"),
    "pruned": Display("cells pruned", "{:.1%}"),
    "cpu_us_per_sample": Display("CPU time a sample", "{:.1f} µs"),
}
# The figures in the table by gesture, and their columns' headings.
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
    """Return the method's name, followed by its preset if it has one."""
    title = str(result["method"])
    if result["preset"]:
        title += f", {result['preset']}"
    return title


def formatted(result: Result) -> dict[str, str]:
    """Return each figure as text, by its title."""
    return {display.title: _text(result, name) for name, display in FIGURES.items()}


def as_tables(results: Sequence[Result], gestures: Sequence[str]) -> str:
    """Return a table that compares the methods, followed by each one's table by gesture and its confusion matrix."""
    rows = []
    for name, display in FIGURES.items():
        cells = [_text(result, name) for result in results]
        rows.append([display.title, *cells])
    tables = [_table(["", *map(title_of, results)], rows)]
    for result in results:
        tables += [_gesture_table(result, gestures), _confusion_table(result, gestures)]
    return "\n\n".join(tables)


def _gesture_table(result: Result, gestures: Sequence[str]) -> str:
    by_gesture = result["by_gesture"]
    rows = [_gesture_row(gesture, by_gesture[gesture]) for gesture in gestures if gesture in by_gesture]
    rows.append(_gesture_row("total", result))
    return _table([title_of(result), *BY_GESTURE.values()], rows)


def _gesture_row(heading: str, figures: Result) -> list[str]:
    return [heading, *(_text(figures, name) for name in BY_GESTURE)]


def _confusion_table(result: Result, gestures: Sequence[str]) -> str:
    names = [*gestures, None]  # None stands for no gesture
    counts = {(drawn, reported): count for drawn, reported, count in result["confusion"]}
    rows = []
    for drawn in names:
        cells = [counts.get((drawn, reported), "") for reported in names]
        rows.append([drawn or "nothing", *cells])
    return _table([f"{title_of(result)}: drawn \\ reported", *gestures, "nothing"], rows)


def _text(figures: Result, name: str) -> str:
    """Return one figure as text, or a dash if it has no value."""
    if figures[name] is None:
        return "–"
    return FIGURES[name].template.format(figures[name])


def _table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return tabulate(rows, header, disable_numparse=True, colalign=["left"] + ["right"] * (len(header) - 1))
