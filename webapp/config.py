"""How a server is set up. docs/serving.md describes the options that fill this in."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Config:
    data: Path
    database_url: str | None = None  # of PostgreSQL, in place of SQLite in `data`
    redis_url: str | None = None
    accounts: bool = False
    proxy: bool = False
    certificate: tuple[Path, Path] | None = None  # and its key
    allowed: tuple[str, ...] = ()  # HOST:PORT, where actions may go once there are accounts
    workers: int = 1
    cameras: int = 6  # for each worker
    helpers: int = 0  # processes for heavy requests, for each worker; without any, it answers them itself
    clock: Callable[[], float] = time.monotonic  # by which a wake ends and actions are late; nobody can set it

    def refusal_of(self, destination: str) -> str | None:
        allowed = not self.accounts or destination in self.allowed
        return None if allowed else f"The administrator hasn't allowed messages to {destination}."
