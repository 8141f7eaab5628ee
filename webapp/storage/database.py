"""Opens the database, brings it up to date, and hands out transactions."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from spotting.errors import InputError, blaming
from webapp.resources import MIGRATIONS

BUSY_TIMEOUT_S = 30
MIGRATION_LOCK = 0x68616E64  # any number that all servers agree on


class Database:
    """SQLite in the folder, unless there is a PostgreSQL URL."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.file = None if url else folder / "handspot.sqlite"
        self.engine = _sqlite(self.file) if self.file else _postgresql(url or "")
        # A reader sees one moment throughout, as it does in SQLite.
        self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ") if url else self.engine
        self._writer = self.engine.execution_options(writes=True)
        with blaming(self.file or self.engine.url.set(query={})):  # a URL prints without its password
            try:
                self._migrate()
            except DBAPIError as error:
                raise InputError(str(error.orig)) from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """A transaction that is committed, durably, unless its block raises."""
        with Session(self._writer) as session, session.begin():
            yield session

    def drop_backups(self, older_than_s: float = 0) -> None:
        """The copies that were made before upgrades. What a user deletes must not live on in them."""
        for copy in self.file.parent.glob("handspot-version-*.sqlite") if self.file else []:
            if copy.stat().st_mtime <= time.time() - older_than_s:
                copy.unlink(missing_ok=True)

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        versions = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self._writer.connect().execution_options(migrates=True) as connection:
            connection.detach()  # it has foreign keys off, so it mustn't return to the pool
            with connection.begin():
                if not self.file:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
                version = MigrationContext.configure(connection).get_current_revision()
                if version == versions[0]:
                    return
                if version and version not in versions:
                    raise InputError("it was written by a newer handspot; upgrade handspot to open it")
                if version and self.file:
                    _back_up(self.file, self.file.with_name(f"handspot-version-{version}.sqlite"))
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
                if self.file and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise InputError("upgrading would have broken its references, so it is unchanged")


def _postgresql(text: str) -> Engine:
    try:
        url = make_url(text)
        if url.get_backend_name() not in ("postgresql", "postgres"):
            raise ValueError(url.drivername)
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, hide_parameters=True)
    except (ArgumentError, ValueError) as error:
        raise InputError("--database must be like postgresql://USER:PASSWORD@HOST/NAME") from error
    except ImportError as error:
        raise InputError("PostgreSQL needs handspot's extra: install handspot[cluster]") from error


def _sqlite(file: Path) -> Engine:
    with blaming(file.parent):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_private(file)
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _make_private(file: Path) -> None:
    """It will hold the server's secret. SQLite gives its journals the same permissions."""
    if not file.exists():
        file.touch(0o600)


def _back_up(file: Path, copy: Path) -> None:
    _make_private(copy)
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        raise InputError(f"it must be copied before it is upgraded, but: {error}") from error


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # `_begin` starts transactions, so that they cover DDL too
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON"
    )


def _begin(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("migrates"):
        # Alembic alters a table by dropping and remaking it, which would cascade to its children.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    # A deferred transaction fails, without waiting, if another writes between its read and its write.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
