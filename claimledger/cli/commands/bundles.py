"""The commands that write a bundle and check one."""

import click

import claimledger
from claimledger import Bundle
from claimledger.cli import options
from claimledger.cli.commands.proofs import private_key
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.receipts import asked_for, print_returned
from claimledger.cli.output.terminal import count, say


@click.command(
    epilog=example(
        "bundle 45 --key audit.key -o case.json",
        'bundle "Kelpworks Ltd" ceo --key audit.key -o ceo.json',
    )
)
@click.argument("what", metavar="RECEIPT | SUBJECT PREDICATE")
@click.argument("predicate", required=False, metavar="")
@private_key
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
        say(f"Receipt {result.receipt}: {asked_for(result)}", "bold")
        print_returned(result.result)
        for action in result.actions:
            say(f"Then: {action or '(erased)'}")
        _disclosed(result)

    show(claimledger.verify_bundle(file, options.public_key(key)), as_json, verified)


def _disclosed(result: Bundle) -> None:
    names = f": {', '.join(result.discloses)}" if result.discloses else ""
    say(f"The bundle discloses the whole text of {count(len(result.discloses), 'source')}{names}.")
    if result.withheld:
        say("Some of what was returned is not in it: it was erased, or has been withheld.", "red")
