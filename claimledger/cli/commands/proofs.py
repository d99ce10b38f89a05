"""The commands that verify, and those for keys, checkpoints, proofs and exports."""

from __future__ import annotations

import re
from base64 import b64decode
from pathlib import Path
from typing import Any

import click

import claimledger
from claimledger.cli import options
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.proofs import print_attestations
from claimledger.cli.output.terminal import command, count, print_json, say
from claimledger.cli.signing import bytes_of, checking_flags, key_of, sign_with, signing_flags


def _text_of(path: str | None) -> str | None:
    return None if path is None else options.text_of(path)


@click.command(
    epilog=example(
        "verify",
        "verify --checkpoint june.checkpoint --key audit.key.pub",
        "verify --since june.checkpoint --key audit.key.pub --authority tsa.pem",
    )
)
@click.option("--checkpoint", metavar="FILE", help="An earlier signed checkpoint of this ledger.")
@click.option("--since", metavar="FILE", help="Check only the entries after this checkpoint.")
@click.option("--key", metavar="PUBLIC", help="Its public key, or that key's file.")
@checking_flags
@options.json_flag
@click.pass_obj
def verify(target: Target, /, key: str | None, checking: Any, as_json: bool, **files: Any) -> None:
    """Check that the ledger is as it was written.

    Checks every entry's number, time, hashes and quote, every derived table, the guard triggers
    and the SQL view. Names the first fault, and exits 1. If the search index only needs remaking
    for this version, it says so, and exits 2.
    """
    try:
        note, since = _text_of(files["checkpoint"]), _text_of(files["since"])
        public = key and options.public_key(key)
        ledger = target.open(read_only=True)
        result = ledger.verify(checkpoint=note, key=public, since=since, **checking)
    except claimledger.VerificationError as error:
        if as_json:
            print_json({"error": str(error), "entry": error.entry, "table": error.table})
        raise
    show(result, as_json, _verified)
    options.warn_of_clock(ledger.as_of())


def _verified(result: claimledger.Verification) -> None:
    entries = count(result.position - (result.since or 0), "entry", "entries")
    after = "" if result.since is None else f" after position {result.since:,}"
    say(f"Verified {entries}{after}.", "green")
    say(f"Root {result.root}")
    if result.checkpoint is None:
        blind = "a log that was cut short, or rewritten with every hash redone"
        say(f"Without --checkpoint, this cannot see {blind}.", "dim")
    else:
        say(f"The checkpoint vouches for the first {result.checkpoint:,}.")
    print_attestations(result)


@click.command(
    epilog=example(
        "keygen audit.key --name bank.example/kyc",
        "keygen kms --name bank.example/kyc --import kms.pem",
    )
)
@click.argument("file")
@click.option("--name", default="claimledger", show_default=True, help="Who signs with it.")
@click.option(
    "--import", "held", metavar="FILE", help="Only write FILE.pub, for this PEM or DER key."
)
@options.json_flag
def keygen(file: str, name: str, held: str | None, as_json: bool) -> None:
    """Make a signing key: FILE is private, and FILE.pub public."""
    if held is None:
        public = claimledger.keygen(file, name)
    else:
        public = claimledger.import_key(bytes_of(held), name)
        try:
            with Path(f"{file}.pub").open("xb") as new:
                new.write(f"{public}\n".encode())
        except FileExistsError:
            raise claimledger.InputError(f"{file}.pub exists; name a new file") from None
    if as_json:
        files = {"private_key_file": None if held else file, "public_key_file": f"{file}.pub"}
        print_json({"name": name, "public_key": public, **files})
    else:
        click.echo(public)


@click.command(
    "rotate-key",
    epilog=example(
        "rotate-key --key new.key --old-key audit.key --checkpoint june.checkpoint",
        "rotate-key --key new.key --lost audit.key.pub --checkpoint june.checkpoint",
    ),
)
@click.option("--key", metavar="FILE", required=True, help="The new private key's file.")
@sign_with
@click.option("--old-key", metavar="FILE", help="The private key that it retires.")
@click.option("--old-sign-with", metavar="COMMAND", help="As --sign-with, for --old-key.")
@click.option(
    "--lost", metavar="PUBLIC", help="Or that one's public key, if it can no longer sign."
)
@click.option("--checkpoint", metavar="FILE", help="An earlier one, to check the old key against.")
@options.json_flag
@click.pass_obj
def rotate_key(target: Target, /, lost: str | None, as_json: bool, **given: Any) -> None:
    """Log that a new key signs checkpoints from here on.

    Old checkpoints still verify. Tell each witness of the new key. A first rotation fixes the old
    key's name in the origin, so give it a --checkpoint.
    """
    if (lost is None) == (given["old_key"] is None) or (lost and given["old_sign_with"]):
        raise click.UsageError("Give --old-key, or else --lost.")
    new, public = key_of(given["key"], given["sign_with"])
    old, old_public = key_of(given["old_key"], given["old_sign_with"])
    old_public = old_public if lost is None else options.public_key(lost)
    note, ledger = _text_of(given["checkpoint"]), target.open(create=False)
    result = ledger.rotate_key(
        new, public_key=public, old_key=old, old_public_key=old_public, checkpoint=note
    )
    show(result, as_json, _rotated)


def _rotated(result: claimledger.Rotation) -> None:
    say(f"Entry {result.entry} retires the old key. From here on this one signs:")
    command(result.public_key, 2)
    if not result.vouched:
        say(
            "The old key did not vouch for it, so give it to those who check checkpoints.", "yellow"
        )


@click.command(
    epilog=example(
        "checkpoint --key audit.key",
        "checkpoint --key audit.key --timestamp https://tsa.example --authority tsa.pem",
        "checkpoint --key audit.key --witness https://w1.example --witness-key w1.pub",
    )
)
@signing_flags
@options.json_flag
@click.pass_obj
def checkpoint(target: Target, /, signing: Any, as_json: bool) -> None:
    """Print a signed statement of the log's size and root.

    Keep it where the database's owner cannot change it. Its first line is the origin, by which a
    witness knows the log. With --json, the signed text that `verify` takes is under "checkpoint".
    """
    note = target.open(read_only=True).checkpoint(**signing)
    if as_json:
        # Read from the note, as the log may have grown since it was signed.
        origin, size, root = note.split("\n")[:3]
        stated = {"origin": origin, "position": int(size), "root": b64decode(root).hex()}
        print_json({**stated, "checkpoint": note})
    else:
        click.echo(note.encode(), nl=False)


@click.command(
    epilog=example(
        "prove --entry 12", "prove --since 44", "prove --entry 12 --checkpoint june.checkpoint"
    )
)
@click.option("--entry", type=int, metavar="N", help="Prove that the log includes this entry.")
@click.option(
    "--since", metavar="N|FILE", help="Or that it only grew since this size or checkpoint."
)
@click.option("--position", type=int, metavar="N", help="The size to prove it at. Default: now.")
@click.option("--checkpoint", metavar="FILE", help="Prove it against this checkpoint.")
@options.json_flag
@click.pass_obj
def prove(
    target: Target, /, since: str | None, checkpoint: str | None, as_json: bool, **asked: Any
) -> None:
    """Print an RFC 6962 inclusion or consistency proof.

    It is JSON, but for an --entry with a --checkpoint and no --json, which gives a C2SP tlog-proof.
    """
    start = int(since) if since and re.fullmatch("[-+]?[0-9]{1,30}", since) else _text_of(since)
    proof = target.open(read_only=True).prove(since=start, checkpoint=_text_of(checkpoint), **asked)
    if as_json or proof.tlog_proof is None:
        print_json(proof.to_dict())
    else:
        click.echo(proof.tlog_proof.encode(), nl=False)


@click.command(
    "verify-proof",
    epilog=example(
        "verify-proof 12.tlog-proof --key audit.key.pub",
        "verify-proof grown.json --key audit.key.pub --since may.note --checkpoint june.note",
    ),
)
@click.argument("file")
@click.option(
    "--key", metavar="PUBLIC", required=True, multiple=True, help="A public key, or its file."
)
@click.option(
    "--checkpoint", metavar="FILE", help="The one that it leads to, unless it carries that."
)
@click.option("--since", metavar="FILE", help="For a proof of growth, the earlier checkpoint.")
@click.option(
    "--entry", metavar="FILE", help="The entry, as a line of an export, or its leaf in hex."
)
@checking_flags
@options.json_flag
def verify_proof(
    file: str, key: tuple[str, ...], checking: Any, as_json: bool, **files: Any
) -> None:
    """Check a proof with a public key, and no database."""
    texts: Any = {name: _text_of(path) for name, path in files.items()}
    keys = [options.public_key(each) for each in key]
    result = claimledger.verify_proof(options.text_of(file), keys, **texts, **checking)
    show(result, as_json, _proved)


def _proved(result: claimledger.VerifiedProof) -> None:
    log = f"{result.origin} at position {result.position:,}"
    if result.kind == "inclusion":
        say(f"Entry {result.number:,} is in {log}.", "green")
        say(f"Leaf {result.start}")
    else:
        say(f"{log} has only grown since {result.number:,}.", "green")
    print_attestations(result)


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
