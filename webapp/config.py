"""How a server is set up. docs/serving.md describes the options that fill this in."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Config:
    data: Path  # the folder that holds the SQLite database
    database_url: str | None = None  # a PostgreSQL database to use instead
    redis_url: str | None = None
    accounts: bool = False  # whether people sign in; otherwise there is one owner, with a token
    proxy: bool = False  # whether one proxy's X-Forwarded headers are trusted
    certificate: tuple[Path, Path] | None = None  # the files of the certificate and of its private key
    allowed: tuple[str, ...] = ()  # each HOST:PORT that actions may reach once there are accounts
    workers: int = 1
    cameras: int = 6  # how many each worker serves at once
    helpers: int = 0  # each worker's processes for heavy requests; without any, it answers them itself
    clock: Callable[[], float] = time.monotonic  # times wakes and late actions; it is monotonic, so nobody can set it

    def refusal_of(self, destination: str) -> str | None:
        """Return why nothing may be sent to this HOST:PORT, or None if it may."""
        if self.accounts and destination not in self.allowed:
            return f"The administrator hasn't allowed messages to {destination}."
        return None
