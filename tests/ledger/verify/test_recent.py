"""`verify(since=)`: what it catches, what it says that it does not, and what it reads."""

import shutil

import pytest
from sqlalchemy import Engine, event

import claimledger
from claimledger import InputError, VerificationError
from support import verifier
from support.sql import prompt, unguarded


@pytest.fixture
def keys(tmp_path):
    return tmp_path / "key", claimledger.keygen(tmp_path / "key", "bank")


def fill(ledger, count, label):
    rows = [{"subject": "K", "predicate": f"{label}_{it}", "value": "Ben"} for it in range(count)]
    ledger.claim_many(rows, source="registry")


def test_it_agrees_with_a_full_verify_from_every_checkpoint(open_ledger, keys):
    ledger = open_ledger(zone="Asia/Tokyo", importing=True)
    ana, lev = ledger.within("ana"), ledger.within("lev")
    both = ledger.within("ana", also=["lev"])
    then, notes = {"recorded_at": "2020-01-01"}, [ledger.checkpoint(keys[0])]
    for step in [
        lambda: ledger.claim("K", "ceo", "Ada", source="registry", **then),
        lambda: ledger.claim("K", "ceo", "Ben", source="registry", **then),
        ledger.seal,
        lambda: ledger.ingest("Ana Roe moved to Cork.\n\nLev Marsh moved to Oslo.", "form"),
        lambda: ana.claim("K", "fee", "$5", source="chat"),
        lambda: lev.claim("K", "fee", "$6", source="chat"),
        lambda: both.get("K", "fee"),
        lambda: ana.claim("K", "fee", "$7", source="chat"),
        lambda: both.get("K", "fee"),
        lambda: fill(ledger, 20, "a"),
        lambda: ledger.erase(entity="Lev Marsh", redact=True, reason="request"),
        lambda: ledger.erase(scope="lev", reason="request"),
        lambda: lev.claim("K", "fee", "$8", source="chat"),
        lambda: ledger.get("Ana Roe", "residence"),
    ]:
        step()
        notes.append(ledger.checkpoint(keys[0]))
    whole = ledger.verify()
    for note in notes:
        result, size = ledger.verify(since=note, key=keys[1]), int(note.split()[1])
        assert (result.position, result.root) == (whole.position, whole.root)
        assert (result.since, result.checkpoint) == (size, size)
    assert f"the first {whole.position} entries" in result.unchecked[0]
    assert "the tables that reads use" in result.unchecked[1]
    assert (
        ledger.verify(since=notes[3], checkpoint=notes[-1], key=keys[1]).checkpoint
        == whole.position
    )
    with pytest.raises(InputError, match="other way round"):
        ledger.verify(since=notes[-1], checkpoint=notes[3], key=keys[1])
    with pytest.raises(InputError, match="give both"):
        ledger.verify(since=notes[-1])


ENTRIES, NODES = "claimledger_entries", "claimledger_nodes"
# The checkpoint is at 37, in a log of 72. Entry 1 is the actor, and 2 the source that all cite.
ATTACKS = {
    "a new entry": (
        f"UPDATE {ENTRIES} SET body = replace(body, 'Ben', 'Mal') WHERE number = 50",
        "entry 50 has a body",
    ),
    "a gap": (f"DELETE FROM {ENTRIES} WHERE number = 38", "entry 38 is missing"),
    "a blank": (f"UPDATE {ENTRIES} SET body = NULL, salt = NULL WHERE number = 60", "no erasure"),
    "cut short": (f"DELETE FROM {ENTRIES} WHERE number > 36", "cut short"),
    "the source": (
        f"UPDATE {ENTRIES} SET body = replace(body, 'reg', 'x') WHERE number = 2",
        "entry 2, or",
    ),
    "the actor": (
        lambda sql: verifier.forge(sql, 1, {"body": ("tester", "other")}),
        "not this ledger",
    ),
    "a reforged source": (
        lambda sql: verifier.forge(sql, 2, {"body": ("reg", "x")}),
        "entry 1, or",
    ),
    "an old leaf": (lambda sql: verifier.forge(sql, 35, {"body": ("Ben", "Mal")}), "rewritten"),
    "a new leaf": (
        lambda sql: verifier.forge(sql, 50, {"body": ("Ben", "Mal")}),
        "table claimledger_nodes",
    ),
    "the last old time": (
        f"UPDATE {ENTRIES} SET recorded_at = 0 WHERE number = 37",
        "entry 37, or",
    ),
    "backdating": (lambda sql: verifier.forge(sql, 38, {"recorded_at": 5}), "dated before"),
    "an old peak": (
        f"UPDATE {NODES} SET hash = substr(hash, 2) WHERE height = 5 AND place = 0",
        "rewritten",
    ),
    "a lost peak": (
        f"DELETE FROM {NODES} WHERE height = 5 AND place = 0",
        "stored tree",
    ),
    "a new node": (
        f"UPDATE {NODES} SET hash = substr(hash, 2) WHERE height = 6",
        "table claimledger_nodes",
    ),
    "a stray part": (
        f"INSERT INTO claimledger_parts "
        f"SELECT ledger_id, 99, 1, leaf, salt, body FROM {ENTRIES} WHERE number = 1",
        "no part of the log",
    ),
    "the guards": ("SELECT 1", "guard trigger"),
}


on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    """A ledger's file, and the arguments to verify it since a checkpoint in its middle."""
    folder = tmp_path_factory.mktemp("grown")
    public = claimledger.keygen(folder / "key", "bank")
    with claimledger.open(folder / "grown.db", actor="tester") as ledger:
        fill(ledger, 35, "a")
        note = ledger.checkpoint(folder / "key")
        fill(ledger, 35, "b")
        assert (note.split()[1], ledger.position) == ("37", 72)
    return folder / "grown.db", {"since": note, "key": public}


@pytest.fixture
def since(db, grown):
    """Ask for it before `ledger`, which then opens a copy of the grown one."""
    shutil.copy(grown[0], db)
    return grown[1]


@on_sqlite
@pytest.mark.parametrize("name", ATTACKS)
def test_it_catches(db, since, ledger, name):
    attack, fault = ATTACKS[name]
    with unguarded(db) as sql:
        sql(attack) if isinstance(attack, str) else attack(sql)
    with pytest.raises(VerificationError, match=fault):
        ledger.verify(**since)


@on_sqlite
def test_it_passes_over_an_old_entry_that_nothing_new_rests_on(db, since, ledger):
    with unguarded(db) as sql:
        sql(f"UPDATE {ENTRIES} SET body = replace(body, 'Ben', 'Mal') WHERE number = 20")
    claimledger.upgrade(db)
    assert "the first 37 entries" in ledger.verify(**since).unchecked[0]
    with pytest.raises(VerificationError, match="entry 20"):
        ledger.verify()


def test_a_new_erasure_must_have_blanked_the_old_entries_that_it_lists(db, ledger, keys):
    number = ledger.claim("Ana Roe", "residence", "Cork", source="form").position
    note = ledger.checkpoint(keys[0])
    with unguarded(db) as sql:
        [row] = sql(f"SELECT body, salt FROM {ENTRIES} WHERE number = {number}")
        ledger.erase(entity="Ana Roe", reason="request")
        sql(
            f"UPDATE {ENTRIES} SET body = :body, salt = :salt WHERE number = {number}",
            **row._asdict(),
        )
    with pytest.raises(VerificationError, match=f"entry {number} .* but is still there"):
        ledger.verify(since=note, key=keys[1])


@on_sqlite
@pytest.mark.parametrize(("scope", "fault"), [(None, "not in the scope"), (1, "no known scope")])
def test_a_new_claim_must_be_in_the_scope_of_its_old_source(db, ledger, keys, scope, fault):
    ledger.within("ana").claim("K", "fee", "$5", source="chat")
    note = ledger.checkpoint(keys[0])
    number = ledger.within("ana").claim("K", "fee", "$6", source="chat").position
    with unguarded(db) as sql:
        verifier.forge(sql, number, {"scope": scope})
    with pytest.raises(VerificationError, match=fault):
        ledger.verify(since=note, key=keys[1])


def test_its_work_does_not_follow_the_size_of_the_log(tmp_path, keys):
    """Counted in the steps of SQLite's machine, which no clock or load can change."""
    steps = []

    def count_steps(_, cursor, *rest):
        cursor.connection.set_progress_handler(lambda: steps.append(1), 10)

    def work(size):
        with claimledger.open(tmp_path / f"{size}.db") as ledger:
            fill(ledger.within("ana"), size, "a")
            note = ledger.checkpoint(keys[0])
            fill(ledger.within("ana"), 10, "b")
            steps.clear()
            event.listen(Engine, "before_cursor_execute", count_steps)
            try:
                ledger.verify(since=note, key=keys[1])
            finally:
                event.remove(Engine, "before_cursor_execute", count_steps)
            return len(steps)

    assert 0 < work(600) < 1.3 * work(50)


@on_sqlite
def test_a_forged_approval_or_correction_fails_either_way(db, open_ledger, keys):
    ana, bo = (open_ledger("default", actor=name) for name in ("Ana Roe", "Bo Lind"))
    ana.define("ceo", four_eyes=True)
    [claim] = ana.claim("K", "fee", "$5", source="registry").claims
    claimed = ana.position
    for value, source in [("Ada", "registry"), ("Ben", "press")]:
        ana.claim("K", "ceo", value, source=source, valid_from="2020")
    bo.claim("K", "town", "Cork", source="registry")
    ruling = ana.decide(ana.as_of().conflicts()[0], "Ada", reason="filed").position
    since = {"since": ana.checkpoint(keys[0]), "key": keys[1]}
    approval = bo.approve(ruling, reason="agreed").position
    ana.correct(claim.id, value="$6", reason="typo")
    with prompt(db) as sql:
        [(correction,)] = sql(f"SELECT max(number) FROM {ENTRIES} WHERE kind = 'claim'")
    assert ana.verify(**since).root == ana.verify().root
    for number, changes, fault in [
        (correction, {"body": (f'"corrects":{claimed}', '"corrects":1')}, "corrects an entry that"),
        (approval, {"actor": 1}, "approves its own actor's ruling"),
        (approval, {"body": ('"winners"', '"valid_to":9,"winners"')}, "differs from the ruling"),
        (approval, {"body": (f'"approves":{ruling}', '"approves":1')}, "not an earlier ruling"),
    ]:
        with unguarded(db) as sql:
            verifier.forge(sql, number, changes)
            [row] = sql(f"SELECT * FROM {ENTRIES} WHERE number = {number}")
            parts = sql(f"SELECT salt, text FROM claimledger_parts WHERE number = {number}")
            leaf = verifier.leaf(row._asdict(), parts)
            sql(f"UPDATE {ENTRIES} SET leaf = :leaf WHERE number = {number}", leaf=leaf)
        for how in (since, {}):
            with pytest.raises(VerificationError, match=f"entry {number} .*{fault}"):
                ana.verify(**how)
