"""What a release stored opens, verifies and replays, in every form that it can be kept in."""

import json
import shutil
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

import claimledger
from claimledger import StorageError, VerificationError, VersionError, View
from claimledger.ledger.log.bodies import shapes_in
from support import postgres
from support.sql import is_postgres, prompt, unguarded
from support.stored import INDEXED, LEDGERS, SCOPED, expected, unzipped, upgraded

RANKED = {"search", "context", "examples"}
in_every_form = pytest.mark.parametrize("folder", [INDEXED, SCOPED], ids=lambda it: it.name)


def check_matches(replays, folder):
    """A released read is recomputed, unless it was ranked by the first release's ranking."""
    for replay in replays:
        is_outgrown = folder != SCOPED and replay.receipt.operation in RANKED
        assert replay.matches is (None if is_outgrown else True)


def check(db, folder):
    wanted = expected(folder)
    with claimledger.open(db, read_only=True) as ledger:
        verified = ledger.verify(checkpoint=wanted["checkpoint"], key=wanted["key"])
        assert verified.root == wanted["root"]
        assert ledger.as_of().digest() == wanted["digest"]
        replays = [ledger.replay(result["receipt"]) for result in wanted["results"]]
    assert json.dumps([replay.result for replay in replays]) == json.dumps(wanted["results"])
    check_matches(replays, folder)


def check_growth(db, folder):
    """A scope is added, and enough to merge the stored segments of the index with new ones."""
    wanted = expected(folder)
    with claimledger.open(db) as ledger:
        ledger.ingest(f"{'tide ' * 100} yesterday\n\n" * 128, "tides", time="2025-01-01")
        ana, shared = ledger.within("user/ana"), ledger.as_of().conflicts()
        assert ana.as_of().conflicts().items == shared.items
        ana.remember("I live in Ulm.", user="Ysolde Marr")
        assert ana.require("Ysolde Marr", "residence") == "Ulm"
        assert ledger.within("user/bob").get("Ysolde Marr", "residence").status == "unknown"
        if folder != SCOPED:  # whose receipts are not shared
            check_matches([ana.replay(result["receipt"]) for result in wanted["results"]], folder)
        ledger.verify()
        ledger.erase(scope="user/ana", reason="a test")
        ledger.erase(source="tides", reason="a test")
        position = ledger.verify(checkpoint=wanted["checkpoint"], key=wanted["key"]).checkpoint
        assert ledger.as_of(position).digest() == wanted["digest"]


@pytest.mark.parametrize("folder", sorted(LEDGERS.glob("format-*")), ids=lambda it: it.name)
def test_a_file(folder, tmp_path):
    path = upgraded(folder, tmp_path)
    check(path, folder)
    check_growth(path, folder)


@in_every_form
def test_a_postgres_dump(postgres_server, folder):
    with postgres.database(postgres_server) as url:
        postgres.load(url, unzipped(folder / "postgres.sql.gz"))
        claimledger.upgrade(url)
        check(url, folder)
        check_growth(url, folder)


@in_every_form
def test_an_export(db, tmp_path, folder):
    (export := tmp_path / "export.jsonl").write_bytes(unzipped(folder / "export.jsonl.gz"))
    claimledger.restore(export, db)
    check(db, folder)


def test_a_file_that_went_by_its_machines_unicode_and_zone_data(tmp_path):
    wanted = expected(LEDGERS / "drifted")
    with claimledger.open(upgraded(LEDGERS / "drifted", tmp_path)) as ledger:
        assert ledger.verify().root == wanted["root"]
        replays = [ledger.replay(result["receipt"]) for result in wanted["results"]]
        assert ledger.get("Li \U00031350. \U0001e030", "residence").status == "supported"
    assert [replay.result for replay in replays] == wanted["results"]
    assert False not in [replay.matches for replay in replays]


def test_an_upgrade_that_is_cut_short_is_finished_by_the_next(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(
            "claimledger.ledger.verify.tables.rebuild", Mock(side_effect=KeyboardInterrupt)
        )
        upgraded(LEDGERS / "drifted", tmp_path)
    assert claimledger.upgrade(tmp_path / "ledger.db")
    with claimledger.open(tmp_path / "ledger.db") as ledger:
        ledger.verify()


def test_a_damaged_ledger_is_upgraded_so_that_verify_can_name_its_fault(tmp_path):
    path = str(shutil.copy(INDEXED / "ledger.db", tmp_path))
    with unguarded(path) as sql:
        sql("UPDATE claimledger_entries SET body = 'spoilt' WHERE number = 4")
    with pytest.raises(StorageError, match=r"entry 4 cannot be read.*run `verify`"):
        claimledger.upgrade(path)
    with claimledger.open(path) as ledger, pytest.raises(VerificationError, match="entry 4 "):
        ledger.verify()


def test_other_zone_data_does_not_excuse_a_receipt_that_now_shows_other_claims(tmp_path):
    path, [of_get, *_] = (
        upgraded(LEDGERS / "drifted", tmp_path),
        expected(LEDGERS / "drifted")["results"],
    )
    with prompt(path) as sql:
        sql("DELETE FROM claimledger_claims WHERE value_key = 'bern'")
    with claimledger.open(path) as ledger:
        assert ledger.replay(of_get["receipt"]).matches is False


def test_upgrading_keeps_an_analysts_own_view_and_any_sign_of_tampering(db, request):
    with ExitStack() as stack:
        if is_postgres(db):
            db = stack.enter_context(postgres.database(request.getfixturevalue("postgres_server")))
            postgres.load(db, unzipped(INDEXED / "postgres.sql.gz"))
        else:
            shutil.copy(INDEXED / "ledger.db", db)
        sql = stack.enter_context(prompt(db))
        sql("CREATE VIEW chiefs AS SELECT value FROM claimledger_facts WHERE predicate = 'ceo'")
        sql("UPDATE claimledger_rectangles SET status = 'supported'")
        with pytest.raises(VersionError, match="run `claimledger upgrade`"):
            claimledger.open(db)
        assert [claimledger.upgrade(db), claimledger.upgrade(db)] == [True, False]
        assert ("Dana Royle",) in sql("SELECT value FROM chiefs")
        with pytest.raises(VerificationError, match="claimledger_rectangles"):
            stack.enter_context(claimledger.open(db)).verify()


@in_every_form
def test_a_bundle(folder):
    wanted = expected(folder)
    bundle = claimledger.verify_bundle(folder / "bundle.json", wanted["key"])
    assert (bundle.result, bundle.actions) == (wanted["results"][0], ("wrote to her",))


def test_a_bundle_of_quotes():
    bundle = claimledger.verify_bundle(SCOPED / "quotes.json", expected(SCOPED)["key"])
    assert bundle.reference == "case-2"


def test_the_scoped_ledger_has_every_kind_of_entry_and_a_receipt_of_every_read(tmp_path):
    path = upgraded(SCOPED, tmp_path)
    with prompt(path) as sql:
        assert {kind for (kind,) in sql("SELECT kind FROM claimledger_entries")} == {*shapes_in(2)}
        assert sql("SELECT 1 FROM claimledger_parcels LIMIT 1")
    with claimledger.open(path) as ledger:
        assert len({receipt.operation for receipt in ledger.as_of().receipts()}) == 31
        assert list(ledger.scopes()) == ["policies", "user/una"]


def test_the_indexed_ledger_has_packed_segments_and_a_receipt_of_every_released_read(tmp_path):
    path = upgraded(INDEXED, tmp_path)
    with prompt(path) as sql:
        assert sql("SELECT count(*) FROM claimledger_blocks") == [(6,)]
    with claimledger.open(path) as ledger:
        logged = {receipt.operation for receipt in ledger.as_of().receipts()}
    assert len(logged) == 26
    assert all(callable(getattr(View, operation)) for operation in logged)


@pytest.mark.parametrize("folder", [LEDGERS / "format-1", INDEXED], ids=lambda it: it.name)
def test_reading_a_released_ledger_again_changes_nothing_of_its_past(folder, tmp_path):
    wanted = expected(folder)
    with claimledger.open(upgraded(folder, tmp_path)) as ledger:
        past = ledger.as_of()
        ledger.claim("Tarn Ltd", "cfo", "Ivo Marsh", source="crm")
        assert ledger.reextract().refused == ()
        assert ledger.reextract().changed == ()
        ledger.verify(checkpoint=wanted["checkpoint"], key=wanted["key"])
        assert past.digest() == wanted["digest"]
        assert ledger.as_of().rules().items == past.rules().items
        before, after = (view.conflicts() for view in (past, ledger.as_of()))
        assert [(it.id, it.status) for it in after] == [(it.id, it.status) for it in before]
        replays = [ledger.replay(result["receipt"]) for result in wanted["results"]]
    assert [replay.result for replay in replays] == wanted["results"]
    check_matches(replays, folder)
