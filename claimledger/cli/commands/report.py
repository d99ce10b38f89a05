"""The command that writes a page for an examiner."""

from typing import Any

import click

from claimledger import Report
from claimledger.cli import options
from claimledger.cli.commands.bundles import CANNOT_SHOW, quotes_only
from claimledger.cli.options import Target, entity, example, show
from claimledger.cli.output.terminal import count, say, warn
from claimledger.cli.signing import optional_signing_flags


@click.command(
    epilog=example(
        'report "Kelpworks Ltd" -o kelpworks.html',
        "report --receipt 45 -o loan.html",
        "report --reference loan-881 --quotes-only --key audit.key -o loan-881.html",
    )
)
@click.argument("subject", metavar="[ENTITY]", required=False)
@click.option("-o", "--output", metavar="FILE.html", required=True, help="Where to write it.")
@options.subject_id
@click.option("--receipt", type=int, metavar="ID", help="Report on this logged read instead.")
@click.option("--reference", metavar="CASE", help="Write this case's file, as a page, instead.")
@quotes_only
@click.option("--known-at", metavar="TIME", help="End its history then. A date means its end.")
@click.option("--position", type=int, metavar="N", help="End it after the first N entries.")
@click.option(
    "--valid-at",
    metavar="TIME",
    help="The valid time that it opens at. Default: now, or --known-at.",
)
@click.option(
    "--verify/--no-verify",
    default=None,
    help="Check the whole ledger, or skip that. Default: check, but not under --scope.",
)
@click.option("--checkpoint", metavar="FILE", help="Check it against this signed checkpoint too.")
@optional_signing_flags
@options.json_flag
@click.pass_obj
def report(
    target: Target, /, subject: str | None, output: str, as_json: bool, **given: Any
) -> None:
    """Write a page that an examiner can open offline and print.

    It has timelines, conflicts with their rulings, each quote in its source, and a control that
    moves through history. If the ledger or the receipt fails its check, the page says so and the
    exit code is 1. With --checkpoint, --key is the public key or its file.

    With --reference, the page carries the case's bundle, which the examiner checks in a browser.
    Then --key is the private key. With none, the page can be read but proves nothing.
    """
    identifier, position = given.pop("subject_id"), given.pop("position")
    if subject is None and identifier is not None:
        raise click.UsageError("--id needs an ENTITY.")
    if position is not None:
        if given["known_at"] is not None:
            raise click.UsageError("Give --known-at or --position, not both.")
        given["known_at"] = position
    if given["verify"] is None:
        del given["verify"]
    given["checkpoint"] = given["checkpoint"] and options.text_of(given["checkpoint"])
    given |= given.pop("signing")
    if given["reference"] is None and isinstance(given.get("key"), str):
        given["key"] = options.public_key(given["key"])
    ledger = target.open(create=False, read_only=True)
    written = ledger.report(output, subject and entity(subject, identifier), **given)
    if given["reference"] is not None:
        show(written, as_json, lambda _: _print_case(written, output))
        return
    for omission in written.omissions:
        warn(f"note: {omission}")
    if written.scopes:
        warn(f"note: It shows only what is shared, or is in {', '.join(written.scopes)}.")
    if target.scope is not None:
        warn("note: Only the whole ledger can be verified: run `claimledger verify` with no scope.")
    contents = f"{count(written.timelines, 'timeline')} at {count(len(written.stops), 'position')}"
    checked = {True: "verified", False: "FAILED verification", None: "not verified"}
    standing = f"Position {written.position}, {checked[written.verified]}."
    show(written, as_json, lambda _: say(f"Wrote {output}: {contents}. {standing}"))
    if written.fault:
        warn(f"failed: {written.fault}")
    if written.matches is False:
        warn("failed: the receipt's read gives something else when it is done again")
    if written.fault or written.matches is False:
        raise click.exceptions.Exit(1)


def _print_case(written: Report, output: str) -> None:
    if written.verified:
        say(f"Wrote {output}, signed at position {written.position}.")
    else:
        say(f"Wrote {output}. It is NOT signed, and proves nothing: give --key for that.", "yellow")
    for omission in written.omissions:
        say(omission)
    say(CANNOT_SHOW)
