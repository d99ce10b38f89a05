"""The commands that verify, and those for keys, checkpoints, proofs and exports."""

from base64 import b64decode
from typing import Any

import click

import claimledger
from claimledger.cli import options
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.terminal import count, print_json, say

private_key = click.option("--key", metavar="FILE", required=True, help="The private key's file.")


@click.command(epilog=example("verify", "verify --checkpoint june.checkpoint --key audit.key.pub"))
@click.option("--checkpoint", metavar="FILE", help="An earlier signed checkpoint of this ledger.")
@click.option("--key", metavar="PUBLIC", help="Its public key, or that key's file.")
@options.json_flag
@click.pass_obj
def verify(target: Target, /, checkpoint: str | None, key: str | None, as_json: bool) -> None:
    """Check that the ledger is as it was written.

    Checks every entry's number, time, hashes and quote, every derived table, the guard triggers
    and the SQL view. Names the first fault, and exits 1. If the search index only needs remaking
    for this version, it says so, and exits 2.
    """
    try:
        note, public = checkpoint and options.text_of(checkpoint), key and options.public_key(key)
        ledger = target.open(read_only=True)
        result = ledger.verify(checkpoint=note, key=public)
    except claimledger.VerificationError as error:
        if as_json:
            print_json({"error": str(error), "entry": error.entry, "table": error.table})
        raise
    show(result, as_json, _verified)
    options.warn_of_clock(ledger.as_of())


def _verified(result: claimledger.Verification) -> None:
    say(f"Verified {count(result.position, 'entry', 'entries')}.", "green")
    say(f"Root {result.root}")
    if result.checkpoint is None:
        blind = "a log that was cut short, or rewritten with every hash redone"
        say(f"Without --checkpoint, this cannot see {blind}.", "dim")
    else:
        say(f"The checkpoint vouches for the first {result.checkpoint:,}.")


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
@private_key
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
