"""Errors as RFC 9457 problems: those of the library, and those of the server's own."""

import logging
import traceback
from collections.abc import Mapping
from typing import Any

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

import claimledger

MEDIA_TYPE = "application/problem+json"
_log = logging.getLogger("claimledger.server")


class Problem(Exception):
    """A request that is not carried out. `kind` ends its type, and `members` are its evidence."""

    def __init__(
        self,
        status: int,
        kind: str,
        detail: str,
        headers: Mapping[str, str] | None = None,
        **members: Any,
    ) -> None:
        super().__init__(detail)
        self.status, self.kind, self.detail = status, kind, detail
        self.headers, self.members = headers or {}, members

    def response(self) -> Response:
        body = ProblemDetails(
            type=f"urn:claimledger:{self.kind}",
            title=self.kind.replace("-", " ").capitalize(),
            status=self.status,
            detail=self.detail.encode(errors="backslashreplace").decode(),
        )
        encoded = msgspec.json.encode(msgspec.to_builtins(body) | self.members)
        return Response(encoded, self.status, self.headers, MEDIA_TYPE)


class Unauthenticated(Problem):
    def __init__(self, detail: str) -> None:
        super().__init__(401, "unauthenticated", detail, {"WWW-Authenticate": "Bearer"})


class Forbidden(Problem):
    def __init__(self, detail: str) -> None:
        super().__init__(403, "forbidden", detail)


class Unavailable(Problem):
    def __init__(self, detail: str) -> None:
        super().__init__(503, "unavailable", detail, {"Retry-After": "1"})


class ProblemDetails(msgspec.Struct, omit_defaults=True):
    """An RFC 9457 problem. A refused `require` has the evidence of its `Requisition`; a failed
    `verify`, the `entry` or `table` at fault; and a write that was done already, its `position`.
    """

    type: str
    title: str
    status: int
    detail: str
    cause: str | None = None
    answer: claimledger.Answer | None = None
    omitted: int | None = None
    receipt: int | None = None
    entry: int | None = None
    table: str | None = None
    position: int | None = None


_OF_STARLETTE = {
    400: ("malformed", "check the form"),
    404: ("not-found", "check the address"),
    405: ("method-not-allowed", "a call is a POST"),
}
# PostgreSQL's code for a privilege that the role lacks.
_NOT_GRANTED = "42501"
# The first that fits is taken, so a subclass comes before its base.
_LIBRARY_ERRORS: list[tuple[type[claimledger.Error], int, str]] = [
    (claimledger.NotFoundError, 404, "not-found"),
    (claimledger.RestrictedError, 403, "forbidden"),
    (claimledger.VersionError, 409, "other-version"),
    (claimledger.RefusedError, 409, "refused"),
    (claimledger.ConflictChangedError, 409, "conflict-changed"),
    (claimledger.AlreadyDoneError, 409, "already-done"),
    (claimledger.ErasureBlockedError, 409, "erasure-blocked"),
    (claimledger.VerificationError, 409, "verification-failed"),
    (claimledger.ThirdPartyError, 503, "unavailable"),
    (claimledger.ExtractionError, 422, "extraction-failed"),
    (claimledger.Error, 422, "invalid-input"),
]


def problem_of(error: Exception) -> Problem:
    """What a caller is told of any exception. What they must not be told is logged."""
    if isinstance(error, Problem):
        return error
    if isinstance(error, HTTPException):
        kind, remedy = _OF_STARLETTE.get(error.status_code, _OF_STARLETTE[400])
        detail = f"{error.detail.rstrip('.')}; {remedy}"
        return Problem(error.status_code, kind, detail, error.headers)
    if isinstance(error, claimledger.StorageError):
        # Its message has the database's address, and none of users' text.
        _log.error("%s", error)
        cause = getattr(error.__cause__, "orig", error.__cause__)
        if getattr(cause, "sqlstate", None) == _NOT_GRANTED:  # no retry would help
            return Forbidden("the server's own role in the database lacks the duty for this call")
        return Unavailable(
            "the database could not be reached, read or written, and the server's log says why; "
            "try again, with the same Idempotency-Key if this is a write"
        )
    for raised, status, kind in _LIBRARY_ERRORS:
        if isinstance(error, raised):
            return Problem(status, kind, str(error), **_evidence(error))
    log_fault(error)
    return Problem(500, "internal-error", "the server failed, and its log says where")


def log_fault(error: Exception) -> None:
    """Log where an exception was raised. Its message is left out, as that may quote a user."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s, raised at:\n%s", type(error).__name__, frames)


def _evidence(error: claimledger.Error) -> dict[str, Any]:
    match error:
        case claimledger.RefusedError(result=claimledger.Requisition() as refusal):
            whole = refusal.to_dict()
            return {name: whole[name] for name in ("cause", "answer", "omitted", "receipt")}
        case claimledger.VerificationError(entry=entry, table=table):
            return {"entry": entry, "table": table}
        case claimledger.AlreadyDoneError(position=position):
            return {"position": position}
    return {}
