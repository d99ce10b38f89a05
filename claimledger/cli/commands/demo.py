"""A customer-due-diligence story, told by running the real commands on the files in story/."""

import shlex
import shutil
from contextlib import ExitStack, chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from claimledger import InputError
from claimledger.cli.options import example
from claimledger.cli.output.terminal import say

_WHERE = 'get "Imara Doyle" residence --valid-at 2025-02-20'
_STORY = [
    (
        "A bank takes on Imara Doyle, who works at Kelpworks Ltd. To replay last spring, the "
        "ledger is made to import history: each write says when it was recorded.",
        ["init --importing", "ingest january --recorded-at 2025-01-15", "facts"],
    ),
    (
        "A move. In April she says that she has moved. That is a succession, not a conflict, and "
        "the old address is kept.",
        ["ingest april --recorded-at 2025-04-10", 'get "Imara Doyle" residence'],
    ),
    (
        "A late, back-dated correction. In June her tenancy agreement shows that the move was six "
        "weeks earlier than the April call said.",
        [
            "ingest tenancy.md --replaces call-april.md --recorded-at 2025-06-20",
            "ingest june --recorded-at 2025-06-20",
            "seal",
            'history "Imara Doyle" residence',
        ],
    ),
    (
        "One question, as known on two dates. Where did she live on 20 February? A reviewer in "
        "April was right to say Leeds, and the ledger still shows why.",
        [f"{_WHERE} --known-at 2025-04-30", f"{_WHERE} --known-at 2025-06-30"],
    ),
    (
        "Two sources disagree. Kelpworks named a new chief executive in March, but in April the "
        "trade press still had the old one. No winner is picked.",
        ["conflicts"],
    ),
    (
        "A search returns both sides, even when it is cut to a single item.",
        ['search "who runs Kelpworks?" --limit 1'],
    ),
    (
        "A doubt. The rules read no claim from her last message, so Bristol still stands. But the "
        "answer says that it may be out of date.",
        ['get "Imara Doyle" residence'],
    ),
    (
        "A discrepancy. No rule reads the bank's own terms, yet two of its pages disagree.",
        ["discrepancies"],
    ),
    ("And none of it has been altered since it was written.", ["verify"]),
]


@click.command(epilog=example("demo", "demo --keep playground"))
@click.option("--keep", metavar="FOLDER", help="Leave the files and the ledger in this new folder.")
@click.pass_context
def demo(ctx: click.Context, keep: str | None) -> None:
    """Run a short story through a temporary ledger."""
    with ExitStack() as stack:
        folder = Path(keep or Path(stack.enter_context(TemporaryDirectory()), "story"))
        try:
            shutil.copytree(
                Path(__file__).parent.with_name("story"), folder, copy_function=shutil.copyfile
            )
        except OSError as error:
            raise InputError(f"{folder}: {error.strerror}; name a new folder") from None
        stack.enter_context(chdir(folder))
        for number, (narration, commands) in enumerate(_STORY, 1):
            say(f"{number}. {narration}", "bold cyan")
            for command in commands:
                say()
                click.secho(f"$ claimledger {command}", bold=True)
                _run(ctx, command)
            say()
    if keep:
        say(f"The ledger is {folder / 'claimledger.db'}. Run commands from that folder.")
    else:
        say("To go on asking, run `claimledger demo --keep FOLDER`.")


def _run(ctx: click.Context, command: str) -> None:
    # The database is named, so that the demo cannot write to the one in $CLAIMLEDGER_DB.
    arguments = ["--db", "claimledger.db", "--actor", "kyc-agent", *shlex.split(command)]
    if code := ctx.find_root().command.main(arguments, "claimledger", standalone_mode=False):
        ctx.exit(code)
