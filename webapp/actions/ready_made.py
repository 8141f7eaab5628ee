"""Vocabularies that come with their bindings."""

from dataclasses import dataclass

from spotting.design import Design
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from webapp.actions.keys import Keys


@dataclass(frozen=True)
class ReadyMade:
    title: str
    about: str
    afterwards: str  # what is left for the user to do, once gestures fire
    keys: dict[str, tuple[str, str]]  # for each gesture, the starter that it comes from and the key that it presses
    repeating: tuple[str, ...] = ()  # the gestures that press it again while they are held

    def action(self, gesture: str) -> Keys:
        return Keys(kind="keys", keys=self.keys[gesture][1], when="held" if gesture in self.repeating else "once")

    def design(self) -> Design:
        return Design.of(Vocabulary({name: starter(source).gestures[name] for name, (source, _) in self.keys.items()}))


READY_MADE = {
    "slides": ReadyMade(
        "Slides in any program",
        "Draw > and < to turn PowerPoint, Keynote, Impress or Google Slides.",
        "Start your slide show, and leave it in front.",
        {
            "next": ("slides", "right"),
            "previous": ("slides", "left"),
            "first": ("slides", "home"),
            "last": ("slides", "end"),
        },
    ),
    "media": ReadyMade(
        "Media remote",
        "Play, pause, skip and set the volume, with poses and swipes.",
        "Play something.",
        {
            "peace": ("poses", "media_play_pause"),
            "swipe_right": ("swipes", "media_next"),
            "swipe_left": ("swipes", "media_previous"),
            "thumbs_up": ("poses", "media_volume_up"),
            "thumbs_down": ("poses", "media_volume_down"),
        },
        repeating=("thumbs_up", "thumbs_down"),
    ),
}
