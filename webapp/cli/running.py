"""`handspot run`."""

from dataclasses import replace
from pathlib import Path

import click

from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting, Zone
from webapp.cli import options
from webapp.config import Config


def _parse_zone(_context: click.Context, _option: click.Parameter, text: str | None) -> Zone | None:
    if not text:
        return None
    try:
        return Zone._make(map(float, text.split(",")))
    except (TypeError, ValueError):
        raise click.BadParameter("give four numbers from 0 to 1, such as 0.5,0,1,1 for the right half") from None


@click.command()
@click.option(
    "--camera",
    required=True,
    metavar="NUMBER|URL",
    envvar="HANDSPOT_CAMERA",
    show_envvar=True,
    help="0 for the first one that is plugged in, or an RTSP or MJPEG stream.",
)
@click.option("--trust-camera", is_flag=True, help="Accept its certificate, whoever has signed it.")
@click.option(
    "--zone",
    metavar="LEFT,TOP,RIGHT,BOTTOM",
    callback=_parse_zone,
    help="The part of the picture in which hands count, from 0 to 1, as you see it in a mirror.",
)
@options.vocabulary_option
@options.tracking_options
@options.json_option
@options.data_options
def run(
    camera: str,
    trust_camera: bool,
    zone: Zone | None,
    source: str,
    tracking: Tracking | None,
    mounting: Mounting,
    as_json: bool,
    config: Config,
) -> None:
    """Watch a camera without a browser: print each gesture, and carry out a saved vocabulary's bindings."""
    from spotting.tracking.camera import Camera
    from webapp.headless.run import Run, stop_signal
    from webapp.headless.terminal import Terminal
    from webapp.storage.user_data import OWNER, UserData, is_starter

    mounting = replace(mounting, zone=zone)
    stop = stop_signal()
    terminal = Terminal(as_json)
    frames = Camera(camera, terminal.warn, trust_camera)
    with options.open_database(config) as database:
        watch = Run(database, config, terminal, tracking, mounting)
        with UserData.reading(database, OWNER) as data:
            key = data.key_of(source)
        if key and not is_starter(key):  # a saved vocabulary wins over a folder of its name, which has no bindings
            watch.follow(key)
        else:
            watch.use_unsaved(options.find_design_with_takes(source, config, tracking, Mounting()), Path(source).name)
        with frames:
            watch.run(frames, stop)
