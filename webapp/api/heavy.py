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

from spotting.errors import InputError, first_fault, first_fault_line
from webapp.scheduling import heavy_turn, reserved_helper, takes_own_turn
from webapp.storage.user_data import Store

IN_MEMORY_BYTES = 1_000_000  # a body or an answer that is larger than this waits in a temporary file


class FieldError(InputError):
    """A field of the request is at fault. Unlike pydantic's error, this holds none of the request."""

    def __init__(self, message: str, field: tuple[str, str]) -> None:
        super().__init__(message, field)
        self.field = field

    def __str__(self) -> str:
        return str(self.args[0])


class Answer(NamedTuple):
    """A response on its way from a helper. A heavy view returns one itself only if its answer isn't JSON."""

    content: bytes
    mimetype: str
    status: int = 200
    file_name: str | None = None  # the name under which the browser is to save it


def heavy(view: Callable[..., Any]) -> Callable[..., Response]:
    """Turn a plain function into a view that waits in the user's heavy queue, and is then run by a helper process.

    The function takes the user's `store`, and any of the request's `path`, `query`, and `body` or `file`. `file` is
    the body as bytes, and the other parts are validated by the models with which they are annotated.
    """

    @takes_own_turn
    @functools.wraps(validate_request()(view))  # its mark keeps flask-openapi3 from parsing the request in the worker
    def wrapper(**path: Any) -> Response:
        with heavy_turn(), uploaded() as body, reserved_helper() as run:
            # Functions are pickled by name, and the view's name now means the wrapper. So the wrapper is what is sent.
            answer = run(_answer_in_helper, wrapper, path, request.args.to_dict(), request.is_json, body.read())
        return _response(answer)

    wrapper.plain_view = view  # type: ignore[attr-defined]
    return wrapper


def uploaded() -> IO[bytes]:
    """Return the request's body as a temporary file, which the caller closes."""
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


def _answer_in_helper(
    store: Store, wrapper: Any, path: dict[str, Any], query: dict[str, str], is_json: bool, body: bytes
) -> Answer:
    """Validate a request's parts, call the plain view with those that it takes, and serialise what it returns."""
    models = get_type_hints(wrapper.plain_view)
    raw_parts: dict[str, Any] = {"path": path, "query": query, "body": None}
    if is_json and "body" in models:
        raw_parts["body"] = _parsed(body)
    arguments: dict[str, Any] = {}
    try:
        for name in ("path", "query", "body"):
            if name in models:
                # Popping frees the parsed JSON, which may be large, before the view runs.
                arguments[name] = models[name].model_validate(raw_parts.pop(name))
    except ValidationError as error:
        raise FieldError(first_fault_line(error), first_fault(error)) from None
    if "file" in models:
        arguments["file"] = body
    answer = wrapper.plain_view(store, **arguments)
    if isinstance(answer, Answer):
        return answer
    content, status = answer if isinstance(answer, tuple) else (answer, 200)
    return Answer(to_json(content, inf_nan_mode="null"), "application/json", status)


def _parsed(body: bytes) -> Any:
    """Return the body's JSON, or None if it is malformed.

    Equal floats share one object. A long recording has millions but few different ones, so this saves 100 MB.
    """
    try:
        return json.loads(body, parse_float=functools.lru_cache(2**16)(float))
    except ValueError:
        return None
