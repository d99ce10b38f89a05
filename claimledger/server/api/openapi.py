"""The OpenAPI schema, made from the same types that read the requests and make the replies."""

import inspect
from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from claimledger import Entity, PredicateGap, ShareGap, ViewedSource
from claimledger.results import base
from claimledger.server import problems
from claimledger.server.access import DOWNLOADS
from claimledger.server.api.operations import OPERATIONS, Operation
from claimledger.server.roles import WRITES, roles_for

PATH = "/v1/ledgers/{ledger}/"
_DESCRIPTION = (
    "Memory for AI agents whose work gets audited. Each call has its name and its arguments from "
    "the Python library. Times are ISO 8601. Every read logs a receipt."
)
_LEDGER = {
    "name": "ledger",
    "in": "path",
    "required": True,
    "schema": {"type": "string", "minLength": 1, "examples": ["default"]},
}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text of your own. A request that comes again with it is not done again.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
}
_FILE = {"type": "string", "format": "binary"}
_PROBLEM = {"$ref": "#/components/responses/Problem"}
_PROBLEMS = {"4XX": _PROBLEM, "5XX": _PROBLEM}
# These are sent where their base is declared, so the base has their fields too, as optional ones.
_FULLER = (PredicateGap, ShareGap, ViewedSource)


class Health(msgspec.Struct):
    status: str


@cache
def document() -> bytes:
    """The schema, as JSON."""
    shapes: list[Any] = [Health, problems.ProblemDetails, *_FULLER]
    shapes += [
        it for each in OPERATIONS.values() for it in (each.json, each.form, each.reply) if it
    ]
    references, schemas = msgspec.json.schema_components(
        shapes,
        ref_template="#/components/schemas/{name}",
        schema_hook=lambda kind: {"type": "object"} if kind is base.FrozenMap else NotImplemented,
    )
    _tidy(schemas)
    known = dict(zip(shapes, references, strict=True))
    problem = _content("What went wrong.", problems.MEDIA_TYPE, known[problems.ProblemDetails])
    healthy = _content("It is ready, and its database answers.", "application/json", known[Health])
    health = {"operationId": "health", "security": [], "responses": {"200": healthy, **_PROBLEMS}}
    calls = {PATH + name: {"post": _described(it, known)} for name, it in OPERATIONS.items()}
    about = {"title": "claimledger", "version": version("claimledger"), "description": _DESCRIPTION}
    components = {
        "schemas": schemas,
        "responses": {"Problem": problem},
        "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
    }
    return msgspec.json.encode(
        {
            "openapi": "3.1.0",
            "info": about,
            "security": [{"bearer": []}],
            "paths": {"/health": {"get": health}, **calls},
            "components": components,
        }
    )


def _tidy(schemas: dict[str, Any]) -> None:
    """Say which fields are always sent, and add those that the types lack.

    msgspec describes what it would accept, so it calls a result's field with a default optional.
    """
    always_whole = {
        each.__name__
        for each in _subclasses(base.Result)
        if not each.__struct_config__.omit_defaults and each is not Entity
    }
    for name, schema in schemas.items():
        for field in schema["properties"].values():
            field.pop("default", None)
        if name in always_whole:
            schema["required"] = list(schema["properties"])
    for fuller in _FULLER:
        declared = schemas[fuller.__mro__[1].__name__]
        declared["properties"] |= schemas.pop(fuller.__name__)["properties"]
    for reply in (each.reply for each in OPERATIONS.values() if each.has_prompt):
        schemas[reply.__name__]["properties"]["prompt"] = {"type": ["string", "null"]}
    for form in filter(None, (each.form for each in OPERATIONS.values())):
        schema = schemas[form.__name__]
        schema["properties"]["file"] = _FILE
        schema["required"].append("file")


def _subclasses(owner: type[base.Result]) -> list[type[base.Result]]:
    return [it for each in owner.__subclasses__() for it in (each, *_subclasses(each))]


def _described(operation: Operation, known: dict[Any, Any]) -> dict[str, Any]:
    summary, _, rest = (inspect.getdoc(operation.call.method) or "").partition("\n\n")
    bodies = {"application/json": operation.json, "multipart/form-data": operation.form}
    if operation.reply:
        reply = _content("The result.", "application/json", known[operation.reply])
    else:
        reply = _content("The file.", DOWNLOADS[operation.name].media_type, _FILE)
    roles = roles_for(operation.name)
    return {
        "operationId": operation.name,
        "summary": " ".join(summary.split()),
        "description": f"{rest}\n\nFor the role {' or '.join(roles)}.".strip(),
        "x-roles": roles,
        "parameters": [_LEDGER, _KEY] if operation.name in WRITES else [_LEDGER],
        "requestBody": {
            "required": True,
            "content": {media: {"schema": known[it]} for media, it in bodies.items() if it},
        },
        "responses": {"200": reply, **_PROBLEMS},
    }


def _content(description: str, media_type: str, schema: object) -> dict[str, Any]:
    return {"description": description, "content": {media_type: {"schema": schema}}}
