"""The app factory."""

import mimetypes
from importlib.metadata import version

from flask import Flask, Response, make_response, render_template, request
from flask_openapi3.models.info import Info
from flask_openapi3.openapi import OpenAPI
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from spotting.errors import InputError, blaming, first_problem
from webapp import pages
from webapp.access import Access, stored_secret
from webapp.actions.awake import Awake
from webapp.actions.dispatcher import Dispatcher
from webapp.api import actions, advice, gestures, methods, recordings, vocabularies
from webapp.api.common import Error
from webapp.config import Config
from webapp.database import Database
from webapp.guard import HEADERS, Guard
from webapp.library import OWNER, NotFoundError, empty_the_bin
from webapp.live.socket import attach_socket
from webapp.resources import STATIC, TEMPLATES

MAX_REQUEST_BYTES = 10_000_000


def create_app(config: Config) -> Flask:
    data = config.data
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    app = OpenAPI(
        __name__,
        static_folder=STATIC,
        template_folder=TEMPLATES,
        info=Info(title="handspot", version=version("handspot")),
        doc_ui=False,
        validation_error_model=Error,
        validation_error_callback=_invalid,
    )
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.extensions["database"] = Database(data)
    with app.extensions["database"].writing() as session:
        empty_the_bin(session)
    with blaming(data):
        app.extensions["access"] = Access(app, stored_secret(data))
    app.register_blueprint(pages.blueprint)
    for resource in (vocabularies, gestures, advice, actions, recordings, methods):
        app.register_api(resource.blueprint)
    app.add_url_rule("/api/openapi.json", "openapi", lambda: app.api_doc)
    app.register_error_handler(NotFoundError, lambda error: _refuse(str(error), 404))
    app.register_error_handler(InputError, lambda error: _refuse(str(error), 422))
    app.register_error_handler(HTTPException, lambda error: _refuse(error.description, error.code))
    app.after_request(_add_headers)
    dispatcher = Dispatcher(app.extensions["database"], attach_socket(app), config)
    dispatcher.set_arming(OWNER, armed=False, woken_until=0)
    app.extensions.update(config=config, dispatcher=dispatcher, awake=Awake())
    app.wsgi_app = Guard(app.wsgi_app)  # type: ignore[method-assign]
    return app


def _refuse(message: str, status: int) -> Response:
    if request.path.startswith("/api/"):
        return make_response({"error": message}, status)
    return make_response(render_template("error.html", message=message), status)


def _invalid(error: ValidationError) -> Response:
    return _refuse(first_problem(error), 422)


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
