"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class InputError(ValueError):
    """Input that can't be used. The message is one line, written for whoever supplied the input."""


@contextmanager
def error_context(source: object) -> Iterator[None]:
    """Raise any InputError or OSError from the block as an InputError that starts with `source`, usually a file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Return the dotted path of the first field that pydantic refused, and the message that says why."""
    fault = error.errors()[0]
    path = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return path, message


def first_fault_line(error: ValidationError) -> str:
    """Return the first fault that pydantic found as one line, with its field's path if it has one."""
    path, message = first_fault(error)
    return f"{path}: {message}" if path else message
