"""The command that lists the sources, or shows one, and its layout."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import click
from rich.text import Text

from claimledger import Listing, NotFoundError, View
from claimledger.cli.options import example, show, with_view
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, safe, say, styled, table
from claimledger.cli.output.wording import coloured, local_day, minute, short
from claimledger.results.memory import ViewedSource

_MOST_SOURCES, _MOST_LINES, _MOST_CHARACTERS, _MOST_CLAIMS = 100, 40, 4000, 50


@click.command(epilog=example("sources", "sources --prefix calls/", "sources registry.md --all"))
@click.argument("name", required=False)
@click.option("--prefix", metavar="TEXT", help="Only those whose names start so.")
@click.option("--retracted", is_flag=True, help="List the withdrawn ones too.")
@click.option("--limit", type=int, metavar="N", help="Only the last N. Default: 100, in a list.")
@click.option("--all", "in_full", is_flag=True, help="Cut nothing short.")
@with_view
def sources(view: View, name: str | None, as_json: bool, in_full: bool, **asked: Any) -> None:
    """List the sources, or show one with its claims.

    NAME is a source's name or id. Every version of it is listed, and then the last one's text and
    claims. To see another version, give its id.
    """
    if name is None:
        if asked["limit"] is None and not (in_full or as_json):
            asked["limit"] = _MOST_SOURCES
        show(view.sources(claims=True, **asked), as_json, _list)
        return
    asked["retracted"] = True
    versions = view.sources(name, claims=True, **asked)
    if not versions:
        raise NotFoundError(f"there is no source {name!r}; `sources` lists them")
    show(versions, as_json, partial(_one, in_full=in_full))


def _list(listing: Listing[ViewedSource]) -> None:
    rows: list[list[str | Text]] = [
        [
            _named(source) + " (retracted)" * bool(source.retraction),
            source.kind if source.text else "no text",
            minute(source.time) if source.time else "",
            str(source.trust),
            f"{source.live_claims:,}",
            local_day(source.recorded_at),
        ]
        for source in listing
    ]
    headings = ["Source", "Kind", "Written", "Trust", "Claims", "Recorded"]
    table(headings, rows, "Kind Written Trust Claims Recorded", "No sources.")
    if listing:
        say()
        say(_how_many(listing, "source") + ".")
    wording.footer(listing)


def _how_many(listing: Listing[ViewedSource], noun: str) -> str:
    counted = count(len(listing), noun)
    if not listing.truncated:
        return counted
    return f"Only the last {counted}; --all, without --limit, lists the rest"


def _one(versions: Listing[ViewedSource], in_full: bool) -> None:
    say(f"{versions[0].name}: {_how_many(versions, 'version')}", "bold")
    for version in versions:
        _version(version)
    # Claims made without a quote cite the bare name, so its entry stands beside the last text.
    live = [it for it in versions if not it.retraction] or list(versions)
    last = {(it.scope, bool(it.text), None if it.text else it.origin): it for it in live}
    for source in sorted(last.values(), key=lambda it: not it.text):
        if source.text:
            _text(source, in_full)
        _claims(source, in_full)
    wording.footer(versions)


def _version(source: ViewedSource) -> None:
    written = source.time and f"written {minute(source.time)}"
    scope = source.scope and f"in scope {source.scope}"
    about = [
        source.kind if source.text else "no text",
        source.title,
        source.speaker,
        written,
        scope,
    ]
    claims = count(source.live_claims, "live claim")
    claims += f" and {source.retracted_claims:,} retracted" * bool(source.retracted_claims)
    say(source.source_id, indent=2)
    say(", ".join([*filter(None, about), source.origin, f"trust {source.trust}", claims]), indent=4)
    say(f"Recorded {minute(source.recorded_at)} by {source.actor}.", "dim", 4)
    if gone := source.retraction:
        say(f"Retracted {minute(gone.recorded_at)} by {gone.actor}: {gone.reason}", "dim", 4)


def _text(source: ViewedSource, in_full: bool) -> None:
    say()
    say(f"Text of {short(source.source_id)}", "bold")
    lines = source.text.split("\n")
    shown = lines if in_full else source.text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES]
    for line in shown:
        click.echo(f"  {safe(line)}".rstrip())  # not wrapped, so that a table keeps its rows
    if more := len(source.text) - len("\n".join(shown)):
        say(f"... and {count(more, 'more character')}, which --all shows.", "dim", 2)


def _claims(source: ViewedSource, in_full: bool) -> None:
    say()
    say(f"Claims of {short(source.source_id)}", "bold")
    shown = source.claims if in_full else source.claims[:_MOST_CLAIMS]
    rows: Sequence[list[str | Text]] = [
        [
            short(claim.id),
            styled(f"{wording.statement(claim)}, {', '.join(wording.dates_of(claim))}"),
            coloured(claim.state),
            claim.rule or (f"row {claim.citation.row}" if claim.citation.row else "a call"),
        ]
        for claim in shown
    ]
    table(["Claim", "Says", "State", "Made by"], rows, "Claim State", "It gave no claim.")
    if more := len(source.claims) - len(shown):
        say(f"... and {count(more, 'more claim')}, which --all shows.", "dim")


def _named(source: ViewedSource) -> str:
    return source.name + (f" in scope {source.scope}" if source.scope else "")
