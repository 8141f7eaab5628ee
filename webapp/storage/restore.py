"""Brings back what `download.py` has written."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from spotting.design import Design
from spotting.errors import InputError, error_context, first_fault_line
from spotting.formats.archive import check_unpackable, files_of, opened_zip, read_archive
from spotting.formats.csv import decode_text
from spotting.formats.labels import check_labels, parse_labels
from spotting.formats.track_csv import format_track, parse_track
from spotting.vocabulary import MAX_NAME
from webapp.storage import all_users, announcements, brokers
from webapp.storage.download import INDEX, CameraEntry, Entity, Index, Runner, direct_runner, labels_beside, seal_of
from webapp.storage.rows import design_of, vocabulary_row
from webapp.storage.user_data import Store, UserData, is_starter
from webapp.wire import MAX_RECORDING_LABELS, MAX_RECORDING_SAMPLES

MAX_INDEX_BYTES = 12_000_000
READ_BYTES = 1_000_000  # how much of a file is unpacked at a time


@dataclass
class Restored:
    """The names of what has been restored, and of what was left out because it was there already."""

    vocabularies: list[str] = field(default_factory=list)
    recordings: list[str] = field(default_factory=list)
    already_there: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences on what is left for the user to do

    def include(self, other: "Restored") -> None:
        """Add the outcome of one more step, without repeating a note."""
        self.vocabularies += other.vocabularies
        self.recordings += other.recordings
        self.already_there += other.already_there
        self.notes += [note for note in other.notes if note not in self.notes]

    def __str__(self) -> str:
        counts = f"vocabularies: {len(self.vocabularies)}; recordings: {len(self.recordings)}"
        return " ".join([f"Restored {counts}; already there: {len(self.already_there)}.", *self.notes])


def is_download(file: Path | IO[bytes]) -> bool:
    """Return whether a zip is the download of an account, rather than the export of one vocabulary."""
    with opened_zip(file) as archive:
        return INDEX in archive.namelist()


def restore(store: Store, file: Path | IO[bytes], run: Runner | None = None) -> Restored:
    """Add what a download holds to the user's data, each vocabulary or recording in a transaction of its own.

    What is there already is left out, so this can be run again. `run` carries out each step, by default in this thread.
    """
    run = run or direct_runner(store)
    restored = Restored()
    with opened_zip(file) as archive:
        index = run(_add_index, _read_index(archive))
        for path, name in index.files.items():
            with error_context(path):
                if path.endswith(".zip"):
                    added = run(_add_vocabulary, name, _read(archive, path), index.home_assistant.get(path))
                else:
                    is_talk = path.startswith("talk/")
                    track_csv = _read(archive, path)
                    labels_csv = _read(archive, labels_beside(path))
                    added = run(_add_recording, name, track_csv, labels_csv, is_talk)
            restored.include(added)
    if index.cameras and run(_add_cameras, index.cameras):
        restored.notes.append("The saved cameras aren't watched yet; switch them on under Actions.")
    if index.tokens:
        restored.notes.append(
            f"Tokens aren't in a download, so make any that you need anew: {', '.join(index.tokens)}."
        )
    return restored


def _read_index(archive: zipfile.ZipFile) -> bytes:
    if INDEX not in archive.namelist():
        raise InputError(f"it has no {INDEX}, so it is no download of an account; import a vocabulary in the studio")
    if archive.getinfo(INDEX).file_size > MAX_INDEX_BYTES:
        raise InputError(f"{INDEX} is larger than the limit of {MAX_INDEX_BYTES // 10**6} MB")
    return _read(archive, INDEX)


def _read(archive: zipfile.ZipFile, path: str) -> bytes:
    if path not in archive.namelist():
        raise InputError(f"{path} is missing")
    check_unpackable([archive.getinfo(path)])
    with archive.open(path) as stream:  # the stream ends at the size that was checked
        return b"".join(iter(lambda: stream.read(READ_BYTES), b""))


def _add_index(store: Store, content: bytes) -> Index:
    """Parse and return the index. Its brokers are saved, and so is its OSC feed, switched off, if the user has none."""
    try:
        index = Index.model_validate_json(decode_text(content))
    except ValidationError as error:
        raise InputError(f"{INDEX} is damaged: {first_fault_line(error)}") from None
    with store.writing() as data:
        for broker in index.brokers:
            brokers.find_or_add(data.user, broker.model_dump())
        if index.osc_feed and not data.user.feed:
            data.set_feed(index.osc_feed.model_dump(), enabled=False)
    return index


def _add_cameras(store: Store, cameras: list[CameraEntry]) -> bool:
    """Save the cameras with new names, and return whether there were any. None is watched: it may be a stranger's."""
    with store.writing() as data:
        known = {camera.name for camera in data.user.cameras}
        new = {camera.name: camera for camera in cameras if camera.name not in known}
        for name, camera in new.items():
            vocabulary_key = data.key_of(camera.vocabulary) or ""
            data.add_camera(name, vocabulary_key, camera.settings.model_dump(), enabled=False)
    return bool(new)


def _add_vocabulary(store: Store, name: str, content: bytes, entity: Entity | None) -> Restored:
    """Save a vocabulary from its zip, unless it is there already. It gets a number if another has its name."""
    design = read_archive(io.BytesIO(content))
    with store.reading() as data:  # comparing is slow, so it is done before the user's row is locked
        free_name = _free_name_unless_saved(data, name, design)
    if free_name is None:
        return Restored(already_there=[name])
    restored = Restored(vocabularies=[free_name])
    if any(gesture.actions for gesture in design.gestures):
        restored.notes.append("The bindings are switched off; switch them on under Actions.")
    is_from_this_server = entity and entity.seal == seal_of(store.database, entity.uid, entity.broker)
    with store.writing() as data:
        is_uid_free = entity and not all_users.is_uid_taken(data.session, entity.uid)
        vocabulary = data.create(free_name, design)
        if entity:
            if is_uid_free:
                vocabulary.uid = entity.uid
            if is_from_this_server:
                announcements.add(data, vocabulary, brokers.find_or_add(data.user, entity.broker.model_dump()))
            else:
                restored.notes.append(f"It is another server's, so switch Home Assistant on again for “{free_name}”.")
    return restored


def _free_name_unless_saved(data: UserData, name: str, design: Design) -> str | None:
    """Return the first free name of NAME, NAME 2, NAME 3…; or None if the design is saved under one before that."""
    candidate = name
    number = 1
    while key := data.key_of(candidate):
        # An older download has no secrets, so the saved design is compared both without and with them.
        if not is_starter(key) and _equals_any(design, data.design(key), data.design(key, with_secrets=True)):
            return None
        number += 1
        candidate = f"{name[: MAX_NAME - 4]} {number}"
    return candidate


def _equals_any(design: Design, *others: Design) -> bool:
    files = _files_once_saved(design)
    return any(files == _files_once_saved(other) for other in others)


def _files_once_saved(design: Design) -> dict[str, object]:
    """Return a form in which designs can be compared: the files of a download of it, had it been saved."""
    saved = design_of(vocabulary_row("", design), with_secrets=True)
    return dict(files_of(saved))


def _add_recording(store: Store, name: str, track_csv: bytes, labels_csv: bytes, talk: bool) -> Restored:
    """Save a recording from its two files, unless it is there already."""
    track = parse_track(track_csv, MAX_RECORDING_SAMPLES, is_ours=True)
    labels = parse_labels(labels_csv, is_ours=True)
    if len(labels) > MAX_RECORDING_LABELS:
        raise InputError(f"it has more than the limit of {MAX_RECORDING_LABELS} labels")
    check_labels(labels, track)
    with store.reading() as data:
        for other in data.recordings():
            other_labels = [tuple(label) for label in other.labels]
            is_alike = other.name == name and other.talk == talk and other_labels == labels
            if is_alike and other.seconds == track.duration and format_track(other.track) == format_track(track):
                return Restored(already_there=[name])
    with store.writing() as data:
        recording = data.add_recording(name, track, talk)
        recording.labels = labels
    return Restored(recordings=[name])
