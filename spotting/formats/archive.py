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
from spotting.formats.folders import MAX_FILES, RelativePath, is_clutter, loose_takes, may_be_take, read_layout
from spotting.formats.manifest import FILE_NAME, NEGATIVES, VERSION, GestureEntry, Manifest, PairEntry, TakeEntry
from spotting.formats.track_csv import format_track, parse_track
from spotting.formats.tracks import Progress, is_track, silently, track_video
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Mounting
from spotting.vocabulary import MAX_TAKE_SAMPLES

MAX_UNPACKED_BYTES = 200_000_000  # the largest vocabulary, with every number at its longest
MAX_TAKE_BYTES = 6_000_000  # of a track's file; the longest take, with landmarks, is under this
MAX_MANIFEST_BYTES = 10_000_000

# From the zip format.
ENCRYPTED_FLAG = 0x1  # set on a member that needs a password
UTF8_FLAG = 0x800  # set on a member whose name is in UTF-8
UNICODE_PATH_FIELD = 0x7075  # the ID of the extra field that gives a member's name in UTF-8
UNICODE_PATH_PREFIX = 5  # the bytes of version and checksum before the name in that field
FIELD_HEADER = struct.Struct("<HH")  # starts each extra field, with its ID and the size of its content

# File names that mean something special on Windows or macOS.
RESERVED_NAMES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|__macosx)", re.IGNORECASE)
# What reading a damaged zip may raise.
DAMAGE_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OverflowError


def write_archive(design: Design) -> bytes:
    """Return the design's export, as the bytes of a zip file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files_of(design):
            archive.writestr(name, text)
    return buffer.getvalue()


def files_of(design: Design) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each file in the design's export.

    The manifest comes first. A damaged zip then loses takes, and the manifest shows that they are missing.
    """
    tracks = {f"{NEGATIVES}/{number:03}.csv": negative.track for number, negative in enumerate(design.negatives, 1)}
    folder_name = unique_file_namer()
    gestures = []
    for gesture in design.gestures:
        entry = GestureEntry(name=gesture.name, folder=folder_name(gesture.name), sensitivity=gesture.sensitivity)
        entry.kind = gesture.kind
        entry.command = gesture.command
        entry.side = gesture.side
        entry.actions = [dict(action) for action in gesture.actions]
        file_name = unique_file_namer()
        for take in gesture.takes:
            file = f"{file_name(take.name)}.csv"
            tracks[f"{entry.folder}/{file}"] = take.track
            edits = {"enabled": take.enabled, "mirrored": take.mirrored, "trim": take.trim}
            entry.takes.append(TakeEntry.model_validate({"name": take.name, "file": file, **edits}))
        gestures.append(entry)
    pairs = [PairEntry(inner=inner, outer=outer, listed=listed) for (inner, outer), listed in design.pairs.items()]
    manifest = Manifest(version=VERSION, setup=design.setup, gestures=gestures, supergestures=pairs)
    yield FILE_NAME, manifest.model_dump_json(indent=2)
    for name, track in tracks.items():
        yield name, format_track(track)


def unique_file_namer() -> Callable[[str], str]:
    """Return a function that makes a file name of any name.

    Its file names are safe on every system, and each differs from its earlier ones by more than letter case.
    """
    taken: set[str] = set()

    def file_name(name: str) -> str:
        safe = re.sub(r"[^\w-]|^-", "_", name)[:50]
        candidate = f"{safe}_" if RESERVED_NAMES.fullmatch(safe) else safe
        numbers = itertools.count(2)
        while candidate.casefold() in taken:
            candidate = f"{safe}-{next(numbers)}"
        taken.add(candidate.casefold())
        return candidate

    return file_name


def left_out_of(file: Path | IO[bytes]) -> list[str]:
    """Return the names of the zip's takes that an import leaves out, since they lie in no gesture's folder."""
    with opened_zip(file) as archive:
        return list(map(str, loose_takes(_members(archive))))


def read_archive(
    file: Path | IO[bytes],
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mounting: Mounting | None = None,
    skip: Callable[[str], object] | None = None,
) -> Design:
    """Read a design from an export, or from any zip of gestures' folders.

    Nothing is unpacked under a name from the zip. Takes may be videos only if there is a `tracking`. `skip` is as for
    `read_layout`.
    """
    with opened_zip(file) as archive:
        members = _members(archive)

        def read_bytes(name: RelativePath) -> bytes:
            if str(name).lower() == FILE_NAME and members[name].file_size > MAX_MANIFEST_BYTES:
                raise InputError(f"larger than the limit of {MAX_MANIFEST_BYTES // 10**6} MB")
            with archive.open(members[name]) as stream:
                return stream.read(members[name].file_size)  # a header that lies can't make it unpack more

        def read_track(name: RelativePath) -> Track:
            if is_track(name):
                if members[name].file_size > MAX_TAKE_BYTES:
                    raise InputError(f"larger than the limit for a take, {MAX_TAKE_BYTES // 1_000_000} MB")
                return parse_track(read_bytes(name), MAX_TAKE_SAMPLES)
            if not tracking:
                raise InputError("not a .csv track; for videos or photographs, use the Studio or handspot import")
            return Track.of(track_video(read_bytes(name), tracking, mounting or Mounting()))

        return read_layout(members, read_bytes, read_track, progress, skip)


@contextmanager
def opened_zip(file: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    """Open a zip for reading, and raise InputError for any damage that is met while it is open."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield archive
    except InputError:
        raise
    except (*DAMAGE_ERRORS, ValueError) as error:
        raise InputError(f"not a zip file, or a damaged one ({error})") from error


def _member_name(info: zipfile.ZipInfo) -> RelativePath:
    """Return a member's path with forward slashes, and with its accents composed, since macOS takes them apart."""
    name = info.orig_filename if info.flag_bits & UTF8_FLAG else _unflagged_name(info)
    return RelativePath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _unflagged_name(info: zipfile.ZipInfo) -> str:
    """Return the name of a member that isn't flagged as UTF-8.

    Some programs write UTF-8 all the same, and some put it in an extra field. Any other name is refused, since
    Windows' code pages can't be told apart.
    """
    name = info.orig_filename.encode("cp437")  # back to the bytes that zipfile decoded
    extra = info.extra
    while len(extra) >= FIELD_HEADER.size:
        field_id, content_size = FIELD_HEADER.unpack_from(extra)
        field_end = FIELD_HEADER.size + content_size
        if field_id == UNICODE_PATH_FIELD:
            name = extra[FIELD_HEADER.size + UNICODE_PATH_PREFIX : field_end]
        extra = extra[field_end:]
    try:
        return name.decode()
    except UnicodeError as error:
        raise InputError(
            "its file names can't be read, since they are in a Windows code page that it doesn't name; "
            "unzip it where it was made, and import the folder or zip it again with UTF-8 names"
        ) from error


def check_unpackable(infos: Sequence[zipfile.ZipInfo]) -> None:
    """Raise InputError if a zip's members are too many or too large, are locked, or are compressed unusually."""
    if len(infos) > MAX_FILES or sum(info.file_size for info in infos) > MAX_UNPACKED_BYTES:
        raise InputError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB or {MAX_FILES} files")
    if any(info.flag_bits & ENCRYPTED_FLAG for info in infos):
        raise InputError("it is locked with a password")
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in infos):
        raise InputError("it is packed in an unusual way; zip it again with ordinary (deflate) compression")


def _members(archive: zipfile.ZipFile) -> dict[RelativePath, zipfile.ZipInfo]:
    """Check the zip, and return its files by their paths, without clutter or a folder that wraps them all."""
    infos = [info for info in archive.infolist() if info.filename and not info.is_dir()]
    check_unpackable(infos)
    for info in infos:
        archive.open(info).close()  # refuses a name that is damaged
    members = {_member_name(info): info for info in infos}
    if len(members) < len(infos) or any(name.is_absolute() or ".." in name.parts for name in members):
        raise InputError("it has a file twice, or one whose path leads out of it")
    members = {name: info for name, info in members.items() if name.parts and not is_clutter(name)}
    if _is_wrapped(list(members)):
        return {_without_top_folder(name): info for name, info in members.items()}
    return members


def _without_top_folder(name: RelativePath) -> RelativePath:
    if len(name.parts) == 1:
        return name
    return RelativePath(*name.parts[1:])


def _is_wrapped(names: Sequence[RelativePath]) -> bool:
    """Return whether the vocabulary lies one level down, as it does if its folder was zipped and not its contents.

    Raise InputError if the top folder might as well be a single gesture's.
    """
    if len({name.parts[0] for name in names}) != 1:
        return False
    if any(name.name.lower() == FILE_NAME for name in names):
        return True
    has_subfolders = any(len(name.parts) > 2 for name in names)
    if not has_subfolders:
        return False
    for name in names:
        if len(name.parts) == 2 and may_be_take(name):
            raise InputError(
                f"{name} lies beside folders, so {name.parts[0]} may be one gesture or a vocabulary; "
                "move it into a gesture's folder, or put everything into one more folder"
            )
    return True
