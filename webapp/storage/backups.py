"""The copies of a SQLite database that are made before it is upgraded."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from spotting.errors import InputError

VOCABULARIES = "SELECT id FROM main.vocabularies WHERE user_id = :user"
GESTURES = f"SELECT id FROM main.gestures WHERE vocabulary_id IN ({VOCABULARIES})"
# Which rows of each table are a user's. An older copy lacks some of the tables.
OWNED = {
    "exemplars": f"gesture_id IN ({GESTURES})",
    "bindings": f"gesture_id IN ({GESTURES})",
    "gestures": f"vocabulary_id IN ({VOCABULARIES})",
    "negatives": f"vocabulary_id IN ({VOCABULARIES})",
    "vocabularies": "user_id = :user",
    "recordings": "user_id = :user",
    "tokens": "user_id = :user",
    "brokers": "user_id = :user",
    "cameras": "user_id = :user",
    "feeds": "user_id = :user",
    "users": "id = :user",
}


def back_up(file: Path, version: str) -> None:
    """Copy the database to a file beside it that is named for its version, and that only its owner can read."""
    copy = file.with_name(f"handspot-version-{version}.sqlite")
    copy.touch(0o600)
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        raise InputError(f"it must be copied before it is upgraded, but: {error}") from error


def drop_old_backups(file: Path, older_than_s: float) -> None:
    for copy in _backups_of(file):
        if copy.stat().st_mtime <= time.time() - older_than_s:
            copy.unlink(missing_ok=True)


def purge_backups(file: Path, user_id: int) -> None:
    """Remove from the copies what this user has deleted for good. Everything else in them stays."""
    for copy in _backups_of(file):
        before = copy.stat()
        with closing(sqlite3.connect(copy)) as connection:
            connection.executescript("PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
            connection.execute("ATTACH DATABASE ? AS live", [str(file)])
            with connection:
                _purge(connection, user_id)
        os.utime(copy, (before.st_atime, before.st_mtime))  # its age decides when the copy is dropped


def _purge(connection: sqlite3.Connection, user_id: int) -> None:
    """Delete from a copy, `main`, those of the user's rows that the database in use, `live`, no longer has."""
    tables = {name for (name,) in connection.execute("SELECT name FROM main.sqlite_master")}
    for table, is_owned in OWNED.items():
        if table in tables:
            is_gone = f"id NOT IN (SELECT id FROM live.{table})"
            connection.execute(f"DELETE FROM main.{table} WHERE {is_owned} AND {is_gone}", {"user": user_id})
    has_passwords = "secrets" in tables  # one migration brought both
    if has_passwords:
        # An old name or password must go too. The owner's row is never deleted, even when their account is.
        login = "SELECT name, password_hash FROM live.users WHERE id = :user"
        connection.execute(
            f"UPDATE main.users SET (name, password_hash) = ({login}) WHERE id = :user", {"user": user_id}
        )


def _backups_of(file: Path) -> list[Path]:
    return list(file.parent.glob("handspot-version-*.sqlite"))
