"""Runs a researcher's own class as a spotter. It needs only `update`; docs/python.md has an example."""

import ast
import copy
import functools
import inspect
import math
import pkgutil
from typing import Annotated, Any

from pydantic import BeforeValidator, create_model

from spotting.errors import InputError, error_context
from spotting.spotters.base import Detection, Settings
from spotting.spotters.snapshot import BLANK, Legend, Snapshot
from spotting.track import Sample, checked_sample
from spotting.vocabulary import Vocabulary, of_one_hand

ROUNDING_S = 0.01  # by how much a detection may end after the latest sample, to allow for rounding


def import_class(name: str) -> type:
    """Import and return the class that is named as module:Class."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"the method {name} can't be imported: {error}") from error
    if not isinstance(found, type):
        raise InputError(f"the method {name} is not a class; give it as module:Class")
    return found


def settings_of(own_class: type) -> type[Settings]:
    """Check a class's signatures, and return a `Settings` class with a field for each argument that has a default."""
    try:
        inspect.signature(own_class).bind("vocabulary")
        inspect.signature(own_class.update).bind("self", "sample")  # type: ignore[attr-defined]
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{own_class.__name__} needs __init__(self, vocabulary) and update(self, sample); "
            "other arguments need defaults"
        ) from error
    fields: dict[str, Any] = {name: (_field_type(default), default) for name, default in defaults_of(own_class).items()}
    return create_model(own_class.__name__, __base__=Settings, **fields)


def defaults_of(own_class: type) -> dict[str, Any]:
    """Return, by name, the defaults of the arguments that a class takes after the vocabulary."""
    _vocabulary, *parameters = inspect.signature(own_class).parameters.values()
    return {parameter.name: parameter.default for parameter in parameters if parameter.default is not parameter.empty}


def _field_type(default: object) -> object:
    """Return the type that a setting with this default is converted to, since the command line gives only text."""
    if isinstance(default, bool | float | str):
        return type(default)
    if isinstance(default, int):
        return int | float
    return Annotated[Any, BeforeValidator(_parse_literal)]


def _parse_literal(value: object) -> object:
    """Return the Python literal that a text spells. Any other value is returned as it is."""
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return value


class OwnSpotter:
    """Wraps an instance of a researcher's class as a `HandSpotter`, and checks the detections that it returns."""

    legend = Legend([], shades=(0, 1), trace="", trace_range=(-1, 1), fires_above=True)

    def __init__(self, own_class: type, vocabulary: Vocabulary, settings: Settings) -> None:
        arguments = {name: getattr(settings, name) for name in defaults_of(own_class)}
        self._make_instance = functools.partial(own_class, of_one_hand(vocabulary), **arguments)
        self._instance = self._make_instance()
        self._gestures = vocabulary.gestures
        self._now = -math.inf
        self._has_been_copied = False

    def __deepcopy__(self, _memo: object) -> "OwnSpotter":
        """Return a spotter for one more hand.

        The first copy takes over the instance. Later ones get a new instance, since it may hold what can't be copied.
        """
        twin = copy.copy(self)
        if self._has_been_copied:
            twin._instance = self._make_instance()
        self._has_been_copied = True
        return twin

    def update(self, sample: Sample) -> list[Detection]:
        sample = checked_sample(sample)
        self._now = sample.t
        return self._checked_detections(self._instance.update(sample))

    def flush(self) -> list[Detection]:
        """End the stream. If the class has no `flush`, a new instance is made for the next stream."""
        if hasattr(self._instance, "flush"):
            return self._checked_detections(self._instance.flush())
        self._instance = self._make_instance()
        return []

    def snapshot(self) -> Snapshot:
        return BLANK

    def _checked_detections(self, found: object) -> list[Detection]:
        name = type(self._instance).__name__
        if not isinstance(found, list | tuple) or not all(isinstance(item, Detection) for item in found):
            raise InputError(f"{name} must return a list of Detections, and not {found!r:.60}")
        with error_context(f"{name}'s detection at t = {self._now:g}"):
            return [self._checked_detection(detection) for detection in found]

    def _checked_detection(self, found: Detection) -> Detection:
        """Return a copy of a detection with plain floats, or raise InputError if it makes no sense."""
        if found.gesture not in self._gestures:
            raise InputError(f"it reported {found.gesture!r}, which is no gesture of the vocabulary")
        try:
            start, end, at, score = map(float, [found.start, found.end, found.at, found.score])
        except (TypeError, ValueError) as error:
            raise InputError("start, end, at and score must be numbers") from error
        if not start <= end <= self._now + ROUNDING_S:
            raise InputError(f"it runs from {start:g} to {end:g}; give seconds, in order, up to the sample's t")
        if not 0 <= score <= 1:
            raise InputError(f"its score is {score:g}, and must be from 0 to 1")
        return Detection(found.gesture, start, end, at, score)
