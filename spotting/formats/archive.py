"""The export format: a zip of GESTURE/TAKE.csv, with `vocabulary.json` beside the gestures."""

import io
import itertools
import re
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from spotting.design import Design
from spotting.errors import InputError
from spotting.formats.folders import MAX_FILES, Name, is_clutter, loose_takes, may_be_take, read_layout
from spotting.formats.manifest import FILE_NAME, NEGATIVES, VERSION, GestureEntry, Manifest, PairEntry, TakeEntry
from spotting.formats.tracks import Progress, format_track, is_track, parse_track, silently, track_video
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import MAX_TAKE_SAMPLES

MAX_UNPACKED_BYTES = 200_000_000  # the largest vocabulary, with every number at its longest
MAX_TAKE_BYTES = 6_000_000  # of a track; the longest take, with landmarks, is under this
MAX_MANIFEST_BYTES = 10_000_000
UTF8_FLAG = 0x800
UNICODE_NAME = 0x7075
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|__macosx)", re.IGNORECASE)  # on Windows and macOS
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError


def write_archive(design: Design) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files_of(design):
            archive.writestr(name, text)
    return buffer.getvalue()


def files_of(design: Design) -> Iterator[tuple[str, str]]:
    """The takes come last, since the manifest shows it if a damaged zip has lost those."""
    tracks = {f"{NEGATIVES}/{number:03}.csv": one.track for number, one in enumerate(design.negatives, 1)}
    folder_name = namer()
    gestures = []
    for gesture in design.gestures:
        entry = GestureEntry(name=gesture.name, folder=folder_name(gesture.name), sensitivity=gesture.sensitivity)
        entry.kind = gesture.kind
        entry.command = gesture.command
        entry.side = gesture.side
        entry.actions = [dict(action) for action in gesture.actions]
        file_name = namer()
        for take in gesture.takes:
            file = f"{file_name(take.name)}.csv"
            tracks[f"{entry.folder}/{file}"] = take.track
            edits = {"enabled": take.enabled, "mirrored": take.mirrored, "trim": take.trim}
            entry.takes.append(TakeEntry.model_validate({"name": take.name, "file": file, **edits}))
        gestures.append(entry)
    pairs = [PairEntry(inner=a, outer=b, listed=listed) for (a, b), listed in design.pairs.items()]
    manifest = Manifest(version=VERSION, setup=design.setup, gestures=gestures, supergestures=pairs)
    yield FILE_NAME, manifest.model_dump_json(indent=2)
    for name, track in tracks.items():
        yield name, format_track(track)


def namer() -> Callable[[str], str]:
    """Gives file names that are safe on every system, and differ by more than letter case."""
    taken: set[str] = set()

    def file_name(name: str) -> str:
        safe = re.sub(r"[^\w-]|^-", "_", name)[:50]
        candidate = f"{safe}_" if RESERVED.fullmatch(safe) else safe
        numbers = itertools.count(2)
        while candidate.casefold() in taken:
            candidate = f"{safe}-{next(numbers)}"
        taken.add(candidate.casefold())
        return candidate

    return file_name


def left_out_of(file: Path | IO[bytes]) -> list[str]:
    """The names of the takes in it that lie in no gesture's folder."""
    with opened_zip(file) as archive:
        return list(map(str, loose_takes(_members(archive))))


def read_archive(
    file: Path | IO[bytes],
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mounting: Mounting | None = None,
    skip: Callable[[str], object] | None = None,
) -> Design:
    """Nothing is unpacked under a name from the zip. Takes may be videos only if there is a `tracking`."""
    with opened_zip(file) as archive:
        members = _members(archive)

        def data(name: Name) -> bytes:
            if str(name).lower() == FILE_NAME and members[name].file_size > MAX_MANIFEST_BYTES:
                raise InputError(f"larger than the limit of {MAX_MANIFEST_BYTES // 10**6} MB")
            with archive.open(members[name]) as stream:
                return stream.read(members[name].file_size)  # a header that lies can't make it unpack more

        def track(name: Name) -> Track:
            if is_track(name):
                if members[name].file_size > MAX_TAKE_BYTES:
                    raise InputError(f"larger than the limit for a take, {MAX_TAKE_BYTES // 1_000_000} MB")
                return parse_track(data(name), MAX_TAKE_SAMPLES)
            if not tracking:
                raise InputError("not a .csv track; for videos or photographs, use the Studio or handspot import")
            return Track.of(track_video(data(name), tracking, mounting or Mounting()))

        return read_layout(members, data, track, progress, skip)


@contextmanager
def opened_zip(file: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except InputError:
        raise
    except (*DAMAGE, ValueError) as error:
        raise InputError(f"not a zip file, or a damaged one ({error})") from error


def _name(info: zipfile.ZipInfo) -> Name:
    """macOS takes accents apart."""
    name = info.orig_filename if info.flag_bits & UTF8_FLAG else _unflagged_name(info)
    return Name(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _unflagged_name(info: zipfile.ZipInfo) -> str:
    """Some programs write UTF-8 all the same, or in a field of its own. Windows' code pages can't be told apart."""
    name = info.orig_filename.encode("cp437")
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        name = extra[9 : 4 + size] if kind == UNICODE_NAME else name
        extra = extra[4 + size :]
    try:
        return name.decode()
    except UnicodeError as error:
        raise InputError(
            "its file names can't be read, since they are in a Windows code page that it doesn't name; "
            "unzip it where it was made, and import the folder or zip it again with UTF-8 names"
        ) from error


def check_unpackable(infos: Sequence[zipfile.ZipInfo]) -> None:
    if len(infos) > MAX_FILES or sum(info.file_size for info in infos) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_FILES} files")
    if any(info.flag_bits & 1 for info in infos):
        raise InputError("it is locked with a password")
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in infos):
        raise InputError("it is packed in an unusual way; zip it again with ordinary (deflate) compression")


def _members(archive: zipfile.ZipFile) -> dict[Name, zipfile.ZipInfo]:
    infos = [info for info in archive.infolist() if info.filename and not info.is_dir()]
    check_unpackable(infos)
    for info in infos:
        archive.open(info).close()  # refuses a name that is damaged
    members = {_name(info): info for info in infos}
    if len(members) < len(infos) or any(name.is_absolute() or ".." in name.parts for name in members):
        raise InputError("it has a file twice, or one whose path leads out of it")
    members = {name: info for name, info in members.items() if name.parts and not is_clutter(name)}
    if _is_wrapped(list(members)):
        return {Name(*(name.parts[1:] or name.parts)): info for name, info in members.items()}
    return members


def _is_wrapped(names: Sequence[Name]) -> bool:
    """Zipping a folder, and not its contents, puts everything one level down."""
    if len({name.parts[0] for name in names}) != 1:
        return False
    if any(name.name.lower() == FILE_NAME for name in names):
        return True
    has_folders = any(len(name.parts) > 2 for name in names)
    if has_folders and (direct := [name for name in names if len(name.parts) == 2 and may_be_take(name)]):
        raise InputError(
            f"{direct[0]} lies beside folders, so {direct[0].parts[0]} may be one gesture or a vocabulary; "
            "move it into a gesture's folder, or put everything into one more folder"
        )
    return has_folders
