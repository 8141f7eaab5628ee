"""Shares a worker among its users. Each has one light request under way, and one heavy one, which a helper works on."""

import functools
import selectors
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

from flask import Response, current_app, g, request, stream_with_context

from webapp.accounts.sessions import PUBLIC, signed_in, user_id
from webapp.context import services, store
from webapp.storage.download import Run, download

View = TypeVar("View", bound=Callable[..., Any])


def begin_turn() -> None:
    """Call it before each request, once that is admitted."""
    view = current_app.view_functions.get(request.endpoint or "")
    is_light = view and request.path.startswith("/api/") and not hasattr(view, "takes_own_turn")
    if is_light and request.endpoint not in PUBLIC and signed_in():
        g.turn = ExitStack()
        g.turn.enter_context(services().turns.turn(user_id(), "light"))


def end_turn(_: BaseException | None) -> None:
    g.pop("turn", ExitStack()).close()


def takes_own_turn(view: View) -> View:
    """Marks a view that is slow, and mustn't hold up the user's light requests."""
    view.takes_own_turn = True  # type: ignore[attr-defined]
    return view


def heavy_turn() -> AbstractContextManager[None]:
    return services().turns.turn(user_id(), "heavy")


@contextmanager
def helper() -> Iterator[Run]:
    """A helper that works for the current user, until their page has gone."""
    if services().config.helpers:
        services().compiler.wait_for_all()  # or the helper would compile them too
    with services().helpers.reserved(store(), functools.partial(_has_hung_up, request.environ)) as run:
        yield run
    services().chores.sweep()  # which tells pages of any change


def run_in_helper(function: Callable[..., Any], *arguments: Any) -> Any:
    """A `Run` for work in many steps, between which others may have the helper."""
    with helper() as run:
        return run(function, *arguments)


def download_response() -> Response:
    """All of the current user's data. It is sent as it is made, since a large account takes minutes."""

    def run(function: Callable[..., Any], *arguments: Any) -> Any:
        with heavy_turn():  # for each step alone, or a slow connection would hold up the user's other work
            return run_in_helper(function, *arguments)

    request.get_data()  # or what is left of the request would be taken for the client's goodbye
    headers = {"Content-Disposition": "attachment; filename=handspot-data.zip"}
    return Response(stream_with_context(download(store(), run)), mimetype="application/zip", headers=headers)


def _has_hung_up(environ: dict[str, Any]) -> bool:
    """Once its request is read, a client has nothing more to say but goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(environ.get("werkzeug.socket") or environ["gunicorn.socket"], selectors.EVENT_READ)
        return bool(selector.select(0))
