"""Validates an OpenAPI document, and real exchanges against it.

Standard input is `{"document": ..., "exchanges": [...]}`. It prints a verdict for each.
"""

import json
import sys
from typing import Any

from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

given = json.load(sys.stdin)
document = given["document"]
validate(document)


def faults(described: dict[str, Any], value: object) -> list[str]:
    schema = described["content"]["application/json"]["schema"]
    # A field that the document leaves out is a fault too.
    strict = {"components": document["components"], "unevaluatedProperties": False}
    validator = Draft202012Validator(schema | strict)
    return [error.message for error in validator.iter_errors(value)]


for exchange in given["exchanges"]:
    operation = document["paths"][exchange["path"]][exchange["method"]]
    responses = operation["responses"]
    response = responses.get(str(exchange["status"])) or responses["default"]
    found = faults(response, exchange["reply"])
    if "requestBody" in operation:
        found += faults(operation["requestBody"], exchange["request"])
    print(found or "valid")
