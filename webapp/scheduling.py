"""Shares a worker fairly among its users, by making each user's requests wait for that user's earlier ones.

A user has two main queues, each of which runs one request at a time:

- Light requests, which are most of the API, run in the worker. `begin_turn` and `end_turn` queue them automatically.
- Heavy requests are those whose cost grows with their input. Their views are marked `@takes_own_turn`, so that they
  stay out of the light queue. They wait in `heavy_turn`, and then have a helper process do the work.

Other slow views are marked likewise, and name a queue of their own. `background/request_queues.py` has the queues, and
`background/helpers.py` the processes.
"""

import functools
import selectors
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

from flask import Response, current_app, g, request, stream_with_context

from webapp.accounts.sessions import PUBLIC, signed_in, user_id
from webapp.context import services, store
from webapp.storage.download import Runner, download

View = TypeVar("View", bound=Callable[..., Any])


def begin_turn() -> None:
    """Make a light request wait for the user's earlier ones. Flask calls this before each request that is admitted."""
    if _is_light_request() and signed_in():
        g.turn = ExitStack()  # holds the turn until `end_turn` closes it
        g.turn.enter_context(services().request_queues.turn(user_id(), "light"))


def end_turn(_error: BaseException | None) -> None:
    """Let the user's next light request begin. Flask calls this after each request, even one that has failed."""
    turn = g.pop("turn", None)
    if turn is not None:
        turn.close()


def _is_light_request() -> bool:
    view = current_app.view_functions.get(request.endpoint or "")
    if view is None or hasattr(view, "takes_own_turn"):
        return False
    return request.path.startswith("/api/") and request.endpoint not in PUBLIC


def takes_own_turn(view: View) -> View:
    """Keep a slow view out of the user's queue of light requests. The view must wait in another queue by itself."""
    view.takes_own_turn = True  # type: ignore[attr-defined]
    return view


def heavy_turn() -> AbstractContextManager[None]:
    """Return a context that waits for the current user's earlier heavy work, and holds back their later work."""
    return services().request_queues.turn(user_id(), "heavy")


@contextmanager
def reserved_helper() -> Iterator[Runner]:
    """Wait for a free helper process, and yield a function that runs work in it for the current user.

    The work is abandoned if the client disconnects.
    """
    if services().config.helpers:
        services().compiler.wait_for_all()  # otherwise the helper would compile the same methods again
    is_client_gone = functools.partial(_has_disconnected, request.environ)
    with services().helpers.reserved(store(), is_client_gone) as run:
        yield run
    # A helper has no sockets, so pages are told from here of any change that it has made.
    services().periodic_tasks.sweep()


def run_in_helper(function: Callable[..., Any], *arguments: Any) -> Any:
    """Return `function(store, *arguments)` from a helper that is reserved for this one call.

    This is the `Runner` for work in many steps, between which other users may have the helper.
    """
    with reserved_helper() as run:
        return run(function, *arguments)


def download_response() -> Response:
    """Return a zip of all the current user's data. It is sent as it is made, since a large account takes minutes."""

    def run_step(function: Callable[..., Any], *arguments: Any) -> Any:
        # Each step queues anew. Otherwise a slow connection would hold up the user's other heavy work.
        with heavy_turn():
            return run_in_helper(function, *arguments)

    request.get_data()  # `_has_disconnected` would take an unread body for a disconnection
    headers = {"Content-Disposition": "attachment; filename=handspot-data.zip"}
    return Response(stream_with_context(download(store(), run_step)), mimetype="application/zip", headers=headers)


def _has_disconnected(environ: dict[str, Any]) -> bool:
    """Return whether the client has closed its connection. The whole request must have been read.

    A client sends nothing more while it waits for the answer, so its socket becomes readable only by being closed.
    """
    client_socket = environ.get("werkzeug.socket") or environ["gunicorn.socket"]
    with selectors.DefaultSelector() as selector:
        selector.register(client_socket, selectors.EVENT_READ)
        return bool(selector.select(timeout=0))
