"""Keeps tokens out of the web servers' logs, which quote a request's address when it fails."""

import logging
import re

TOKEN = re.compile(r"(token=)[^&\s'\"]+")


def hide_tokens() -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # it would log every request
    for name in ["werkzeug", "gunicorn.error"]:
        logging.getLogger(name).addFilter(_without_tokens)


def _without_tokens(record: logging.LogRecord) -> bool:
    record.msg = TOKEN.sub(r"\1…", record.getMessage())
    record.args = None
    return True
