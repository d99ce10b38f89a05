"""No call opens a database that this process is using: closing it would drop the locks."""

import fcntl
import os
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

import claimledger
from claimledger import InputError
from support.faults.children import command

IS_LOCKED = """
import fcntl, sys
try:
    fcntl.lockf(open(sys.argv[1], "r+b"), fcntl.LOCK_EX | fcntl.LOCK_NB)
except OSError:
    print("locked")
"""
READERS = {
    "folder": lambda ledger, path: ledger.ingest_path(path.parent),
    "file": lambda ledger, path: ledger.ingest_path(path),
    "extract": lambda ledger, path: ledger.extract_path(path.parent),
    "table": lambda ledger, path: ledger.import_table(path),
    "pack": lambda ledger, path: ledger.adopt_rules(path),
    "examples": lambda _, path: claimledger.check_rules(path),
    "key": lambda ledger, path: ledger.checkpoint(path),
    "report": lambda ledger, path: ledger.report(path),
    "bundle": lambda _, path: claimledger.verify_bundle(path, "key"),
    "export": lambda _, path: claimledger.restore(path, ":memory:"),
}


def is_locked(path):
    return subprocess.check_output([sys.executable, "-S", "-c", IS_LOCKED, path]) == b"locked\n"


def test_a_write_by_another_process_survives_an_ingest_of_the_folder(tmp_path):
    (tmp_path / "note.txt").write_text("Ana Roe lives in Cork.")
    west_db = tmp_path / "west.db"
    with claimledger.open(tmp_path / "east.db") as east, claimledger.open(west_db) as west:
        west.claim("K", "p", "first", source="s")
        report = east.ingest_path(tmp_path)
        for value in ("second", "fourth"):
            assert command(str(west_db), "claim", "K", "p", value, "--source", "s").code == 0
            west.claim("K", "p", f"after the {value}", source="s")
    with claimledger.open(west_db) as west:
        assert len(west.as_of().history("K")) == 5
    assert report.new == 1
    assert [Path(each.place).name for each in report.refused] == [
        f"west.db{side}" for side in ("", "-shm", "-wal")
    ]
    assert all("is a database" in each.reason for each in report.refused)


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_the_hosts_database_keeps_its_locks_under_any_name(memory, tmp_path, read, journal):
    path = tmp_path / "customers.csv"
    with closing(sqlite3.connect(path, isolation_level=None)) as host:
        host.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE t (a); BEGIN IMMEDIATE")
        with suppress(InputError):
            read(memory, path)
        assert all(map(is_locked, tmp_path.glob("*[vm]")))


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_nor_is_one_opened_through_a_link(tmp_path, link):
    (inbox := tmp_path / "inbox").mkdir()
    files = [tmp_path / "own.db", tmp_path / "own.db-shm"]
    with claimledger.open(files[0]) as ledger:
        ledger.define("p")
        for number, file in enumerate(files):
            link(file, inbox / f"{number}.txt")
        assert ledger.ingest_path(inbox).new == 0
        assert all(map(is_locked, files))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says who holds a lock")
def test_another_engines_file_is_known_by_its_lock(memory, tmp_path):
    with (path := tmp_path / "store").open("w+b", buffering=0) as engine:
        engine.write(bytes(range(256)))
        fcntl.lockf(engine, fcntl.LOCK_EX)
        with pytest.raises(InputError, match="is a database"):
            memory.ingest_path(path)
        assert is_locked(path)


def test_a_text_that_the_host_has_open_is_still_read(memory, tmp_path):
    with (path := tmp_path / "note.txt").open("w+") as file:
        print("Ana Roe lives in Cork.", file=file, flush=True)
        assert memory.ingest_path(path).claims == 1
