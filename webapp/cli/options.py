"""The options that several commands share, and what they name."""

import functools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click
import platformdirs

from spotting.design import Design
from spotting.errors import InputError
from spotting.formats.load import load
from spotting.spotters.registry import METHODS, find_method
from spotting.tracking import TrackerName, Tracking
from spotting.tracking.base import Point
from spotting.tracking.mounting import Mounting, Rotation
from spotting.vocabulary.starters import STARTERS
from webapp.config import Config
from webapp.terminal import native_messages_hidden, progress

if TYPE_CHECKING:
    from webapp.storage.database import Database
    from webapp.storage.user_data import UserData

PATH = click.Path(path_type=Path)


class MethodType(click.ParamType[str]):
    """The name of one of our methods, or module:Class for the user's own."""

    name = "method"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(METHODS)}|module:Class]"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        if ":" in value:
            sys.path.append(str(Path.cwd()))  # where the user's module is likely to be
        find_method(value)  # raises InputError if there is no such method
        return value


METHOD = MethodType()
preset_option = click.option("--preset", type=click.Choice(["paper"]), help="A paper's method as it is written.")


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command a `config` argument, which says where the data is."""

    @click.option(
        "--data",
        type=PATH,
        default=platformdirs.user_data_path("handspot", appauthor=False),
        show_default=True,
        help="The folder that holds saved vocabularies.",
    )
    @click.option("--database", metavar="URL", envvar="HANDSPOT_DATABASE", show_envvar=True, help="Use PostgreSQL.")
    @functools.wraps(command)
    def with_config(data: Path, database: str | None, **arguments: Any) -> None:
        command(config=Config(data, database), **arguments)

    return with_config


vocabulary_option = click.option(
    "--vocabulary",
    "source",
    required=True,
    metavar="V",
    help=f"A starter ({', '.join(STARTERS)}), a folder of GESTURE/TAKE.csv, an export, or a saved name.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _parse_settings(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        settings[name.replace("-", "_")] = value
    return settings


settings_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_parse_settings,
    help="A setting of the method, such as sensitivity=0.3. May be repeated.",
)


def tracking_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give the command `mounting` and `tracking`, which is None without --tracker, --point or --colour."""

    @click.option("--tracker", type=click.Choice(get_args(TrackerName)), help="[default: the vocabulary's, or hand]")
    @click.option("--point", type=click.Choice(get_args(Point)), help="What `hand` reports.  [default: tip]")
    @click.option("--colour", help="Of the glove or the skin, such as '#d02030' or red.")
    @click.option("--mirrored", is_flag=True, help="The videos are mirrored, as some phones save selfies.")
    @click.option(
        "--rotate", type=click.Choice([0, 90, 180, 270]), default=0, help="Turn the pictures clockwise first."
    )
    @functools.wraps(command)
    def with_tracking(
        tracker: TrackerName | None,
        point: Point | None,
        colour: str | None,
        mirrored: bool,
        rotate: Rotation,
        **arguments: Any,
    ) -> None:
        if tracker == "glove" and not colour:
            raise InputError("--tracker glove needs the glove's --colour, such as '#d02030'")
        tracking = Tracking(tracker=tracker or "hand", point=point or "tip", colours=_colours(colour))
        is_chosen = bool(tracker or point or colour)
        with native_messages_hidden():
            command(tracking=tracking if is_chosen else None, mounting=Mounting(mirrored, rotate), **arguments)

    return with_tracking


def _colours(colour: str | None) -> tuple[str, ...]:
    """Return the value of --colour as `Tracking.colours` takes it: one #rrggbb, or nothing."""
    if not colour:
        return ()
    from PIL import ImageColor

    try:
        rgb = ImageColor.getrgb(colour)[:3]  # without any alpha
        return ("#" + bytes(rgb).hex(),)
    except ValueError as error:
        raise InputError(f"--colour {colour}: not a colour; give one such as '#d02030' or red") from error


def open_database(config: Config) -> "closing[Database]":
    from webapp.storage.database import Database

    return closing(Database(config.data, config.database_url))


@contextmanager
def owners_data(config: Config, writes: bool = False) -> Iterator["UserData"]:
    """Open the database, and in it the data of the one owner, who is also the first account."""
    from webapp.storage.user_data import OWNER, UserData

    transaction = UserData.writing if writes else UserData.reading
    with open_database(config) as database, transaction(database, OWNER) as data:
        yield data


def find_design(
    source: str, config: Config, tracking: Tracking | None, mounting: Mounting, with_secrets: bool = False
) -> Design:
    """Return the vocabulary that `source` names: a folder of takes or an export, else a starter, else a saved one."""
    if source in STARTERS or (source and os.path.exists(source)):  # noqa: PTH110, since it may be no valid path
        return load(source, tracking, progress, mounting.mirrored, mounting.rotate)
    with owners_data(config) as saved:
        key = saved.key_of(source)
        if not key:
            raise InputError(f"{source}: not a folder, a zip, or one of {', '.join(saved.names().values())}")
        return saved.design(key, with_secrets)


def find_design_with_takes(source: str, config: Config, tracking: Tracking | None, mounting: Mounting) -> Design:
    """Return what `find_design` does, but refuse a vocabulary that has no takes to spot with."""
    design = find_design(source, config, tracking, mounting)
    if not design.vocabulary().gestures:
        raise InputError(f"{source}: this vocabulary has no takes that are switched on")
    return design
