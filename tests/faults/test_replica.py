"""An audit can run on a streaming replica, which no command of ours can write to."""

import pytest
from sqlalchemy import make_url

import claimledger
from claimledger import InputError, StorageError
from support import postgres
from support.faults.children import command, until
from support.faults.workload import PEOPLE, notes
from support.sql import prompt


@pytest.fixture(scope="module")
def replica_server(own_server):
    binaries, at_once = postgres.needed_binaries(), {"max_standby_streaming_delay": "0"}
    with postgres.server(binaries, following=own_server, **at_once) as server:
        yield server


@pytest.fixture
def replica_db(own_db, replica_server):
    url = make_url(own_db).update_query_dict(make_url(replica_server.url).query)
    return url.render_as_string()


@pytest.fixture
def catch_up(own_server, replica_server):
    def wait():
        with prompt(own_server.url) as primary, prompt(replica_server.url) as replica:
            [(written,)] = primary("SELECT CAST(pg_current_wal_flush_lsn() AS text)")
            has_it = "SELECT pg_last_wal_replay_lsn() >= CAST(:written AS pg_lsn)"
            until(lambda: replica(has_it, written=written) == [(True,)])

    return wait


@pytest.fixture
def ledgers(own_db, replica_db, catch_up):
    with claimledger.open(own_db) as primary:
        for note in notes(6):
            primary.ingest(note["text"], note["id"], time=note["time"])
        catch_up()
        with claimledger.open(replica_db) as replica:
            yield primary, replica


def everything(view):
    return [
        view.digest(),
        view.get(PEOPLE[0], "residence"),
        view.facts(),
        view.history(PEOPLE[0]),
        view.conflicts(),
        view.search(f"where does {PEOPLE[1]} live?"),
        view.query("?firm ceo ?who", infer=True),
        view.path(PEOPLE[5], "Kelp1 Ltd"),
        view.overview(),
        view.log(limit=None),
    ]


def test_views_replays_and_proofs_are_the_same_there(ledgers, replica_db, catch_up, tmp_path):
    primary, replica = ledgers
    early = primary.position
    receipt = primary.search("Kelp1").receipt
    primary.retract(source="note-0", reason="wrong")
    primary.erase(source="note-3", reason="asked")
    catch_up()
    for position in (early, primary.position):
        assert everything(replica.as_of(position)) == everything(primary.as_of(position))
    assert replica.replay(receipt) == primary.replay(receipt)
    public = claimledger.keygen(tmp_path / "key", "bank")
    checkpoint = primary.checkpoint(tmp_path / "key")
    verified = replica.verify(checkpoint=checkpoint, key=public)
    assert verified == primary.verify(checkpoint=checkpoint, key=public)
    assert replica.export(tmp_path / "log.jsonl").root == verified.root
    assert verified.root in command(replica_db, "verify").output


def test_a_write_or_a_receipt_is_sent_to_the_primary(ledgers, replica_db):
    _, replica = ledgers
    with pytest.raises(StorageError, match="this is a replica"):
        replica.as_of(receipts=True).get(PEOPLE[0], "residence")
    command(replica_db, "define", "p").check_fault("write to the primary")


def test_one_that_lags_has_an_earlier_prefix_and_refuses_a_later(ledgers, replica_db, catch_up):
    primary, replica = ledgers
    before = primary.verify()
    with prompt(replica_db) as sql:
        sql("SELECT pg_wal_replay_pause()")
        until(lambda: sql("SELECT pg_get_wal_replay_pause_state()") == [("paused",)])
        try:
            later = primary.claim("K", "p", "v", source="s").position
            assert replica.verify() == before
            with pytest.raises(InputError, match=str(later)):
                replica.as_of(later)
        finally:
            sql("SELECT pg_wal_replay_resume()")
    catch_up()
    assert replica.as_of(later).get("K", "p").status == "supported"


def test_a_read_that_replication_cancels_says_so_and_can_be_retried(ledgers, own_db, catch_up):
    primary, replica = ledgers

    def read_during_a_vacuum():
        with replica._store.reading() as prefix:
            primary.rebuild()
            with prompt(own_db) as sql:
                sql("VACUUM claimledger_claims")
            primary.define("p")  # which flushes the vacuum's WAL too
            catch_up()
            prefix.connection.exec_driver_sql("SELECT 1")

    with pytest.raises(StorageError, match="try again"):
        read_during_a_vacuum()
    assert replica.verify() == primary.verify()
