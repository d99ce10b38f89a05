"""The commands that add, list and revoke the server's bearer tokens."""

from collections.abc import Sequence
from typing import Any

import click

import claimledger
from claimledger import Token
from claimledger.cli import options
from claimledger.cli.options import Target, example
from claimledger.cli.output.terminal import print_json, say, table, warn
from claimledger.cli.output.wording import minute


@click.group(epilog=example("token add kyc-agent --role writer", "token revoke kyc-agent"))
def token() -> None:
    """Add, list and revoke the server's tokens."""


@token.command(
    epilog=example(
        "token add dana --role reviewer --expires 90d",
        "token add support --role writer --scope 'user/*' --also policies",
    )
)
@click.argument("name")
@click.option(
    "--role",
    required=True,
    type=click.Choice(["reader", "writer", "reviewer", "auditor", "admin"]),
    help="What it may do.",
)
@click.option(
    "--scope",
    "scopes",
    metavar="PATTERN",
    multiple=True,
    help="Keep it to these scopes; * stands for anything. Default: the whole ledger.",
)
@click.option("--also", metavar="PATTERN", multiple=True, help="Let it read these scopes too.")
@click.option(
    "--ledger", "ledgers", metavar="NAME", multiple=True, help="Its ledger. Repeat it for more."
)
@click.option("--expires", metavar="WHEN", help="A time, or a span such as 15m, 12h or 90d.")
@options.json_flag
@click.pass_obj
def add(
    target: Target, /, ledgers: Sequence[str], expires: str | None, as_json: bool, **given: Any
) -> None:
    """Print a new bearer token, which acts as NAME.

    It is shown only this once, since the log has just its hash.
    """
    if target.scope is not None or target.also:
        raise click.UsageError("Put --scope and --also after `token add`.")
    if ledgers and _chosen_ledger(target):
        raise click.UsageError("Give --ledger before the command or after it.")
    added = claimledger.add_token(
        target.db,
        ledgers=ledgers or [target.ledger],
        expires=expires and (options.span(expires) or expires),
        actor=target.actor,
        **given,
    )
    if as_json:
        print_json(added.to_dict())
    else:
        click.echo(added.secret)
        warn(f"Added token {added.id}. It will not be shown again.")


@token.command("list", epilog=example("token list"))
@options.json_flag
@click.pass_obj
def list_(target: Target, /, as_json: bool) -> None:
    """List the tokens of the database, or of one --ledger."""
    ledger = _chosen_ledger(target)
    found = [
        it for it in claimledger.list_tokens(target.database()) if ledger in (None, *it.ledgers)
    ]
    if as_json:
        print_json({"tokens": [each.to_dict() for each in found]})
        return
    headings = ["id", "name", "role", "ledgers", "scopes", "state"]
    table(headings, list(map(_row, found)), "id role", "No tokens.")


@token.command(epilog=example('token revoke dana --reason "left the firm"'))
@click.argument("name")
@click.option("--reason", help="Why. It is logged.")
@options.json_flag
@click.pass_obj
def revoke(target: Target, /, name: str, reason: str | None, as_json: bool) -> None:
    """Revoke the tokens that have this NAME, or one by its id.

    Every server refuses them from its next request.
    """
    how: Any = {"ledger": _chosen_ledger(target), "reason": reason, "actor": target.actor}
    revoked = claimledger.revoke_token(target.database(), name, **how)
    if as_json:
        print_json({"tokens": [each.to_dict() for each in revoked]})
    for each in () if as_json else revoked:
        say(f"Token {each.id}, of {each.name}, is revoked.")


def _chosen_ledger(target: Target) -> str | None:
    """The ledger, if the command line names one."""
    source = click.get_current_context().find_root().get_parameter_source("ledger")
    return None if source is click.core.ParameterSource.DEFAULT else target.ledger


def _row(token: Token) -> list[str]:
    also = f"; also {', '.join(token.also)}" * bool(token.also)
    is_ending = token.expires and token.state == "active"
    state = f"active until {minute(token.expires or '')}" if is_ending else token.state
    scopes = (", ".join(token.scopes) or "all") + also
    return [token.id, token.name, token.role, ", ".join(token.ledgers), scopes, state]
