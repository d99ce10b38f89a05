"""Writers that share a ledger take turns. On PostgreSQL, those of different ledgers do not."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import claimledger
from claimledger import StorageError
from claimledger.ledger.log.bodies.records import ErasureBody
from support import postgres
from support.faults import crowds
from support.faults.children import Child


@pytest.mark.parametrize("crowd", [crowds.processes, crowds.threads])
def test_eight_writers_leave_no_gap_and_readers_see_a_past_that_stays(crowd, db):
    assert crowd(db, writers=8, turns=2)["writes"] == 16


def test_a_ledger_that_is_being_written_holds_up_no_other(postgres_db):
    impatient = postgres.with_setting(postgres_db, "lock_timeout", "100ms")
    with claimledger.open(impatient, "busy") as busy, busy._store.write(None) as unfinished:
        unfinished.append(ErasureBody(), "never committed")
        unfinished.finish()
        with claimledger.open(impatient, "new") as other:
            other.ingest("Ana Roe lives in Cork.", "note")
            other.claim_many([{"subject": "K", "predicate": "p", "value": "v"}], source="s")
            assert other.erase(source="note", reason="asked").sources == ("note",)
            assert other.rebuild() == other.verify()
        with claimledger.open(impatient, "busy") as same, ThreadPoolExecutor(1) as thread:
            assert same.verify().position == 0
            with pytest.raises(StorageError, match="another writer kept its lock"):
                thread.submit(same.define, "p").result()


def test_ledgers_in_different_schemas_have_different_locks(postgres_server, postgres_db):
    with postgres.schema(postgres_server) as elsewhere:
        impatient = postgres.with_setting(elsewhere, "lock_timeout", "100ms")
        with (
            claimledger.open(postgres_db) as busy,
            busy._store.locked(),
            claimledger.open(impatient) as other,
        ):
            assert other.define("p").position == 2


def test_a_ledger_that_was_open_at_a_fork_serves_both_processes(ledger):
    def write(tell, name="child"):
        for number in range(5):
            ledger.claim(name, "p", f"v{number}", source="s")

    ledger.define("p")
    child = Child(write)
    write(None, "parent")
    child.finish()
    ledger.verify()
    assert len(ledger.as_of().log(kind="claim")) == 10
