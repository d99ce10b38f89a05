"""Every statement stays within one ledger's key, so a ledger can live on a shard of its own."""

import re
import sqlite3
from collections import Counter
from contextlib import suppress

import pytest

import claimledger
from claimledger.ledger.db import schema, sqlite
from support.embedder import SubjectEmbedder

TABLES = "|".join(table for table in schema.metadata.tables if table != schema.ledgers.name)
READ = re.compile(rf"(?:FROM|JOIN|UPDATE|,) ({TABLES})\b(?!\.)(?: AS (\w+))?")
INSERT = re.compile(rf"INSERT (?:OR FAIL )?INTO ({TABLES}) \(ledger_id,[^)]*\) VALUES \((\d+),")


def strays(statement, ledger_id):
    """The tables that a statement reads or changes more often than it confines them to a ledger."""
    if found := INSERT.match(statement):
        return [] if int(found[2]) == ledger_id else [found[1]]
    uses = Counter(alias or table for table, alias in READ.findall(statement))
    confined = Counter(re.findall(rf"(\w+)\.ledger_id(?: [+-] 0)? = {ledger_id}\b", statement))
    return list(uses - confined)


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT 1 FROM claimledger_claims WHERE claimledger_claims.number = 2",
        "DELETE FROM claimledger_nodes WHERE claimledger_nodes.ledger_id = 1",
        "SELECT 1 FROM claimledger_claims JOIN claimledger_entries AS e ON e.ledger_id = 2",
        "INSERT INTO claimledger_holds (ledger_id, number) VALUES (1, 2)",
    ],
)
def test_a_statement_that_strays_is_noticed(statement):
    assert strays(statement, 2)


def use_everything(ledger, folder):
    ledger.ingest("I live in Cork. I work at Norvane.", "a", speaker="Ana Roe", time="2020-01-01")
    ledger.ingest(f"{'tide ' * 100}\n\n" * 130, "long", trust=60)
    ledger.define("ceo", policy="evidence")
    terms = [{"value": f"V{year}", "valid_from": str(year)} for year in range(1400, 2000)]
    ledger.claim_many(terms, subject="Norvane", predicate="ceo", source="registry")
    ledger.claim("Norvane", "ceo", "Ada", source="call", valid_from="1999")
    for predicate in ("owned_by", "residence"):
        ledger.claim("Ana Roe", predicate, "Oslo", source="rumour")
    ledger.link("Ada", "V1400", reason="a spelling")
    ruling = ledger.decide(ledger.as_of().conflicts("Ana Roe")[0], "Oslo", reason="seen").ruling
    ledger.revoke(ruling, reason="too hasty")
    ledger.embed(SubjectEmbedder())
    receipt = ledger.search("where does Ana Roe live?", reference="case").receipt
    ledger.record("wrote", receipts=[receipt])
    ledger.retract(source="call", reason="wrong")
    view = ledger.as_of()
    view.get("Ana Roe", "residence", policy="evidence", infer=True)
    view.why("Ana Roe", "residence"), view.history("Ana Roe"), view.diff(0, "Ana Roe")
    view.show("Ana Roe"), view.path("Cork", "Norvane"), view.context("Ana Roe's home")
    for read in "facts conflicts entities duplicates log receipts holds digest stats gaps".split():
        getattr(view, read)()
    view.conflicts(closed=True), view.overview(), view.sources(), view.rules()
    ledger.as_of(view.known_at), ledger.replay(receipt), ledger.prove(entry=3)
    ledger.erase(source="rumour", reason="libel")
    ledger.hold(reason="audit")
    with suppress(claimledger.ErasureBlockedError):
        ledger.erase(entity="Ana Roe", reason="asked")
    ledger.export(folder / "export.jsonl"), ledger.rebuild(), ledger.verify()


def test_every_statement_stays_within_one_ledgers_key(tmp_path, monkeypatch):
    statements, real = set(), sqlite.open_handle

    def traced(*given) -> sqlite3.Connection:
        handle = real(*given)
        handle.set_trace_callback(statements.add)
        return handle

    claimledger.open(tmp_path / "a.db", "first").close()
    monkeypatch.setattr(sqlite, "open_handle", traced)
    with claimledger.open(tmp_path / "a.db", "second") as ledger:
        use_everything(ledger, tmp_path)
    # `verify` and `rebuild` also look for the rows of no ledger, which reads only the keys.
    statements = {each for each in statements if "WITH RECURSIVE used (id)" not in each}
    assert {each[:400]: found for each in statements if (found := strays(each, 2))} == {}
    read = {table for each in statements for table, _ in READ.findall(each)}
    assert read == set(TABLES.split("|"))


def test_every_key_and_index_has_the_ledgers_id():
    for table in schema.metadata.tables.values():
        assert table.primary_key.columns[0].name == "ledger_id"
        for index in table.indexes:
            assert schema.INDEXED_LEDGER in map(str, index.expressions)
