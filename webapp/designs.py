"""Converts between a vocabulary's rows and its `Design`."""

from spotting.design import Design, Gesture, Setup, Take
from webapp.models import Exemplar, Negative, SavedGesture, SavedVocabulary, Supergesture, kept


def design_of(saved: SavedVocabulary) -> Design:
    gestures = kept(saved.gestures)
    return Design(
        [gesture_of(gesture) for gesture in gestures],
        pairs_of(saved),
        [Take(str(n), negative.track, id=negative.id) for n, negative in enumerate(kept(saved.negatives), 1)],
        Setup.model_validate(saved, from_attributes=True),
    )


def pairs_of(saved: SavedVocabulary) -> dict[tuple[str, str], bool]:
    return {
        (gesture.name, pair.supergesture.name): pair.listed
        for gesture in kept(saved.gestures)
        for pair in gesture.supergestures
        if not pair.supergesture.deleted
    }


def gesture_of(saved: SavedGesture) -> Gesture:
    return Gesture(
        saved.name, [take_of(exemplar) for exemplar in kept(saved.exemplars)], saved.sensitivity, id=saved.id
    )


def take_of(saved: Exemplar) -> Take:
    trim = (saved.trim[0], saved.trim[1]) if saved.trim else None
    return Take(saved.name, saved.track, saved.enabled, saved.mirrored, trim, saved.id)


def vocabulary_row(name: str, design: Design) -> SavedVocabulary:
    gestures = {gesture.name: gesture_row(gesture) for gesture in design.gestures}
    for (inner, outer), listed in design.pairs.items():
        gestures[inner].supergestures.append(Supergesture(supergesture=gestures[outer], listed=listed))
    negatives = [Negative(track=negative.track) for negative in design.negatives]
    return SavedVocabulary(
        name=name, gestures=list(gestures.values()), negatives=negatives, **design.setup.model_dump()
    )


def gesture_row(gesture: Gesture) -> SavedGesture:
    return SavedGesture(
        name=gesture.name, sensitivity=gesture.sensitivity, exemplars=list(map(take_row, gesture.takes))
    )


def take_row(take: Take) -> Exemplar:
    return Exemplar(name=take.name, track=take.track, enabled=take.enabled, mirrored=take.mirrored, trim=take.trim)
