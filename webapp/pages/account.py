"""The account page: signing out, changing the password, and downloading or deleting all one's data."""

from flask import Blueprint, flash, make_response, redirect, render_template, request, session, url_for
from werkzeug import Response

from spotting.errors import InputError
from webapp.accounts import people
from webapp.accounts.sessions import sign_in_as
from webapp.context import reading, services, writing
from webapp.scheduling import download_response
from webapp.storage.models import new_session_key

blueprint = Blueprint("account", __name__)


@blueprint.get("/account")
def page() -> str:
    return render_template("account.html", problems={})


def refuse(field: str, problem: str, status: int) -> Response:
    """Return the account page, with a problem beside one of its forms' fields."""
    return make_response(render_template("account.html", problems={field: problem}), status)


@blueprint.post("/sign-out")
def sign_out() -> Response:
    """Sign the user out on every device, so that a copy of the cookie is worthless too."""
    with writing() as data:
        data.user.session_key = new_session_key()
    services().periodic_tasks.sweep()  # closes their sockets here; the other workers follow within a second
    session.clear()
    response = redirect("/", 303)
    response.headers["Clear-Site-Data"] = '"storage"'  # forgets the open PDF, and that the camera was on
    return response


def change_password() -> Response:
    if not _knows_password("password"):
        return refuse("password", "That is not your present password.", 403)
    try:
        password_hash = people.hash_password(request.form.get("new", ""))
    except InputError as error:
        return refuse("new", f"{str(error).capitalize()}.", 422)
    with writing() as data:
        people.set_password(data.user, password_hash)
        sign_in_as(data.user)
    services().database.purge(data.user_id)
    flash("Your password is changed, and your other devices are signed out.")
    return redirect(url_for("account.page"), 303)


@blueprint.post("/account/erase")
def erase() -> Response:
    if request.form.get("confirmation", "").strip().lower() != "delete":
        return refuse("confirmation", "Nothing was deleted. To delete everything, type the word delete.", 422)
    with writing() as data:
        data.erase()
    services().database.purge(data.user_id)
    flash("All your data is deleted.")
    return redirect(url_for("account.page"), 303)


def download() -> Response:
    """Send all of the user's data. It holds their secrets, so this asks for the password as well as the cookie."""
    if not _knows_password("own_password"):
        return refuse("own_password", "That is not your password.", 403)
    return download_response()


def _knows_password(field: str) -> bool:
    """Return whether this field of the submitted form holds the current user's password."""
    with reading() as data:
        user = data.user
    return people.check_password(user, request.form.get(field, ""))
