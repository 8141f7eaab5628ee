"""The parameters of `cdp`, `cdpp` and `cdpps`. The last two differ in nothing but subgesture reasoning."""

from typing import Annotated, Literal

from pydantic import Field

from spotting.motion.resample import DIRECTION_FRAMES
from spotting.spotters.base import Settings

Threshold = Annotated[
    float, Field(ge=0.005, le=0.2, description="A model fires below this cost for each frame, in frame heights.")
]


class CdpSettings(Settings, frozen=True):
    threshold: Threshold = 0.043
    by_length: bool = Field(
        default=True, description="Divide a model's cost by its own length, and not by that of the median model."
    )
    report: Literal["settled", "at once"] = Field(
        default="settled", description="Wait until no earlier path is active (rule 2), or only for rule 1."
    )
    active: Literal["could win", "all"] = Field(
        default="could win", description="The rules wait for the paths that could still win, or for all."
    )
    time_out: float = Field(
        default=0, ge=0, le=3, description="Rule 3 reports after this many seconds, or never if it is 0."
    )
    keep_later: bool = Field(default=True, description="A report keeps the later candidates on the list.")


class CdppSettings(CdpSettings, frozen=True):
    threshold: Threshold = 0.078
    position_margin: float = Field(
        default=20,
        ge=0,
        le=120,
        description="Pruning allows a position this much more error than the takes had, in pixels of a 240-line frame.",
    )
    direction_margin: float = Field(
        default=30,
        ge=0,
        le=180,
        description="Pruning allows a direction this many degrees more error than the takes had.",
    )
    direction_frames: int = Field(
        default=DIRECTION_FRAMES, ge=1, le=6, description="A direction is measured over this many frames."
    )
    forms: bool = Field(default=True, description="Fit a gesture's forms apart, with wider margins for a lone take.")
    examples: int = Field(
        default=8, ge=2, le=32, description="A model learns what to prune from at most this many takes."
    )
    prune_by_cost: bool = Field(default=False, description="Also prune by cumulative cost.")
    least_transition: float = Field(
        default=0, ge=0, le=0.3, description="Also prune transitions less likely than this."
    )


class CdppsSettings(CdppSettings, frozen=True):
    containment: Literal["measured", "listed"] = Field(
        default="measured",
        description="A supergesture is any longer path that costs little more, or whatever the lists say.",
    )


# The presets that follow the paper. It gives no threshold, so theirs were chosen on the same data as the defaults.
PAPER_CDP = {"by_length": False, "active": "all", "keep_later": False}
PAPER_CDPP = PAPER_CDP | {
    "threshold": 0.06,
    "direction_margin": 25,
    "direction_frames": 1,
    "forms": False,
    "examples": 32,
}
PAPER_CDPPS = PAPER_CDPP | {"containment": "listed"}
