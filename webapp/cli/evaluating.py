"""`handspot evaluate`."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import click

from spotting.errors import InputError
from spotting.evaluation.figures import Contender, Trial, measure, sweep, swept
from spotting.evaluation.tables import as_tables, title_of
from spotting.spotters.registry import METHODS, find_method
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from webapp.cli import options
from webapp.cli.labelled import EXEMPLARS, by_vocabulary
from webapp.cli.saving import save
from webapp.config import Config
from webapp.terminal import progress

PLOT_SUFFIXES = [".png", ".svg", ".pdf"]


@click.command()
@click.option("--vocabulary", "source", metavar="V", help=f"As for spot.  [default: the nearest folder {EXEMPLARS}]")
@click.option(
    "--method", "methods", type=options.METHOD, multiple=True, help="May be repeated.  [default: all of ours]"
)
@options.preset_option
@options.settings_option
@click.option("--plot", type=options.PATH, help="Draw errors against p(TM) or the threshold, as PNG, SVG or PDF.")
@options.tracking_options
@options.json_option
@options.data_options
@click.argument("files", nargs=-1, required=True, type=options.PATH)
def evaluate(
    source: str | None,
    methods: Sequence[str],
    preset: str | None,
    settings: dict[str, str],
    plot: Path | None,
    tracking: Tracking | None,
    mounting: Mounting,
    as_json: bool,
    config: Config,
    files: list[Path],
) -> None:
    """Grade the methods on tracks or videos, each with its NAME.labels.csv beside it, or on folders of them.

    A folder without labels holds GESTURE/CLIP; nothing should fire in those of a folder named none.
    --set METHOD.NAME=VALUE is for one method alone.
    """
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"{plot}: the plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    chosen = contenders(methods, settings, preset)
    trials = []
    for contender in chosen if plot else []:
        swept(contender.method)  # to refuse before the work
    for taught, tracks in by_vocabulary(files, source).items():
        design = options.find_taught(taught, config, tracking, mounting)
        recordings = [one.read(design, tracking or design.setup.tracking, mounting) for one in tracks]
        trials.append(Trial(design, recordings))
    results = [
        measure(trials, contender) | ({"sweep": sweep(trials, contender)} if plot else {})
        for contender in progress(chosen, unit=" methods")
    ]
    gestures = dict.fromkeys(gesture for trial in trials for gesture in trial.design.vocabulary().gestures)
    click.echo("\n".join(map(json.dumps, results)) if as_json else as_tables(results, list(gestures)))
    if plot:
        from spotting.evaluation.plots import plot_sweeps

        sweeps = {title_of(result): result["sweep"] for result in results}
        picture = io.BytesIO()
        plot_sweeps(sweeps).savefig(picture, format=plot.suffix[1:].lower())
        save(plot, picture.getvalue(), overwrite=True)


def contenders(names: Sequence[str], settings: dict[str, str], preset: str | None) -> list[Contender]:
    """Each method gets the preset if it has it, and the settings that are for it."""
    usual = [name for name, method in METHODS.items() if not preset or preset in method.presets]
    methods = {name: find_method(name) for name in names or usual}
    if preset and not any(method.presets for method in methods.values()):
        raise InputError(f"--preset {preset} is for {', '.join(usual)}")
    own: dict[str, dict[str, str]] = {name: {} for name in methods}
    for given, value in settings.items():
        aim, _, setting = given.rpartition(".")
        takers = [name for name, method in methods.items() if aim in ("", name) and method.heeds(setting)]
        if not takers:
            raise InputError(f"--set {given}: not a setting of {', '.join(methods)}")
        for name in takers:
            own[name][setting] = value
    return [Contender(name, own[name], preset if method.presets else None) for name, method in methods.items()]
