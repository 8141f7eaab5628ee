"""Finds the labelled tracks and videos that `handspot evaluate` is given, and the takes that go with each."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from spotting.design import Design
from spotting.errors import InputError
from spotting.formats.folders import RelativePath, is_clutter, loose_takes, may_be_take
from spotting.formats.labels import LABELS_SUFFIX, Label, Recording, read_recording
from spotting.formats.tracks import is_track, read_samples
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import clean_name
from webapp.terminal import printable, progress

EXEMPLARS = "exemplars"  # the name of the folder of takes that is used when no vocabulary is given
NO_GESTURE = {"none", "nothing"}  # folders of clips in which nothing should fire, unless a gesture is so named


class Labelled(NamedTuple):
    """A track or video, with its labels in a file beside it; or a clip of one gesture."""

    file: Path
    gesture: str | None = None  # for a clip, the name of its folder

    def read(self, design: Design, tracking: Tracking, mounting: Mounting) -> Recording:
        """Read the file with its labels. A clip gets one label for its gesture, or none if nothing should fire."""
        if self.gesture is None:
            return read_recording(self.file, tracking, progress, mounting.mirrored, mounting.rotate)
        names = design.vocabulary().gestures
        gesture = clean_name(self.gesture)
        if gesture not in names:  # the folder's name may be in another letter case
            gesture = next((name for name in names if name.casefold() == gesture.casefold()), gesture)
        is_known = gesture in names
        if not is_known and gesture.casefold() not in NO_GESTURE:
            raise InputError(f"{self.file}: the vocabulary has no gesture named {gesture!r}")
        track = Track.of(read_samples(self.file, tracking, progress, mounting.mirrored, mounting.rotate))
        labels = []
        if is_known:
            start, end = span_of_gesture(track)
            labels.append(Label(gesture, start, end))
        return Recording(str(self.file), track, labels)


def span_of_gesture(clip: Track) -> tuple[float, float]:
    """Return the start and end of a clip's gesture, as it would be cut for a take.

    A clip in which no hand is seen is labelled as a whole, and so counts as a miss.
    """
    shown = trimmed(clip).seen() if len(clip.seen()) > 1 else clip
    start = float(shown.t[0])
    end = max(float(shown.t[-1]), start + 0.001)  # a label must have some length
    return start, end


def by_vocabulary(given: Sequence[Path], source: str | None) -> dict[str, list[Labelled]]:
    """Return the labelled files among the given files and folders, grouped by the vocabulary to grade them with.

    That is `source` for all of them; or without one, each file's nearest folder named EXEMPLARS.
    """
    found = []
    for path in given:
        if path.is_dir():
            found += in_folder(path, source)
        else:
            found.append(Labelled(path))
    distinct = {labelled.file.resolve(): labelled for labelled in found if not is_labels(labelled.file)}
    if not distinct:
        raise InputError(f"{given[0]}: these are labels; name the tracks or videos that they belong to")
    groups: dict[str, list[Labelled]] = {}
    for labelled in distinct.values():
        vocabulary = nearest_exemplars(labelled.file) if source is None else source
        groups.setdefault(vocabulary, []).append(labelled)
    return groups


def in_folder(folder: Path, source: str | None) -> list[Labelled]:
    """Return the track, or else the video, of each file of labels at any depth in a folder.

    A folder without any labels is taken to hold GESTURE/CLIP, and its clips are returned.
    """
    names = glob.glob("**", root_dir=folder, recursive=True)  # noqa: PTH207 (Path.rglob follows no link)
    files = sorted(folder / name for name in names if (folder / name).is_file())
    found = []
    for labels in filter(is_labels, files):
        stem = labels.name[: -len(LABELS_SUFFIX)]
        beside = [file for file in labels.parent.iterdir() if file.stem == stem and file.is_file()]
        if not beside:
            raise InputError(f"{labels}: there is no track or video named {stem} beside it")
        tracks_beside = [file for file in beside if is_track(file)]
        found.append(min(tracks_beside or beside))
    if not found:
        return clips_in(folder, files, source)
    tracks = {file for file in files if is_track(file) and not is_labels(file) and not is_take(file, source)}
    if unlabelled := tracks - set(found):
        example = printable(min(unlabelled))
        click.echo(f"handspot: {len(unlabelled)} without a NAME{LABELS_SUFFIX} left out, such as {example}", err=True)
    return list(map(Labelled, found))


def clips_in(folder: Path, files: list[Path], source: str | None) -> list[Labelled]:
    """Return those of a folder's files that lie at GESTURE/CLIP, but for the vocabulary's own takes."""
    candidates = [file for file in files if may_be_take(file) and not is_take(file, source)]
    names = [RelativePath(*file.relative_to(folder).parts) for file in candidates]
    clips = [name for name in names if len(name.parts) > 1 and not is_clutter(name)]
    if not clips:
        raise InputError(f"{folder}: there is no NAME{LABELS_SUFFIX} in it, nor any GESTURE/CLIP that isn't a take")
    if loose := loose_takes(names):
        click.echo(f"handspot: {len(loose)} in no gesture's folder left out, such as {printable(loose[0])}", err=True)
    return [Labelled(folder / name, gesture=name.parent.name) for name in clips]


def is_labels(file: Path) -> bool:
    return file.name.lower().endswith(LABELS_SUFFIX)


def is_take(file: Path, source: str | None) -> bool:
    """Return whether a file is one of a vocabulary's takes: at EXEMPLARS/GESTURE/TAKE, or anywhere in `source`."""
    if file.parent.parent.name == EXEMPLARS:
        return True
    return source is not None and Path(source).resolve() in file.resolve().parents


def nearest_exemplars(file: Path) -> str:
    """Return the path of the nearest folder named EXEMPLARS that lies beside the file or above it."""
    for folder in Path(os.path.abspath(file)).parents:  # noqa: PTH100 (a link's takes lie beside the link)
        if (folder / EXEMPLARS).is_dir():
            return str(folder / EXEMPLARS)
    raise InputError(
        f"{file}: give --vocabulary, or put a folder {EXEMPLARS} of GESTURE/TAKE.csv beside it or above it"
    )
