"""What a call tells the outside of itself: a span, a duration and a log record.

Nothing here may repeat an argument, a scope, a result's text or an error's message. All that is
taken from a result is numbers and words from closed lists. See docs/telemetry.md.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

from claimledger.errors import RefusedError
from claimledger.results import Receipted

if TYPE_CHECKING:
    from opentelemetry.metrics import Histogram
    from opentelemetry.trace import Tracer

_R = TypeVar("_R")
_Attributes = dict[str, str | int]

_log = logging.getLogger("claimledger")
_is_in_call: ContextVar[bool] = ContextVar("is_in_call", default=False)

_PROVIDERS = (
    ("opentelemetry.trace", "get_tracer_provider"),
    ("opentelemetry.metrics", "get_meter_provider"),
)
# The fields of a result that are numbers, and those whose lengths are told.
_NUMBERS = ("position", "receipt", "added")
_COUNTED = ("items", "values", "claims", "sources", "unread", "refused")
# What a duration is grouped by. Each has few values.
_GROUPS = ("claimledger.call", "claimledger.ledger", "claimledger.outcome", "error.type")
_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)


def is_wanted() -> bool:
    """Whether anyone may be listening. A call that another call makes is part of that one."""
    return (_has_opentelemetry() or _log.isEnabledFor(logging.INFO)) and not _is_in_call.get()


def _has_opentelemetry() -> bool:
    """Whether the program has set a provider. It never imports the API, which is slow to load."""
    for api, getter in _PROVIDERS:
        # Until one is set, the API gives a stand-in of its own.
        provider = getattr(sys.modules.get(api), getter, None)
        if provider and not type(provider()).__module__.startswith(api):
            return True
    return False


def observe(call: str, ledger: str, run: Callable[[], _R]) -> _R:
    """Run a call on the ledger of this name, and emit how it went."""
    about: _Attributes = {"claimledger.call": call, "claimledger.ledger": ledger}
    with _traced(call, about) if _has_opentelemetry() else nullcontext():
        token, start = _is_in_call.set(True), perf_counter()
        try:
            result = run()
        except RefusedError as refusal:  # which is an answer, and no fault
            about |= _of_result(refusal.result)
            raise
        except BaseException as error:
            about["error.type"] = type(error).__name__
            raise
        else:
            about |= _of_result(result)
            return result
        finally:
            # Within the span, so that a handler can add its id to the record.
            _write_record(about, perf_counter() - start)
            _is_in_call.reset(token)


def _of_result(result: object) -> _Attributes:
    result = result._result if isinstance(result, Receipted) else result
    words = (getattr(result, name, None) for name in ("cause", "status"))
    found: _Attributes = {"outcome": next((it for it in words if isinstance(it, str)), "ok")}
    found |= {name: it for name in _NUMBERS if type(it := getattr(result, name, None)) is int}
    found |= {name: len(it) for name in _COUNTED if type(it := getattr(result, name, 0)) is tuple}
    return {f"claimledger.{name}": it for name, it in found.items()}


def _write_record(about: _Attributes, seconds: float) -> None:
    if _log.isEnabledFor(logging.INFO):
        # The ledger's name is quoted, as it can have spaces and line breaks.
        shown = about | {"claimledger.ledger": repr(about["claimledger.ledger"])}
        fields = " ".join(f"{name.removeprefix('claimledger.')}={it}" for name, it in shown.items())
        extra = about | {"claimledger.duration": seconds}
        _log.info("%s ms=%.1f", fields, seconds * 1000, extra=extra)


@contextmanager
def _traced(call: str, about: _Attributes) -> Iterator[None]:
    """A span and a duration for the block, with the attributes that `about` has at its end."""
    from opentelemetry.trace import StatusCode

    tracer, durations = _instruments()
    # By default a span is given an exception's message, which can quote a user.
    with tracer.start_as_current_span(
        f"claimledger.{call}", record_exception=False, set_status_on_exception=False
    ) as span:
        start = perf_counter()
        try:
            yield
        finally:
            span.set_attributes(about)
            if "error.type" in about:
                span.set_status(StatusCode.ERROR)
            groups = {name: about[name] for name in _GROUPS if name in about}
            durations.record(perf_counter() - start, groups)


@cache
def _instruments() -> tuple[Tracer, Histogram]:
    """These follow the global providers, even ones that are set later."""
    from opentelemetry import metrics, trace

    durations = metrics.get_meter("claimledger").create_histogram(
        "claimledger.call.duration",
        unit="s",
        description="How long a call of Ledger or View took.",
        explicit_bucket_boundaries_advisory=_SECONDS,
    )
    return trace.get_tracer("claimledger"), durations
