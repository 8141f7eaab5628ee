"""The queries that a server makes across all its users. Those for one user's data are in `user_data.py`."""

from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from webapp.storage.models import Announcement, SavedBroker, Token, User


def users_by_id(session: Session, user_ids: Collection[int]) -> dict[int, User]:
    return {user.id: user for user in session.scalars(select(User).where(User.id.in_(user_ids)))}


def token_digests(session: Session, user_ids: Collection[int]) -> set[str]:
    """Return the digests of all the tokens that these users have."""
    return set(session.scalars(select(Token.digest).where(Token.user_id.in_(user_ids))))


def announcements(session: Session, only_user_id: int | None) -> list[tuple[Announcement, User]]:
    """Return each announcement to Home Assistant with its user: everyone's, unless a user is given."""
    query = select(Announcement, User).select_from(Announcement).join(SavedBroker).join(User)
    if only_user_id is not None:
        query = query.where(User.id == only_user_id)
    return [(announcement, user) for announcement, user in session.execute(query)]


def disarm_everyone(session: Session) -> None:
    session.execute(update(User).filter_by(armed=True).values(armed=False, switchings=User.switchings + 1))
