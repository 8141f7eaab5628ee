"""All of a user's data as one zip, with their secrets. docs/files.md has the format."""

import io
import zipfile
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from spotting.formats.archive import unique_file_namer, write_archive
from spotting.formats.labels import LABELS_SUFFIX, Label, format_labels
from spotting.formats.manifest import Name
from spotting.formats.track_csv import format_track
from webapp.actions.broker import Broker
from webapp.actions.osc import FeedTarget
from webapp.camera_address import CameraSettings
from webapp.storage import announcements
from webapp.storage.brokers import MAX_BROKERS
from webapp.storage.database import Database
from webapp.storage.user_data import MAX_CAMERAS, MAX_RECORDINGS, MAX_VOCABULARIES, NotFoundError, Store, is_starter

INDEX = "account.json"
COMPRESSION_LEVEL = 1  # the quickest; the usual one takes several times as long for a slightly smaller file

Runner = Callable[..., Any]
"""`run(function, *arguments)` returns `function(store, *arguments)` for one user's `Store`, perhaps from a helper."""


def direct_runner(store: Store) -> Runner:
    """Return a runner that calls each function in the caller's own thread."""
    return lambda function, *arguments: function(store, *arguments)


class Entity(BaseModel):
    """How a vocabulary is shown in Home Assistant."""

    uid: str = Field(pattern=r"^[0-9a-f]{1,32}$")
    broker: Broker
    seal: str = Field(description="Shows the server that made the download that this is no stranger's choice.")


class CameraEntry(BaseModel):
    """A saved camera, as the index lists it."""

    name: Name
    vocabulary: str = Field(description="The name of the vocabulary that it spots.")
    settings: CameraSettings


class Index(BaseModel):
    """The file INDEX, which lists a download's other files and holds all that has no file of its own."""

    user: str = ""
    tokens: list[Name] = Field(default_factory=list, description="The tokens' names, without their secrets.")
    files: dict[str, Name] = Field(
        max_length=MAX_VOCABULARIES + MAX_RECORDINGS, description="What each file's content is called."
    )
    brokers: list[Broker] = Field(default_factory=list, max_length=MAX_BROKERS)
    osc_feed: FeedTarget | None = None
    cameras: list[CameraEntry] = Field(default_factory=list, max_length=MAX_CAMERAS)
    home_assistant: dict[str, Entity] = Field(default_factory=dict, description="By the vocabulary's file.")


class _Item(NamedTuple):
    """A vocabulary or a recording that is yet to be written."""

    make_files: Callable[..., dict[str, bytes]]  # given the store, the path in the zip, and the key
    key: str | int  # a vocabulary's key, or a recording's id


def seal_of(database: Database, uid: str, broker: Broker) -> str:
    """Return a signature, which only this server can make, that this uid was announced at this broker."""
    return database.derived_secret(f"entity {uid} at {broker.destination}")


def download(store: Store, run: Runner) -> Iterator[bytes]:
    """Yield the zip in pieces. Only one vocabulary or recording is in memory at a time."""
    index, items = _contents(store)
    pieces = _Pieces()
    with zipfile.ZipFile(pieces, "w", zipfile.ZIP_DEFLATED, compresslevel=COMPRESSION_LEVEL) as archive:
        for path, item in items.items():
            try:
                files = run(item.make_files, path, item.key)
            except NotFoundError:  # it has just been deleted
                del index.files[path]
                continue
            for name, content in files.items():
                archive.writestr(name, content)
            yield pieces.take()
        archive.writestr(INDEX, index.model_dump_json(indent=2))
    yield pieces.take()


def labels_beside(path: str) -> str:
    """Return the path of the labels that belong to the recording at `path`."""
    return path.removesuffix(".csv") + LABELS_SUFFIX


def _contents(store: Store) -> tuple[Index, dict[str, _Item]]:
    """Return the index, and the item for each path that it lists."""
    file_name = unique_file_namer()
    items: dict[str, _Item] = {}
    with store.reading() as data:
        index = Index(
            user=data.user.name,
            tokens=[token.name for token in data.user.tokens],
            files={},
            brokers=[Broker(**broker.fields) for broker in data.user.brokers],
            osc_feed=FeedTarget(**data.user.feed.fields) if data.user.feed else None,
        )
        for camera in data.user.cameras:
            vocabulary = data.names().get(camera.vocabulary, "")
            index.cameras.append(
                CameraEntry(name=camera.name, vocabulary=vocabulary, settings=CameraSettings(**camera.fields))
            )
        for key, name in data.names().items():
            if is_starter(key):
                continue
            path = f"vocabularies/{file_name(name)}.zip"
            index.files[path] = name
            items[path] = _Item(_vocabulary_files, key)
            if announcement := announcements.find(data, key):
                broker = Broker(**announcement.broker.fields)
                seal = seal_of(store.database, announcement.uid, broker)
                index.home_assistant[path] = Entity(uid=announcement.uid, broker=broker, seal=seal)
        for recording in data.recordings():
            folder = "talk" if recording.talk else "recordings"
            path = f"{folder}/{file_name(recording.name)}.csv"
            index.files[path] = recording.name
            items[path] = _Item(_recording_files, recording.id)
    return index, items


def _vocabulary_files(store: Store, path: str, key: str) -> dict[str, bytes]:
    with store.reading() as data:
        design = data.design(key, with_secrets=True)
    return {path: write_archive(design)}


def _recording_files(store: Store, path: str, recording_id: int) -> dict[str, bytes]:
    with store.reading() as data:
        recording = data.recording(recording_id)
        track = recording.track
        labels = map(Label._make, recording.labels)
    return {path: format_track(track).encode(), labels_beside(path): format_labels(labels).encode()}


class _Pieces(io.RawIOBase):
    """A stream that can't seek, so that a zip is written from front to back."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        """Return what has been written since the last call, and forget it."""
        piece = bytes(self._written)
        self._written.clear()
        return piece
