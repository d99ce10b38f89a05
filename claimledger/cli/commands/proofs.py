"""The commands for receipts, replays, keys, checkpoints, proofs, bundles and exports."""

from base64 import b64decode
from typing import Any

import click

import claimledger
from claimledger import Bundle, Listing, Receipt, Replay, View
from claimledger.cli import options
from claimledger.cli.options import Target, example, show, with_view
from claimledger.cli.output import accounts
from claimledger.cli.output.terminal import count, print_json, say, table
from claimledger.cli.output.wording import footer, minute
from claimledger.results.returned import Returned, returned

_private_key = click.option("--key", metavar="FILE", required=True, help="The private key's file.")


@click.command(epilog=example('record "approved the loan" --receipt 45 --reference case-881'))
@click.argument("action")
@click.option("--receipt", "receipts", type=int, multiple=True, help="One that it relied on.")
@click.option("--reference", metavar="CASE", help="Your case or trace id.")
@options.json_flag
@click.pass_obj
def record(target: Target, /, action: str, as_json: bool, **given: Any) -> None:
    """Log what was done, with the receipts that it relied on."""
    write = target.open(create=False).record(action, **given)
    show(write, as_json, lambda _: say(f"Recorded. Position {write.position}."))


@click.command(epilog=example("receipts --case case-881", "receipts --claim 2b769c02"))
@click.option("--by", "actor", metavar="ACTOR", help="Only this actor's.")
@click.option("--case", metavar="REFERENCE", help="Only those with this reference.")
@click.option("--since", metavar="TIME", help="Only from then on. --known-at gives the end.")
@click.option("--claim", metavar="ID", help="Only those that showed this claim.")
@with_view
def receipts(view: View, case: str | None, as_json: bool, **wanted: Any) -> None:
    """List receipts, and the actions that relied on them."""
    show(view.receipts(reference=case, **wanted), as_json, _receipts)


def _receipts(listing: Listing[Receipt]) -> None:
    rows = [
        [
            str(r.id),
            minute(r.recorded_at),
            r.actor,
            r.reference or "",
            _asked(r),
            "; ".join(a.action for a in r.actions),
        ]
        for r in listing
    ]
    table(["#", "When", "Actor", "Case", "Read", "Then"], rows, "#", "No receipts.")
    footer(listing)


def _asked(read: Receipt | Bundle) -> str:
    given = {"": "(erased)"} if read.arguments is None else read.arguments
    named = [given.get(name) for name in ("", "subject", "predicate", "query", "name")]
    words = [each["name"] if isinstance(each, dict) else each for each in named if each]
    return " ".join([read.operation, *words])


@click.command(epilog=example("replay 45", "replay 45 --json"))
@click.argument("receipt", type=int)
@click.option("--prompt", is_flag=True, help="Print only the text that a model was given.")
@options.json_flag
@click.pass_obj
def replay(target: Target, /, receipt: int, prompt: bool, as_json: bool) -> None:
    """Show what a read returned, and what has changed since.

    The read is also done again at its position. If that gives anything else, the exit code is 1.
    """
    if prompt and as_json:
        raise click.UsageError("Give --prompt or --json, not both.")
    result = target.open(read_only=True).replay(receipt)
    show(result, as_json, _prompt if prompt else _replayed)
    if result.matches is False:
        raise click.exceptions.Exit(1)


def _prompt(result: Replay) -> None:
    if (text := result.to_prompt()) is None:
        raise claimledger.InputError(
            f"receipt {result.receipt.id} is of `{result.receipt.operation}`, which has no prompt; "
            "leave out --prompt"
        )
    click.echo(text)


def _replayed(result: Replay) -> None:
    receipt = result.receipt
    case = f", for {receipt.reference}" if receipt.reference else ""
    say(f"Receipt {receipt.id}: {_asked(receipt)}", "bold")
    say(
        f"By {receipt.actor}{case}, at {minute(receipt.recorded_at)} (position {receipt.position})."
    )
    _returned(result.result)
    for action in receipt.actions:
        say(f"Then {action.actor}, at {minute(action.recorded_at)}: {action.action}")
    if result.matches is not None:
        say("Recomputed: it matches." if result.matches else "Recomputed: it DIFFERS.", "bold")
    else:
        changed = "the ranker, its vocabulary or the zone's rules may have changed"
        say(f"Not recomputed: {'something was erased' if result.erased else changed}.")
    say()
    unchanged = "Nothing that remains of it" if result.erased else "Nothing about it"
    accounts.changes(result.changes, f"{unchanged} has changed since.")


def _returned(result: dict[str, Any]) -> None:
    """Print what a receipt's read returned.

    A result may be an earlier version's, so only the keys that every version has are read.
    """
    say()
    outcome = result.get("reason") if result.get("cause") else result.get("value")
    outcome = outcome or result.get("status") or result.get("digest")
    is_gone = result.get("erased") and "known_at" not in result
    say(f"Returned: {'(erased, in whole or in part)' if is_gone else outcome or ''}")
    for line in dict.fromkeys(map(_line, returned(result))):
        say(line, indent=2)
    say()


def _line(item: Returned) -> str:
    if not item.source:
        return "(erased)"
    warning, claim = (
        f"[{item.warning}] " * bool(item.warning),
        f"{item.statement}, " * bool(item.statement),
    )
    return f"{warning}{claim}{item.source}" + f": “{item.quote}”" * bool(item.quote)


@click.command(epilog=example("keygen audit.key --name bank.example/kyc"))
@click.argument("file")
@click.option("--name", default="claimledger", show_default=True, help="Who signs with it.")
@options.json_flag
def keygen(file: str, name: str, as_json: bool) -> None:
    """Make a signing key: FILE is private, and FILE.pub public."""
    public = claimledger.keygen(file, name)
    if as_json:
        files = {"private_key_file": file, "public_key_file": f"{file}.pub"}
        print_json({"name": name, "public_key": public, **files})
    else:
        click.echo(public)


@click.command(epilog=example("checkpoint --key audit.key"))
@_private_key
@options.json_flag
@click.pass_obj
def checkpoint(target: Target, /, key: str, as_json: bool) -> None:
    """Print a signed statement of the log's size and root.

    Keep it where the database's owner cannot change it. With --json, the signed text that `verify`
    takes is under "checkpoint".
    """
    note = target.open(read_only=True).checkpoint(key)
    if as_json:
        # Read from the note, as the log may have grown since it was signed.
        origin, size, root = note.split("\n")[:3]
        stated = {"origin": origin, "position": int(size), "root": b64decode(root).hex()}
        print_json({**stated, "checkpoint": note})
    else:
        click.echo(note.encode(), nl=False)


@click.command(epilog=example("prove --entry 12", "prove --since 44"))
@click.option("--entry", type=int, metavar="N", help="Prove that the log includes this entry.")
@click.option("--since", type=int, metavar="N", help="Prove that it has only grown since then.")
@click.option("--position", type=int, metavar="N", help="The size to prove it at. Default: now.")
@options.json_flag
@click.pass_obj
def prove(target: Target, /, as_json: bool, **asked: Any) -> None:
    """Print an RFC 6962 inclusion or consistency proof.

    It is JSON, with or without --json.
    """
    print_json(target.open(read_only=True).prove(**asked).to_dict())


@click.command(
    epilog=example(
        "bundle 45 --key audit.key -o case.json",
        'bundle "Kelpworks Ltd" ceo --key audit.key -o ceo.json',
    )
)
@click.argument("what", metavar="RECEIPT | SUBJECT PREDICATE")
@click.argument("predicate", required=False, metavar="")
@_private_key
@click.option("-o", "--output", metavar="FILE", required=True, help="A new file.")
@options.json_flag
@click.pass_obj
def bundle(
    target: Target, /, what: str, predicate: str | None, as_json: bool, **given: str
) -> None:
    """Write a receipt or an answer, with its proofs, to one file.

    An answer gets a receipt first. The file holds the whole text of every source cited.
    """
    if predicate is None and not what.isdecimal():
        raise click.UsageError("Give a receipt's number, or a subject and a predicate.")
    ledger = target.open(create=False, read_only=predicate is None)
    receipt = int(what) if predicate is None else ledger.get(what, predicate).receipt or 0
    show(ledger.bundle(receipt, given["output"], key=given["key"]), as_json, _disclosed)


@click.command("verify-bundle", epilog=example("verify-bundle case.json --key audit.key.pub"))
@click.argument("file")
@click.option("--key", metavar="PUBLIC", required=True, help="The public key, or its file.")
@options.json_flag
def verify_bundle(file: str, key: str, as_json: bool) -> None:
    """Check a bundle with a public key, and no database."""

    def verified(result: Bundle) -> None:
        say(f"Verified against {result.origin} at position {result.position}.", "green")
        say(f"Receipt {result.receipt}: {_asked(result)}", "bold")
        _returned(result.result)
        for action in result.actions:
            say(f"Then: {action or '(erased)'}")
        _disclosed(result)

    show(claimledger.verify_bundle(file, options.public_key(key)), as_json, verified)


def _disclosed(result: Bundle) -> None:
    names = f": {', '.join(result.discloses)}" if result.discloses else ""
    say(f"The bundle discloses the whole text of {count(len(result.discloses), 'source')}{names}.")
    if result.withheld:
        say("Some of what was returned is not in it: it was erased, or has been withheld.", "red")


@click.command(epilog=example("export log.jsonl", "export provenance.json --format prov"))
@click.argument("file")
@click.option("--format", "form", default="jsonl", metavar="jsonl|prov", help="Default: jsonl.")
@options.json_flag
@click.pass_obj
def export(target: Target, /, file: str, form: str, as_json: bool) -> None:
    """Write the log as JSON Lines, or its provenance as PROV-JSON."""
    result = target.open(read_only=True).export(file, format=form)
    show(result, as_json, lambda _: _counted("Exported", result))


@click.command(epilog=example("--db postgresql://host/bank restore log.jsonl"))
@click.argument("file")
@options.json_flag
@click.pass_obj
def restore(target: Target, /, file: str, as_json: bool) -> None:
    """Load an export into an empty ledger, on either database."""
    result = claimledger.restore(file, target.database(), target.ledger)
    show(result, as_json, lambda _: _counted("Restored", result))


def _counted(verb: str, result: claimledger.Verification) -> None:
    say(f"{verb} {count(result.position, 'entry', 'entries')}.")
    say(f"Root {result.root}")
