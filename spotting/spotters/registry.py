"""The spotters, by the names that users know them by."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from pydantic import ValidationError

from spotting.errors import InputError, first_fault_line
from spotting.spotters.base import HandSpotter, Settings, Spotter
from spotting.spotters.cdp.settings import PAPER_CDP, PAPER_CDPP, PAPER_CDPPS, CdppSettings, CdppsSettings, CdpSettings
from spotting.spotters.cdp.spotter import CdpSpotter
from spotting.spotters.every_hand import EveryHand
from spotting.spotters.hmm.settings import PAPER_HMM, HmmSettings
from spotting.spotters.hmm.spotter import HmmSpotter
from spotting.spotters.own import OwnSpotter, defaults_of, import_class, settings_of
from spotting.spotters.shape.spotter import ShapeSpotter
from spotting.vocabulary import Vocabulary, check_takes


@dataclass(frozen=True)
class Method:
    """An entry of the registry: how a method is described, set up and made."""

    title: str
    settings: type[Settings]
    make: Callable[[Vocabulary, Any], HandSpotter]
    sweep: tuple[str, Sequence[float]] | None  # the setting that errors are plotted against, and its values
    presets: Mapping[str, Mapping[str, object]] = field(default_factory=dict)

    def uses_setting(self, setting: str) -> bool:
        """Return whether a setting has any effect on this method."""
        if setting == "sensitivity" and self.sweep is None:
            return False  # every method accepts a sensitivity, but a researcher's class may have no use for it
        return setting in self.settings.model_fields


# The values for `Method.sweep`.
SENSITIVITIES = "sensitivity", [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1]
THRESHOLDS = "threshold", [0.02, 0.03, 0.04, 0.05, 0.065, 0.08, 0.1, 0.13]
P_TMS = "p_tm", [0.99999, 0.999, 0.9, 0.1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10]  # as in Lee and Kim's Figure 6

METHODS = {
    "shape": Method("poses, motions and strokes", Settings, ShapeSpotter, SENSITIVITIES),
    "cdp": Method("continuous DP", CdpSettings, CdpSpotter, THRESHOLDS, {"paper": PAPER_CDP}),
    "cdpp": Method("with pruning", CdppSettings, CdpSpotter, THRESHOLDS, {"paper": PAPER_CDPP}),
    "cdpps": Method("with pruning and subgestures", CdppsSettings, CdpSpotter, THRESHOLDS, {"paper": PAPER_CDPPS}),
    "hmm": Method("the threshold model", HmmSettings, HmmSpotter, P_TMS, {"paper": PAPER_HMM}),
}
if TYPE_CHECKING:
    MethodName = str
else:
    MethodName = Literal[*METHODS]


def make_spotter(
    vocabulary: Vocabulary,
    method: str | type = "shape",
    settings: Mapping[str, object] | None = None,
    preset: str | None = None,
) -> Spotter:
    """Return a spotter for the vocabulary. Its models are derived here, so there is nothing to train.

    `method` may name a module to import, so one that comes from a page or a file must first pass as a MethodName.
    """
    chosen = find_method(method)
    name = name_of(method)
    check_takes(vocabulary)
    if preset is not None and not (isinstance(preset, str) and preset in chosen.presets):
        with_presets = ", ".join(other for other in METHODS if METHODS[other].presets)
        raise InputError(f"{name} has no preset {preset!r}; the methods {with_presets} have 'paper'")
    if not isinstance(settings, Mapping | None):
        raise InputError(f"{name}: the settings must be a dict")
    values = dict(chosen.presets[preset]) if preset else {}
    values.update(settings or {})
    try:
        valid_settings = chosen.settings.model_validate(values)
    except ValidationError as error:
        raise InputError(f"{name}: {first_fault_line(error)}") from error
    return EveryHand(vocabulary, lambda side_vocabulary: chosen.make(side_vocabulary, valid_settings))


def find_method(method: str | type) -> Method:
    """Return the built-in method of this name, or one for a researcher's class, which may be named as module:Class."""
    if isinstance(method, str) and ":" in method:
        method = import_class(method)
    if isinstance(method, type):
        settings = settings_of(method)
        sweep = SENSITIVITIES if "sensitivity" in defaults_of(method) else None
        return Method(method.__name__, settings, functools.partial(OwnSpotter, method), sweep)
    if not isinstance(method, str) or method not in METHODS:
        raise InputError(f"there is no method {method!r}; choose from {', '.join(METHODS)}, or give module:Class")
    return METHODS[method]


def name_of(method: str | type) -> str:
    return method.__name__ if isinstance(method, type) else method
