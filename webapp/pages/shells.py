"""The pages. They share one shell, which their script fills from the API, so the camera runs on between them."""

from typing import get_args

from flask import Blueprint, render_template

from spotting.spotters.registry import METHODS
from spotting.tracking import TrackerName

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
@blueprint.get("/<any(studio, actions, present, inspect, evaluate):_page>")
def shell(_page: str = "") -> str:
    return render_template("shell.html", methods=list(METHODS), trackers=get_args(TrackerName))


@blueprint.get("/present/presenter")
def presenter() -> str:
    return render_template("presenter.html")
