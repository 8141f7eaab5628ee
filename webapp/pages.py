"""The pages. Each is a shell that its script fills from the API."""

from typing import get_args

from flask import Blueprint, render_template

from spotting.methods import METHODS
from spotting.tracking import TrackerName

blueprint = Blueprint("pages", __name__)
blueprint.context_processor(lambda: {"methods": list(METHODS), "trackers": get_args(TrackerName)})


@blueprint.get("/")
def live() -> str:
    return render_template("live.html")


@blueprint.get("/studio")
def studio() -> str:
    return render_template("studio.html")


@blueprint.get("/actions")
def actions() -> str:
    return render_template("actions.html")


@blueprint.get("/present")
def present() -> str:
    return render_template("present.html")


@blueprint.get("/present/presenter")
def presenter() -> str:
    return render_template("presenter.html")


@blueprint.get("/inspect")
def inspect() -> str:
    return render_template("inspect.html")


@blueprint.get("/evaluate")
def evaluate() -> str:
    return render_template("evaluate.html")
