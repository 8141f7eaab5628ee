"""Draws the plot of errors against a method's threshold."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

MARKERS = {"insertions": "o-", "deletions": "s--", "substitutions": "^:"}


def plot_sweeps(sweeps: Mapping[str, Mapping[str, Any]]) -> Figure:
    """Return a figure with a panel for each method. `sweeps` has the results of `figures.sweep`, by their titles."""
    figure = Figure(figsize=(6, 3 * len(sweeps)), layout="constrained")
    panels = figure.subplots(len(sweeps), squeeze=False)[:, 0]
    for axes, (method, sweep) in zip(panels, sweeps.items(), strict=True):
        for kind, counts in sweep["errors"].items():
            axes.plot(counts, MARKERS[kind], label=kind, clip_on=False)
        axes.set_xticks(range(len(sweep["values"])), [f"{value:g}" for value in sweep["values"]], fontsize="small")
        axes.set(title=method, xlabel=sweep["setting"].replace("p_tm", "p(TM)"), ylabel="errors")
        _, top = axes.get_ylim()
        axes.set_ylim(0, max(top, 1))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    return figure
