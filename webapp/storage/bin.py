"""The bin, which the pages call “Recently deleted”. Rows that a user has deleted can be restored from it for a week."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Undoable
from webapp.storage.user_data import AnyPart, UserData

UNDO_S = 7 * 86_400  # how long deleted rows stay in the bin before they are removed for good


class BinEntry(NamedTuple):
    """A deleted row that can still be restored."""

    row: Undoable
    name: str  # empty for a negative example or a binding
    within: str  # the names of the gesture and the vocabulary that it was in, as far as it was in any


def bin_entries(data: UserData) -> list[BinEntry]:
    """Return all that the user can restore, the most recently deleted first."""

    def place_of(row: SavedTake | Binding) -> str:
        return f"{row.gesture.name}, {row.vocabulary.name}"

    entries = [BinEntry(row, row.name, "") for row in data.vocabulary_rows() if row.deleted]
    entries += [BinEntry(row, row.name, row.vocabulary.name) for row in _deleted_parts(data, SavedGesture)]
    entries += [BinEntry(row, "", row.vocabulary.name) for row in _deleted_parts(data, Negative)]
    entries += [BinEntry(row, row.name, place_of(row)) for row in _deleted_parts(data, SavedTake)]
    entries += [BinEntry(row, "", place_of(row)) for row in _deleted_parts(data, Binding)]
    return sorted(entries, key=lambda entry: entry.row.deleted_at or 0, reverse=True)


def _deleted_parts(data: UserData, kind: type[AnyPart]) -> Sequence[AnyPart]:
    """Return the deleted rows of one kind, but for those whose gesture or vocabulary is deleted too."""
    query = select(kind).where(kind.deleted_at.is_not(None))
    if kind in (SavedTake, Binding):
        query = query.join(SavedGesture).where(SavedGesture.deleted_at.is_(None))
    query = query.join(SavedVocabulary)
    query = query.where(SavedVocabulary.user_id == data.user_id, SavedVocabulary.deleted_at.is_(None))
    return data.session.scalars(query).all()


def empty_bin(data: UserData) -> None:
    """Remove for good all that the user has deleted."""
    own_vocabularies = select(SavedVocabulary.id).filter_by(user_id=data.user_id)
    own_gestures = select(SavedGesture.id).where(SavedGesture.vocabulary_id.in_(own_vocabularies))
    ownership: dict[type[Undoable], ColumnElement[bool]] = {
        SavedVocabulary: SavedVocabulary.user_id == data.user_id,
        SavedGesture: SavedGesture.vocabulary_id.in_(own_vocabularies),
        Negative: Negative.vocabulary_id.in_(own_vocabularies),
        SavedTake: SavedTake.gesture_id.in_(own_gestures),
        Binding: Binding.gesture_id.in_(own_gestures),
    }
    for table, is_own in ownership.items():
        data.session.execute(delete(table).where(is_own, table.deleted_at.is_not(None)))


def empty_old_bins(session: Session) -> None:
    """Remove for good whatever any user deleted more than UNDO_S ago."""
    for table in (SavedVocabulary, SavedGesture, SavedTake, Negative, Binding):
        session.execute(delete(table).where(table.deleted_at < time.time() - UNDO_S))
