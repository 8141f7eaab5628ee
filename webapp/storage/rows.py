"""Converts between a vocabulary's rows and its `Design`."""

from dataclasses import replace
from typing import cast

from spotting.design import Command, Design, Gesture, Setup, Take
from spotting.track import Side
from spotting.vocabulary import Kind
from webapp.actions import AnyAction, parse_action
from webapp.storage.models import Binding, Negative, SavedGesture, SavedTake, SavedVocabulary, Supergesture, kept


def design_of(saved: SavedVocabulary, with_secrets: bool = False) -> Design:
    """Its actions' secrets are for the user's own copies and downloads, and never for an export."""
    gestures = kept(saved.gestures)
    return Design(
        [gesture_of(gesture, with_secrets) for gesture in gestures],
        pairs_of(saved),
        [Take(str(n), negative.track, id=negative.id) for n, negative in enumerate(kept(saved.negatives), 1)],
        Setup.model_validate(saved, from_attributes=True),
    )


def shared_design_of(saved: SavedVocabulary) -> Design:
    """As other users see it: without its bindings, the takes that are switched off, or any row's id."""
    design = design_of(saved)
    gestures = [
        replace(gesture, actions=[], id=None, takes=[replace(take, id=None) for take in gesture.takes if take.enabled])
        for gesture in design.gestures
    ]
    return replace(design, gestures=gestures, negatives=[replace(negative, id=None) for negative in design.negatives])


def pairs_of(saved: SavedVocabulary) -> dict[tuple[str, str], bool]:
    return {
        (gesture.name, pair.supergesture.name): pair.listed
        for gesture in kept(saved.gestures)
        for pair in gesture.supergestures
        if not pair.supergesture.deleted
    }


def gesture_of(saved: SavedGesture, with_secrets: bool) -> Gesture:
    takes = [take_of(take) for take in kept(saved.takes)]
    bound = map(action_of, kept(saved.bindings))
    actions = [action.model_dump() if with_secrets else action.shareable() for action in bound]
    kind = cast(Kind | None, saved.kind)
    command = cast(Command | None, saved.command)
    return Gesture(
        saved.name, takes, saved.sensitivity, kind, actions, command, saved.id, cast(Side | None, saved.side)
    )


def action_of(saved: Binding) -> AnyAction:
    return parse_action((saved.broker.fields if saved.broker else {}) | saved.action)


def take_of(saved: SavedTake) -> Take:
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
    """Its bindings are switched off, since they may be a stranger's."""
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
