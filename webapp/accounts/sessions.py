"""The cookie that admits pages, the API and the socket."""

from dataclasses import dataclass
from typing import Any

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from flask_login import LoginManager, UserMixin, current_user, login_user
from itsdangerous import TimestampSigner, URLSafeTimedSerializer
from sqlalchemy import select

from spotting.errors import InputError
from webapp.storage.database import Database
from webapp.storage.models import User

EVENT_STREAM = "server_sent.events"  # the endpoint that asks for a token instead of the cookie
STATIC_FILE = "static.file"
PUBLIC = {STATIC_FILE, "health", EVENT_STREAM}  # the endpoints that need no cookie


@dataclass
class Account(UserMixin):  # type: ignore[misc]
    """The signed-in user, as Flask-Login's `current_user` has them."""

    id: int
    name: str
    session_key: str

    def get_id(self) -> str:
        """Return what the cookie holds. That is the session key, so that a new one signs the user out everywhere."""
        return self.session_key


class _Cookies(SecureCookieSessionInterface):
    """Flask's session cookies, but marked Secure whenever the request is, and signed by `_Signer`."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if request.endpoint != STATIC_FILE:  # a proxy may keep those answers, and give them to others
            super().save_session(app, session, response)

    def get_signing_serializer(self, app: Flask) -> URLSafeTimedSerializer | None:
        serializer = super().get_signing_serializer(app)
        if serializer:
            serializer.signer = _Signer
        return serializer


class _Signer(TimestampSigner):
    """Accepts a cookie that is dated in the future, which means only that the clock has been set back since."""

    def unsign(self, signed_value: Any, max_age: int | None = None, return_timestamp: Any = False) -> Any:
        _, signed_at = super().unsign(signed_value, return_timestamp=True)
        is_ahead = signed_at.timestamp() > self.get_timestamp()
        return super().unsign(signed_value, None if is_ahead else max_age, return_timestamp)


def set_up_sessions(app: Flask, database: Database, kind: str) -> None:
    """Give the app its session cookie. `kind` is "owner" or "accounts"; one's cookies mean nothing to the other."""

    def load(session_key: str) -> Account | None:
        with database.reading() as session:
            user = session.scalar(select(User).filter_by(session_key=session_key))
            return Account(user.id, user.name, user.session_key) if user else None

    app.secret_key = database.derived_secret(f"{kind} cookie")
    app.session_interface = _Cookies()
    # Browsers share cookies between ports, so servers with different data need different names.
    name = f"handspot-{database.derived_secret(f'{kind} name')[:8]}"
    app.config.update(SESSION_COOKIE_NAME=name, SESSION_COOKIE_SAMESITE="Lax", SESSION_PROTECTION=None)
    LoginManager(app).user_loader(load)


def sign_in_as(user: User) -> None:
    login_user(Account(user.id, user.name, user.session_key))


def signed_in() -> bool:
    return bool(current_user.is_authenticated)


def user_id() -> int:
    """Return the id of the current request's user, or raise InputError if nobody is signed in."""
    if not signed_in():
        raise InputError("you have been signed out")
    return int(current_user.id)
