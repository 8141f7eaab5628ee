"""One user's data. Every query for it goes through a `UserData`, so nobody reaches another's.

Those for the bin and for Home Assistant are in `bin.py` and `announcements.py`.
"""

import functools
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, NamedTuple, Self, TypeVar

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from spotting.design import Design, Gesture
from spotting.errors import InputError
from spotting.track import Track
from spotting.vocabulary import Vocabulary, clean_name
from spotting.vocabulary.starters import STARTERS, starter
from webapp.actions.action import Action
from webapp.actions.holds import ValueDial
from webapp.storage import brokers, editing
from webapp.storage.changes import Changes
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
    Token,
    User,
    not_deleted,
)
from webapp.storage.rows import action_of, design_of, gesture_of, shared_design_of, vocabulary_row

# How many of each one user may have.
MAX_VOCABULARIES = 200
MAX_SHARED_VOCABULARIES = 20
MAX_RECORDINGS = 200
MAX_CAMERAS = 8
MAX_TOKENS = 20

SHARED_PREFIX = "shared-"  # stands before the id in the key of a vocabulary that someone else shares
OWNER = 1  # the id of the user that the first migration makes

AnyPart = TypeVar("AnyPart", SavedGesture, SavedTake, Negative, Binding)


class NotFoundError(InputError):
    """What was asked for doesn't exist, or is another user's."""


def is_starter(key: str) -> bool:
    """Return whether a vocabulary can be used and copied, but not changed: it is built in, or someone shares it."""
    return key in STARTERS or key.startswith(SHARED_PREFIX)


class UserData:
    """One user's rows, within one transaction.

    A vocabulary's key is a starter's name, a saved one's id, or SHARED_PREFIX and the id of another user's.
    """

    def __init__(self, session: Session, user_id: int) -> None:
        self.session = session
        self.user_id = user_id

    @functools.cached_property
    def user(self) -> User:
        return self.session.get_one(User, self.user_id)

    # Transactions

    @classmethod
    @contextmanager
    def reading(cls, database: Database, user_id: int) -> Iterator[Self]:
        with database.reading() as session:
            yield cls(session, user_id)

    @classmethod
    @contextmanager
    def writing(cls, database: Database, user_id: int) -> Iterator[Self]:
        """Open a transaction that counts up the user's revision, and is rolled back if it leaves anything invalid.

        Counting up locks the user's row, so their changes are made one at a time. A change to what they share counts
        up everyone else's revision too.
        """
        with database.writing() as session:
            session.execute(update(User).filter_by(id=user_id).values(revision=User.revision + 1))
            data = cls(session, user_id)
            shared_before = data.shared_keys()
            changes = Changes(session)
            yield data
            session.flush()
            for binding in changes.bindings():
                brokers.link_to_saved_broker(session, data.user, binding)
            session.flush()
            data._check(changes)
            has_edited_shared = bool(changes.visibly_changed_keys() & shared_before)
            concerns_others = data.shared_keys() != shared_before or has_edited_shared
        if concerns_others:
            # This needs a transaction of its own, since two users who lock each other's rows would wait for ever.
            with suppress(StorageError), database.writing() as session:
                session.execute(update(User).where(User.id != user_id).values(revision=User.revision + 1))

    @classmethod
    @contextmanager
    def writing_status(cls, database: Database, user_id: int) -> Iterator[Self]:
        """Open a transaction for a status, such as whether a camera is armed, or how sending last went.

        It checks nothing and leaves the revision alone, since a new revision has every spotter built anew.
        """
        with database.writing() as session:
            yield cls(session, user_id)

    def _check(self, changes: Changes) -> None:
        """Raise InputError if the changes have left a vocabulary invalid, or have passed a limit."""
        for vocabulary in changes.vocabularies_with_changed_parts():
            editing.check_vocabulary(vocabulary)
        if changes.has_changed_vocabulary():
            self._check_vocabulary_list()
        for vocabulary in changes.vocabularies_with_new_parts():
            editing.check_size_with_bin(vocabulary)
        if changes.has_new_vocabulary():
            editing.check_count_with_bin(len(self.vocabulary_rows()), MAX_VOCABULARIES, "vocabularies")

    def _check_vocabulary_list(self) -> None:
        """Raise InputError if the user keeps or shares too many vocabularies, or two have the same name."""
        names = list(self._own_names().values())
        if len(self.shared_keys()) > MAX_SHARED_VOCABULARIES:
            raise InputError(f"you can share {MAX_SHARED_VOCABULARIES} vocabularies")
        if len(names) > len(STARTERS) + MAX_VOCABULARIES:
            raise InputError(f"you can keep {MAX_VOCABULARIES} vocabularies; delete one first")
        for name in names:
            if names.count(name) > 1:
                raise InputError(f"there is already a vocabulary named {name!r}")

    # Vocabularies

    def names(self) -> dict[str, str]:
        """Return the name of every vocabulary that the user can use, by key. A shared one's includes its owner's."""
        shared = {key: f"{vocabulary.name} ({owner})" for key, (vocabulary, owner) in self._shared_by_others().items()}
        return self._own_names() | shared

    def key_of(self, name: str) -> str | None:
        """Return the key of the vocabulary with this name, if there is one."""
        return next((key for key, known in self.names().items() if known == name), None)

    def shared_keys(self) -> set[str]:
        """Return the keys of the user's own vocabularies that they share."""
        return {str(vocabulary.id) for vocabulary in not_deleted(self.vocabulary_rows()) if vocabulary.shared}

    def bound_keys(self) -> set[str]:
        """Return the keys of the user's vocabularies that have bindings."""
        query = select(SavedVocabulary.id).filter_by(user_id=self.user_id).join(SavedGesture).join(Binding)
        query = query.where(Binding.deleted_at.is_(None), SavedGesture.deleted_at.is_(None))
        return set(map(str, self.session.scalars(query.distinct())))

    def design(self, key: str, with_secrets: bool = False) -> Design:
        """Return a starter, a shared vocabulary or one of the user's own. Only the last can have actions' secrets."""
        if key in STARTERS:
            return Design.of(starter(key))
        if key.startswith(SHARED_PREFIX):
            shared = self._shared_by_others()
            if key not in shared:
                raise NotFoundError("there is no such vocabulary")
            vocabulary, _owner = shared[key]
            return shared_design_of(vocabulary)
        return design_of(self.saved(key), with_secrets)

    def vocabulary(self, key: str) -> Vocabulary:
        """Return a vocabulary as a spotter is given it."""
        return self.design(key).vocabulary()

    def saved(self, key: str, even_deleted: bool = False) -> SavedVocabulary:
        """Return the row of one of the user's own vocabularies. A starter is refused, since it can't be changed."""
        if is_starter(key):
            raise InputError(f"{key} is a starter vocabulary, which can't be changed; make a copy of it")
        for vocabulary in self.vocabulary_rows():
            if str(vocabulary.id) == key and (even_deleted or not vocabulary.deleted):
                return vocabulary
        raise NotFoundError("there is no such vocabulary")

    def create(self, name: str, design: Design) -> SavedVocabulary:
        """Save a design as a new vocabulary, with its bindings switched off."""
        vocabulary = vocabulary_row(clean_name(name), design)
        vocabulary.user_id = self.user_id
        self.session.add(vocabulary)
        return vocabulary

    def vocabulary_rows(self) -> Sequence[SavedVocabulary]:
        """Return the user's saved vocabularies in order of name, including the deleted ones."""
        query = select(SavedVocabulary).filter_by(user_id=self.user_id)
        return self.session.scalars(query.order_by(SavedVocabulary.name)).all()

    def _own_names(self) -> dict[str, str]:
        """Return the names of the built-in starters and of the user's own vocabularies, by key."""
        saved = not_deleted(self.vocabulary_rows())
        return {name: name for name in STARTERS} | {str(vocabulary.id): vocabulary.name for vocabulary in saved}

    def _shared_by_others(self) -> dict[str, tuple[SavedVocabulary, str]]:
        """Return the vocabularies that other users share, by key, each with its owner's name."""
        query = select(SavedVocabulary, User.name).join(User).where(SavedVocabulary.shared, User.id != self.user_id)
        rows = self.session.execute(query.where(SavedVocabulary.deleted_at.is_(None)).order_by(SavedVocabulary.name))
        return {f"{SHARED_PREFIX}{vocabulary.id}": (vocabulary, owner) for vocabulary, owner in rows}

    # The parts of a vocabulary

    def part(self, kind: type[AnyPart], part_id: int) -> AnyPart:
        """Return one of the user's gestures, takes, negative examples or bindings, even if it is in the bin."""
        found = self.session.get(kind, part_id)
        if not found or found.vocabulary.user_id != self.user_id:
            raise NotFoundError(f"there is no such {kind.NOUN}")
        return found

    def gesture(self, key: str, name: str) -> Gesture | None:
        """Return a vocabulary's gesture of this name, if any. In a saved vocabulary, no other gesture is read."""
        if is_starter(key):
            return next((gesture for gesture in self.design(key).gestures if gesture.name == name), None)
        query = select(SavedGesture).filter_by(vocabulary_id=self.saved(key).id, name=name, deleted_at=None)
        saved = self.session.scalar(query)
        return gesture_of(saved, with_secrets=False) if saved else None

    def gesture_names(self, key: str) -> Sequence[str]:
        """Return the names of a saved vocabulary's gestures, the oldest first, without reading their takes."""
        query = select(SavedGesture.name).filter_by(vocabulary_id=self.saved(key).id, deleted_at=None)
        return self.session.scalars(query.order_by(SavedGesture.id)).all()

    def bindings(self, key: str) -> Sequence[Binding]:
        """Return a vocabulary's bindings, whether switched on or off, but for those in the bin."""
        if is_starter(key):
            return []
        query = select(Binding).join(SavedGesture).where(SavedGesture.vocabulary_id == self.saved(key).id)
        query = query.where(Binding.deleted_at.is_(None), SavedGesture.deleted_at.is_(None))
        return self.session.scalars(query.order_by(SavedGesture.id, Binding.id)).all()

    def actions(self, key: str) -> list[tuple[str, Action]]:
        """Return the gesture's name and the action of each binding that is switched on."""
        return [(binding.gesture.name, action_of(binding)) for binding in self.bindings(key) if binding.fires]

    def dials(self, key: str) -> dict[int, str]:
        """Return the names of the gestures that work a dial, by their ids."""
        return {
            binding.gesture_id: binding.gesture.name
            for binding in self.bindings(key)
            if binding.fires and isinstance(action_of(binding).hold, ValueDial)
        }

    # Recordings

    def recordings(self) -> Sequence[SavedRecording]:
        """Return the user's recordings, the oldest first."""
        query = select(SavedRecording).filter_by(user_id=self.user_id)
        return self.session.scalars(query.order_by(SavedRecording.id)).all()

    def recording(self, recording_id: int) -> SavedRecording:
        found = self.session.get(SavedRecording, recording_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such recording")
        return found

    def add_recording(self, name: str, track: Track, talk: bool) -> SavedRecording:
        """Save a track without labels. `talk` says that it is ordinary movement, in which nothing should fire."""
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

    def delete_recording(self, recording_id: int) -> None:
        self.session.delete(self.recording(recording_id))

    # Saved cameras

    def find_camera(self, camera_id: int) -> SavedCamera | None:
        found = self.session.get(SavedCamera, camera_id)
        if not found or found.user_id != self.user_id:
            return None
        return found

    def camera(self, camera_id: int) -> SavedCamera:
        found = self.find_camera(camera_id)
        if not found:
            raise NotFoundError("there is no such camera")
        return found

    def add_camera(self, name: str, vocabulary_key: str, fields: dict[str, Any], enabled: bool) -> SavedCamera:
        if len(self.user.cameras) >= MAX_CAMERAS:
            raise InputError(f"you can have {MAX_CAMERAS} cameras; delete one first")
        camera = SavedCamera(name=name, vocabulary=vocabulary_key, fields=fields, enabled=enabled)
        self.user.cameras.append(camera)
        self.session.flush()
        return camera

    def delete_camera(self, camera_id: int) -> None:
        self.user.cameras.remove(self.camera(camera_id))

    def set_camera_state(self, camera_id: int, state: str) -> None:
        self.session.execute(update(SavedCamera).filter_by(id=camera_id, user_id=self.user_id).values(state=state))

    # Arming

    def set_armed(self, armed: bool) -> None:
        """Turn the pages' arming switch, and count that it has been turned."""
        statement = update(User).filter_by(id=self.user_id)
        self.session.execute(statement.values(armed=armed, switchings=User.switchings + 1))

    # Listeners: the event stream's tokens, and the OSC feed

    def add_token(self, name: str, digest: str) -> Token:
        """Save a token by its digest. The token itself is never stored."""
        if len(self.user.tokens) >= MAX_TOKENS:
            raise InputError(f"you can have {MAX_TOKENS} tokens; revoke one first")
        token = Token(name=name, digest=digest)
        self.user.tokens.append(token)
        self.session.flush()
        return token

    def delete_token(self, token_id: int) -> None:
        token = next((token for token in self.user.tokens if token.id == token_id), None)
        if not token:
            raise NotFoundError("there is no such token")
        self.user.tokens.remove(token)

    def set_feed(self, fields: dict[str, Any], enabled: bool) -> None:
        """Replace the user's OSC feed, and so forget how sending last went."""
        self.user.feed = SavedFeed(fields=fields, enabled=enabled, problem="")

    # MQTT brokers

    def broker(self, broker_id: int) -> SavedBroker:
        found = self.session.get(SavedBroker, broker_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such broker")
        return found

    def add_broker(self, fields: dict[str, Any]) -> SavedBroker:
        """Return the user's broker with exactly these fields, which is saved first if it is new."""
        broker = brokers.find_or_add(self.user, fields)
        self.session.flush()
        return broker

    def uses_of(self, broker: SavedBroker) -> list[Binding | Announcement]:
        """Return the bindings and announcements that refer to a broker, including the deleted ones."""
        return brokers.uses_of(self.session, broker)

    def delete_broker(self, broker_id: int) -> None:
        """Delete a broker for good, with the deleted bindings that refer to it. One that is in use is refused."""
        broker = self.broker(broker_id)
        brokers.check_unused(self.session, broker)
        self.user.brokers.remove(broker)

    # Deleting for good

    def erase(self) -> None:
        """Delete all of the user's data for good. Their account stays."""
        for table in (SavedVocabulary, SavedRecording, Token, SavedBroker, SavedFeed, SavedCamera):
            self.session.execute(delete(table).filter_by(user_id=self.user_id))


class Store(NamedTuple):
    """Where one user's data lies, for work that is done outside their request."""

    database: Database
    user_id: int

    def reading(self) -> AbstractContextManager[UserData]:
        return UserData.reading(self.database, self.user_id)

    def writing(self) -> AbstractContextManager[UserData]:
        return UserData.writing(self.database, self.user_id)
