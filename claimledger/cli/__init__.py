"""The command. It parses, calls the public API and renders."""

import io
import sys

import click

from claimledger.cli import (
    auditing,
    completion,
    compliance,
    demo,
    extracting,
    forgetting,
    ingesting,
    judging,
    navigating,
    reading,
    reporting,
    rules,
    searching,
    serving,
    surveying,
    upkeep,
    writing,
)
from claimledger.cli.failures import Reporting
from claimledger.cli.options import Target

SECTIONS = {
    "Start here": [demo.demo, completion.completion],
    "Take in": [*ingesting.COMMANDS, searching.embed],
    "Tune extraction": [*extracting.COMMANDS, *rules.COMMANDS],
    "Write": [writing.claim, writing.retract, writing.define],
    "Read": [reading.get, reading.require, reading.facts, reading.history, searching.search],
    "Explore": [*navigating.COMMANDS, *surveying.COMMANDS],
    "Serve": [serving.mcp],
    "Weigh": [reading.conflicts, judging.decide, judging.revoke],
    "Who is who": [auditing.entities, judging.link, judging.distinguish, judging.unlink],
    "Audit": [reporting.report, auditing.why, auditing.diff, auditing.log, auditing.digest],
    "Replay": [compliance.record, compliance.receipts, compliance.replay],
    "Prove": [
        upkeep.verify,
        compliance.keygen,
        compliance.checkpoint,
        compliance.prove,
        compliance.bundle,
        compliance.verify_bundle,
    ],
    "Erase": [
        forgetting.erase,
        forgetting.expire,
        forgetting.retain,
        forgetting.hold,
        forgetting.holds,
        forgetting.release,
    ],
    "Look after": [
        upkeep.init,
        upkeep.seal,
        upkeep.rebuild,
        upkeep.upgrade,
        upkeep.backup,
        upkeep.grant,
        compliance.export,
        compliance.restore,
    ],
}


class _Commands(Reporting):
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
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Exit codes: 0 success, 1 a failed check, 2 bad usage or input, 3 a storage fault.",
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
@click.version_option(package_name="claimledger")
@click.pass_context
def main(ctx: click.Context, db: str, ledger: str, actor: str | None) -> None:
    """Documents in; cited as-of answers and live conflicts out."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may not have every letter
    ctx.obj = Target(db, ledger, actor)
