"""A fault of the storage gives one clear line and exit 3, and trying again is safe."""

import os
import tempfile
from functools import partial
from pathlib import Path

import pytest

import claimledger
from support.faults import damage, operations, outages
from support.faults.children import command, limit_files
from support.faults.workload import sound_digest, warm_up

CLAIM = ("claim", "K", "p", "v", "--source", "s")


@pytest.mark.parametrize("fresh", ["sqlite"], indirect=True)
def test_an_ingest_that_runs_out_of_room_can_be_finished(ingest, fresh):
    assert outages.full_disk(ingest, fresh, outages.files_limited, times=1, seed=1).total() == 1


@pytest.mark.parametrize("fresh", ["sqlite"], indirect=True)
def test_so_can_an_erasure(fresh, tmp_path):
    erase, scarce = operations.Erase(tmp_path, 4), outages.files_limited
    assert outages.full_disk_at_erasure(erase, fresh, scarce, times=1, seed=1).total() == 1


@pytest.mark.parametrize("writer", ["export", "backup"])
def test_a_file_that_does_not_fit_is_not_left_half_written(writer, tmp_path):
    db = tmp_path / "a.db"
    with claimledger.open(db) as ledger:
        ledger.ingest("word " * 20_000, "long")
    ran = command(db, writer, tmp_path / "copy", prepare=partial(limit_files, 2**16))
    ran.check_fault(str(tmp_path / "copy"))
    assert list(tmp_path.iterdir()) == [db]


def test_output_that_does_not_fit_is_a_storage_fault(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.ingest("word " * 20_000, "long")
    ran = command(tmp_path / "a.db", "log", "--json", prepare=partial(limit_files, 2**16))
    ran.check_fault("the output")


def _as_another_user():
    if os.geteuid() == 0:  # whom no permission binds
        os.setuid(65534)


def test_a_read_only_file_is_read_but_not_written():
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "a.db")
        with claimledger.open(db) as ledger:
            ledger.claim("K", "p", "old", source="s")
        before = db.read_bytes()
        Path(folder).chmod(0o777)
        db.chmod(0o444)
        command(db, *CLAIM, prepare=_as_another_user).check_fault("permissions")
        assert command(db, "digest", prepare=_as_another_user).output.strip() == sound_digest(db)
        assert db.read_bytes() == before
        db.chmod(0o666)
        assert command(db, *CLAIM, prepare=_as_another_user).code == 0


def test_a_damaged_page_is_reported_and_never_misread(tmp_path):
    outcomes = damage.of_sqlite(tmp_path, size=6, times=2, seed=1)
    assert outcomes["verify exits 1"] + outcomes["verify exits 3"] == 2


def test_so_is_one_of_a_server(own_server, own_db, tmp_path):
    outcomes = damage.of_postgres(own_server, own_db, tmp_path, size=4, times=1, seed=1)
    assert outcomes["verify exits 3"] + outcomes["others exit 3"]


def test_a_server_that_crashes_or_stops_loses_no_acknowledged_write(own_server, own_db):
    assert outages.restarts(own_server, own_db, times=2, seed=1)["writes"] > 2


def test_a_restart_between_two_calls_goes_unnoticed(own_server, own_db):
    with claimledger.open(own_db) as reader, claimledger.open(own_db) as writer:
        with reader._store.reading(), reader._store.reading(), reader._store.reading():
            pass  # which leaves three connections in the pool
        own_server.restart()
        assert writer.define("p").position == reader.position == 2


def test_a_server_that_is_down_is_a_storage_fault(tmp_path):
    command(f"postgresql:///bank?host={tmp_path}", *CLAIM).check_fault("try again")
