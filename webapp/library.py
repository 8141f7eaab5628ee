"""One user's vocabularies. Every query for them passes through here, so nobody reaches another's."""

import itertools
from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from spotting.errors import InputError
from spotting.starters import STARTERS, starter
from spotting.track import Track
from spotting.vocabulary import Vocabulary, check_size, clean_name, usable
from webapp.models import Exemplar, Gesture, SavedRecording, SavedVocabulary, Supergesture

MAX_RECORDINGS = 200
OWNER = 1  # the user that the first migration makes


class NotFoundError(InputError):
    pass


class Library:
    """A vocabulary's key is a starter's name, or a saved one's id."""

    def __init__(self, session: Session, user_id: int) -> None:
        self.session = session
        self.user_id = user_id

    def names(self) -> dict[str, str]:
        """Every vocabulary's name, by key."""
        saved = select(SavedVocabulary).filter_by(user_id=self.user_id).order_by(SavedVocabulary.name)
        return {name: name for name in STARTERS} | {str(v.id): v.name for v in self.session.scalars(saved)}

    def key_of(self, name: str) -> str | None:
        return next((key for key, known in self.names().items() if known == name), None)

    def load(self, key: str) -> Vocabulary:
        if key in STARTERS:
            return starter(key)
        gestures = [gesture for gesture in self.saved(key).gestures if gesture.exemplars]
        return Vocabulary(
            {g.name: {exemplar.name: exemplar.track for exemplar in g.exemplars} for g in gestures},
            {(g.name, pair.supergesture.name): pair.listed for g in gestures for pair in g.supergestures},
        )

    def saved(self, key: str) -> SavedVocabulary:
        if key in STARTERS:
            raise InputError(f"{key} is a starter vocabulary, which can't be changed; make a copy of it")
        if key not in self.names():
            raise NotFoundError("there is no such vocabulary")
        return self.session.get_one(SavedVocabulary, int(key))

    def create(self, name: str, content: Vocabulary) -> str:
        """Save a new vocabulary, and return its key."""
        name = clean_name(name)
        if self.key_of(name):
            raise InputError(f"there is already a vocabulary named {name!r}")
        gestures = {
            gesture: Gesture(name=gesture, exemplars=[Exemplar(name=n, track=t) for n, t in takes.items()])
            for gesture, takes in content.gestures.items()
        }
        for (inner, outer), listed in content.pairs.items():
            gestures[inner].supergestures.append(Supergesture(supergesture=gestures[outer], listed=listed))
        vocabulary = SavedVocabulary(user_id=self.user_id, name=name, gestures=list(gestures.values()))
        self.session.add(vocabulary)
        self.session.flush()
        return str(vocabulary.id)

    def add_take(self, key: str, gesture_name: str, track: Track) -> Exemplar:
        """Add a take to a gesture, which is made if it is new."""
        vocabulary, name = self.saved(key), clean_name(gesture_name)
        gestures = vocabulary.gestures
        gesture = next((gesture for gesture in gestures if gesture.name == name), None)
        if not gesture:
            gestures.append(gesture := Gesture(name=name))
        exemplar = Exemplar(name=free_number({e.name for e in gesture.exemplars}), track=usable(track))
        gesture.exemplars.append(exemplar)
        check_size(len(gestures), sum(len(gesture.exemplars) for gesture in gestures))
        self.session.flush()
        return exemplar

    def recordings(self) -> Sequence[SavedRecording]:
        mine = select(SavedRecording).filter_by(user_id=self.user_id)
        return self.session.scalars(mine.order_by(SavedRecording.id)).all()

    def recording(self, recording_id: int) -> SavedRecording:
        found = self.session.get(SavedRecording, recording_id)
        if not found or found.user_id != self.user_id:
            raise NotFoundError("there is no such recording")
        return found

    def add_recording(self, name: str, track: Track) -> SavedRecording:
        if not len(track.seen()):
            raise InputError("no hand is seen in this recording")
        if len(self.recordings()) >= MAX_RECORDINGS:
            raise InputError(f"you can keep {MAX_RECORDINGS} recordings; delete one first")
        recording = SavedRecording(
            user_id=self.user_id, name=clean_name(name), seconds=track.duration, labels=[], track=track
        )
        self.session.add(recording)
        self.session.flush()
        return recording


def free_number(taken: Collection[str]) -> str:
    return next(name for name in map(str, itertools.count(1)) if name not in taken)
