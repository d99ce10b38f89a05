"""The `extract` command, a dry run: prints what each rule matched, and why near misses failed."""

import sys
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource
from rich.text import Text

from claimledger import Citation, Extracted, Extraction, Finding, Ledger, NearMiss
from claimledger.cli import options
from claimledger.cli.commands import ingest
from claimledger.cli.options import Target, example
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, safe, say, styled, warn

# How much of its line is shown on each side of a span.
_CONTEXT = 40


@click.command(
    epilog=example("extract inbox/call.txt --time 2025-04-02", "extract a.pdf --pack lending.toml")
)
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option("--pack", "packs", metavar="FILE", multiple=True, help="Try it as if adopted.")
@ingest.source_flags
@options.json_flag
@click.pass_obj
def extract(
    target: Target, /, paths: tuple[str, ...], source: str | None, as_json: bool, **given: Any
) -> None:
    """Show what the rules find in files, and write nothing.

    Each span stands in [brackets], above its claims and their rules, or above the reason why a
    near match was dropped. The ledger's packs are used if there is a ledger.
    """
    ledger = _ledger(target)
    if ingest.is_piped(paths, source, given["manifest"]):
        del given["manifest"]
        found = ledger.extract(sys.stdin.buffer, source or "stdin", **given)
    else:
        found = ledger.extract_path(*paths, **given)
    for note in found.notes:
        warn(f"note: {note.place}: {note.text}")
    for refusal in found.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    options.show(found, as_json, _extraction)
    if found.refused:
        raise click.exceptions.Exit(2)


def _ledger(target: Target) -> Ledger:
    """The ledger whose packs to use, or an empty one in memory if there is none.

    One that the user has named has to exist.
    """
    root = click.get_current_context().find_root()
    is_named = any(
        root.get_parameter_source(it) != ParameterSource.DEFAULT for it in ("db", "ledger")
    )
    if is_named or Path(target.db).exists():
        return target.open(create=False, read_only=True)
    return target._replace(db=":memory:").open()


def _extraction(found: Extraction) -> None:
    for item in found.items:
        if item.claims or item.misses:
            _source(item)
    claims = count(sum(len(item.claims) for item in found.items), "claim")
    misses = count(sum(len(item.misses) for item in found.items), "near match", "near matches")
    packs = f", with {', '.join(found.packs)}" * bool(found.packs)
    say(
        f"{claims} and {misses} in {count(len(found.items), 'source')}{packs}. Nothing was written."
    )


def _source(item: Extracted) -> None:
    text, line, counted = item.source.text, 1, 0
    found: list[Finding | NearMiss] = sorted([*item.claims, *item.misses], key=_span)
    for (start, end), group in groupby(found, _span):
        alike = list(group)
        line, counted = line + text.count("\n", counted, start), start
        say(_place(alike[0].citation, line), "dim")
        say(_highlighted(text, start, end, alike), indent=2)
        for each in alike:
            say(_verdict(each), indent=4)
        say()


def _span(found: Finding | NearMiss) -> tuple[int, int]:
    return found.citation.start or 0, found.citation.end or 0


def _place(cited: Citation, line: int) -> str:
    return wording.place_of(cited) if cited.page else f"{cited.source}:{line}"


def _highlighted(text: str, start: int, end: int, found: Sequence[Finding | NearMiss]) -> Text:
    before = text[max(0, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT]
    if start > _CONTEXT and "\n" not in before:
        before = "..." + before.partition(" ")[2]
    if end + _CONTEXT < len(text) and "\n" not in after:
        after = after.rpartition(" ")[0] + "..."
    colour = "green" if any(isinstance(each, Finding) for each in found) else "yellow"
    return Text.assemble(
        (safe(before.rpartition("\n")[2].lstrip()), "dim"),
        (f"[{safe(text[start:end])}]", f"bold {colour}"),
        (safe(after.partition("\n")[0]), "dim"),
    )


def _verdict(found: Finding | NearMiss) -> Text:
    if isinstance(found, NearMiss):
        said = styled(f"dropped: {found.reason}", "yellow")
    else:
        said = styled(", ".join([wording.statement(found), *wording.dates_of(found)]))
    return said + styled(f" ({found.rule})", "cyan")
