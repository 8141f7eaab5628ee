"""Runs a researcher's own class as a spotter. It needs only `update`; docs/python.md has an example."""

import ast
import copy
import functools
import inspect
import math
import pkgutil
from typing import Annotated, Any

from pydantic import BeforeValidator, create_model

from spotting.errors import InputError, blaming
from spotting.spotters.base import Detection, Settings
from spotting.spotters.snapshot import BLANK, Legend, Snapshot
from spotting.track import Sample, checked
from spotting.vocabulary import Vocabulary, of_one_hand

ROUNDING_S = 0.01


def import_class(name: str) -> type:
    """From module:Class."""
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"the method {name} can't be imported: {error}") from error
    if not isinstance(found, type):
        raise InputError(f"the method {name} is not a class; give it as module:Class")
    return found


def settings_of(kind: type) -> type[Settings]:
    """The arguments with defaults that it takes after the vocabulary."""
    try:
        inspect.signature(kind).bind("vocabulary")
        inspect.signature(kind.update).bind("self", "sample")  # type: ignore[attr-defined]
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{kind.__name__} needs __init__(self, vocabulary) and update(self, sample); other arguments need defaults"
        ) from error
    fields: dict[str, Any] = {name: (_type_like(default), default) for name, default in defaults_of(kind).items()}
    return create_model(kind.__name__, __base__=Settings, **fields)


def defaults_of(kind: type) -> dict[str, Any]:
    _, *parameters = inspect.signature(kind).parameters.values()
    return {one.name: one.default for one in parameters if one.default is not one.empty}


def _type_like(default: object) -> object:
    """From the command line, every value comes as text."""
    if isinstance(default, bool | float | str):
        return type(default)
    return int | float if isinstance(default, int) else Annotated[Any, BeforeValidator(_literal)]


def _literal(value: object) -> object:
    try:
        return ast.literal_eval(value) if isinstance(value, str) else value
    except (ValueError, SyntaxError):
        return value


class OwnSpotter:
    legend = Legend([], shades=(0, 1), trace="", trace_range=(-1, 1), fires_above=True)

    def __init__(self, kind: type, vocabulary: Vocabulary, settings: Settings) -> None:
        arguments = {name: getattr(settings, name) for name in defaults_of(kind)}
        self._make = functools.partial(kind, of_one_hand(vocabulary), **arguments)
        self._theirs = self._make()
        self._gestures = vocabulary.gestures
        self._now = -math.inf
        self._is_handed_on = False

    def __deepcopy__(self, _memo: object) -> "OwnSpotter":
        """The first hand gets theirs. For another it is made anew, since it may hold what can't be copied."""
        twin = copy.copy(self)
        if self._is_handed_on:
            twin._theirs = self._make()
        self._is_handed_on = True
        return twin

    def update(self, sample: Sample) -> list[Detection]:
        sample = checked(sample)
        self._now = sample.t
        return self._checked(self._theirs.update(sample))

    def flush(self) -> list[Detection]:
        """A class without `flush` is made anew for the next stream."""
        if hasattr(self._theirs, "flush"):
            return self._checked(self._theirs.flush())
        self._theirs = self._make()
        return []

    def snapshot(self) -> Snapshot:
        return BLANK

    def _checked(self, found: object) -> list[Detection]:
        name = type(self._theirs).__name__
        if not isinstance(found, list | tuple) or not all(isinstance(one, Detection) for one in found):
            raise InputError(f"{name} must return a list of Detections, and not {found!r:.60}")
        with blaming(f"{name}'s detection at t = {self._now:g}"):
            return [self._sound(one) for one in found]

    def _sound(self, found: Detection) -> Detection:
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
