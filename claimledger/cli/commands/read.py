"""The commands that ask what holds. None of them writes, or creates a database."""

import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import click

from claimledger import RefusedError, View
from claimledger.cli import options
from claimledger.cli.options import entity, example, show, show_listing, with_view
from claimledger.cli.output import answers, csv
from claimledger.cli.output.terminal import safe

infer_flag = click.option("--infer", is_flag=True, help="Add the facts that declared rules derive.")


@click.command(
    epilog=example(
        'get "Kelpworks Ltd" ceo --policy evidence',
        'get "Imara Doyle" residence --valid-at 2025-02-20 --known-at 2025-04-30',
    )
)
@click.argument("subject")
@click.argument("predicate")
@options.subject_id
@options.policy_flags
@infer_flag
@with_view
def get(view: View, subject: str, subject_id: str | None, as_json: bool, **asked: Any) -> None:
    """Say what holds for a subject and predicate, and who says so.

    In a conflict, every side is shown.
    """
    answer = view.get(entity(subject, subject_id), **asked)
    show(answer, as_json, answers.answer)
    if not (answer.values or answer.superseded or answer.unconfirmed or asked["infer"]):
        options.suggest(subject, answer.predicate)


@click.command(epilog=example('require "Imara Doyle" residence --max-age 365d --min-trust 50'))
@click.argument("subject")
@click.argument("predicate")
@click.option(
    "--max-age", metavar="AGE", help="How recently it must be confirmed: 12h, 90d, 6w, 1y."
)
@click.option("--min-trust", type=int, metavar="0-100", help="The least trust in its source.")
@click.option("--strict", is_flag=True, help="Refuse too if an unread passage may change it.")
@options.subject_id
@infer_flag
@with_view
def require(view: View, subject: str, subject_id: str | None, as_json: bool, **asked: Any) -> None:
    """Print the one value that is fit to act on, or refuse.

    A value that is unknown, contested, uncertain, ambiguous, too old or too little trusted is
    refused: the evidence goes to standard error, and the exit code is 1.
    """
    try:
        value = view.require(entity(subject, subject_id), **asked)
    except RefusedError as refusal:
        with redirect_stdout(sys.stdout if as_json else sys.stderr):
            show(refusal.result, as_json, lambda it: answers.answer(it.answer, it.omitted))
        if refusal.cause == "unknown":
            options.suggest(subject, asked["predicate"])
        raise
    show(value, as_json, lambda text: click.echo(safe(text)))


@click.command(epilog=example("facts", 'facts "Kelpworks Ltd" --valid-at 2024-12-31 --csv'))
@options.with_selection
@options.policy_flags
@options.csv_flag
@infer_flag
@with_view
def facts(
    view: View, selection: options.Selection, as_json: bool, as_csv: bool, **asked: Any
) -> None:
    """List what holds, for one subject or for all."""
    _check_csv(as_csv, asked["infer"])
    listing = view.facts(*selection, **asked)
    show_listing(listing, answers.facts, csv.FACTS, as_json=as_json, as_csv=as_csv)
    if not listing and isinstance(selection.subject, str):
        options.suggest(selection.subject, selection.predicate)


@click.command(epilog=example('history "Imara Doyle" residence'))
@click.argument("subject")
@click.argument("predicate", required=False)
@options.subject_id
@options.csv_flag
@with_view
def history(
    view: View, subject: str, predicate: str | None, subject_id: str | None, **output: bool
) -> None:
    """List every claim about a subject, retracted ones included.

    "until" is an end that the claim did not state: a later claim succeeded it.
    """
    listing = view.history(entity(subject, subject_id), predicate)
    show_listing(listing, answers.history, csv.HISTORY, **output)
    if not listing:
        options.suggest(subject, predicate)


@click.command(
    epilog=example("conflicts --open --limit 20", "conflicts --predicate ceo --policy latest")
)
@options.with_selection
@click.option("--closed", is_flag=True, help="List those that have closed instead.")
@click.option("--open", "only_open", is_flag=True, help="Leave out those that are decided.")
@click.option("--unfold", is_flag=True, help="Show every claim of a side that has many.")
@click.option("--limit", type=int, metavar="N", help="Show at most this many.")
@click.option("--offset", type=int, default=0, metavar="N", help="Skip this many first.")
@options.policy_flags
@options.csv_flag
@infer_flag
@with_view
def conflicts(
    view: View, selection: options.Selection, as_json: bool, as_csv: bool, **asked: Any
) -> None:
    """List where the sources disagree.

    Covers every valid time, unless --valid-at picks one. A decided conflict is still listed,
    unless --open is given. To work through many, use `queue`. It ends with any undefined predicates
    that have rival values, and any shares that add up to over 100%.
    """
    _check_csv(as_csv, asked["infer"])
    only_open, folded = asked.pop("only_open"), not asked.pop("unfold")
    if only_open and asked["closed"]:
        raise click.UsageError("Give --open or --closed, not both.")
    listing = view.conflicts(*selection, status="contested" if only_open else None, **asked)
    # With no limit, only inference can have cut the list short.
    is_page = asked["limit"] or (asked["offset"] and not listing.truncated)
    kind, offset = f"{'open ' * only_open}conflict", asked["offset"] if is_page else None
    render = partial(answers.conflicts, folded=folded, kind=kind, offset=offset)
    show_listing(listing, render, csv.CONFLICTS, as_json=as_json, as_csv=as_csv)
    if as_csv:
        with redirect_stdout(sys.stderr):
            answers.cautions(listing.gaps)


def _check_csv(as_csv: bool, infer: bool) -> None:
    if as_csv and infer:
        raise click.UsageError("A row of --csv is one claim, so use --json with --infer.")
