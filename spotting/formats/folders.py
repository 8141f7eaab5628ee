"""Reads a vocabulary from files laid out as GESTURE/TAKE.csv, whether they are in a folder or a zip."""

import itertools
import logging
import mimetypes
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePath, PurePosixPath

from spotting.design import Design, Gesture, Take
from spotting.errors import InputError, error_context
from spotting.formats.csv import read_table_bytes
from spotting.formats.labels import LABELS_SUFFIX
from spotting.formats.manifest import FILE_NAME, NEGATIVES, VERSION, GestureEntry, Manifest, TakeEntry, parse_manifest
from spotting.formats.track_csv import parse_track
from spotting.formats.tracks import Progress, is_track, track_video
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import (
    MAX_NAME,
    Pair,
    check_size,
    checked_take,
    clean_name,
    short_enough,
    weighted_sample_count,
)
from spotting.vocabulary.supergestures import refuse_cycles

# The names of files and folders that are never takes, in lower case.
CLUTTER = {"__macosx", "desktop.ini", "thumbs.db", "icon\r", "@eadir", "$recycle.bin"}
# The endings of files that only accompany another file, in lower case.
SIDECARS = (".aae", ".xmp", ".thm", ".lrv", ".pp3", ":zone.identifier", LABELS_SUFFIX)
MAX_FILES = 20_000

RelativePath = PurePosixPath  # the path of a file within a vocabulary's folder or zip


def read_folder(folder: Path, tracking: Tracking | None, progress: Progress, mounting: Mounting) -> Design:
    """Read a design from a folder.

    Its takes may also be videos or photographs, and may lie deeper within their gesture's folder.
    """

    def read_bytes(name: RelativePath) -> bytes:
        return read_table_bytes(folder / name)

    def read_track(name: RelativePath) -> Track:
        if is_track(name):
            return parse_track(read_bytes(name))
        return Track.of(track_video(folder / name, tracking, mounting))

    with error_context(folder):
        names = list(itertools.islice(_files_in(folder, RelativePath(), set()), MAX_FILES + 1))
        if len(names) > MAX_FILES:
            raise InputError(f"it holds more than the limit of {MAX_FILES} files")
        return read_layout(names, read_bytes, read_track, progress)


def _files_in(folder: Path, prefix: RelativePath, ancestors: set[Path]) -> Iterator[RelativePath]:
    """Yield the names of the folder's files at any depth, each after `prefix`, without clutter.

    Links are followed, except to one of the folder's `ancestors`, which would lead round in a circle.
    """
    ancestors = ancestors | {folder.resolve()}
    for path in folder.iterdir():
        name = prefix / path.name
        if is_clutter(name):
            continue
        if not path.is_dir():
            yield name
        elif path.resolve() not in ancestors:
            yield from _files_in(path, name, ancestors)


def holds_takes(folder: Path) -> bool:
    """Return whether the folder looks like a vocabulary: it has a manifest, or a subfolder with a track or a video.

    Pictures alone don't make it one, since any folder may have those.
    """
    files = folder.glob("[!.]*/[!.]*")
    return (folder / FILE_NAME).is_file() or any(is_track(file) or _media_type(file) == "video" for file in files)


def may_be_take(file: PurePath) -> bool:
    """Return whether the file's name is that of a track, a video or a picture. A .txt file is more likely a note."""
    return (is_track(file) and file.suffix.lower() != ".txt") or _media_type(file) in ("video", "image")


def loose_takes(names: Iterable[RelativePath]) -> list[RelativePath]:
    """Return the files that look like takes, but lie in no gesture's folder."""
    return [name for name in names if len(name.parts) == 1 and may_be_take(name)]


def _media_type(file: PurePath) -> str:
    """Return the first half of the MIME type that the file's name suggests, such as "video", or "" if it has none."""
    mime_type, _encoding = mimetypes.guess_type(file.name)
    if mime_type is None:
        return ""
    media_type, _, _subtype = mime_type.partition("/")
    return media_type


def read_layout(
    names: Iterable[RelativePath],
    read_bytes: Callable[[RelativePath], bytes],
    read_track: Callable[[RelativePath], Track],
    progress: Progress,
    skip: Callable[[str], object] | None = None,
) -> Design:
    """Read a design from the named files of a folder or a zip, which the two functions open.

    `vocabulary.json` has the last word on what it lists. Files that it doesn't list are takes as well.
    With `skip`, an unlisted file that can't be used is left out, and `skip` is told why.
    """
    names = sorted(name for name in names if not is_clutter(name))
    manifest_files = [name for name in names if str(name).lower() == FILE_NAME]
    manifest = Manifest(version=VERSION)
    for name in manifest_files:
        with error_context(name):
            manifest = parse_manifest(read_bytes(name))

    in_folders = [name for name in names if len(name.parts) > 1]
    negative_files = [name for name in in_folders if name.parts[0] == NEGATIVES]
    take_files = [name for name in in_folders if name.parts[0] != NEGATIVES]
    entries, unlisted = _add_unlisted_takes(manifest, take_files)
    if not entries and not manifest_files:
        raise InputError("no takes: it should hold a folder for each gesture, with tracks or videos in it")
    if loose := loose_takes(names):
        logging.getLogger(__name__).warning("%d in no gesture's folder left out, such as %r", len(loose), str(loose[0]))
    check_size(len(entries), sum(len(entry.takes) for entry in entries), len(negative_files))

    # All files are read in one run, under one progress bar: each gesture's takes in turn, and then the negatives.
    files = [(RelativePath(entry.folder, take.file), take) for entry in entries for take in entry.takes]
    for number, name in enumerate(negative_files, 1):
        files.append((name, TakeEntry(name=str(number), file=name.name)))
    remaining = iter(_read_takes(files, unlisted, read_track, progress, skip))
    gestures = []
    for entry in entries:
        takes = [take for take in itertools.islice(remaining, len(entry.takes)) if take is not None]
        gestures.append(
            Gesture(entry.name, takes, entry.sensitivity, entry.kind, entry.actions, entry.command, side=entry.side)
        )
    negatives = [take for take in remaining if take is not None]

    pairs = {(pair.inner, pair.outer): pair.listed for pair in manifest.supergestures}
    _check_unique([gesture.name for gesture in gestures])
    for gesture in gestures:
        _check_unique([take.name for take in gesture.takes])
    _check_pairs(pairs, gestures)
    return Design(gestures, pairs, negatives, manifest.setup)


def _read_takes(
    files: list[tuple[RelativePath, TakeEntry]],
    unlisted: set[RelativePath],
    read_track: Callable[[RelativePath], Track],
    progress: Progress,
    skip: Callable[[str], object] | None,
) -> list[Take | None]:
    """Return a checked take for each file, or None for one that is skipped.

    An unlisted file is a raw recording, so the hand's coming, waiting and leaving are cut off it.
    """
    takes: list[Take | None] = []
    samples = 0
    for name, entry in progress(files, unit=" takes"):
        try:
            with error_context(name):
                track = read_track(name)
                if name in unlisted:
                    track = trimmed(track)
                take = Take(entry.name, short_enough(track), entry.enabled, entry.mirrored, entry.trim)
                checked_take(take.edited())
        except InputError as error:
            if not skip or name not in unlisted:
                raise
            skip(str(error))
            takes.append(None)
            continue
        takes.append(take)
        samples += weighted_sample_count(track)
        check_size(gestures=0, takes=0, samples=samples)
    return takes


def is_clutter(name: RelativePath) -> bool:
    """Return whether the file is one that file managers, cameras or editors leave beside the takes."""
    is_hidden = any(part.startswith((".", "~$")) and part != NEGATIVES for part in name.parts)
    return is_hidden or any(part.lower() in CLUTTER for part in name.parts) or name.name.lower().endswith(SIDECARS)


def _add_unlisted_takes(manifest: Manifest, files: list[RelativePath]) -> tuple[list[GestureEntry], set[RelativePath]]:
    """Return the manifest's gestures with the files that it doesn't list added as takes, and the set of those files.

    A folder that the manifest doesn't list becomes a new gesture.
    """
    entries = list(manifest.gestures)
    listed = {RelativePath(entry.folder, take.file) for entry in entries for take in entry.takes}
    if missing := listed.difference(files):
        raise InputError(f"{min(missing)} is listed in {FILE_NAME}, but missing")
    by_folder = {entry.folder: entry for entry in entries}
    unlisted = [file for file in files if file not in listed]
    check_size(gestures=0, takes=len(files))
    for file in unlisted:
        with error_context(file):
            folder = file.parts[0]
            if folder not in by_folder:
                by_folder[folder] = GestureEntry(name=clean_name(folder), folder=folder)
                entries.append(by_folder[folder])
            takes = by_folder[folder].takes
            within_folder = file.relative_to(folder)
            name = _take_name(within_folder, taken={take.name for take in takes})
            takes.append(TakeEntry(name=name, file=str(within_folder)))
    return entries, set(unlisted)


def _take_name(file: RelativePath, taken: set[str]) -> str:
    """Return a name for a take that isn't `taken`, from the file's path within its gesture's folder.

    The path is tried without its suffix, then with it, and then with a number. Of a long path only the end is kept.
    """
    stem = str(file.with_suffix(""))
    numbered = (f"{stem} {number}" for number in itertools.count(2))
    candidates = itertools.chain([stem, str(file)], numbered)
    names = (clean_name(candidate[-MAX_NAME:]) for candidate in candidates)
    return next(name for name in names if name not in taken)


def _check_unique(names: list[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"the name {name!r} is used twice")


def _check_pairs(pairs: Mapping[Pair, bool], gestures: list[Gesture]) -> None:
    """Raise InputError if the supergesture pairs name an unknown gesture, or make a cycle."""
    named = {name for pair in pairs for name in pair}
    if unknown := named - {gesture.name for gesture in gestures}:
        raise InputError(f"{FILE_NAME} lists a supergesture pair with {min(unknown)!r}, which isn't a gesture")
    refuse_cycles(pairs)
