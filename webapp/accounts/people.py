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

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1000
_hashing = threading.Semaphore(2)  # limits the hashes under way, since scrypt takes 32 MB for each


def normalised_name(name: str) -> str:
    """Return a user's name as it is stored and compared, regardless of case."""
    return clean_name(name).casefold()


def everyone(session: Session) -> Sequence[User]:
    """Return the users who can sign in, in order of name."""
    return session.scalars(select(User).where(User.password_hash.is_not(None)).order_by(User.name)).all()


def find(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.name == normalised_name(name), User.password_hash.is_not(None)))


def named(session: Session, name: str) -> User:
    """Return the user with this name, or raise InputError."""
    user = find(session, name)
    if not user:
        raise InputError(f"there is no user named {name!r}")
    return user


def add(session: Session, name: str, password_hash: str) -> User:
    """Add an account. The first takes over the owner's row, with all that was saved before there were accounts."""
    if find(session, name):
        raise InputError(f"there is already a user named {name!r}")
    user = User() if everyone(session) else session.get_one(User, OWNER)
    user.name = normalised_name(name)
    set_password(user, password_hash)
    session.add(user)
    session.flush()
    return user


def set_password(user: User, password_hash: str | None) -> None:
    """Set or remove a user's password, and sign them out everywhere."""
    user.password_hash = password_hash
    user.session_key = new_session_key()


def sign_everyone_out(session: Session) -> None:
    for user in session.scalars(select(User)):
        user.session_key = new_session_key()


def remove(session: Session, user: User) -> None:
    """Delete an account with all its data."""
    UserData(session, user.id).erase()
    if user.id == OWNER:  # its row is still needed whenever the server runs without accounts
        user.name = ""
        set_password(user, None)
    else:
        session.delete(user)


def hash_password(password: str) -> str:
    """Return the hash of a new password. Raise InputError if the password is too short or too long."""
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise InputError(f"a password needs {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters")
    with _hashing:
        return generate_password_hash(unicodedata.normalize("NFKC", password))


def check_password(user: User | None, password: str) -> bool:
    """Return whether the password is the user's. It takes as long without a user, so timing gives no names away."""
    expected = user.password_hash if user and user.password_hash else _dummy_hash()
    with _hashing:
        return check_password_hash(expected, unicodedata.normalize("NFKC", password))


@functools.cache
def _dummy_hash() -> str:
    """Return the hash of a password that nobody knows."""
    return hash_password(new_session_key())
