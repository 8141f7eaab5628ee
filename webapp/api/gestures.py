"""Gestures, their takes, and negative examples."""

from dataclasses import replace

from pydantic import BaseModel, Field, RootModel

from spotting.design import Command, Gesture, Sensitivity, Take
from spotting.motion.cutting import trimmed
from spotting.track import Side
from spotting.vocabulary import Kind, checked_take
from spotting.vocabulary.kinds import read_gesture
from webapp.api.common import ById, Done, Key, api_blueprint, created, done
from webapp.context import reading, writing
from webapp.storage import editing
from webapp.storage.models import Negative, SavedGesture, SavedTake, not_deleted
from webapp.storage.rows import gesture_of, take_of
from webapp.storage.user_data import NotFoundError
from webapp.wire import Id, Message, Name, Rows, Seconds, Sketch, sketch_of_lone_take, track_from

GESTURES_PER_PAGE = 24  # in one answer of thumbnails
THUMBNAILS_PER_GESTURE = 4

blueprint = api_blueprint("gestures")


class NewGesture(Message):
    name: Name
    copy_of: Id | None = Field(default=None, description="The id of the gesture to copy.")


@blueprint.post("/vocabularies/<key>/gestures", responses={201: Done})
def add_gesture(path: Key, body: NewGesture) -> tuple[Done, int]:
    """Make a gesture without takes, or a copy of one."""
    with writing() as data:
        original = Gesture("", [])
        if body.copy_of is not None:
            original = gesture_of(data.part(SavedGesture, body.copy_of), with_secrets=True)
        return created(editing.add_gesture(data.saved(path.key), replace(original, name=body.name)))


class GestureChange(Message):
    name: Name = "unchanged"
    sensitivity: Sensitivity = 0
    kind: Kind | None = Field(default=None, description="Overrules what the takes say; null leaves it to them.")
    command: Command | None = Field(default=None, description="What it does on Present; null leaves it to its name.")
    side: Side | None = Field(default=None, description="The hand that alone may make it; null for either.")
    deleted: bool = False


@blueprint.patch("/gestures/<int:id>", responses={200: Done})
def change_gesture(path: ById, body: GestureChange) -> Done:
    """Rename, tune, delete or restore a gesture. Only the fields that are sent change."""
    with writing() as data:
        gesture = data.part(SavedGesture, path.id)
        if "name" in body.sent():
            editing.rename_in_sequences(gesture, body.name)
        return done(gesture, editing.change(gesture, body.sent()))


class ShownTake(BaseModel):
    id: int | None
    name: str
    enabled: bool
    mirrored: bool
    trim: tuple[float, float] | None
    span: tuple[float, float] = Field(description="The times of its first and last sample, before any trim.")
    stroke: Sketch = Field(description="A sketch of the take, as edited.")


def _shown_take(take: Take, kind: Kind | None = None) -> ShownTake:
    seen = take.track.seen()
    return ShownTake(**vars(take), span=(seen.t[0], seen.t[-1]), stroke=sketch_of_lone_take(take.edited(), kind))


def _shown_takes(gesture: Gesture, count: int | None = None) -> list[ShownTake]:
    """Return a gesture's takes, or the first `count`, each sketched as the kind that the whole gesture is."""
    takes = gesture.in_use()
    kind = read_gesture(takes, gesture.kind).kind if takes else gesture.kind
    return [_shown_take(take, kind) for take in gesture.takes[:count]]


class OfGesture(BaseModel):
    gesture: str = Field(description="The gesture's name.")


@blueprint.get("/vocabularies/<key>/takes", responses={200: RootModel[list[ShownTake]]})
def list_takes(path: Key, query: OfGesture) -> list[ShownTake]:
    """List one gesture's takes."""
    with reading() as data:
        for gesture in data.design(path.key).gestures:
            if gesture.name == query.gesture:
                return _shown_takes(gesture)
    raise NotFoundError("there is no such gesture")


class Page(BaseModel):
    page: Id = Field(default=0, description=f"The page's number, from 0. Each has {GESTURES_PER_PAGE} gestures.")


@blueprint.get("/vocabularies/<key>/thumbnails", responses={200: RootModel[list[tuple[str, list[ShownTake]]]]})
def list_thumbnails(path: Key, query: Page) -> list[tuple[str, list[ShownTake]]]:
    """List gestures' names, with the first few takes of each."""
    first = GESTURES_PER_PAGE * query.page
    with reading() as data:
        gestures = data.design(path.key).gestures[first : first + GESTURES_PER_PAGE]
    return [(gesture.name, _shown_takes(gesture, THUMBNAILS_PER_GESTURE)) for gesture in gestures]


class NewTake(Message):
    gesture: Name = Field(description="The gesture's name. The gesture is made if it is new.")
    samples: Rows
    cut: bool = Field(default=False, description="Cut off the hand's coming in, waiting and leaving.")
    kind: Kind | None = Field(default=None, description="The kind of a new gesture; it overrules what the takes say.")


@blueprint.post("/vocabularies/<key>/takes", responses={201: Done})
def add_take(path: Key, body: NewTake) -> tuple[Done, int]:
    """Add a take. It is spotted at once."""
    track = track_from(body.samples)
    with writing() as data:
        vocabulary = data.saved(path.key)
        gesture = editing.find_gesture(vocabulary, body.gesture)
        undo = {"deleted": True}
        if not gesture:
            gesture = editing.add_gesture(vocabulary, Gesture(body.gesture, [], kind=body.kind))
            undo["or_its_gesture"] = True
        if body.cut:
            track = trimmed(track)
        take = editing.add_take(gesture, Take("", track))
        return done(take, undo), 201


@blueprint.post("/takes/<int:id>/copies", responses={201: Done})
def copy_take(path: ById) -> tuple[Done, int]:
    """Copy a take, within its gesture."""
    with writing() as data:
        original = data.part(SavedTake, path.id)
        return created(editing.add_take(original.gesture, take_of(original)))


class TakeChange(Message):
    name: Name = "unchanged"
    gesture_id: Id = Field(default=0, description="Moves it to that gesture.")
    enabled: bool = True
    mirrored: bool = False
    trim: tuple[Seconds, Seconds] | None = None
    deleted: bool = False
    or_its_gesture: bool = Field(default=False, description="Delete its gesture instead, if that has nothing else.")


@blueprint.patch("/takes/<int:id>", responses={200: Done})
def change_take(path: ById, body: TakeChange) -> Done:
    """Rename, move, switch, mirror, trim, delete or restore a take. Only the fields that are sent change."""
    with writing() as data:
        take = data.part(SavedTake, path.id)
        fields = body.sent()
        may_delete_gesture = fields.pop("or_its_gesture", False)
        is_only_take = not_deleted(take.gesture.takes) == [take]
        has_bindings = bool(not_deleted(take.gesture.bindings))
        if body.deleted and may_delete_gesture and is_only_take and not has_bindings:
            return done(take.gesture, editing.change(take.gesture, {"deleted": True}))
        before_move = {}
        if "gesture_id" in fields:
            new_gesture = data.part(SavedGesture, fields.pop("gesture_id"))
            before_move = editing.move_take(take, new_gesture)
        before = editing.change(take, fields) | before_move
        editing.check_take(take)
        return done(take, before)


@blueprint.get("/vocabularies/<key>/negatives", responses={200: RootModel[list[ShownTake]]})
def list_negatives(path: Key) -> list[ShownTake]:
    """List the negative examples: motion that must not fire."""
    with reading() as data:
        return list(map(_shown_take, data.design(path.key).negatives))


class NewNegative(Message):
    samples: Rows


@blueprint.post("/vocabularies/<key>/negatives", responses={201: Done})
def add_negative(path: Key, body: NewNegative) -> tuple[Done, int]:
    """Add motion that must not fire."""
    with writing() as data:
        vocabulary = data.saved(path.key)
        vocabulary.negatives.append(Negative(track=checked_take(track_from(body.samples))))
        return created(vocabulary.negatives[-1])


class NegativeChange(Message):
    deleted: bool


@blueprint.patch("/negatives/<int:id>", responses={200: Done})
def change_negative(path: ById, body: NegativeChange) -> Done:
    """Delete or restore a negative example."""
    with writing() as data:
        negative = data.part(Negative, path.id)
        return done(negative, editing.change(negative, body.sent()))
