"""Converts between a vocabulary's rows and its `Design`."""

from dataclasses import replace
from typing import cast

from spotting.design import Command, Design, Gesture, Setup, Take
from spotting.track import Side
from spotting.vocabulary import Kind
from webapp.actions import AnyAction, parse_action
from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Supergesture, not_deleted


def design_of(saved: SavedVocabulary, with_secrets: bool = False) -> Design:
    """Return a saved vocabulary's design, without what is in the bin.

    `with_secrets` keeps its actions' secrets. That is for the user's own copies and downloads, never for an export.
    """
    gestures = [gesture_of(gesture, with_secrets) for gesture in not_deleted(saved.gestures)]
    pairs = pairs_of(saved)
    negatives = [
        Take(str(number), negative.track, id=negative.id)
        for number, negative in enumerate(not_deleted(saved.negatives), 1)
    ]
    return Design(gestures, pairs, negatives, Setup.model_validate(saved, from_attributes=True))


def shared_design_of(saved: SavedVocabulary) -> Design:
    """Return the design that other users see: without bindings, takes that are switched off, or any row's id."""
    design = design_of(saved)
    gestures = []
    for gesture in design.gestures:
        takes = [replace(take, id=None) for take in gesture.takes if take.enabled]
        gestures.append(replace(gesture, actions=[], id=None, takes=takes))
    negatives = [replace(negative, id=None) for negative in design.negatives]
    return replace(design, gestures=gestures, negatives=negatives)


def pairs_of(saved: SavedVocabulary) -> dict[tuple[str, str], bool]:
    """Return the user's choices of whether one gesture lies inside another, by the inner's and the outer's names."""
    return {
        (gesture.name, pair.supergesture.name): pair.listed
        for gesture in not_deleted(saved.gestures)
        for pair in gesture.supergestures
        if not pair.supergesture.deleted
    }


def gesture_of(saved: SavedGesture, with_secrets: bool) -> Gesture:
    takes = [take_of(take) for take in not_deleted(saved.takes)]
    actions = [action_of(binding) for binding in not_deleted(saved.bindings)]
    return Gesture(
        name=saved.name,
        takes=takes,
        sensitivity=saved.sensitivity,
        kind=cast(Kind | None, saved.kind),
        actions=[action.model_dump() if with_secrets else action.shareable() for action in actions],
        command=cast(Command | None, saved.command),
        id=saved.id,
        side=cast(Side | None, saved.side),
    )


def action_of(saved: Binding) -> AnyAction:
    """Return a binding's action, completed by the fields of its broker if it has one."""
    broker_fields = saved.broker.fields if saved.broker else {}
    return parse_action(broker_fields | saved.action)


def take_of(saved: SavedTake) -> Take:
    trim = None
    if saved.trim:
        start, end = saved.trim
        trim = start, end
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
    """Return a new row for a gesture. Its bindings are switched off, since they may be a stranger's."""
    return SavedGesture(
        name=gesture.name,
        sensitivity=gesture.sensitivity,
        kind=gesture.kind,
        command=gesture.command,
        side=gesture.side,
        takes=list(map(take_row, gesture.takes)),
        bindings=[Binding(action=parse_action(action).model_dump(), enabled=False) for action in gesture.actions],
    )


def take_row(take: Take) -> SavedTake:
    return SavedTake(name=take.name, track=take.track, enabled=take.enabled, mirrored=take.mirrored, trim=take.trim)
