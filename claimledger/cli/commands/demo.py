"""A customer-due-diligence story, told by running the real commands on the files in story/."""

import io
import shlex
import shutil
from contextlib import ExitStack, chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import claimledger
from claimledger import InputError
from claimledger.cli.commands.serve import PORT, check_extra
from claimledger.cli.options import example
from claimledger.cli.output.terminal import say

_FILES = Path(__file__).parent.with_name("story")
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
# What the console needs to show itself, beyond the story. Its files are in story/review/.
_REVIEW = [
    "define ceo --four-eyes",
    "ingest review/march",
    'require "Kelpworks Ltd" headquarters --valid-at 2025-06-25 --reference loan-881',
    'get "Imara Doyle" employer --valid-at 2025-06-25 --reference loan-881',
    'search "when is proof of address needed?" --limit 2 --reference loan-881',
]
_SINCE = ["ingest review/july", "keygen demo.key"]
_REVIEWERS = ("mia", "omar")


@click.command(epilog=example("demo", "demo --keep playground", "demo --serve"))
@click.option("--keep", metavar="FOLDER", help="Leave the files and the ledger in this new folder.")
@click.option("--serve", is_flag=True, help="Then open the reviewers' console on it.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"The console's port, or 0 for any that is free. Default: {PORT}.",
)
@click.pass_context
def demo(ctx: click.Context, keep: str | None, serve: bool, port: int | None) -> None:
    """Run a short story through a temporary ledger.

    --serve adds a case to look into, prints how to sign in, and runs until Ctrl-C. It needs the
    `server` extra.
    """
    if serve:
        check_extra()
    elif port is not None:
        raise click.UsageError("--port is for --serve; give that too.")
    with ExitStack() as stack:
        folder = Path(keep or Path(stack.enter_context(TemporaryDirectory()), "story"))
        try:
            unused = None if serve else shutil.ignore_patterns("review")
            shutil.copytree(_FILES, folder, ignore=unused, copy_function=shutil.copyfile)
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
        if serve:
            _open_console(ctx, PORT if port is None else port)
    if keep:
        say(f"The ledger is {folder / 'claimledger.db'}. Run commands from that folder.")
    elif not serve:
        say("To go on asking, run `claimledger demo --keep FOLDER`.")


def _open_console(ctx: click.Context, port: int) -> None:
    from claimledger.server import create_app, process

    database = Path("claimledger.db").resolve()
    with redirect_stdout(io.StringIO()):
        for command in _REVIEW:
            _run(ctx, command)
        with claimledger.open(database, actor="kyc-agent") as ledger:
            receipts = [it.id for it in ledger.as_of().receipts(reference="loan-881")]
            action = "Approved the loan, and wrote to her employer in Aberdeen"
            ledger.record(action, receipts=receipts, reference="loan-881")
        for command in _SINCE:
            _run(ctx, command)
    tokens = [claimledger.add_token(database, it, role="reviewer") for it in _REVIEWERS]

    def announce(url: str) -> None:
        # Not wrapped, so that a token can be copied.
        lines = "".join(f"\n  {it.name:5} {it.secret}" for it in tokens)
        click.echo(
            f"The console is at {url}\nSign in with either reviewer's token:{lines}\n"
            "A ruling on a chief executive needs the other's approval. Look up the case loan-881.\n"
            "Ctrl-C stops it."
        )

    process.log_to_stderr("warning")
    app = create_app(database, key=Path("demo.key").resolve())
    process.run(app, process.Address("127.0.0.1", port), announce)


def _run(ctx: click.Context, command: str) -> None:
    # The database is named, so that the demo cannot write to the one in $CLAIMLEDGER_DB.
    arguments = ["--db", "claimledger.db", "--actor", "kyc-agent", *shlex.split(command)]
    if code := ctx.find_root().command.main(arguments, "claimledger", standalone_mode=False):
        ctx.exit(code)
