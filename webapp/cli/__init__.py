"""The `handspot` command. Heavy modules are imported by the commands that need them, to start quickly."""

import io
import logging
import sys

import click

from spotting.errors import InputError
from webapp.cli import evaluating, running, serving, spotting, starting, users, vocabularies
from webapp.terminal import printable


@click.group(
    commands=[
        serving.serve,
        running.run,
        spotting.spot,
        spotting.track,
        evaluating.evaluate,
        users.user,
        users.sign_out,
        starting.autostart,
        starting.open_app,
        *vocabularies.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="handspot")
def handspot() -> None:
    """Spots hand gestures: poses, motions and strokes. Options follow their command.

    Without a command, it serves the app: see `handspot serve --help`.
    """


def _implies_serve(arguments: list[str]) -> bool:
    """Return whether the arguments name no command, and ask neither for the help nor for the version."""
    if not arguments:
        return True
    first = arguments[0]
    return first.startswith("-") and first not in ("-h", "--help", "--version")


def main() -> None:
    """Run the command line. Bad input ends it with one line on standard error, and the exit status 1."""
    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it takes an empty file for one that it can't decode
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe's code page lacks most of the world's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    if _implies_serve(arguments):
        arguments.insert(0, "serve")
    try:
        sys.exit(handspot.main(arguments, standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except (InputError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        one_line = " ".join(message.splitlines())
        click.echo(f"handspot: {printable(one_line)}", err=True)
        sys.exit(1)
