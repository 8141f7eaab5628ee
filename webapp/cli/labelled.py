"""Finds the labelled tracks and videos that `handspot evaluate` is given, and the takes that go with each."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

import click

from spotting.errors import InputError
from spotting.formats.labels import LABELS_SUFFIX
from spotting.formats.tracks import is_track
from webapp.terminal import printable

EXEMPLARS = "exemplars"


def by_vocabulary(given: Sequence[Path], source: str | None) -> dict[str, list[Path]]:
    files = [file for one in given for file in (in_folder(one, source) if one.is_dir() else [one])]
    distinct = {file.resolve(): file for file in files if not is_labels(file)}
    if not distinct:
        raise InputError(f"{given[0]}: these are labels; name the tracks or videos that they belong to")
    groups: dict[str, list[Path]] = {}
    for file in distinct.values():
        groups.setdefault(nearest_exemplars(file) if source is None else source, []).append(file)
    return groups


def in_folder(folder: Path, source: str | None) -> list[Path]:
    """For each file of labels at any depth, its track, or else its video."""
    names = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (Path.rglob follows no link)
    files, found = sorted(folder / name for name in names if (folder / name).is_file()), []
    for labels in filter(is_labels, files):
        stem = labels.name[: -len(LABELS_SUFFIX)]
        if not (beside := [file for file in labels.parent.iterdir() if file.stem == stem and file.is_file()]):
            raise InputError(f"{labels}: there is no track or video named {stem} beside it")
        found.append(min(beside, key=lambda file: (not is_track(file), file)))
    if not found:
        raise InputError(f"{folder}: there is no NAME{LABELS_SUFFIX} in it")
    tracks = {file for file in files if is_track(file) and not is_labels(file) and not is_take(file, source)}
    if left := sorted(tracks - set(found)):
        click.echo(
            f"handspot: {len(left)} without a NAME{LABELS_SUFFIX} left out, such as {printable(left[0])}", err=True
        )
    return found


def is_labels(file: Path) -> bool:
    return file.name.lower().endswith(LABELS_SUFFIX)


def is_take(file: Path, source: str | None) -> bool:
    return EXEMPLARS in file.parts[-3:-2] or (source is not None and Path(source).resolve() in file.resolve().parents)


def nearest_exemplars(file: Path) -> str:
    for folder in Path(os.path.abspath(file)).parents:  # noqa: PTH100 (a link's takes lie beside the link)
        if (folder / EXEMPLARS).is_dir():
            return str(folder / EXEMPLARS)
    raise InputError(
        f"{file}: give --vocabulary, or put a folder {EXEMPLARS} of GESTURE/TAKE.csv beside it or above it"
    )
