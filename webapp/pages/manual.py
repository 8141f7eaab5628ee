"""The manual, from the same Markdown files as in the project's `docs`."""

import functools

import markdown
from flask import Blueprint, abort, render_template, send_from_directory
from markupsafe import Markup
from werkzeug import Response

from webapp.resources import DOCS

blueprint = Blueprint("manual", __name__, url_prefix="/manual")


@functools.cache
def _titles() -> dict[str, str]:
    """Return the title of each page, by the name of its file."""
    titles = {}
    for file in sorted(DOCS.glob("*.md")):
        heading = file.read_text(encoding="utf-8").splitlines()[0]
        titles[file.name] = heading.lstrip("# ")
    return titles


@blueprint.get("/")
def contents() -> str:
    return render_template("manual.html", title="The manual", titles=_titles())


@blueprint.get("/<name>.md")
def page(name: str) -> str:
    title = _titles().get(f"{name}.md")
    if not title:
        abort(404, "The manual has no such page.")
    text = (DOCS / f"{name}.md").read_text(encoding="utf-8")
    html = markdown.markdown(text, extensions=["fenced_code", "tables", "toc"])
    return render_template("manual.html", title=title, content=Markup(html))


@blueprint.get("/<name>.webp")
def picture(name: str) -> Response:
    return send_from_directory(DOCS, f"{name}.webp")
