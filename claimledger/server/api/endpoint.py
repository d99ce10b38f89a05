"""Answers the API's requests."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from claimledger import InputError, NotFoundError
from claimledger.server.access import Access, Download
from claimledger.server.api import openapi
from claimledger.server.api.bodies import Body, read_body
from claimledger.server.api.operations import OPERATIONS, Operation
from claimledger.server.callers import Caller
from claimledger.server.downloads import sending
from claimledger.server.gate import Gate
from claimledger.server.roles import WRITES


class _BareValue(NamedTuple):
    """What a call gave that is no result, such as a checkpoint's text."""

    call: str
    value: object

    def to_dict(self) -> dict[str, Any]:
        return {self.call: self.value}


def routes(gate: Gate) -> list[Route]:
    async def schema(_: Request) -> Response:
        return Response(await gate.run(openapi.document), media_type="application/json")

    async def unknown(request: Request) -> Response:
        asked = request.path_params["call"][:60]
        raise NotFoundError(f"there is no call {asked!r}; use one of: {', '.join(OPERATIONS)}")

    # A ledger's name can have a slash in it.
    start = openapi.PATH.replace("{ledger}", "{ledger:path}")
    calls = [
        Route(start + name, _endpoint(gate, it), methods=["POST"], name=name)
        for name, it in OPERATIONS.items()
    ]
    return [
        Route("/openapi.json", schema),
        *calls,
        Route(start + "{call}", unknown, methods=["POST"]),
    ]


def _endpoint(gate: Gate, operation: Operation) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        caller: Caller = request.state.caller
        ledger = request.path_params["ledger"]
        # First, so that whoever may not make the call does not get to send its body.
        gate.check_ledger(caller, ledger)
        caller.check(operation.name)
        if request.scope["query_string"]:  # or else ?scope= would pass for no scope
            raise InputError("a call takes no query in its URL; put each argument in the body")
        body = await read_body(request, operation)
        return await gate.run(partial(_answered, gate, request, operation, body))

    return answer


def _answered(gate: Gate, request: Request, operation: Operation, body: Body) -> Response:
    caller, arguments = request.state.caller, body.for_call(operation)
    names = () if operation.has_own_scope else ("scope", "also")
    restriction = {name: arguments.pop(name, None) for name in names}
    access = gate.access(caller, request.path_params["ledger"], **restriction)
    key = request.headers.get("idempotency-key")
    if key is not None and operation.name in WRITES and not arguments.get("dry_run"):
        return _once(access, key, operation, body, arguments)
    wants_prompt = arguments.pop("prompt", False)
    result = _result(access, operation, arguments)
    if isinstance(result, Download):
        return sending(result)
    return _json(result.to_dict() | ({"prompt": result.to_prompt()} if wants_prompt else {}))


def _result(access: Access, operation: Operation, arguments: dict[str, Any]) -> Any:
    result = access.call(operation.name, **arguments)
    is_bare = not hasattr(result, "to_dict") and not isinstance(result, Download)
    return _BareValue(operation.name, result) if is_bare else result


def _once(
    access: Access, key: str, operation: Operation, body: Body, arguments: dict[str, Any]
) -> Response:
    made = []

    def write() -> Any:
        made.append(_result(access, operation, arguments))
        return made[0]

    # Not the bytes that came: a client may order its keys, or bound its form, anew for a retry.
    asked = msgspec.json.encode([operation.name, *body], order="sorted")
    reply = access.ledger.once(key, write, request=asked)
    return _json(reply, {} if made else {"Idempotent-Replayed": "true"})


def _json(reply: dict[str, Any], headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(reply), 200, headers, "application/json")
