"""Hold a document against its schema in docs/schemas."""

import json

import jsonschema
from places import ROOT

SCHEMAS = ROOT / "docs" / "schemas"


def validate(document):
    schema = SCHEMAS / f"{document['format'].removeprefix('synth-')}.schema.json"
    jsonschema.validate(document, json.loads(schema.read_text()))
