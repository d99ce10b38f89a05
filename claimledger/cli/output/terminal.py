"""Printing. Text from a ledger is never markup, and its control characters never get out raw."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from claimledger.results.cells import UNSAFE
from claimledger.results.cells import safe as safe
from claimledger.results.wording import count as count

# A URL that is typed in the wrong place comes back in the complaint, perhaps cut short or tidied.
_PASSWORDS = re.compile(r"(\w:/{1,2}[^\s:/]*:)\S*(?=@)|(password\s*=\s*)[^\s&]+", re.IGNORECASE)


def without_passwords(text: str) -> str:
    return _PASSWORDS.sub(lambda found: f"{found[1] or found[2]}***", text)


def styled(text: str, style: str = "") -> Text:
    return Text(safe(text), style)


def say(content: RenderableType = "", style: str = "", indent: int = 0) -> None:
    """Print to standard output, wrapped to the terminal. A string is made `safe` first."""
    console = Console(markup=False, emoji=False, highlight=False)
    content = styled(content, style) if isinstance(content, str) else content
    with console.capture() as captured:
        console.print(Padding(content, (0, 0, 0, indent), expand=False))
    for line in captured.get().removesuffix("\n").split("\n"):
        click.echo(line.rstrip(" "), color=console.is_terminal)


def command(line: str, indent: int) -> None:
    """Print a command for the user to run. It is never wrapped, so that it can be copied."""
    click.echo(" " * indent + safe(line))


def warn(message: str) -> None:
    """Print one line to standard error, with any password hidden."""
    click.echo(without_passwords(safe(message)), err=True)


def table(
    headings: Sequence[str], rows: Sequence[Sequence[str | Text]], whole: str, otherwise: str = ""
) -> None:
    """Print a table, or `otherwise` if it has no rows.

    Long cells wrap and are never cut. The columns named in `whole` do not wrap at all.
    """
    if not rows:
        say(otherwise)
        return
    # Imported here, as is the progress bar, because most commands print no table.
    from rich import box
    from rich.table import Table

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        grid.add_column(heading, overflow="fold", no_wrap=heading in whole.split())
    for row in rows:
        grid.add_row(*(styled(cell) if isinstance(cell, str) else cell for cell in row))
    say(grid)


def print_json(data: object) -> None:
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    lines = json.dumps(data, indent=2, ensure_ascii=not is_unicode).split("\n")
    click.echo("\n".join(UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", line) for line in lines))


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar on standard error, if that is a terminal, and remove it afterwards.

    Yields a function of (done, total) that updates it.
    """
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
