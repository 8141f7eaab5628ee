"""All of a user's data as one zip, and the way back from it. See docs/files.md."""

import io
import itertools
import json
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from spotting.design import Design
from spotting.errors import InputError, blaming
from spotting.formats.archive import check_unpackable, files_of, namer, opened_zip, read_archive, write_archive
from spotting.formats.csv import text_of
from spotting.formats.labels import LABELS_SUFFIX, Label, format_labels, parse_labels
from spotting.formats.tracks import format_track, parse_track
from spotting.vocabulary import MAX_NAME, clean_name
from spotting.vocabulary.starters import STARTERS
from webapp.storage.database import Database
from webapp.storage.rows import design_of, vocabulary_row
from webapp.storage.user_data import MAX_RECORDINGS, MAX_VOCABULARIES, UserData
from webapp.wire import MAX_RECORDING_LABELS, MAX_RECORDING_SAMPLES

INDEX = "account.json"


@dataclass
class Restored:
    """By name."""

    vocabularies: list[str] = field(default_factory=list)
    recordings: list[str] = field(default_factory=list)
    already_there: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = [f"{name.replace('_', ' ')}: {len(names)}" for name, names in vars(self).items()]
        return f"Restored {'; '.join(counts)}."


def write_download(data: UserData, file: IO[bytes]) -> None:
    """An export of each vocabulary, each recording with its labels, and the names that the files stand for."""
    file_name, names = namer(), {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, name in data.names().items():
            if key not in STARTERS:
                path = f"vocabularies/{file_name(name)}.zip"
                names[path] = name
                archive.writestr(path, write_archive(data.design(key)))
                data.session.expunge_all()  # one vocabulary in memory at a time
        for recording in data.recordings():
            stem = f"{'talk' if recording.talk else 'recordings'}/{file_name(recording.name)}"
            names[f"{stem}.csv"] = recording.name
            archive.writestr(f"{stem}.csv", format_track(recording.track))
            archive.writestr(f"{stem}{LABELS_SUFFIX}", format_labels(map(Label._make, recording.labels)))
            data.session.expire(recording)
        account = {"user": data.user.name, "tokens": [token.name for token in data.user.tokens], "files": names}
        archive.writestr(INDEX, json.dumps(account, indent=2, ensure_ascii=False))


def is_download(file: Path | IO[bytes]) -> bool:
    with opened_zip(file) as archive:
        return INDEX in archive.namelist()


def restore(database: Database, user_id: int, file: Path | IO[bytes]) -> Restored:
    """One thing at a time, each whole. What is there already is left out, so it can be run again."""
    restored = Restored()
    with opened_zip(file) as archive:
        for path, name in _index(archive).items():
            with blaming(path):
                is_vocabulary = path.endswith(".zip")
                saved = (_add_vocabulary if is_vocabulary else _add_recording)(database, user_id, archive, path, name)
            kind = restored.vocabularies if is_vocabulary else restored.recordings
            (kind if saved else restored.already_there).append(saved or name)
    return restored


def _index(archive: zipfile.ZipFile) -> dict[str, str]:
    if INDEX not in archive.namelist():
        raise InputError(f"it has no {INDEX}, so it is no download of an account; import a vocabulary in the studio")
    text = text_of(_read(archive, INDEX))
    try:
        files = {path: clean_name(name) for path, name in json.loads(text)["files"].items()}
    except json.JSONDecodeError as error:
        raise InputError(f"{INDEX} is not valid JSON: {error}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{INDEX} is damaged: its `files` must give each file's name") from error
    if len(files) > MAX_VOCABULARIES + MAX_RECORDINGS:
        raise InputError(f"it lists more than {MAX_VOCABULARIES} vocabularies and {MAX_RECORDINGS} recordings")
    return files


def _read(archive: zipfile.ZipFile, path: str) -> bytes:
    if path not in archive.namelist():
        raise InputError(f"{path} is missing")
    info = archive.getinfo(path)
    check_unpackable([info])
    with archive.open(info) as stream:
        return stream.read(info.file_size)


def _add_vocabulary(database: Database, user_id: int, archive: zipfile.ZipFile, path: str, name: str) -> str | None:
    """The name that it gets, which has a number if another has this one. Comparing is slow, so it holds no lock."""
    design = read_archive(io.BytesIO(_read(archive, path)))
    names = itertools.chain([name], (f"{name[: MAX_NAME - 4]} {n}" for n in itertools.count(2)))
    with UserData.reading(database, user_id) as data:
        while key := data.key_of(name := next(names)):
            if key not in STARTERS and _as_stored(data.design(key)) == _as_stored(design):
                return None
    with UserData.writing(database, user_id) as data:
        return data.create(name, design).name


def _as_stored(design: Design) -> dict[str, str]:
    return dict(files_of(design_of(vocabulary_row("", design))))


def _add_recording(database: Database, user_id: int, archive: zipfile.ZipFile, path: str, name: str) -> str | None:
    track = parse_track(_read(archive, path), MAX_RECORDING_SAMPLES)
    labels = parse_labels(_read(archive, path.removesuffix(".csv") + LABELS_SUFFIX))
    if len(labels) > MAX_RECORDING_LABELS:
        raise InputError(f"it has more than the limit of {MAX_RECORDING_LABELS} labels")
    with UserData.reading(database, user_id) as data:
        for other in data.recordings():
            same_labels = other.name == name and list(map(tuple, other.labels)) == labels
            if same_labels and format_track(other.track) == format_track(track):
                return None
    with UserData.writing(database, user_id) as data:
        data.add_recording(name, track, talk=path.startswith("talk/")).labels = labels
    return name
