"""The commands that set up and mend a ledger."""

from typing import Any

import click

import claimledger
from claimledger.cli import options
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.terminal import count, print_json, say


@click.command(epilog=example("--ledger archive init --zone Europe/London --importing"))
@click.option("--zone", help="Where dates, and times with no offset, are read. Default: UTC.")
@click.option("--importing", is_flag=True, help="Let writes give --recorded-at, until `seal`.")
@options.json_flag
@click.pass_obj
def init(target: Target, /, zone: str | None, importing: bool, as_json: bool) -> None:
    """Create a ledger with a time zone, or for importing history.

    Any other ledger is created by its first write.
    """
    ledger = target.open(zone=zone, importing=importing)
    if as_json:
        print_json({"ledger": ledger.name, "position": ledger.position})
    else:
        say(f"Ledger '{ledger.name}' is ready, at position {ledger.position}.")


@click.command(epilog=example("--db bank.db ledgers"))
@options.json_flag
@click.pass_obj
def ledgers(target: Target, /, as_json: bool) -> None:
    """List the ledgers of the database."""
    _sizes("ledgers", claimledger.ledgers(target.database()), as_json)


@click.command(epilog=example("scopes", "scopes user/"))
@click.argument("prefix", required=False)
@options.json_flag
@click.pass_obj
def scopes(target: Target, /, prefix: str | None, as_json: bool) -> None:
    """List the ledger's scopes, or those that start with PREFIX."""
    _sizes("scopes", target.open(read_only=True).scopes(prefix), as_json)


def _sizes(what: str, sizes: dict[str, int], as_json: bool) -> None:
    if as_json:
        print_json({what: sizes})
        return
    for name, size in sizes.items():
        say(f"{name}: {count(size, 'entry', 'entries')}")
    if not sizes:
        say(f"No {what}.")


@click.command(epilog=example("--ledger archive seal"))
@options.json_flag
@click.pass_obj
def seal(target: Target, /, as_json: bool) -> None:
    """End importing for good: the ledger sets the time from now on."""
    write = target.open(create=False).seal()
    verb = "Already sealed" if write.duplicate else "Sealed"
    show(write, as_json, lambda _: say(f"{verb}. Position {write.position}."))


@click.command(epilog=example("rebuild"))
@options.json_flag
@click.pass_obj
def rebuild(target: Target, /, as_json: bool) -> None:
    """Remake every derived table from the log.

    The log is checked first, and is not changed.
    """
    result = target.open(create=False).rebuild()
    entries = count(result.position, "entry", "entries")
    show(result, as_json, lambda _: say(f"Rebuilt every derived table from {entries}."))


@click.command(epilog=example("upgrade"))
@options.json_flag
@click.pass_obj
def upgrade(target: Target, /, as_json: bool) -> None:
    """Migrate a database to this version.

    Also remakes a search index that another version built, and puts back any missing or altered
    guard trigger or SQL view. No hashed byte changes.
    """
    migrated = claimledger.upgrade(target.database())
    if as_json:
        print_json({"migrated": migrated})
    else:
        say("Upgraded." if migrated else "The database is up to date.")


@click.command(epilog=example("backup backups/2025-06-30.db"))
@click.argument("file")
@options.json_flag
@click.pass_obj
def backup(target: Target, /, file: str, as_json: bool) -> None:
    """Copy a SQLite database to a new file, even while in use.

    The copy has every ledger as it was at one moment. Its pages are checked.
    """
    positions = claimledger.backup(target.database(), file)
    if as_json:
        print_json({"ledgers": positions})
        return
    for name, position in positions.items():
        say(f"Copied ledger '{name}' at position {position}.")


@click.command(epilog=example("--db postgresql://owner@host/bank grant writer kyc_agent"))
@click.argument("duty", type=click.Choice(["auditor", "writer", "eraser"]), metavar="DUTY")
@click.argument("role")
@options.json_flag
@click.pass_obj
def grant(target: Target, /, duty: Any, role: str, as_json: bool) -> None:
    """Give a PostgreSQL role the least that a duty needs.

    An auditor reads and verifies. A writer also appends. An eraser also erases and rebuilds. Run
    it as the tables' owner. It replaces what the role had on them.
    """
    claimledger.grant(target.database(), duty, role)
    if as_json:
        print_json({"role": role, "duty": duty})
    else:
        say(f"Role '{role}' has the duty of {duty}.")
