"""A first start, with nothing compiled: the time until the page is served, and until the default method spots."""

import os
import tempfile
import time
from pathlib import Path

from tests.support.harness import Server


def main():
    with tempfile.TemporaryDirectory() as scratch:
        for title in ["first start", "second start"]:
            began = time.perf_counter()
            with Server(Path(scratch), env=os.environ | {"NUMBA_CACHE_DIR": f"{scratch}/cache"}) as server:
                http = server.http()
                served = time.perf_counter()
                with server.socket(http) as socket:
                    while "compiling" in socket.call("open", {"vocabulary": "basics"}):
                        time.sleep(0.2)
                spotting = time.perf_counter()
            print(f"{title}: the page after {served - began:.1f} s, spotting after {spotting - began:.1f} s")


if __name__ == "__main__":
    main()
