"""Runs a researcher's own class as a spotter. It needs only `update`; docs/python.md has an example."""

import functools
import inspect
import pkgutil
from typing import Any

from pydantic import create_model

from spotting.errors import InputError
from spotting.spotters.base import Detection, Settings
from spotting.spotters.snapshot import Legend, Snapshot
from spotting.track import Sample
from spotting.vocabulary import Vocabulary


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
    if not callable(getattr(kind, "update", None)) or not inspect.signature(kind).parameters:
        raise InputError(f"{kind.__name__} needs __init__(self, vocabulary) and update(self, sample)")
    fields: dict[str, Any] = {
        name: (Any if default is None else type(default), default) for name, default in _defaults(kind).items()
    }
    return create_model(kind.__name__, __base__=Settings, **fields)


def _defaults(kind: type) -> dict[str, Any]:
    _, *parameters = inspect.signature(kind).parameters.values()
    return {one.name: one.default for one in parameters if one.default is not one.empty}


class OwnSpotter:
    legend = Legend([], shades=(0, 1), trace="", trace_range=(-1, 1), fires_above=True)

    def __init__(self, kind: type, vocabulary: Vocabulary, settings: Settings) -> None:
        self._make = functools.partial(kind, vocabulary, **{name: getattr(settings, name) for name in _defaults(kind)})
        self._theirs, self._gestures = self._make(), vocabulary.gestures

    def update(self, sample: Sample) -> list[Detection]:
        return self._checked(self._theirs.update(sample))

    def flush(self) -> list[Detection]:
        """A class without `flush` is made anew for the next stream."""
        if hasattr(self._theirs, "flush"):
            return self._checked(self._theirs.flush())
        self._theirs = self._make()
        return []

    def snapshot(self) -> Snapshot:
        return Snapshot(columns=[], progress={}, leader=None, traces={}, threshold=0, waiting=[], dropped=[])

    def _checked(self, found: object) -> list[Detection]:
        name = type(self._theirs).__name__
        if not isinstance(found, list | tuple) or not all(isinstance(one, Detection) for one in found):
            raise InputError(f"{name} must return a list of Detections, and not {found!r:.60}")
        if unknown := [one.gesture for one in found if one.gesture not in self._gestures]:
            raise InputError(f"{name} reported {unknown[0]!r}, which is no gesture of the vocabulary")
        return [Detection(d.gesture, float(d.start), float(d.end), float(d.at), float(d.score)) for d in found]
