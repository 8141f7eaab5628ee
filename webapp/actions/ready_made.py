"""Vocabularies that come with their bindings."""

from dataclasses import dataclass

from spotting.design import Design
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from webapp.actions.action import Action
from webapp.actions.keys import Keys
from webapp.actions.mouse import Click, Scroll, Steer
from webapp.actions.permissions import Permission


@dataclass(frozen=True)
class ReadyMade:
    """A set-up that makes a vocabulary and its bindings in one step."""

    title: str
    about: str
    afterwards: str  # what is left for the user to do, once gestures fire
    bindings: dict[str, tuple[str, Action]]  # for each gesture, the starter that it comes from, and its action

    @property
    def permission(self) -> Permission:
        """The permission that the set-up's actions need."""
        return next(action.PERMISSION for _, action in self.bindings.values() if action.PERMISSION)

    def action(self, gesture: str) -> Action:
        _, action = self.bindings[gesture]
        return action

    def design(self) -> Design:
        gestures = {name: starter(source).gestures[name] for name, (source, _) in self.bindings.items()}
        return Design.of(Vocabulary(gestures))


THUMBS_SCROLL: dict[str, tuple[str, Action]] = {
    "thumbs_down": ("poses", Scroll(kind="scroll", way="down", notches=1, when="held", every=0.25)),
    "thumbs_up": ("poses", Scroll(kind="scroll", way="up", notches=1, when="held", every=0.25)),
}
READY_MADE = {
    "slides": ReadyMade(
        "Slides in any program",
        "Draw > and < to turn PowerPoint, Keynote, Impress or Google Slides.",
        "Start your slide show, and leave it in front.",
        {
            "next": ("slides", Keys(kind="keys", keys="right")),
            "previous": ("slides", Keys(kind="keys", keys="left")),
            "first": ("slides", Keys(kind="keys", keys="home")),
            "last": ("slides", Keys(kind="keys", keys="end")),
        },
    ),
    "media": ReadyMade(
        "Media remote",
        "Play, pause, skip and set the volume, with poses and swipes.",
        "Play something.",
        {
            "peace": ("poses", Keys(kind="keys", keys="media_play_pause")),
            "swipe_right": ("swipes", Keys(kind="keys", keys="media_next")),
            "swipe_left": ("swipes", Keys(kind="keys", keys="media_previous")),
            "thumbs_up": ("poses", Keys(kind="keys", keys="media_volume_up", when="held")),
            "thumbs_down": ("poses", Keys(kind="keys", keys="media_volume_down", when="held")),
        },
    ),
    "scroll": ReadyMade(
        "Scroll and read",
        "Scroll a recipe or a score with your thumb, or pinch the page and pull it.",
        "Leave the pointer over what you read. Hold a thumb down or up, or hold a pinch and then pull.",
        THUMBS_SCROLL | {"ok": ("poses", Steer(kind="pointer", does="scroll"))},
    ),
    "mouse": ReadyMade(
        "Air mouse",
        "Move the pointer with an open hand, and pinch to click or drag.",
        "Hold an open hand still, and then move it. Pinch to click or drag, and make a fist to let go of the pointer.",
        {
            "open_palm": ("poses", Steer(kind="pointer", does="move", pinch=True)),
            "peace": ("poses", Click(kind="click", button="right")),
            **THUMBS_SCROLL,
        },
    ),
}
