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


def first_problem(error: ValidationError) -> str:
    """One line of what pydantic found."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
