"""Shares a worker among its users. Each has one light request under way, and one heavy one, which a helper answers."""

import pickle
import selectors
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from flask import Flask, Response, current_app, g, request
from werkzeug.wsgi import ClosingIterator, FileWrapper

from spotting.spotters.registry import METHODS
from webapp.accounts.sessions import PUBLIC, cookie, signed_in, user_id
from webapp.upkeep.compiler import Compiler
from webapp.upkeep.helpers import ANSWER, BODY, HEAD, REQUEST, Helpers
from webapp.upkeep.turns import Turns

WAITS_FOR_OTHERS = "/try"  # such a request costs nothing, but may take seconds
RUNS_ANY_METHOD = "/api/evaluation"


def share(app: Flask, turns: Turns, helpers: Helpers | None, compiler: Compiler, announce: Callable[[], None]) -> None:
    """Call it last, so that only those who are admitted get a turn. `announce` tells pages of a helper's changes."""

    @app.before_request
    def take_turn() -> Response | None:
        if request.endpoint in {*PUBLIC, None} or not signed_in():
            return None
        if helpers and getattr(current_app.view_functions[request.endpoint or ""], "heavy", False):
            answer = _from_helper(turns, helpers, compiler)
            announce()
            return answer
        if request.path.startswith("/api/"):
            g.turn = ExitStack()
            g.turn.enter_context(turns.turn(user_id(), request.path.endswith(WAITS_FOR_OTHERS) and request.path))
        return None

    @app.teardown_request
    def end_turn(_: BaseException | None) -> None:
        g.pop("turn", ExitStack()).close()


def _from_helper(turns: Turns, helpers: Helpers, compiler: Compiler) -> Response:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        with turns.turn(user_id(), "heavy"):
            with (folder / BODY).open("wb") as body:
                shutil.copyfileobj(request.stream, body)
                (folder / REQUEST).write_bytes(pickle.dumps(_environ(body.tell())))
            for method in METHODS if request.path.startswith(RUNS_ANY_METHOD) else []:
                compiler.start(method)
            compiler.wait_for_all()  # or the helper would compile them too
            helpers.answer(folder, lambda: _has_hung_up(request.environ))
        status, headers = pickle.loads((folder / HEAD).read_bytes())
        file = stack.enter_context((folder / ANSWER).open("rb"))
        return Response(ClosingIterator(FileWrapper(file), stack.pop_all().close), status, headers)


def _environ(length: int) -> dict[str, str]:
    """With a cookie, even if the request was admitted by a token, which only this process knows."""
    environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    return environ | {"CONTENT_LENGTH": str(length), "HTTP_COOKIE": cookie()}


def _has_hung_up(environ: dict[str, Any]) -> bool:
    """Once its request is read, a client has nothing more to say but goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(environ.get("werkzeug.socket") or environ["gunicorn.socket"], selectors.EVENT_READ)
        return bool(selector.select(0))
