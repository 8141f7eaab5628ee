"""What the studio tells a designer: supergesture lists, the check, and what would fire in talk."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

from pydantic import BaseModel, Field, RootModel

from spotting.advice.check import Report, check
from spotting.advice.false_alarms import false_alarms, silencing_sensitivity
from spotting.advice.nesting import nested_pairs, parts_of, wait_s
from spotting.advice.review import Review, review
from spotting.advice.trials import fired_by, play, still_fired_by
from spotting.design import Design, Gesture
from spotting.errors import InputError
from spotting.motion.acting import acting_hand
from spotting.motion.cutting import MARGIN_S
from spotting.motion.partner import without_bystanders
from spotting.spotters.base import Detection
from spotting.track import Side, Track
from spotting.vocabulary import Kind, Pair, usable
from spotting.vocabulary.supergestures import GRAFFITI_LISTS, refuse_cycles
from webapp.accounts.sessions import user_id
from webapp.api.common import ById, Done, Key, done, resource
from webapp.api.heavy import heavy
from webapp.context import reading, services
from webapp.sharing import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import Negative, SavedTake, kept
from webapp.storage.rows import design_of, take_of
from webapp.storage.user_data import Store
from webapp.wire import Message, Name, Row, Rows, Sketch, rows_of, sketch, track_from

MOST_PAIRS_SHOWN = 120
MOST_SIBLINGS = 5  # of a take, that are played with it
MOST_MOMENTS = 100
MOST_TALK_S = 300  # the latest is used, since the report is made anew after every edit

blueprint = resource("advice")

Advice = TypeVar("Advice")


def remembered(view: Callable[[Store, Key], Advice]) -> Callable[[Store, Key], Advice]:
    """Each of a user's tabs asks for the same advice after every change."""

    @functools.lru_cache(maxsize=4)
    def advice(store: Store, key: str, _revision: int) -> Advice:
        return view(store, Key(key=key))

    @functools.wraps(view)
    def recall(store: Store, path: Key) -> Advice:
        with store.reading() as data:
            revision = data.user.revision
        return advice(store, path.key, revision)

    return recall


@blueprint.get("/vocabularies/<key>/check", responses={200: RootModel[Report]})
@heavy
@remembered
def check_vocabulary(store: Store, path: Key) -> Report:
    """What is wrong with the vocabulary, and what to do about it."""
    with store.reading() as data:
        design = data.design(path.key)
    return check(design)


class Fired(BaseModel):
    fired: list[str]
    failing: list[str] = Field(default_factory=list, description="Its gesture's other takes that don't fire it alone.")


@blueprint.get("/takes/<int:id>/trial", responses={200: Fired})
@heavy
def try_take(store: Store, path: ById) -> Fired:
    """What the take fires when it is played to its vocabulary."""
    with store.reading() as data:
        take = data.part(SavedTake, path.id)
        design = design_of(take.vocabulary)
        track = take_of(take).edited()
        side = cast(Side | None, take.gesture.side)
        siblings = [take_of(other) for other in kept(take.gesture.takes) if other.enabled and other is not take]
        others = {(take.gesture.name, other.name): other.edited() for other in siblings[-MOST_SIBLINGS:]}
    failing = [name for (gesture, name), trial in play(design, others).items() if trial.fired != [gesture]]
    return Fired(fired=fired_by(design, track, side=side), failing=failing)


class Unsaved(Message):
    gesture: Name
    samples: Rows
    kind: Kind | None = Field(default=None, description="In place of the gesture's, if it has been chosen.")


@blueprint.post("/vocabularies/<key>/reviews", responses={200: RootModel[Review]})
@takes_own_turn
def review_take(path: Key, body: Unsaved) -> Review:
    """Which kind a take would be, and whether it agrees with its gesture's others. Nothing is stored."""
    track = without_bystanders(usable(track_from(body.samples)))
    with services().turns.turn(user_id(), "review"):  # its user is waiting before the camera
        with reading() as data:
            gesture = data.gesture(path.key, body.gesture) or Gesture(body.gesture, [])
        return review(track, gesture.in_use(), body.kind or gesture.kind)


@blueprint.get("/negatives/<int:id>/trial", responses={200: Fired})
@heavy
def try_negative(store: Store, path: ById) -> Fired:
    """What the negative example still fires."""
    with store.reading() as data:
        negative = data.part(Negative, path.id)
        return Fired(fired=still_fired_by(design_of(negative.vocabulary), negative.track))


class ShownPair(BaseModel):
    inner: str
    outer: str
    chosen: bool | None = Field(description="True if you added it, false if you removed it, null if it is learned.")
    learned: bool = Field(description="Whether it would be listed without your choices.")
    stroke: Sketch = Field(description="A take of the outer gesture.")
    part: tuple[float, float] | None = Field(description="The shares of that stroke between which the inner lies.")
    wait: float | None = Field(description="Seconds by which it delays the inner gesture.")


class Lists(BaseModel):
    pairs: list[ShownPair]
    more: int = Field(description="How many learned pairs are left out.")


@blueprint.get("/vocabularies/<key>/supergestures", responses={200: Lists})
@heavy
@remembered
def list_pairs(store: Store, path: Key) -> Lists:
    """Which gesture lies inside which."""
    with store.reading() as data:
        design = data.design(path.key)
    vocabulary = design.vocabulary()
    parts = parts_of(vocabulary)
    nested = nested_pairs(design)
    learned = nested_pairs(replace(design, pairs={})) if design.pairs else nested
    pairs = [*sorted(vocabulary.pairs), *sorted(nested - set(vocabulary.pairs))]

    def shown(pair: Pair) -> ShownPair:
        part = parts.get(pair)
        takes = vocabulary.gestures[pair[1]]
        return ShownPair(
            inner=pair[0],
            outer=pair[1],
            chosen=vocabulary.pairs.get(pair),
            learned=pair in learned,
            stroke=sketch(acting_hand(takes[part.take if part else next(iter(takes))])),
            part=(part.start, part.end) if part else None,
            wait=wait_s(design, pair) if pair in nested else None,
        )

    more = max(len(pairs) - MOST_PAIRS_SHOWN, 0)
    return Lists(pairs=list(map(shown, pairs[:MOST_PAIRS_SHOWN])), more=more)


class Choice(Message):
    inner: str
    outer: str
    listed: bool | None = Field(description="Add the pair, remove it, or (null) leave it to be learned.")


class Choices(Message):
    pairs: list[Choice] = Field(default_factory=list, max_length=1000)
    graffiti: bool = Field(default=False, description="Give the digits 0 to 9 exactly the lists of Alon et al.")


@blueprint.patch("/vocabularies/<key>/supergestures", responses={200: Done})
@heavy
def choose_pairs(store: Store, path: Key, body: Choices) -> Done:
    """Add or remove pairs. Your choices outlast relearning. A cycle is refused."""
    choices = {(choice.inner, choice.outer): choice.listed for choice in body.pairs}
    if body.graffiti:
        choices |= {(a, b): b in GRAFFITI_LISTS.get(a, "") for a, b in itertools.permutations("0123456789", 2)}
    if any(inner == outer for inner, outer in choices):
        raise InputError("a gesture can't lie inside itself")
    if any(listed is not False for listed in choices.values()):
        with store.reading() as data:
            design = data.design(path.key)
        _refuse_cycles(design, choices)
    with store.writing() as data:
        saved = data.saved(path.key)
        before = editing.choose_pairs(saved, choices)
        undo = [{"inner": inner, "outer": outer, "listed": listed} for (inner, outer), listed in before.items()]
        return done(saved, {"pairs": undo}, below="/supergestures")


def _refuse_cycles(design: Design, choices: dict[Pair, bool | None]) -> None:
    """The learned pairs that the user sees count towards a cycle too, and so does one that is left to be learned."""
    standing = dict.fromkeys(nested_pairs(design), True)
    learned = nested_pairs(replace(design, pairs={}))
    wanted = {pair: pair in learned if listed is None else listed for pair, listed in choices.items()}
    refuse_cycles(standing | wanted)


def _made_by(found: Detection, track: Track) -> Track:
    """A detection's samples, without those of any hand that has no part in it."""
    span = track.between(found.start - MARGIN_S, found.end + MARGIN_S)
    return span[span.hand == found.hand] if span.has_several_hands and found.side != "both" else span


class Moment(BaseModel):
    gesture: str
    recording: int
    start: float
    samples: list[Row]


class Talk(BaseModel):
    recordings: list[int]
    seconds: float
    counts: list[tuple[str, int]] = Field(description="How often each gesture would have fired, the worst first.")
    moments: list[Moment]
    silent_at: float | None = Field(description="The highest sensitivity at which nothing fires, if there is one.")


@blueprint.get("/vocabularies/<key>/talk", responses={200: Talk})
@heavy
@remembered
def talk(store: Store, path: Key) -> dict[str, Any]:
    """What would have fired in your recordings of ordinary movement."""
    with store.reading() as data:
        design = data.design(path.key)
        talks = [r for r in data.recordings() if r.talk]
        tracks = {}
        left = float(MOST_TALK_S)
        for recording in reversed(talks):
            if left > 0:
                tracks[recording.id] = recording.track.between(recording.track.t[-1] - left, recording.track.t[-1])
                left -= max(recording.seconds, len(recording.track) / 60)
    job = design, list(tracks.values())
    alarms = [(key, found) for key, some in zip(tracks, false_alarms(*job), strict=True) for found in some]
    moments = [
        {
            "gesture": found.gesture,
            "recording": key,
            "start": found.start,
            "samples": rows_of(_made_by(found, tracks[key])),
        }
        for key, found in alarms[:MOST_MOMENTS]
    ]
    return {
        "recordings": [recording.id for recording in talks],
        "seconds": sum(track.duration for track in tracks.values()),
        "counts": Counter(found.gesture for _, found in alarms).most_common(),
        "moments": moments,
        "silent_at": silencing_sensitivity(*job) if alarms else design.setup.sensitivity,
    }
