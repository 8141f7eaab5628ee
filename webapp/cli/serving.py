"""`handspot serve`."""

from pathlib import Path

import click

from webapp.cli.options import data_option


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@data_option
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(host: str, port: int, data: Path, no_browser: bool) -> None:
    """Serve the app, and open it in a browser."""
    from webapp import server

    server.serve(host, port, data, open_browser=not no_browser)
