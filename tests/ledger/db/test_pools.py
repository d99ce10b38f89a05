"""The ledgers that a process has open in one database share its connections."""

import gc
import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import make_url

import claimledger
from claimledger import InputError
from claimledger.ledger.db import schema, sqlite_handles
from support.sql import is_postgres, prompt


@pytest.fixture
def counted(db):
    """A location of `db`, and a function that counts this process's connections to it."""
    if not is_postgres(db):
        return db, lambda: sum(it.path == Path(db).resolve() for it in sqlite_handles._open)
    url = make_url(db).update_query_dict({"application_name": "pooled"})

    def count():
        with prompt(db) as sql:
            sql("SELECT pg_sleep(0.1)")  # a server ends a session a moment after its client
            return len(sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'pooled'"))

    return url.render_as_string(hide_password=False), count


def quotes(ledger):
    return [it.citation.quote for it in ledger.as_of().search("kelp").items]


def test_many_ledgers_need_one_connection_which_goes_with_the_last(counted):
    location, count = counted
    *others, last = (claimledger.open(location, f"tenant-{n % 3}") for n in range(120))
    assert count() == 1
    for each in others:
        each.close()
        each.close()
    with pytest.raises(InputError, match="closed"):
        others[0].ingest("Kelp is green.", "a")
    last.ingest("Kelp is brown.", "a")
    assert (quotes(last), count()) == (["Kelp is brown."], 1)
    last.close()
    assert count() == 0


def test_one_that_is_dropped_unclosed_does_not_keep_the_pool(counted):
    location, count = counted
    with claimledger.open(location, "kept"):
        claimledger.open(location, "dropped")
        gc.collect()
    assert count() == 0


def test_a_reader_stays_read_only_beside_a_writer(open_ledger):
    writer = open_ledger("one")
    with pytest.raises(InputError, match="read-only"):
        open_ledger("one", read_only=True).ingest("Kelp.", "a")
    assert writer.ingest("Kelp.", "a").position


def test_threads_open_write_and_close_at_once(counted):
    location, count = counted
    claimledger.open(location).close()

    def visit(n):
        with claimledger.open(location, f"tenant-{n}") as ledger:
            ledger.claim("K", "size", n, source="survey")
            return ledger.as_of().get("K", "size").values[0].value

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(visit, range(12))) == list(map(str, range(12)))
    assert count() == 0


def test_each_database_in_memory_is_its_own(memory):
    memory.ingest("Kelp.", "a")
    with claimledger.open(":memory:") as other:
        assert other.position == 0


@pytest.mark.parametrize("is_replaced", [False, True], ids=["deleted", "replaced"])
def test_a_path_that_is_opened_again_gives_the_file_that_is_there_now(tmp_path, is_replaced):
    with claimledger.open(tmp_path / "other.db") as other:
        other.ingest("Kelp is red.", "a")
    (folder := tmp_path / "live").mkdir()
    with claimledger.open(folder / "a.db") as old:
        old.ingest("Kelp is green.", "a")
        assert quotes(old)
        shutil.rmtree(folder)
        folder.mkdir()
        if is_replaced:
            (tmp_path / "other.db").rename(folder / "a.db")
        with claimledger.open(folder / "a.db") as new:
            assert quotes(new) == ["Kelp is red."] * is_replaced


def test_tables_that_are_made_again_are_not_read_from_a_cache(postgres_db):
    with claimledger.open(postgres_db) as old:
        old.ingest("Kelp is green.", "a")
        assert quotes(old)
        with prompt(postgres_db) as sql:
            sql(f"DROP TABLE {', '.join([*schema.metadata.tables, schema.VERSION_TABLE])} CASCADE")
        with claimledger.open(postgres_db) as new:
            new.ingest("Kelp is red and grows fast.", "a")
            assert quotes(new) == ["Kelp is red and grows fast."]


def write_and_close(db, inherited):
    with claimledger.open(db, "child") as ledger:
        ledger.ingest("Kelp is red.", "a")
    inherited.close()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_leaves_its_parents_connections_alone(db, ledger):
    ledger.ingest("Kelp is green.", "a")
    child = multiprocessing.get_context("fork").Process(target=write_and_close, args=(db, ledger))
    child.start()
    child.join()
    with claimledger.open(db, "child") as theirs:
        assert (child.exitcode, quotes(theirs)) == (0, ["Kelp is red."])
    assert quotes(ledger) == ["Kelp is green."]
