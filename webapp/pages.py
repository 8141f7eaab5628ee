"""The pages. Each is a shell that its script fills from the API."""

from flask import Blueprint, render_template

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def live() -> str:
    return render_template("live.html")
