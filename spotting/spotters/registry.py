"""The spotters, by the names that users know them by."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError

from spotting.errors import InputError, first_problem
from spotting.spotters.base import Settings, Spotter
from spotting.spotters.cdp.settings import CdppSettings, CdppsSettings, CdpSettings
from spotting.spotters.cdp.spotter import CdpSpotter
from spotting.spotters.hmm.settings import LITERAL, HmmSettings
from spotting.spotters.hmm.spotter import HmmSpotter
from spotting.spotters.shape.spotter import ShapeSpotter
from spotting.vocabulary import Vocabulary, check_takes


@dataclass(frozen=True)
class Method:
    title: str
    settings: type[Settings]
    make: Callable[[Vocabulary, Any], Spotter]
    sweep: tuple[str, Sequence[float]]  # the setting that errors are plotted against, and its values
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)


SENSITIVITIES = "sensitivity", [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]
THRESHOLDS = "threshold", [0.02, 0.03, 0.04, 0.05, 0.065, 0.08, 0.1, 0.13]
P_TMS = "p_tm", [0.99999, 0.999, 0.9, 0.1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10]  # as in Lee and Kim's Figure 6

METHODS = {
    "shape": Method("any place, size and speed", Settings, ShapeSpotter, SENSITIVITIES),
    "cdp": Method("continuous DP", CdpSettings, CdpSpotter, THRESHOLDS),
    "cdpp": Method("with pruning", CdppSettings, CdpSpotter, THRESHOLDS),
    "cdpps": Method("with pruning and subgestures", CdppsSettings, CdpSpotter, THRESHOLDS),
    "hmm": Method("the threshold model", HmmSettings, HmmSpotter, P_TMS, {"As in the paper": LITERAL}),
}
if TYPE_CHECKING:
    MethodName = str
else:
    MethodName = Literal[*METHODS]


def make_spotter(
    vocabulary: Vocabulary, method: str = "shape", settings: Mapping[str, object] | None = None
) -> Spotter:
    """A spotter for the vocabulary. Its models are derived here, so there is nothing to train."""
    chosen = find_method(method)
    check_takes(vocabulary)
    try:
        valid = chosen.settings.model_validate(settings or {})
    except ValidationError as error:
        raise InputError(f"{method}: {first_problem(error)}") from error
    return chosen.make(vocabulary, valid)


def find_method(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]
