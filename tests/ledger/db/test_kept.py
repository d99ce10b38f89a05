"""What is kept between transactions is never stale, and what is not read back is as if it were."""

import shutil
import sqlite3
from contextlib import closing, suppress

import pytest

import claimledger
from claimledger.ledger.db import kept
from claimledger.ledger.log.positions import ends_of_writes
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.definitions import declared_trust, logged_predicate
from support.sql import TIP, prompt, queries


def cardinality(ledger, position=None):
    with ledger._store.reading(position) as prefix:
        found = logged_predicate(prefix, "p")
    return found and found.cardinality


def put_back(copy, path):
    with closing(sqlite3.connect(copy)) as old, closing(sqlite3.connect(path)) as live:
        old.backup(live)


def values(ledger):
    with ledger._store.reading() as prefix:
        return prefix.head.kept


def test_a_value_is_computed_once_until_an_entry_of_its_kinds(memory):
    runs = []
    count = kept.kept("definition")(lambda prefix: runs.append(prefix.position))

    def after(write):
        with memory._store.reading() as prefix:
            count(prefix)
        return write.position

    first = after(memory.claim("K", "p", "a", source="s"))
    after(memory.claim("K", "p", "b", source="s"))
    after(memory.retract(source="s", reason="wrong"))
    assert runs == [first, after(memory.define("p"))]


def test_another_writers_definition_counts_at_once_but_not_in_the_past(ledger, open_ledger):
    other = open_ledger("default")
    assert cardinality(ledger) is None
    early = other.define("p", cardinality="one").position
    assert cardinality(ledger) == "one"
    other.define("p", cardinality="many")
    assert [cardinality(ledger, at) for at in (None, early, 0, None)] == [
        "many",
        "one",
        None,
        "many",
    ]


def test_a_definition_that_was_rolled_back_is_not_taken_for_the_next(ledger):
    with suppress(KeyError), ledger.transaction():
        undone = ledger.define("p", cardinality="one").position
        assert cardinality(ledger) == "one"
        raise KeyError
    assert ledger.define("p", cardinality="many").position == undone
    assert cardinality(ledger) == "many"


def test_nor_is_one_that_a_restored_copy_never_had(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.define("q")
    shutil.copy(tmp_path / "a.db", tmp_path / "b.db")
    with claimledger.open(tmp_path / "b.db") as copy:
        copy.define("p", cardinality="many")
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.define("p", cardinality="one")
        assert cardinality(ledger) == "one"
        put_back(tmp_path / "b.db", tmp_path / "a.db")
        assert cardinality(ledger) == "many"


def test_each_scope_has_its_own_and_another_writers_erasure_takes_them(ledger, open_ledger):
    ana, ben = ledger.within("user/ana"), ledger.within("user/ben")

    def trust(seen_by, position=None):
        with seen_by._store.reading(position) as prefix:
            return declared_trust(prefix, "diary")

    ben.claim("K", "p", "v", source="diary", trust=3)
    then = ana.claim("K", "p", "v", source="diary", trust=9).position
    assert [trust(it, then) for it in (ana, ben, ledger)] == [9, 3, None]
    assert "user/ana" in repr(values(ledger))
    open_ledger("default").erase(scope="user/ana", reason="asked")
    assert "user/ana" not in repr(values(ledger))
    assert [trust(it, then) for it in (ana, ben)] == [None, 3]


def test_a_view_of_an_unchanged_ledger_asks_only_for_its_tip_and_the_slot(memory):
    memory.claim("K", "p", "v", source="s")
    view = memory.as_of()
    view.get("K", "p")
    tip, *rest = queries(memory, lambda: view.get("K", "p"))
    assert tip.startswith(TIP)
    assert len(rest) == 2


def test_an_old_view_has_a_new_head_once_the_last_entry_is_another(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.claim("K", "p", "v", source="s")
    shutil.copy(tmp_path / "a.db", tmp_path / "b.db")
    with claimledger.open(tmp_path / "b.db") as copy:
        end = copy.define("p", cardinality="many").position
    with claimledger.open(tmp_path / "a.db") as ledger:
        with suppress(KeyError), ledger.transaction():
            ledger.define("p", cardinality="many")
            assert cardinality(ledger, end) == "many"
            raise KeyError
        assert ledger.define("p", cardinality="one").position == end
        assert cardinality(ledger, end) == "one"
        old, live = (sqlite3.connect(tmp_path / name) for name in ("b.db", "a.db"))
        with closing(old), closing(live):
            old.backup(live)
        assert cardinality(ledger, end) == "many"
        view = ledger.as_of()
        assert not view.get("K", "p").erased
        with claimledger.open(tmp_path / "a.db") as other:
            other.erase(source="s", reason="asked")
        assert view.get("K", "p").erased


def test_they_are_bounded(memory, monkeypatch):
    monkeypatch.setattr(kept, "MOST_VALUES", 5)
    with memory._store.reading() as prefix:
        for number in range(20):
            logged_predicate(prefix, f"p{number}")
            assert 0 < len(prefix.head.kept) <= 5


def test_a_rebuild_drops_what_was_read_from_a_damaged_table(ledger, db):
    ledger.define("p", cardinality="one")
    with prompt(db) as sql:
        sql("DELETE FROM claimledger_definitions WHERE name = 'p'")
    end = ledger.position
    assert [cardinality(ledger), cardinality(ledger, end)] == [None, None]
    ledger.rebuild()
    assert [cardinality(ledger, end), cardinality(ledger)] == ["one", "one"]


@pytest.mark.parametrize("scope", [None, "user/ana"])
def test_a_write_reports_its_claims_as_they_are_read_back(scope):
    with claimledger.open(":memory:", actor="tester", importing=True) as whole:
        ledger, when = whole.within(scope) if scope else whole, {"recorded_at": "2020-01-02"}
        firm = claimledger.Entity("Dr Kelp Limited", "7")
        more = {"qualifiers": {"z": "1", "a": "2"}, "valid_from": "2019", "negated": True}
        writes = [
            ledger.claim(firm, "fee", "EUR 1,200.50", source="s", origin="user", **more, **when),
            ledger.ingest("Ana Roe lives in Cork. She met Ben.", "note", trust=7, **when),
            ledger.claim("Ana Roe", "met", "Ben", source="note", quote="met Ben", **when),
        ]
        with ledger._store.reading() as prefix:
            for write in writes:
                logged = claims_numbered(prefix, [claim.entry for claim in write.claims])
                assert logged
                assert repr(write.claims) == repr(tuple(claim.public() for claim in logged))


def test_the_ends_of_writes_are_found_when_all_have_one_time(ledger, clock):
    clock("2024-01-01T00:00:00Z")
    rows = [[{"subject": f"S{n}", "value": f"v{size}"} for n in range(size)] for size in (70, 1, 3)]
    ends = [ledger.claim_many(each, source="s", predicate="p").position for each in rows]
    with ledger._store.reading() as prefix:
        assert list(ends_of_writes(prefix, range(1, ends[-1] + 1))) == ends
        assert list(ends_of_writes(prefix, [ends[1] + 1, 2])) == [ends[0], ends[2]]


def test_a_scope_keeps_its_definitions_while_other_scopes_make_theirs(ledger, open_ledger):
    other, runs = open_ledger("default"), []
    count = kept.kept(kept.SEEN_DEFINITION)(lambda prefix: runs.append(prefix.position))
    ana = ledger.within("user/ana", also=["policies"])

    def is_read_again_after(scope, trust):
        (other.within(scope) if scope else other).claim("K", "p", "v", source="s", trust=trust)
        runs.clear()
        with ana._store.reading() as prefix:
            count(prefix)
        return bool(runs)

    other.within("policies").claim("K", "p", "v", source="s")
    ana.get("K", "p")  # whose receipt is in a joint scope
    steps = ["user/ana", "user/ben", "user/ben", "policies", "user/cy", None, "user/ana"]
    again = [is_read_again_after(scope, trust) for trust, scope in enumerate(steps, 1)]
    assert again == [True, False, False, True, False, True, True]


def test_a_scopes_definition_that_was_rolled_back_is_not_taken_for_the_next(ledger):
    ana = ledger.within("user/ana")

    def trusting(trust):
        position = ana.claim("K", "p", "v", source="diary", trust=trust).position
        with ana._store.reading() as prefix:
            return position, declared_trust(prefix, "diary")

    trusting(1)
    with suppress(KeyError), ledger.transaction():
        undone, trust = trusting(2)
        raise KeyError
    assert (trust, trusting(3)) == (2, (undone, 3))


def test_the_last_definition_of_a_section_is_found_by_its_index(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.within("user/ana").claim("K", "p", "v", source="s")
        with ledger._store.database.connected() as connection:
            driver, statements = connection.connection.dbapi_connection, []
        driver.set_trace_callback(statements.append)
        ledger.within("user/ana").as_of().get("K", "p")
        [query] = [it for it in statements if "coalesce(scope, 0)" in it]
        plan = [row[-1] for row in driver.execute(f"EXPLAIN QUERY PLAN {query}")]
    reads = [step for step in plan if "claimledger_entries" in step]
    assert reads
    assert all("_defining (<expr>=? AND <expr>=?)" in step for step in reads)


@pytest.mark.parametrize("more", [0, 30])
def test_a_view_of_a_lost_history_is_refused_and_logs_nothing(tmp_path, more):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.claim("K", "p", "kept", source="s")
        early = ledger.as_of(receipts=True)
        claimledger.backup(tmp_path / "a.db", tmp_path / "b.db")
        ledger.claim("K", "q", "lost", source="s")
        late = ledger.as_of(receipts=True)
        put_back(tmp_path / "b.db", tmp_path / "a.db")
        for number in range(more):
            ledger.claim("K", "q", number, source="s")
        position = ledger.position
        with pytest.raises(claimledger.StorageError, match="no longer has what this view saw"):
            late.get("K", "q")
        assert ledger.verify().position == position
        assert early.get("K", "p").status == "supported"


def test_no_source_is_thought_reliable_for_what_a_lost_history_had(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.define("ceo", policy="evidence")
        for source, name in (("crm", "Ann"), ("hr", "Bob")):
            ledger.claim("Acme", "ceo", name, source=source)
        claimledger.backup(tmp_path / "a.db", tmp_path / "b.db")
        for firm in ("F1", "F2", "F3"):
            for source, name in (("hr", "Cy"), ("web", "Cy"), ("crm", "Di")):
                ledger.claim(firm, "ceo", name, source=source)
        assert ledger.as_of().get("Acme", "ceo").preferred == "Bob"
        put_back(tmp_path / "b.db", tmp_path / "a.db")
        assert ledger.as_of().get("Acme", "ceo").preferred is None


def test_a_joint_scope_is_found_among_more_scopes_than_one_query_lists(memory, monkeypatch):
    monkeypatch.setattr("claimledger.ledger.db.prefix._AMONG_MOST", 2)
    for name in "abcde":
        memory.within(name).claim("K", "p", name, source="s")
    for name in "abcde":
        ledger = memory.within(name, also=list("abcde"))
        assert ledger.replay(ledger.get("K", "p").receipt).matches
