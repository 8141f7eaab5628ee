"""The app factory."""

from dataclasses import is_dataclass
from importlib.metadata import version
from typing import Any

from flask import Response, current_app, jsonify, make_response, render_template, request
from flask_openapi3.models.info import Info
from flask_openapi3.openapi import OpenAPI
from pydantic import BaseModel, ValidationError
from pydantic_core import to_json
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from spotting.errors import InputError, first_fault, first_fault_line
from webapp.accounts.guard import HEADERS, Guard
from webapp.accounts.owner import OwnerAccess
from webapp.api import (
    actions,
    advice,
    autostart,
    brokers,
    cameras,
    downloads,
    gestures,
    listeners,
    methods,
    permissions,
    recordings,
    vocabularies,
)
from webapp.api.common import Error
from webapp.api.heavy import FieldError
from webapp.background.announcer import Announcer
from webapp.background.awake import Awake
from webapp.background.bus import Bus
from webapp.background.compiler import Compiler
from webapp.background.event_stream import EventStream
from webapp.background.health import Health
from webapp.background.helpers import Helpers
from webapp.background.periodic_tasks import PeriodicTasks
from webapp.background.request_queues import BusyError, RequestQueues
from webapp.cameras.pictures import Pictures
from webapp.cameras.saved_watch import Worker
from webapp.cameras.watches import Watches
from webapp.config import Config
from webapp.context import Services
from webapp.live.connections import Connections
from webapp.live.dispatcher import Dispatcher
from webapp.live.switch import SavedSwitch
from webapp.pages import manual, shells, static_files
from webapp.resources import TEMPLATES
from webapp.scheduling import begin_turn, end_turn
from webapp.sockets import server_sent
from webapp.sockets.events import attach_socket
from webapp.storage.database import Database, StorageError
from webapp.storage.user_data import NotFoundError

RESOURCES = [
    vocabularies,
    gestures,
    advice,
    actions,
    permissions,
    listeners,
    brokers,
    cameras,
    autostart,
    recordings,
    methods,
    downloads,
]
MAX_REQUEST_BYTES = 10_000_000
# The paths that take larger requests than that.
MAX_BYTES = {
    "/api/imports": 50_000_000,
    "/api/files/track": 50_000_000,
    "/api/recordings": 50_000_000,
    "/api/restore": 6_000_000_000,  # more than an account can hold
}


class App(OpenAPI):
    def make_response(self, answer: Any) -> Response:
        """Turn a view's answer into a response. Pydantic models, dataclasses, lists and dicts become JSON."""
        if isinstance(answer, tuple):
            body, *status_and_headers = answer
        else:
            body = answer
            status_and_headers = [200]
        if isinstance(body, BaseModel | list | dict) or is_dataclass(body):
            response = Response(to_json(body, inf_nan_mode="null"), mimetype="application/json")
            answer = response, *status_and_headers
        return super().make_response(answer)


def create_app(config: Config) -> App:
    """Return an app with its services and views. Its background threads wait for `Services.start_background_tasks`."""
    app = App(
        __name__,
        static_folder=None,
        template_folder=TEMPLATES,
        info=Info(title="handspot", version=version("handspot")),
        security_schemes={"cookie": {"type": "apiKey", "in": "cookie", "name": "handspot-…"}},
        doc_ui=False,
        validation_error_model=Error,
        validation_error_callback=_invalid,
    )
    app.before_request(_limit_size)
    database = Database(config.data, config.database_url)
    connections = Connections(config.cameras)
    socketio = attach_socket(app, config.redis_url)
    health = Health(database, connections, config.redis_url)
    if config.accounts:
        from webapp.pages.sign_in import require_sign_in  # here, since one owner needs none of its libraries

        require_sign_in(app, database, config.redis_url)
    owner = None if config.accounts else OwnerAccess(app, database)
    switch = SavedSwitch(database, socketio, config.clock)
    bus = Bus(config.redis_url)
    compiler = Compiler()
    event_stream = EventStream(socketio, connections, bus)
    pictures = Pictures(bus)
    helpers = Helpers(config)
    app.extensions["handspot"] = Services(
        config=config,
        database=database,
        socketio=socketio,
        connections=connections,
        switch=switch,
        event_stream=event_stream,
        dispatcher=Dispatcher(database, switch, event_stream, config),
        announcer=Announcer(database, event_stream, config),
        periodic_tasks=PeriodicTasks(database, socketio, connections, health, helpers, switch),
        awake=Awake(),
        request_queues=RequestQueues(),
        helpers=helpers,
        compiler=compiler,
        bus=bus,
        pictures=pictures,
        watches=Watches(Worker(config, database, event_stream, compiler, pictures), bus.worker),
        owner=owner,
    )
    app.before_request(begin_turn)  # last, so that only a request that is admitted joins a queue
    app.teardown_request(end_turn)

    app.jinja_env.globals["accounts"] = config.accounts
    for pages in (shells, static_files, manual, server_sent):
        app.register_blueprint(pages.blueprint)
    for resource in RESOURCES:
        app.register_api(resource.blueprint)
    app.add_url_rule("/api/openapi.json", "openapi", lambda: app.api_doc)
    app.add_url_rule("/health", "health", health.check)

    app.register_error_handler(NotFoundError, lambda error: _refuse(str(error), 404))
    app.register_error_handler(InputError, _bad_input)
    app.register_error_handler(FieldError, lambda error: _refuse(str(error), 422, error.field))
    app.register_error_handler(StorageError, _storage_failed)
    app.register_error_handler(BusyError, lambda error: _refuse(str(error), 429))
    app.register_error_handler(RecursionError, lambda _: _refuse("the JSON is nested too deeply", 422))
    app.register_error_handler(413, _too_large)
    app.register_error_handler(HTTPException, lambda error: _refuse(error.description, error.code))
    app.after_request(_add_headers)
    guard = Guard(app.wsgi_app, config.accounts)
    app.wsgi_app = ProxyFix(guard, x_host=1) if config.proxy else guard  # type: ignore[method-assign]
    return app


def _limit_size() -> None:
    request.max_content_length = MAX_BYTES.get(request.path, MAX_REQUEST_BYTES)


def _refuse(message: str, status: int, field: tuple[str, str] | None = None) -> Response:
    """Return an error as JSON for the API, and as a page otherwise. `field` is the path at fault, and the cause."""
    if not request.path.startswith("/api/"):
        return make_response(render_template("error.html", message=message), status)
    body: dict[str, object] = {"error": message}
    if field:
        body["field"] = field
    return make_response(jsonify(body), status)


def _invalid(error: ValidationError) -> Response:
    return _refuse(first_fault_line(error), 422, first_fault(error))


def _bad_input(error: InputError) -> Response:
    cause = error.__cause__
    field = first_fault(cause) if isinstance(cause, ValidationError) else None
    return _refuse(str(error), 422, field)


def _too_large(_: Exception) -> Response:
    limit_mb = (request.max_content_length or 0) // 10**6
    return _refuse(f"it is larger than the limit of {limit_mb} MB", 413)


def _storage_failed(error: StorageError) -> Response:
    """Log the failure and answer 503, without a template, which would ask the database who the user is."""
    current_app.logger.error("The database failed: %s", getattr(error.__cause__, "orig", error))
    if request.path.startswith("/api/"):
        return make_response(jsonify(error=str(error)), 503)
    return Response(str(error), 503, mimetype="text/plain")


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
