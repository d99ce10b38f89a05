"""Opening, migrating and sharing a database."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

import claimledger
from claimledger import InputError, NotFoundError, StorageError, VersionError
from claimledger.ledger import revisions
from claimledger.ledger.db import schema
from claimledger.ledger.db.sqlite_handles import driver_of
from claimledger.model.formats import LATEST
from support import verifier
from support.sql import engine_for, is_postgres, prompt, unguarded


def described(db):
    with prompt(db) as sql:
        if not is_postgres(db):
            found = sql("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'index')")
            return {
                (name, " ".join((sql or "").split()))  # a column that was added is spaced otherwise
                for name, sql in found
                if "claimledger_version" not in name
            }
        indexes = sql("SELECT indexdef FROM pg_indexes WHERE schemaname = current_schema")
        columns = sql("""
            SELECT table_name, column_name, data_type, is_nullable, column_default
            FROM information_schema.columns WHERE table_schema = current_schema
        """)
        return {row for row in indexes + columns if not re.search("_version|_facts", row[0])}


def test_the_migrations_make_the_schema_that_the_code_expects(db, ledger):
    created = described(db)
    with prompt(db) as sql:
        sql("DROP VIEW claimledger_facts")
        sql(f"DROP TABLE {schema.VERSION_TABLE}")
    schema.metadata.drop_all(engine_for(db))
    revisions._migrate(ledger._store.database)
    assert described(db) == created
    scripts = ScriptDirectory(str(Path(claimledger.__file__).with_name("migrations")))
    numbers = [script.revision for script in scripts.walk_revisions()]
    assert numbers[::-1] == [*schema.EARLIER_REVISIONS, schema.REVISION]


def test_no_read_or_write_of_one_claim_scans_a_whole_ledger(tmp_path):
    statements = []
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.ingest("Ana Roe lives in Cork.", "note")
        ledger.define("p")
        with ledger._store.database.connected() as connection:
            driver_of(connection).set_trace_callback(statements.append)
        [claim] = ledger.claim(
            claimledger.Entity("K", "1"), "p", "v", source="note", trust=9
        ).claims
        ledger.retract(claim.id, reason="wrong")
        ledger.ingest("Ana Roe lives in Oslo.", "note", replaces=True)
        view = ledger.as_of(claim.recorded_at)
        view.get("K", "p"), view.history("K"), view.facts("K"), view.search("Ana Roe")
    with closing(sqlite3.connect(tmp_path / "a.db")) as connection:
        steps = {
            row[3]
            for sql in statements
            if sql.startswith(("SELECT", "UPDATE", "WITH"))
            for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}")
        }
    assert len(steps) > 10
    assert [
        step
        for step in steps
        if re.search(r"SCAN claim|(claims|sources) .*\(ledger_id=\?( AND number<\?)?\)", step)
    ] == []


def test_nothing_crosses_between_ledgers_not_even_a_score(open_ledger):
    ours, *others = (open_ledger(name) for name in ("a_b", "a-b", "a_bc", "A_B"))
    position = ours.ingest("Ana Roe lives in Cork.", "note").position
    before = ours.as_of(position).search("Cork")
    for other in others:
        assert other.position == 0
        other.ingest("Ana Roe lives in Oslo, far from Cork.", "note", trust=99)
        other.retract(source="note", reason="wrong")
        other.rebuild()
    assert ours.as_of(position).search("Cork") == before
    assert ours.verify().position == position


def test_a_newer_schema_is_refused(db, ledger):
    with prompt(db) as sql:
        sql("UPDATE claimledger_version SET version_num = '9999'")
    for attempt in (claimledger.open, claimledger.upgrade):
        with pytest.raises(VersionError, match="newer claimledger"):
            attempt(db)


def test_a_newer_entry_format_is_refused(db, ledger):
    position = ledger.claim("K", "p", "v", source="s").position
    with unguarded(db) as sql:
        verifier.forge(sql, position, {"version": LATEST + 1})
    with pytest.raises(VersionError, match=f"entry {position} was written by a newer"):
        claimledger.open(db)


def test_an_older_schema_asks_for_upgrade(db, ledger, monkeypatch):
    monkeypatch.setattr(schema, "EARLIER_REVISIONS", (schema.REVISION,))
    monkeypatch.setattr(schema, "REVISION", "next")
    with pytest.raises(VersionError, match="run `claimledger upgrade`"):
        claimledger.open(db)


def test_without_create_nothing_is_created(db, tmp_path):
    for how in ({"create": False}, {"read_only": True}):
        with pytest.raises(NotFoundError):
            claimledger.open(db, **how)
    assert list(tmp_path.iterdir()) == []
    claimledger.open(db, "retail").close()
    with pytest.raises(NotFoundError, match="no ledger named 'retial'; it has: retail"):
        claimledger.open(db, "retial", create=False)


def test_a_read_only_or_closed_ledger_refuses_clearly(ledger, open_ledger):
    with pytest.raises(InputError, match="read-only"):
        open_ledger("default", read_only=True).define("p")
    ledger.close()
    with pytest.raises(InputError, match="has been closed"):
        ledger.get("K", "p")


def test_a_file_that_is_not_a_ledger_is_left_as_it_is(tmp_path):
    letter, other = tmp_path / "letter.txt", tmp_path / "other.db"
    letter.write_text("Dear Ana, " * 50)
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE invoices (number)")
    for path, message in [(letter, "not a ledger"), (other, "some other SQLite database")]:
        before = path.read_bytes()
        with pytest.raises(InputError, match=message):
            claimledger.open(path)
        assert path.read_bytes() == before
    assert sorted(tmp_path.iterdir()) == [letter, other]


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("{}", "is a folder"),
        ("{}/no/such.db", "there is no folder"),
        ("mysql://host/db", "not supported"),
        ("", "give a path"),
    ],
)
def test_a_bad_location_is_refused(tmp_path, location, message):
    with pytest.raises(InputError, match=message):
        claimledger.open(location.format(tmp_path))


def test_an_old_sqlite_is_refused_by_name_before_anything_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 35, 5))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.35.5")
    for location in (":memory:", tmp_path / "a.db"):
        with pytest.raises(StorageError, match=r"has SQLite 3\.35\.5, and .* needs 3\.36"):
            claimledger.open(location)
    assert list(tmp_path.iterdir()) == []


def test_an_unreachable_server_is_a_storage_fault_that_hides_the_password(tmp_path):
    url = f"postgresql://ana:hunter2@/bank?host={tmp_path}&password=hunter2"
    with pytest.raises(StorageError) as failure:
        claimledger.open(url)
    assert "hunter2" not in str(failure.value)
    assert "\n" not in str(failure.value)


def test_a_closed_ledger_is_one_file_whatever_its_name(tmp_path):
    path = tmp_path / "50% of a ?# name.db"
    with claimledger.open(path) as ledger:
        ledger.define("p")
    with claimledger.open(path, read_only=True) as ledger:
        assert ledger.position == 2
    assert list(tmp_path.iterdir()) == [path]


def test_the_wal_stays_bounded_though_checkpoints_are_not_automatic(tmp_path, monkeypatch):
    monkeypatch.setattr("claimledger.ledger.db.sqlite._WAL_BYTES", 200_000)
    with claimledger.open(f"sqlite:///{tmp_path}/a.db") as ledger:
        for number in range(100):
            ledger.claim(f"S{number}", "p", "v", source="s")
        assert (tmp_path / "a.db-wal").stat().st_size < 400_000
        assert ledger.verify().position == 102


READ_AS_NOBODY = """
import os, sys, claimledger
def read(path):
    with claimledger.open(path, read_only=True, actor="auditor") as ledger:
        return ledger.as_of().get("K", "p").status, ledger.verify().position
# Load every module first: another user may not be able to read them.
read(sys.argv[1] + "/a.db"), claimledger.open(":memory:").define("q")
if os.geteuid() == 0:
    os.setuid(65534)
os.chmod(sys.argv[1], 0o555) if os.access(sys.argv[1], os.W_OK) else None
print(*read(sys.argv[1] + "/a.db"))
try:
    claimledger.open(sys.argv[1] + "/a.db").define("q")
except claimledger.StorageError as error:
    print(error)
"""


@pytest.mark.skipif(not hasattr(os, "geteuid"), reason="needs POSIX permissions")
def test_a_ledger_in_a_read_only_folder_can_be_read_and_verified():
    with tempfile.TemporaryDirectory() as folder:
        with claimledger.open(f"{folder}/a.db") as ledger:
            ledger.claim("K", "p", "v", source="s")
        Path(folder).chmod(0o755)
        command = [sys.executable, "-c", READ_AS_NOBODY, folder]
        read, write = subprocess.check_output(command, text=True).splitlines()
    assert read == "supported 3"
    assert "readonly" in write


def test_threads_share_a_ledger_and_never_see_half_a_write(ledger):
    def work(worker):
        for turn in range(5):
            ledger.ingest(
                f"Kelp{worker} Ltd was founded by Ana Roe and Lev Marsh.", f"{worker}-{turn}"
            )
            assert {len(fact.values) for fact in ledger.as_of().facts()} == {2}

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    ledger.verify()
    assert len(ledger.as_of().log(kind="claim")) == 40
