import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import claimledger
from claimledger.cli import main
from support.sql import unguarded

READS = {
    'get "Kelpworks Ltd" ceo': lambda view: view.get("Kelpworks Ltd", "ceo"),
    "facts": lambda view: view.facts(),
    "facts --predicate ceo": lambda view: view.facts(predicate="ceo"),
    'history "Imara Doyle"': lambda view: view.history("Imara Doyle"),
    "conflicts": lambda view: view.conflicts(),
    "search who runs Kelpworks": lambda view: view.search("who runs Kelpworks"),
    "log --all": lambda view: view.log(),
}


def test_the_demo_tells_its_story_and_leaves_nothing_behind(run, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_DB", str(tmp_path / "mine.db"))
    steps = dict(step.split("\n", 1) for step in run("demo").stdout.split("\n$ claimledger ")[1:])
    where = 'get "Imara Doyle" residence --valid-at 2025-02-20 --known-at '
    assert steps[where + "2025-04-30"].split("\n")[2] == "  Leeds"
    assert steps[where + "2025-06-30"].split("\n")[2] == "  Bristol"
    assert re.search(
        r"Bristol +from 2025-03-15 +retracted", steps['history "Imara Doyle" residence']
    )
    for step in ("conflicts", 'search "who runs Kelpworks?" --limit 1'):
        assert all(text in steps[step] for text in ("contested", "Dana Royle", "Piet Smalberg"))
    assert steps["verify"].startswith("Verified")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("story")
def test_json_is_what_the_library_gives_and_text_fits_80_columns(run):
    with claimledger.open("claimledger.db") as ledger:
        for line, read in READS.items():
            for flags, view in [
                ("--known-at 2025-04-30", ledger.as_of("2025-04-30")),
                (
                    f"--position {ledger.position} --valid-at 2025-05-01",
                    ledger.as_of(None, "2025-05-01"),
                ),
            ]:
                assert json.loads(run(f"{line} {flags} --json").stdout) == read(view).to_dict()
            assert max(map(len, run(line).stdout.splitlines())) <= 80
        assert run("digest").stdout == ledger.as_of().digest() + "\n"
        assert json.loads(run("verify --json").stdout) == ledger.verify().to_dict()


@pytest.mark.parametrize(
    "line", [*READS, "digest", "verify", "rebuild", "upgrade", "seal", "retract abcdef --reason x"]
)
def test_only_a_write_creates_a_database(run, tmp_path, line):
    assert "claimledger.db does not exist" in run(line, 2).stderr
    assert list(tmp_path.iterdir()) == []


def test_claim_define_and_retract_on_either_database(run, db, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_DB", db)
    assert "Defined: auditor" in run("--ledger eu define auditor").stdout
    run("--ledger eu claim K auditor Ada --source a --qualifier year=2024")
    second = json.loads(run("--ledger eu --actor ana claim K auditor Ben --source b --json").stdout)
    assert "K, auditor: contested" in run("--ledger eu get K auditor").stdout
    run(f"--ledger eu retract {second['claims'][0]['id'][:8]} --reason 'wrong year'")
    assert "K, auditor: supported" in run("--ledger eu get K auditor").stdout
    assert "by tester: wrong year" in run("--ledger eu history K").stdout
    assert (
        "The claims about that subject are on: auditor" in run("--ledger eu get K Auditor").stderr
    )
    assert "it has: eu" in run("facts", 2).stderr
    for line in ("rebuild", "upgrade", "verify"):
        run(f"--ledger eu {line}")


def test_an_ingest_ends_with_its_counts_and_exits_2_if_it_refused_any(run):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Ana Roe lives in Cork.")
    run("ingest in")
    Path("in/b.txt").write_bytes(b"\0\1")
    Path("in/c.jsonl").write_text('{"id": "c", "text": "Hello."}\n{"id":')
    result = run("ingest in gone.txt", 2)
    assert "Sources: 1 new, 1 duplicate, 3 refused; 1 gave no claim." in result.stdout
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [
        "in/b.txt",
        "in/c.jsonl:2",
        "gone.txt",
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ingest gone.txt", "gone.txt: there is no such file or folder; check the path"),
        (
            "ingest note.txt --time 2025-02-30",
            "time '2025-02-30' is not a real date or time; write it like",
        ),
        (
            "claim K p v --source s --valid-from 2020 --valid-to 2019",
            "valid_to 2019 is not after valid_from 2020; give",
        ),
        ("claim K p v", "Missing option '--source'. See `claimledger claim --help`"),
        ("claim K p v --source s --qualifier x", "NAME=VALUE"),
        ("define p --policy loudest", "policy is 'loudest'; use one of: keep"),
        ("--db note.txt facts", "note.txt is not a ledger"),
        ("facts --known-at 2025 ", "known_at 2025 is a whole year; give a day"),
        ("facts --known-at 2025-01-01 --position 0", "not both"),
        ("demo --keep .", "name a new folder"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(run, line, message):
    Path("note.txt").write_text("A note that is long enough to have a header. " * 5)
    run("init")
    result = run(line, 2)
    [error] = result.stderr.splitlines()
    assert message in error
    assert result.stdout == ""


def test_a_failed_check_exits_1_and_a_storage_fault_3(run, tmp_path):
    run("claim K p v --source s")
    with unguarded("claimledger.db") as sql:
        sql("UPDATE claimledger_entries SET body = '{' WHERE number = 3")
    assert "entry 3 has a body that does not match" in run("verify", 1).stderr
    assert json.loads(run("verify --json", 1).stdout)["entry"] == 3
    assert "entry 3 cannot be read" in run("get K p", 3).stderr
    assert (
        "hunter2" not in run(f"--db postgresql://ana:hunter2@/bank?host={tmp_path} facts", 3).stderr
    )


def test_a_ledgers_text_stays_text_in_the_terminal(run):
    hostile = "[red]x[/red] :smile: \x1b[2J\x9b\u202e"
    Path("a.jsonl").write_text(
        json.dumps({"id": hostile, "text": f"kelp {hostile}", "title": hostile})
    )
    run("ingest a.jsonl")
    written = run(
        ["--actor", hostile, "claim", "K", hostile, hostile, "--source", hostile, "--json"]
    )
    run(["claim", "K", hostile, hostile, "--source", "other", "--negated"])
    outputs = [
        run(line).stdout for line in ("facts", "conflicts", "search kelp", ["get", "K", hostile])
    ]
    assert all("[red]x[/red]" in output and ":smile:" in output for output in outputs)
    run(["retract", json.loads(written.stdout)["claims"][0]["id"], "--reason", hostile])
    outputs += [run(line).stdout for line in ("history K", "log", "log --json")]
    outputs += [written.stdout, run(["ingest", hostile], 2).stderr]
    assert not re.search("[\x1b\x9b\u202e]", "".join(outputs))
    assert json.loads(written.stdout)["claims"][0]["value"] == hostile


@pytest.mark.parametrize("name", main.commands)
def test_every_command_has_help_with_an_example_that_parses(run, name):
    text = run(f"{name} --help").stdout
    examples = re.findall(r"^ +claimledger (.*)", text.partition("Example")[2], re.MULTILINE)
    assert examples
    for example in examples:
        assert run(f"{example} --help").stdout.startswith(f"Usage: claimledger {name} ")


def command(*arguments, **environment):
    line = [sys.executable, "-m", "claimledger", *map(str, arguments)]
    return subprocess.check_output(line, env=os.environ | environment, text=True)


def test_the_digest_ignores_order_hash_seed_zone_locale_and_database(tmp_path, postgres_db):
    files = sorted((Path(claimledger.__file__).parent / "cli" / "story").rglob("*.md"))
    command("--db", tmp_path / "a.db", "ingest", *files, PYTHONHASHSEED="1", TZ="UTC")
    elsewhere = {
        "PYTHONHASHSEED": "2",
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
    }
    command("--db", postgres_db, "--actor", "other", "ingest", *files[::-1], **elsewhere)
    assert command("--db", tmp_path / "a.db", "digest") == command("--db", postgres_db, "digest")


def test_a_read_loads_neither_spacy_nor_alembic(run):
    run("claim K ceo Ada --source s")
    line = [sys.executable, "-X", "importtime", "-m", "claimledger", "search", "K"]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "sqlalchemy" in imported
    assert not re.search(r"\| +(spacy|alembic)", imported)


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_an_ingest_shows_progress_on_a_terminal_only(run):
    Path("a.txt").write_text("A note.")
    assert run("ingest a.txt").stderr == ""
    ours, theirs = os.openpty()
    line = [sys.executable, "-m", "claimledger", "ingest", "a.txt"]
    environment, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen(line, stderr=theirs, stdout=subprocess.DEVNULL, env=environment) as child:
        os.close(theirs)
        # Read as it comes, or a slow run would fill the terminal's buffer and wait for ever.
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    assert (child.returncode, b"Ingesting" in shown) == (0, True)


@pytest.mark.parametrize("group", ["", "rules"])
def test_no_line_of_the_help_is_cut_short(run, group):
    lines = run(f"{group} --help").stdout.splitlines()[1:]
    assert [line for line in lines if line.endswith("...")] == []


def test_every_read_of_a_view_has_the_same_flags():
    reads = {name for name in dir(claimledger.View) if name in main.commands} - {"rules"}
    commands = [*(main.commands[name] for name in reads), main.commands["rules"].commands["list"]]
    shared = {"--known-at", "--position", "--valid-at", "--json", "--receipt", "--reference"}
    assert len(commands) > 20
    for command in commands:
        assert shared <= {flag for each in command.params for flag in each.opts}, command.name


def test_the_command_says_when_the_log_is_ahead_of_the_clock(run, clock):
    clock("2026-03-01T12:00Z")
    run("claim K ceo Ada --source registry")
    assert run("get K ceo").stderr == ""
    clock("2025-03-01T12:00Z")
    for line in ("get K ceo", "verify"):
        assert "the log has reached 2026-03-01 12:00Z, but the clock reads 2025" in run(line).stderr
    assert "nothing was erased, because of the clock" in run("expire --yes", code=1).stderr
