"""The commands that read. None of them writes, or creates a database."""

import click

from claimledger import Entity, View
from claimledger.cli import options, render
from claimledger.cli.options import entity, example, show, with_view
from claimledger.cli.terminal import print_json, warn


@click.command(
    epilog=example(
        'get "Kelpworks Ltd" ceo',
        'get "Imara Doyle" residence --valid-at 2025-02-20 --known-at 2025-04-30',
    )
)
@click.argument("subject")
@click.argument("predicate")
@options.subject_id
@with_view
def get(view: View, subject: str, predicate: str, subject_id: str | None, as_json: bool) -> None:
    """Say what holds for a subject and predicate, and who says so.

    In a conflict, every side is shown.
    """
    answer = view.get(entity(subject, subject_id), predicate)
    show(answer, as_json, render.answer)
    if not (as_json or answer.values or answer.superseded or answer.unconfirmed):
        others = sorted({claim.predicate for claim in view.history(subject)})
        if not others:
            warn("No claim has that subject. `search` finds a name from a part of it.")
        elif predicate not in others:
            warn(f"The claims about that subject are on: {', '.join(others)}.")


@click.command(epilog=example("facts", 'facts "Kelpworks Ltd" --valid-at 2024-12-31'))
@click.argument("subject", required=False)
@click.argument("predicate", required=False)
@click.option("--predicate", "only", metavar="NAME", help="One predicate, for every subject.")
@options.subject_id
@with_view
def facts(view: View, as_json: bool, **scope: str | None) -> None:
    """List what holds, for one subject or for all."""
    show(view.facts(*_scope(**scope)), as_json, render.facts)


@click.command(epilog=example('history "Imara Doyle" residence'))
@click.argument("subject")
@click.argument("predicate", required=False)
@options.subject_id
@with_view
def history(
    view: View, subject: str, predicate: str | None, subject_id: str | None, as_json: bool
) -> None:
    """List every claim about a subject, retracted ones included.

    "until" is an end that the claim did not state: a later claim succeeded it.
    """
    show(view.history(entity(subject, subject_id), predicate), as_json, render.history)


@click.command(epilog=example("conflicts", "conflicts --predicate ceo --valid-at 2025-05-01"))
@click.argument("subject", required=False)
@click.argument("predicate", required=False)
@click.option("--predicate", "only", metavar="NAME", help="One predicate, for every subject.")
@options.subject_id
@with_view
def conflicts(view: View, as_json: bool, **scope: str | None) -> None:
    """List where the sources disagree.

    Covers every valid time, unless --valid-at picks one.
    """
    show(view.conflicts(*_scope(**scope)), as_json, render.conflicts)


def _scope(
    subject: str | None, predicate: str | None, only: str | None, subject_id: str | None
) -> tuple[str | Entity | None, str | None]:
    if subject is None and subject_id is not None:
        raise click.UsageError("--id needs a SUBJECT.")
    if predicate is not None and only is not None:
        raise click.UsageError("Give the predicate once.")
    return None if subject is None else entity(subject, subject_id), only or predicate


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
    show(view.search(" ".join(query), limit=limit, budget=budget), as_json, render.evidence)


@click.command(epilog=example("log", "log --kind retraction --all --json"))
@click.option("--limit", default=50, show_default=True, help="How many of the last entries.")
@click.option("--all", "everything", is_flag=True, help="Every entry.")
@click.option("--kind", metavar="KIND", help="source, claim, retraction or definition.")
@with_view
def log(view: View, limit: int, everything: bool, kind: str | None, as_json: bool) -> None:
    """List the last entries of the log, oldest first."""
    listing = view.log(limit=None if everything else limit, kind=kind)
    show(listing, as_json, render.log)
    if not everything and len(listing) == limit and listing[0].number > 1:
        warn(f"These are the last {limit}; --all lists every one.")


@click.command(epilog=example("digest", "digest --known-at 2025-04-30"))
@with_view
def digest(view: View, as_json: bool) -> None:
    """Print a hash of what the ledger holds.

    Two ledgers with the same live sources, claims and definitions have the same digest, whatever
    the database and the order of writing.
    """
    if as_json:
        print_json({"digest": view.digest(), "position": view.position, "known_at": view.known_at})
    else:
        click.echo(view.digest())
