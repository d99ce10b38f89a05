"""Unread passages and discrepancies: where they show, and what a person can do about them."""

import pytest

from claimledger import InputError, NotFoundError, RefusedError

ANA = "Ana Roe"
HINT = "Leeds is behind me now, so please hold any post until I have settled."
TERMS = "A transfer abroad arrives within {} working days of the customer's instruction."


@pytest.fixture
def doubted(ledger):
    ledger.ingest("I live in Leeds.", "first", speaker=ANA, time="2025-01-10")
    ledger.ingest(HINT, "second", speaker=ANA, time="2025-06-19")
    return ledger


@pytest.fixture
def differing(ledger):
    for name, days in (("terms", 2), ("leaflet", 5)):
        ledger.ingest(TERMS.format(days), name, title="Transfers abroad", time="2025-06-02")
    return ledger


def test_every_answer_on_the_value_lists_the_passage(doubted):
    view = doubted.as_of()
    answer = view.get(ANA, "residence")
    assert (answer.status, [it.citation.quote for it in answer.unread]) == ("supported", [HINT])
    others = view.why(ANA, "residence").answer, *view.facts(ANA), *view.show(ANA).facts
    assert {other.unread for other in others} == {answer.unread}
    assert doubted.as_of(valid_at="2025-03-01").get(ANA, "residence").unread == ()


def test_only_a_strict_require_refuses_and_its_receipt_replays(doubted):
    assert doubted.require(ANA, "residence") == "Leeds"
    with pytest.raises(RefusedError) as refusal:
        doubted.require(ANA, "residence", strict=True)
    assert refusal.value.cause == "unread"
    doubted.dismiss(refusal.value.answer.unread[0], reason="she is only on holiday")
    replay = doubted.replay(refusal.value.receipt)
    assert replay.matches
    assert replay.result["answer"]["unread"][0]["citation"]["quote"] == HINT
    assert doubted.require(ANA, "residence", strict=True) == "Leeds"


def test_a_dismissal_is_logged_once_and_changes_no_earlier_view_or_digest(doubted):
    before = doubted.as_of()
    [passage] = before.get(ANA, "residence").unread
    assert not doubted.dismiss(passage.id, reason="holiday").duplicate
    assert doubted.dismiss(passage, reason="holiday").duplicate
    assert doubted.get(ANA, "residence").unread == ()
    assert before.get(ANA, "residence").unread == (passage,)
    assert doubted.as_of().digest() == before.digest()
    doubted.verify()


def test_erasing_a_passage_reaches_the_receipts_and_the_dismissal(doubted):
    answer = doubted.get(ANA, "residence")
    doubted.dismiss(answer.unread[0], reason="she is behind with the rent")
    doubted.erase(source="second", reason="asked")
    assert "behind" not in str(doubted.replay(answer.receipt).to_dict())
    assert "behind" not in str(doubted.as_of().log().to_dict())
    doubted.verify()


@pytest.mark.parametrize(
    ("doubt", "error"),
    [("soon", InputError), (7, InputError), ("999:0-5/residence", NotFoundError)],
)
def test_a_bad_id_writes_nothing(doubted, doubt, error):
    position = doubted.as_of().position
    with pytest.raises(error):
        doubted.dismiss(doubt, reason="none")
    assert doubted.as_of().position == position


@pytest.mark.parametrize(("right", "wrong"), [("/residence", "/residnce"), (":0-", ":3-")])
def test_a_mistyped_id_is_not_found(doubted, right, wrong):
    [passage] = doubted.get(ANA, "residence").unread
    with pytest.raises(NotFoundError):
        doubted.dismiss(passage.id.replace(right, wrong), reason="holiday")


def test_a_context_never_shows_the_value_without_its_doubt(doubted):
    view, shown = doubted.as_of(), 0
    for budget in range(60, 240, 15):
        prompt = view.context("live in Leeds", user=ANA, budget=budget, turns=0).to_prompt()
        shown += "I live in Leeds." in prompt
        assert "I live in Leeds." not in prompt or HINT in prompt
    assert shown


def test_a_sweep_finds_a_short_sentence_that_differs_only_in_its_figure(memory):
    for days in (5, 10):
        memory.ingest(f"Refunds are paid within {days} working days.", f"page {'ab'[days > 5]}")
    assert [it.reason for it in memory.as_of().discrepancies()] == ["duration"]


def test_a_dismissed_discrepancy_leaves_the_sweep_and_the_search(differing):
    def in_search():
        return {
            it.id for item in differing.search("transfer abroad").items for it in item.discrepancies
        }

    [found] = differing.as_of().discrepancies()
    assert (in_search(), found.imported) == ({found.id}, False)
    differing.dismiss(found, reason="the leaflet is for another product")
    assert (list(differing.as_of().discrepancies()), in_search()) == ([], set())


def test_a_contested_discrepancy_is_a_conflict_that_quotes_both_sides(differing):
    [found] = differing.as_of().discrepancies()
    assert differing.contest(found, "Transfers abroad", "arrival").notes == ()
    [conflict] = differing.as_of().conflicts()
    quotes = {side.value: side.claims[0].citation.quote for side in conflict.values}
    assert quotes == {f"{days} working days": TERMS.format(days) for days in (2, 5)}
    assert not differing.as_of().discrepancies()
    differing.verify()


def test_contesting_says_when_the_predicate_takes_many_values(differing):
    differing.claim("Transfers at home", "arrival", "at once", source="crm")
    [found] = differing.as_of().discrepancies()
    write = differing.contest(found.id, "Transfers abroad", "arrival", ["5", "2"])
    assert "`define`" in write.notes[0].text
    assert [(it.value, it.citation.source) for it in write.claims] == [
        ("2", "terms"),
        ("5", "leaflet"),
    ]


@pytest.mark.parametrize("values", [None, ["2"], ["2", "9"], ["days", "working"]])
def test_values_that_do_not_tell_the_sides_apart_are_refused(differing, values):
    [found] = differing.as_of().discrepancies()
    with pytest.raises(InputError):
        differing.contest(found.id, "Transfers abroad", "arrival", values)
    assert len(differing.as_of().discrepancies()) == 1


def test_the_report_shows_both_as_text(doubted, tmp_path):
    for name, days in (("<b>terms", 2), ("leaflet", 5)):
        doubted.ingest(TERMS.format(days), name, title="Transfers abroad")
    doubted.report(whole := tmp_path / "whole.html")
    doubted.report(own := tmp_path / "own.html", ANA)
    assert HINT in whole.read_text("utf-8")
    assert HINT in own.read_text("utf-8")
    assert "&lt;b&gt;terms" in whole.read_text("utf-8")
    assert "5 working days" not in own.read_text("utf-8")


@pytest.mark.parametrize("dressed", ["<p>{}</p>", "{} </3", "{} {{sigh}}", "<div><b>{}</b></div>"])
def test_markup_round_a_turn_does_not_hide_it(memory, dressed):
    memory.remember("I live at 27 Kiln Road, Reading RG4 8UE.", user=ANA, time="2025-01-10")
    memory.remember(dressed.format("we sold the house"), user=ANA, time="2025-06-10")
    [passage] = memory.get(ANA, "address").unread
    assert "we sold the house" in passage.citation.quote
