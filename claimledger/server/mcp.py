"""MCP over streamable HTTP. It keeps no session, so any process can answer any request.

The token and the URL fix the ledger, the actor and the scope, and a model sees neither. An
`Idempotency-Key` is ignored here, since a client sends the same headers with every call.
"""

import logging
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import INVALID_REQUEST, Tool
from starlette.datastructures import QueryParams
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from claimledger import InputError, StorageError
from claimledger.integrations.mcp.reads import call_behind
from claimledger.integrations.mcp.server import ToolServer
from claimledger.integrations.mcp.terms import Terms
from claimledger.server.callers import Caller
from claimledger.server.gate import Gate
from claimledger.server.problems import Problem, problem_of
from claimledger.server.telemetry import note_receipt

# A turn is named SOURCE/THREAD#N, so by these signs one actor could write in another's thread.
_ESCAPES = str.maketrans({"%": "%25", "/": "%2F", "#": "%23"})


class _Query(msgspec.Struct, forbid_unknown_fields=True):
    """What the model's host may choose, in the URL. A misspelt scope must not pass for none."""

    ledger: str | None = None
    scope: str | None = None
    also: list[str] | None = None
    reference: Annotated[str, msgspec.Meta(min_length=1, max_length=500)] | None = None
    origin: Literal["document", "user", "tool", "model", "agent"] = "agent"
    trust: Annotated[int, msgspec.Meta(ge=0, le=100)] | None = None


class _Request(NamedTuple):
    caller: Caller
    terms: Terms


_request: ContextVar[_Request] = ContextVar("request")


class Endpoint:
    """The ASGI application at /mcp. It answers only while it is `running`."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        server = _Server(gate)
        server.streamable_http_app(
            json_response=True,
            stateless_http=True,
            max_request_body_size=sys.maxsize,  # the guard has the limit
            # That protects a server which asks for no credential. A page on another site has no
            # bearer token to send, and behind a proxy the Host can be anything.
            transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
        )
        self._manager = server.session_manager
        for name in [it for it in logging.root.manager.loggerDict if it.startswith("mcp.")]:
            logging.getLogger(name).addFilter(_without_text)

    def running(self) -> AbstractAsyncContextManager[None]:
        return self._manager.run()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            query = _read_query(QueryParams(scope["query_string"]))
            where = (scope["state"]["caller"], query.ledger, query.scope, query.also)
            access = await self._gate.run(partial(self._gate.access, *where))
        except (InputError, Problem) as error:
            await _refusal(problem_of(error))(scope, receive, send)
            return
        source = f"mcp/{access.caller.name.translate(_ESCAPES)}"
        terms = Terms(access.ledger, source, query.origin, query.trust, reference=query.reference)
        token = _request.set(_Request(access.caller, terms))
        try:
            await self._manager.handle_request(scope, receive, send)
        finally:
            _request.reset(token)


class _Server(ToolServer):
    """Offers each caller the tools of their role."""

    def __init__(self, gate: Gate) -> None:
        # A subscription is a stream that never ends, and there is nothing to tell on it.
        super().__init__(lambda: _request.get().terms, log_level=None, subscriptions=False)
        self._gate = gate
        self._sdk_span, self.middleware[0] = self.middleware[0], self._traced

    def offers(self, tool: Tool) -> bool:
        return _request.get().caller.may(call_behind(tool.name))

    async def perform(self, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        try:
            result = await self._gate.run(work)
        except Exception as error:
            detail = problem_of(error).detail
            if isinstance(error, StorageError):  # the API's advice is of a key that MCP lacks
                detail = "the database could not be reached, read or written; try again"
            raise ToolError(detail) from None
        note_receipt(result.get("receipt"))
        return result

    async def _traced(
        self, ctx: ServerRequestContext[Any, Any], call_next: CallNext
    ) -> HandlerResult:
        """Have the SDK's span only for a call of one of our tools: it repeats any other name."""
        asked = (ctx.params or {}).get("name") if ctx.method == "tools/call" else None
        is_ours = asked is not None and any(asked == it.name for it in await self.list_tools())
        return await (self._sdk_span(ctx, call_next) if is_ours else call_next(ctx))


def _refusal(problem: Problem) -> JSONResponse:
    """A problem as a JSON-RPC error, which is the only kind that an MCP client shows."""
    error = {"code": INVALID_REQUEST, "message": problem.detail}
    body = {"jsonrpc": "2.0", "id": None, "error": error}
    return JSONResponse(body, problem.status, problem.headers)


def _read_query(given: QueryParams) -> _Query:
    fields: dict[str, object] = dict(given)
    remedy = f"give any of {', '.join(_Query.__struct_fields__)}"
    for name in fields:
        if name == "also":
            fields[name] = given.getlist(name)
        elif len(given.getlist(name)) > 1:
            raise InputError(f"the URL has {name[:60]!r} more than once; give it once")
    try:
        return msgspec.convert(fields, _Query, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"the URL's query cannot be used ({error}); {remedy}") from None


def _without_text(record: logging.LogRecord) -> bool:
    """While the SDK serves a request of ours, keep only the place of what it logs.

    Its messages quote the caller, and the errors of tools.
    """
    if _request.get(None) is not None:
        failure = record.exc_info[0].__name__ if record.exc_info and record.exc_info[0] else "note"
        record.msg, record.args = f"{failure} at {record.filename}:{record.lineno}", ()
        record.exc_info = record.exc_text = None
    return True
