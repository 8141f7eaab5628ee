"""`vocabulary.json`: all of a vocabulary that its folders of tracks can't hold. See docs/files.md."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from spotting.design import Command, Sensitivity, Setup
from spotting.errors import InputError, first_fault_line
from spotting.formats.csv import decode_text
from spotting.track import Side
from spotting.vocabulary import Kind, clean_name

FILE_NAME = "vocabulary.json"
NEGATIVES = ".negatives"  # the folder for negative examples; the dot keeps it from being read as a gesture
VERSION = 5  # of the format: the one that is written, and the newest that is read
MAX_FIELDS = 50  # in one JSON object
KEYWORDS = ["method", "tracker", "point", "kind", "command", "side"]  # fields whose values come from a fixed list

Name = Annotated[str, AfterValidator(clean_name)]


class Entry(BaseModel, extra="forbid", allow_inf_nan=False):
    """The base of the manifest's objects, which refuse unknown fields and numbers that aren't finite."""


class TakeEntry(Entry):
    """A take's edits, and its file within its gesture's folder."""

    name: Name
    file: str
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[float, float] | None = None


class GestureEntry(Entry):
    """A gesture's folder and takes, and what its user has chosen for it."""

    name: Name
    folder: str
    sensitivity: Sensitivity = 0
    kind: Kind | None = None
    command: Command | None = None
    side: Side | None = None
    takes: list[TakeEntry] = Field(default_factory=list, fail_fast=True)
    actions: list[dict[str, Any]] = Field(default_factory=list, fail_fast=True)


class PairEntry(Entry):
    """A supergesture pair that the user has added, or has removed if it isn't `listed`."""

    inner: Name
    outer: Name
    listed: bool = True


class Manifest(Entry):
    version: int = Field(ge=1)
    setup: Setup = Setup()
    gestures: list[GestureEntry] = Field(default_factory=list, fail_fast=True)
    supergestures: list[PairEntry] = Field(default_factory=list, fail_fast=True)


def _normalised_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return a JSON object as a dict, with the fields' names and the values of KEYWORDS stripped and in lower case.

    A field that is given twice is refused, since one of its values would be lost unseen.
    """
    if len(pairs) > MAX_FIELDS:
        raise InputError(f"an object has more than {MAX_FIELDS} fields")
    names = [name.strip().lower() for name, _ in pairs]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the field {name!r} is given twice")
    fields = {name: value for name, (_, value) in zip(names, pairs, strict=True)}
    for name in KEYWORDS:
        if fields.get(name) is not None:
            fields[name] = str(fields[name]).strip().lower()
    return fields


def parse_manifest(data: bytes) -> Manifest:
    """Return the manifest in the bytes of a `vocabulary.json`, or raise InputError."""
    try:
        content = json.loads(decode_text(data), object_pairs_hook=_normalised_object)
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"it is format {version}, from a newer handspot; this one reads up to {VERSION}")
        return Manifest.model_validate(content)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from error
    except ValidationError as error:
        raise InputError(first_fault_line(error)) from error
