"""One user's data. Every query for it passes through here, so nobody reaches another's."""

import functools
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import delete, event, select, update
from sqlalchemy.orm import Session

from spotting.design import Design, Gesture
from spotting.errors import InputError
from spotting.track import Track
from spotting.vocabulary import Vocabulary, clean_name
from spotting.vocabulary.starters import STARTERS, starter
from webapp.actions.action import Action
from webapp.actions.holds import Turning
from webapp.storage import brokers, editing
from webapp.storage.database import Database, StorageError
from webapp.storage.models import (
    Announcement,
    Binding,
    Negative,
    SavedBroker,
    SavedCamera,
    SavedFeed,
    SavedGesture,
    SavedRecording,
    SavedTake,
    SavedVocabulary,
    Supergesture,
    Token,
    Undoable,
    User,
    kept,
)
from webapp.storage.rows import action_of, design_of, gesture_of, shared_design_of, vocabulary_row

MAX_VOCABULARIES = 200
MAX_RECORDINGS = 200
MAX_CAMERAS = 8
MAX_SHARED = 20  # by one user
SHARED = "shared-"  # before its id, in the key of a vocabulary that someone else shares
UNDO_S = 7 * 86_400  # after which deleted rows are removed for good
OWNER = 1  # the user that the first migration makes

AnyPart = TypeVar("AnyPart", SavedGesture, SavedTake, Negative, Binding)
SHARED_PARTS = SavedGesture, SavedTake, Negative, Supergesture  # of a vocabulary
PARTS = *SHARED_PARTS, Binding


class NotFoundError(InputError):
    pass


def is_starter(key: str) -> bool:
    """What someone else shares is a starter too: it can be used and copied, but not changed."""
    return key in STARTERS or key.startswith(SHARED)


class UserData:
    """A vocabulary's key is a starter's name, a saved one's id, or the id of a shared one after SHARED."""

    def __init__(self, session: Session, user_id: int) -> None:
        self.session = session
        self.user_id = user_id

    @classmethod
    @contextmanager
    def reading(cls, database: Database, user_id: int) -> Iterator[Self]:
        with database.reading() as session:
            yield cls(session, user_id)

    @classmethod
    @contextmanager
    def writing(cls, database: Database, user_id: int) -> Iterator[Self]:
        """A user's changes take turns, by a lock on their row. One that leaves anything unsound is rolled back."""
        with database.writing() as session:
            session.execute(update(User).filter_by(id=user_id).values(revision=User.revision + 1))
            data = cls(session, user_id)
            made = set[object]()
            changed = set[object]()
            shared = data.shared_keys()
            event.listen(session, "after_flush", lambda *_: made.update(session.new))
            event.listen(session, "after_flush", lambda *_: changed.update(session.new, session.dirty))
            yield data
            session.flush()
            for binding in [row for row in changed if isinstance(row, Binding)]:
                brokers.refer(session, data.user, binding)
            session.flush()
            for vocabulary in {row.vocabulary for row in changed if isinstance(row, PARTS)}:
                editing.check(vocabulary)
            if any(isinstance(row, SavedVocabulary) for row in changed):
                data._check_names()
            for vocabulary in {row.vocabulary for row in made if isinstance(row, PARTS)}:
                editing.check_bin(vocabulary)
            if any(isinstance(row, SavedVocabulary) for row in made):
                editing.check_with_bin(len(data._vocabularies()), MAX_VOCABULARIES, "vocabularies")
            touched = {str(row.vocabulary.id) for row in changed if isinstance(row, SHARED_PARTS)}
            touched |= {str(row.id) for row in changed if isinstance(row, SavedVocabulary)}
            concerns_others = shared != data.shared_keys() or touched & shared
        if concerns_others:  # only now, since two users who lock each other's rows would wait for ever
            with suppress(StorageError), database.writing() as session:
                session.execute(update(User).where(User.id != user_id).values(revision=User.revision + 1))

    @functools.cached_property
    def user(self) -> User:
        return self.session.get_one(User, self.user_id)

    def erase(self) -> None:
        """Everything, and for good."""
        for table in (SavedVocabulary, SavedRecording, Token, SavedBroker, SavedFeed, SavedCamera):
            self.session.execute(delete(table).filter_by(user_id=self.user_id))

    def empty_the_bin(self) -> None:
        """For good."""
        vocabularies = select(SavedVocabulary.id).filter_by(user_id=self.user_id)
        gestures = select(SavedGesture.id).where(SavedGesture.vocabulary_id.in_(vocabularies))
        for table, mine in [
            (SavedVocabulary, SavedVocabulary.user_id == self.user_id),
            *((table, table.vocabulary_id.in_(vocabularies)) for table in (SavedGesture, Negative)),
            *((table, table.gesture_id.in_(gestures)) for table in (SavedTake, Binding)),
        ]:
            self.session.execute(delete(table).where(mine, table.deleted_at.is_not(None)))

    def names(self) -> dict[str, str]:
        """Every vocabulary's name, by key."""
        shared = {key: f"{vocabulary.name} ({owner})" for key, (vocabulary, owner) in self._shared().items()}
        return self._own_names() | shared

    def _own_names(self) -> dict[str, str]:
        saved = kept(self._vocabularies())
        return {name: name for name in STARTERS} | {str(vocabulary.id): vocabulary.name for vocabulary in saved}

    def _shared(self) -> dict[str, tuple[SavedVocabulary, str]]:
        """What others share, by key, each with its owner's name."""
        query = select(SavedVocabulary, User.name).join(User).where(SavedVocabulary.shared, User.id != self.user_id)
        rows = self.session.execute(query.where(SavedVocabulary.deleted_at.is_(None)).order_by(SavedVocabulary.name))
        return {f"{SHARED}{vocabulary.id}": (vocabulary, owner) for vocabulary, owner in rows}

    def shared_keys(self) -> set[str]:
        """Of the user's own vocabularies that they share."""
        return {str(vocabulary.id) for vocabulary in kept(self._vocabularies()) if vocabulary.shared}

    def key_of(self, name: str) -> str | None:
        return next((key for key, known in self.names().items() if known == name), None)

    def design(self, key: str, with_secrets: bool = False) -> Design:
        if key in STARTERS:
            return Design.of(starter(key))
        if is_starter(key):
            if key not in (shared := self._shared()):
                raise NotFoundError("there is no such vocabulary")
            vocabulary, _ = shared[key]
            return shared_design_of(vocabulary)
        return design_of(self.saved(key), with_secrets)

    def gesture(self, key: str, name: str) -> Gesture | None:
        """Without reading the vocabulary's other gestures."""
        if is_starter(key):
            return next((gesture for gesture in self.design(key).gestures if gesture.name == name), None)
        query = select(SavedGesture).filter_by(vocabulary_id=self.saved(key).id, name=name, deleted_at=None)
        saved = self.session.scalar(query)
        return gesture_of(saved, with_secrets=False) if saved else None

    def vocabulary(self, key: str) -> Vocabulary:
        return self.design(key).vocabulary()

    def saved(self, key: str, even_deleted: bool = False) -> SavedVocabulary:
        if is_starter(key):
            raise InputError(f"{key} is a starter vocabulary, which can't be changed; make a copy of it")
        for vocabulary in self._vocabularies():
            if str(vocabulary.id) == key and (even_deleted or not vocabulary.deleted):
                return vocabulary
        raise NotFoundError("there is no such vocabulary")

    def part(self, kind: type[AnyPart], part_id: int) -> AnyPart:
        """A part of one of the user's vocabularies, even if it is marked as deleted."""
        found = self.session.get(kind, part_id)
        if not found or found.vocabulary.user_id != self.user_id:
            raise NotFoundError(f"there is no such {kind.NOUN}")
        return found

    def bindings(self, key: str) -> Sequence[Binding]:
        if is_starter(key):
            return []
        query = select(Binding).join(SavedGesture).where(SavedGesture.vocabulary_id == self.saved(key).id)
        query = query.where(Binding.deleted_at.is_(None), SavedGesture.deleted_at.is_(None))
        return self.session.scalars(query.order_by(SavedGesture.id, Binding.id)).all()

    def actions(self, key: str) -> list[tuple[str, Action]]:
        """Of the bindings that are switched on, each with its gesture's name."""
        return [(binding.gesture.name, action_of(binding)) for binding in self.bindings(key) if binding.fires]

    def dials(self, key: str) -> dict[int, str]:
        """The names of the gestures that work a dial, by their ids."""
        bindings = [binding for binding in self.bindings(key) if binding.fires]
        return {one.gesture_id: one.gesture.name for one in bindings if isinstance(action_of(one).hold, Turning)}

    def camera(self, camera_id: int) -> SavedCamera:
        found = self.session.get(SavedCamera, camera_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such camera")
        return found

    def add_camera(self, name: str, vocabulary: str, fields: dict[str, Any], enabled: bool) -> SavedCamera:
        if len(self.user.cameras) >= MAX_CAMERAS:
            raise InputError(f"you can have {MAX_CAMERAS} cameras; delete one first")
        self.user.cameras.append(
            camera := SavedCamera(name=name, vocabulary=vocabulary, fields=fields, enabled=enabled)
        )
        self.session.flush()
        return camera

    def broker(self, broker_id: int) -> SavedBroker:
        found = self.session.get(SavedBroker, broker_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such broker")
        return found

    def announcement(self, key: str) -> Announcement | None:
        if is_starter(key):
            return None
        return self.session.scalar(select(Announcement).filter_by(vocabulary_id=self.saved(key).id))

    def announce(self, vocabulary: SavedVocabulary, broker: SavedBroker) -> None:
        """Show it in Home Assistant, in place of any removal that the broker has yet to be told of."""
        self.session.flush()
        self.session.execute(delete(Announcement).filter_by(uid=vocabulary.uid, broker_id=broker.id))
        self.session.add(Announcement(uid=vocabulary.uid, broker=broker, vocabulary=vocabulary))

    def set_feed(self, fields: dict[str, Any], enabled: bool) -> None:
        self.user.feed = SavedFeed(fields=fields, enabled=enabled, problem="")

    def has_uid(self, uid: str) -> bool:
        """Whether anyone's vocabulary has it."""
        return self.session.scalar(select(SavedVocabulary.id).filter_by(uid=uid).limit(1)) is not None

    def bound_keys(self) -> set[str]:
        """Of the vocabularies that have bindings."""
        query = select(SavedVocabulary.id).filter_by(user_id=self.user_id).join(SavedGesture).join(Binding)
        query = query.where(Binding.deleted_at.is_(None), SavedGesture.deleted_at.is_(None))
        return set(map(str, self.session.scalars(query.distinct())))

    def deleted(self) -> list[tuple[Undoable, str, str]]:
        """What can be restored, its name, and that of what it was in. The latest comes first."""
        rows: list[tuple[Undoable, str, str]] = [
            *((row, row.name, "") for row in self._vocabularies() if row.deleted),
            *((row, row.name, row.vocabulary.name) for row in self._deleted(SavedGesture)),
            *((row, "", row.vocabulary.name) for row in self._deleted(Negative)),
            *((row, row.name, f"{row.gesture.name}, {row.vocabulary.name}") for row in self._deleted(SavedTake)),
            *((row, "", f"{row.gesture.name}, {row.vocabulary.name}") for row in self._deleted(Binding)),
        ]
        return sorted(rows, key=lambda entry: -(entry[0].deleted_at or 0))

    def _deleted(self, kind: type[AnyPart]) -> Sequence[AnyPart]:
        """Those whose gesture or vocabulary is still there."""
        query = select(kind).where(kind.deleted_at.is_not(None))
        if kind in (SavedTake, Binding):
            query = query.join(SavedGesture).where(SavedGesture.deleted_at.is_(None))
        mine = (SavedVocabulary.user_id == self.user_id) & SavedVocabulary.deleted_at.is_(None)
        return self.session.scalars(query.join(SavedVocabulary).where(mine)).all()

    def create(self, name: str, design: Design) -> SavedVocabulary:
        vocabulary = vocabulary_row(clean_name(name), design)
        vocabulary.user_id = self.user_id
        self.session.add(vocabulary)
        return vocabulary

    def _check_names(self) -> None:
        names = list(self._own_names().values())
        if len(self.shared_keys()) > MAX_SHARED:
            raise InputError(f"you can share {MAX_SHARED} vocabularies")
        if len(names) > len(STARTERS) + MAX_VOCABULARIES:
            raise InputError(f"you can keep {MAX_VOCABULARIES} vocabularies; delete one first")
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"there is already a vocabulary named {twice[0]!r}")

    def recordings(self) -> Sequence[SavedRecording]:
        mine = select(SavedRecording).filter_by(user_id=self.user_id)
        return self.session.scalars(mine.order_by(SavedRecording.id)).all()

    def recording(self, recording_id: int) -> SavedRecording:
        found = self.session.get(SavedRecording, recording_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such recording")
        return found

    def add_recording(self, name: str, track: Track, talk: bool) -> SavedRecording:
        if not len(track.seen()):
            raise InputError("no hand is seen in this recording")
        if len(self.recordings()) >= MAX_RECORDINGS:
            raise InputError(f"you can keep {MAX_RECORDINGS} recordings; delete one first")
        recording = SavedRecording(
            user_id=self.user_id, name=clean_name(name), seconds=track.duration, labels=[], talk=talk, track=track
        )
        self.session.add(recording)
        self.session.flush()
        return recording

    def _vocabularies(self) -> Sequence[SavedVocabulary]:
        mine = select(SavedVocabulary).filter_by(user_id=self.user_id)
        return self.session.scalars(mine.order_by(SavedVocabulary.name)).all()


class Store(NamedTuple):
    """Where one user's data lies, for work that is done outside their request."""

    database: Database
    user_id: int

    def reading(self) -> AbstractContextManager[UserData]:
        return UserData.reading(self.database, self.user_id)

    def writing(self) -> AbstractContextManager[UserData]:
        return UserData.writing(self.database, self.user_id)


def empty_old_bins(session: Session) -> None:
    for table in (SavedVocabulary, SavedGesture, SavedTake, Negative, Binding):
        session.execute(delete(table).where(table.deleted_at < time.time() - UNDO_S))
