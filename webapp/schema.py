"""Prints the API's description, with what a socket answers added. The pages' types are generated from it."""

import json
import tempfile
from pathlib import Path

from pydantic import TypeAdapter

from webapp.app import create_app
from webapp.config import Config
from webapp.live.switch import ArmingNews
from webapp.live.views import Result

with tempfile.TemporaryDirectory() as scratch:
    document = create_app(Config(Path(scratch))).api_doc
for socket_message in (Result, ArmingNews):
    schema = TypeAdapter(socket_message).json_schema(ref_template="#/components/schemas/{model}")
    nested_schemas = schema.pop("$defs", {})
    document["components"]["schemas"] |= nested_schemas | {socket_message.__name__: schema}
print(json.dumps(document))
