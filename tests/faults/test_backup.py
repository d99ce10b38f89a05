"""`backup` copies a SQLite database as it was at one moment."""

import json

import pytest

import claimledger
from claimledger import InputError, StorageError
from support.faults import crowds
from support.faults.children import command


@pytest.fixture
def file(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.claim("K", "p", "v", source="s")
    return tmp_path / "a.db"


def test_a_copy_taken_among_writers_is_a_prefix_of_the_log(tmp_path):
    assert crowds.backups(str(tmp_path / "a.db"), tmp_path, times=3, seed=1)["copies"] == 3


def test_it_has_every_ledger_and_what_is_still_in_the_wal_but_no_open_write(file, tmp_path):
    copy = tmp_path / "copy.db"
    with claimledger.open(file, "second") as second:
        second.define("p")
        with second._store.locked() as unfinished:
            unfinished.connection.exec_driver_sql("DELETE FROM claimledger_claims")
            assert claimledger.backup(file, copy) == {"default": 3, "second": 2}
    assert sorted(tmp_path.iterdir()) == [file, copy]
    assert copy.stat().st_mode & 0o077 == 0
    with claimledger.open(copy) as copied:
        assert copied.verify().position == 3
        assert copied.define("q").position == 4


def test_the_command_prints_the_positions(file, tmp_path):
    ran = command(file, "backup", tmp_path / "copy.db", "--json")
    assert json.loads(ran.output) == {"ledgers": {"default": 3}}


def test_it_overwrites_nothing_and_inherits_no_stale_wal(file, tmp_path):
    (tmp_path / "old.db-wal").write_text("stale")
    before = file.read_bytes()
    for name in ("a.db", "old.db"):
        with pytest.raises(InputError, match="File exists"):
            claimledger.backup(file, tmp_path / name)
    assert file.read_bytes() == before


def test_damage_is_not_copied_in_silence(file, tmp_path):
    file.write_bytes(file.read_bytes()[:-4096] + b"\xff" * 4096)
    with pytest.raises(StorageError, match="is damaged"):
        claimledger.backup(file, tmp_path / "copy.db")
    assert list(tmp_path.iterdir()) == [file]


def test_postgres_has_tools_of_its_own(postgres_db, tmp_path):
    with pytest.raises(InputError, match="use pg_dump"):
        claimledger.backup(postgres_db, tmp_path / "copy.db")
