"""Opens the database, brings it up to date, and hands out transactions."""

import hashlib
import hmac
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, delete, event, insert, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from spotting.errors import InputError, error_context
from webapp.resources import MIGRATIONS
from webapp.storage import backups
from webapp.storage.models import Secret

BUSY_TIMEOUT_S = 30  # how long SQLite waits for another writer
LAST_CHECKPOINT_S = 3  # how long the checkpoint on closing waits for readers
LOW_DISK_BYTES = 1_000_000  # with less free space than this, a change may well fail
FULL_DISK_HINT = "its disk may be full. What was saved before is safe"
MIGRATION_LOCK = 0x68616E64  # any number that all servers agree on


class StorageError(InputError):
    """The database has failed, though there was nothing wrong with the request."""


class Database:
    """The app's database: PostgreSQL if a URL is given, and otherwise a SQLite file in the folder."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        self.file: Path | None = None
        if url:
            self.engine = _postgresql(url)
            # A reader sees one moment throughout, as it does in SQLite.
            self._reader: Engine = self.engine.execution_options(isolation_level="REPEATABLE READ")
        else:
            self.file = folder / "handspot.sqlite"
            self.engine = _sqlite(self.file)
            self._reader = self.engine
        self._writer = self.engine.execution_options(writes=True)
        self._last_write_failed = False
        with error_context(self.file or self.engine.url.set(query={})):  # a URL prints without its password
            try:
                self._migrate()
            except DBAPIError as error:
                raise InputError(_corruption_message(error) or str(error.orig)) from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._errors_explained(), Session(self._reader) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Open a transaction that is committed, durably, unless its block raises."""
        try:
            with self._errors_explained(), Session(self._writer) as session, session.begin():
                yield session
        except StorageError:
            self._last_write_failed = True
            raise
        self._last_write_failed = False

    def checkpoint(self, timeout_s: float = 0.3) -> None:
        """Move the latest changes from SQLite's log into the file, so that it is whole and nothing erased lives on.

        Nobody can write while this waits for readers. So it gives up after `timeout_s`, or on a full disk, and leaves
        the work to the next call.
        """
        if self.file and self.file.with_name(f"{self.file.name}-wal").exists():
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.file, timeout=timeout_s)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.checkpoint(LAST_CHECKPOINT_S)
        self.engine.dispose()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        """Turn the driver's errors into a StorageError whose message is fit for users."""
        try:
            yield
        except DBAPIError as error:
            if not self.file:  # PostgreSQL's own message would give its host away
                raise StorageError(f"the server can't use its database; {FULL_DISK_HINT}") from error
            cause = _corruption_message(error) or f"it can't be used ({error.orig}); {FULL_DISK_HINT}"
            raise StorageError(f"{self.file}: {cause}") from error

    def derived_secret(self, purpose: str) -> str:
        """Return a secret for this purpose, which lasts through restarts and is the same for every worker."""
        with self.reading() as session:
            secret = session.scalars(select(Secret.value)).one()
        return hmac.new(secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()

    def purge(self, user_id: int) -> None:
        """Remove from the backups and SQLite's log what a user has deleted for good. Call this after committing."""
        if self.file:
            try:
                backups.purge_backups(self.file, user_id)
            except sqlite3.Error as error:
                raise StorageError(f"it is deleted, but not from the backup beside {self.file}: {error}") from error
        self.checkpoint()

    def drop_old_backups(self, older_than_s: float) -> None:
        if self.file:
            backups.drop_old_backups(self.file, older_than_s)

    def is_writable(self) -> bool:
        """Return whether changes can be stored. A write is tried only in doubt, since it makes every other wait."""
        is_disk_low = self.file and shutil.disk_usage(self.file.parent).free < LOW_DISK_BYTES
        if self._last_write_failed or is_disk_low:
            with suppress(StorageError), self.writing() as session:
                session.execute(insert(Secret).values(value=""))
                session.execute(delete(Secret).filter_by(value=""))
        return not self._last_write_failed

    def _migrate(self) -> None:
        """Upgrade the database to the newest version in one transaction. A SQLite file is backed up first."""
        versions = [script.name.partition("_")[0] for script in MIGRATIONS.glob("versions/[0-9]*_*.py")]
        newest_version = max(versions, key=int)
        with self._writer.connect().execution_options(migrates=True) as connection:
            connection.detach()  # it has foreign keys off, so it mustn't return to the pool
            with connection.begin():
                if not self.file:
                    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
                version = _version_of(connection)
                if version == newest_version:
                    return
                if version and version not in versions:
                    raise InputError("it was written by a newer handspot; upgrade handspot to open it")
                if version and self.file:
                    backups.back_up(self.file, version)
                _run_migrations(connection)
                if self.file and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                    raise InputError("upgrading would have broken its references, so it is unchanged")


def _version_of(connection: Connection) -> str | None:
    """Return the version that Alembic has noted in the database, or None if the database is new."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _run_migrations(connection: Connection) -> None:
    # Alembic is imported only now, since it takes 0.15 s and 12 MB, and is seldom needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


def _corruption_message(error: DBAPIError) -> str | None:
    """Return what to tell the user if the error means that the SQLite file is corrupt."""
    if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return f"it is damaged ({error.orig}); stop handspot, and put a backup in its place"
    return None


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
    with error_context(file.parent):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in [file, *file.parent.glob("handspot*.sqlite*")]:
            _make_private(path)
    url = URL.create("sqlite", database=str(file))
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _configure)
    event.listen(engine, "begin", _begin)
    return engine


def _make_private(file: Path) -> None:
    """Let only its owner read a database's file, since that holds the server's secret.

    A missing database is made here, as SQLite gives its journals the permissions of that file.
    """
    if file.suffix == ".sqlite" and not file.exists():
        file.touch(0o600)
    with suppress(PermissionError, FileNotFoundError):  # a memory stick has no permissions, and journals come and go
        file.chmod(file.stat().st_mode & 0o700)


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
