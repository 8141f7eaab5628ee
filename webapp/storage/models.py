"""The database's tables. A change here needs a migration in `migrations/versions`.

No id is given out twice, or a page that still has an old one would change the wrong row. In SQLite that takes
AUTOINCREMENT, which a migration must ask for whenever it makes or remakes a table.
"""

import secrets
import time
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

import numpy as np
from sqlalchemy import JSON, BigInteger, Double, ForeignKey, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from spotting.track import LANDMARKS, Track
from webapp.actions.permissions import Permission


class Base(DeclarativeBase):
    # Named constraints are what lets a migration alter them in SQLite.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


class HasTrack:
    """The columns of a row that holds a track."""

    rows: Mapped[bytes] = mapped_column("track")  # five little-endian doubles a sample: t, x, y, size, hand
    landmarks: Mapped[bytes | None]  # 63 little-endian singles a sample
    sides: Mapped[bytes | None]  # a signed byte a sample: 1 for right, -1 for left, and 0 if it isn't known

    @property
    def track(self) -> Track:
        landmarks = np.frombuffer(self.landmarks, "<f4").reshape(-1, *LANDMARKS) if self.landmarks else None
        sides = np.frombuffer(self.sides, np.int8) if self.sides else None
        return Track.from_rows(np.frombuffer(self.rows, "<f8"), landmarks, sides)

    @track.setter
    def track(self, track: Track) -> None:
        self.rows = track.rows.astype("<f8").tobytes()
        self.landmarks = None if track.landmarks is None else track.landmarks.astype("<f4").tobytes()
        self.sides = None if track.sides is None else track.sides.astype(np.int8).tobytes()


def parent(table: str, **options: Any) -> Mapped[Any]:
    """Return a column that refers to a row of `table`. Deleting that row deletes this one."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True, **options)


def children(order_by: Any = False, **options: Any) -> Any:
    """Return a relationship to rows that exist only as long as they belong to this one."""
    return relationship(cascade="all, delete-orphan", passive_deletes=True, order_by=order_by, **options)


class Secret(Base):
    """The one row from which cookies and the owner's proof are derived."""

    __tablename__ = "secrets"

    value: Mapped[str] = mapped_column(primary_key=True)


def new_session_key() -> str:
    return secrets.token_hex(16)


class User(Base):
    """Someone with an account, or the one owner of a server without accounts."""

    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]  # the owner has none, until there are accounts
    session_key: Mapped[str]  # what their cookies hold; a new one signs them out everywhere
    revision: Mapped[int] = mapped_column(BigInteger, default=0)  # counts the changes to their data
    armed: Mapped[bool] = mapped_column(default=False)
    switchings: Mapped[int] = mapped_column(BigInteger, default=0)  # counts the times `armed` is set; each ends a wake
    keys_allowed: Mapped[bool] = mapped_column(default=False)
    mouse_allowed: Mapped[bool] = mapped_column(default=False)
    programs_allowed: Mapped[bool] = mapped_column(default=False)
    tokens: Mapped[list["Token"]] = children("Token.id")
    brokers: Mapped[list["SavedBroker"]] = children("SavedBroker.id")
    feed: Mapped["SavedFeed | None"] = children()
    cameras: Mapped[list["SavedCamera"]] = children("SavedCamera.id")

    def allows(self, permission: Permission) -> bool:
        return bool(getattr(self, f"{permission}_allowed"))

    def allow(self, permission: Permission, on: bool) -> None:
        setattr(self, f"{permission}_allowed", on)


class Token(Base):
    """A token that admits a program to its user's event stream. Only its digest is stored."""

    __tablename__ = "tokens"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)


class SavedBroker(Base):
    """An MQTT broker, which bindings and announcements refer to."""

    __tablename__ = "brokers"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    fields: Mapped[dict[str, Any]] = mapped_column(JSON)


class SavedCamera(Base):
    """A camera that the server watches by itself, with no page open."""

    __tablename__ = "cameras"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    name: Mapped[str]
    vocabulary: Mapped[str]  # the key of the vocabulary that it spots
    fields: Mapped[dict[str, Any]] = mapped_column(JSON)  # those of `CameraSettings`
    enabled: Mapped[bool]
    armed: Mapped[bool] = mapped_column(default=False)
    switchings: Mapped[int] = mapped_column(BigInteger, default=0)  # counts the changes of `armed`
    state: Mapped[str] = mapped_column(default="")  # how watching it goes, in words for its user
    watcher: Mapped[str] = mapped_column(default="")  # the name of the worker that watches it
    heartbeat: Mapped[int] = mapped_column(BigInteger, default=0)  # that worker counts it up to show that it is alive

    def arm(self, on: bool) -> None:
        if self.armed != on:
            self.switchings += 1
        self.armed = on


class HasSendStatus:
    """The columns of a row for which something is sent: when that was last tried, and what went wrong."""

    tried_at: Mapped[float | None] = mapped_column(Double)
    problem: Mapped[str] = mapped_column(default="")


class SavedFeed(HasSendStatus, Base):
    """Where all of a user's gestures are sent by OSC."""

    __tablename__ = "feeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    fields: Mapped[dict[str, Any]] = mapped_column(JSON)
    enabled: Mapped[bool]

    @property
    def fires(self) -> bool:
        """Whether gestures are to be sent to the feed."""
        return self.enabled


class Undoable(Base):
    """A row that deleting only marks, so that it can be restored from the bin for a while.

    A deleted row's name is free for others. So `UserData` keeps names unique, since a constraint can't.
    """

    __abstract__ = True
    NOUN: ClassVar[str]  # what messages call such a row

    id: Mapped[int] = mapped_column(primary_key=True)
    deleted_at: Mapped[float | None] = mapped_column(Double)

    @property
    def deleted(self) -> bool:
        return self.deleted_at is not None

    @deleted.setter
    def deleted(self, deleted: bool) -> None:
        self.deleted_at = time.time() if deleted else None


AnyUndoable = TypeVar("AnyUndoable", bound=Undoable)


def not_deleted(rows: Iterable[AnyUndoable]) -> list[AnyUndoable]:
    return [row for row in rows if not row.deleted]


class SavedVocabulary(Undoable):
    __tablename__ = "vocabularies"
    NOUN = "vocabulary"

    user_id: Mapped[int] = parent("users")
    uid: Mapped[str] = mapped_column(default=lambda: secrets.token_hex(6))  # names it in Home Assistant
    name: Mapped[str]
    shared: Mapped[bool] = mapped_column(default=False)  # whether everyone on the server may use it
    method: Mapped[str]
    sensitivity: Mapped[float] = mapped_column(Double)
    tracking: Mapped[dict[str, Any]] = mapped_column(JSON)
    gestures: Mapped[list["SavedGesture"]] = children("SavedGesture.id", back_populates="vocabulary")
    negatives: Mapped[list["Negative"]] = children("Negative.id", back_populates="vocabulary")


class SavedGesture(Undoable):
    __tablename__ = "gestures"
    NOUN = "gesture"

    vocabulary_id: Mapped[int] = parent("vocabularies")
    vocabulary: Mapped[SavedVocabulary] = relationship(back_populates="gestures")
    name: Mapped[str]
    sensitivity: Mapped[float] = mapped_column(Double, default=0)
    kind: Mapped[str | None]  # set only if the user has overruled what the takes say
    command: Mapped[str | None]  # what it does on Present, if the user has chosen
    side: Mapped[str | None]  # the one hand that may make it, or None for either
    takes: Mapped[list["SavedTake"]] = children("SavedTake.id", back_populates="gesture", lazy="selectin")
    supergestures: Mapped[list["Supergesture"]] = children(foreign_keys="Supergesture.gesture_id", lazy="selectin")
    bindings: Mapped[list["Binding"]] = children("Binding.id", back_populates="gesture", lazy="selectin")


class Binding(HasSendStatus, Undoable):
    """An action that a gesture fires."""

    __tablename__ = "bindings"
    NOUN = "binding"

    gesture_id: Mapped[int] = parent("gestures")
    gesture: Mapped[SavedGesture] = relationship(back_populates="bindings")
    action: Mapped[dict[str, Any]] = mapped_column(JSON)  # without the fields that its broker has
    broker_id: Mapped[int | None] = parent("brokers")
    broker: Mapped[SavedBroker | None] = relationship()
    enabled: Mapped[bool]
    report: Mapped[str] = mapped_column(default="")  # the exit status and last output of a program

    @property
    def fires(self) -> bool:
        """Whether the action is to be carried out when its gesture is made."""
        return self.enabled and not self.deleted

    @property
    def vocabulary(self) -> SavedVocabulary:
        return self.gesture.vocabulary


class Announcement(HasSendStatus, Base):
    """A vocabulary's place in Home Assistant, through one broker.

    When the vocabulary is withdrawn, the row stays without it until the broker has been told to remove the device.
    """

    __tablename__ = "announcements"

    id: Mapped[int] = mapped_column(primary_key=True)
    uid: Mapped[str]  # a copy of the vocabulary's, for when that is gone
    topics: Mapped[list[str] | None] = mapped_column(JSON)  # those at which the broker may retain a message for it
    broker_id: Mapped[int] = parent("brokers")
    broker: Mapped[SavedBroker] = relationship()
    vocabulary_id: Mapped[int | None] = mapped_column(ForeignKey("vocabularies.id", ondelete="SET NULL"), index=True)
    vocabulary: Mapped[SavedVocabulary | None] = relationship()

    @property
    def fires(self) -> bool:
        """Whether the vocabulary is still to be shown in Home Assistant."""
        return bool(self.vocabulary and not self.vocabulary.deleted)


class SavedTake(HasTrack, Undoable):
    """A take, kept raw. Everything that a spotter needs is derived from it."""

    __tablename__ = "exemplars"
    NOUN = "take"

    gesture_id: Mapped[int] = parent("gestures")
    gesture: Mapped[SavedGesture] = relationship(back_populates="takes")
    name: Mapped[str]
    enabled: Mapped[bool]
    mirrored: Mapped[bool]
    trim: Mapped[Any | None] = mapped_column(JSON)  # the times between which it is used, as [start, end]

    @property
    def vocabulary(self) -> SavedVocabulary:
        return self.gesture.vocabulary


class Negative(HasTrack, Undoable):
    """Motion that must not fire."""

    __tablename__ = "negatives"
    NOUN = "negative example"

    vocabulary_id: Mapped[int] = parent("vocabularies")
    vocabulary: Mapped[SavedVocabulary] = relationship(back_populates="negatives")


class Supergesture(Base):
    """The user's own choice of whether a gesture lies inside another."""

    __tablename__ = "supergestures"

    gesture_id: Mapped[int] = parent("gestures", primary_key=True)
    supergesture_id: Mapped[int] = parent("gestures", primary_key=True)
    listed: Mapped[bool]
    supergesture: Mapped[SavedGesture] = relationship(foreign_keys=[supergesture_id])

    @property
    def vocabulary(self) -> SavedVocabulary:
        return self.supergesture.vocabulary


class SavedRecording(HasTrack, Base):
    """A track to replay or to evaluate on. It holds positions, and no pictures."""

    __tablename__ = "recordings"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    name: Mapped[str]
    seconds: Mapped[float] = mapped_column(Double)
    labels: Mapped[list[Any]] = mapped_column(JSON)  # each is [gesture, start, end]
    talk: Mapped[bool]  # whether it is the user's ordinary movement, in which nothing should fire
    rows: Mapped[bytes] = mapped_column("track", deferred_group="track")
    landmarks: Mapped[bytes | None] = mapped_column(deferred_group="track")
    sides: Mapped[bytes | None] = mapped_column(deferred_group="track")
