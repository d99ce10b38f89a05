"""The command that compares two versions of a source."""

import click

from claimledger import Comparison, SourceVersion, View
from claimledger.cli.options import example, show, with_view
from claimledger.cli.output.terminal import count, say, styled
from claimledger.cli.output.wording import footer, minute

# A version's number is shorter than a year.
_LONGEST_NUMBER = 3


@click.command(epilog=example("compare terms.md", "compare terms.md --old 1 --new 2025-03"))
@click.argument("name")
@click.option("--old", metavar="VERSION", help="Default: the one before the new.")
@click.option("--new", metavar="VERSION", help="Default: the last.")
@click.option("--limit", type=int, metavar="N", help="The most changes.")
@with_view
def compare(
    view: View, /, name: str, old: str | None, new: str | None, limit: int | None, as_json: bool
) -> None:
    """Show what changed between two versions of a source.

    Texts that were ingested under one name are its versions. A VERSION is a number from 1, a
    source id, or a time at which it was in force.
    """
    show(view.compare(name, _version(old), _version(new), limit=limit), as_json, _comparison)


def _version(given: str | None) -> int | str | None:
    return int(given) if given and given.isdecimal() and len(given) <= _LONGEST_NUMBER else given


def _comparison(result: Comparison) -> None:
    say(f"{result.name}: {_described(result.old)} to {_described(result.new)}", "bold")
    for change in result.changes:
        say()
        say(change.kind.capitalize())
        for citation, sign, colour in ((change.old, "-", "red"), (change.new, "+", "green")):
            if citation:
                page = f" p. {citation.page}" if citation.page else ""
                place = styled(f" [{citation.start}:{citation.end}]{page}", "dim")
                say(styled(f"{sign} “{citation.quote}”", colour) + place, indent=2)
    say()
    if result.truncated:
        say("There is more: raise --limit.")
    else:
        say(f"{count(len(result.changes), 'change')}." if result.changes else "Nothing changed.")
    footer(result)


def _described(version: SourceVersion) -> str:
    notes = [version.time and minute(version.time), "retracted" * version.retracted]
    about = ", ".join(filter(None, notes))
    return f"version {version.number}" + f" ({about})" * bool(about)
