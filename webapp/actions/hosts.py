"""Remembers hosts' addresses, so that no gesture waits for one.

Looking up a `.local` name can take seconds. So does trying the IPv6 address of `localhost` on Windows, where a server
that listens on IPv4 alone is refused only after two.
"""

import math
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

RENEW_S = 30.0  # after which they are looked up again, while the old ones are still used
MAX_HOSTS = 1000

Connection = TypeVar("Connection")


@dataclass
class Known:
    addresses: list[str]  # the likeliest first
    looked_up_at: float


_known: dict[str, Known] = {}


def addresses_of(host: str) -> list[str]:
    """Only the first call for a host waits."""
    known = _known.get(host.lower()) or _resolve(host)
    if time.monotonic() - known.looked_up_at > RENEW_S:
        known.looked_up_at = time.monotonic()
        threading.Thread(target=_renew, args=[host], daemon=True).start()
    return known.addresses


def look_up(host: str) -> None:
    """Ahead of need. A failure is told when something is sent."""
    with suppress(OSError, ValueError):
        addresses_of(host)


def connect(host: str, to_address: Callable[[str], Connection]) -> Connection:
    """At the first of its addresses that takes the connection, which is tried first from then on."""
    addresses = addresses_of(host)
    failures = []
    for address in list(addresses):
        try:
            connection = to_address(address)
        except OSError as error:
            failures.append(error)
        else:
            addresses[:] = sorted(addresses, key=address.__ne__)
            return connection
    if known := _known.get(host.lower()):
        known.looked_up_at = -math.inf  # it may have moved
        addresses_of(host)
    raise failures[0]


def _renew(host: str) -> None:
    with suppress(OSError):
        _resolve(host)


def _resolve(host: str) -> Known:
    """Most receivers listen on IPv4 alone, and UDP never learns that nobody heard. So IPv4 comes first."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    last_used = before.addresses[0] if (before := _known.get(host.lower())) else None
    found.sort(key=lambda entry: (entry[4][0] != last_used, entry[0] != socket.AF_INET))
    if len(_known) >= MAX_HOSTS:
        _known.clear()
    known = _known[host.lower()] = Known([str(entry[4][0]) for entry in found], time.monotonic())
    return known
