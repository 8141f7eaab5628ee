"""A server whose dispatcher goes by a clock that stands still until a test moves it."""

import argparse
import sys
from pathlib import Path

from tests.support.harness import Server
from webapp.config import Config
from webapp.serving.server import serve


class Clock:
    """Its time is kept in a file, which both processes see."""

    def __init__(self, folder):
        self._file = folder / "clock"

    def __call__(self):
        return float(self._file.read_text()) if self._file.exists() else 1e9

    def advance(self, seconds):
        self._file.with_suffix(".new").write_text(str(self() + seconds))
        self._file.with_suffix(".new").replace(self._file)


class TimelessServer(Server):
    def __init__(self, data, **options):
        self.clock = Clock(data)
        super().__init__(data, command=[sys.executable, "-m", __name__], **options)

    def wipe(self):
        super().wipe()
        self.clock.advance(60)  # or the next test's gestures would be taken for the last one's


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--data", type=Path)
    parser.add_argument("--port", type=int)
    given, _ = parser.parse_known_args()
    serve(Config(given.data, clock=Clock(given.data)), "127.0.0.1", given.port, open_browser=False)
