"""The parameters of `hmm`. The paper trained on 200 takes of a gesture; the defaults make do with three."""

from typing import Literal

from pydantic import Field

from spotting.spotters.base import Settings

USUAL_P_TM = 0.1


class HmmSettings(Settings, frozen=True):
    p_tm: float = Field(
        default=USUAL_P_TM, gt=0, lt=1, title="p(TM)", description="The transition towards the threshold model."
    )
    step: float = Field(
        default=0.07, ge=0, le=0.3, description="Travel for each code, in gesture diagonals. 0 is a code a frame."
    )
    states: int = Field(default=24, ge=2, le=48, description="The most states of a model.")
    skips: bool = Field(default=True, description="A model may skip a state.")
    rounds: int = Field(default=1, ge=0, le=20, description="Of Baum-Welch.")
    smoothing: float = Field(default=11, ge=0, le=45, description="Spreads emissions round the circle, in degrees.")
    copies: bool = Field(default=True, description="Also train on turned, stretched and scaled copies.")
    feedback: bool = Field(default=False, description="A gesture's end leads back to the start state.")
    lead_share: float = Field(
        default=0.6, ge=0, le=1, description="The share of its takes' lead over the threshold model that fires."
    )
    lead_slack: float = Field(default=3, ge=0, le=15, description="Taken off that lead.")
    check_duration: bool = Field(default=True, description="Refuse what is far quicker or slower than taught.")
    end_point: Literal["best", "last"] = Field(
        default="best", description="Among candidates, keep the largest lead, or the last as in the paper."
    )
    wait: float = Field(default=1.2, ge=0.1, le=3, description="Seconds of other motion that end a gesture.")
    still: float = Field(default=0.3, ge=0.1, le=3, description="Seconds still or out of view that end it.")


LITERAL = {
    "step": 0,
    "states": 6,
    "skips": False,
    "rounds": 10,
    "smoothing": 0,
    "copies": False,
    "feedback": True,
    "lead_share": 0,
    "lead_slack": 0,
    "check_duration": False,
    "end_point": "last",
}
"""The model as the paper has it."""
