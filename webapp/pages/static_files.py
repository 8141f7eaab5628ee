"""Serves the pages' scripts and styles at addresses that change with them, so that browsers can keep them.

A page has well over a hundred modules. Asking the server whether each is still current would take most of its opening.
"""

import hashlib
import mimetypes

from flask import Blueprint, Response, g, send_from_directory, url_for

from webapp.resources import STATIC

KEPT_S = 365 * 86_400
# Python takes these from Windows' registry, where other programs may have changed them.
MIME_TYPES = {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
}

blueprint = Blueprint("static", __name__)


@blueprint.record
def _set_mime_types(_state: object) -> None:
    for suffix, mime_type in MIME_TYPES.items():
        mimetypes.add_type(mime_type, suffix)


@blueprint.get("/static/<version>/<path:name>")
def file(version: str, name: str) -> Response:
    """Send a file. Any version is answered, since a page that was opened before an upgrade may still ask."""
    return send_from_directory(STATIC, name, max_age=KEPT_S)


@blueprint.app_template_global()
def static(name: str) -> str:
    """Return a file's address. Modules import each other by relative addresses, so all files share one version."""
    if "static_version" not in g:
        g.static_version = _version()
    return url_for("static.file", version=g.static_version, name=name)


def _version() -> str:
    """Return a hash of the files' sizes and times. It is made for each page, so that an edit shows after a reload."""
    statuses = [path.stat() for path in sorted(STATIC.rglob("*"))]
    stamps = [(status.st_size, status.st_mtime_ns) for status in statuses]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]
