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

RENEW_S = 30.0  # after this long a host is looked up again, while its old addresses are still used
MAX_HOSTS = 1000

Connection = TypeVar("Connection")


@dataclass
class CacheEntry:
    addresses: list[str]  # the likeliest first
    looked_up_at: float  # by time.monotonic


_cache: dict[str, CacheEntry] = {}  # by host name, in lower case


def addresses_of(host: str) -> list[str]:
    """Return a host's addresses, the likeliest first. Only the first call for a host waits for a look-up."""
    entry = _cache.get(host.lower())
    if entry is None:
        entry = _resolve(host)
    if time.monotonic() - entry.looked_up_at > RENEW_S:
        entry.looked_up_at = time.monotonic()
        threading.Thread(target=_renew, args=[host], daemon=True).start()
    return entry.addresses


def prefetch(host: str) -> None:
    """Look up a host before it is needed. A failure is reported only when something is sent."""
    with suppress(OSError, ValueError):
        addresses_of(host)


def connect(host: str, to_address: Callable[[str], Connection]) -> Connection:
    """Call `to_address` with each of the host's addresses until one connects, and return that connection.

    The address that worked is tried first from then on. If none works, the first error is raised.
    """
    addresses = addresses_of(host)
    failures = []
    for address in list(addresses):
        try:
            connection = to_address(address)
        except OSError as error:
            failures.append(error)
        else:
            addresses[:] = sorted(addresses, key=lambda other: other != address)  # move it to the front
            return connection
    if entry := _cache.get(host.lower()):
        entry.looked_up_at = -math.inf  # the host may have moved, so have it looked up again
        addresses_of(host)
    raise failures[0]


def _renew(host: str) -> None:
    with suppress(OSError):
        _resolve(host)


def _resolve(host: str) -> CacheEntry:
    """Look up a host and cache its addresses: the one last used first, then IPv4, then the rest.

    IPv4 is preferred because most receivers listen on it alone, and UDP never learns that nobody heard.
    """
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    previous = _cache.get(host.lower())
    last_used = previous.addresses[0] if previous else None
    candidates = [(str(socket_address[0]), family) for family, _, _, _, socket_address in found]

    def preference(candidate: tuple[str, socket.AddressFamily]) -> tuple[bool, bool]:
        address, family = candidate
        return address != last_used, family != socket.AF_INET

    addresses = [address for address, _ in sorted(candidates, key=preference)]
    if len(_cache) >= MAX_HOSTS:
        _cache.clear()
    entry = CacheEntry(addresses, time.monotonic())
    _cache[host.lower()] = entry
    return entry
