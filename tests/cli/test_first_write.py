"""A ledger is created by its first write, and not by one that is refused."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import claimledger
from claimledger.cli import main, trials

REFUSED = [
    "claim K ceo Ada --source s --valid-from soon",
    "claim K ceo Ada --source s --recorded-at 2020-01-01",
    "define p --cardinality several",
    "retain kyc --at-least 9 --at-most 1",
    "rules adopt missing.toml",
    "ingest missing.txt",
    "ingest photos",
    "ingest note.txt --recorded-at 2020-01-01",
    "ingest note.txt --replaces earlier",
    "ingest -",
    "import missing.csv",
    "import table.csv --key Nobody",
]


@pytest.fixture(autouse=True)
def files(run):
    Path("note.txt").write_text("Ana Roe lives in Cork.")
    Path("table.csv").write_text("Firm,Fee\nK,$5\n")
    Path("photos").mkdir()
    Path("photos/a.png").write_bytes(b"\x89PNG")


@pytest.mark.parametrize("line", REFUSED)
def test_a_refused_one_leaves_no_file(run, line):
    run(line, code=2)
    assert list(Path().glob("claimledger.db*")) == []


def test_nor_does_it_leave_a_ledger_whose_settings_are_then_fixed(run, db):
    run(["--db", db, "--ledger", "other", "init"])
    for line in REFUSED[:2]:
        run(["--db", db, *line.split()], code=2)
    run(["--db", db, "init", "--zone", "Asia/Tokyo", "--importing"])
    with claimledger.open(db) as ledger:
        assert str(ledger.zone) == "Asia/Tokyo"


@pytest.mark.parametrize("most_bytes", [8, trials.MOST_BYTES])
@pytest.mark.parametrize(
    ("line", "counted"),
    [
        ("ingest note.txt", "claims"),
        ("ingest -", "claims"),
        ("import table.csv --key Firm", "added"),
    ],
)
def test_one_that_is_taken_is_written_whole_and_once(monkeypatch, line, counted, most_bytes):
    monkeypatch.setattr(trials, "MOST_BYTES", most_bytes)
    done = CliRunner().invoke(main, f"{line} --json", input=Path("note.txt").read_text())
    assert json.loads(done.stdout)[counted] == 1
    with claimledger.open("claimledger.db") as ledger:
        assert len(ledger.as_of().facts()) == 1
