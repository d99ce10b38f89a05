"""The commands that append to the log."""

import csv
from typing import Any

import click

from claimledger import Write
from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, pairs, show
from claimledger.cli.output.terminal import count, say, warn
from claimledger.cli.output.wording import dates_of, short, statement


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
@options.retention
@options.recorded_at
@options.json_flag
@click.pass_obj
def claim(target: Target, /, predicate: str, as_json: bool, **given: Any) -> None:
    """Log one claim, on the word of a named source."""
    subject = entity(given.pop("subject"), given.pop("subject_id"))
    value = entity(given.pop("value"), given.pop("value_id"))
    qualifiers = pairs(given.pop("qualifiers"), "--qualifier as NAME=VALUE")
    write = target.write(
        lambda it: it.claim(subject, predicate, value, qualifiers=qualifiers, **given)
    )
    _report(write, as_json, "Already logged" if write.duplicate else "Logged")


@click.command(
    epilog=example(
        'retract 5c1e09a7 --reason "filed in error"',
        'retract --source call.txt --reason "wrong customer"',
        'retract --source list.txt --rule ceo.is --reason "a list of candidates"',
    )
)
@click.argument("claim_id", required=False)
@click.option("--source", metavar="NAME", help="Retract this source and all its claims instead.")
@click.option(
    "--rule", metavar="RULE", help="Keep the source, and retract this rule's claims in it."
)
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
        'correct 5c1e09a7 --value "Dana Royle" --reason "misread the name"',
        "correct 5c1e09a7 --valid-from 2025-02 --valid-to '' --reason \"dates misread\"",
    )
)
@click.argument("claim_id")
@click.option("--subject", metavar="NAME", help="Whom it is really about.")
@click.option("--id", "subject_id", metavar="ID", help="That subject's identifier.")
@click.option("--predicate", metavar="NAME", help="What it is really about.")
@click.option("--value", help="What it should say.")
@click.option("--value-id", metavar="ID", help="That value's identifier.")
@click.option("--valid-from", metavar="TIME", help="When it began; '' removes the date.")
@click.option("--valid-to", metavar="TIME", help="When it ended; '' removes the date.")
@click.option("--seen-at", metavar="TIME", help="When it held; '' removes the date.")
@click.option("--negated/--asserted", default=None, help="Whether the source denies it.")
@click.option("--modality", metavar="MODALITY", help="stated, hedged or past.")
@click.option(
    "--qualifier", "qualifiers", metavar="NAME=VALUE", multiple=True, help="NAME= removes it."
)
@options.reasoned
def correct(target: Target, /, claim_id: str, as_json: bool, **given: Any) -> None:
    """Replace a claim, keeping its source and quote.

    What is left out stays as it was. The old claim is retracted in the same write, and neither
    `reextract` nor ingesting the source again brings it back.
    """
    for name in ("subject", "value"):
        identifier = given.pop(f"{name}_id")
        if given[name] is not None:
            given[name] = entity(given[name], identifier)
        elif identifier is not None:
            raise click.UsageError(f"An identifier goes with a name, so give --{name} too.")
    qualifiers = pairs(given.pop("qualifiers"), "--qualifier as NAME=VALUE")
    given["qualifiers"] = {name: text or None for name, text in qualifiers.items()} or None
    changes = {name: change for name, change in given.items() if change is not None}
    changes |= {date: None for date in ("valid_from", "valid_to", "seen_at") if given[date] == ""}
    write = target.open(create=False).correct(claim_id, **changes)

    def plainly(write: Write) -> None:
        verb = "Already corrected" if write.duplicate else "Corrected"
        say(f"{verb} claim {short(claim_id)}. Position {write.position}. It now reads:")
        for each in write.claims:
            say(f"{each.id}  {statement(each)}, {', '.join(dates_of(each))}", indent=2)
        for note in write.notes:
            warn(f"note: {note.place}: {note.text}")

    show(write, as_json, plainly)


@click.command(
    epilog=example(
        "define passport --unique --type text",
        "define status --cardinality many --exclusive active,closed,frozen",
        "define balance --sampled --type money",
        "define risk_rating --four-eyes",
        "define revenue --tolerance 1% --policy evidence",
        "define beneficial_owner --chain owned_by+ --share share --ultimate",
    )
)
@click.argument("predicate")
@click.option("--cardinality", metavar="one|many", help="Whether it has one value at a time.")
@click.option("--timeless/--timed", default=None, help="Whether valid time is ignored.")
@click.option(
    "--sampled/--unsampled",
    default=None,
    help="Whether each claim is a reading, which the same voice's next one ends.",
)
@click.option("--unique/--shared", default=None, help="Whether only one subject can hold a value.")
@click.option(
    "--exclusive",
    metavar="A,B,...",
    multiple=True,
    help="Values of which no two hold at once. Repeat it for each set; '' clears them.",
)
@click.option(
    "--tolerance", metavar="AMOUNT", help="How far values may differ: 0.5, 2 kg, 5 min, 1%."
)
@click.option(
    "--type",
    "value_type",
    metavar="TYPE",
    help="entity, text, number, money, date, time, duration or boolean.",
)
@click.option(
    "--with-extracted/--without-extracted",
    default=None,
    help="Weigh what the built-in rules read under this name against your own claims.",
)
@click.option(
    "--four-eyes/--no-four-eyes",
    default=None,
    help="Whether a new ruling counts only once another actor approves it.",
)
@click.option("--symmetric/--no-symmetric", default=None, help="For --infer: it holds both ways.")
@click.option("--transitive/--no-transitive", default=None, help="For --infer: it carries over.")
@click.option("--inverse", metavar="PREDICATE", help="For --infer: the same, read the other way.")
@click.option(
    "--chain",
    metavar="STEP,...",
    help="For --infer: follow these predicates. ^p goes backwards and p+ repeats; '' clears it.",
)
@click.option("--share", metavar="QUALIFIER", help="Multiply this percentage along the chain.")
@click.option("--ultimate/--no-ultimate", default=None, help="Only the chain's last ends.")
@click.option(
    "--containment/--no-containment",
    default=None,
    help="For --infer: the subject lies within the value, so the two are no rivals.",
)
@options.policy_flags
@options.recorded_at
@options.json_flag
@click.pass_obj
def define(target: Target, /, predicate: str, as_json: bool, **given: Any) -> None:
    """Say how the claims under a predicate bear on each other.

    What is left out stays as it was, and a new predicate has cardinality one unless it is given a
    rule. An undefined predicate takes many values, so only a denial can contest one.
    """
    if sets := given.pop("exclusive"):
        given["exclusive"] = list(csv.reader(filter(None, sets), skipinitialspace=True))
    if given["chain"] is not None:
        given["chain"] = next(csv.reader([given["chain"]], skipinitialspace=True), [])
    changes = {name: change for name, change in given.items() if change is not None}
    write = target.write(lambda it: it.define(predicate, **changes))
    verb = "Already defined" if write.duplicate else "Defined"
    show(write, as_json, lambda _: say(f"{verb}: {predicate}. Position {write.position}."))


def _report(write: Write, as_json: bool, verb: str) -> None:
    def plainly(write: Write) -> None:
        say(f"{verb} {count(len(write.claims), 'claim')}. Position {write.position}.")
        for each in write.claims:
            say(f"{each.id}  {statement(each)}", indent=2)
        for note in write.notes:
            warn(f"note: {note.place}: {note.text}")

    show(write, as_json, plainly)
