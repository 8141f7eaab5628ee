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
from spotting.advice.nesting import nested_pairs, wait_s
from spotting.advice.playback import fired_by, play, still_fired_by
from spotting.advice.review import Review, review
from spotting.design import Design, Gesture
from spotting.errors import InputError
from spotting.motion.acting import acting_hand
from spotting.motion.cutting import MARGIN_S
from spotting.motion.partner import without_bystanders
from spotting.spotters.base import Detection
from spotting.track import Side, Track
from spotting.vocabulary import Kind, Pair, checked_take
from spotting.vocabulary.supergestures import GRAFFITI_LISTS, refuse_cycles
from webapp.accounts.sessions import user_id
from webapp.api.common import ById, Done, Key, api_blueprint, done
from webapp.api.heavy import heavy
from webapp.context import reading, services
from webapp.scheduling import takes_own_turn
from webapp.storage import editing
from webapp.storage.models import Negative, SavedRecording, SavedTake, not_deleted
from webapp.storage.rows import design_of, take_of
from webapp.storage.user_data import Store
from webapp.wire import Message, Name, Row, Rows, Sketch, rows_of, sketch, track_from

MAX_PAIRS_SHOWN = 120
MAX_SIBLINGS = 5  # how many of its gesture's other takes are played back along with a take
MAX_MOMENTS = 100  # how many false alarms are returned with their samples
MAX_TALK_S = 300  # only so much of the latest talk is used, since the report is made anew after every edit
TALK_SAMPLES_PER_S = 60  # a recording with more than this counts as longer than it is

blueprint = api_blueprint("advice")

Advice = TypeVar("Advice")


def cached_by_revision(view: Callable[[Store, Key], Advice]) -> Callable[[Store, Key], Advice]:
    """Cache a view's answer until the user's data changes, since each of their tabs asks for the same advice."""

    @functools.lru_cache(maxsize=4)
    def cached_view(store: Store, key: str, _revision: int) -> Advice:
        return view(store, Key(key=key))

    @functools.wraps(view)
    def view_at_current_revision(store: Store, path: Key) -> Advice:
        with store.reading() as data:
            revision = data.user.revision
        return cached_view(store, path.key, revision)

    return view_at_current_revision


@blueprint.get("/vocabularies/<key>/check", responses={200: RootModel[Report]})
@heavy
@cached_by_revision
def check_vocabulary(store: Store, path: Key) -> Report:
    """Say what is wrong with the vocabulary, and what to do about it."""
    with store.reading() as data:
        design = data.design(path.key)
    return check(design)


class PlaybackResult(BaseModel):
    fired: list[str] = Field(description="The names of the gestures that it fires.")
    failing: list[str] = Field(default_factory=list, description="Its gesture's other takes that don't fire it alone.")


@blueprint.get("/takes/<int:id>/trial", responses={200: PlaybackResult})
@heavy
def try_take(store: Store, path: ById) -> PlaybackResult:
    """Play a take back to its vocabulary, and say what it fires."""
    with store.reading() as data:
        take = data.part(SavedTake, path.id)
        design = design_of(take.vocabulary)
        track = take_of(take).edited()
        side = cast(Side | None, take.gesture.side)
        siblings = [take_of(other) for other in not_deleted(take.gesture.takes) if other.enabled and other is not take]
        others = {(take.gesture.name, other.name): other.edited() for other in siblings[-MAX_SIBLINGS:]}
    failing = [name for (gesture, name), playback in play(design, others).items() if playback.fired != [gesture]]
    return PlaybackResult(fired=fired_by(design, track, side=side), failing=failing)


class UnsavedTake(Message):
    gesture: Name
    samples: Rows
    kind: Kind | None = Field(default=None, description="The kind that you have chosen, in place of the gesture's.")


@blueprint.post("/vocabularies/<key>/reviews", responses={200: RootModel[Review]})
@takes_own_turn
def review_take(path: Key, body: UnsavedTake) -> Review:
    """Say which kind a take would be, and whether it agrees with its gesture's others. Nothing is stored."""
    track = without_bystanders(checked_take(track_from(body.samples)))
    # Reviews have a queue of their own, since the user is waiting before the camera.
    with services().request_queues.turn(user_id(), "review"):
        with reading() as data:
            gesture = data.gesture(path.key, body.gesture) or Gesture(body.gesture, [])
        return review(track, gesture.in_use(), body.kind or gesture.kind)


@blueprint.get("/negatives/<int:id>/trial", responses={200: PlaybackResult})
@heavy
def try_negative(store: Store, path: ById) -> PlaybackResult:
    """Play a negative example back to its vocabulary, and say what it still fires."""
    with store.reading() as data:
        negative = data.part(Negative, path.id)
        return PlaybackResult(fired=still_fired_by(design_of(negative.vocabulary), negative.track))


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
@cached_by_revision
def list_pairs(store: Store, path: Key) -> Lists:
    """List which gesture lies inside which."""
    with store.reading() as data:
        design = data.design(path.key)
    vocabulary = design.vocabulary()
    nested = nested_pairs(design)
    learned = nested_pairs(replace(design, pairs={})) if design.pairs else nested
    pairs = [*sorted(vocabulary.pairs), *sorted(nested.keys() - set(vocabulary.pairs))]

    def shown(pair: Pair) -> ShownPair:
        inner, outer = pair
        part = learned.get(pair)
        outer_takes = vocabulary.gestures[outer]
        take_name = part.take if part else next(iter(outer_takes))
        return ShownPair(
            inner=inner,
            outer=outer,
            chosen=vocabulary.pairs.get(pair),
            learned=pair in learned,
            stroke=sketch(acting_hand(outer_takes[take_name])),
            part=(part.start, part.end) if part else None,
            wait=wait_s(design, pair) if pair in nested else None,
        )

    more = max(len(pairs) - MAX_PAIRS_SHOWN, 0)
    return Lists(pairs=list(map(shown, pairs[:MAX_PAIRS_SHOWN])), more=more)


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
        for inner, outer in itertools.permutations("0123456789", 2):
            choices[inner, outer] = outer in GRAFFITI_LISTS.get(inner, "")
    if any(inner == outer for inner, outer in choices):
        raise InputError("a gesture can't lie inside itself")
    may_add_a_pair = any(listed is not False for listed in choices.values())
    if may_add_a_pair:
        with store.reading() as data:
            design = data.design(path.key)
        _refuse_cycles(design, choices)
    with store.writing() as data:
        saved = data.saved(path.key)
        before = editing.choose_pairs(saved, choices)
        undo = [{"inner": inner, "outer": outer, "listed": listed} for (inner, outer), listed in before.items()]
        return done(saved, {"pairs": undo}, subpath="/supergestures")


def _refuse_cycles(design: Design, choices: dict[Pair, bool | None]) -> None:
    """Raise InputError if the choices would make a cycle.

    The learned pairs that the user sees count towards one too, and so does a pair that is left to be learned.
    """
    standing = dict.fromkeys(nested_pairs(design), True)
    learned = nested_pairs(replace(design, pairs={}))
    wanted = {}
    for pair, listed in choices.items():
        wanted[pair] = (pair in learned) if listed is None else listed
    refuse_cycles(standing | wanted)


def _samples_of(found: Detection, track: Track) -> Track:
    """Return a detection's samples, without those of any hand that has no part in it."""
    span = track.between(found.start - MARGIN_S, found.end + MARGIN_S)
    if span.has_several_hands and found.side != "both":
        return span[span.hand == found.hand]
    return span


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
@cached_by_revision
def talk(store: Store, path: Key) -> dict[str, Any]:
    """Say what would have fired in your recordings of ordinary movement."""
    with store.reading() as data:
        design = data.design(path.key)
        talks = [recording for recording in data.recordings() if recording.talk]
        tracks_by_id = _latest_tracks(talks)
    tracks = list(tracks_by_id.values())
    alarms: list[tuple[int, Detection]] = []
    for recording_id, detections in zip(tracks_by_id, false_alarms(design, tracks), strict=True):
        alarms += [(recording_id, found) for found in detections]
    moments = [
        {
            "gesture": found.gesture,
            "recording": recording_id,
            "start": found.start,
            "samples": rows_of(_samples_of(found, tracks_by_id[recording_id])),
        }
        for recording_id, found in alarms[:MAX_MOMENTS]
    ]
    return {
        "recordings": [recording.id for recording in talks],
        "seconds": sum(track.duration for track in tracks),
        "counts": Counter(found.gesture for _, found in alarms).most_common(),
        "moments": moments,
        "silent_at": silencing_sensitivity(design, tracks) if alarms else design.setup.sensitivity,
    }


def _latest_tracks(recordings: list[SavedRecording]) -> dict[int, Track]:
    """Return the last MAX_TALK_S of the recordings, by their ids, with the newest first."""
    tracks = {}
    seconds_left = float(MAX_TALK_S)
    for recording in reversed(recordings):
        if seconds_left <= 0:
            break
        track = recording.track
        end = track.t[-1]
        tracks[recording.id] = track.between(end - seconds_left, end)
        seconds_left -= max(recording.seconds, len(track) / TALK_SAMPLES_PER_S)
    return tracks
