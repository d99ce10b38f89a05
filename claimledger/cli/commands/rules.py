"""The commands that keep a ledger's rule packs, and apply them again."""

from typing import Any

import click

import claimledger
from claimledger import Listing, RulePack, RulesReport, View
from claimledger.cli import options, workers
from claimledger.cli.options import Target, example, show, with_view
from claimledger.cli.output.terminal import count, print_json, progress_bar, say, table, warn
from claimledger.cli.output.wording import footer, minute, short, some

_AGAIN = "`reextract` applies that to the sources already logged."


@click.group(epilog=example("rules test lending.toml", "rules adopt lending.toml"))
def rules() -> None:
    """Test, adopt, list and drop rule packs."""


@rules.command(epilog=example("rules test lending.toml"))
@click.argument("packs", metavar="[PACK]...", nargs=-1)
@options.json_flag
def test(packs: tuple[str, ...], as_json: bool) -> None:
    """Run the examples in packs, or else in the built-in ones.

    It needs no database. The exit code is 1 if an example fails.
    """
    report = claimledger.check_rules(*packs)
    show(report, as_json, _trials)
    if report.failed:
        raise click.exceptions.Exit(1)


def _trials(report: RulesReport) -> None:
    for failed in report.failed:
        say(f"{failed.place}: {failed.text}", "bold")
        for claim in failed.missing:
            say(f"missing:    {claim}", "red", indent=2)
        for claim in failed.unexpected:
            say(f"unexpected: {claim}", "red", indent=2)
        for reason in failed.reasons:
            say(f"why:        {reason}", indent=2)
    if report.untested:
        warn(f"note: there is no example for {', '.join(report.untested)}")
    examples = count(report.examples, "example")
    say(f"{examples} in {', '.join(report.packs)}: {len(report.failed):,} failed.")


@rules.command(epilog=example("rules adopt lending.toml"))
@click.argument("packs", metavar="PACK...", nargs=-1, required=True)
@options.recorded_at
@options.json_flag
@click.pass_obj
def adopt(target: Target, /, packs: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Log packs, and define their predicates.

    A pack takes the place of one with its name. If one of its examples fails, nothing is adopted.
    """
    write = target.write(lambda it: it.adopt_rules(*packs, **given))
    done = "Already adopted." if write.duplicate else "Adopted."
    show(write, as_json, lambda _: say(f"{done} Position {write.position}."))
    if not (as_json or write.duplicate):
        warn(_AGAIN)


@rules.command(epilog=example("rules drop lending"))
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.recorded_at
@options.json_flag
@click.pass_obj
def drop(target: Target, /, names: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Stop using packs. Their claims stay until `reextract`."""
    write = target.open(create=False).drop_rules(*names, **given)
    show(write, as_json, lambda _: say(f"Dropped. Position {write.position}."))
    if not as_json:
        warn(_AGAIN)


@rules.command("list", epilog=example("rules list --known-at 2025-03-01"))
@with_view
def list_(view: View, as_json: bool) -> None:
    """List the adopted packs. --json has their text."""
    show(view.rules(), as_json, _packs)


def _packs(listing: Listing[RulePack]) -> None:
    rows = [
        [it.name, short(it.hash), minute(it.recorded_at), it.actor, some(list(it.predicates), 8)]
        for it in listing
    ]
    headings = ["Pack", "Hash", "Since", "By", "Predicates"]
    table(headings, rows, "Hash Since", "No pack is adopted; the built-in ones are always in use.")
    footer(listing)


@click.command(epilog=example("reextract --dry-run", "reextract call-17.txt"))
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Count what would change, and write nothing.")
@workers.jobs
@options.recorded_at
@options.json_flag
@click.pass_obj
def reextract(
    target: Target, /, sources: tuple[str, ...], jobs: int, as_json: bool, **given: Any
) -> None:
    """Apply the rules in force to the sources already logged.

    It appends and retracts, so past views do not move. It leaves alone the claims of calls and
    tables, and never brings back one that someone retracted.
    """
    ledger = target.open(create=False, read_only=given["dry_run"])
    with workers.processes(jobs) as executor, progress_bar("Extracting") as progress:
        report = ledger.reextract(*sources, executor=executor, progress=progress, **given)
    for refusal in report.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    if as_json:
        print_json(report.to_dict())
    else:
        changed = f" ({some(list(report.changed), 5)})" * bool(report.changed)
        withheld = f"; {report.withheld:,} stay retracted" * bool(report.withheld)
        end = "Nothing was written." if given["dry_run"] else f"Position {report.position}."
        say(f"Sources: {report.sources:,} read, {len(report.changed):,} changed{changed}.")
        if report.redacted:
            say(f"Not read, having lost passages to an erasure: {some(list(report.redacted), 5)}.")
        say(f"Claims: {report.added:,} new, {report.retracted:,} retracted{withheld}. {end}")
    if report.refused:
        raise click.exceptions.Exit(2)
