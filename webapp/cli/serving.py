"""`handspot serve`."""

import math
import os
import re
from dataclasses import replace
from pathlib import Path

import click

from spotting.errors import InputError
from webapp.cli.options import PATH, data_options
from webapp.config import Config

CAMERAS_PER_CORE = 3  # each then still gets about 15 frames a second; see docs/figures.md

port_option = click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any beyond loopback implies --accounts.")
@port_option
@data_options
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--accounts", is_flag=True, help="Require sign-in, and never act on this desktop. See `handspot user`.")
@click.option("--certificate", type=PATH, help="Serve HTTPS, which browsers need for the camera. PEM.")
@click.option("--key", type=PATH, help="The certificate's private key.")
@click.option("--proxy", is_flag=True, help="Trust one proxy's X-Forwarded headers. Implies --accounts.")
@click.option(
    "--allow", multiple=True, metavar="HOST:PORT", help="With accounts, where actions may go, and saved cameras may be."
)
@click.option("--redis", metavar="URL", envvar="HANDSPOT_REDIS", show_envvar=True, help="Joins several workers.")
@click.option("--workers", type=click.IntRange(1), default=1, help="Processes. Several need --redis and --accounts.")
@click.option(
    "--cameras",
    type=click.IntRange(1),
    help=f"How many each worker serves.  [default: {CAMERAS_PER_CORE} a core, shared among the workers]",
)
def serve(
    host: str,
    port: int,
    config: Config,
    no_browser: bool,
    accounts: bool,
    certificate: Path | None,
    key: Path | None,
    proxy: bool,
    allow: tuple[str, ...],
    redis: str | None,
    workers: int,
    cameras: int | None,
) -> None:
    """Serve the app, and open it in a browser."""
    from webapp.accounts.guard import LOOPBACK_NAMES
    from webapp.serving import server

    accounts = accounts or proxy or host not in LOOPBACK_NAMES
    if workers > 1 and not (redis and accounts and os.name == "posix"):
        raise InputError("several --workers need --redis and --accounts, and don't run on Windows")
    if bool(certificate) != bool(key):
        raise InputError("--certificate and --key go together")
    allowed = tuple(map(_allowed_destination, allow))
    cores = os.cpu_count() or 1
    helpers = 1  # enough for the one owner, since a user has only one at a time
    if accounts:
        helpers = max(cores // workers // 2, 2)
    config = replace(
        config,
        redis_url=redis,
        accounts=accounts,
        proxy=proxy,
        certificate=(certificate, key) if certificate and key else None,
        allowed=allowed,
        workers=workers,
        helpers=helpers,
        cameras=cameras or math.ceil(CAMERAS_PER_CORE * cores / workers),
    )
    server.serve(config, host, port, open_browser=not no_browser)


def _allowed_destination(given: str) -> str:
    """Return a value of --allow as destinations are compared: in lower case, and without an IPv6 address's brackets."""
    if not re.fullmatch(r"[^/\s]+:[1-9]\d*", given):
        raise InputError(f"--allow {given}: give a host and a port, such as broker.example:1883")
    return given.lower().replace("[", "").replace("]", "")
