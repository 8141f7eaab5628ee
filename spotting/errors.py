"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError


class InputError(ValueError):
    """Input that can't be used. The message is one line, written for whoever supplied the input."""


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Name `source`, usually a file, in any input or system error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from error


def first_fault(error: ValidationError) -> tuple[str, str]:
    """Where pydantic found it, and what it is."""
    fault = error.errors()[0]
    return ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")


def first_problem(error: ValidationError) -> str:
    """That, as one line."""
    place, message = first_fault(error)
    return f"{place}: {message}" if place else message
