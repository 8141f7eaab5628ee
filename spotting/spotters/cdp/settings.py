"""The parameters of `cdp`, `cdpp` and `cdpps`. Each method's defaults are tuned for that method."""

from typing import Annotated, Literal

from pydantic import Field

from spotting.spotters.base import Settings

Threshold = Annotated[
    float, Field(ge=0.005, le=0.2, description="A model fires below this cost for each of its frames, in heights.")
]
DirectionMargin = Annotated[float, Field(ge=0, le=180, description="Added to each direction stump, in degrees.")]
PruneByCost = Annotated[bool, Field(description="Also prune by cumulative cost.")]


class CdpSettings(Settings, frozen=True):
    threshold: Threshold = 0.043
    report: Literal["settled", "at once"] = Field(
        default="settled", description="Wait until no earlier path is active (rule 2), or only for rule 1."
    )
    time_out: float = Field(default=0, ge=0, le=3, description="Rule 3: report after so many seconds. 0 is never.")


class CdppSettings(CdpSettings, frozen=True):
    threshold: Threshold = 0.054
    position_margin: float = Field(
        default=20, ge=0, le=120, description="Added to each position stump, in pixels of a 240-line frame."
    )
    direction_margin: DirectionMargin = 25
    prune_by_cost: PruneByCost = True
    least_transition: float = Field(
        default=0, ge=0, le=0.3, description="Also prune transitions less likely than this."
    )


class CdppsSettings(CdppSettings, frozen=True):
    """It prunes a little less, because a supergesture must stay alive to overrule its subgestures."""

    direction_margin: DirectionMargin = 30
    prune_by_cost: PruneByCost = False
