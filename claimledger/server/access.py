"""One caller's calls on one ledger. The API and the console make every call through this."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple

from claimledger import Ledger
from claimledger.facade.calls import LEDGER_CALLS, UNSET, VIEW_CALLS, Call
from claimledger.server.callers import Caller
from claimledger.server.problems import Problem
from claimledger.server.roles import POWERS
from claimledger.server.settings import PAGE, Settings
from claimledger.server.telemetry import noting_receipts

# What a read takes besides its own arguments: they are those of `as_of`.
VIEWPOINT = ("known_at", "valid_at", "reference", "retention")


class FileKind(NamedTuple):
    name: str
    media_type: str


# The calls that write a file, which a caller is sent in place of their result.
DOWNLOADS = {
    "bundle": FileKind("bundle.json", "application/octet-stream"),
    "export": FileKind("export.jsonl", "application/octet-stream"),
    "report": FileKind("report.html", "text/html"),
}


class Download(NamedTuple):
    """A file that a call wrote. It has no name on disk, and goes when `file` is closed."""

    kind: FileKind
    file: BinaryIO


def call_named(name: str) -> Call:
    """A call of the table. A read that both have is the view's, which has any viewpoint."""
    return VIEW_CALLS.get(name) or LEDGER_CALLS[name]


@cache
def defaults_of(name: str) -> dict[str, Any]:
    """The arguments of a call whose defaults are not the library's."""
    if name == "require":  # an agent acts on it, with nobody there to notice an unread passage
        return {"strict": True}
    limit = call_named(name).arguments.get("limit")
    is_bounded = not limit or limit.default is UNSET or (limit.default or PAGE + 1) <= PAGE
    return {} if is_bounded else {"limit": PAGE}


def upload(name: str, content: bytes) -> BinaryIO:
    """An uploaded file, as the calls that read an open file take it."""
    file = io.BytesIO(content)
    file.name = name
    return file


@dataclass(frozen=True)
class Access:
    """`ledger` acts as the caller, within their scope, but knows nothing of roles: use `call`.

    If it `is_review`, its receipts are marked as those of someone looking the ledger over.
    """

    caller: Caller
    ledger: Ledger
    settings: Settings
    is_review: bool = False

    @noting_receipts
    def call(self, name: str, /, **arguments: Any) -> Any:
        """Make a call, if the caller's role allows it, and return its result or a `Download`.

        A read takes the `VIEWPOINT` too, is kept to a page, and always logs a receipt.
        """
        self.caller.check(name)
        for argument in arguments.keys() & POWERS.keys():
            if arguments[argument]:
                self.caller.check(POWERS[argument], f"the argument {argument}")
        call, given = call_named(name), defaults_of(name) | arguments
        if name in VIEW_CALLS:
            # To `receipts` and `impact`, a reference is the case to look at, and not to add to.
            viewpoint = given.keys() & VIEWPOINT - call.arguments.keys()
            terms = {it: given.pop(it) for it in viewpoint}
            view = self.ledger.as_of(receipts="review" if self.is_review else True, **terms)
            return _made(call, view, given)
        given |= self._own_arguments(name, given)
        if name in DOWNLOADS:
            return _written(DOWNLOADS[name], lambda path: _made(call, self.ledger, given | path))
        return _made(call, self.ledger, given)

    def _own_arguments(self, name: str, given: dict[str, Any]) -> dict[str, Any]:
        """What the server adds to a call: its key, and no `verify` that the role lacks.

        It neither signs nor vouches for a log that contradicts what it has signed before.
        """
        if name in ("bundle", "checkpoint") and not self.settings.signing:
            detail = f"{name} needs a key to sign with; the operator gives one by `serve --key`"
            raise Problem(409, "no-key", detail)
        signs = name in ("bundle", "checkpoint") or (name == "report" and given.get("reference"))
        if (signs or name == "verify") and self.settings.checkpoints and not self.ledger.scope:
            self.settings.checkpoints.check_growth(self.ledger)
        if signs:
            return self.settings.signing
        return {"verify": False} if name == "report" and not self.caller.may("verify") else {}


def _made(call: Call, owner: object, given: dict[str, Any]) -> Any:
    several = [it.name for it in call.arguments.values() if it.kind is it.VAR_POSITIONAL]
    positional = [each for name in several for each in given.pop(name, ())]
    return getattr(owner, call.name)(*positional, **given)


def _written(kind: FileKind, write: Callable[[dict[str, Path]], object]) -> Download:
    with TemporaryDirectory() as folder:
        path = Path(folder, kind.name)
        write({"path": path})
        return Download(kind, path.open("rb"))
