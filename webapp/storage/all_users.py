"""The queries that a server makes across all its users. Those for one user's data are in `user_data.py`."""

from collections.abc import Collection

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from webapp.storage.models import Announcement, SavedBroker, SavedCamera, SavedVocabulary, Token, User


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


def find_token(session: Session, digest: str) -> Token | None:
    return session.scalar(select(Token).filter_by(digest=digest))


def is_uid_taken(session: Session, uid: str) -> bool:
    """Return whether any user's vocabulary has this uid."""
    return session.scalar(select(SavedVocabulary.id).filter_by(uid=uid).limit(1)) is not None


def enabled_cameras(session: Session) -> dict[int, SavedCamera]:
    """Return the saved cameras that are switched on, by their ids."""
    return {camera.id: camera for camera in session.scalars(select(SavedCamera).filter_by(enabled=True))}


def claim_camera(session: Session, camera: SavedCamera, watcher: str) -> bool:
    """Put a worker's name in the camera's row and count up its heartbeat. Return whether that has worked.

    It fails if another worker has done the same since the row was read.
    """
    unchanged = update(SavedCamera).filter_by(id=camera.id, heartbeat=camera.heartbeat)
    claim = unchanged.values(watcher=watcher, heartbeat=camera.heartbeat + 1).returning(SavedCamera.id)
    return session.scalar(claim) is not None


def release_camera(session: Session, camera_id: int, watcher: str) -> None:
    """Take a worker's name out of the camera's row, unless another's is there by now."""
    claimed = update(SavedCamera).filter_by(id=camera_id, watcher=watcher)
    session.execute(claimed.values(watcher="", state=""))
