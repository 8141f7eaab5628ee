"""What a trigger must know of a vocabulary's bindings, so that it needs no database while frames come."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from spotting.spotters.snapshot import Legend
from webapp.actions.action import Action
from webapp.actions.holds import Hold, Steering
from webapp.actions.mouse import Click
from webapp.live.sequences import Names


@dataclass(frozen=True)
class Wiring:
    vocabulary: str = ""  # the vocabulary's key, or "" if it isn't saved
    poses: Collection[str] = ()  # the gestures that can be held
    holds: dict[Names, set[Hold]] = field(default_factory=dict)  # by a pose, or by a sequence that ends with one
    sequences: dict[Names, float] = field(default_factory=dict)  # the most seconds between the gestures of each
    clicking: set[str] = field(default_factory=set)  # the gestures that press a button of the mouse
    unsaved_name: str = ""  # the vocabulary's name, if it isn't saved


def wiring_of(key: str, bound: Iterable[tuple[str, Action]], legend: Legend) -> Wiring:
    """Return a vocabulary's wiring. `bound` has each binding that is switched on, as its gesture and its action."""
    wiring = Wiring(key, legend.poses)
    for gesture, action in bound:
        names = (*action.after, gesture)
        if action.after:
            wiring.sequences[names] = max(action.within, wiring.sequences.get(names, 0))
        if action.hold and gesture in legend.poses:
            wiring.holds.setdefault(names, set()).add(action.hold)
        drags = isinstance(action.hold, Steering) and action.hold.does == "drag"
        if isinstance(action, Click) or drags:
            wiring.clicking.add(gesture)
    return wiring
