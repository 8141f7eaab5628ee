"""The database's tables. A change here needs a migration in `migrations/versions`."""

from typing import Any

import numpy as np
from sqlalchemy import JSON, Dialect, Double, ForeignKey, LargeBinary, MetaData, TypeDecorator, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from spotting.track import Sample, Track


class TrackBytes(TypeDecorator[Track]):
    """A track as rows of five little-endian doubles: t, x, y, size, hand."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Track | None, dialect: Dialect) -> bytes | None:
        return None if value is None else value.rows.astype("<f8").tobytes()

    def process_result_value(self, value: Any, dialect: Dialect) -> Track | None:
        return None if value is None else Track(np.frombuffer(value, "<f8").reshape(-1, len(Sample._fields)))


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
    type_annotation_map = {Track: TrackBytes}  # noqa: RUF012


def parent(table: str, **options: Any) -> Mapped[int]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True, **options)


def children(order_by: Any = False, **options: Any) -> Any:
    return relationship(cascade="all, delete-orphan", passive_deletes=True, order_by=order_by, **options)


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)


class SavedVocabulary(Base):
    __tablename__ = "vocabularies"
    __table_args__ = (UniqueConstraint("user_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    name: Mapped[str]
    gestures: Mapped[list["Gesture"]] = children("Gesture.id")


class Gesture(Base):
    __tablename__ = "gestures"
    __table_args__ = (UniqueConstraint("vocabulary_id", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    vocabulary_id: Mapped[int] = parent("vocabularies")
    name: Mapped[str]
    exemplars: Mapped[list["Exemplar"]] = children("Exemplar.id", lazy="selectin")
    supergestures: Mapped[list["Supergesture"]] = children(foreign_keys="Supergesture.gesture_id", lazy="selectin")


class Exemplar(Base):
    """A take, kept raw. Everything that a spotter needs is derived from it."""

    __tablename__ = "exemplars"

    id: Mapped[int] = mapped_column(primary_key=True)
    gesture_id: Mapped[int] = parent("gestures")
    name: Mapped[str]
    track: Mapped[Track]


class Supergesture(Base):
    """The user's word on whether a gesture lies inside another."""

    __tablename__ = "supergestures"

    gesture_id: Mapped[int] = parent("gestures", primary_key=True)
    supergesture_id: Mapped[int] = parent("gestures", primary_key=True)
    listed: Mapped[bool]
    supergesture: Mapped[Gesture] = relationship(foreign_keys=[supergesture_id])


class SavedRecording(Base):
    """A track to replay or to evaluate on. It holds positions, and no pictures."""

    __tablename__ = "recordings"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = parent("users")
    name: Mapped[str]
    seconds: Mapped[float] = mapped_column(Double)
    labels: Mapped[list[Any]] = mapped_column(JSON)  # of [gesture, start, end]
    track: Mapped[Track] = mapped_column(deferred=True)
