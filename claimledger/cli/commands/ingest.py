"""The commands that take in files."""

import io
import sys
from collections.abc import Callable
from typing import Any, cast

import click
from msgspec import structs

from claimledger import ImportReport, IngestReport, Ledger
from claimledger.cli import options, trials, workers
from claimledger.cli.options import Target, example, pairs
from claimledger.cli.output.terminal import count, print_json, progress_bar, say, warn
from claimledger.cli.output.wording import minute, some

encoding = click.option(
    "--encoding", metavar="NAME", help="Of files that are not Unicode, such as cp1251."
)
_keep_original = click.option(
    "--keep-original", is_flag=True, help="Keep each file's bytes too, for `original`."
)
_SOURCE_FLAGS = [
    click.option("--time", metavar="TIME", help="When it was written or said."),
    click.option("--title", help="Its title."),
    click.option("--speaker", metavar="NAME", help='Who "I" is.'),
    click.option("--thread", metavar="NAME", help="The conversation that it belongs to."),
    click.option("--about", metavar="NAME", help='Who or what "the Company", "we" and "it" are.'),
    click.option(
        "--tag",
        "tags",
        metavar="NAME=VALUE",
        multiple=True,
        callback=lambda _, __, given: pairs(given, "--tag NAME=VALUE") or None,
        help="A label of your own, which searches can filter by.",
    ),
    options.origin,
    click.option(
        "--kind", metavar="KIND", help="fact (the default), episode, preference or procedure."
    ),
    click.option(
        "--source",
        metavar="NAME",
        help="What to call standard input. An extension gives its format.",
    ),
    click.option("--manifest", metavar="FILE", help="A CSV of each file's details, by its file."),
    click.option(
        "--day-first/--month-first",
        default=None,
        help="How to read a chat's or a manifest's 03/04/2025.",
    ),
    encoding,
]


def source_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options that say how files are read as sources."""
    for option in reversed(_SOURCE_FLAGS):
        command = option(command)
    return command


def is_piped(paths: tuple[str, ...], source: str | None, manifest: str | None) -> bool:
    """Whether the path is "-", for standard input. Raises if it and the options do not fit."""
    if not paths and manifest is None:
        raise click.UsageError("Missing argument 'PATH...'.")
    if "-" in paths and manifest is not None:
        raise click.UsageError("--manifest describes files; give their paths, not -.")
    if "-" in paths and len(paths) > 1:
        raise click.UsageError("Give - alone.")
    if source is not None and "-" not in paths:
        raise click.UsageError("--source names standard input; give - as the path.")
    return "-" in paths


@click.command(
    epilog=example(
        "ingest inbox/ --trust 70",
        'ingest inbox/call.txt --time 2025-04-02 --speaker "Imara Doyle"',
        "ingest filings/ --manifest filings.csv",
        "ingest - --source notice.html < download",
    )
)
@click.argument("paths", metavar="PATH...", nargs=-1)
@source_flags
@options.trust
@options.retention
@click.option("--replaces", metavar="SOURCE", help="It corrects this source, which is retracted.")
@click.option("--replace", is_flag=True, help="Each source corrects earlier ones of its own name.")
@_keep_original
@workers.jobs
@options.recorded_at
@options.json_flag
@click.pass_obj
def ingest(
    target: Target, /, paths: tuple[str, ...], source: str | None, as_json: bool, **details: Any
) -> None:
    """Log documents, mail and chats, and the claims found in them.

    It reads .txt, .md, .html, .pdf, .docx, .eml, .mbox, .json and .jsonl. A folder is read with
    all that is under it, and - is standard input. The options fill in what a file does not give.
    A bad file or line stops nothing else: it is reported, and the exit code is 2.

    With no --time, a document takes the date that it states for itself. With --manifest and no
    PATH, the files that it lists are read.
    """
    replace = details.pop("replace")
    if replace and details["replaces"] is not None:
        raise click.UsageError("Give --replace or --replaces, not both.")
    details["replaces"] = replace or details["replaces"]
    jobs, stream, name = details.pop("jobs"), None, source or "stdin"
    if is_piped(paths, source, details["manifest"]):
        del details["manifest"]
        stream = io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer), trials.MOST_BYTES)

    def trial(empty: Ledger) -> None:
        if stream:
            refused = trials.of_stream(empty, stream, name, details)
        else:
            refused = trials.of_paths(empty, paths, details)
        if refused:
            _ingested(refused, as_json)

    ledger = target.open_for(trial)
    with workers.processes(jobs) as executor:
        details["executor"] = executor
        if stream:
            report = ledger.ingest_bytes(stream, name, **details)
        else:
            with progress_bar("Ingesting") as progress:
                report = ledger.ingest_path(*paths, progress=progress, **details)
    _ingested(report, as_json)


def _ingested(report: IngestReport, as_json: bool) -> None:
    if report.ignored_fields:
        warn(f"note: not taken as fields of a source: {', '.join(report.ignored_fields)}")
    taken = f"{report.new:,} new, {report.duplicate:,} duplicate, {len(report.refused):,} refused"
    retracted = f", {report.retracted:,} retracted" if report.retracted else ""
    sources = f"Sources: {taken}; {report.no_claim:,} gave no claim."
    _summarise(report, as_json, sources, f"Claims: {report.claims:,} new{retracted}.")


@click.command(
    "import",
    epilog=example(
        "import claims.csv --map flight=subject --map attribute=predicate",
        "import index.xlsx --key Symbol --source index --snapshot 2025-06-30",
    ),
)
@click.argument("file")
@click.option("--key", metavar="COLUMN", help="The subject's column. Every other cell is a claim.")
@click.option("--columns", metavar="NAME,...", help="The columns of a file that has no header.")
@click.option("--map", "rename", metavar="OLD=NEW", multiple=True, help="Rename a column.")
@click.option("--skip", metavar="COLUMN", multiple=True, help="Leave a column out.")
@click.option("--source", metavar="NAME", help="Whose table it is. Default: the file's name.")
@click.option("--snapshot", metavar="DATE", help="It is the source's whole table on that day.")
@click.option("--sheet", metavar="NAME", help="Which sheet of a workbook.")
@click.option("--day-first/--month-first", default=None, help="How to read 03/04/2025.")
@click.option("--decimal-comma/--decimal-point", default=None, help="How to read 1,234 and 1.234.")
@options.trust
@options.retention
@click.option("--replace", is_flag=True, help="It corrects the source's earlier table or snapshot.")
@_keep_original
@encoding
@options.recorded_at
@options.json_flag
@click.pass_obj
def import_(target: Target, /, file: str, as_json: bool, **given: Any) -> None:
    """Log a CSV, TSV, JSON Lines or xlsx table.

    Without --key, each row is a claim, under the columns subject, predicate and value. Columns
    named source, valid_from, valid_to and seen_at say whose and when. A bad row stops nothing
    else: it is reported, and the exit code is 2.
    """
    given["rename"] = pairs(given["rename"], "--map as OLD=NEW")
    given["columns"] = given["columns"].split(",") if given["columns"] else None
    ledger = target.open_for(lambda empty: trials.of_table(empty, file, given))
    report = ledger.import_table(file, **given)
    rows = f"Rows: {report.rows:,} read, {len(report.refused):,} refused."
    claims = f"Claims: {report.added:,} new, {report.claims - report.added:,} duplicate."
    _summarise(report, as_json, rows, claims)


@click.command(
    epilog=example("original contract.pdf -o copy.pdf", "original inbox.mbox -o - | less")
)
@click.argument("source")
@click.option("-o", "--output", metavar="FILE", help="A new file, or - for standard output.")
@options.json_flag
@click.pass_obj
def original(target: Target, /, source: str, output: str | None, as_json: bool) -> None:
    """Give back a file that --keep-original kept, checked.

    SOURCE is a source's name or id, or the file's name or SHA-256. Without -o, it only checks and
    describes the file.
    """
    if output == "-" and as_json:
        raise click.UsageError("Give -o - or --json, not both.")
    file = target.open(create=False, read_only=True).original(
        source, None if output == "-" else output
    )
    if output == "-":
        sys.stdout.buffer.write(file.data)
        return
    if as_json:
        described = structs.replace(file, data=b"").to_dict()
        print_json({key: it for key, it in described.items() if key != "data"})
        return
    say(
        f"{file.name}: {count(file.size, 'byte')}, kept {minute(file.recorded_at)} by {file.actor}."
    )
    say(f"The bytes have the logged SHA-256, {file.sha256}.", "green")
    say(f"Sources: {some(list(file.sources), 5)}")
    say("To save it, add -o FILE." if output is None else f"Saved as {output}.")


def _summarise(report: IngestReport | ImportReport, as_json: bool, read: str, claims: str) -> None:
    for note in report.notes:
        warn(f"note: {note.place}: {note.text}")
    for refusal in report.refused:
        warn(f"refused: {refusal.place}: {refusal.reason}")
    if as_json:
        print_json(report.to_dict())
    else:
        say(read)
        if report.originals:
            say(f"Originals: {report.originals:,} kept.")
        say(f"{claims} Position {report.position}.")
    if report.refused:
        raise click.exceptions.Exit(2)
