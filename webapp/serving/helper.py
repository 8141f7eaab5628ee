"""A helper process: a copy of the app that answers heavy requests, at a low priority. See `upkeep/helpers.py`."""

import contextlib
import os
import pickle
import queue
import signal
import sys
import threading
from pathlib import Path

import psutil
from flask import Flask
from werkzeug import Response

from webapp import collect_garbage_as_usual
from webapp.app import create_app
from webapp.upkeep.helpers import ANSWER, BODY, HEAD, REQUEST

NICENESS = 10


def listen(folders: queue.SimpleQueue[Path]) -> None:
    """It ends with its worker, even in the middle of a request."""
    with contextlib.suppress(EOFError):
        while True:
            folders.put(pickle.load(sys.stdin.buffer))
    os._exit(0)


def answer(app: Flask, folder: Path) -> None:
    with (folder / BODY).open("rb") as body, (folder / ANSWER).open("wb") as file:
        environ = pickle.loads((folder / REQUEST).read_bytes()) | {"wsgi.input": body, "wsgi.errors": sys.stderr}
        with Response.from_app(app, environ) as response:
            file.writelines(response.iter_encoded())
    kept = {name: value for name, value in response.headers.items() if name.startswith("Content-")}
    (folder / "draft").write_bytes(pickle.dumps((response.status, kept)))
    (folder / "draft").rename(folder / HEAD)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process of the terminal
    app, folders = create_app(pickle.load(sys.stdin.buffer)), queue.SimpleQueue[Path]()
    collect_garbage_as_usual()
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
    threading.Thread(target=listen, args=[folders], daemon=True).start()
    while True:
        answer(app, folders.get())


if __name__ == "__main__":
    main()
