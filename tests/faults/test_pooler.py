"""Behind PgBouncer in transaction mode, no two transactions are sure to share a session."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url

import claimledger
from claimledger import InputError
from support import postgres


@pytest.fixture
def pooled(own_server):
    with postgres.database(own_server.url) as direct, postgres.pooler(own_server) as url:
        yield make_url(url).set(database=make_url(direct).database).render_as_string()


@pytest.mark.parametrize("option", ["", "&prepare_threshold=None"])
def test_six_clients_share_three_sessions(pooled, option):
    def work(client):
        with claimledger.open(pooled + option, f"ledger-{client % 2}") as ledger:
            for turn in range(8):
                with ledger.transaction():
                    ledger.claim(f"S{client}", "p", f"v{turn}", source="s")
                assert len(ledger.get(f"S{client}", "p").values) == turn + 1
            ledger.ingest(f"{'tide ' * 100}\n\n" * 40, f"tides-{client}")
            assert ledger.replay(ledger.search("tide").receipt).matches

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    with claimledger.open(pooled + option, "ledger-0") as ledger:
        assert ledger.erase(source="tides-0", reason="asked").position == ledger.verify().position


@pytest.mark.parametrize(
    ("option", "prepares"),
    [("", True), ("&prepare_threshold=2", True), ("&prepare_threshold=none", False)],
)
def test_with_no_pooler_statements_are_prepared_unless_the_url_says(postgres_db, option, prepares):
    with claimledger.open(postgres_db + option) as ledger:
        for turn in range(8):
            ledger.claim("K", "p", f"v{turn}", source="s")
        with ledger._store.locked() as prefix:
            listed = prefix.connection.exec_driver_sql("SELECT 1 FROM pg_prepared_statements")
            assert bool(listed.all()) is prepares


@pytest.mark.parametrize("option", ["prepare_threshold=often", "autocommit=false", "row_factory=x"])
def test_an_option_that_the_driver_would_misread_is_refused(postgres_db, option):
    with pytest.raises(InputError, match=option.partition("=")[0]):
        claimledger.open(f"{postgres_db}&{option}")
