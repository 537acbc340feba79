"""GitHub's own OpenAPI description, as a judge of what the client and the stand-in exchange."""

import json
import re
from functools import cache

from jsonschema import Draft4Validator

from tests.support.run import ROOT

_FILE = ROOT / ".hosts/node_modules/@octokit/openapi/generated/api.github.com.json"
# These parameters may hold slashes.
_SLASHED = ("{ref}", "{basehead}")
# Any call may end in these, so GitHub lists them for only some.
_GENERAL = {
    304: "not_modified",
    401: "requires_authentication",
    403: "forbidden",
    404: "not_found",
    429: "forbidden",
    500: "internal_error",
    502: "internal_error",
    503: "service_unavailable",
}


@cache
def _description():
    return json.loads(_FILE.read_bytes(), object_hook=_with_null)


def _with_null(node):
    """OpenAPI 3.0's `nullable`, in JSON Schema's terms."""
    if node.get("nullable") is not True:
        return node
    return {"anyOf": [{"type": "null"}, node | {"nullable": False}]}


def _resolved(node):
    while "$ref" in node:
        _, _, section, name = node["$ref"].split("/")
        node = _description()["components"][section][name]
    return node


@cache
def operation_of(method, path):
    """The template that fits best, and its operation."""

    def fits(template):
        parts = re.split(r"({\w[\w-]*})", template)
        wild = {part: ".+" if part in _SLASHED else "[^/]+" for part in parts[1::2]}
        return re.fullmatch("".join(wild.get(part, re.escape(part)) for part in parts), path)

    paths = _description()["paths"]
    near = (each for each in paths if each[:6] == path[:6] and method.lower() in paths[each])
    template = max(filter(fits, near), key=lambda t: len(re.sub("{.*?}", "", t)), default=None)
    return template, template and paths[template][method.lower()]


def _breaches(value, schema, where):
    validator = Draft4Validator(schema | {"components": _description()["components"]})
    for error in validator.iter_errors(value):
        yield f"{where} at {error.json_path}: {error.message[-200:]}"


def _keys_of(schema):
    schema = _resolved(schema)
    choices = schema.get("oneOf", []) + schema.get("anyOf", [])
    return set(schema.get("properties", ())).union(*map(_keys_of, choices))


def _in_request(exchange, operation):
    parameters = [_resolved(each) for each in operation.get("parameters", ())]
    known = {each["name"]: each["schema"] for each in parameters if each["in"] == "query"}
    for name, value in exchange.query.items():
        if name not in known:
            yield f"there is no parameter {name}"
            continue
        is_number = known[name].get("type") == "integer" and value.isdecimal()
        yield from _breaches(int(value) if is_number else value, known[name], name)
    body = operation.get("requestBody")
    if exchange.body is None:
        if body and body.get("required"):
            yield "the request lacks its body"
    elif body is None:
        yield "the request takes no body"
    else:
        schema = body["content"]["application/json"]["schema"]
        yield from _breaches(exchange.body, schema, "the request")
        yield from (f"there is no key {key}" for key in exchange.body.keys() - _keys_of(schema))


def _in_reply(exchange, operation):
    described = operation["responses"].get(str(exchange.status))
    if described is None and exchange.status in _GENERAL:
        described = {"$ref": f"#/components/responses/{_GENERAL[exchange.status]}"}
    if described is None:
        yield f"it never answers {exchange.status}"
    elif content := _resolved(described).get("content"):
        yield from _breaches(exchange.reply, content["application/json"]["schema"], "the reply")
    elif exchange.status < 400 and exchange.reply is not None:
        yield "the reply has no body"


def complaints(exchange):
    template, operation = operation_of(exchange.method, exchange.path)
    if operation is None:
        return [f"{exchange.method} {exchange.path}: there is no such call"]
    found = (*_in_request(exchange, operation), *_in_reply(exchange, operation))
    return [f"{exchange.method} {template}: {each}" for each in found]
