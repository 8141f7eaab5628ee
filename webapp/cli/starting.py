"""`handspot autostart` and `handspot open`."""

import webbrowser

import click

from spotting.errors import InputError
from webapp.autostart import login_entry, set_autostart
from webapp.cli.options import data_options, open_database
from webapp.cli.serving import port_option
from webapp.config import Config


@click.command()
@click.argument("state", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
@port_option
@data_options
def autostart(state: str | None, port: int, config: Config) -> None:
    """Start the app whenever you log in, or no longer. Without on or off, say which it is."""
    if state:
        set_autostart(state == "on", config, port)
    if login_entry().exists():
        click.echo("handspot starts when you log in; `handspot open` shows it.")
    else:
        click.echo("handspot doesn't start at login.")


@click.command("open")
@click.option("--no-browser", is_flag=True, help="Only print the address, which works once.")
@data_options
def open_app(no_browser: bool, config: Config) -> None:
    """Open the app that is running, such as one that has started at login, with a token that admits the browser."""
    from webapp.background.run_link import ask_for_address

    with open_database(config) as database:
        address = ask_for_address(config.data, database)
    if not address:
        raise InputError("no handspot is running with this data folder; start one with `handspot`")
    if no_browser or not webbrowser.open(address):
        click.echo(address)
