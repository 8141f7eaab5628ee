"""Finds the labelled tracks and videos that `handspot evaluate` is given, and the takes that go with each."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from spotting.design import Design
from spotting.errors import InputError
from spotting.formats.folders import Name, is_clutter, loose_takes, may_be_take
from spotting.formats.labels import LABELS_SUFFIX, Label, Recording, read_recording
from spotting.formats.tracks import is_track, read_samples
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import clean_name
from webapp.terminal import printable, progress

EXEMPLARS = "exemplars"
NO_GESTURE = {"none", "nothing"}  # folders of clips in which nothing should fire, unless a gesture is so named


class Labelled(NamedTuple):
    """A track or video, with its labels in a file beside it; or a clip of one gesture."""

    file: Path
    gesture: str | None = None

    def read(self, design: Design, tracking: Tracking, mounting: Mounting) -> Recording:
        if self.gesture is None:
            return read_recording(self.file, tracking, progress, mounting.mirrored, mounting.rotate)
        names = {name.casefold(): name for name in design.vocabulary().gestures}
        gesture = clean_name(self.gesture)
        gesture = gesture if gesture in names.values() else names.get(gesture.casefold(), gesture)
        is_nothing = gesture.casefold() in NO_GESTURE - names.keys()
        if not is_nothing and gesture not in names.values():
            raise InputError(f"{self.file}: the vocabulary has no gesture named {gesture!r}")
        track = Track.of(read_samples(self.file, tracking, progress, mounting.mirrored, mounting.rotate))
        return Recording(str(self.file), track, [] if is_nothing else [Label(gesture, *span_of_gesture(track))])


def span_of_gesture(clip: Track) -> tuple[float, float]:
    """As it would be cut for a take. A clip in which no hand is seen is a miss."""
    shown = trimmed(clip).seen() if len(clip.seen()) > 1 else clip
    return float(shown.t[0]), max(float(shown.t[-1]), float(shown.t[0]) + 0.001)


def by_vocabulary(given: Sequence[Path], source: str | None) -> dict[str, list[Labelled]]:
    found = [file for one in given for file in (in_folder(one, source) if one.is_dir() else [Labelled(one)])]
    distinct = {one.file.resolve(): one for one in found if not is_labels(one.file)}
    if not distinct:
        raise InputError(f"{given[0]}: these are labels; name the tracks or videos that they belong to")
    groups: dict[str, list[Labelled]] = {}
    for one in distinct.values():
        groups.setdefault(nearest_exemplars(one.file) if source is None else source, []).append(one)
    return groups


def in_folder(folder: Path, source: str | None) -> list[Labelled]:
    """For each file of labels at any depth, its track, or else its video. Without any, it holds GESTURE/CLIP."""
    names = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (Path.rglob follows no link)
    files = sorted(folder / name for name in names if (folder / name).is_file())
    found = []
    for labels in filter(is_labels, files):
        stem = labels.name[: -len(LABELS_SUFFIX)]
        if not (beside := [file for file in labels.parent.iterdir() if file.stem == stem and file.is_file()]):
            raise InputError(f"{labels}: there is no track or video named {stem} beside it")
        found.append(min(beside, key=lambda file: (not is_track(file), file)))
    if not found:
        return clips_in(folder, files, source)
    tracks = {file for file in files if is_track(file) and not is_labels(file) and not is_take(file, source)}
    if left := sorted(tracks - set(found)):
        click.echo(
            f"handspot: {len(left)} without a NAME{LABELS_SUFFIX} left out, such as {printable(left[0])}", err=True
        )
    return list(map(Labelled, found))


def clips_in(folder: Path, files: list[Path], source: str | None) -> list[Labelled]:
    names = [Name(*file.relative_to(folder).parts) for file in files if may_be_take(file) and not is_take(file, source)]
    clips = [name for name in names if len(name.parts) > 1 and not is_clutter(name)]
    if not clips:
        raise InputError(f"{folder}: there is no NAME{LABELS_SUFFIX} in it, nor any GESTURE/CLIP that isn't a take")
    if loose := loose_takes(names):
        click.echo(f"handspot: {len(loose)} in no gesture's folder left out, such as {printable(loose[0])}", err=True)
    return [Labelled(folder / name, gesture=name.parent.name) for name in clips]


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
