"""The cookie that admits pages, the API and the socket."""

import hashlib
import hmac
from dataclasses import dataclass

import flask
from flask import Flask, current_app, request
from flask.sessions import SecureCookieSessionInterface
from flask_login import LoginManager, UserMixin, current_user, login_user
from sqlalchemy import select

from spotting.errors import InputError
from webapp.storage.database import Database
from webapp.storage.models import Secret, User

PUBLIC = {"static", "health"}  # endpoints


@dataclass
class Account(UserMixin):  # type: ignore[misc]
    id: int
    name: str
    session_key: str

    def get_id(self) -> str:
        """What the cookie holds. So a new session key signs the user out everywhere."""
        return self.session_key


class _Cookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def derived(database: Database, purpose: str) -> str:
    """A secret that lasts, so that an open page outlives a restart."""
    with database.reading() as session:
        secret = session.scalars(select(Secret.value)).one()
    return hmac.new(secret.encode(), purpose.encode(), hashlib.sha256).hexdigest()


def keep_sessions(app: Flask, database: Database, kind: str) -> None:
    """Cookies of one `kind` mean nothing to a server of another."""

    def load(session_key: str) -> Account | None:
        with database.reading() as session:
            user = session.scalar(select(User).filter_by(session_key=session_key))
            return Account(user.id, user.name, user.session_key) if user else None

    app.secret_key, app.session_interface = derived(database, f"{kind} cookie"), _Cookies()
    # Browsers share cookies between ports, so servers with different data need different names.
    name = f"handspot-{derived(database, f'{kind} name')[:8]}"
    app.config.update(SESSION_COOKIE_NAME=name, SESSION_COOKIE_SAMESITE="Lax", SESSION_PROTECTION=None)
    LoginManager(app).user_loader(load)


def admit(user: User) -> None:
    login_user(Account(user.id, user.name, user.session_key))


def cookie() -> str:
    """Of the current session, as a browser would send it."""
    signer = _Cookies().get_signing_serializer(current_app)
    assert signer
    return f"{current_app.config['SESSION_COOKIE_NAME']}={signer.dumps(dict(flask.session))}"


def signed_in() -> bool:
    return bool(current_user.is_authenticated)


def user_id() -> int:
    if not signed_in():
        raise InputError("you have been signed out")
    return int(current_user.id)
