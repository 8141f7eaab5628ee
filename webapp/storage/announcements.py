"""A user's announcements, each of which shows a vocabulary in Home Assistant through one of their brokers."""

import time

from sqlalchemy import ColumnElement, and_, delete, select, update

from webapp.storage.models import Announcement, SavedBroker, SavedVocabulary
from webapp.storage.user_data import UserData, is_starter


def find(data: UserData, key: str) -> Announcement | None:
    """Return the row that shows a vocabulary in Home Assistant, if it is shown."""
    if is_starter(key):
        return None
    return data.session.scalar(select(Announcement).filter_by(vocabulary_id=data.saved(key).id))


def add(data: UserData, vocabulary: SavedVocabulary, broker: SavedBroker) -> None:
    """Show a vocabulary in Home Assistant, in place of any removal that the broker has yet to be told of."""
    data.session.flush()
    data.session.execute(delete(Announcement).filter_by(uid=vocabulary.uid, broker_id=broker.id))
    data.session.add(Announcement(uid=vocabulary.uid, broker=broker, vocabulary=vocabulary))


def retained_topics(data: UserData, uid: str, broker_id: int) -> list[str]:
    """Return the topics at which a broker may still retain a message for the vocabulary with this uid."""
    query = select(Announcement.topics).where(_is_this_one(data, uid, broker_id))
    return data.session.scalar(query) or []


def store_outcome(data: UserData, uid: str, broker_id: int, topics: list[str], problem: str) -> None:
    """Store how telling a broker has just gone, and the topics at which it may now retain messages."""
    statement = update(Announcement).where(_is_this_one(data, uid, broker_id))
    data.session.execute(statement.values(problem=problem, tried_at=time.time(), topics=topics))


def delete_if_withdrawn(data: UserData, uid: str, broker_id: int) -> None:
    """Delete an announcement if it has no vocabulary. Call this once its broker has removed the device."""
    is_withdrawn = Announcement.vocabulary_id.is_(None)
    data.session.execute(delete(Announcement).where(_is_this_one(data, uid, broker_id), is_withdrawn))


def _is_this_one(data: UserData, uid: str, broker_id: int) -> ColumnElement[bool]:
    own_broker = select(SavedBroker.id).filter_by(id=broker_id, user_id=data.user_id)
    return and_(Announcement.uid == uid, Announcement.broker_id.in_(own_broker))
