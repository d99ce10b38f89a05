"""An erasure reaches a logical replica, whose guards let it through and nothing else."""

import pytest
from sqlalchemy.exc import DBAPIError

import claimledger
from support import postgres
from support.faults.children import until
from support.sql import prompt


def test_an_erasure_is_replicated_and_so_is_what_follows(own_server):
    with (
        postgres.server(postgres.needed_binaries(), wal_level="logical") as publisher,
        claimledger.open(publisher.url) as ledger,
        postgres.database(own_server.url) as copy,
        prompt(publisher.url) as there,
        prompt(copy) as here,
    ):

        def catch_up():
            count = "SELECT count(*) FROM claimledger_entries"
            until(lambda: here(count) == there(count))

        ledger.ingest("Ana Roe lives in Cork.", "form")
        ledger.get("Ana Roe", "residence")
        postgres.load(copy, postgres.dump_schema(publisher.url))
        there("CREATE PUBLICATION memory FOR ALL TABLES")
        here(f"CREATE SUBSCRIPTION memory CONNECTION '{publisher.url}' PUBLICATION memory")
        try:
            until(lambda: not here("SELECT 1 FROM pg_subscription_rel WHERE srsubstate <> 'r'"))
            ledger.erase(entity="Ana Roe", reason="asked")
            ledger.claim("K", "ceo", "Ada", source="registry")
            catch_up()
        finally:
            here("DROP SUBSCRIPTION memory")
        for table, column in [("entries", "body"), ("parts", "text")]:
            assert here(f"SELECT 1 FROM claimledger_{table} WHERE {column} LIKE '%Ana%'") == []
        with claimledger.open(copy, read_only=True) as replica:
            assert replica.verify() == ledger.verify()
        with pytest.raises(DBAPIError, match="append-only"):
            here("UPDATE claimledger_entries SET body = NULL, salt = NULL")
