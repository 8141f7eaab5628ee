"""`handspot evaluate`."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import click

from spotting.errors import InputError
from spotting.evaluation.figures import Dataset, MethodChoice, measure, sweep, sweep_setting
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
    chosen = method_choices(methods, settings, preset)
    if plot:
        for choice in chosen:
            sweep_setting(choice.method)  # raises now, before the slow work, if the method can't be plotted
    trials = []
    for vocabulary_source, labelled_files in by_vocabulary(files, source).items():
        design = options.find_design_with_takes(vocabulary_source, config, tracking, mounting)
        chosen_tracking = tracking or design.setup.tracking
        recordings = [labelled.read(design, chosen_tracking, mounting) for labelled in labelled_files]
        trials.append(Dataset(design, recordings))
    results = []
    for choice in progress(chosen, unit=" methods"):
        result = measure(trials, choice)
        if plot:
            result["sweep"] = sweep(trials, choice)
        results.append(result)
    gestures = dict.fromkeys(gesture for trial in trials for gesture in trial.design.vocabulary().gestures)
    if as_json:
        click.echo("\n".join(map(json.dumps, results)))
    else:
        click.echo(as_tables(results, list(gestures)))
    if plot:
        from spotting.evaluation.plots import plot_sweeps

        sweeps = {title_of(result): result["sweep"] for result in results}
        picture = io.BytesIO()
        plot_sweeps(sweeps).savefig(picture, format=plot.suffix[1:].lower())
        save(plot, picture.getvalue(), overwrite=True)


def method_choices(names: Sequence[str], settings: dict[str, str], preset: str | None) -> list[MethodChoice]:
    """Return the methods to evaluate, each with the preset if it has presets, and with the settings that are for it.

    Without names, they are all of our methods, or those that have the preset. A setting is NAME, for every method
    that has it, or METHOD.NAME.
    """
    default_names = [name for name, method in METHODS.items() if not preset or preset in method.presets]
    methods = {name: find_method(name) for name in names or default_names}
    if preset and not any(method.presets for method in methods.values()):
        raise InputError(f"--preset {preset} is for {', '.join(default_names)}")
    settings_by_method: dict[str, dict[str, str]] = {name: {} for name in methods}
    for given, value in settings.items():
        prefix, _, setting = given.rpartition(".")
        receivers = [name for name, method in methods.items() if prefix in ("", name) and method.uses_setting(setting)]
        if not receivers:
            raise InputError(f"--set {given}: not a setting of {', '.join(methods)}")
        for name in receivers:
            settings_by_method[name][setting] = value
    return [
        MethodChoice(name, settings_by_method[name], preset if method.presets else None)
        for name, method in methods.items()
    ]
