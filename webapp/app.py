"""The app factory."""

import mimetypes
from importlib.metadata import version

from flask import Flask, Response, current_app, make_response, render_template, request
from flask_openapi3.models.info import Info
from flask_openapi3.openapi import OpenAPI
from pydantic import ValidationError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from spotting.errors import InputError, first_problem
from webapp import pages
from webapp.accounts.owner import OwnerAccess
from webapp.accounts.sign_in import require_sign_in
from webapp.actions.awake import Awake
from webapp.actions.dispatcher import Dispatcher
from webapp.api import actions, advice, gestures, methods, recordings, vocabularies
from webapp.api.common import Error
from webapp.config import Config
from webapp.context import STORAGE_FAILED
from webapp.database import Database
from webapp.guard import HEADERS, Guard
from webapp.health import Health
from webapp.library import NotFoundError
from webapp.live.janitor import Janitor
from webapp.live.roster import Roster
from webapp.live.socket import attach_socket
from webapp.resources import STATIC, TEMPLATES

MAX_REQUEST_BYTES = 10_000_000
MAX_IMPORT_BYTES = 40_000_000


def create_app(config: Config) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    app = OpenAPI(
        __name__,
        static_folder=STATIC,
        template_folder=TEMPLATES,
        info=Info(title="handspot", version=version("handspot")),
        security_schemes={"cookie": {"type": "apiKey", "in": "cookie", "name": "handspot-…"}},
        doc_ui=False,
        validation_error_model=Error,
        validation_error_callback=_invalid,
    )
    database, roster = Database(config.data, config.database_url), Roster(config.cameras)
    socketio = attach_socket(app, config.redis_url)
    app.extensions.update(
        config=config,
        database=database,
        roster=roster,
        dispatcher=Dispatcher(database, socketio, config),
        janitor=Janitor(database, socketio, roster),
        health=Health(database, roster, config.redis_url),
        awake=Awake(),
    )

    app.before_request(_limit_size)
    if config.accounts:
        require_sign_in(app, database, config.redis_url)
    else:
        app.extensions["access"] = OwnerAccess(app, database)
    app.jinja_env.globals["accounts"] = config.accounts
    app.register_blueprint(pages.blueprint)
    for resource in (vocabularies, gestures, advice, actions, recordings, methods):
        app.register_api(resource.blueprint)
    app.add_url_rule("/api/openapi.json", "openapi", lambda: app.api_doc)
    app.add_url_rule("/health", "health", app.extensions["health"].check)

    app.register_error_handler(NotFoundError, lambda error: _refuse(str(error), 404))
    app.register_error_handler(InputError, lambda error: _refuse(str(error), 422))
    app.register_error_handler(OperationalError, _storage_failed)
    app.register_error_handler(RecursionError, lambda _: _refuse("the JSON is nested too deeply", 422))
    app.register_error_handler(413, _too_large)
    app.register_error_handler(HTTPException, lambda error: _refuse(error.description, error.code))
    app.after_request(_add_headers)
    guard = Guard(app.wsgi_app, config.accounts)
    app.wsgi_app = ProxyFix(guard, x_host=1) if config.proxy else guard  # type: ignore[method-assign]
    return app


def start_chores(app: Flask) -> None:
    """For a process that serves."""
    app.extensions["janitor"].start(app.extensions["health"].report)


def _limit_size() -> None:
    request.max_content_length = MAX_IMPORT_BYTES if request.path == "/api/imports" else MAX_REQUEST_BYTES


def _refuse(message: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return make_response({"error": message}, status)
    return make_response(render_template("error.html", message=message), status)


def _invalid(error: ValidationError) -> Response:
    return _refuse(first_problem(error), 422)


def _too_large(_: Exception) -> Response:
    return _refuse(f"it is larger than the limit of {(request.max_content_length or 0) // 10**6} MB", 413)


def _storage_failed(error: OperationalError) -> Response:
    """Without a template, which would ask the database who the user is."""
    current_app.logger.error("The database failed: %s", error.orig)
    return make_response({"error": STORAGE_FAILED}, 503)


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
