"""Notes which rows a transaction adds or changes, so that only those need checking before it commits."""

from collections.abc import Iterable

from sqlalchemy import event
from sqlalchemy.orm import Session

from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Supergesture

SHARED_PARTS = SavedGesture, SavedTake, Negative, Supergesture  # what other users see of a shared vocabulary
PARTS = *SHARED_PARTS, Binding  # every kind of row within a vocabulary


class Changes:
    """The rows that a session has flushed since this was made."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._added = set[object]()
        self._added_or_changed = set[object]()
        event.listen(session, "after_flush", self._note_flush)

    def _note_flush(self, *_: object) -> None:
        self._added.update(self._session.new)
        self._added_or_changed.update(self._session.new, self._session.dirty)

    def bindings(self) -> list[Binding]:
        """Return the bindings that were added or changed."""
        return [row for row in self._added_or_changed if isinstance(row, Binding)]

    def vocabularies_with_changed_parts(self) -> set[SavedVocabulary]:
        return _vocabularies_of(self._added_or_changed)

    def vocabularies_with_new_parts(self) -> set[SavedVocabulary]:
        return _vocabularies_of(self._added)

    def has_changed_vocabulary(self) -> bool:
        """Return whether a vocabulary's own row, which holds its name and settings, was added or changed."""
        return any(isinstance(row, SavedVocabulary) for row in self._added_or_changed)

    def has_new_vocabulary(self) -> bool:
        return any(isinstance(row, SavedVocabulary) for row in self._added)

    def visibly_changed_keys(self) -> set[str]:
        """Return the keys of the vocabularies in which other users would see a change, if they were shared."""
        keys = {str(row.vocabulary.id) for row in self._added_or_changed if isinstance(row, SHARED_PARTS)}
        return keys | {str(row.id) for row in self._added_or_changed if isinstance(row, SavedVocabulary)}


def _vocabularies_of(rows: Iterable[object]) -> set[SavedVocabulary]:
    return {row.vocabulary for row in rows if isinstance(row, PARTS)}
