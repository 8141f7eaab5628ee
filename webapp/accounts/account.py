"""The account page: signing out, changing the password, and taking or deleting all one's data."""

import json
import tempfile
import zipfile
from typing import IO

from flask import Blueprint, abort, current_app, flash, redirect, render_template, request, send_file, session, url_for
from werkzeug import Response

from spotting.archive import namer, write_archive
from spotting.errors import InputError
from spotting.labels import Label, format_labels
from spotting.starters import STARTERS
from spotting.track_csv import format_track
from webapp.accounts import people
from webapp.accounts.sessions import admit
from webapp.context import database, reading, writing
from webapp.library import Library
from webapp.models import new_session_key

blueprint = Blueprint("account", __name__)


@blueprint.get("/account")
def page() -> str:
    return render_template("account.html")


@blueprint.post("/sign-out")
def sign_out() -> Response:
    """On every device, so that a copy of the cookie is worthless too."""
    with writing() as library:
        library.user.session_key = new_session_key()
    current_app.extensions["janitor"].sweep()  # the other workers' janitors follow within a second
    session.clear()
    return redirect("/", 303)


def change_password() -> Response:
    with reading() as library:
        user = library.user
    if not people.knows_password(user, request.form.get("password", "")):
        abort(403, "That is not your present password.")
    password_hash = people.hashed(request.form.get("new", ""))
    with writing() as library:
        people.set_password(library.user, password_hash)
        admit(library.user)
    flash("Your password is changed, and your other devices are signed out.")
    return redirect(url_for("account.page"), 303)


@blueprint.post("/account/erase")
def erase() -> Response:
    if request.form.get("confirmation", "").strip().lower() != "delete":
        raise InputError("Nothing was deleted. To delete everything, type the word delete.")
    with writing() as library:
        library.erase()
    database().drop_backups()
    flash("All your data is deleted.")
    return redirect(url_for("account.page"), 303)


@blueprint.get("/account/data.zip")
def download() -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115, since the response closes it
    with reading() as library:
        _write_everything(library, file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name="handspot-data.zip")


def _write_everything(library: Library, file: IO[bytes]) -> None:
    """An export of each vocabulary, each recording with its labels, and the names that the files stand for."""
    file_name, names = namer(), {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, name in library.names().items():
            if key not in STARTERS:
                names[path := f"vocabularies/{file_name(name)}.zip"] = name
                archive.writestr(path, write_archive(library.design(key)))
                library.session.expunge_all()  # one vocabulary in memory at a time
        for recording in library.recordings():
            stem = f"{'talk' if recording.talk else 'recordings'}/{file_name(recording.name)}"
            names[f"{stem}.csv"] = recording.name
            archive.writestr(f"{stem}.csv", format_track(recording.track))
            archive.writestr(f"{stem}.labels.csv", format_labels(map(Label._make, recording.labels)))
            library.session.expire(recording)
        account = {"user": library.user.name, "tokens": [token.name for token in library.user.tokens], "files": names}
        archive.writestr("account.json", json.dumps(account, indent=2, ensure_ascii=False))
