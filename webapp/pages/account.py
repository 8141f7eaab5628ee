"""The account page: signing out, changing the password, and taking or deleting all one's data."""

import json
import tempfile
import zipfile
from typing import IO

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, session, url_for
from werkzeug import Response

from spotting.errors import InputError
from spotting.formats.archive import namer, write_archive
from spotting.formats.labels import Label, format_labels
from spotting.formats.tracks import format_track
from spotting.vocabulary.starters import STARTERS
from webapp.accounts import people
from webapp.accounts.sessions import admit
from webapp.context import reading, services, writing
from webapp.storage.models import new_session_key
from webapp.storage.user_data import UserData

blueprint = Blueprint("account", __name__)


@blueprint.get("/account")
def page() -> str:
    return render_template("account.html")


@blueprint.post("/sign-out")
def sign_out() -> Response:
    """On every device, so that a copy of the cookie is worthless too."""
    with writing() as data:
        data.user.session_key = new_session_key()
    services().chores.sweep()  # the other workers follow within a second
    session.clear()
    return redirect("/", 303)


def change_password() -> Response:
    with reading() as data:
        user = data.user
    if not people.knows_password(user, request.form.get("password", "")):
        abort(403, "That is not your present password.")
    password_hash = people.hashed(request.form.get("new", ""))
    with writing() as data:
        people.set_password(data.user, password_hash)
        admit(data.user)
    flash("Your password is changed, and your other devices are signed out.")
    return redirect(url_for("account.page"), 303)


@blueprint.post("/account/erase")
def erase() -> Response:
    if request.form.get("confirmation", "").strip().lower() != "delete":
        raise InputError("Nothing was deleted. To delete everything, type the word delete.")
    with writing() as data:
        data.erase()
    services().database.drop_backups()
    flash("All your data is deleted.")
    return redirect(url_for("account.page"), 303)


@blueprint.get("/account/data.zip")
def download() -> Response:
    file = tempfile.TemporaryFile()  # noqa: SIM115, since the response closes it
    with reading() as data:
        _write_everything(data, file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name="handspot-data.zip")


def _write_everything(data: UserData, file: IO[bytes]) -> None:
    """An export of each vocabulary, each recording with its labels, and the names that the files stand for."""
    file_name, names = namer(), {}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for key, name in data.names().items():
            if key not in STARTERS:
                path = f"vocabularies/{file_name(name)}.zip"
                names[path] = name
                archive.writestr(path, write_archive(data.design(key)))
                data.session.expunge_all()  # one vocabulary in memory at a time
        for recording in data.recordings():
            stem = f"{'talk' if recording.talk else 'recordings'}/{file_name(recording.name)}"
            names[f"{stem}.csv"] = recording.name
            archive.writestr(f"{stem}.csv", format_track(recording.track))
            archive.writestr(f"{stem}.labels.csv", format_labels(map(Label._make, recording.labels)))
            data.session.expire(recording)
        account = {"user": data.user.name, "tokens": [token.name for token in data.user.tokens], "files": names}
        archive.writestr("account.json", json.dumps(account, indent=2, ensure_ascii=False))
