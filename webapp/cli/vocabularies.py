"""`handspot import`."""

from pathlib import Path

import click

from spotting.tracking import Tracking
from webapp.cli import options


@click.command("import")
@click.argument("source", metavar="V")
@click.option("--name", required=True, help="The name to save it under.")
@options.tracking_options
@options.data_option
def import_vocabulary(source: str, name: str, tracking: Tracking, data: Path) -> None:
    """Save a folder of takes, or a copy of a vocabulary, in the app."""
    from webapp.database import Database
    from webapp.library import OWNER, Library

    vocabulary = options.find_vocabulary(source, data, tracking)
    with Database(data).writing() as session:
        Library(session, OWNER).create(name, vocabulary)
    click.echo(f"Saved {name}: {len(vocabulary.gestures)} gestures, {len(vocabulary.takes())} takes.")
