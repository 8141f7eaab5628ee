"""The `handspot` command. Heavy modules are imported by the commands that need them."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_args

import click
import platformdirs
from tqdm import tqdm

from spotting.errors import InputError
from spotting.files import read_folder, read_samples
from spotting.methods import METHODS, make_spotter
from spotting.spotter import spot as spot_stream
from spotting.starters import STARTERS, starter
from spotting.track_csv import track_lines
from spotting.tracking import TrackerName, Tracking
from spotting.tracking.tracker import Point
from spotting.vocabulary import Vocabulary

PATH = click.Path(path_type=Path)

data_option = click.option(
    "--data",
    type=PATH,
    default=platformdirs.user_data_path("handspot", appauthor=False),
    show_default=True,
    help="The folder that holds saved vocabularies.",
)
vocabulary_option = click.option(
    "--vocabulary",
    "source",
    required=True,
    metavar="V",
    help=f"A starter ({', '.join(STARTERS)}), a folder of GESTURE/TAKE.csv, or a saved vocabulary's name.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def tracking_options(command: Callable[..., None]) -> Callable[..., None]:
    tracker = click.option("--tracker", type=click.Choice(get_args(TrackerName)), default="hand")
    point = click.option("--point", type=click.Choice(get_args(Point)), default="tip", help="Of the hand.")
    return tracker(point(command))


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="handspot")
def handspot() -> None:
    """Spots hand gestures drawn in the air. Without a command, it serves the app."""


@handspot.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@data_option
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(host: str, port: int, data: Path, no_browser: bool) -> None:
    """Serve the app, and open it in a browser."""
    from webapp import server

    server.serve(host, port, data, open_browser=not no_browser)


@handspot.command()
@vocabulary_option
@click.option("--method", type=click.Choice(list(METHODS)), default="shape", show_default=True)
@click.option("--sensitivity", type=click.FloatRange(-1, 1), default=0.0, help="From -1 to 1.")
@tracking_options
@json_option
@data_option
@click.argument("files", nargs=-1, required=True, type=PATH)
def spot(
    source: str, method: str, sensitivity: float, as_json: bool, data: Path, files: list[Path], **options: Any
) -> None:
    """Print the gestures in tracks or videos."""
    tracking = Tracking(**options)
    vocabulary = find_vocabulary(source, data, tracking)
    if not vocabulary.gestures:
        raise InputError(f"{source}: this vocabulary has no takes yet")
    spotter = make_spotter(vocabulary, method, {"sensitivity": sensitivity})
    for file in tqdm(files, unit=" files", delay=1, leave=False, disable=None if len(files) > 1 else True):
        samples = tqdm(read_samples(file, tracking), file.name, unit=" samples", delay=3, leave=False, disable=None)
        for found in spot_stream(spotter, samples):
            fields = {name: round(v, 3) if isinstance(v, float) else v for name, v in asdict(found).items()}
            text = f"{file}  {found.start:7.2f} to {found.end:7.2f} s  {found.gesture}  ({found.score:.2f})"
            tqdm.write(json.dumps({"file": str(file)} | fields) if as_json else text)


@handspot.command()
@tracking_options
@click.argument("video", type=PATH)
def track(video: Path, **options: Any) -> None:
    """Print a video's track, mirrored as a webcam's would be."""
    for line in track_lines(list(read_samples(video, Tracking(**options)))):
        click.echo(line)


@handspot.command("import")
@click.argument("source", metavar="V")
@click.option("--name", required=True, help="The name to save it under.")
@tracking_options
@data_option
def import_vocabulary(source: str, name: str, data: Path, **options: Any) -> None:
    """Save a folder of takes, or a copy of a vocabulary, in the app."""
    from webapp.database import Database
    from webapp.library import OWNER, Library

    vocabulary = find_vocabulary(source, data, Tracking(**options))
    with Database(data).writing() as session:
        Library(session, OWNER).create(name, vocabulary)
    click.echo(f"Saved {name}: {len(vocabulary.gestures)} gestures, {len(vocabulary.takes())} takes.")


def find_vocabulary(source: str, data: Path, tracking: Tracking) -> Vocabulary:
    if source in STARTERS:
        return starter(source)
    if source and Path(source).is_dir():
        return read_folder(Path(source), tracking)
    from webapp.database import Database
    from webapp.library import OWNER, Library

    with Database(data).reading() as session:
        library = Library(session, OWNER)
        if key := library.key_of(source):
            return library.load(key)
        raise InputError(f"{source}: neither a folder nor one of {', '.join(library.names().values())}")


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments.insert(0, "serve")
    try:
        sys.exit(handspot.main(arguments, standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"handspot: {' '.join(message.splitlines())}", err=True)
        sys.exit(1)
