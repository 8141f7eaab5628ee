"""Reads a vocabulary from files laid out as GESTURE/TAKE.csv, whether they are in a folder or a zip."""

import mimetypes
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath

from spotting.design import Design, Gesture, Take
from spotting.errors import InputError, blaming
from spotting.formats.csv import read_table_bytes
from spotting.formats.manifest import FILE_NAME, NEGATIVES, VERSION, GestureEntry, Manifest, TakeEntry, parse_manifest
from spotting.formats.tracks import Progress, is_track, parse_track, track_video
from spotting.motion.cutting import trimmed
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.vocabulary import bulk, check_size, clean_name, short_enough, usable
from spotting.vocabulary.supergestures import refuse_cycles

CLUTTER = {"__macosx", "desktop.ini", "thumbs.db"}

Name = PurePosixPath


def read_folder(folder: Path, tracking: Tracking | None, progress: Progress, mirrored: bool = False) -> Design:
    """Its takes may also be videos."""

    def track(name: Name) -> Track:
        file = folder / name
        return (
            parse_track(read_table_bytes(file))
            if is_track(name)
            else Track.of(track_video(file, tracking, mirrored=mirrored))
        )

    with blaming(folder):
        paths = [*folder.iterdir(), *folder.glob("*/*")]
        names = [Name(path.relative_to(folder).as_posix()) for path in paths if not path.is_dir()]
        return read_layout(names, lambda name: read_table_bytes(folder / name), track, progress)


def holds_takes(folder: Path) -> bool:
    def is_take(file: Path) -> bool:
        return is_track(file) or (mimetypes.guess_type(file.name)[0] or "").startswith("video/")

    return (folder / FILE_NAME).is_file() or any(map(is_take, folder.glob("[!.]*/[!.]*")))


def read_layout(
    names: Iterable[Name], data: Callable[[Name], bytes], track: Callable[[Name], Track], progress: Progress
) -> Design:
    """`vocabulary.json` has the last word on what it lists. Files that it doesn't list are takes as well."""
    names = sorted(name for name in names if not is_clutter(name))
    manifest = Manifest(version=VERSION)
    for name in names:
        if str(name).lower() == FILE_NAME:
            with blaming(name):
                manifest = parse_manifest(data(name))
    files = [name for name in names if len(name.parts) == 2]
    negatives = [name for name in files if name.parts[0] == NEGATIVES]
    entries, unlisted = _complete(manifest, [name for name in files if name.parts[0] != NEGATIVES])
    if not entries and not any(str(name).lower() == FILE_NAME for name in names):
        raise InputError("no takes: it should hold a folder for each gesture, with tracks or videos in it")
    check_size(len(entries), sum(len(entry.takes) for entry in entries), len(negatives))

    wanted = [(Name(gesture.folder, take.file), take) for gesture in entries for take in gesture.takes]
    wanted += [(name, TakeEntry(name=str(n), file=name.name)) for n, name in enumerate(negatives, 1)]
    takes, samples = deque[Take](), 0
    for name, entry in progress(wanted, unit=" takes"):
        with blaming(name):
            raw = trimmed(track(name)) if name in unlisted else track(name)
            takes.append(Take(entry.name, short_enough(raw), entry.enabled, entry.mirrored, entry.trim))
            usable(takes[-1].edited())
        samples += bulk(raw)
        check_size(0, 0, samples=samples)
    gestures = [
        Gesture(g.name, [takes.popleft() for _ in g.takes], g.sensitivity, g.kind, g.actions, g.command)
        for g in entries
    ]
    pairs = {(pair.inner, pair.outer): pair.listed for pair in manifest.supergestures}
    _check_names(gestures, pairs)
    return Design(gestures, pairs, list(takes), manifest.setup)


def is_clutter(name: Name) -> bool:
    """What file managers leave behind."""
    return any((part[0] == "." and part != NEGATIVES) or part.lower() in CLUTTER for part in name.parts)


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
            name = file.name if any(take.name == file.stem for take in takes) else file.stem
            takes.append(TakeEntry(name=clean_name(name), file=file.name))
    return entries, set(unlisted)


def _check_names(gestures: list[Gesture], pairs: Mapping[tuple[str, str], bool]) -> None:
    for names in [[g.name for g in gestures], *([take.name for take in g.takes] for g in gestures)]:
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise InputError(f"the name {name!r} is used twice")
    if unknown := {name for pair in pairs for name in pair} - {gesture.name for gesture in gestures}:
        raise InputError(f"{FILE_NAME} lists a supergesture pair with {min(unknown)!r}, which isn't a gesture")
    refuse_cycles(pairs)
