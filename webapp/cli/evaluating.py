"""`handspot evaluate`."""

import io
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
from tabulate import tabulate

from spotting.errors import InputError
from spotting.evaluation import figures
from spotting.formats.labels import LABELS_SUFFIX, read_recording
from spotting.spotters.registry import METHODS
from spotting.tracking import Tracking
from webapp.cli import options
from webapp.cli.saving import save
from webapp.config import Config
from webapp.terminal import progress

PLOT_SUFFIXES = [".png", ".svg", ".pdf"]


@click.command()
@options.vocabulary_option
@click.option("--method", "methods", type=click.Choice(list(METHODS)), multiple=True, help="All, if none is given.")
@options.settings_option
@click.option("--plot", type=options.PATH, help="Draw errors against p(TM) or the threshold, as PNG, SVG or PDF.")
@options.tracking_options
@options.json_option
@options.data_options
@click.argument("files", nargs=-1, required=True, type=options.PATH)
def evaluate(
    source: str,
    methods: Sequence[str],
    settings: dict[str, str],
    plot: Path | None,
    tracking: Tracking | None,
    mirrored: bool,
    as_json: bool,
    config: Config,
    files: list[Path],
) -> None:
    """Grade the methods on tracks or videos, each with its NAME.labels.csv beside it."""
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"{plot}: the plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    chosen = share_settings(methods or list(METHODS), settings)
    design = options.find_taught(source, config, tracking, mirrored)
    vocabulary, tracking = design.vocabulary(), tracking or design.setup.tracking
    tracks = [file for file in files if not file.name.lower().endswith(LABELS_SUFFIX)]
    recordings = [read_recording(file, tracking, progress, mirrored) for file in tracks]
    if not recordings:
        raise InputError(f"{files[0]}: these are labels; name the tracks or videos that they belong to")
    results, sweeps = [], {}
    for method, own in progress(chosen.items(), unit=" methods"):
        results.append(figures.evaluate(vocabulary, recordings, method, own))
        if plot:
            results[-1]["sweep"] = sweeps[method] = figures.sweep(vocabulary, recordings, method, own)
    click.echo("\n".join(map(json.dumps, results)) if as_json else as_tables(results, list(vocabulary.gestures)))
    if plot:
        from spotting.evaluation.plots import plot_sweeps

        plot_sweeps(sweeps).savefig(picture := io.BytesIO(), format=plot.suffix[1:].lower())
        save(plot, picture.getvalue(), overwrite=True)


def share_settings(methods: Sequence[str], settings: dict[str, str]) -> dict[str, dict[str, str]]:
    """Each method gets the settings that it has."""
    known = {method: METHODS[method].settings.model_fields for method in methods}
    if unknown := set(settings).difference(*known.values()):
        raise InputError(f"--set {min(unknown)}: not a setting of {', '.join(methods)}")
    return {method: {name: v for name, v in settings.items() if name in fields} for method, fields in known.items()}


def as_tables(results: list[dict[str, Any]], gestures: list[str]) -> str:
    columns = [figures.formatted(result) for result in results]
    rows = [[title, *(column[title] for column in columns)] for title in columns[0]]
    align = ["left"] + ["right"] * len(results)
    tables = [tabulate(rows, ["", *(r["method"] for r in results)], disable_numparse=True, colalign=align)]
    names = [*gestures, None]
    for result in results:
        counts = {(drawn, reported): count for drawn, reported, count in result["confusion"]}
        rows = [[drawn or "nothing", *(counts.get((drawn, reported), "") for reported in names)] for drawn in names]
        header = [f"{result['method']}: drawn \\ reported", *gestures, "nothing"]
        tables.append(tabulate(rows, header, disable_numparse=True))
    return "\n\n".join(tables)
