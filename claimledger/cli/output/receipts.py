"""How a receipt is shown: what was asked, and what was returned."""

from collections.abc import Collection
from typing import Any

from rich.console import Console

from claimledger import Impact, Receipt
from claimledger.cli.output.terminal import say, styled
from claimledger.results.bundles import BundledReceipt
from claimledger.results.returned import Returned, returned

_HANGING = 4
_UNPROVED = "[not checked against the source] "


def asked_for(read: Receipt | BundledReceipt | Impact) -> str:
    given = {"": "(erased)"} if read.arguments is None else read.arguments
    named = [given.get(name) for name in ("", "subject", "predicate", "query", "name")]
    words = [each["name"] if isinstance(each, dict) else each for each in named if each]
    return " ".join([read.operation, *words])


def say_hanging(text: str, style: str = "", indent: int = 0) -> None:
    """Print a line that has the log's words, so that none of them can pass for a line of ours."""
    console, deeper = Console(), indent + _HANGING
    first, *rest = styled(text, style).wrap(
        console, max(console.width - deeper, 1), overflow="fold"
    )
    say(first, indent=indent)
    for line in rest:
        say(line, indent=deeper)


def print_returned(
    result: dict[str, Any], logged: str | None = None, unproved: Collection[str] = ()
) -> None:
    """Print what a receipt's read returned.

    A result may be an earlier version's, so only the keys that every version has are read.
    `logged` is the outcome in the receipt's body, a status or a refusal's cause, which outlasts an
    erasure of the result. The `unproved` quotes are marked.
    """
    say()
    outcome = result.get("reason") if result.get("cause") else result.get("value")
    outcome = outcome or result.get("answer", result).get("status") or result.get("digest")
    is_gone = result.get("erased") and "known_at" not in result
    if is_gone or result.get("withheld"):
        absence = "(erased, in whole or in part)" if is_gone else "(withheld)"
        outcome = f"{absence} Its outcome: {logged}." if logged else absence
    say_hanging(f"Returned: {outcome or ''}")
    for line in dict.fromkeys(
        _UNPROVED * (it.quote in unproved) + _line(it) for it in returned(result)
    ):
        say_hanging(line, indent=2)
    say()


def _line(item: Returned) -> str:
    if not item.source:
        return "(erased)"
    warning, claim = (
        f"[{item.warning}] " * bool(item.warning),
        f"{item.statement}, " * bool(item.statement),
    )
    return f"{warning}{claim}{item.source}" + f": “{item.quote}”" * bool(item.quote)
