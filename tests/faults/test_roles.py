"""Each duty lets a PostgreSQL role do its work, and nothing of the next duty's."""

import uuid

import pytest
from sqlalchemy import make_url
from sqlalchemy.exc import DBAPIError

import claimledger
from claimledger import InputError, NotFoundError, StorageError
from support.faults import operations
from support.faults.children import command
from support.packs import GRANT, pack
from support.sql import prompt

NO_DUTY = "a role with that duty"


@pytest.fixture
def login(own_db):
    """Makes a role, and returns its name and its URL."""

    def make(duty=None, name=""):
        name += uuid.uuid4().hex
        with prompt(own_db) as sql:
            sql('CREATE ROLE "{}" LOGIN'.format(name.replace('"', '""')))
        if duty:
            claimledger.grant(own_db, duty, name)
        return name, make_url(own_db).set(username=name).render_as_string()

    return make


@pytest.fixture
def owner(own_db):
    with claimledger.open(own_db) as ledger:
        ledger.ingest("Ana Roe lives in Cork.", "note")
        yield ledger


def test_an_auditor_reads_verifies_and_exports_but_cannot_write(owner, login, tmp_path):
    receipt, (_, url) = owner.search("Ana Roe").receipt, login("auditor")
    with claimledger.open(url) as auditor:
        assert auditor.verify() == owner.verify() == auditor.export(tmp_path / "log.jsonl")
        assert auditor.as_of().search("Cork").items
        assert auditor.replay(receipt).matches
        assert auditor.preview_erasure(source="note").sources == ("note",)
        with pytest.raises(StorageError, match=NO_DUTY):
            auditor.define("p")
    with pytest.raises(StorageError, match=NO_DUTY):
        claimledger.open(url, "another")
    with prompt(url) as sql:
        assert sql("SELECT count(*) FROM claimledger_facts") == [(1,)]


def test_a_writer_makes_every_kind_of_write_but_an_erasure(owner, login):
    _, url = login("writer")
    with claimledger.open(url) as writer:
        writer.define("ceo", cardinality="one")
        writer.adopt_rules(pack())
        assert writer.ingest(GRANT, "letter").claims
        rows = [{"subject": f"K{n // 2}", "predicate": "ceo", "value": f"V{n}"} for n in range(300)]
        writer.claim_many(rows, source="registry")
        writer.decide(writer.as_of().conflicts("K0")[0], "V0", reason="checked")
        writer.link("K1", "K2", reason="renamed")
        writer.retract(source="letter", reason="wrong")
        writer.record("approved", receipts=[writer.search("K3").receipt])
        writer.release(writer.hold(reason="inquiry").position, reason="over")
        before = writer.verify()
        for refused in (lambda: writer.erase(source="note", reason="asked"), writer.rebuild):
            with pytest.raises(StorageError, match=NO_DUTY):
                refused()
    assert owner.verify() == before
    with claimledger.open(url, "another") as another:
        assert another.define("p").position == 2


def test_an_eraser_erases_and_rebuilds(owner, login):
    with claimledger.open(login("eraser")[1]) as eraser:
        eraser.search("Ana Roe")
        eraser.within("user/1").remember("I live in Oslo.", user="Ana Roe", thread="chat")
        assert eraser.erase(scope="user/1", reason="asked").sources == ("chat#1",)
        owner.verify()
        assert eraser.erase(entity="Ana Roe", reason="asked").sources == ("note",)
        assert eraser.rebuild() == owner.verify()
    assert not owner.as_of().search("Cork").items


@pytest.mark.parametrize("duty", ["auditor", "writer", "eraser"])
def test_no_duty_can_change_the_log_or_its_guards(duty, owner, login):
    with prompt(login(duty)[1]) as sql:
        for statement in [
            "DELETE FROM claimledger_entries",
            "TRUNCATE claimledger_parts",
            "UPDATE claimledger_entries SET recorded_at = 0",
            "UPDATE claimledger_entries SET body = NULL, salt = NULL",
            "UPDATE claimledger_version SET version_num = '9'",
            "ALTER TABLE claimledger_entries DISABLE TRIGGER ALL",
            "DROP FUNCTION claimledger_refuse CASCADE",
            "DROP TABLE claimledger_claims",
        ]:
            with pytest.raises(DBAPIError, match=r"permission denied|must be owner|append-only"):
                sql(statement)
    owner.verify()


def test_a_new_duty_replaces_the_old_whatever_the_role_is_called(owner, own_db, login):
    name, url = login("eraser", name='Odd "%s"; name ')
    assert command(own_db, "grant", "auditor", name).code == 0
    assert command(url, "verify").code == 0
    command(url, "define", "p").check_fault(NO_DUTY)


def test_a_role_with_no_duty_is_told_so(owner, login):
    _, url = login()
    with pytest.raises(NotFoundError, match="that its role has a duty"):
        claimledger.open(url, read_only=True)
    with pytest.raises(StorageError, match=NO_DUTY):
        claimledger.open(url)


def test_duties_outlast_an_upgrade_that_remakes_a_table(owner, own_db, login, tmp_path):
    upgrade, (_, url) = operations.Upgrade(tmp_path, 1), login("writer")
    with upgrade.next_version():
        with pytest.raises(StorageError, match="owner"):
            claimledger.upgrade(url)
        assert claimledger.upgrade(own_db)
        with claimledger.open(url) as writer:
            writer.hold(reason="inquiry")
            assert len(writer.as_of().holds()) == 1


def test_what_cannot_be_granted_is_refused(owner, own_db, login, tmp_path):
    (name, url), file = login("eraser"), tmp_path / "a.db"
    claimledger.open(file).close()
    for db, duty, role, error, message in [
        (own_db, "writer", "nobody", NotFoundError, "no role 'nobody'"),
        (own_db, "admin", name, InputError, "auditor, writer, eraser"),
        (own_db, "auditor", "tester", InputError, "an owner or a superuser"),
        (url, "eraser", name, InputError, "only the tables' owner"),
        (file, "writer", name, InputError, "has no roles"),
    ]:
        with pytest.raises(error, match=message):
            claimledger.grant(db, duty, role)
