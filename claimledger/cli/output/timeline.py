"""Draws one predicate's claims as bars in the terminal. Dates are in order, not to scale."""

import sys
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from claimledger import ViewedClaim
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, say, styled

_MOST_ROWS = 12
_WIDEST_LABEL, _WIDEST_BARS, _NARROWEST_BARS = 22, 64, 20
_STATE = len(" unconfirmed")
_ASCII = str.maketrans("━┄├┤●▸◂…", "=.||o><~")


def draw(claims: Sequence[ViewedClaim]) -> None:
    """Print a bar for each of the latest claims, which must be sorted by valid time.

    Prints nothing if they have no dates, or if the terminal is too narrow.
    """
    shown = claims[-_MOST_ROWS:]
    dates = sorted({date for claim in shown for date in _dates(claim) if date}, key=_order)
    labels = [styled("not " * claim.negated + claim.value) for claim in shown]
    indent = min(_WIDEST_LABEL, max(label.cell_len for label in labels)) + 2
    width = min(_WIDEST_BARS, Console().width - indent - _STATE)
    if not dates or width < max(_NARROWEST_BARS, len(dates) + 4):
        return
    # The last date keeps room for its label, and for what has no end.
    step = max(1, (width - 13) / max(1, len(dates) - 1))
    columns = {date: 2 + int(index * step) for index, date in enumerate(dates)}
    say()
    if len(shown) < len(claims):
        say(f"{count(len(claims) - len(shown), 'earlier claim')} not drawn.", "dim")
    for claim, label in zip(shown, labels, strict=True):
        label.truncate(indent - 2, overflow="ellipsis")
        state = wording.coloured(claim.state)
        name = label.plain if label.plain[-1] != "…" else label.plain[:-1] + _printable("…")
        bar = (_printable(_bar(claim, columns, width)), state.style)
        say(Text.assemble(name, " " * (indent - cell_len(name)), bar, " ", state))
    for line in _axis(columns, width + _STATE):
        say(Text(line, "dim"), indent=indent)


def _dates(claim: ViewedClaim) -> tuple[str | None, str | None, str | None]:
    return claim.valid_from, claim.seen_at, claim.valid_to or claim.succeeded_at


def _order(date: str) -> str:
    """A sort key for an ISO date or time: its text without the final Z.

    With the Z, 09:00:00Z would sort after 09:00:00.5Z.
    """
    return date.removesuffix("Z")


def _bar(claim: ViewedClaim, columns: dict[str, int], width: int) -> str:
    start, seen, end = (columns[date] if date else None for date in _dates(claim))
    first = start or seen or 0
    last = max(first, seen or 0, end or width - 1)
    is_faint = claim.state in ("retracted", "unconfirmed") or bool(end and not first)
    cells = [" "] * first + ["┄" if is_faint else "━"] * (last - first + 1)
    cells[first], cells[last] = "├" if first else "◂", "┤" if end else "▸"
    if seen:
        cells[seen] = "●"
    return "".join(cells).ljust(width)


def _axis(columns: dict[str, int], width: int) -> list[str]:
    """Up to two lines of date labels, each label starting at its date's column.

    A label goes on the first line that has room for it, or is left out.
    """
    lines = ["", ""]
    for date, column in columns.items():
        label = wording.minute(date)
        free = [index for index, line in enumerate(lines) if len(line) < column]
        if free and column + len(label) <= width:
            lines[free[0]] = lines[free[0]].ljust(column) + label
    return list(filter(None, lines))


def _printable(drawing: str) -> str:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    return drawing if is_unicode else drawing.translate(_ASCII)
