"""What the commands have in common: the ledger that they open, and their shared flags."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import click

import claimledger
from claimledger.cli.terminal import print_json

_Command = Callable[..., Any]


class Target(NamedTuple):
    db: str
    ledger: str
    actor: str | None

    def open(self, **how: Any) -> claimledger.Ledger:
        """The ledger, until the command ends."""
        opened = claimledger.open(self.db, self.ledger, actor=self.actor, **how)
        return click.get_current_context().with_resource(opened)


def example(*commands: str) -> str:
    """An epilog that click leaves unwrapped."""
    heading = "Examples:" if len(commands) > 1 else "Example:"
    return "\n".join(["\b", heading, *(f"  claimledger {command}" for command in commands)])


json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
recorded_at = click.option(
    "--recorded-at", metavar="TIME", help="The transaction time, while the ledger is importing."
)
trust = click.option(
    "--trust", type=int, metavar="0-100", help="Set the trust in the source's name from now on."
)
origin = click.option(
    "--origin", metavar="ORIGIN", help="document (the default), user, tool, model or agent."
)
subject_id = click.option(
    "--id", "subject_id", metavar="ID", help="The subject's identifier, if it has namesakes."
)


def entity(name: str, identifier: str | None) -> str | claimledger.Entity:
    return name if identifier is None else claimledger.Entity(name, identifier)


def show(result: Any, as_json: bool, render: Callable[[Any], None]) -> None:
    if as_json:
        print_json(result.to_dict())
    else:
        render(result)


def with_view(command: _Command) -> _Command:
    """Give a read its flags, and call it with the view that they choose."""

    @click.option("--known-at", metavar="TIME", help="As known then. A date means its end.")
    @click.option("--position", type=int, metavar="N", help="As known after the first N entries.")
    @click.option("--valid-at", metavar="TIME", help="What held then. Default: the time known at.")
    @json_flag
    @click.pass_obj
    @functools.wraps(command)
    def run(
        target: Target,
        /,
        known_at: str | None,
        position: int | None,
        valid_at: str | None,
        **rest: Any,
    ) -> None:
        if known_at is not None and position is not None:
            raise click.UsageError("Give --known-at or --position, not both.")
        ledger = target.open(read_only=True)
        command(ledger.as_of(known_at if position is None else position, valid_at), **rest)

    return run
