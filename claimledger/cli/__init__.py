"""The `claimledger` command line. It parses arguments, calls the public API and prints.

Start with `_SECTIONS` below, which says which module has each command.

    commands/  the commands themselves
    options    the ledger that a command opens, the shared flags, and `show`
    signing    the flags that sign a checkpoint, and those that check one
    output/    how results are laid out
    failures   errors as one line and an exit code
    trials     a first write, tried in memory before a ledger is created for it
    workers    the processes behind --jobs
    story/     the files of `demo`
"""

import io
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from claimledger.cli.failures import ReportingGroup
from claimledger.cli.options import ALSO_HELP, SCOPE_HELP, Target, scope_flags

# For each section of the help: modules in commands/, and the functions in them that are commands.
# They are named by string so that only the module whose command runs is loaded.
_SECTIONS = {
    "Start here": {"demo": "demo", "completion": "completion"},
    "Take in": {"ingest": "ingest import_ original", "search": "embed"},
    "Tune extraction": {"extract": "extract", "rules": "rules reextract"},
    "Write": {"write": "claim correct retract define"},
    "Read": {"read": "get require facts history", "search": "search"},
    "Explore": {
        "graph": "show path query graph",
        "survey": "overview gaps stats",
        "sources": "sources",
    },
    "Converse": {"memory": "remember context"},
    "Serve": {"serve": "serve", "tokens": "token", "mcp": "mcp"},
    "Weigh": {
        "queue": "queue note",
        "read": "conflicts",
        "rulings": "decide approve revoke rulings",
        "doubts": "discrepancies dismiss contest",
    },
    "Who is who": {"audit": "entities", "rulings": "link distinguish unlink"},
    "Audit": {"report": "report", "audit": "why diff log digest", "compare": "compare"},
    "Replay": {"receipts": "record receipts replay", "impact": "impact"},
    "Prove": {
        "proofs": "verify keygen rotate_key checkpoint prove verify_proof",
        "bundles": "bundle verify_bundle",
    },
    "Erase": {"disclose": "disclose", "erase": "erase expire scrub retain hold holds release"},
    "Look after": {
        "admin": "init ledgers scopes seal rebuild upgrade backup grant",
        "proofs": "export restore",
    },
}


class _LazyCommands(Mapping[str, click.Command]):
    """Commands by name, each imported when it is first looked up."""

    def __init__(self, *sections: Mapping[str, str]) -> None:
        self._homes = {
            function.rstrip("_").replace("_", "-"): (module, function)
            for section in sections
            for module, functions in section.items()
            for function in functions.split()
        }

    def __getitem__(self, name: str) -> click.Command:
        module, function = self._homes[name]
        command: click.Command = getattr(import_module(f"{__name__}.commands.{module}"), function)
        # The help lists them once, at the top. To `erase` and its like, --scope is what to work on.
        if all("--scope" not in each.opts for each in command.params):
            command.params += scope_flags(hidden=name != "mcp")
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(self._homes)

    def __len__(self) -> int:
        return len(self._homes)


SECTIONS = {title: _LazyCommands(section).values() for title, section in _SECTIONS.items()}


class _Commands(ReportingGroup):
    """The top-level group, whose help lists the commands by section."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{c.name:{width}}", c.get_short_help_str(61)) for c in commands]
                )


@click.group(
    "claimledger",
    cls=_Commands,
    commands=_LazyCommands(*_SECTIONS.values()),
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 success, 1 a failed check, 2 bad usage or input, "
    "3 a fault of storage or of a third party.",
)
@click.option(
    "--db",
    metavar="PATH_OR_URL",
    envvar="CLAIMLEDGER_DB",
    default="claimledger.db",
    help="A SQLite file or a PostgreSQL URL. Default: $CLAIMLEDGER_DB, or else ./claimledger.db.",
)
@click.option("--ledger", metavar="NAME", default="default", help="Which ledger in the database.")
@click.option(
    "--actor",
    metavar="NAME",
    envvar="CLAIMLEDGER_ACTOR",
    help="Who is writing. Default: $CLAIMLEDGER_ACTOR, or else your login name.",
)
@click.option("--scope", metavar="SCOPE", help=f"{SCOPE_HELP} It can also follow the command.")
@click.option("--also", metavar="SCOPE", multiple=True, help=ALSO_HELP)
@click.version_option(package_name="claimledger")
@click.pass_context
def main(ctx: click.Context, /, **target: Any) -> None:
    """Documents in; cited as-of answers and live conflicts out."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not have every letter
    ctx.obj = Target(**target)
