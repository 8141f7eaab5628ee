"""The parameters of `hmm`. The paper trained on 200 takes of a gesture; the defaults make do with three."""

from typing import Literal

from pydantic import Field

from spotting.spotters.base import Settings

USUAL_P_TM = 0.1  # the default p(TM), at which the takes' own leads are always measured


class HmmSettings(Settings, frozen=True):
    p_tm: float = Field(
        default=USUAL_P_TM,
        gt=0,
        lt=1,
        title="p(TM)",
        description="This is the probability of entering the threshold model.",
    )
    step: float = Field(
        default=0.055,
        ge=0,
        le=0.3,
        description="The hand travels this many gesture diagonals for each code. At 0, each frame gives a code.",
    )
    states: int = Field(default=32, ge=2, le=48, description="A model has at most this many states.")
    skips: bool = Field(default=True, description="A model may skip a state.")
    rounds: int = Field(default=1, ge=0, le=20, description="Training takes this many rounds of Baum-Welch.")
    prior: float = Field(
        default=2,
        ge=0,
        le=10,
        description="In each round, the first cut of the takes into equal segments keeps this weight.",
    )
    smoothing: float = Field(
        default=15,
        ge=0,
        le=45,
        description="Each emission is spread over the directions within about this many degrees.",
    )
    copies: bool = Field(default=True, description="Also train on turned, stretched and scaled copies.")
    forms: bool = Field(default=True, description="Give each form of a gesture a model of its own.")
    floors: bool = Field(default=True, description="Keep every emission and transition above a least probability.")
    pay_p_tm: bool = Field(
        default=True, title="Pay p(TM)", description="A lead is measured over a threshold model that is entered anew."
    )
    feedback: bool = Field(default=False, description="A gesture's end leads back to the start state.")
    lead_share: float = Field(
        default=0.62,
        ge=0,
        le=1,
        description="A gesture fires at this share of the lead that its takes have over the threshold model.",
    )
    lead_slack: float = Field(
        default=5.2, ge=0, le=15, description="The lead that a gesture needs is lowered by this much."
    )
    slowing: float = Field(
        default=10, ge=0, le=15, description="A gesture loses this much lead if the hand doesn't slow at its end."
    )
    check_duration: bool = Field(default=True, description="Refuse what is far quicker or slower than taught.")
    end_point: Literal["best", "last"] = Field(
        default="best", description="Among candidates, keep the largest lead, or the last as in the paper."
    )
    wait: float = Field(
        default=1.2, ge=0.1, le=3, description="A gesture has ended after this many seconds of other motion."
    )
    still: float = Field(
        default=0.3,
        ge=0.1,
        le=3,
        description="A gesture has ended once the hand is still or out of view for this many seconds.",
    )


# The preset that follows the paper.
PAPER_HMM = {
    "step": 0,
    "states": 5,
    "skips": False,
    "rounds": 10,
    "prior": 0,
    "smoothing": 0,
    "copies": False,
    "forms": False,
    "floors": False,
    "pay_p_tm": False,
    "feedback": True,
    "lead_share": 0,
    "lead_slack": 0,
    "slowing": 0,
    "check_duration": False,
    "end_point": "last",
}
