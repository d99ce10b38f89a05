"""The receipts of concurrent reads share a commit, and each is as it would have been alone."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from claimledger import InputError, StorageError
from claimledger.ledger import commits
from claimledger.ledger.db.database import Database
from claimledger.ledger.write import receipts
from support.sql import is_postgres, prompt


@pytest.fixture
def writes(monkeypatch):
    """A list that gains an item whenever the writer lock is asked for."""
    asked, writing = [], Database.writing
    monkeypatch.setattr(commits, "_FOLLOWING_SECONDS", 60)
    monkeypatch.setattr(Database, "writing", lambda *given: asked.append(1) or writing(*given))
    return asked


@contextmanager
def lined_up(ledger, reads):
    """The futures of reads that have all been made, and whose receipts wait for the block's end."""
    with ThreadPoolExecutor(len(reads)) as pool, ledger.transaction():
        futures = [pool.submit(read) for read in reads]
        store = ledger._own_store
        while not any(future.done() for future in futures):
            line = commits._lines.get(store.database.engine, {}).get(store.ledger.id)
            if line and line._leader and len(line._waiting) == len(reads) - 1:
                break
            time.sleep(0.005)
        assert not any(future.done() for future in futures)
        yield futures


def test_reads_of_any_actor_scope_or_opening_share_one_commit(db, ledger, open_ledger, writes):
    ledger.claim("K", "fee", "$5m", source="bank")
    readers = {
        ("tester", ()): ledger,
        ("ana", ()): open_ledger("default", actor="ana"),
        ("tester", ("a",)): ledger.within("a"),
        ("ben", ("a",)): ledger.within("a").acting_as("ben"),
        ("tester", ("b", "c")): ledger.within("b", also=["c"]),
    }

    def reading(reader):
        number = reader.get("K", "fee").receipt
        with prompt(db) as sql:  # which sees only what has been committed
            assert sql("SELECT 1 FROM claimledger_parcels WHERE number = :n", n=number)
        return number

    writes.clear()
    with lined_up(ledger, [lambda it=it: reading(it) for it in readers.values()]) as futures:
        if is_postgres(db):  # where no thread that follows may hold on to what it read
            with prompt(db) as sql:
                holders = "SELECT pid FROM pg_locks WHERE relation = to_regclass(:table)"
                assert len(set(sql(holders, table="claimledger_entries"))) <= 2
    assert len(writes) == 2  # the transaction's, and the reads'
    replays = [ledger.replay(future.result()) for future in futures]
    assert [(it.receipt.actor, it.receipt.scopes) for it in replays] == list(readers)
    assert all(it.matches and ledger.as_of(it.receipt.id) for it in replays)
    ledger.verify()


@pytest.mark.parametrize("fault", [StorageError, KeyboardInterrupt])
def test_one_read_that_fails_fails_no_other(ledger, writes, monkeypatch, fault):
    log_receipt = receipts.log_receipt

    def failing(write, receipt):
        number = log_receipt(write, receipt)
        if receipt.body.reference == "bad":
            raise fault("no room")
        return number

    monkeypatch.setattr(receipts, "log_receipt", failing)
    references = ["one", "bad", "two", "three"]
    reads = [lambda it=it: ledger.get("K", "fee", reference=it) for it in references]
    with lined_up(ledger, reads) as futures:
        pass
    passed = {it for it, future in zip(references, futures, strict=True) if not future.exception()}
    assert isinstance(futures[1].exception(), fault)
    # An interrupt is also that of whichever thread it met.
    assert len(passed) == 3 or (fault is KeyboardInterrupt and len(passed) == 2)
    assert sorted(it.reference for it in ledger.as_of().receipts()) == sorted(passed)
    ledger.verify()


def test_a_read_in_a_transaction_goes_with_it_and_takes_no_other_along(ledger, open_ledger, writes):
    reads = [lambda: ledger.get("K", "fee", reference="outside")] * 2
    with pytest.raises(ZeroDivisionError), lined_up(ledger, reads):  # noqa: PT012
        ledger.get("K", "fee", reference="inside")
        with pytest.raises(InputError, match="would wait for"):
            open_ledger("default").get("K", "fee")
        raise ZeroDivisionError
    assert [it.reference for it in ledger.as_of().receipts()] == ["outside"] * 2


def test_a_receipt_names_a_scope_once_though_it_was_first_written_in_meanwhile(ledger, writes):
    ledger.within("a").claim("K", "fee", "$5m", source="bank")
    view = ledger.within("a", also=["b"]).as_of(receipts=True)
    with lined_up(ledger, [lambda: view.get("K", "fee")] * 2) as futures:
        ledger.within("b").claim("K", "fee", "$6m", source="bank")
    for replay in (ledger.replay(future.result().receipt) for future in futures):
        assert (replay.receipt.scopes, replay.matches) == (("a", "b"), True)


def test_a_thread_does_not_wait_behind_a_leader_that_is_stuck(memory, monkeypatch):
    monkeypatch.setattr(commits, "_FOLLOWING_SECONDS", 0)
    store, is_leading, may_go = memory._store, threading.Event(), threading.Event()
    stuck = store.acting_as("slow")
    stuck.writes = lambda: (is_leading.set(), may_go.wait(), store.writes())[-1]
    with ThreadPoolExecutor(1) as pool:
        leader = pool.submit(commits.shared_write, stuck, lambda _: "done")
        is_leading.wait()
        try:
            assert memory.get("K", "fee").receipt
        finally:
            may_go.set()
    assert leader.result() == "done"
