"""`handspot user` and `handspot sign-out`."""

import sys

import click

from webapp.cli.options import data_options, open_database
from webapp.config import Config


@click.group()
def user() -> None:
    """Manage who may sign in. A password is asked for, or read from standard input."""


def _new_password_hash() -> str:
    from webapp.accounts import people

    if sys.stdin.isatty():
        return people.hash_password(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return people.hash_password(sys.stdin.readline().rstrip("\r\n"))


@user.command()
@click.argument("name")
@data_options
def add(name: str, config: Config) -> None:
    """Add someone. The first account gets what was saved without accounts, so add yourself first."""
    from webapp.accounts import people
    from webapp.storage.user_data import OWNER

    password_hash = _new_password_hash()
    with open_database(config) as database, database.writing() as session:
        is_first = people.add(session, name, password_hash).id == OWNER
    if is_first:
        click.echo(f"Added {name}, who has all that was saved here without accounts.")
    else:
        click.echo(f"Added {name}.")


@user.command()
@click.argument("name")
@data_options
def reset(name: str, config: Config) -> None:
    """Give someone a new password, sign them out, and revoke their tokens."""
    from webapp.accounts import people

    password_hash = _new_password_hash()
    with open_database(config) as database, database.writing() as session:
        person = people.named(session, name)
        people.set_password(person, password_hash)
        person.tokens.clear()
    click.echo(f"Reset the password of {name}.")


@user.command()
@click.argument("name")
@data_options
@click.confirmation_option(prompt="This deletes all their vocabularies and recordings for good. Go on?")
def remove(name: str, config: Config) -> None:
    """Remove someone, with all their data."""
    from webapp.accounts import people

    with open_database(config) as database:
        with database.writing() as session:
            person = people.named(session, name)
            user_id = person.id
            people.remove(session, person)
        database.purge(user_id)
    click.echo(f"Removed {name}.")


@user.command("list")
@data_options
def list_users(config: Config) -> None:
    """Print everyone's name."""
    from webapp.accounts import people

    with open_database(config) as database, database.reading() as session:
        for person in people.everyone(session):
            click.echo(person.name)


@click.command("sign-out")
@data_options
def sign_out(config: Config) -> None:
    """Sign every browser out, and revoke the address that a running handspot has printed."""
    from webapp.accounts import people

    with open_database(config) as database, database.writing() as session:
        people.sign_everyone_out(session)
    click.echo("Every browser is signed out. Without accounts, start handspot again for a new address.")
