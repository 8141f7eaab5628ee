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
    **dict.fromkeys(["exemplars", "bindings"], f"gesture_id IN ({GESTURES})"),
    **dict.fromkeys(["gestures", "negatives"], f"vocabulary_id IN ({VOCABULARIES})"),
    **dict.fromkeys(["vocabularies", "recordings", "tokens", "brokers"], "user_id = :user"),
    "users": "id = :user",
}


def back_up(file: Path, version: str) -> None:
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
        made = copy.stat()
        with closing(sqlite3.connect(copy)) as connection:
            connection.executescript("PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
            connection.execute("ATTACH DATABASE ? AS live", [str(file)])
            with connection:
                _purge(connection, user_id)
        os.utime(copy, (made.st_atime, made.st_mtime))  # which says when it is due to be dropped


def _purge(connection: sqlite3.Connection, user_id: int) -> None:
    tables = {name for (name,) in connection.execute("SELECT name FROM main.sqlite_master")}
    for table, is_owned in OWNED.items():
        if table in tables:
            is_gone = f"id NOT IN (SELECT id FROM live.{table})"
            connection.execute(f"DELETE FROM main.{table} WHERE {is_owned} AND {is_gone}", {"user": user_id})
    if "secrets" in tables:  # which came with passwords. The owner's row outlives their account.
        login = "SELECT name, password_hash FROM live.users WHERE id = :user"
        connection.execute(
            f"UPDATE main.users SET (name, password_hash) = ({login}) WHERE id = :user", {"user": user_id}
        )


def _backups_of(file: Path) -> list[Path]:
    return list(file.parent.glob("handspot-version-*.sqlite"))
