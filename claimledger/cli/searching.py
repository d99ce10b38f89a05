"""The command that searches, and how its evidence is shown."""

import click

from claimledger import Claim, Evidence, Item, View
from claimledger.cli import wording
from claimledger.cli.options import example, show, with_view
from claimledger.cli.terminal import say, styled
from claimledger.cli.wording import coloured, footer, minute, short


@click.command(epilog=example('search "who runs Kelpworks?" --limit 3'))
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, help="The most items.")
@click.option("--budget", default=2000, show_default=True, help="The most tokens, estimated.")
@with_view
def search(view: View, query: tuple[str, ...], limit: int, budget: int, as_json: bool) -> None:
    """Find cited passages and claims that bear on a question.

    The query is plain text. A contested claim (→) comes with its rivals (≠). With --valid-at,
    claims that did not hold then are left out.
    """
    show(view.search(" ".join(query), limit=limit, budget=budget), as_json, _evidence)


def _evidence(result: Evidence) -> None:
    for rank, item in enumerate(result.items, 1):
        if rank > 1:
            say()
        _item(rank, item)
    if not result.items:
        say("Nothing fits the budget." if result.truncated else "Nothing bears on that.")
    elif result.truncated:
        say()
        say("There is more: raise --limit or --budget.")
    footer(result)


def _item(rank: int, item: Item) -> None:
    citation = item.citation
    span = "" if citation.start is None else f" [{citation.start}:{citation.end}]"
    origin = None if item.origin == "document" else f"origin: {item.origin}"
    details = [item.title, item.speaker, item.time and minute(item.time), origin]
    about = ", ".join(filter(None, details))
    say(styled(f"{rank}. {citation.source}{span}", "bold") + styled(f"  {about}", "dim"))
    if citation.quote:
        say(f"“{citation.quote}”", indent=3)
    for claim in item.claims:
        is_rival = not _is_within(claim, item)
        line = styled(f"{'≠' if is_rival else '→'} {wording.statement(claim)} (")
        say(line + coloured(claim.state) + f") {short(claim.id)}", indent=3)
        if is_rival:
            quote = f": “{claim.citation.quote}”" if claim.citation.quote else ""
            say(f"{claim.citation.source}{quote}", "dim", indent=5)


def _is_within(claim: Claim, item: Item) -> bool:
    own, passage = claim.citation, item.citation
    if own.start is None or passage.start is None or passage.end is None:
        return claim is item.claims[0]
    return own.source_id == passage.source_id and passage.start <= own.start < passage.end


COMMANDS = [search]
