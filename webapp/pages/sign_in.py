"""Requires everyone to sign in, and throttles their guesses."""

import functools
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Flask, abort, make_response, redirect, render_template, request, session
from flask_limiter import Limiter, RateLimitExceeded
from flask_limiter.util import get_remote_address
from flask_login import current_user
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from werkzeug import Response

from spotting.errors import InputError
from webapp.accounts import people
from webapp.accounts.sessions import PUBLIC, set_up_sessions, sign_in_as, signed_in
from webapp.accounts.tokens import digest_of
from webapp.context import reading, services
from webapp.pages import account
from webapp.storage.database import Database

# Only failures count. A whole class may share one address.
GUESSES_FOR_A_NAME = "10 per 5 minutes"
GUESSES_FROM_AN_ADDRESS = "100 per 5 minutes"
TOO_MANY = "Too many wrong passwords. Wait five minutes, or ask whoever runs this server to reset yours."


def require_sign_in(app: Flask, database: Database, redis_url: str | None) -> None:
    """Give the app accounts: the sign-in form, the account page, CSRF protection, and limits on wrong passwords."""
    set_up_sessions(app, database, "accounts")
    app.before_request(_turn_away)
    # A page stays open for hours, and the guard has checked the request's origin already.
    app.config.update(WTF_CSRF_TIME_LIMIT=None, WTF_CSRF_SSL_STRICT=False)
    CSRFProtect(app)
    limiter = Limiter(
        get_remote_address, app=app, storage_uri=redis_url or "memory://", in_memory_fallback_enabled=True
    )
    app.extensions["guesses"] = limiter  # its decorators hold it only weakly
    throttle = functools.partial(
        limiter.shared_limit,
        scope="passwords",
        deduct_when=lambda response: response.status_code in (401, 403),
        error_message=TOO_MANY,
    )
    throttle_by_name = throttle(GUESSES_FOR_A_NAME, key_func=_throttle_key_of_name)
    throttle_by_address = throttle(GUESSES_FROM_AN_ADDRESS, key_func=get_remote_address)
    views_that_check_a_password = {
        "/sign-in": sign_in,
        "/account/password": account.change_password,
        "/account/data.zip": account.download,
    }
    for path, view in views_that_check_a_password.items():
        app.add_url_rule(path, view_func=throttle_by_name(throttle_by_address(view)), methods=["POST"])
    app.add_url_rule("/sign-in", "sign_in_page", lambda: redirect("/"))
    # A refused form leaves its path in the address bar, from where the browser may ask for it with a GET.
    for path in ["/account/password", "/account/data.zip", "/account/erase"]:
        app.add_url_rule(path, "back_to_account", _back_to_account)
    app.register_blueprint(account.blueprint)
    app.register_error_handler(RateLimitExceeded, _too_many_guesses)
    app.register_error_handler(CSRFError, _stale_form)


def _too_many_guesses(_: Exception) -> Response:
    if request.endpoint == "sign_in":
        return _form(_destination(), TOO_MANY, 429)
    field = "password" if request.endpoint == "change_password" else "own_password"
    return account.refuse(field, TOO_MANY, 429)


def _stale_form(_: Exception) -> Response:
    """Answer a request with an outdated CSRF token, as after the browser has signed in from another tab."""
    if request.endpoint == "sign_in":
        if signed_in() and _typed_name() == current_user.name:
            return redirect(_without_others_vocabulary(_destination()), 303)
        return _form(_destination(), "This form had expired. Type your password once more.", 400)
    message = "This page is from before you last signed in. Reload it, and try again."
    if request.path.startswith("/api/"):
        return make_response({"error": message}, 400)
    return make_response(render_template("error.html", message=message), 400)


def _back_to_account() -> Response:
    return redirect("/account")


def _turn_away() -> Response | None:
    """Answer a request from someone who isn't signed in with the sign-in form, or in the API with an error."""
    if request.endpoint in {*PUBLIC, "sign_in"} or signed_in():
        return None
    if request.path.startswith("/api/"):
        abort(401, "You are signed out. Reload the page to sign in.")
    destination = request.full_path.rstrip("?") if request.method == "GET" else "/"
    return _form(destination)


def _form(destination: str, problem: str = "", status: int = 401) -> Response:
    """Return the sign-in page, which leads on to `destination`."""
    name = request.form.get("name", "") if request.endpoint == "sign_in" else ""
    return make_response(render_template("sign_in.html", destination=destination, problem=problem, name=name), status)


def _destination() -> str:
    """Return the path to go to after signing in. It is the form's, unless that could lead to another site."""
    destination = request.form.get("destination", "")
    return destination if re.fullmatch(r"/(?![/\\])[!-~]*", destination) else "/"


def _typed_name() -> str:
    """Return the name in the sign-in form as names are stored, or "?" if it isn't a valid name."""
    try:
        return people.normalised_name(request.form.get("name", ""))
    except InputError:
        return "?"


def _throttle_key_of_name() -> str:
    """Return the key under which wrong guesses at one user's password are counted.

    It includes a digest of the password's hash, so that a new password starts the count anew.
    """
    name = _typed_name() if request.endpoint == "sign_in" else current_user.name
    with services().database.reading() as reader:
        user = people.find(reader, name)
    password_hash = user.password_hash if user and user.password_hash else ""
    return f"name:{name}:{digest_of(password_hash)[:16]}"


def sign_in() -> Response:
    """Check the submitted name and password, and sign the user in with their actions disarmed."""
    destination = _destination()
    with services().database.reading() as reader:
        user = people.find(reader, _typed_name())
    if not people.check_password(user, request.form.get("password", "")) or not user:
        return _form(destination, "That name and password don't match.")
    session.clear()
    sign_in_as(user)
    if services().switch.is_armed(user, None):
        services().switch.disarm(user.id)
    return redirect(_without_others_vocabulary(destination), 303)


def _without_others_vocabulary(destination: str) -> str:
    """Return the address without any vocabulary that this user lacks, such as one that the last user left open."""
    address = urlsplit(destination)
    with reading() as data:
        names = set(data.names().values())
    query = [(name, value) for name, value in parse_qsl(address.query) if name != "vocabulary" or value in names]
    return address._replace(query=urlencode(query)).geturl()
