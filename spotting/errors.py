"""The one error that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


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
