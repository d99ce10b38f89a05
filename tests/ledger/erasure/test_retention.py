"""Retention classes over receipts, actions, plain claims and tables."""

import json

import pytest

import claimledger
from claimledger import ErasureBlockedError, InputError, NotFoundError
from claimledger.ledger.erasure import retention
from tests.support.sql import stored_bytes
from tests.support.stored import LEDGERS, upgraded

MEMO = "Ana Roe lives in Quillhaven."


@pytest.fixture
def on(clock):
    """Sets the clock to a day of 2030, and starts on the first."""

    def set_to(day):
        clock(f"2030-{day}T12:00:00+00:00")

    set_to("01-01")
    return set_to


def write_each_kind(ledger, tmp_path, **labels):
    """Returns the kind of each entry that a class may cover, by its number."""
    table = tmp_path / "towns.csv"
    table.write_text("name,town\nOrrin,Cork\n")
    ledger.ingest("It rained.", "memo", **labels)
    found = {ledger.position: "source"}
    ledger.import_table(table, key="name", **labels)
    found[ledger.as_of().log(kind="source")[-1].number] = "table"
    found[ledger.claim("Kelp", "fee", "$5", source="bank", **labels).position] = "claim"
    found[ledger.get("Nobody", "fee", **labels).receipt] = "receipt"
    return found | {ledger.record("paid", **labels).position: "action"}


def gone(erasure, kinds):
    return [kind for number, kind in kinds.items() if number in erasure.entries]


@pytest.mark.parametrize("kind", ["source", "table", "claim", "receipt", "action"])
def test_a_class_expires_the_kind_that_it_covers_and_no_other(memory, on, tmp_path, kind):
    kinds = write_each_kind(memory, tmp_path)
    memory.retain("month", at_most=30, covers=[kind])
    on("01-30")
    assert not memory.expire().matched
    on("01-31")
    assert gone(memory.expire(), kinds) == [kind]
    assert not memory.expire().matched
    memory.verify()


def test_a_named_class_comes_first_then_that_of_the_kind_then_the_default(ledger, on, tmp_path):
    kinds = write_each_kind(ledger, tmp_path, retention="short")
    plain = {
        ledger.claim_many(
            [{"subject": "K", "predicate": "p", "value": "v"}], source="b"
        ).position: 1,
        ledger.get("Nobody", "fee").receipt: 2,
        ledger.record("left", retention="undefined").position: 3,
    }
    ledger.retain("short", at_most=1)
    ledger.retain("reads", at_most=10, covers=["receipts"])
    ledger.retain("rest", at_most=20, default=True)
    for day, expected in (("01-02", list(kinds.values())), ("01-11", [2]), ("12-31", [1])):
        on(day)
        assert gone(ledger.expire(), kinds | plain) == expected
        ledger.verify()


def test_the_least_term_bars_erasure_of_each_kind(memory, on, tmp_path):
    ana = memory.within("user/1")
    kinds = write_each_kind(ana, tmp_path)
    memory.retain("half", at_least=184, default=True)
    for target in ({"source": "bank"}, {"source": "towns.csv"}, {"scope": "user/1"}):
        with pytest.raises(ErasureBlockedError, match=r"class half keeps .* until 2030-07-04"):
            memory.erase(**target, reason="asked")
    done = memory.erase(scope="user/1", only_free=True, reason="asked")
    assert gone(done, kinds) == []
    assert {it.kind for it in done.kept} == {"source", "receipt", "action"}
    memory.verify()
    on("07-04")
    assert len(gone(memory.erase(scope="user/1", reason="asked"), kinds)) == 5
    memory.verify()


def test_a_source_that_is_read_daily_goes_on_time_and_its_copies_follow(ledger, on, db, tmp_path):
    ledger.retain("audit", at_least=10, covers=["receipt"])
    ledger.retain("chat", at_most=30)
    ledger.ingest(MEMO, "memo", retention="chat")
    old = ledger.get("Ana Roe", "residence").receipt
    on("01-28")
    found = ledger.search("Where does Ana Roe live?")
    on("01-31")
    answer, digest = ledger.get("Ana Roe", "residence"), ledger.as_of(receipts=True).digest()
    young = [found, answer, digest]
    with pytest.raises(ErasureBlockedError, match="class audit keeps a receipt until 2030-02-10"):
        ledger.erase(source="memo", reason="asked")
    done = ledger.expire()
    assert done.sources == ("memo",)
    assert [it.entry for it in done.kept] == [it.receipt for it in young]
    assert done.notes[-1].endswith("lets `expire` blank those: 3")
    assert "Quillhaven" not in json.dumps(ledger.replay(old).result)
    for shown in young:
        replay = ledger.replay(shown.receipt)
        assert (replay.result, replay.matches) == (shown.to_dict(), None)
        assert not replay.receipt.erased
    ledger.verify()
    on("02-07")
    assert [it.entry for it in ledger.expire().kept] == [answer.receipt, digest.receipt]
    assert ledger.replay(found.receipt).receipt.erased
    on("02-10")
    assert ledger.expire().receipts == 2
    assert b"quillhaven" not in stored_bytes(db, tmp_path)
    with ledger._store.reading() as prefix:
        assert not retention.seeds_to_expire(prefix, []).deferred
    assert not ledger.expire().matched
    ledger.verify()


def test_with_no_class_on_it_a_receipt_is_blanked_with_its_source(memory, on):
    memory.retain("chat", at_most=0)
    memory.ingest(MEMO, "memo", retention="chat")
    receipt = memory.get("Ana Roe", "residence").receipt
    assert memory.expire().kept == ()
    assert memory.replay(receipt).receipt.erased


@pytest.mark.parametrize("how", [{"entity": "Ana Roe"}, {"source": "memo"}])
def test_erasing_what_is_free_leaves_the_copies_to_expire_and_a_hold_stops_that(memory, on, how):
    memory.ingest(MEMO, "memo")
    answer = memory.get("Ana Roe", "residence", retention="audit")
    memory.retain("audit", at_least=10)
    assert memory.erase(**how, only_free=True, reason="asked").sources == ("memo",)
    assert memory.replay(answer.receipt).result == answer.to_dict()
    hold = memory.hold(reason="inquiry").position
    on("01-11")
    assert memory.expire().blocked_by == (f"hold {hold} (inquiry)",)
    assert memory.replay(answer.receipt).result == answer.to_dict()
    memory.release(hold, reason="closed")
    memory.expire()
    assert "Quillhaven" not in json.dumps(memory.replay(answer.receipt).result)
    memory.verify()


def test_a_receipt_stays_as_long_as_an_action_that_must_be_kept(memory, on):
    memory.retain("reads", at_most=5, covers=["receipt"])
    memory.retain("loans", at_least=20)
    first, second = (memory.get(name, "fee").receipt for name in ("Kelp", "Orrin"))
    memory.record("lent", receipts=[first], retention="loans")
    memory.record("waved", receipts=[second])
    on("01-10")
    done = memory.expire()
    assert done.entries == (second,)
    assert "keeps an action and its receipts until 2030-01-21" in done.kept[0].blocked_by[0]
    assert "actions that stay without a receipt that they relied on: 1" in done.notes
    assert memory.replay(first).matches is True
    with pytest.raises(NotFoundError, match="has been erased"):
        memory.replay(second)
    assert [it.id for it in memory.as_of().receipts()] == [first]
    on("01-21")
    assert memory.expire().entries == (first,)
    memory.verify()


def test_a_listing_loses_an_expired_receipt_and_other_reads_still_replay(memory, on):
    memory.retain("day", at_most=1)
    memory.claim("Kelp", "fee", "$5", source="bank")
    memory.search("a private question", retention="day")
    view = memory.as_of(receipts=True)
    listed, others = view.receipts(), [view.digest(), view.overview(), view.get("Kelp", "fee")]
    on("01-02")
    memory.expire()
    replay = memory.replay(listed.receipt)
    assert (replay.matches, replay.erased) == (None, True)
    assert "private" not in json.dumps(replay.result)
    assert [memory.replay(it.receipt).matches for it in others] == [True] * 3
    assert not memory.as_of().get("Nobody", "fee").erased


@pytest.mark.parametrize("held", [{"source": "memo"}, {"entity": "Ana Roe"}, {"scope": "user/1"}])
def test_a_hold_keeps_the_receipts_and_actions_of_what_it_is_on(memory, on, held):
    memory.retain("day", at_most=1, covers=["receipt", "action"])
    ana = memory.within("user/1")
    ana.ingest(MEMO, "memo")
    receipt = ana.search("Quillhaven").receipt
    action = ana.record("wrote", receipts=[receipt]).position
    free = memory.get("Kelp", "fee").receipt
    memory.hold(**held, reason="lawsuit")
    on("01-02")
    done = memory.expire()
    assert (done.entries, [it.entry for it in done.kept]) == ((free,), [receipt, action])
    assert ana.replay(receipt).matches is True


def test_shortening_a_class_or_dropping_its_cover_frees_nothing_that_it_had(memory, on):
    before = memory.get("Kelp", "fee").receipt
    memory.retain("audit", at_least=100, covers=["receipt"])
    during = memory.get("Kelp", "fee").receipt
    memory.retain("audit", at_least=1, covers=[])
    memory.retain("brief", at_most=1, default=True)
    after = memory.get("Kelp", "fee").receipt
    on("01-05")
    done = memory.expire()
    assert (done.entries, [it.entry for it in done.kept]) == ((after,), [before, during])


def test_in_an_importing_ledger_a_read_is_as_young_as_it_really_is(on):
    with claimledger.open(":memory:", importing=True) as ledger:
        ledger.retain("year", at_least=30, at_most=365, default=True)
        claim = ledger.claim("Kelp", "fee", "$5", source="bank", recorded_at="2020-01-01").position
        old = ledger.record("paid", recorded_at="2020-01-01").position
        answer = ledger.get("Kelp", "fee")
        ledger.record("checked")
        assert ledger.expire().entries == (claim, old)
        assert ledger.replay(answer.receipt).result == answer.to_dict()
        ledger.verify()


def test_expire_holds_itself_to_its_preview(memory, on):
    memory.retain("day", at_most=1, covers=["claim"])
    first = memory.claim("Kelp", "fee", "$5", source="bank").position
    on("01-02")
    second = memory.claim("Orrin", "fee", "$6", source="bank").position
    preview = memory.expire(dry_run=True)
    on("01-03")
    assert memory.expire(preview=preview).entries == (first,)
    preview = memory.expire(dry_run=True)
    memory.get("Orrin", "fee")
    with pytest.raises(InputError, match="changed since the preview"):
        memory.expire(preview=preview)
    assert memory.expire().entries == (second,)


def test_expire_reads_only_what_is_due(memory, on, monkeypatch):
    memory.retain("day", at_most=1, default=True)
    memory.retain("long", at_most=1000)
    due = memory.get("Kelp", "fee").receipt
    memory.get("Kelp", "fee", retention="long")
    memory.claim("Kelp", "fee", "$5", source="bank", retention="long")
    on("01-02")
    memory.record("paid")
    read, asked = retention.read_logged, set()
    monkeypatch.setattr(retention, "read_logged", lambda at, it: asked.update(it) or read(at, it))
    assert memory.expire().entries == (due,)
    assert asked == {due}


def test_a_released_ledger_is_covered_once_a_class_says_so(tmp_path):
    with claimledger.open(upgraded(LEDGERS / "format-1", tmp_path)) as ledger:
        for hold in ledger.as_of().holds():
            ledger.release(hold.entry, reason="closed")
        ledger.retain("none", at_most=0, covers=["receipt", "action"])
        assert ledger.as_of().receipts()
        ledger.expire()
        log = ledger.as_of().log(limit=None)
        assert {it.erased for it in log if it.kind in ("receipt", "action")} == {True}
        ledger.verify()


def test_classes_are_listed_and_keep_their_reach_until_it_is_changed(memory):
    memory.retain("audit", at_least=184, covers=("actions", "receipt"), default=True)
    assert memory.retain("audit", at_least=184).duplicate
    entry = memory.retain("audit", at_least=365).position
    [it] = memory.retention_classes()
    assert (it.at_least, it.covers, it.default, it.entry) == (
        365,
        ("receipt", "action"),
        True,
        entry,
    )
    for bad, cause in (
        ({"covers": ["receipt"]}, "audit covers receipts already"),
        ({"default": True}, "audit is the default already"),
        ({"covers": ["ruling"]}, "use one of: source, table"),
        ({"covers": 3}, "covers is 3"),
    ):
        with pytest.raises(InputError, match=cause):
            memory.retain("other", **bad)
    with pytest.raises(InputError, match="retention has 101 characters"):
        memory.record("paid", retention="x" * 101)


def test_a_correction_keeps_the_class_of_the_claim_that_it_replaces(memory, on):
    memory.retain("day", at_most=1)
    [old] = memory.claim("Kelp", "fee", "$5", source="bank", retention="day").claims
    memory.correct(old.id, value="$6", reason="a slip")
    on("01-02")
    assert len(memory.expire().claims) == 2


def test_a_disclosure_gives_the_terms_of_the_class_that_covers_a_source(memory):
    memory.within("user/1").ingest(MEMO, "memo")
    memory.retain("rest", at_most=90, default=True)
    assert "Retention class rest, at most 90 days." in memory.disclose(scope="user/1").to_text()


def test_a_young_plain_claim_does_not_keep_the_others_of_its_source(memory):
    memory.retain("long", at_least=10)
    memory.claim("Kelp", "fee", "$5", source="bank", retention="long")
    free = memory.claim("Orrin", "fee", "$6", source="bank").position
    assert memory.erase(source="bank", only_free=True, reason="asked").entries == (free,)
    assert memory.get("Kelp", "fee").status == "supported"
    memory.verify()


def test_a_note_is_disclosed_with_its_claims_and_expires_with_any_of_them(memory, on):
    memory.retain("day", at_most=1)
    memory.define("town", cardinality="one")
    memory.claim("Ana Roe", "town", "Cork", source="bank", retention="day")
    memory.claim("Ana Roe", "town", "Bray", source="post")
    note = memory.note(memory.as_of().conflicts()[0], "She moved in May.").position
    assert "She moved in May." in memory.disclose(entity="Ana Roe").to_text()
    on("01-02")
    assert note in memory.expire().entries
    memory.verify()


def test_a_held_receipt_keeps_the_plain_claim_that_it_showed(memory):
    memory.claim("Kelp", "fee", "$5", source="bank")
    free = memory.claim("Orrin", "fee", "$6", source="bank").position
    memory.within("user/1").get("Kelp", "fee")
    memory.hold(scope="user/1", reason="lawsuit")
    assert memory.erase(source="bank", only_free=True, reason="asked").entries == (free,)


def test_erasing_the_name_of_a_class_does_not_free_what_it_keeps(memory, on):
    memory.retain("Ana Roe matter", at_least=10)
    memory.ingest("It rained.", "memo", retention="Ana Roe matter")
    for _ in range(2):
        assert memory.erase(entity="Ana Roe", only_free=True, reason="asked").entries == ()
    on("01-11")
    assert memory.erase(entity="Ana Roe", reason="asked").sources == ("memo",)
    assert not memory.retention_classes()
    memory.verify()


def test_a_class_that_is_named_takes_the_place_of_the_default(memory, on, tmp_path):
    memory.retain("records", at_least=10, default=True)
    assert memory.retain("chat", at_most=0).notes == ()
    kinds = write_each_kind(memory, tmp_path, retention="chat")
    assert gone(memory.expire(), kinds) == list(kinds.values())


def test_it_cannot_go_below_one_that_covers_the_kind(memory, on, tmp_path):
    memory.retain("records", at_least=10, covers=["source", "table", "claim"])
    memory.retain("audit", at_least=5, covers=["receipt", "action"])
    notes = [it.text for it in memory.retain("chat", at_most=0).notes]
    assert "keeps sources, tables, claims for 10 days, even those that name chat" in notes[1]
    kinds = write_each_kind(memory, tmp_path, retention="chat")
    memory.ingest("Fees are $9.", "terms")
    quoted = memory.claim("Kelp", "fee", "$9", source="terms", quote="$9", retention="chat")
    kinds[quoted.position] = "quoted"
    assert gone(memory.expire(), kinds) == []
    on("01-06")
    assert gone(memory.expire(), kinds) == ["receipt", "action"]
    on("01-11")
    assert gone(memory.expire(), kinds) == ["source", "table", "claim", "quoted"]


def test_a_class_that_did_not_take_is_said_so(memory, tmp_path):
    (table := tmp_path / "towns.csv").write_text("name,town\nOrrin,Cork\n")
    memory.retain("records", at_least=2192, at_most=4000)
    for write in (
        lambda **it: memory.ingest("It rained.", "memo", **it),
        lambda **it: memory.ingest_bytes(b"It snowed.", "memo.txt", **it),
        lambda **it: memory.import_table(table, key="name", **it),
        lambda **it: memory.claim("Kelp", "fee", "$5", source="bank", **it),
    ):
        for _ in range(2):
            assert [it.text[:23] for it in write(retention="caht").notes] == [
                "no class is called caht"
            ]
        [note] = write(retention="records").notes
        assert "records was not applied, since it was logged before in class caht" in note.text
        assert write().notes == ()
    assert "called caht" in memory.remember("Hello.", retention="caht").notes[0]
    assert "called caht" in memory.expire().notes[0]
    lost, undefined = memory.retain("records", at_most=3000).notes
    assert ("was 2,192 days, and is none" in lost.text, "caht" in undefined.text) == (True, True)
    assert memory.retain("caht", at_most=30).notes == memory.expire().notes == ()
