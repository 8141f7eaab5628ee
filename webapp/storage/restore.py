"""Brings back what `download.py` has written."""

import io
import itertools
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from pydantic import ValidationError

from spotting.design import Design
from spotting.errors import InputError, blaming, first_problem
from spotting.formats.archive import check_unpackable, files_of, opened_zip, read_archive
from spotting.formats.csv import text_of
from spotting.formats.labels import check_labels, parse_labels
from spotting.formats.tracks import format_track, parse_track
from spotting.vocabulary import MAX_NAME
from webapp.storage import brokers
from webapp.storage.download import INDEX, CameraEntry, Entity, Index, Run, labels_beside, seal_of
from webapp.storage.rows import design_of, vocabulary_row
from webapp.storage.user_data import Store, is_starter
from webapp.wire import MAX_RECORDING_LABELS, MAX_RECORDING_SAMPLES

MAX_INDEX_BYTES = 12_000_000
READ_BYTES = 1_000_000  # at a time


@dataclass
class Restored:
    vocabularies: list[str] = field(default_factory=list)
    recordings: list[str] = field(default_factory=list)
    already_there: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # sentences on what is left for the user to do

    def __str__(self) -> str:
        counts = f"vocabularies: {len(self.vocabularies)}; recordings: {len(self.recordings)}"
        return " ".join([f"Restored {counts}; already there: {len(self.already_there)}.", *self.notes])


def is_download(file: Path | IO[bytes]) -> bool:
    with opened_zip(file) as archive:
        return INDEX in archive.namelist()


def restore(store: Store, file: Path | IO[bytes], run: Run | None = None) -> Restored:
    """One thing at a time, each whole. What is there already is left out, so it can be run again."""
    run = run or (lambda function, *arguments: function(store, *arguments))
    restored = Restored()
    with opened_zip(file) as archive:
        index = run(_add_index, _read_index(archive))
        for path, name in index.files.items():
            with blaming(path):
                if path.endswith(".zip"):
                    added = run(_add_vocabulary, name, _read(archive, path), index.home_assistant.get(path))
                else:
                    files = _read(archive, path), _read(archive, labels_beside(path))
                    added = run(_add_recording, name, *files, path.startswith("talk/"))
            restored.vocabularies += added.vocabularies
            restored.recordings += added.recordings
            restored.already_there += added.already_there
            restored.notes += [note for note in added.notes if note not in restored.notes]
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
    with archive.open(path) as stream:  # which ends at the size that was checked
        return b"".join(iter(lambda: stream.read(READ_BYTES), b""))


def _add_index(store: Store, content: bytes) -> Index:
    """Save its brokers, and its OSC feed, which is switched off."""
    try:
        index = Index.model_validate_json(text_of(content))
    except ValidationError as error:
        raise InputError(f"{INDEX} is damaged: {first_problem(error)}") from None
    with store.writing() as data:
        for broker in index.brokers:
            brokers.find_or_add(data.user, broker.model_dump())
        if index.osc_feed and not data.user.feed:
            data.set_feed(index.osc_feed.model_dump(), enabled=False)
    return index


def _add_cameras(store: Store, cameras: list[CameraEntry]) -> bool:
    """Whether any is new. They may be a stranger's, so none is watched."""
    with store.writing() as data:
        known = {camera.name for camera in data.user.cameras}
        new = {camera.name: camera for camera in cameras if camera.name not in known}
        for name, camera in new.items():
            data.add_camera(name, data.key_of(camera.vocabulary) or "", camera.settings.model_dump(), enabled=False)
    return bool(new)


def _add_vocabulary(store: Store, name: str, content: bytes, entity: Entity | None) -> Restored:
    """It gets a number if another has its name. Comparing is slow, so that is done without a lock."""
    design = read_archive(io.BytesIO(content))
    names = itertools.chain([name], (f"{name[: MAX_NAME - 4]} {n}" for n in itertools.count(2)))
    with store.reading() as data:
        while key := data.key_of(free_name := next(names)):
            if not is_starter(key) and _is_same(design, data.design(key), data.design(key, with_secrets=True)):
                return Restored(already_there=[name])
    restored = Restored(vocabularies=[free_name])
    if any(gesture.actions for gesture in design.gestures):
        restored.notes.append("The bindings are switched off; switch them on under Actions.")
    is_own = entity and entity.seal == seal_of(store.database, entity.uid, entity.broker)
    with store.writing() as data:
        keeps_uid = entity and not data.has_uid(entity.uid)
        vocabulary = data.create(free_name, design)
        if entity and keeps_uid:
            vocabulary.uid = entity.uid
        if entity and is_own:
            data.announce(vocabulary, brokers.find_or_add(data.user, entity.broker.model_dump()))
        elif entity:
            restored.notes.append(f"It is another server's, so switch Home Assistant on again for “{free_name}”.")
    return restored


def _is_same(design: Design, *saved: Design) -> bool:
    """Whether it is any of those. An older download has no secrets."""
    files = dict(files_of(design_of(vocabulary_row("", design), with_secrets=True)))
    return any(files == dict(files_of(design_of(vocabulary_row("", one), with_secrets=True))) for one in saved)


def _add_recording(store: Store, name: str, samples: bytes, labelling: bytes, talk: bool) -> Restored:
    track = parse_track(samples, MAX_RECORDING_SAMPLES, is_ours=True)
    labels = parse_labels(labelling, is_ours=True)
    if len(labels) > MAX_RECORDING_LABELS:
        raise InputError(f"it has more than the limit of {MAX_RECORDING_LABELS} labels")
    check_labels(labels, track)
    with store.reading() as data:
        for other in data.recordings():
            is_alike = (other.name, other.talk, list(map(tuple, other.labels))) == (name, talk, labels)
            if is_alike and other.seconds == track.duration and format_track(other.track) == format_track(track):
                return Restored(already_there=[name])
    with store.writing() as data:
        data.add_recording(name, track, talk).labels = labels
    return Restored(recordings=[name])
