"""`vocabulary.json`: all of a vocabulary that its folders of tracks can't hold. See docs/files.md."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from spotting.design import Command, Sensitivity, Setup
from spotting.errors import InputError, first_problem
from spotting.formats.csv import text_of
from spotting.track import Side
from spotting.vocabulary import Kind, clean_name

FILE_NAME = "vocabulary.json"
NEGATIVES = ".negatives"  # the folder for negative examples; the dot keeps it from being read as a gesture
VERSION = 5
MAX_FIELDS = 50
KEYWORDS = ["method", "tracker", "point", "kind", "command", "side"]  # fields whose values come from a fixed list

Name = Annotated[str, AfterValidator(clean_name)]


class Entry(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class TakeEntry(Entry):
    name: Name
    file: str
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[float, float] | None = None


class GestureEntry(Entry):
    name: Name
    folder: str
    sensitivity: Sensitivity = 0
    kind: Kind | None = None
    command: Command | None = None
    side: Side | None = None
    takes: list[TakeEntry] = Field(default_factory=list, fail_fast=True)
    actions: list[dict[str, Any]] = Field(default_factory=list, fail_fast=True)


class PairEntry(Entry):
    inner: Name
    outer: Name
    listed: bool = True


class Manifest(Entry):
    version: int = Field(ge=1)
    setup: Setup = Setup()
    gestures: list[GestureEntry] = Field(default_factory=list, fail_fast=True)
    supergestures: list[PairEntry] = Field(default_factory=list, fail_fast=True)


def _fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Letter case doesn't matter in names and keywords. A field that is given twice would lose a value unseen."""
    if len(pairs) > MAX_FIELDS:
        raise InputError(f"an object has more than {MAX_FIELDS} fields")
    names = [name.strip().lower() for name, _ in pairs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"the field {twice[0]!r} is given twice")
    fields = {name: value for name, (_, value) in zip(names, pairs, strict=True)}
    return fields | {name: str(fields[name]).strip().lower() for name in KEYWORDS if fields.get(name) is not None}


def parse_manifest(data: bytes) -> Manifest:
    try:
        content = json.loads(text_of(data), object_pairs_hook=_fields)
        version = content.get("version") if isinstance(content, dict) else None
        if isinstance(version, int) and version > VERSION:
            raise InputError(f"it is format {version}, from a newer handspot; this one reads up to {VERSION}")
        return Manifest.model_validate(content)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from error
    except ValidationError as error:
        raise InputError(first_problem(error)) from error
