"""Opens the database, brings it up to date, and hands out transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, create_engine, event
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from spotting.errors import InputError, blaming
from webapp.resources import MIGRATIONS

BUSY_TIMEOUT_S = 30


class Database:
    def __init__(self, folder: Path) -> None:
        self.file = folder / "handspot.sqlite"
        url = URL.create("sqlite", database=str(self.file))
        self.engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S})
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        with blaming(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with blaming(self.file):
            try:
                self._migrate()
            except DatabaseError as error:
                raise InputError(str(error.orig)) from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that is committed, durably, unless its block raises."""
        with Session(self.engine.execution_options(writes=True)) as session, session.begin():
            yield session

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        versions = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.engine.connect().execution_options(writes=True, migrates=True) as connection:
            connection.detach()  # it has foreign keys off, so it mustn't return to the pool
            with connection.begin():
                version = MigrationContext.configure(connection).get_current_revision()
                if version == versions[0]:
                    return
                if version and version not in versions:
                    raise InputError("it was written by a newer handspot; upgrade handspot to open it")
                if version:
                    self._back_up(self.file.with_name(f"handspot-version-{version}.sqlite"))
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise InputError("upgrading would have broken its references, so it is unchanged")

    def _back_up(self, copy: Path) -> None:
        with closing(sqlite3.connect(self.file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, so that they cover DDL too
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("migrates"):
        # Alembic alters a table by dropping and remaking it, which would cascade to its children.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    # A deferred transaction fails, without waiting, if another writes between its read and its write.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
