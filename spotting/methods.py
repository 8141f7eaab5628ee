"""The spotters, by the names that users know them by."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from spotting.errors import InputError, first_problem
from spotting.shape.spotter import ShapeSpotter
from spotting.spotter import Settings, Spotter
from spotting.vocabulary import Vocabulary


@dataclass(frozen=True)
class Method:
    title: str
    settings: type[Settings]
    make: Callable[[Vocabulary, Any], Spotter]


METHODS = {
    "shape": Method("Shape: any place, size and speed", Settings, ShapeSpotter),
}


def make_spotter(
    vocabulary: Vocabulary, method: str = "shape", settings: Mapping[str, object] | None = None
) -> Spotter:
    """A spotter for the vocabulary. Its models are derived here, so there is nothing to train."""
    if method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    try:
        return METHODS[method].make(vocabulary, METHODS[method].settings.model_validate(settings or {}))
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
