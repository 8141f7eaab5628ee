"""`handspot check`, `import` and `export`."""

import json
import os
from dataclasses import asdict
from pathlib import Path

import click

from spotting.advice.check import check
from spotting.advice.nesting import nested_pairs
from spotting.errors import InputError, error_context
from spotting.formats.archive import write_archive
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary.starters import STARTERS
from spotting.vocabulary.supergestures import as_lists
from webapp.cli import options
from webapp.cli.saving import save
from webapp.config import Config


@click.command("check")
@options.vocabulary_option
@options.tracking_options
@options.json_option
@options.data_options
def check_vocabulary(source: str, tracking: Tracking | None, mounting: Mounting, as_json: bool, config: Config) -> None:
    """Say what is wrong with a vocabulary, and what to do about it."""
    design = options.find_design_with_takes(source, config, tracking, mounting)
    report = check(design)
    lists = as_lists(nested_pairs(design))
    if as_json:
        confusable = [finding for finding in report.findings if finding.kind == "confusable"]
        odd_takes = [finding for finding in report.findings if finding.kind == "odd take"]
        summary = {
            "supergestures": lists,
            "confusable": [[finding.gesture, finding.other] for finding in confusable],
            "odd_takes": [{"gesture": finding.gesture, "take": finding.take} for finding in odd_takes],
        }
        click.echo(json.dumps(summary | asdict(report)))
        return
    lines = [f"{finding.problem} {finding.advice}" for finding in report.findings]
    if not lines:
        lines.append("Nothing is wrong.")
    lines += [f"{inner} lies inside {', '.join(outers)}." for inner, outers in lists.items()]
    lines.append(f"Played back, {report.fire:.0%} of the takes fire their gesture.")
    if report.leave_one_out is not None:
        lines.append(f"Leave-one-out accuracy: {report.leave_one_out:.0%}.")
    click.echo("\n".join(lines))


@click.command("import")
@click.argument("source", metavar="V")
@click.option("--name", help="The name to save a vocabulary under. Nothing is ever overwritten.")
@options.tracking_options
@options.data_options
def import_vocabulary(
    source: str, name: str | None, tracking: Tracking | None, mounting: Mounting, config: Config
) -> None:
    """Save an export, a folder of takes, or a copy of a vocabulary, in the app; or restore an account's download."""
    from webapp.storage.restore import is_download, restore
    from webapp.storage.user_data import OWNER, Store

    with error_context(source):
        if os.path.isfile(source) and source not in STARTERS and is_download(Path(source)):  # noqa: PTH113
            with options.open_database(config) as database:
                click.echo(restore(Store(database, OWNER), Path(source)))
            return
    if name is None:
        raise InputError("give the vocabulary a --name")
    design = options.find_design(source, config, tracking, mounting, with_secrets=True)
    with options.owners_data(config, writes=True) as data, error_context(source):
        data.create(name, design)
    takes = sum(len(gesture.takes) for gesture in design.gestures)
    click.echo(f"Saved {name}: {len(design.gestures)} gestures, {takes} takes.")


@click.command("export")
@click.argument("source", metavar="V")
@click.argument("file", metavar="FILE.zip", type=options.PATH)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@options.tracking_options
@options.data_options
def export_vocabulary(
    source: str, file: Path, force: bool, tracking: Tracking | None, mounting: Mounting, config: Config
) -> None:
    """Write a vocabulary to a zip."""
    save(file, write_archive(options.find_design(source, config, tracking, mounting)), overwrite=force)


COMMANDS = [check_vocabulary, import_vocabulary, export_vocabulary]
