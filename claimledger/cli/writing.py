"""The commands that append to the log."""

import csv
from collections.abc import Sequence
from typing import Any

import click

from claimledger import ImportReport, IngestReport, Write
from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, show
from claimledger.cli.terminal import count, print_json, progress_bar, say, warn
from claimledger.cli.wording import statement


@click.command(
    epilog=example(
        "ingest inbox/ --trust 70",
        'ingest inbox/call.txt --time 2025-04-02 --speaker "Imara Doyle"',
    )
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--time", metavar="TIME", help="When it was written or said.")
@click.option("--title", help="Its title.")
@click.option("--speaker", metavar="NAME", help='Who "I" is.')
@click.option("--thread", metavar="NAME", help="The conversation that it belongs to.")
@options.origin
@click.option(
    "--kind", metavar="KIND", help="fact (the default), episode, preference or procedure."
)
@options.trust
@click.option("--retention", metavar="CLASS", help="Its retention class.")
@click.option("--replaces", metavar="SOURCE", help="It corrects this source, which is retracted.")
@click.option("--replace", is_flag=True, help="Each source corrects earlier ones of its own name.")
@options.recorded_at
@options.json_flag
@click.pass_obj
def ingest(
    target: Target, /, paths: tuple[str, ...], replace: bool, as_json: bool, **details: Any
) -> None:
    """Log .txt, .md and .jsonl files, and the claims found in them.

    A folder is read with all that is under it. The options fill in what a file does not give. A
    bad file or line stops nothing else: it is reported, and the exit code is 2.
    """
    if replace and details["replaces"] is not None:
        raise click.UsageError("Give --replace or --replaces, not both.")
    details["replaces"] = replace or details["replaces"]
    with progress_bar("Ingesting") as progress:
        report = target.open().ingest_path(*paths, progress=progress, **details)
    if report.ignored_fields:
        warn(f"note: not taken as fields of a source: {', '.join(report.ignored_fields)}")
    taken = f"{report.new:,} new, {report.duplicate:,} duplicate, {len(report.refused):,} refused"
    retracted = f", {report.retracted:,} retracted" if report.retracted else ""
    sources = f"Sources: {taken}; {report.no_claim:,} gave no claim."
    _summarise(report, as_json, sources, f"Claims: {report.claims:,} new{retracted}.")


@click.command(
    "import",
    epilog=example(
        "import claims.csv --map flight=subject --map attribute=predicate",
        "import index.xlsx --key Symbol --source index --snapshot 2025-06-30",
    ),
)
@click.argument("file")
@click.option("--key", metavar="COLUMN", help="The subject's column. Every other cell is a claim.")
@click.option("--map", "rename", metavar="OLD=NEW", multiple=True, help="Rename a column.")
@click.option("--skip", metavar="COLUMN", multiple=True, help="Leave a column out.")
@click.option("--source", metavar="NAME", help="Whose table it is. Default: the file's name.")
@click.option("--snapshot", metavar="DATE", help="It is the source's whole table on that day.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")
@click.option("--day-first/--month-first", default=None, help="How to read 03/04/2025.")
@click.option("--decimal-comma/--decimal-point", default=None, help="How to read 1,234 and 1.234.")
@options.trust
@click.option("--replace", is_flag=True, help="It corrects the source's earlier table or snapshot.")
@options.recorded_at
@options.json_flag
@click.pass_obj
def import_(target: Target, /, file: str, as_json: bool, **given: Any) -> None:
    """Log a CSV, TSV, JSON Lines or xlsx table.

    Without --key, each row is a claim, under the columns subject, predicate and value. Columns
    named source, valid_from, valid_to and seen_at say whose and when. A bad row stops nothing
    else: it is reported, and the exit code is 2.
    """
    given["rename"] = _pairs(given["rename"], "--map as OLD=NEW")
    report = target.open().import_table(file, **given)
    rows = f"Rows: {report.rows:,} read, {len(report.refused):,} refused."
    claims = f"Claims: {report.added:,} new, {report.claims - report.added:,} duplicate."
    _summarise(report, as_json, rows, claims)


def _summarise(report: IngestReport | ImportReport, as_json: bool, read: str, claims: str) -> None:
    for refusal in report.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    if as_json:
        print_json(report.to_dict())
    else:
        say(read)
        say(f"{claims} Position {report.position}.")
    if report.refused:
        raise click.exceptions.Exit(2)


def _pairs(given: Sequence[str], form: str) -> dict[str, str]:
    pairs = {name: text for name, equals, text in (each.partition("=") for each in given) if equals}
    if len(pairs) < len(given):
        raise click.UsageError(f"Write each {form}, with a name of its own.")
    return pairs


@click.command(
    epilog=example(
        'claim "Kelpworks Ltd" ceo "Dana Royle" --source registry --valid-from 2025-03',
    )
)
@click.argument("subject")
@click.argument("predicate")
@click.argument("value")
@click.option("--source", metavar="NAME", required=True, help="Who or what says so.")
@click.option("--quote", help="The words in that source, once it is ingested, that say so.")
@click.option("--valid-from", metavar="TIME", help="When it began: a year, month, day or time.")
@click.option("--valid-to", metavar="TIME", help="When it ended. The end is exclusive.")
@click.option("--seen-at", metavar="TIME", help="A day or time at which it held.")
@click.option("--negated", is_flag=True, help="The source denies it.")
@click.option("--modality", metavar="MODALITY", help="stated (the default), hedged or past.")
@click.option("--qualifier", "qualifiers", metavar="NAME=VALUE", multiple=True, help="Repeatable.")
@click.option("--confidence", type=int, metavar="0-100", help="Recorded; it decides nothing.")
@options.subject_id
@click.option("--value-id", metavar="ID", help="The value's identifier, if it has namesakes.")
@options.trust
@options.origin
@options.recorded_at
@options.json_flag
@click.pass_obj
def claim(target: Target, /, predicate: str, as_json: bool, **given: Any) -> None:
    """Log one claim, on the word of a named source."""
    subject = entity(given.pop("subject"), given.pop("subject_id"))
    value = entity(given.pop("value"), given.pop("value_id"))
    qualifiers = _pairs(given.pop("qualifiers"), "--qualifier as NAME=VALUE")
    write = target.open().claim(subject, predicate, value, qualifiers=qualifiers, **given)
    _report(write, as_json, "Already logged" if write.duplicate else "Logged")


@click.command(
    epilog=example(
        'retract 5c1e09a7 --reason "filed in error"',
        'retract --source call.txt --reason "wrong customer"',
    )
)
@click.argument("claim_id", required=False)
@click.option("--source", metavar="NAME", help="Retract this source and all its claims instead.")
@options.reasoned
def retract(target: Target, /, claim_id: str | None, as_json: bool, **given: Any) -> None:
    """Withdraw a claim or a source.

    Nothing is deleted: earlier positions still show it, and so does `history`. The first six or
    more digits of an id will do.
    """
    write = target.open(create=False).retract(claim_id, **given)
    _report(write, as_json, "Already retracted" if write.duplicate else "Retracted")


@click.command(
    epilog=example(
        "define passport --unique --type text",
        "define status --cardinality many --exclusive active,closed,frozen",
        "define revenue --tolerance 1% --policy evidence",
    )
)
@click.argument("predicate")
@click.option("--cardinality", metavar="one|many", help="Whether it has one value at a time.")
@click.option("--timeless/--timed", default=None, help="Whether valid time is ignored.")
@click.option("--unique/--shared", default=None, help="Whether only one subject can hold a value.")
@click.option(
    "--exclusive",
    metavar="A,B,...",
    multiple=True,
    help="Values of which no two hold at once. Repeat it for each set; '' clears them.",
)
@click.option("--tolerance", metavar="AMOUNT", help="How far numbers may differ: 0.5, 2 kg, 1%.")
@click.option(
    "--type", "value_type", metavar="TYPE", help="entity, text, number, money, date or boolean."
)
@options.weighing
@options.recorded_at
@options.json_flag
@click.pass_obj
def define(target: Target, /, predicate: str, as_json: bool, **given: Any) -> None:
    """Say how the claims under a predicate bear on each other.

    What is left out stays as it was, and a new predicate has cardinality one. An undefined
    predicate takes many values, so only a denial can contest one.
    """
    if sets := given.pop("exclusive"):
        given["exclusive"] = list(csv.reader(filter(None, sets), skipinitialspace=True))
    write = target.open().define(predicate, **{k: v for k, v in given.items() if v is not None})
    verb = "Already defined" if write.duplicate else "Defined"
    show(write, as_json, lambda _: say(f"{verb}: {predicate}. Position {write.position}."))


def _report(write: Write, as_json: bool, verb: str) -> None:
    def plainly(write: Write) -> None:
        say(f"{verb} {count(len(write.claims), 'claim')}. Position {write.position}.")
        for each in write.claims:
            say(f"{each.id}  {statement(each)}", indent=2)

    show(write, as_json, plainly)
