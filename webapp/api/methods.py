"""Runs the spotters on recordings: for the inspector, and for evaluation."""

import io
import math
from typing import Any, Literal

from flask import request
from pydantic import Field, RootModel

from spotting.errors import InputError
from spotting.evaluation.figures import Dataset, MethodChoice, measure, sweep
from spotting.evaluation.sample import sample_recording
from spotting.evaluation.tables import formatted, title_of
from spotting.formats.labels import Label, Recording
from spotting.spotters.registry import METHODS, MethodName
from spotting.track import by_frame
from webapp.api.common import api_blueprint
from webapp.api.heavy import Answer, heavy
from webapp.context import services
from webapp.live.lane import Lane, LaneChoice
from webapp.live.views import Past
from webapp.storage.user_data import Store
from webapp.wire import Fields, Id, Message, Rows, Seconds, track_from

MAX_REPLAY_VIEWS = 2500  # frames whose tables one replay returns
MAX_EVALUATION_S = 3600

blueprint = api_blueprint("methods")


@blueprint.get("/methods")
def list_methods() -> list[dict[str, Any]]:
    """List each method, with the JSON Schema of each of its settings."""
    return [
        {
            "name": name,
            "title": method.title,
            "settings": list(method.settings.model_json_schema()["properties"].items()),
            "presets": method.presets,
        }
        for name, method in METHODS.items()
    ]


class Replay(Message):
    vocabulary: str
    lane: LaneChoice
    samples: Rows
    since: Seconds = Field(description="Views are returned for the samples from this time on.")
    ends: bool = Field(default=False, description="Whether the stream ends with these samples.")


@blueprint.post("/replay", responses={200: RootModel[Past]})
@heavy
def replay(store: Store, body: Replay) -> Past:
    """Run a method over samples, and return its tables for each frame, as the inspector shows them."""
    with store.reading() as data:
        vocabulary = data.vocabulary(body.vocabulary)
    track = track_from(body.samples)
    frame_count = sum(1 for _ in by_frame(track.between(body.since, math.inf)))
    if frame_count > MAX_REPLAY_VIEWS:
        raise InputError(f"a replay returns the tables of at most {MAX_REPLAY_VIEWS} frames")
    lane = Lane(vocabulary, body.lane)
    views = lane.replay(track, body.since)
    legend = lane.legend()
    if body.ends:
        views = [*views, lane.flush()]
    return {"legend": legend, "views": views}


class Evaluation(Message):
    vocabulary: str
    recordings: set[Id | Literal["sample"]] = Field(min_length=1, max_length=500)
    method: MethodName
    settings: Fields = Field(default_factory=dict, description="The sensitivity is the vocabulary's, unless given.")
    preset: Literal["paper"] | None = None

    def load(self, store: Store) -> tuple[list[Dataset], MethodChoice]:
        """Return the vocabulary with its recordings, and the method with its settings, as `measure` takes them."""
        recording_ids = sorted(chosen for chosen in self.recordings if chosen != "sample")
        with store.reading() as data:
            saved = [data.recording(recording_id) for recording_id in recording_ids]
            if sum(recording.seconds for recording in saved) > MAX_EVALUATION_S:
                raise InputError(f"the page evaluates {MAX_EVALUATION_S // 60} minutes at most; use handspot evaluate")
            recordings = []
            for recording in saved:
                labels = [Label(*label) for label in recording.labels]
                recordings.append(Recording(recording.name, recording.track, labels))
            if "sample" in self.recordings:
                recordings.append(sample_recording())
            trial = Dataset(data.design(self.vocabulary), recordings)
        return [trial], MethodChoice(self.method, self.settings, self.preset)


@blueprint.before_request
def compile_methods() -> None:
    """Start compiling every method before an evaluation, which may run any. Its helper then waits for them."""
    if request.method == "POST" and request.path.startswith("/api/evaluation") and services().config.helpers:
        for method in METHODS:
            services().compiler.start(method)


@blueprint.post("/evaluation")
@heavy
def evaluation(store: Store, body: Evaluation) -> dict[str, Any]:
    """Grade a method on labelled recordings."""
    trials, choice = body.load(store)
    result = measure(trials, choice)
    return result | {"title": title_of(result), "text": list(formatted(result).items())}


@blueprint.post("/evaluation/plot")
@heavy
def evaluation_plot(store: Store, body: Evaluation) -> Answer:
    """Plot the errors against p(TM) or the method's threshold, as a PNG picture."""
    from spotting.evaluation.plots import plot_sweeps

    title = title_of(body.model_dump())
    trials, choice = body.load(store)
    picture = io.BytesIO()
    plot_sweeps({title: sweep(trials, choice)}).savefig(picture, dpi=140)
    return Answer(picture.getvalue(), "image/png")
