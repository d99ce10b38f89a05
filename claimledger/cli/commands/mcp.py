"""The command that serves a ledger to a model."""

from typing import Any

import click

import claimledger
from claimledger.cli.options import Target, example


@click.command(
    epilog=example("--db bank.db --actor kyc-agent mcp", "mcp --scope user/8f3a --also policies")
)
@click.option("--read-only", is_flag=True, help="Offer only reads. They still log receipts.")
@click.option(
    "--origin",
    type=click.Choice(["document", "user", "tool", "model", "agent"]),
    default="agent",
    show_default=True,
    help="The origin of what the model writes with no role. `model` overrules any role.",
)
@click.option(
    "--trust",
    type=click.IntRange(0, 100),
    metavar="0-100",
    help="The trust in it. Default: as last set for the source, or else the origin's.",
)
@click.option("--source", metavar="NAME", default="mcp", show_default=True, help="Its name.")
@click.option(
    "--max-quoted-trust",
    type=click.IntRange(0, 100),
    metavar="0-100",
    default=50,
    show_default=True,
    help="The most trusted source that the model may draw a claim from.",
)
@click.option("--reference", metavar="CASE", help="Your case or trace id, for every receipt.")
@click.pass_obj
def mcp(target: Target, /, **terms: Any) -> None:
    """Serve the ledger to a model, by MCP on stdin and stdout.

    The model cannot choose the ledger, scope, actor or trust, and has no tool that erases, rules
    or reads a file. It needs the `mcp` extra.
    """
    try:
        from claimledger.integrations.mcp import create_server
    except ImportError as error:
        raise claimledger.InputError(
            f"the MCP SDK 2 cannot be loaded ({error}); install claimledger's `mcp` extra"
        ) from None
    create_server(target.open(create=not terms["read_only"]), **terms).run("stdio")
