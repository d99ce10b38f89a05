"""What a call costs on PostgreSQL, and what becomes of statements that were sent together."""

import psycopg
import pytest
from sqlalchemy import make_url, select

import claimledger
from claimledger import StorageError
from claimledger.ledger.db.prepared import ask
from claimledger.ledger.db.schema import reliances
from claimledger.ledger.tables.claims import live_claim_numbers
from support.relay import relay
from support.sql import prompt


@pytest.fixture
def counter(postgres_db):
    if not make_url(postgres_db).query.get("host", "").startswith("/"):
        pytest.skip("the relay needs a server on a socket")
    with relay(f"{postgres_db}&prepare_threshold=none") as made:
        yield made


@pytest.fixture
def relayed(counter):
    with claimledger.open(counter.url) as ledger:
        ledger.define("rating", cardinality="one")
        yield ledger


@pytest.mark.parametrize("scope", [None, "user/ana"])
def test_the_everyday_calls_keep_to_their_round_trips(relayed, counter, scope):
    ledger = relayed.within(scope) if scope else relayed
    calls = [
        (6, lambda n: ledger.claim("K", "rating", f"R{n}", source="s", valid_from=f"{2000 + n}")),
        (8, lambda _: ledger.get("K", "rating")),
        (12, lambda n: ledger.remember([{"role": "user", "content": f"Bowl {n} was fun."}])),
        (15, lambda _: ledger.context("Which bowl was fun?")),
    ]
    for n in range(8):  # enough to complete nodes of the tree
        for most, call in calls:
            counter.trips = []
            call(n)
            assert n < 2 or 0 < len(counter.trips) <= most
            statements = [each.split()[0] for trip in counter.trips for each in trip]
            assert statements.count("BEGIN") == statements.count("COMMIT")


def test_a_commit_whose_answer_is_lost_is_reported_as_in_doubt(relayed, counter):
    counter.cut_at = "COMMIT"
    with pytest.raises(StorageError, match="lost during a commit"):
        relayed.claim("K", "rating", "A", source="s")
    assert relayed.claim("K", "rating", "A", source="s").duplicate


def test_a_connection_lost_between_a_read_and_its_receipt_logs_one(relayed, counter):
    before, counter.cut_at = relayed.position, "COMMIT"
    assert relayed.get("K", "rating").receipt == relayed.position == before + 1
    assert counter.cut_at is None


@pytest.mark.parametrize("table", ["entries", "rectangles"])
def test_a_row_that_is_refused_fails_its_write_with_its_own_error(postgres_db, table):
    with claimledger.open(postgres_db) as ledger, prompt(postgres_db) as sql:
        before = ledger.claim("K", "p", "A", source="s").position
        sql(f"ALTER TABLE claimledger_{table} ADD CONSTRAINT nothing CHECK (false) NOT VALID")
        with pytest.raises(StorageError, match='constraint "nothing"'):
            ledger.claim("L", "p", "B", source="s")
        with pytest.raises(StorageError, match='constraint "nothing"'), ledger.transaction():
            ledger.claim("L", "p", "B", source="s")
        assert ledger.verify().position == before


@pytest.mark.parametrize("awaited", [b"BEGIN", b"INSERT 0 1"])
def test_ctrl_c_among_the_answers_is_not_taken_for_a_lost_connection(
    postgres_db, monkeypatch, awaited
):
    real = psycopg.Pipeline._process_results

    def interrupted(pipeline, queued, results):
        if results[0].command_status == awaited:
            monkeypatch.undo()
            raise KeyboardInterrupt
        real(pipeline, queued, results)

    with claimledger.open(postgres_db) as ledger:
        monkeypatch.setattr(psycopg.Pipeline, "_process_results", interrupted)
        with pytest.raises(KeyboardInterrupt):
            ledger.define("p")
        assert ledger.define("p").position == 2


def test_any_number_of_rows_is_stored_once(ledger):
    sizes = [*range(1, 36), 149, 150]
    rows = [[(size, number) for number in range(size)] for size in sizes]
    with ledger._store.locked() as prefix:
        for each in rows:
            prefix.load(reliances, [(prefix.ledger_id, *row) for row in each])
        stored = prefix.run(select(*reliances.c["basis", "number"])).all()
    assert sorted(stored) == [row for each in rows for row in each]


def test_a_write_cannot_commit_without_a_statement_that_was_never_sent(postgres_db):
    def go_on_regardless():
        with ledger._store.write(None) as write:
            ask(write.before.connection, "SELECT %s", ["\ud800"])
            with pytest.raises(UnicodeError):
                ask(write.before.connection, "SELECT 1")()

    with claimledger.open(postgres_db) as ledger:
        with pytest.raises(StorageError):
            go_on_regardless()
        assert ledger.define("p").position == 2


def test_a_turn_takes_one_more_trip_after_another_scope_has_defined_something(relayed, counter):
    def trips(scope, n):
        counter.trips = []
        relayed.within(scope).remember([{"role": "user", "content": f"Bowl {n} was fun."}])
        return len(counter.trips)

    quiet = min(trips("user/ana", n) for n in range(5))
    busy = [(trips(f"user/{n}", n), trips("user/ana", n))[1] for n in range(5, 8)]
    assert min(busy) == quiet + 1


def test_new_claims_are_not_looked_for_by_a_scan_of_a_section_that_seems_empty(postgres_db):
    fetched = (
        "SELECT idx_tup_fetch FROM pg_stat_xact_user_tables "
        "WHERE relid = 'claimledger_claims'::regclass"
    )
    with claimledger.open(postgres_db) as ledger, prompt(postgres_db) as sql:
        for number in range(20):
            ledger.within(f"user/{number}").claim("K", "p", number, source="s")
        sql("ANALYZE claimledger_claims")
        ledger.claim_many(({"value": n} for n in range(50)), subject="L", predicate="p", source="s")
        with ledger._store.locked() as prefix:
            before = prefix.connection.exec_driver_sql(fetched).scalar()
            assert not live_claim_numbers(prefix.section(0), [n.to_bytes(16) for n in range(500)])
            assert prefix.connection.exec_driver_sql(fetched).scalar() == before
