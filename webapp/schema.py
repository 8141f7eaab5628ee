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
for told in (Result, ArmingNews):
    schema = TypeAdapter(told).json_schema(ref_template="#/components/schemas/{model}")
    document["components"]["schemas"] |= schema.pop("$defs", {}) | {told.__name__: schema}
print(json.dumps(document))
