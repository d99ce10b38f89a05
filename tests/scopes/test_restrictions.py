"""What a restricted ledger sees, may do and is refused, by example."""

import asyncio
import threading
from contextlib import suppress

import pytest
from sqlalchemy import event

import claimledger
from claimledger import InputError, NotFoundError, RestrictedError, VerificationError
from claimledger.facade.calls import LEDGER_CALLS
from claimledger.ledger.tables.crowds import MOST_SCOPES
from support import verifier
from support.sql import prompt, unguarded

POLICY = "Refunds are paid within 5 working days."
IBAN, FORGED = "GB33 BUKB 2020 1555 5555 55", "GB94 BARC 1020 1530 0934 59"
# With arguments that would do on an unrestricted ledger.
FORBIDDEN = {
    "adopt_rules": lambda it: it.adopt_rules("pack.toml"),
    "bundle": lambda it: it.bundle(1, "bundle.json", key="key"),
    "checkpoint": lambda it: it.checkpoint("key"),
    "define": lambda it: it.define("iban"),
    "disclose": lambda it: it.disclose(scope="ana"),
    "drop_rules": lambda it: it.drop_rules("lending"),
    "erase": lambda it: it.erase(scope="ana", reason="asked"),
    "expire": lambda it: it.expire(dry_run=True),
    "export": lambda it: it.export("log.jsonl"),
    "hold": lambda it: it.hold(reason="sued"),
    "preview_erasure": lambda it: it.preview_erasure(entity="Ana Roe"),
    "prove": lambda it: it.prove(entry=1),
    "rebuild": lambda it: it.rebuild(),
    "release": lambda it: it.release(1, reason="settled"),
    "retain": lambda it: it.retain("chat", at_most=30),
    "retention_classes": lambda it: it.retention_classes(),
    "rotate_key": lambda it: it.rotate_key("key", old_key="key"),
    "scopes": lambda it: it.scopes(),
    "scrub": lambda it: it.scrub(),
    "seal": lambda it: it.seal(),
    "verify": lambda it: it.verify(),
}
ALLOWED = """
    approve correct decide_many note original
    claim claim_many contest context decide dismiss distinguish embed examples extract extract_path
    feedback get import_table ingest ingest_bytes ingest_path link prefer procedure propose
    propose_many record record_episode reextract remember replay report require retract revoke
    search set_procedure unlink
""".split()


@pytest.fixture
def ana(ledger):
    ledger.within("policies").ingest(POLICY, "refunds")
    ledger.within("fraud").claim("Ana Roe", "note", "do not tip off", source="desk")
    return ledger.within("user/ana", also=["policies"])


def test_a_customer_has_her_own_and_the_policies_but_no_one_elses(ledger, ana):
    bob = ledger.within("user/bob", also=["policies"])
    ledger.define("iban", cardinality="one")
    ana.remember(f"My IBAN is {IBAN}. Where is my refund?", user="Ana Roe", thread="chat")
    bob.remember("Where is my refund?", user="Bob Tan", thread="chat")
    bob.claim("Ana Roe", "iban", FORGED, source="chat")
    hers, his = (it.context("When are refunds paid? IBAN?").to_prompt() for it in (ana, bob))
    assert POLICY in hers
    assert POLICY in his
    assert [IBAN in hers, IBAN in his, FORGED in hers, "tip off" in hers + his] == [1, 0, 0, 0]
    assert ana.require("Ana Roe", "iban").replace(" ", "") == IBAN.replace(" ", "")
    assert ledger.get("Ana Roe", "iban").status == "contested"


def test_one_customers_claim_does_not_set_aside_what_was_read_in_anothers(memory):
    [read] = memory.within("ana").remember("I am on the Gold plan.", user="Ana Roe").claims
    memory.within("bob").claim("Ana Roe", read.predicate, "Iron", source="chat")
    assert {it.value for it in memory.get("Ana Roe", read.predicate).values} == {read.value, "Iron"}
    memory.within("ana").claim("Ana Roe", read.predicate, "Jade", source="crm")
    assert [it.value for it in memory.within("ana").get("Ana Roe", read.predicate).values] == [
        "Jade"
    ]


def test_the_same_text_in_two_scopes_is_two_sources_with_their_own_trust(ledger):
    places = [ledger.within("a"), ledger.within("b"), ledger]
    writes = [it.ingest(POLICY, "terms", trust=10 * n) for n, it in enumerate(places, 1)]
    assert [write.duplicate for write in writes] == [False] * 3
    assert places[0].ingest(POLICY, "terms").duplicate
    places[1].ingest("Refunds are never paid.", "terms", replaces=True)
    assert [(it.scope, it.trust, it.text) for it in ledger.as_of().sources("terms")] == [
        ("a", 10, POLICY),
        (None, 30, POLICY),
        ("b", 20, "Refunds are never paid."),
    ]


def test_the_digest_does_not_depend_on_the_order_in_which_scopes_began(open_ledger):
    digests = set()
    for order in ("ab", "ba"):
        ledger = open_ledger()
        for scope in order:
            ledger.within(scope).ingest(f"Ann {scope.upper()}ury lives in Cork.", "note")
        digests.add(ledger.as_of().digest())
    assert len(digests) == 1


def test_a_scopes_procedure_overrides_the_shared_one_for_it_alone(memory):
    for ledger, text in ((memory.within("a"), "Be kind."), (memory, "Be brief.")):
        ledger.set_procedure("triage", text)
    readers = memory.within("a"), memory.within("b"), memory
    assert [it.procedure("triage").text for it in readers] == ["Be kind.", *["Be brief."] * 2]


def test_a_name_that_several_scopes_have_is_never_guessed(memory):
    for scope in "ab":
        memory.within(scope).ingest(POLICY, "terms")
    with pytest.raises(InputError, match="several scopes have a source named 'terms'"):
        memory.retract(source="terms", reason="old")


def test_a_ruling_counts_only_where_all_that_it_saw_is_seen(ledger):
    for scope, name in (("a", "Dana Royle"), ("b", "Piet Smal"), (None, "Lev Marsh")):
        (ledger.within(scope) if scope else ledger).claim("Tain", "ceo", name, source=name)
    ledger.decide(ledger.as_of().conflicts()[0], "Dana Royle", reason="b is lying")
    assert ledger.within("a", also=["b"]).get("Tain", "ceo").status == "decided"
    assert ledger.within("a").get("Tain", "ceo").status == "contested"
    assert "lying" not in str(ledger.within("b").as_of().log(limit=None).to_dict())


def test_an_auditors_retraction_reaches_the_scope_and_no_other(ledger, ana):
    [claim] = ana.claim("Ana Roe", "plan", "Gold", source="crm").claims
    ledger.retract(claim.id, reason="she never had Gold")
    assert ana.get("Ana Roe", "plan").status == "unknown"
    assert not ledger.within("user/bob").as_of().log(kind="retraction")


@pytest.mark.parametrize("judge", ["link", "distinguish"])
def test_a_judgement_is_seen_only_by_those_who_know_both_names(ledger, ana, judge):
    ana.claim("Ana Roe", "plan", "Gold", source="crm")
    ledger.within("mules").claim("Mule Seven", "plan", "Iron", source="desk")
    getattr(ledger, judge)("Ana Roe", "Mule Seven", reason="a report was filed")
    ledger.unlink("Ana Roe", "Mule Seven", reason="the report was wrong")
    assert [sorted(it.scopes) for it in ledger.as_of().log(kind="judgement")] == [
        ["fraud", "mules", "user/ana"]
    ] * 2
    for reader in (ana, ledger.within("user/bob")):
        shown = reader.as_of().log(limit=None), reader.as_of().why("Ana Roe", "plan")
        assert "report" not in str([each.to_dict() for each in shown])
    ledger.erase(scope="mules", reason="closed")
    assert "Mule" not in str(ledger.as_of().log(limit=None).to_dict())
    ledger.verify()


def test_an_auditors_link_within_one_scope_counts_there(ledger, ana):
    ledger.claim("Tain Ltd", "ceo", "Dana Royle", source="registry")
    ana.claim("Tain Ltd", "ceo", "D. Royle", source="letter")
    ledger.link("Dana Royle", "D. Royle", reason="one person")
    assert ana.get("Tain Ltd", "ceo").status == "supported"
    assert not ledger.within("user/bob").as_of().log(kind="judgement")


def test_it_cannot_change_what_it_only_reads(ledger, ana):
    [claim] = ledger.claim("Tain", "ceo", "Dana Royle", source="registry").claims
    position = ledger.position
    for target in ({"claim_id": claim.id}, {"source": "registry"}, {"source": "refunds"}):
        with pytest.raises(RestrictedError, match="outside the scope 'user/ana'"):
            ana.retract(**target, reason="mine now")
    with pytest.raises(NotFoundError, match="outside this ledger's own scope"):
        ana.claim("Refunds", "take", "5", source="refunds", quote="5 working days")
    with pytest.raises(NotFoundError, match="no live source"):
        ana.ingest("Refunds are instant.", "mine", replaces="refunds")
    assert ledger.position == position


def test_a_scope_with_nothing_in_it_yet_is_refused_alike(memory):
    memory.ingest(POLICY, "terms")
    with pytest.raises(RestrictedError, match="outside the scope 'new'"):
        memory.within("new").retract(source="terms", reason="mine now")


def test_a_receipt_is_replayed_under_its_own_scopes_and_only_by_those_who_see_them(ledger, ana):
    read, audit = ana.get("Ana Roe", "note"), ledger.get("Ana Roe", "note")
    replay = ledger.replay(read.receipt)
    assert (replay.matches, replay.result["status"]) == (True, "unknown")
    assert replay.receipt.scopes == ("user/ana", "policies")
    assert ana.replay(read.receipt).matches
    for stranger, receipt in ((ana, audit.receipt), (ana.within("user/ana"), read.receipt)):
        with pytest.raises(NotFoundError, match="is no receipt"):
            stranger.replay(receipt)
        with pytest.raises(NotFoundError, match="is no receipt"):
            stranger.record("acted", receipts=[receipt])


def test_its_report_has_nothing_hidden(ledger, ana, tmp_path):
    for name in ("Gold", "Silver"):
        ana.claim("Ana Roe", "ceo", name, source=name)
    for entity in (None, "Ana Roe"):
        assert ana.report(tmp_path / "ana.html", entity).verified is None
        page = (tmp_path / "ana.html").read_text("utf-8")
        assert ["Silver" in page, "tip off" in page, "fraud" in page] == [True, False, False]
    with pytest.raises(RestrictedError, match="verify"):
        ana.report(tmp_path / "ana.html", verify=True)


def test_every_call_is_either_allowed_or_refused_here():
    assert sorted([*FORBIDDEN, *ALLOWED]) == sorted(LEDGER_CALLS)


@pytest.mark.parametrize("name", FORBIDDEN)
def test_a_call_on_the_whole_ledger_is_refused_by_name(memory, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RestrictedError, match=f"^{name} concerns the whole ledger.* scope 'ana'"):
        FORBIDDEN[name](memory.within("ana"))
    assert memory.position == 0


@pytest.mark.parametrize(("scope", "also"), [("b", []), ("p", []), ("a", ["p", "q"])])
def test_it_cannot_widen_itself(memory, scope, also):
    with pytest.raises(RestrictedError, match="cannot widen"):
        memory.within("a", also=["p"]).within(scope, also=also)


@pytest.mark.parametrize("name", [None, "", " a", "a\n", "a\0b", "a\u200b", "\ud800", 7, "x" * 201])
def test_a_bad_name_is_refused(memory, name):
    with pytest.raises(InputError, match="the scope"):
        memory.within(name)
    with pytest.raises(InputError, match="the scope"):
        memory.within("a", also=[name])


def test_also_is_not_taken_letter_by_letter(memory):
    with pytest.raises(InputError, match="give a list of scopes"):
        memory.within("a", also="policies")


def test_names_are_text_and_are_compared_exactly(ledger):
    names = ["User/1", "user/1", "user/10", "user/%", "o'; DROP TABLE x; --", "顧客/é"]
    for name in names:
        ledger.within(name).claim("K", "p", name, source="s")
    for name in names:
        assert [side.value for side in ledger.within(name).as_of().get("K", "p").values] == [name]
    assert ledger.scopes() == dict.fromkeys(sorted(names), 4)
    assert list(ledger.scopes("user/1")) == ["user/1", "user/10"]


def test_within_touches_no_database_and_closes_none(ledger):
    taken = []
    event.listen(ledger._store.database.engine, "engine_connect", taken.append)
    ledger._store.database.reading = lambda: taken.append("read")
    with ledger.within("a") as restricted:
        assert (restricted.scope, restricted.name, taken) == ("a", "default", [])
    del ledger._store.database.reading
    assert restricted.position == 0


def test_a_transaction_covers_every_scope_of_its_thread(ledger):
    early = ledger.within("a")
    with suppress(KeyError), early.transaction():
        for each in (early, ledger.within("b"), ledger):
            each.claim("K", "p", each.scope or "shared", source="s")
        assert [side.value for side in early.get("K", "p").values] == ["a", "shared"]
        raise KeyError
    assert (ledger.position, ledger.scopes()) == (0, {})


def test_writers_who_begin_one_scope_together_define_it_once(ledger):
    def write(number):
        ledger.within("a", also=["b"]).claim("K", "p", number, source="s")

    threads = [threading.Thread(target=write, args=[number]) for number in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert len(ledger.within("a").get("K", "p").values) == 4
    assert list(ledger.scopes()) == ["a"]
    ledger.verify()


def test_a_large_first_write_finds_its_own_duplicates(memory):
    rows = [{"subject": f"S{n % 2100}", "predicate": "p", "value": "v"} for n in range(3200)]
    assert memory.within("a").claim_many(rows, source="s").added == 2100


def test_a_scope_can_be_the_first_to_write_in_a_ledger_with_a_zone(open_ledger):
    ledger = open_ledger(zone="Asia/Tokyo", importing=True)
    ledger.within("a").ingest("Ana Roe lives in Cork.", "note", recorded_at="2020-01-01")
    ledger.seal()
    assert not ledger.within("b").ingest(POLICY, "terms").duplicate
    ledger.verify()


def test_the_async_twin(db):
    async def run():
        async with await claimledger.open_async(db) as ledger:
            async with ledger.transaction(), ledger.within("a") as one:
                await one.claim("K", "p", "v", source="s")
            views = [await it.as_of() for it in (one, ledger.within("b"), ledger)]
            with pytest.raises(RestrictedError):
                await one.verify()
            return [(await view.get("K", "p")).status for view in views], await ledger.scopes()

    assert asyncio.run(run()) == (["supported", "unknown", "supported"], {"a": 4})


def test_scopes_survive_an_export(ledger, ana, db, tmp_path):
    receipt = ana.search("refunds").receipt
    ledger.export(tmp_path / "log.jsonl")
    claimledger.restore(tmp_path / "log.jsonl", db, "copy")
    with claimledger.open(db, "copy") as copy:
        assert copy.scopes() == ledger.scopes()
        assert copy.within("user/ana", also=["policies"]).replay(receipt).matches
    assert claimledger.ledgers(db) == {"copy": ledger.position, "default": ledger.position}


@pytest.mark.parametrize("work", [0, 60, 10_000])
def test_a_long_past_is_halved_to_find_when_a_conflict_opened(memory, monkeypatch, work):
    monkeypatch.setattr("claimledger.ledger.tables.slot_history._MOST_WORK", work)
    names = ["Dana Royle"] * 5 + ["Piet Smal", "Dana Royle"] * 8
    ends = [memory.claim("Tain", "ceo", it, source=str(n)).position for n, it in enumerate(names)]
    for ledger in (memory, memory.within("a")):
        assert [it.opened_position for it in ledger.as_of().conflicts()] == [ends[5]]


def test_a_crowded_slot_stops_growing_in_the_view_and_is_still_answered(ledger, db):
    for number in range(MOST_SCOPES + 3):
        ledger.within(f"u{number}").claim("user", "ceo", f"P{number}", source="s")
    with prompt(db) as sql:
        assert sql("SELECT status FROM claimledger_rectangles WHERE known_to IS NULL") == [
            ("crowded",)
        ]
    [conflict] = ledger.as_of().conflicts()
    assert (len(conflict.values), conflict.opened_position) == (MOST_SCOPES + 3, ledger.position)
    ledger.erase(scope="u0", reason="asked")
    ledger.verify()


@pytest.mark.parametrize(
    ("entry", "scope", "fault"),
    [
        (3, None, "entry 3 is not in the scope of what it speaks of"),
        (4, None, "entry 4 is not in the scope of what it speaks of"),
        (4, 3, "entry 4 is in no known scope"),
        (2, None, "entry 2 should define its own scope"),
    ],
)
def test_verify_catches_an_entry_moved_out_of_its_scope(ledger, db, entry, scope, fault):
    ledger.within("a").claim("K", "p", "v", source="s")
    with prompt(db) as sql:
        assert ledger.verify().root == verifier.root(sql)
    with unguarded(db) as sql:
        verifier.forge(sql, entry, {"scope": scope})
    with pytest.raises(VerificationError, match=fault):
        ledger.verify()
