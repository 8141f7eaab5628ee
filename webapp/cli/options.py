"""The options that several commands share, and what they name."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
import platformdirs

from spotting.errors import InputError
from spotting.files import read_folder
from spotting.starters import STARTERS, starter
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


def _settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    return {name.replace("-", "_"): value for name, _, value in (pair.partition("=") for pair in pairs)}


settings_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_settings,
    help="A setting of the method, such as sensitivity=0.3. May be repeated.",
)


def tracking_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command a `tracking` argument."""

    @click.option("--tracker", type=click.Choice(get_args(TrackerName)), default="hand", show_default=True)
    @click.option("--point", type=click.Choice(get_args(Point)), default="tip", help="What `hand` reports.")
    @click.option("--colour", help="Of the glove or the skin, such as #d02030 or red.")
    @functools.wraps(command)
    def with_tracking(tracker: TrackerName, point: Point, colour: str | None, **arguments: Any) -> None:
        if tracker == "glove" and not colour:
            raise InputError("--tracker glove needs the glove's --colour, such as '#d02030'")
        command(tracking=Tracking(tracker=tracker, point=point, colours=_colours(colour)), **arguments)

    return with_tracking


def _colours(colour: str | None) -> tuple[str, ...]:
    if not colour:
        return ()
    from PIL import ImageColor

    try:
        return ("#" + bytes(ImageColor.getrgb(colour)[:3]).hex(),)
    except ValueError as error:
        raise InputError(f"--colour {colour}: not a colour; give one such as '#d02030' or red") from error


def find_vocabulary(source: str, data: Path, tracking: Tracking) -> Vocabulary:
    if source in STARTERS:
        return starter(source)
    if source and Path(source).is_dir():
        return read_folder(Path(source), tracking)
    from webapp.database import Database
    from webapp.library import OWNER, Library

    with Database(data).reading() as session:
        library = Library(session, OWNER)
        if not (key := library.key_of(source)):
            raise InputError(f"{source}: neither a folder nor one of {', '.join(library.names().values())}")
        if not (vocabulary := library.load(key)).gestures:
            raise InputError(f"{source}: this vocabulary has no takes yet")
        return vocabulary
