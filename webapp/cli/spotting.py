"""`handspot spot` and `handspot track`."""

import json
from dataclasses import asdict
from pathlib import Path

import click
from tqdm import tqdm

from spotting.formats.track_csv import format_track
from spotting.formats.tracks import read_samples
from spotting.spotters.base import Detection
from spotting.spotters.base import spot as spot_stream
from spotting.spotters.registry import make_spotter
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from webapp.cli import options
from webapp.config import Config
from webapp.terminal import printable, progress


@click.command()
@options.vocabulary_option
@click.option("--method", type=options.METHOD, help="[default: the vocabulary's, or shape]")
@options.preset_option
@options.settings_option
@options.tracking_options
@options.json_option
@options.data_options
@click.argument("files", nargs=-1, required=True, type=options.PATH)
def spot(
    source: str,
    method: str | None,
    preset: str | None,
    settings: dict[str, str],
    tracking: Tracking | None,
    mounting: Mounting,
    as_json: bool,
    config: Config,
    files: list[Path],
) -> None:
    """Print the gestures in tracks or videos."""
    design = options.find_design_with_takes(source, config, tracking, mounting)
    method = method or design.setup.method
    tracking = tracking or design.setup.tracking
    spotter = make_spotter(design.vocabulary(), method, design.settings(settings), preset)
    if unused := spotter.legend.unused:
        click.echo(f"handspot: {method} follows one point, so it can't spot {', '.join(unused)}", err=True)
    hide_progress = None if len(files) > 1 else True  # None hides the bar only where there is no terminal
    for file in progress(files, unit=" files", disable=hide_progress):
        samples = read_samples(file, tracking, progress, mounting.mirrored, mounting.rotate)
        for found in spot_stream(spotter, samples):
            tqdm.write(_as_json(file, found) if as_json else _as_text(file, found))


def _as_json(file: Path, found: Detection) -> str:
    fields: dict[str, object] = {"file": str(file)}
    for name, value in asdict(found).items():
        fields[name] = round(value, 3) if isinstance(value, float) else value
    return json.dumps(fields)


def _as_text(file: Path, found: Detection) -> str:
    text = f"{file}  {found.start:7.2f} to {found.end:7.2f} s  {found.gesture}  ({found.score:.2f})"
    if found.side:
        text += f"  {found.side}"
    return printable(text)


@click.command()
@options.tracking_options
@click.argument("video", type=options.PATH)
def track(video: Path, tracking: Tracking | None, mounting: Mounting) -> None:
    """Print the track of every hand in a video, mirrored as a webcam's would be."""
    samples = read_samples(video, tracking, progress, mounting.mirrored, mounting.rotate)
    click.echo(format_track(samples), nl=False)
