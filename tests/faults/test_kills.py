"""A few of the signals that benchmarks/faults.py sends by the hundred."""

import signal
import time
from contextlib import contextmanager

import pytest

import claimledger
from claimledger.ledger.db.locks import holding
from support.faults import kills, operations
from support.faults.children import Child, Command


@pytest.mark.parametrize("name", operations.OPERATIONS)
def test_a_kill_loses_nothing_acknowledged_and_a_second_run_finishes(name, fresh, tmp_path):
    operation = operations.OPERATIONS[name](tmp_path, 4)
    assert kills.kill(operation, fresh, times=1, seed=5).total() == 1


def test_ctrl_c_leaves_a_sound_ledger(ingest, fresh):
    assert kills.interrupt(ingest, fresh, times=1, seed=5).total() == 1


def test_a_program_that_catches_ctrl_c_can_go_on_with_its_ledger(db):
    assert kills.interrupt_calls(db, times=8, seed=0).total() == 8


def test_ctrl_c_just_as_a_write_ends_leaves_no_lock_on_record(ledger, monkeypatch):
    skipped = []

    @contextmanager
    def never_exited(*lock):
        skipped.append(block := holding(*lock))
        block.__enter__()
        yield
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr("claimledger.ledger.db.locks.holding", never_exited)
        ledger.define("p")
    assert ledger.define("q").position == 3
    skipped.pop().__exit__(None, None, None)


def test_a_driver_fault_that_ctrl_c_caused_is_ctrl_c_and_no_other_is(ledger):
    def fail(after=None):
        with ledger._store.locked() as prefix:
            try:
                if after:
                    raise after
            finally:
                prefix.connection.exec_driver_sql("SELECT no_such_column")

    with pytest.raises(KeyboardInterrupt):
        fail(after=KeyboardInterrupt)
    try:
        raise KeyboardInterrupt
    except KeyboardInterrupt:
        with pytest.raises(claimledger.StorageError):
            fail()
    assert ledger.define("p").position == 2


def test_ctrl_c_stops_a_writer_that_waits_for_its_turn(db):
    def hold(tell):
        with claimledger.open(db) as ledger, ledger._store.locked():
            tell("locked")
            signal.pause()

    holder = Child(hold)
    holder.hear()
    waiting = Command(db, "define", "p")
    time.sleep(0.3)
    waiting.signal(signal.SIGINT)
    assert waiting.ran().code == 130
    holder.signal(signal.SIGKILL)
    holder.wait()
    with claimledger.open(db) as ledger:
        assert ledger.position == 0
        assert ledger.define("p").position == 2
