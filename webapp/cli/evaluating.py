"""`handspot evaluate`."""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import click

from spotting.errors import InputError
from spotting.evaluation.figures import Contender, Trial, measure, sweep
from spotting.evaluation.tables import as_tables, title_of
from spotting.formats.labels import LABELS_SUFFIX, read_recording
from spotting.formats.tracks import is_track
from spotting.spotters.registry import METHODS, find_method
from spotting.tracking import Tracking
from webapp.cli import options
from webapp.cli.saving import save
from webapp.config import Config
from webapp.terminal import progress

PLOT_SUFFIXES = [".png", ".svg", ".pdf"]
EXEMPLARS = "exemplars"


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
    mirrored: bool,
    as_json: bool,
    config: Config,
    files: list[Path],
) -> None:
    """Grade the methods on tracks or videos, each with its NAME.labels.csv beside it, or on folders of them."""
    if plot and plot.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(f"{plot}: the plot's name must end in {', '.join(PLOT_SUFFIXES)}")
    chosen, trials = contenders(methods, settings, preset), []
    for taught, tracks in by_vocabulary(labelled_files(files), source).items():
        design = options.find_taught(taught, config, tracking, mirrored)
        recordings = [read_recording(file, tracking or design.setup.tracking, progress, mirrored) for file in tracks]
        trials.append(Trial(design, recordings))
    results = [
        measure(trials, contender) | ({"sweep": sweep(trials, contender)} if plot else {})
        for contender in progress(chosen, unit=" methods")
    ]
    gestures = dict.fromkeys(gesture for trial in trials for gesture in trial.design.vocabulary().gestures)
    click.echo("\n".join(map(json.dumps, results)) if as_json else as_tables(results, list(gestures)))
    if plot:
        from spotting.evaluation.plots import plot_sweeps

        sweeps, picture = {title_of(result): result["sweep"] for result in results}, io.BytesIO()
        plot_sweeps(sweeps).savefig(picture, format=plot.suffix[1:].lower())
        save(plot, picture.getvalue(), overwrite=True)


def contenders(names: Sequence[str], settings: dict[str, str], preset: str | None) -> list[Contender]:
    """Each method gets the settings that it has, and the preset if it has it."""
    usual = [name for name, method in METHODS.items() if not preset or preset in method.presets]
    methods = {name: find_method(name) for name in names or usual}
    if unknown := set(settings).difference(*(method.settings.model_fields for method in methods.values())):
        raise InputError(f"--set {min(unknown)}: not a setting of {', '.join(methods)}")
    if preset and not any(method.presets for method in methods.values()):
        raise InputError(f"--preset {preset} is for {', '.join(usual)}")
    return [
        Contender(
            name,
            {setting: value for setting, value in settings.items() if setting in method.settings.model_fields},
            preset if method.presets else None,
        )
        for name, method in methods.items()
    ]


def labelled_files(given: Sequence[Path]) -> list[Path]:
    files = [file for one in given for file in (in_folder(one) if one.is_dir() else [one]) if not is_labels(file)]
    if not files:
        raise InputError(f"{given[0]}: these are labels; name the tracks or videos that they belong to")
    return list({file.resolve(): file for file in files}.values())


def in_folder(folder: Path) -> list[Path]:
    """For each file of labels at any depth, its track, or else its video."""
    found = []
    for labels in sorted(file for file in folder.rglob("[!.]*") if is_labels(file)):
        stem = labels.name[: -len(LABELS_SUFFIX)]
        if not (beside := [file for file in labels.parent.iterdir() if file.stem == stem and file.is_file()]):
            raise InputError(f"{labels}: there is no track or video named {stem} beside it")
        found.append(min(beside, key=lambda file: (not is_track(file), file)))
    if not found:
        raise InputError(f"{folder}: there is no NAME{LABELS_SUFFIX} in it")
    return found


def is_labels(file: Path) -> bool:
    return file.name.lower().endswith(LABELS_SUFFIX)


def by_vocabulary(files: Sequence[Path], source: str | None) -> dict[str, list[Path]]:
    groups: dict[str, list[Path]] = {}
    for file in files:
        groups.setdefault(nearest_exemplars(file) if source is None else source, []).append(file)
    return groups


def nearest_exemplars(file: Path) -> str:
    for folder in file.resolve().parents[:2]:
        if (folder / EXEMPLARS).is_dir():
            return str(folder / EXEMPLARS)
    raise InputError(
        f"{file}: give --vocabulary, or put a folder {EXEMPLARS} of GESTURE/TAKE.csv beside it or above it"
    )
