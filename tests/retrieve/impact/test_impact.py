"""What undermines a past read, and what does not, by example."""

import pytest

import claimledger
from claimledger import Entity, InputError, RefusedError

MARCH = "2025-03-01"


def in_march(ledger, **terms):
    return ledger.as_of(valid_at=MARCH, receipts=True, **terms)


def summary(ledger, **asked):
    return [
        (
            [(it.before, it.after) for it in item.differences],
            [change.kind for change in item.changes],
        )
        for item in ledger.as_of().impact(**asked)
    ]


@pytest.fixture
def bristol(memory):
    """A ledger in which a decision of March went by a residence in Bristol, and that claim."""
    [claim] = memory.claim("Ana", "residence", "Bristol", source="call", valid_from="2024").claims
    memory.record("sent the card", receipts=[in_march(memory).require("Ana", "residence").receipt])
    return claim


def test_a_back_dated_move_is_given_with_the_action_and_who_logged_it(ledger):
    ledger.claim("Ana", "residence", "Bristol", source="call", valid_from="2024")
    receipt = in_march(ledger, reference="loan-1").require("Ana", "residence").receipt
    ledger.record("sent the card", receipts=[receipt])
    before = ledger.as_of()
    [new] = ledger.claim("Ana", "residence", "Bath", source="lease", valid_from="2025-02-01").claims
    [item] = ledger.as_of().impact()
    assert (item.receipt, item.reference) == (receipt, "loan-1")
    assert [action.action for action in item.actions] == ["sent the card"]
    assert item.differences == (claimledger.Difference("Ana, residence", "Bristol", "Bath"),)
    [change] = item.changes
    assert (change.kind, change.claim.value, change.cause.id) == ("superseded", "Bristol", new.id)
    assert (change.entry, change.actor, change.back_dated) == (new.entry, new.actor, True)
    assert not before.impact()


@pytest.mark.parametrize(
    ("value", "dates"),
    [
        ("Bath", {"valid_from": "2025-03-02"}),
        ("Bath", {"seen_at": "2025-04-01"}),
        ("Bristol", {"valid_to": "2025-06-01"}),
        ("BRISTOL", {"valid_from": "2023"}),
        ("Bath", {"modality": "hedged"}),
    ],
)
def test_later_news_and_agreement_undermine_nothing(memory, bristol, value, dates):
    in_march(memory).get("Ana", "residence")
    memory.claim("Ana", "residence", value, source="lease", **dates)
    assert summary(memory) == []


def test_a_new_rival_does_until_a_ruling_upholds_the_answer(memory, bristol):
    memory.claim("Ana", "residence", "Bath", source="lease", seen_at="2025-02-01")
    assert summary(memory) == [([("Bristol", "refused as contested: Bath, Bristol")], ["learned"])]
    ruling = memory.decide(memory.as_of().conflicts()[0], "Bristol", reason="visited").ruling
    assert summary(memory) == []
    in_march(memory).require("Ana", "residence")
    memory.revoke(ruling, reason="wrong house")
    assert [kinds for _, kinds in summary(memory)] == [["learned"], ["revoked"]]


def test_a_decision_made_on_unknown(memory):
    in_march(memory).get("Orsk Ltd", "sanctioned")
    with pytest.raises(RefusedError):
        in_march(memory).require("ORSK LIMITED", "sanctioned")
    memory.claim("Orsk Ltd", "sanctioned", True, source="list", valid_from="2025-02-14")
    assert summary(memory) == [
        ([("unknown", "true")], ["learned"]),
        ([("refused as unknown", "true")], ["learned"]),
    ]


def test_a_correction_has_its_reason(memory, bristol):
    memory.correct(bristol.id, valid_from="2025-04-01", reason="the lease starts in April")
    [item] = memory.as_of().impact()
    [change] = item.changes
    assert (change.kind, change.reason) == ("corrected", "the lease starts in April")
    assert (
        change.text
        == "Ana, residence: Bristol (from 2024, call) to Bristol (from 2025-04-01, call)"
    )


def test_a_retracted_citation_counts_though_the_answer_stands_until_it_is_back(memory, bristol):
    memory.claim("Ana", "residence", "Bristol", source="lease", valid_from="2024")
    memory.retract(source="call", reason="an impostor")
    assert summary(memory) == [([], ["retracted"])]
    memory.claim("Ana", "residence", "Bristol", source="call", valid_from="2024")
    assert summary(memory) == []


def test_a_search_is_undermined_by_what_it_showed_and_not_by_new_text(memory):
    def terms(days, time, more=""):
        memory.ingest(f"A refund takes {days} days.{more}", "terms", time=time)

    terms(5, "2025-01-01")
    memory.ingest("Parcels go by sea.", "post", time="2025-01-01")
    in_march(memory).search("How long does a refund take?")
    memory.ingest("A refund is a joy.", "blog", time="2025-01-01")
    memory.retract(source="post", reason="old")
    terms(7, "2025-06-01")
    terms(5, "2025-02-01", " Ask at the desk.")
    assert summary(memory) == []
    terms(9, "2025-02-02")
    assert summary(memory) == [([], ["revised"])]


def test_a_context_is_undermined_by_a_retraction_and_not_by_the_next_turn(memory):
    memory.remember("I live in Leeds.", user="Ana Roe", thread="chat", time="2025-01-01")
    memory.prefer("Ana Roe", "seat", "aisle")
    memory.set_procedure("triage", "Be brief.")
    memory.context("Where do I live?", user="Ana Roe")
    memory.procedure("triage")
    memory.remember("I now live in York.", user="Ana Roe", thread="chat")
    memory.prefer("Ana Roe", "seat", "window")
    memory.set_procedure("triage", "Be kind.")
    assert summary(memory) == []
    memory.retract(source="chat#1", reason="another caller")
    assert summary(memory) == [([("current", "retracted")], ["retracted"])]


def test_an_inferred_answer_is_reached_from_a_premise_that_it_never_showed(memory):
    memory.define("owned_by", transitive=True)
    memory.claim("Tain", "owned_by", "Norvane", source="register")
    in_march(memory).get("Tain", "owned_by", infer=True)
    in_march(memory).get("Tain", "owned_by")
    memory.claim("Norvane", "owned_by", "Orsk", source="leak", valid_from="2020")
    [item] = memory.as_of().impact()
    assert [change.claim.value for change in item.changes] == ["Orsk"]


@pytest.mark.parametrize(
    ("write", "kind"),
    [
        (lambda it: it.link("K", "K2", reason="one firm"), "judged"),
        (lambda it: it.define("code", unique=True), "defined"),
        (lambda it: it.claim("L", "size", 1, source="crm", trust=10), "trusted"),
        (
            lambda it: [it.claim(Entity("K", n), "size", 1, source="b") for n in "12"],
            "learned",
        ),
    ],
)
def test_a_change_to_no_claim_of_its_own_is_named(memory, write, kind):
    memory.define("code", cardinality="one")
    for subject, value in [("K", "X1"), ("K2", "X2"), ("L", "X1")]:
        memory.claim(subject, "code", value, source="crm")
    memory.require("K", "code", min_trust=50)
    write(memory)
    [(_, kinds)] = summary(memory)
    assert kind in kinds


def test_a_strict_requirement_is_undermined_by_a_back_dated_passage(memory):
    memory.remember("I live at 27 Kiln Road, Reading RG4 8UE.", user="Ana Roe", time="2025-01-15")
    for strict in (False, True):
        in_march(memory).require("Ana Roe", "address", strict=strict)
    memory.remember("landlord sold up, im on my sisters sofa", user="Ana Roe", time="2025-02-15")
    [item] = memory.as_of().impact()
    assert (item.arguments["strict"], item.changes[0].kind) == (True, "unread")


def test_since_gives_each_finding_once_and_misses_no_late_read(memory, bristol):
    stale = memory.as_of(valid_at=MARCH, receipts=True)
    memory.claim("Ana", "residence", "Bath", source="lease", valid_from="2025-02-01")
    night = memory.as_of().impact()
    memory.claim("Ana", "residence", "Bath", source="bill", valid_from="2025-02-01")
    assert (len(night), summary(memory, since=night.position)) == (1, [])
    assert summary(memory, since=night.known_at) == []
    assert len(summary(memory, since=night.known_at[:10])) == 1
    late = stale.get("Ana", "residence").receipt
    assert [it.receipt for it in memory.as_of().impact(night.position)] == [late]
    with pytest.raises(InputError, match="after the view's 0"):
        memory.as_of(0).impact(night.position)


def test_a_reference_is_a_receipts_or_an_actions_and_a_page_is_bounded(memory, bristol):
    own = in_march(memory, reference="case").get("Ana", "residence").receipt
    acted_on = in_march(memory).get("Ana", "residence").receipt
    memory.record("paid", receipts=[acted_on], reference="case")
    memory.retract(bristol.id, reason="wrong")
    view = memory.as_of()
    assert [it.receipt for it in view.impact(reference="case")] == [own, acted_on]
    page = view.impact(limit=1, offset=1)
    assert ([it.receipt for it in page], page.truncated) == ([own], True)


def test_a_receipt_is_judged_under_the_scopes_that_it_was_read_under(memory, bristol):
    ana = memory.within("ana")
    hers = in_march(ana).get("Ana", "residence").receipt
    memory.within("fraud").claim("Ana", "residence", "Bath", source="desk")
    assert hers not in [it.receipt for it in memory.as_of().impact()]
    assert (len(memory.as_of().impact()), len(ana.as_of().impact())) == (1, 0)
    ana.claim("Ana", "residence", "York", source="chat")
    assert [it.receipt for it in ana.as_of().impact()] == [hers]


def test_an_erasure_undermines_nothing_and_takes_the_question(memory, bristol):
    memory.erase(source="call", reason="asked")
    assert summary(memory) == []
    assert memory.as_of().impact().erased
    memory.claim("Ana", "residence", "Bath", source="lease")
    assert summary(memory) == [([("(erased)", "Bath")], ["learned"])]
    memory.erase(entity="Ana", reason="asked")
    memory.claim("Ana", "residence", "York", source="deed")
    assert summary(memory) == []
    memory.verify()


def test_a_scope_that_was_still_empty_is_among_those_that_a_read_had(ledger):
    agent = ledger.within("user/1", also=["sanctions"])
    receipt = agent.get("Bo Lin", "listed").receipt
    assert ledger.replay(receipt).receipt.scopes == ("user/1", "sanctions")
    ledger.within("other").claim("Bo Lin", "listed", "no", source="rumour")
    assert summary(ledger) == []
    ledger.within("sanctions").claim("Bo Lin", "listed", "yes", source="list")
    assert summary(ledger) == summary(agent) == [([("unknown", "yes")], ["learned"])]
    assert summary(ledger.within("user/1")) == []
    assert ledger.replay(receipt).matches


def test_a_receipt_that_outlives_its_claim_is_compared_by_its_own_copy(memory):
    memory.retain("brief", at_most=0, covers=["claim"])
    memory.retain("audit", at_least=184, covers=["receipt"])
    memory.claim("Ana", "residence", "Cork", source="call")
    memory.get("Ana", "residence")
    memory.expire()
    [again] = memory.claim("Ana", "residence", "Cork", source="lease").claims
    assert summary(memory) == []
    memory.correct(again.id, value="Bath", reason="misread")
    assert [differences for differences, _ in summary(memory)] == [[("Cork", "Bath")]]


def test_a_table_that_is_replaced_undermines_only_the_rows_that_changed(memory, tmp_path):
    def load(city):
        (tmp_path / "t.csv").write_text(f"name,residence\nAna Roe,Leeds\nBen Ito,{city}\n")
        memory.import_table(tmp_path / "t.csv", key="name", replace=True)

    load("Cork")
    for name in ("Ana Roe", "Ben Ito"):
        view = memory.as_of(reference=name)
        view.get(name, "residence"), view.history(name)
    load("Bath")
    assert [it.reference for it in memory.as_of().impact()] == ["Ben Ito"] * 2


def test_what_changed_nothing_is_not_blamed(memory, bristol):
    memory.claim("A. Roe", "age", 40, source="form")
    memory.link("Ana", "A. Roe", reason="the same")
    memory.define("residence", four_eyes=True)
    memory.claim("Ana", "residence", "Bath", source="lease")
    assert [kinds for _, kinds in summary(memory)] == [["learned"]]


def test_a_later_sighting_that_bounds_a_claim_with_only_an_end_is_named(memory):
    memory.claim("Ana", "residence", "Cork", source="form", valid_to="2025-11-01")
    in_march(memory).get("Ana", "residence")
    memory.claim("Ana", "residence", "Cork", source="form", seen_at="2025-07-01")
    assert summary(memory) == [([("uncertain: possibly Cork", "unknown")], ["learned"])]


def test_a_new_action_brings_back_a_receipt_that_was_listed_before(memory, bristol):
    memory.retract(bristol.id, reason="wrong")
    night = memory.as_of().impact()
    memory.record("wired the money", receipts=[night[0].receipt])
    [item] = memory.as_of().impact(night.position)
    assert item.actions[-1].action == "wired the money"
    with pytest.raises(InputError, match="since is 2999, which is in the future"):
        memory.as_of().impact("2999")


def test_since_can_be_the_first_day_of_all(memory):
    memory.get("Kelpworks", "ceo")
    memory.claim("Kelpworks", "ceo", "Dana Royle", source="registry", valid_from="2020")
    assert len(memory.as_of().impact("0001-01-01")) == 1
