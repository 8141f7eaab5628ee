"""The pages. Each is a shell that its script fills from the API."""

from typing import get_args

from flask import Blueprint, render_template

from spotting.spotters.registry import METHODS
from spotting.tracking import TrackerName

PAGES = {"live": "/", "presenter": "/present/presenter"}
PAGES |= {name: f"/{name}" for name in ["studio", "actions", "present", "inspect", "evaluate"]}

blueprint = Blueprint("pages", __name__)
blueprint.context_processor(lambda: {"methods": list(METHODS), "trackers": get_args(TrackerName)})


def shell(page: str) -> str:
    return render_template(f"{page}.html")


for name, path in PAGES.items():
    blueprint.add_url_rule(path, name, shell, defaults={"page": name})
