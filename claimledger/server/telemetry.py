"""What a request tells the outside of itself: a span, a duration and a line of the access log.

They have the route's template, and never the path, the query or a header, which can hold users'
text. See docs/telemetry.md.
"""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from http import HTTPMethod
from time import perf_counter
from typing import ParamSpec, TypeVar

from opentelemetry import metrics, propagate, trace
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimledger import RefusedError

_P = ParamSpec("_P")
_R = TypeVar("_R")

_log = logging.getLogger("claimledger.server.access")
# The receipts that this request has logged. Its threads and tasks all have the one list.
_receipts: ContextVar[list[int]] = ContextVar("receipts")
# Those of OpenTelemetry's conventions for HTTP.
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10)


class Telemetry:
    """ASGI middleware. It goes outside the guard, so that it sees what that refuses."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._tracer = trace.get_tracer("claimledger.server")
        self._durations = metrics.get_meter("claimledger.server").create_histogram(
            "http.server.request.duration",
            unit="s",
            description="Duration of HTTP server requests.",
            explicit_bucket_boundaries_advisory=_SECONDS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "_OTHER"
        about: dict[str, str | int] = {"http.request.method": method, "url.scheme": scope["scheme"]}

        async def reply(message: Message) -> None:
            if message["type"] == "http.response.start":
                about["http.response.status_code"] = status = int(message["status"])
                if status >= 500:
                    about["error.type"] = str(status)
            await send(message)

        with self._tracer.start_as_current_span(
            method,
            propagate.extract(Headers(scope=scope)),
            trace.SpanKind.SERVER,
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            token, start = _receipts.set([]), perf_counter()
            try:
                await self._app(scope, receive, reply)
            except BaseException as error:
                about["error.type"] = type(error).__name__
                raise
            finally:
                if route := getattr(scope.get("route"), "path_format", None):
                    about["http.route"] = route
                    span.update_name(f"{method} {route}")
                self._emit(span, about, _receipts.get(), perf_counter() - start)
                _receipts.reset(token)

    def _emit(
        self, span: trace.Span, about: dict[str, str | int], receipts: list[int], seconds: float
    ) -> None:
        self._durations.record(seconds, about)
        whole = {**about, "claimledger.receipts": tuple(receipts)} if receipts else dict(about)
        span.set_attributes(whole)
        if "error.type" in about:
            span.set_status(trace.StatusCode.ERROR)
        names = ("http.request.method", "http.route", "http.response.status_code")
        more = f" receipt={','.join(map(str, receipts))}" * bool(receipts)
        if (ids := span.get_span_context()).is_valid:
            more += f" trace={trace.format_trace_id(ids.trace_id)}"
        words = (about.get(name, "-") for name in names)
        extra = {**whole, "claimledger.duration": seconds}
        _log.info("%s %s %s ms=%.1f%s", *words, seconds * 1000, more, extra=extra)


def note_receipt(number: object) -> None:
    """Have the request's span and line name this receipt, if it is the number of one."""
    if type(number) is int:
        _receipts.get([]).append(number)


def noting_receipts(call: Callable[_P, _R]) -> Callable[_P, _R]:
    """A decorator that notes the receipt of a call's result, or of its refusal."""

    @wraps(call)
    def noted(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            result = call(*args, **kwargs)
        except RefusedError as refusal:
            note_receipt(refusal.receipt)
            raise
        note_receipt(getattr(result, "receipt", None))
        return result

    return noted
