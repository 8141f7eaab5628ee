"""Runs the spotters on recordings: for the inspector, and for evaluation."""

import io
import math
from typing import Any, Literal

from flask import request
from pydantic import Field, RootModel

from spotting.errors import InputError
from spotting.evaluation.figures import Contender, Trial, measure, sweep
from spotting.evaluation.sample import sample_recording
from spotting.evaluation.tables import formatted, title_of
from spotting.formats.labels import Label, Recording
from spotting.spotters.registry import METHODS, MethodName
from spotting.track import by_frame
from webapp.api.common import resource
from webapp.api.heavy import Answer, heavy
from webapp.context import services
from webapp.live.lane import Lane, LaneChoice
from webapp.live.views import Past
from webapp.storage.user_data import Store
from webapp.wire import Fields, Id, Message, Rows, Seconds, track_from

MAX_REPLAY_VIEWS = 2500  # frames whose tables one replay returns
MAX_EVALUATION_S = 3600

blueprint = resource("methods")


@blueprint.get("/methods")
def list_methods() -> list[dict[str, Any]]:
    """Each method, with the JSON Schema of each of its settings."""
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
    with store.reading() as data:
        vocabulary = data.vocabulary(body.vocabulary)
    track = track_from(body.samples)
    if sum(1 for _ in by_frame(track.between(body.since, math.inf))) > MAX_REPLAY_VIEWS:
        raise InputError(f"a replay returns the tables of at most {MAX_REPLAY_VIEWS} frames")
    lane = Lane(vocabulary, body.lane)
    views = lane.replay(track, body.since)
    return {"legend": lane.legend(), "views": [*views, lane.flush()] if body.ends else views}


class Evaluation(Message):
    vocabulary: str
    recordings: set[Id | Literal["sample"]] = Field(min_length=1, max_length=500)
    method: MethodName
    settings: Fields = Field(default_factory=dict, description="The sensitivity is the vocabulary's, unless given.")
    preset: Literal["paper"] | None = None

    def job(self, store: Store) -> tuple[list[Trial], Contender]:
        with store.reading() as data:
            saved = [data.recording(number) for number in sorted(n for n in self.recordings if n != "sample")]
            if sum(recording.seconds for recording in saved) > MAX_EVALUATION_S:
                raise InputError(f"the page evaluates {MAX_EVALUATION_S // 60} minutes at most; use handspot evaluate")
            recordings = [Recording(r.name, r.track, [Label(*label) for label in r.labels]) for r in saved]
            recordings += [sample_recording()] if "sample" in self.recordings else []
            trial = Trial(data.design(self.vocabulary), recordings)
        return [trial], Contender(self.method, self.settings, self.preset)


@blueprint.before_request
def compile_methods() -> None:
    """An evaluation may run any of them, and its helper waits for those that are being compiled."""
    if request.method == "POST" and request.path.startswith("/api/evaluation") and services().config.helpers:
        for method in METHODS:
            services().compiler.start(method)


@blueprint.post("/evaluation")
@heavy
def evaluation(store: Store, body: Evaluation) -> dict[str, Any]:
    result = measure(*body.job(store))
    return result | {"title": title_of(result), "text": list(formatted(result).items())}


@blueprint.post("/evaluation/plot")
@heavy
def evaluation_plot(store: Store, body: Evaluation) -> Answer:
    """Errors against p(TM) or the method's threshold, as a PNG picture."""
    from spotting.evaluation.plots import plot_sweeps

    picture = io.BytesIO()
    plot_sweeps({title_of(body.model_dump()): sweep(*body.job(store))}).savefig(picture, dpi=140)
    return Answer(picture.getvalue(), "image/png")
