"""One user's data. Every query for it passes through here, so nobody reaches another's."""

import functools
import time
from collections.abc import Sequence
from typing import Self, TypeVar

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from spotting.design import Design
from spotting.errors import InputError
from spotting.loading import load
from spotting.starters import STARTERS
from spotting.track import Track
from spotting.vocabulary import Vocabulary, clean_name
from webapp.designs import design_of, vocabulary_row
from webapp.models import Binding, Exemplar, Negative, SavedGesture, SavedRecording, SavedVocabulary, Token, User

MAX_VOCABULARIES = 200
MAX_RECORDINGS = 200
UNDO_S = 7 * 86_400  # after which deleted rows are removed for good
OWNER = 1  # the user that the first migration makes

Part = TypeVar("Part", SavedGesture, Exemplar, Negative, Binding)


class NotFoundError(InputError):
    pass


class Library:
    """A vocabulary's key is a starter's name, or a saved one's id."""

    def __init__(self, session: Session, user_id: int) -> None:
        self.session = session
        self.user_id = user_id

    @functools.cached_property
    def user(self) -> User:
        return self.session.get_one(User, self.user_id)

    def changing(self) -> Self:
        """Call this first in a writing transaction. It locks the user's row, so their changes take turns."""
        self.session.execute(update(User).filter_by(id=self.user_id).values(revision=User.revision + 1))
        return self

    def erase(self) -> None:
        """Everything, and for good."""
        for table in (SavedVocabulary, SavedRecording, Token):
            self.session.execute(delete(table).filter_by(user_id=self.user_id))

    def names(self) -> dict[str, str]:
        """Every vocabulary's name, by key."""
        saved = [vocabulary for vocabulary in self._vocabularies() if not vocabulary.deleted]
        return {name: name for name in STARTERS} | {str(vocabulary.id): vocabulary.name for vocabulary in saved}

    def key_of(self, name: str) -> str | None:
        return next((key for key, known in self.names().items() if known == name), None)

    def design(self, key: str) -> Design:
        return load(key) if key in STARTERS else design_of(self.saved(key))

    def load(self, key: str) -> Vocabulary:
        return self.design(key).vocabulary()

    def saved(self, key: str, even_deleted: bool = False) -> SavedVocabulary:
        if key in STARTERS:
            raise InputError(f"{key} is a starter vocabulary, which can't be changed; make a copy of it")
        for vocabulary in self._vocabularies():
            if str(vocabulary.id) == key and (even_deleted or not vocabulary.deleted):
                return vocabulary
        raise NotFoundError("there is no such vocabulary")

    def part(self, kind: type[Part], part_id: int) -> Part:
        """A part of one of the user's vocabularies, even if it is marked as deleted."""
        found = self.session.get(kind, part_id)
        if not found or found.vocabulary.user_id != self.user_id:
            raise NotFoundError(f"there is no such entry among the {kind.__tablename__}")
        return found

    def bindings(self, key: str, gesture: str | None = None) -> Sequence[Binding]:
        """A vocabulary's, or one of its gestures'."""
        if key in STARTERS:
            return []
        query = select(Binding).join(SavedGesture).where(SavedGesture.vocabulary_id == self.saved(key).id)
        query = query.where(Binding.deleted_at.is_(None), SavedGesture.deleted_at.is_(None))
        query = query if gesture is None else query.where(SavedGesture.name == gesture)
        return self.session.scalars(query.order_by(SavedGesture.id, Binding.id)).all()

    def deleted(self) -> list[tuple[SavedVocabulary | SavedGesture | Exemplar, str]]:
        """What can be restored, and the name of what it was in. The latest comes first."""
        mine = (SavedVocabulary.user_id == self.user_id) & SavedVocabulary.deleted_at.is_(None)
        gestures = select(SavedGesture).join(SavedVocabulary).where(mine, SavedGesture.deleted_at.is_not(None))
        takes = select(Exemplar).join(SavedGesture).join(SavedVocabulary).where(mine, SavedGesture.deleted_at.is_(None))
        takes = takes.where(Exemplar.deleted_at.is_not(None))
        rows: list[tuple[SavedVocabulary | SavedGesture | Exemplar, str]] = [
            *((row, "") for row in self._vocabularies() if row.deleted),
            *((row, row.vocabulary.name) for row in self.session.scalars(gestures)),
            *((row, f"{row.gesture.name}, {row.vocabulary.name}") for row in self.session.scalars(takes)),
        ]
        return sorted(rows, key=lambda entry: -(entry[0].deleted_at or 0))

    def create(self, name: str, design: Design) -> str:
        """Save a new vocabulary, and return its key."""
        vocabulary = vocabulary_row(clean_name(name), design)
        vocabulary.user_id = self.user_id
        self.session.add(vocabulary)
        self.check_names()
        return str(vocabulary.id)

    def check_names(self) -> None:
        names = list(self.names().values())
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


def empty_the_bin(session: Session) -> None:
    for table in (SavedVocabulary, SavedGesture, Exemplar, Negative, Binding):
        session.execute(delete(table).where(table.deleted_at < time.time() - UNDO_S))
