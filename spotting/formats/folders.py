"""Reads a vocabulary from files laid out as GESTURE/TAKE.csv, whether they are in a folder or a zip."""

import itertools
import logging
import mimetypes
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path, PurePath, PurePosixPath

from spotting.design import Design, Gesture, Take
from spotting.errors import InputError, blaming
from spotting.formats.csv import read_table_bytes
from spotting.formats.labels import LABELS_SUFFIX
from spotting.formats.manifest import FILE_NAME, NEGATIVES, VERSION, GestureEntry, Manifest, TakeEntry, parse_manifest
from spotting.formats.tracks import Progress, is_track, parse_track, track_video
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import MAX_NAME, bulk, check_size, clean_name, short_enough, usable
from spotting.vocabulary.supergestures import refuse_cycles

CLUTTER = {"__macosx", "desktop.ini", "thumbs.db", "icon\r", "@eadir", "$recycle.bin"}
SIDECARS = (".aae", ".xmp", ".thm", ".lrv", ".pp3", ":zone.identifier", LABELS_SUFFIX)  # how such files' names end
MAX_FILES = 20_000

Name = PurePosixPath


def read_folder(folder: Path, tracking: Tracking | None, progress: Progress, mounting: Mounting) -> Design:
    """Its takes may also be videos or photographs, and may lie deeper within their gesture's folder."""

    def track(name: Name) -> Track:
        file = folder / name
        return (
            parse_track(read_table_bytes(file)) if is_track(name) else Track.of(track_video(file, tracking, mounting))
        )

    with blaming(folder):
        names = list(itertools.islice(_files_in(folder, Name(), set()), MAX_FILES + 1))
        if len(names) > MAX_FILES:
            raise InputError(f"it holds more than the limit of {MAX_FILES} files")
        return read_layout(names, lambda name: read_table_bytes(folder / name), track, progress)


def _files_in(folder: Path, name: Name, above: set[Path]) -> Iterator[Name]:
    """At any depth. Links are followed, but not round in a circle."""
    above = above | {folder.resolve()}
    for path in folder.iterdir():
        if is_clutter(name / path.name):
            continue
        if not path.is_dir():
            yield name / path.name
        elif path.resolve() not in above:
            yield from _files_in(path, name / path.name, above)


def holds_takes(folder: Path) -> bool:
    """Pictures alone don't make it a vocabulary, since any folder may have those."""
    files = folder.glob("[!.]*/[!.]*")
    return (folder / FILE_NAME).is_file() or any(is_track(file) or _media_type(file) == "video" for file in files)


def may_be_take(file: PurePath) -> bool:
    """By its name. A text file is more likely a note."""
    return (is_track(file) and file.suffix.lower() != ".txt") or _media_type(file) in ("video", "image")


def loose_takes(names: Iterable[Name]) -> list[Name]:
    return [name for name in names if len(name.parts) == 1 and may_be_take(name)]


def _media_type(file: PurePath) -> str:
    return (mimetypes.guess_type(file.name)[0] or "").partition("/")[0]


def read_layout(
    names: Iterable[Name],
    data: Callable[[Name], bytes],
    track: Callable[[Name], Track],
    progress: Progress,
    skip: Callable[[str], object] | None = None,
) -> Design:
    """`vocabulary.json` has the last word on what it lists. Files that it doesn't list are takes as well.

    With `skip`, such a file that can't be used is left out, and `skip` is told why.
    """
    names = sorted(name for name in names if not is_clutter(name))
    manifest = Manifest(version=VERSION)
    for name in names:
        if str(name).lower() == FILE_NAME:
            with blaming(name):
                manifest = parse_manifest(data(name))
    files = [name for name in names if len(name.parts) > 1]
    negatives = [name for name in files if name.parts[0] == NEGATIVES]
    entries, unlisted = _complete(manifest, [name for name in files if name.parts[0] != NEGATIVES])
    if not entries and not any(str(name).lower() == FILE_NAME for name in names):
        raise InputError("no takes: it should hold a folder for each gesture, with tracks or videos in it")
    if loose := loose_takes(names):
        logging.getLogger(__name__).warning("%d in no gesture's folder left out, such as %r", len(loose), str(loose[0]))
    check_size(len(entries), sum(len(entry.takes) for entry in entries), len(negatives))

    wanted = [(Name(gesture.folder, take.file), take) for gesture in entries for take in gesture.takes]
    wanted += [(name, TakeEntry(name=str(n), file=name.name)) for n, name in enumerate(negatives, 1)]
    takes = deque[Take | None]()
    samples = 0
    for name, entry in progress(wanted, unit=" takes"):
        try:
            with blaming(name):
                raw = trimmed(track(name)) if name in unlisted else track(name)
                take = Take(entry.name, short_enough(raw), entry.enabled, entry.mirrored, entry.trim)
                usable(take.edited())
        except InputError as error:
            if not skip or name not in unlisted:
                raise
            skip(str(error))
            takes.append(None)
            continue
        takes.append(take)
        samples += bulk(raw)
        check_size(0, 0, samples=samples)
    gestures = [
        Gesture(
            g.name,
            [one for _ in g.takes if (one := takes.popleft())],
            g.sensitivity,
            g.kind,
            g.actions,
            g.command,
            side=g.side,
        )
        for g in entries
    ]
    pairs = {(pair.inner, pair.outer): pair.listed for pair in manifest.supergestures}
    _check_names(gestures, pairs)
    return Design(gestures, pairs, list(filter(None, takes)), manifest.setup)


def is_clutter(name: Name) -> bool:
    """What file managers, cameras and editors leave beside the takes."""
    is_hidden = any(part.startswith((".", "~$")) and part != NEGATIVES for part in name.parts)
    return is_hidden or any(part.lower() in CLUTTER for part in name.parts) or name.name.lower().endswith(SIDECARS)


def _complete(manifest: Manifest, files: list[Name]) -> tuple[list[GestureEntry], set[Name]]:
    """The manifest's gestures with the files that it doesn't list added, and those files."""
    entries = list(manifest.gestures)
    listed = {Name(entry.folder, take.file) for entry in entries for take in entry.takes}
    if missing := listed.difference(files):
        raise InputError(f"{min(missing)} is listed in {FILE_NAME}, but missing")
    by_folder = {entry.folder: entry for entry in entries}
    unlisted = [file for file in files if file not in listed]
    check_size(0, len(files))
    for file in unlisted:
        with blaming(file):
            folder = file.parts[0]
            if folder not in by_folder:
                by_folder[folder] = GestureEntry(name=clean_name(folder), folder=folder)
                entries.append(by_folder[folder])
            takes = by_folder[folder].takes
            within = file.relative_to(folder)
            takes.append(TakeEntry(name=_take_name(within, {take.name for take in takes}), file=str(within)))
    return entries, set(unlisted)


def _take_name(file: Name, taken: set[str]) -> str:
    """Its path within its gesture's folder, or the end of a long one; with its suffix or a number, if it needs one."""
    stem = str(file.with_suffix(""))
    names = itertools.chain([stem, str(file)], (f"{stem} {number}" for number in itertools.count(2)))
    return next(name for name in (clean_name(name[-MAX_NAME:]) for name in names) if name not in taken)


def _check_names(gestures: list[Gesture], pairs: Mapping[tuple[str, str], bool]) -> None:
    for names in [[g.name for g in gestures], *([take.name for take in g.takes] for g in gestures)]:
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise InputError(f"the name {name!r} is used twice")
    if unknown := {name for pair in pairs for name in pair} - {gesture.name for gesture in gestures}:
        raise InputError(f"{FILE_NAME} lists a supergesture pair with {min(unknown)!r}, which isn't a gesture")
    refuse_cycles(pairs)
