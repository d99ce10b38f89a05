"""The commands that search and embed, and how evidence is shown."""

from functools import partial
from typing import Any

import click

import claimledger
from claimledger import Evidence, Item, View, Write
from claimledger.cli.options import Target, example, json_flag, pairs, show, with_view
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, progress_bar, say, styled
from claimledger.cli.output.wording import coloured, footer, minute, place_of, short, some

_REPEATS_NAMED = 3
_model = click.option(
    "--model", metavar="FOLDER", help="A folder with model.onnx and tokenizer.json."
)


@click.command(
    epilog=example(
        'search "who runs Kelpworks?" --limit 3 --explain',
        'search "the lease" --speaker "Imara Doyle" --since 2025-03 --prompt',
    )
)
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, help="The most items.")
@click.option("--budget", default=2000, show_default=True, help="The most tokens, estimated.")
@click.option("--source", metavar="NAME", multiple=True, help="Only this source.")
@click.option("--thread", metavar="NAME", multiple=True, help="Only this thread.")
@click.option("--speaker", metavar="NAME", multiple=True, help="Only this speaker.")
@click.option(
    "--origin", metavar="ORIGIN", multiple=True, help="Only document, user, tool, model or agent."
)
@click.option(
    "--kind", metavar="KIND", multiple=True, help="Only fact, episode, preference or procedure."
)
@click.option("--tag", "tags", metavar="NAME=VALUE", multiple=True, help="Only sources with it.")
@click.option("--min-trust", type=int, metavar="0-100", help="Only sources trusted this much.")
@click.option("--since", metavar="TIME", help="Only sources written or said then or later.")
@click.option("--until", metavar="TIME", help="Only sources written or said then or earlier.")
@click.option("--half-life", metavar="AGE", help="Favour what is recent: 30d, 2w, 1y.")
@click.option("--without", metavar="ROUTE", multiple=True, help="Leave a route out.")
@click.option("--no-abstain", is_flag=True, help="Give the nearest passages, however far.")
@click.option("--dense", is_flag=True, help="Also compare meanings, after `embed`.")
@_model
@click.option("--explain", is_flag=True, help="Show each route's share of each score.")
@click.option("--prompt", is_flag=True, help="Print the evidence as text for a model.")
@with_view
def search(view: View, /, query: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find cited passages and claims that bear on a question.

    The query is plain text. A contested claim (→) comes with its rivals (≠), and a passage
    with its discrepancies (?). With --valid-at, claims that did not hold then are left out, and
    the version then in force comes first. Repeat a filter to allow several values.
    """
    explain, prompt, dense, model = map(options.pop, ("explain", "prompt", "dense", "model"))
    if prompt and (as_json or explain):
        raise click.UsageError("Give --prompt without --json or --explain.")
    options["abstain"] = False if options.pop("no_abstain") else None
    options["tags"] = _tags(options["tags"]) or None
    given: Any = {name: value for name, value in options.items() if value != ()}
    if dense or model is not None:
        given["embedder"] = _embedder(model, download=False)
    render = _prompt if prompt else partial(_evidence, explain=explain)
    show(view.search(" ".join(query), **given), as_json, render)


@click.command(epilog=example("embed --download", "embed --model ~/models/minilm"))
@_model
@click.option("--download", is_flag=True, help="Fetch all-MiniLM-L6-v2 (90 MB) if it is not here.")
@json_flag
@click.pass_obj
def embed(target: Target, /, model: str | None, download: bool, as_json: bool) -> None:
    """Log vectors of the passages, for `search --dense`.

    Run it again after an ingest: it does only the passages that have none from this model.
    """
    if model is not None and download:
        raise click.UsageError("Give --model or --download, not both.")
    ledger = target.open(create=False)
    embedder = _embedder(model, download)
    with progress_bar("Embedding") as progress:
        write = ledger.embed(embedder, progress=progress)
    show(write, as_json, _embedded)


def _tags(given: tuple[str, ...]) -> dict[str, list[str]]:
    """The values that each tag may have."""
    wanted: dict[str, list[str]] = {}
    for each in given:
        [(name, value)] = pairs([each], "--tag NAME=VALUE").items()
        wanted.setdefault(name, []).append(value)
    return wanted


def _embedder(folder: str | None, download: bool) -> "claimledger.Embedder":
    if folder is None:
        return claimledger.Embedder.fetch(download=download)
    return claimledger.Embedder(folder)


def _embedded(write: Write) -> None:
    say(f"Embedded {count(write.added, 'passage')}. Position {write.position}.")


def _prompt(result: Evidence) -> None:
    click.echo(result.to_prompt())


def _evidence(result: Evidence, explain: bool) -> None:
    notes = []
    if result.searched_for:
        notes.append(f"Searched for “{result.searched_for}”.")
    if result.unembedded:
        notes.append(f"No vector yet for {count(result.unembedded, 'passage')}: run `embed`.")
    for note in notes:
        say(note, "yellow")
    for rank, item in enumerate(result.items, 1):
        if rank > 1 or notes:
            say()
        _item(rank, item)
        if explain:
            shares = ", ".join(f"{route} {share:+,}" for route, share in item.routes.items())
            say(f"Score {item.score:,}: {shares}", "cyan", indent=3)
    if not result.items:
        say("Nothing bears on that." if result.abstained else "Nothing fits the budget.")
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
    labels = f"  ({', '.join(item.labels)})" if item.labels else ""
    heading = styled(f"{rank}. {place_of(citation)}{span}", "bold")
    say(heading + styled(f"  {about}" * bool(about), "dim") + styled(labels, "yellow"))
    if citation.quote:
        say(f"“{citation.quote}”", indent=3)
    for claim in item.claims:
        is_rival = claim.id in item.rivals
        line = styled(f"{'≠' if is_rival else '→'} {wording.statement(claim)} (")
        say(line + coloured(claim.state) + f") {short(claim.id)}", indent=3)
        if is_rival:
            quote = f": “{claim.citation.quote}”" if claim.citation.quote else ""
            say(f"{place_of(claim.citation)}{quote}", "dim", indent=5)
    if item.omitted_rivals:
        say(f"≠ {count(item.omitted_rivals, 'more rival')}: see `conflicts`", indent=3)
    for discrepancy in item.discrepancies:
        other = discrepancy.citation
        say(f"? Discrepancy {discrepancy.id} ({discrepancy.reason})", "yellow", indent=3)
        say(f"{place_of(other)}: “{other.quote}”", "dim", indent=5)
    if item.duplicates:
        places = [place_of(repeat.citation) for repeat in item.duplicates]
        say(f"Also in {some(places, _REPEATS_NAMED)}", "dim", indent=3)
