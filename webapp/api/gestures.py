"""Gestures, their takes, and negative examples."""

from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, RootModel

from spotting.cutting import trimmed
from spotting.design import Gesture, Sensitivity, Take
from spotting.vocabulary import usable
from webapp import editing
from webapp.api.common import ById, Done, Key, Name, done, made, resource
from webapp.context import reading, writing
from webapp.designs import gesture_of, take_of
from webapp.library import NotFoundError
from webapp.models import Exemplar, Negative, SavedGesture
from webapp.wire import Id, Message, Rows, Seconds, Sketch, sketch, track_from

blueprint = resource("gestures")


class NewGesture(Message):
    name: Name
    copy_of: Id | None = Field(default=None, description="A gesture's id.")


@blueprint.post("/vocabularies/<key>/gestures", responses={201: Done})
def add_gesture(path: Key, body: NewGesture) -> tuple[dict[str, Any], int]:
    """Make a gesture without takes, or a copy of one."""
    with writing() as library:
        original = Gesture("", []) if body.copy_of is None else gesture_of(library.part(SavedGesture, body.copy_of))
        gesture = editing.add_gesture(vocabulary := library.saved(path.key), replace(original, name=body.name))
        editing.check(vocabulary)
        library.session.flush()
        return made("gestures", gesture.id)


class GestureChange(Message):
    name: Name = "unchanged"
    sensitivity: Sensitivity = 0
    deleted: bool = False


@blueprint.patch("/gestures/<int:id>", responses={200: Done})
def change_gesture(path: ById, body: GestureChange) -> dict[str, Any]:
    """Rename, tune, delete or restore a gesture. Only the fields that are sent change."""
    with writing() as library:
        before = editing.change(gesture := library.part(SavedGesture, path.id), body.sent())
        editing.check(gesture.vocabulary)
    return done("gestures", path.id, before)


class ShownTake(BaseModel):
    id: int | None
    name: str
    enabled: bool
    mirrored: bool
    trim: tuple[float, float] | None
    span: tuple[float, float] = Field(description="The times of its first and last sample, before any trim.")
    stroke: Sketch = Field(description="As edited.")


def shown(take: Take) -> dict[str, Any]:
    seen, fields = take.track.seen(), vars(take)
    return ShownTake(**fields, span=(seen.t[0], seen.t[-1]), stroke=sketch(take.edited())).model_dump()


class OfGesture(BaseModel):
    gesture: str = Field(description="Its name.")


@blueprint.get("/vocabularies/<key>/takes", responses={200: RootModel[list[ShownTake]]})
def list_takes(path: Key, query: OfGesture) -> list[dict[str, Any]]:
    """One gesture's takes."""
    with reading() as library:
        for gesture in library.design(path.key).gestures:
            if gesture.name == query.gesture:
                return list(map(shown, gesture.takes))
    raise NotFoundError("there is no such gesture")


class NewTake(Message):
    gesture: Name = Field(description="Its name. The gesture is made if it is new.")
    samples: Rows
    cut: bool = Field(default=False, description="Cut off the hand's coming in, waiting and leaving.")


@blueprint.post("/vocabularies/<key>/takes", responses={201: Done})
def add_take(path: Key, body: NewTake) -> tuple[dict[str, Any], int]:
    """Add a take. It is spotted at once."""
    track = track_from(body.samples)
    with writing() as library:
        vocabulary = library.saved(path.key)
        gesture = editing.find_gesture(vocabulary, body.gesture)
        gesture = gesture or editing.add_gesture(vocabulary, Gesture(body.gesture, []))
        take = editing.add_take(gesture, Take("", trimmed(track) if body.cut else track))
        editing.check(vocabulary)
        library.session.flush()
        return made("takes", take.id)


@blueprint.post("/takes/<int:id>/copies", responses={201: Done})
def copy_take(path: ById) -> tuple[dict[str, Any], int]:
    """Copy a take, within its gesture."""
    with writing() as library:
        original = library.part(Exemplar, path.id)
        take = editing.add_take(original.gesture, take_of(original))
        editing.check(original.vocabulary)
        library.session.flush()
        return made("takes", take.id)


class TakeChange(Message):
    name: Name = "unchanged"
    gesture_id: Id = Field(default=0, description="Moves it to that gesture.")
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[Seconds, Seconds] | None = None
    deleted: bool = False


@blueprint.patch("/takes/<int:id>", responses={200: Done})
def change_take(path: ById, body: TakeChange) -> dict[str, Any]:
    """Rename, move, switch, mirror, trim, delete or restore a take. Only the fields that are sent change."""
    with writing() as library:
        take, fields, moved = library.part(Exemplar, path.id), body.sent(), {}
        if "gesture_id" in fields:
            moved = editing.move_take(take, library.part(SavedGesture, fields.pop("gesture_id")))
        before = editing.change(take, fields) | moved
        editing.check_take(take)
        editing.check(take.vocabulary)
    return done("takes", path.id, before)


@blueprint.get("/vocabularies/<key>/negatives", responses={200: RootModel[list[ShownTake]]})
def list_negatives(path: Key) -> list[dict[str, Any]]:
    """Motion that must not fire."""
    with reading() as library:
        return list(map(shown, library.design(path.key).negatives))


class NewNegative(Message):
    samples: Rows


@blueprint.post("/vocabularies/<key>/negatives", responses={201: Done})
def add_negative(path: Key, body: NewNegative) -> tuple[dict[str, Any], int]:
    """Add motion that must not fire."""
    with writing() as library:
        vocabulary = library.saved(path.key)
        vocabulary.negatives.append(negative := Negative(track=usable(track_from(body.samples))))
        editing.check(vocabulary)
        library.session.flush()
        return made("negatives", negative.id)


class NegativeChange(Message):
    deleted: bool


@blueprint.patch("/negatives/<int:id>", responses={200: Done})
def change_negative(path: ById, body: NegativeChange) -> dict[str, Any]:
    """Delete or restore a negative example."""
    with writing() as library:
        before = editing.change(negative := library.part(Negative, path.id), body.sent())
        editing.check(negative.vocabulary)
    return done("negatives", path.id, before)
