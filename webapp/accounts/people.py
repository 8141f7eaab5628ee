"""Adds, checks and removes the people who may sign in."""

import functools
import threading
import unicodedata
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from spotting.errors import InputError
from spotting.vocabulary import clean_name
from webapp.storage.models import User, new_session_key
from webapp.storage.user_data import OWNER, UserData

PASSWORD_LENGTHS = 8, 1000
_hashing = threading.Semaphore(2)  # scrypt takes 32 MB each time


def folded(name: str) -> str:
    return clean_name(name).casefold()


def everyone(session: Session) -> Sequence[User]:
    return session.scalars(select(User).where(User.password_hash.is_not(None)).order_by(User.name)).all()


def find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name == folded(name), User.password_hash.is_not(None)))


def named(session: Session, name: str) -> User:
    if not (user := find(session, name)):
        raise InputError(f"there is no user named {name!r}")
    return user


def add(session: Session, name: str, password_hash: str) -> User:
    """The first account is the owner's, with all that was saved before there were accounts."""
    if find(session, name):
        raise InputError(f"there is already a user named {name!r}")
    user = User() if everyone(session) else session.get_one(User, OWNER)
    user.name = folded(name)
    set_password(user, password_hash)
    session.add(user)
    session.flush()
    return user


def set_password(user: User, password_hash: str | None) -> None:
    """Signs them out everywhere."""
    user.password_hash = password_hash
    user.session_key = new_session_key()


def sign_everyone_out(session: Session) -> None:
    for user in session.scalars(select(User)):
        user.session_key = new_session_key()


def remove(session: Session, user: User) -> None:
    UserData(session, user.id).erase()
    if user.id == OWNER:  # its row is still needed whenever the server runs without accounts
        user.name = ""
        set_password(user, None)
    else:
        session.delete(user)


def hashed(password: str) -> str:
    if not PASSWORD_LENGTHS[0] <= len(password) <= PASSWORD_LENGTHS[1]:
        raise InputError("a password needs {} to {} characters".format(*PASSWORD_LENGTHS))
    with _hashing:
        return generate_password_hash(unicodedata.normalize("NFKC", password))


def knows_password(user: User | None, password: str) -> bool:
    """Takes as long for a name that nobody has."""
    expected = (user and user.password_hash) or _nobodys()
    with _hashing:
        return check_password_hash(expected, unicodedata.normalize("NFKC", password))


@functools.cache
def _nobodys() -> str:
    return hashed(new_session_key())
