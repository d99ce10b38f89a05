"""The commands that explain a ledger: `why`, `diff`, `entities`, `log` and `digest`."""

from typing import Any

import click

from claimledger import View
from claimledger.cli import options
from claimledger.cli.commands.read import infer_flag
from claimledger.cli.options import entity, example, show, show_listing, with_view
from claimledger.cli.output import accounts, csv
from claimledger.cli.output.terminal import warn


@click.command(epilog=example('why "Kelpworks Ltd" ceo', "why 2b769c02"))
@click.argument("subject", metavar="SUBJECT PREDICATE | CLAIM_ID")
@click.argument("predicate", required=False, metavar="")
@options.subject_id
@options.policy_flags
@infer_flag
@with_view
def why(view: View, subject: str, subject_id: str | None, as_json: bool, **asked: Any) -> None:
    """Give the full account of an answer or a claim.

    Shows each quote in context, its rule, actor and times, and what succeeded, retracted or ruled
    on it. With --infer, it shows how each derived value follows from its premises.
    """
    account = view.why(entity(subject, subject_id), **asked)
    show(account, as_json, accounts.account)
    if not (as_json or account.testimony):
        options.suggest(subject, asked["predicate"])


@click.command(
    epilog=example(
        "diff --since 2025-04-30", 'diff "Imara Doyle" --since-position 33 --known-at 2025-06-30'
    )
)
@click.option("--since", metavar="TIME", help="The earlier time. A date means its end.")
@click.option("--since-position", type=int, metavar="N", help="The earlier position.")
@options.with_selection
@options.csv_flag
@with_view
def diff(
    view: View,
    since: str | None,
    since_position: int | None,
    selection: options.Selection,
    **output: bool,
) -> None:
    """List what changed between two times or positions.

    The later one is now, or --known-at, or --position. A change is back-dated if it alters what the
    earlier view held about its own past.
    """
    start = since if since_position is None else since_position
    if start is None or None not in (since, since_position):
        raise click.UsageError("Give one of --since and --since-position.")
    show_listing(view.diff(start, *selection), accounts.diff, csv.DIFF, **output)


@click.command(epilog=example("entities", 'entities "Dana Royal"', "entities --duplicates"))
@click.argument("like", required=False)
@click.option("--duplicates", is_flag=True, help="Propose pairs that are likely to be one entity.")
@options.csv_flag
@with_view
def entities(view: View, like: str | None, duplicates: bool, **output: bool) -> None:
    """List names, aliases and identifiers, or likely duplicates.

    With LIKE, lists the few entities whose names are closest to it.
    """
    if duplicates and like is not None:
        raise click.UsageError("Give a name or --duplicates, not both.")
    if duplicates:
        show_listing(view.duplicates(), accounts.proposals, csv.PROPOSALS, **output)
    else:
        show_listing(view.entities(like), accounts.entities, csv.ENTITIES, **output)


@click.command(epilog=example("log", "log --kind retraction --all --json"))
@click.option("--limit", default=50, show_default=True, help="How many of the last entries.")
@click.option("--all", "everything", is_flag=True, help="Every entry.")
@click.option(
    "--kind", metavar="KIND", help="Such as source, claim, retraction, ruling, receipt or erasure."
)
@options.csv_flag
@with_view
def log(view: View, limit: int, everything: bool, kind: str | None, **output: bool) -> None:
    """List the last entries of the log, oldest first."""
    listing = view.log(limit=None if everything else limit, kind=kind)
    show_listing(listing, accounts.log, csv.LOG, **output)
    if not everything and len(listing) == limit and listing[0].number > 1:
        warn(f"These are the last {limit}; --all lists every one.")


@click.command(epilog=example("digest", "digest --known-at 2025-04-30"))
@with_view
def digest(view: View, as_json: bool) -> None:
    """Print a hash of what the ledger holds.

    Two ledgers with the same live sources, claims and definitions have the same digest, whatever
    the database and the order of writing.
    """
    show(view.digest(), as_json, click.echo)
