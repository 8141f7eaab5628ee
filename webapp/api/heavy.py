"""Views whose cost grows with what they are given. A helper process does their work, from parsing to JSON."""

import functools
import io
import json
import shutil
import tempfile
from collections.abc import Callable
from typing import IO, Any, NamedTuple, get_type_hints

from flask import Response, request
from flask_openapi3.request import validate_request
from pydantic import ValidationError
from pydantic_core import to_json
from werkzeug.wsgi import FileWrapper

from spotting.errors import InputError, first_fault, first_problem
from webapp.sharing import heavy_turn, helper, takes_own_turn
from webapp.storage.user_data import Store

IN_MEMORY_BYTES = 1_000_000  # of a body or an answer that waits; a larger one waits in a file that has no name


class FieldError(InputError):
    """A field of the request is at fault. Unlike pydantic's error, this holds none of the request."""

    def __init__(self, message: str, field: tuple[str, str]) -> None:
        super().__init__(message, field)
        self.field = field

    def __str__(self) -> str:
        return str(self.args[0])


class Answer(NamedTuple):
    """A heavy view returns one if its answer isn't JSON."""

    content: bytes
    mimetype: str
    status: int = 200
    file_name: str | None = None  # under which it is to be saved


def heavy(view: Callable[..., Any]) -> Callable[..., Response]:
    """The view is a plain function of the user's `store` and the request's `path`, `query`, and `body` or `file`."""

    @takes_own_turn
    @functools.wraps(validate_request()(view))  # which keeps flask-openapi3 from parsing the request here
    def hand_over(**path: Any) -> Response:
        with heavy_turn(), uploaded() as body, helper() as run:
            answer = run(_answer, hand_over, path, request.args.to_dict(), request.is_json, body.read())
        return _response(answer)

    hand_over.plain_view = view  # type: ignore[attr-defined]
    return hand_over


def uploaded() -> IO[bytes]:
    """The request's body."""
    return _spooled(request.stream)


def _spooled(stream: IO[bytes]) -> IO[bytes]:
    file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115, since the caller closes it
    shutil.copyfileobj(stream, file)
    file.seek(0)
    return file


def _response(answer: Answer) -> Response:
    file = _spooled(io.BytesIO(answer.content))
    response = Response(FileWrapper(file), answer.status, mimetype=answer.mimetype)
    response.content_length = len(answer.content)
    if answer.file_name:
        response.headers.set("Content-Disposition", "attachment", filename=answer.file_name)
    return response


def _answer(
    store: Store, handing: Any, path: dict[str, Any], query: dict[str, str], is_json: bool, body: bytes
) -> Answer:
    models = get_type_hints(handing.plain_view)
    given = {"path": path, "query": query, "body": _parsed(body) if is_json and "body" in models else None}
    try:
        arguments = {name: models[name].model_validate(given.pop(name)) for name in list(given) if name in models}
    except ValidationError as error:
        raise FieldError(first_problem(error), first_fault(error)) from None
    if "file" in models:
        arguments["file"] = body
    answer = handing.plain_view(store, **arguments)
    if isinstance(answer, Answer):
        return answer
    content, status = answer if isinstance(answer, tuple) else (answer, 200)
    return Answer(to_json(content, inf_nan_mode="null"), "application/json", status)


def _parsed(body: bytes) -> Any:
    """A long recording has millions of numbers but few different ones, and sharing them saves 100 MB."""
    try:
        return json.loads(body, parse_float=functools.lru_cache(2**16)(float))
    except ValueError:
        return None
