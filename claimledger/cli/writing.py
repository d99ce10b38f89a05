"""The commands that append to the log."""

from typing import Any

import click

from claimledger import Write
from claimledger.cli import options, render
from claimledger.cli.options import Target, entity, example, show
from claimledger.cli.terminal import count, progress_bar, say, warn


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
    for refusal in report.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    if report.ignored_fields:
        warn(f"note: not fields of a source, so not kept: {', '.join(report.ignored_fields)}")
    show(report, as_json, render.ingest_report)
    if report.refused:
        raise click.exceptions.Exit(2)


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
    pairs = [qualifier.partition("=") for qualifier in given.pop("qualifiers")]
    qualifiers = {name: text for name, equals, text in pairs if equals}
    if len(qualifiers) < len(pairs):
        raise click.UsageError("Write each --qualifier as NAME=VALUE, with a name of its own.")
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
@click.option("--reason", required=True, help="Why. It is logged.")
@options.recorded_at
@options.json_flag
@click.pass_obj
def retract(target: Target, /, claim_id: str | None, as_json: bool, **given: Any) -> None:
    """Withdraw a claim or a source.

    Nothing is deleted: earlier positions still show it, and so does `history`. The first six or
    more digits of an id will do.
    """
    write = target.open(create=False).retract(claim_id, **given)
    _report(write, as_json, "Already retracted" if write.duplicate else "Retracted")


@click.command(
    epilog=example("define auditor --cardinality one", "define lei --timeless --type text")
)
@click.argument("predicate")
@click.option(
    "--cardinality",
    metavar="one|many",
    default="one",
    show_default=True,
    help="Whether a subject has one value at a time.",
)
@click.option("--timeless", is_flag=True, help="Valid time is ignored, as for a date of birth.")
@click.option(
    "--type",
    "value_type",
    metavar="TYPE",
    help="entity, text, number, money, date or boolean. Default: by each value's form.",
)
@click.option("--policy", default="keep", show_default=True, help="`keep` prefers no side.")
@options.recorded_at
@options.json_flag
@click.pass_obj
def define(target: Target, /, predicate: str, as_json: bool, **given: Any) -> None:
    """Say how the claims under a predicate bear on each other.

    An undefined predicate takes many values, so only a denial can contest one.
    """
    write = target.open().define(predicate, **given)
    meaning = f"{predicate} ({given['cardinality']}{', timeless' * given['timeless']})"
    verb = "Already defined" if write.duplicate else "Defined"
    show(write, as_json, lambda _: say(f"{verb}: {meaning}. Position {write.position}."))


def _report(write: Write, as_json: bool, verb: str) -> None:
    def plainly(write: Write) -> None:
        say(f"{verb} {count(len(write.claims), 'claim')}. Position {write.position}.")
        for each in write.claims:
            say(f"{each.id}  {render.statement(each)}", indent=2)

    show(write, as_json, plainly)
