"""Changes to a saved vocabulary. Each touches only what it names, so edits from two tabs don't undo each other."""

import itertools
from collections import Counter
from collections.abc import Mapping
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
    bulk,
    check_size,
    clean_name,
    usable,
)
from spotting.vocabulary.supergestures import refuse_cycles
from webapp.storage.models import Base, SavedGesture, SavedTake, SavedVocabulary, Supergesture, kept
from webapp.storage.rows import gesture_row, pairs_of, take_of, take_row

MAX_BINDINGS = 10  # of one gesture


def change(row: Base, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Set some fields, and return what they were."""
    before = {name: getattr(row, name) for name in fields}
    for name, value in fields.items():
        setattr(row, name, value)
    return before


def check(vocabulary: SavedVocabulary) -> None:
    """Raise if a change has left the vocabulary unsound."""
    gestures = kept(vocabulary.gestures)
    takes = {gesture: kept(gesture.takes) for gesture in gestures}
    negatives = kept(vocabulary.negatives)
    tracks = [take.track for some in takes.values() for take in some]
    samples = sum(map(bulk, tracks)) + sum(bulk(negative.track) for negative in negatives)
    check_size(len(gestures), len(tracks), len(negatives), samples)
    for kind, rows in [("gesture", gestures), *(("take", some) for some in takes.values())]:
        for name, count in Counter(row.name for row in rows).most_common(1):  # type: ignore[attr-defined]
            if count > 1:
                raise InputError(f"there is already a {kind} named {name!r}")
    if any(len(kept(gesture.bindings)) > MAX_BINDINGS for gesture in gestures):
        raise InputError(f"a gesture can have {MAX_BINDINGS} actions")
    refuse_cycles(pairs_of(vocabulary))


def check_bin(vocabulary: SavedVocabulary) -> None:
    """Of a vocabulary that has grown."""
    takes = [take for gesture in vocabulary.gestures for take in gesture.takes]
    samples = sum(bulk(row.track) for rows in (takes, vocabulary.negatives) for row in rows)
    check_with_bin(len(vocabulary.gestures), MAX_GESTURES, "gestures")
    check_with_bin(len(takes), MAX_TAKES, "takes")
    check_with_bin(len(vocabulary.negatives), MAX_NEGATIVES, "negative examples")
    check_with_bin(samples, MAX_VOCABULARY_SAMPLES, "samples")
    check_with_bin(
        sum(len(gesture.bindings) for gesture in vocabulary.gestures), MAX_BINDINGS * MAX_GESTURES, "actions"
    )


def check_with_bin(count: int, limit: int, things: str) -> None:
    """What is deleted still takes room."""
    if count > 2 * limit:
        raise InputError(
            f"there is room for {2 * limit} {things}, with the deleted ones; empty “Recently deleted” first"
        )


def add_gesture(vocabulary: SavedVocabulary, gesture: Gesture) -> SavedGesture:
    vocabulary.gestures.append(gesture_row(replace(gesture, name=clean_name(gesture.name))))
    return vocabulary.gestures[-1]


def rename_in_sequences(gesture: SavedGesture, name: str) -> None:
    """Call it before the gesture is renamed. Bindings name the gestures that must come before theirs."""
    if gesture.deleted:
        return
    for binding in [binding for other in gesture.vocabulary.gestures for binding in other.bindings]:
        if gesture.name in (earlier := binding.action.get("after", [])):
            binding.action = binding.action | {"after": [name if one == gesture.name else one for one in earlier]}


def find_gesture(vocabulary: SavedVocabulary, name: str) -> SavedGesture | None:
    return next((gesture for gesture in kept(vocabulary.gestures) if gesture.name == clean_name(name)), None)


def add_take(gesture: SavedGesture, take: Take) -> SavedTake:
    usable(take.edited())
    gesture.takes.append(take_row(replace(take, name=free_number(gesture))))
    return gesture.takes[-1]


def move_take(take: SavedTake, gesture: SavedGesture) -> dict[str, Any]:
    """Returns the fields that move it back."""
    if gesture.vocabulary is not take.vocabulary or gesture.deleted:
        raise InputError("a take can move only to another gesture of its vocabulary")
    before = {"gesture_id": take.gesture_id, "name": take.name}
    if gesture is not take.gesture:
        take.name = free_number(gesture)
        take.gesture = gesture
    return before


def check_take(take: SavedTake) -> None:
    usable(take_of(take).edited())


def free_number(gesture: SavedGesture) -> str:
    """A name that no take has, not even a deleted one, which may yet come back."""
    taken = {take.name for take in gesture.takes}
    return next(name for name in map(str, itertools.count(1)) if name not in taken)


def choose_pairs(vocabulary: SavedVocabulary, choices: Mapping[Pair, bool | None]) -> dict[Pair, bool | None]:
    """Add (True) or remove (False) pairs, or leave them to be learned (None). Returns what they were."""
    gestures = {gesture.name: gesture for gesture in kept(vocabulary.gestures)}
    before = pairs_of(vocabulary)
    if unknown := {name for pair in choices for name in pair} - set(gestures):
        raise InputError(f"there is no gesture named {min(unknown)!r}")
    for (inner, outer), listed in choices.items():
        rows = gestures[inner].supergestures
        row = next((row for row in rows if row.supergesture is gestures[outer]), None)
        if row and listed is None:
            rows.remove(row)
        elif row and listed is not None:
            row.listed = listed
        elif listed is not None:
            rows.append(Supergesture(supergesture=gestures[outer], listed=listed))
    return {pair: before.get(pair) for pair in choices}
