"""A hold blocks only what it protects, and an erasure can take the rest."""

import pytest

from claimledger import ErasureBlockedError

HOLDS = [{"entity": "Ana Roe"}, {"source": "ana"}, {"scope": "user/1"}]


@pytest.fixture
def two(memory):
    memory.retain("brief", at_most=0)
    memory.within("user/1").ingest("Ana Roe lives in Cork.", "ana", retention="brief")
    memory.within("user/2").ingest("Bob Lee lives in Cork.", "bob", retention="brief")
    return memory


@pytest.mark.parametrize("held", HOLDS)
@pytest.mark.parametrize("target", [{"entity": "Bob Lee"}, {"source": "bob"}, {"scope": "user/2"}])
def test_receipts_that_showed_both_do_not_tie_one_person_to_another(two, held, target):
    view = two.as_of(receipts=True)
    view.stats(), view.entities(), view.facts()
    receipt = view.search("Ana Roe and Bob Lee").receipt
    two.hold(**held, reason="audit")
    assert two.expire(dry_run=True).sources == ("bob",)
    assert two.erase(**target, reason="asked").sources == ("bob",)
    shown = two.replay(receipt).result["items"]
    assert {item.get("citation", {}).get("source") for item in shown} == {None, "ana"}


@pytest.mark.parametrize("held", [*HOLDS, {"source": "ana", "scope": "user/1"}, {}])
def test_each_kind_of_hold_blocks_each_way_of_erasing_what_it_is_on(two, held):
    hold = two.hold(**held, reason="audit").position
    for target in HOLDS:
        with pytest.raises(ErasureBlockedError, match=f"because of hold {hold} "):
            two.erase(**target, reason="asked")
        assert two.erase(**target, only_free=True, reason="asked").sources == ()
    [kept] = [each for each in two.expire().kept if each.source == "ana"]
    assert (kept.scope, kept.blocked_by) == ("user/1", (f"hold {hold} (audit)",))
    assert two.within("user/1").require("Ana Roe", "residence") == "Cork"
    two.verify()


def test_what_is_free_of_a_scope_goes_and_the_rest_still_works(ledger):
    ledger.retain("kyc", at_least=100)
    ana = ledger.within("user/1")
    ana.ingest("Ana Roe lives in Cork.", "passport", retention="kyc", trust=90)
    [wrong] = ana.ingest("Lev Marsh lives in Oslo.", "letter").claims
    ana.retract(wrong.id, reason="misread")
    ana.remember("My dog is called Vexley.", user="Ana Roe", thread="chat")
    ana.search("Vexley")
    hold = ledger.hold(source="letter", reason="audit").position
    blocked, free = (ledger.preview_erasure(scope="user/1", only_free=it) for it in (False, True))
    done = ledger.erase(scope="user/1", only_free=True, reason="asked", preview=free)

    assert (done.sources, done.receipts) == (("chat#1",), 1)
    assert done.notes == ("the scope user/1 keeps its name and its actors while any of it is kept",)
    for each in (blocked, done):
        why = {it.source: it.blocked_by[0].split()[:2] for it in each.kept if it.source}
        assert why == {"passport": ["class", "kyc"], "letter": ["hold", str(hold)]}
    assert [it.body.get("blocked_by") is None for it in ledger.as_of().log(kind="erasure")] == [
        0,
        1,
    ]
    assert [(it.name, it.trust) for it in ana.as_of().sources("passport")] == [("passport", 90)]
    assert ana.get("Lev Marsh", "residence").status == "unknown"
    ledger.release(hold, reason="done")
    assert ledger.erase(scope="user/1", only_free=True, reason="asked").sources == ("letter",)
    ledger.verify()


def test_what_is_free_of_an_entity_goes(memory):
    memory.ingest("Bob Lee lives in Oslo.", "his")
    memory.ingest("Bob Lee met Ana Roe. Bob Lee works at Kelpworks Ltd.", "both")
    action = memory.record("wrote to Ana Roe and Bob Lee").position
    memory.record("phoned Bob Lee")
    memory.hold(entity="Ana Roe", reason="audit")
    done = memory.erase(entity="Bob Lee", only_free=True, reason="asked")
    assert (done.sources, done.parts, len(done.claims)) == (("his",), 1, 1)
    assert [it.source or it.entry for it in done.kept] == ["both", action]
    assert memory.get("Bob Lee", "employer").status == "supported"


def test_a_held_scope_keeps_what_it_was_shown_but_not_what_it_only_counted(memory):
    memory.ingest("Refunds take five days.", "shown"), memory.ingest("A leaflet.", "counted")
    ana = memory.within("user/1")
    ana.search("refunds"), ana.as_of(receipts=True).stats()
    memory.hold(scope="user/1", reason="audit")
    assert memory.erase(source="counted", reason="old").receipts == 1
    done = memory.erase(source="shown", only_free=True, reason="old")
    assert (done.entries, [it.kind for it in done.kept]) == ((), ["source", "receipt"])


def test_a_hold_on_a_shared_source_is_not_on_those_who_read_it_or_share_its_name(memory):
    memory.ingest("Refunds take five days.", "terms")
    ana = memory.within("user/1")
    ana.feedback(ana.search("refunds").items, True), ana.ingest("Her own terms.", "terms")
    memory.hold(source="terms", reason="audit")
    assert memory.erase(scope="user/1", reason="asked").sources == ("terms",)


def test_a_hold_can_come_before_what_it_is_on(memory):
    memory.hold(scope="user/1", reason="audit"), memory.hold(source="deed", reason="audit")
    memory.within("user/1").ingest("A note.", "note")
    memory.within("user/2").ingest("A deed.", "deed"), memory.ingest("Another.", "deed")
    assert [len(memory.preview_erasure(scope=f"user/{n}").blocked_by) for n in (1, 2)] == [1, 1]
    assert [(it.scope, it.source) for it in memory.as_of().holds()] == [
        ("user/1", None),
        (None, "deed"),
    ]


@pytest.mark.parametrize("is_speaker", [True, False])
def test_a_hold_on_a_person_keeps_the_actions_that_were_for_her_and_their_receipts(
    memory, is_speaker
):
    ana = memory.within("user/1")
    ana.ingest("A leaflet on loans.", "leaflet")
    if is_speaker:
        ana.remember("Good morning.", user="Ana Roe", thread="chat")
    receipt = (ana.search("rates") if is_speaker else ana.get("Ana Roe", "income")).receipt
    ana.record("refused the loan", receipts=[receipt])
    memory.hold(entity="Ana Roe", reason="audit")
    done = memory.erase(scope="user/1", only_free=True, reason="asked")
    assert (done.sources, [it.kind for it in done.kept][-2:]) == (
        ("leaflet",),
        ["receipt", "action"],
    )
    kept = ana.replay(receipt).receipt
    assert (kept.arguments is None, kept.actions[0].action) == (False, "refused the loan")
    memory.verify()
