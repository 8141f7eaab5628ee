"""Makes one event of a gesture that two cameras, pages or processes have both seen."""

import hashlib
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

SAME_WITHIN_S = 0.5  # two cameras that see a gesture this close in time have seen the same one
FORGOTTEN_AFTER_S = 60
LOCK_TIMEOUT_S = 0.3  # how long to wait while another process writes the file

SET_UP = """
    PRAGMA synchronous=OFF;
    PRAGMA journal_mode=MEMORY;
    CREATE TABLE IF NOT EXISTS claims (what BLOB PRIMARY KEY, camera TEXT, at REAL);
"""
# It changes one row, unless another camera has claimed the same thing within SAME_WITHIN_S.
CLAIM = """
    INSERT INTO claims VALUES (:what, :camera, :at) ON CONFLICT DO UPDATE SET camera = :camera, at = :at
    WHERE camera = :camera OR abs(at - :at) > :within
"""


class Claims:
    """Records which camera has sent what, and when.

    The claims lie in a scratch file of their own, so that no gesture waits for the database or the disk.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / "claims.sqlite"
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def claim(self, what: object, camera: str, at: float) -> bool:
        """Return whether this camera is to send `what`, which it is unless another camera just has.

        `at` is in seconds, by a clock that all the machine's processes share.
        """
        claim = {"what": hashlib.sha256(repr(what).encode()).digest(), "camera": camera, "at": at}
        with self._lock, suppress(OSError, sqlite3.Error), self._connect() as connection:
            connection.execute("DELETE FROM claims WHERE abs(at - ?) > ?", [at, FORGOTTEN_AFTER_S])
            return connection.execute(CLAIM, claim | {"within": SAME_WITHIN_S}).rowcount == 1
        return True  # the file can't be used, and sending twice is better than never

    def _connect(self) -> sqlite3.Connection:
        if not self._connection:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._file.touch(0o600)
            connection = sqlite3.connect(self._file, timeout=LOCK_TIMEOUT_S, check_same_thread=False)
            connection.executescript(SET_UP)
            self._connection = connection
        return self._connection
