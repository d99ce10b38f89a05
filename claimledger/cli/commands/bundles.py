"""The commands that write a bundle and check one."""

from typing import Any

import click

import claimledger
from claimledger import Bundle
from claimledger.cli import options
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.proofs import print_attestations
from claimledger.cli.output.receipts import asked_for, print_returned, say_hanging
from claimledger.cli.output.terminal import count, say
from claimledger.cli.signing import checking_flags, signing_flags
from claimledger.results.bundles import BundledEntry, disclosure_of

CANNOT_SHOW = "No bundle can show that nothing was left out: its signer chose what it holds."

quotes_only = click.option(
    "--quotes-only", is_flag=True, help="Disclose only the cited passages of each source."
)


@click.command(
    epilog=example(
        "bundle --reference loan-881 --quotes-only --key audit.key -o case.json",
        "bundle 45 --key audit.key -o read.json",
        'bundle "Kelpworks Ltd" ceo --key audit.key -o ceo.json',
    )
)
@click.argument("what", metavar="[RECEIPT | SUBJECT PREDICATE]", required=False)
@click.argument("predicate", required=False, metavar="")
@click.option("--reference", metavar="CASE", help="Take every receipt and action of this case.")
@quotes_only
@click.option("-o", "--output", metavar="FILE", required=True, help="A new file.")
@signing_flags
@click.option("--checkpoint", metavar="FILE", help="Prove it under this earlier checkpoint.")
@options.json_flag
@click.pass_obj
def bundle(
    target: Target, /, what: str | None, predicate: str | None, as_json: bool, **given: Any
) -> None:
    """Write a case or a receipt, with its proofs, to one file.

    A subject and predicate get a receipt first. Without --quotes-only, the file holds the whole
    text of every source cited, and any kept originals. It cannot show that nothing was left out.
    """
    is_receipt = what is not None and (predicate is not None or what.isdecimal())
    if (what is not None) if given["reference"] is not None else not is_receipt:
        raise click.UsageError(
            "Give a receipt's number, or a subject and a predicate, or else --reference."
        )
    given["checkpoint"] = given["checkpoint"] and options.text_of(given["checkpoint"])
    given |= given.pop("signing")
    ledger = target.open(create=False, read_only=predicate is None)
    receipt = None
    if what is not None:
        receipt = int(what) if predicate is None else ledger.get(what, predicate).receipt
    show(ledger.bundle(receipt, given.pop("output"), **given), as_json, _print_written)


@click.command(
    "verify-bundle",
    epilog=example(
        "verify-bundle case.json --key audit.key.pub",
        "verify-bundle case.html --key audit.key.pub --authority tsa.pem --extract originals",
    ),
)
@click.argument("file")
@click.option("--key", metavar="PUBLIC", required=True, help="The public key, or its file.")
@checking_flags
@click.option("--extract", metavar="FOLDER", help="If it passes, write its original files here.")
@click.option("--page", metavar="FILE.html", help="If it passes, write it as a page of your own.")
@options.json_flag
def verify_bundle(
    file: str, key: str, as_json: bool, checking: dict[str, Any], **outputs: Any
) -> None:
    """Check a bundle with a public key, and no database.

    FILE is a bundle, or a case's page. A page that was changed, or is another version's, passes
    only with --page. Passing does not show that nothing was left out.
    """
    result = claimledger.verify_bundle(file, options.public_key(key), **checking, **outputs)
    show(result, as_json, _print_verified)


def _print_written(result: Bundle) -> None:
    if result.reference is not None:
        say_hanging(_heading(result), "bold")
    print_attestations(result)
    _print_limits(result)


def _print_verified(result: Bundle) -> None:
    say_hanging(f"Verified against {result.origin} at position {result.position}.", "green")
    print_attestations(result)
    if result.reference is not None:
        say_hanging(_heading(result), "bold")
    reads = {each.id: each for each in result.receipts}
    for entry in result.entries:
        stamp = f"By {entry.actor}, at {entry.recorded_at}{' (imported)' * entry.imported}."
        if read := reads.get(entry.number):
            say_hanging(f"Receipt {read.id}: {asked_for(read)}", "bold")
            say_hanging(stamp, indent=2)
            print_returned(read.result, (entry.body or {}).get("outcome"), read.unproved)
        elif line := _act(entry):
            say_hanging(f"{line}: {entry.text or _absence(entry)}")
            say_hanging(stamp, indent=2)
    _print_limits(result)


def _heading(result: Bundle) -> str:
    reads, actions = count(len(result.receipts), "read"), count(len(result.actions), "action")
    return f"Case {result.reference}: {reads} and {actions}."


def _act(entry: BundledEntry) -> str | None:
    """What to call an entry that has words of its own, such as an action or a ruling."""
    body = entry.body or {}
    match entry.kind:
        case "action" if body:
            numbers = ", ".join(map(str, body["receipts"]))
            basis = (
                f"receipt{'s' * (len(body['receipts']) > 1)} {numbers}" if numbers else "no read"
            )
            return f"Action {entry.number}, which relied on {basis}"
        case "ruling" if body.get("approves"):
            return f"Approval of ruling {body['approves']}"
        case "judgement" if body:
            return f"Judgement {entry.number}, {body['one']} and {body['other']}, {body['verdict']}"
        case "action" | "ruling" | "retraction" | "judgement" | "receipt":
            return f"{entry.kind.capitalize()} {entry.number}"
    return None


def _absence(entry: BundledEntry) -> str:
    return "(erased)" if entry.erased else "(withheld)" if entry.withheld else ""


def _print_limits(result: Bundle) -> None:
    say_hanging(disclosure_of(result))
    for note in result.notes:
        say_hanging(note, "yellow")
    say(CANNOT_SHOW)
