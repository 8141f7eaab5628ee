"""Changes to a saved vocabulary. Each touches only what it names, so edits from two tabs don't undo each other."""

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from spotting.design import Gesture, Take
from spotting.errors import InputError
from spotting.vocabulary import (
    MAX_GESTURES,
    MAX_NEGATIVES,
    MAX_TAKES,
    MAX_VOCABULARY_SAMPLES,
    Pair,
    check_size,
    checked_take,
    clean_name,
    weighted_sample_count,
)
from spotting.vocabulary.supergestures import refuse_cycles
from webapp.storage.models import Base, HasTrack, SavedGesture, SavedTake, SavedVocabulary, Supergesture, not_deleted
from webapp.storage.rows import gesture_row, pairs_of, take_of, take_row

MAX_BINDINGS = 10  # for one gesture


def change(row: Base, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Set some of a row's fields, and return what they were."""
    before = {name: getattr(row, name) for name in fields}
    for name, value in fields.items():
        setattr(row, name, value)
    return before


def check_vocabulary(vocabulary: SavedVocabulary) -> None:
    """Raise InputError if the vocabulary is too large, uses a name twice, or has a cycle of supergestures."""
    gestures = not_deleted(vocabulary.gestures)
    takes = [take for gesture in gestures for take in not_deleted(gesture.takes)]
    negatives = not_deleted(vocabulary.negatives)
    check_size(len(gestures), len(takes), len(negatives), _count_samples([*takes, *negatives]))
    _check_unique("gesture", [gesture.name for gesture in gestures])
    for gesture in gestures:
        _check_unique("take", [take.name for take in not_deleted(gesture.takes)])
    if any(len(not_deleted(gesture.bindings)) > MAX_BINDINGS for gesture in gestures):
        raise InputError(f"a gesture can have {MAX_BINDINGS} actions")
    refuse_cycles(pairs_of(vocabulary))


def _check_unique(noun: str, names: list[str]) -> None:
    for name, count in Counter(names).most_common(1):
        if count > 1:
            raise InputError(f"there is already a {noun} named {name!r}")


def _count_samples(rows: Iterable[HasTrack]) -> int:
    """Return what the rows' tracks count towards MAX_VOCABULARY_SAMPLES."""
    return sum(weighted_sample_count(row.track) for row in rows)


def check_size_with_bin(vocabulary: SavedVocabulary) -> None:
    """Raise InputError if a vocabulary that has grown is too large once its deleted parts are counted too."""
    takes = [take for gesture in vocabulary.gestures for take in gesture.takes]
    samples = _count_samples([*takes, *vocabulary.negatives])
    bindings = sum(len(gesture.bindings) for gesture in vocabulary.gestures)
    check_count_with_bin(len(vocabulary.gestures), MAX_GESTURES, "gestures")
    check_count_with_bin(len(takes), MAX_TAKES, "takes")
    check_count_with_bin(len(vocabulary.negatives), MAX_NEGATIVES, "negative examples")
    check_count_with_bin(samples, MAX_VOCABULARY_SAMPLES, "samples")
    check_count_with_bin(bindings, MAX_BINDINGS * MAX_GESTURES, "actions")


def check_count_with_bin(count: int, limit: int, things: str) -> None:
    """Raise InputError if a count that includes deleted things is over twice the limit, since they still take room."""
    if count > 2 * limit:
        raise InputError(
            f"there is room for {2 * limit} {things}, with the deleted ones; empty “Recently deleted” first"
        )


def add_gesture(vocabulary: SavedVocabulary, gesture: Gesture) -> SavedGesture:
    vocabulary.gestures.append(gesture_row(replace(gesture, name=clean_name(gesture.name))))
    return vocabulary.gestures[-1]


def rename_in_sequences(gesture: SavedGesture, new_name: str) -> None:
    """Put a gesture's new name in the bindings that wait for it. Call this before the gesture itself is renamed.

    A binding's `after` lists, by name, the gestures that must come before its own.
    """
    if gesture.deleted:
        return
    bindings = [binding for other in gesture.vocabulary.gestures for binding in other.bindings]
    for binding in bindings:
        sequence = binding.action.get("after", [])
        if gesture.name in sequence:
            renamed = [new_name if name == gesture.name else name for name in sequence]
            binding.action = binding.action | {"after": renamed}


def find_gesture(vocabulary: SavedVocabulary, name: str) -> SavedGesture | None:
    return next((gesture for gesture in not_deleted(vocabulary.gestures) if gesture.name == clean_name(name)), None)


def add_take(gesture: SavedGesture, take: Take) -> SavedTake:
    """Add a take under the next free number. Raise InputError if no gesture can be learned from it."""
    checked_take(take.edited())
    gesture.takes.append(take_row(replace(take, name=free_number(gesture))))
    return gesture.takes[-1]


def move_take(take: SavedTake, gesture: SavedGesture) -> dict[str, Any]:
    """Move a take to a gesture of the same vocabulary, and return the fields that would move it back."""
    if gesture.vocabulary is not take.vocabulary or gesture.deleted:
        raise InputError("a take can move only to another gesture of its vocabulary")
    before = {"gesture_id": take.gesture_id, "name": take.name}
    if gesture is not take.gesture:
        take.name = free_number(gesture)
        take.gesture = gesture
    return before


def check_take(take: SavedTake) -> None:
    """Raise InputError if no gesture can be learned from the take as it is now edited."""
    checked_take(take_of(take).edited())


def free_number(gesture: SavedGesture) -> str:
    """Return the lowest number that names none of the gesture's takes, not even a deleted one, which may come back."""
    taken = {take.name for take in gesture.takes}
    return next(name for name in map(str, itertools.count(1)) if name not in taken)


def choose_pairs(vocabulary: SavedVocabulary, choices: Mapping[Pair, bool | None]) -> dict[Pair, bool | None]:
    """Add (True) or remove (False) pairs, or leave them to be learned (None). Return what they were."""
    gestures = {gesture.name: gesture for gesture in not_deleted(vocabulary.gestures)}
    before = pairs_of(vocabulary)
    unknown = {name for pair in choices for name in pair} - set(gestures)
    if unknown:
        raise InputError(f"there is no gesture named {min(unknown)!r}")
    for (inner, outer), listed in choices.items():
        rows = gestures[inner].supergestures
        row = next((row for row in rows if row.supergesture is gestures[outer]), None)
        if listed is None:
            if row:
                rows.remove(row)
        elif row:
            row.listed = listed
        else:
            rows.append(Supergesture(supergesture=gestures[outer], listed=listed))
    return {pair: before.get(pair) for pair in choices}
