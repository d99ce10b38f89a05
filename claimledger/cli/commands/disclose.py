"""The command that answers a subject access request."""

import click

from claimledger import Disclosure
from claimledger.cli import options
from claimledger.cli.commands.erase import identified
from claimledger.cli.options import Target, example, show
from claimledger.cli.output.terminal import safe, warn
from claimledger.cli.output.wording import some

_SHOWN = 20


@click.command(epilog=example('disclose --entity "Imara Doyle" > imara.txt'))
@click.option("--scope", metavar="NAME", help="All that this scope holds.")
@click.option("--entity", metavar="NAME", help="All that concerns it, or a linked alias.")
@click.option("--id", "entity_id", metavar="ID", help="The entity's id, if it has namesakes.")
@options.json_flag
@click.pass_obj
def disclose(
    target: Target, /, scope: str | None, entity: str | None, entity_id: str | None, as_json: bool
) -> None:
    """Print all that is held on a person.

    Other people's conversations are left out. Read it before you send it.
    """
    whom = identified(entity, entity_id)
    ledger = target.open_whole(read_only=True)
    show(ledger.disclose(scope=scope, entity=whom), as_json, _disclosure)


def _disclosure(disclosure: Disclosure) -> None:
    for line in disclosure.to_text().splitlines():
        click.echo(safe(line))
    for note in disclosure.notes:
        warn(f"note: {note}")
    if disclosure.withheld:
        warn(f"note: left out are entries {some(list(map(str, disclosure.withheld)), _SHOWN)}")
