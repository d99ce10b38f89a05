"""Notes and assignments: whom they stay with, who sees them, and what erases them."""

import json

import pytest

import claimledger
from claimledger import InputError, NotFoundError
from support.queues import rivals, with_every_kind

START = "2018-01-01"


def remarks(ledger, **options):
    queue = ledger.as_of().queue(**options)
    return [[note.text for note in item.notes if note.text] for item in queue]


def whole_log(ledger):
    return json.dumps(ledger.as_of().log(limit=None).to_dict())


def test_every_kind_takes_notes_which_verify_and_are_restored(ledger, open_ledger, tmp_path):
    with_every_kind(ledger, open_ledger("default", actor="bo"))
    for item in ledger.as_of().queue():
        ledger.note(item, f"on the {item.kind}", assign="Bo")
    queue = ledger.as_of().queue(assignee="bo")
    assert remarks(ledger) == [[f"on the {item.kind}"] for item in queue]
    assert (queue.total, ledger.as_of().queue(assignee="").total) == (5, 0)
    ledger.verify()
    ledger.export(tmp_path / "all.jsonl")
    claimledger.restore(tmp_path / "all.jsonl", tmp_path / "copy.db")
    with claimledger.open(tmp_path / "copy.db") as copy:
        assert list(copy.as_of().queue()) == list(queue)


def test_assigning_unassigning_and_repeating(memory):
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    assert memory.note(item, assign="").duplicate
    assert memory.note(item, assign="Nobody").duplicate
    assigned = memory.note(item.id[:8], "asked", assign="bo")
    assert memory.note(item.conflict, "asked", assign="bo").duplicate
    assert not memory.note(item, assign="").duplicate
    [now] = memory.as_of().queue()
    assert [(it.actor, it.text, it.assignee) for it in now.notes] == [
        ("tester", "asked", None),
        ("tester", None, "bo"),
        ("tester", None, ""),
    ]
    assert (now.assignee, memory.as_of(assigned.position).queue()[0].assignee) == (None, "bo")
    with pytest.raises(InputError, match="nothing to note"):
        memory.note(item)
    memory.decide(item.id, "Ivo Marsh", reason="minutes")
    with pytest.raises(NotFoundError, match="has been decided"):
        memory.note(item, "too late")


def test_they_stay_with_a_conflict_as_its_claims_come_and_go(memory):
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    rivals(memory, "Orrin", "chair", "Dana Royle", "Ivo Marsh")
    memory.note(item, "asked", assign="bo")
    memory.claim("Tain", "chair", "Ines Duarte", source="press")
    memory.note(item.id, "by its old id")
    for source, value in (("site 1", "Dana Royle"), ("site 2", "Ivo Marsh")):
        memory.retract(source=source, reason="sent again")
        memory.claim("Tain", "chair", value, source=f"{source} again")
    memory.retract(source="press", reason="wrong")
    memory.claim_many([{"value": v, "source": v} for v in "xy"], subject="Orrin", predicate="chair")
    [now] = memory.as_of().queue(assignee="bo")
    assert now.id != item.id
    assert memory.as_of().queue(item=item.id)[0] == now
    assert remarks(memory, sort="sources", subject="Tain") == [["asked", "by its old id"]]
    assert remarks(memory, subject="Orrin") == [[]]


def test_they_stay_while_every_side_is_corrected_or_gives_way(memory):
    memory.note(rivals(memory, "Tain", "chair", "Dana", "Ivo"), "asked")
    for ending in ("h", "n"):
        for side in memory.as_of().conflicts()[0].values:
            memory.correct(side.claims[0].id, value=side.value + ending, reason="misread")
    for source, name in (("site 1", "Ines"), ("site 2", "Ravi")):
        memory.claim("Tain", "chair", name, source=name)
        memory.retract(source=source, reason="wrong")
    assert remarks(memory, kind="conflict") == [["asked"]]
    for name in ("Ines", "Ravi"):
        memory.retract(source=name, reason="wrong")
    rivals(memory, "Tain", "chair", "Ada", "Ben")
    assert remarks(memory, kind="conflict") == [[]]


def test_one_name_in_two_scopes_is_two_sources_until_one_is_erased(memory):
    for scope, name in (("user/ana", "Ida K. Lund"), ("user/zorvath", "Ida Lund")):
        memory.within(scope).claim("Tain", "ceo", name, source="crm")
    both = {("crm in scope user/ana",), ("crm in scope user/zorvath",)}
    queue = memory.as_of().queue()
    assert [({it.sources for it in item.sides}, item.sources) for item in queue] == [(both, 2)] * 2
    receipt = memory.as_of(receipts=True).queue(kind="duplicate").receipt
    memory.erase(scope="user/zorvath", reason="asked")
    assert "zorvath" not in whole_log(memory) + json.dumps(memory.replay(receipt).to_dict())


def test_each_part_of_a_conflict_that_splits_keeps_them_and_then_has_its_own(memory):
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh", since=START)
    memory.note(item, "before")
    memory.claim("Tain", "chair", "Ines Duarte", source="press", valid_from=START, valid_to="2020")
    earlier, later = sorted(memory.as_of().queue(), key=lambda it: -len(it.sides))
    memory.note(later, "after")
    assert remarks(memory, item=earlier.id) == [["before"]]
    assert remarks(memory, item=later.id) == [["before", "after"]]


def test_they_stay_while_a_ruling_awaits_approval(memory):
    memory.define("chair", four_eyes=True)
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    memory.note(item, "asked")
    ruling = memory.decide(item.id, "Ivo Marsh", reason="minutes").ruling
    memory.note(f"ruling-{ruling.entry}", "not so")
    memory.revoke(ruling, reason="rejected")
    assert remarks(memory, kind="conflict") == [["asked", "not so"]]


def test_a_note_is_seen_only_with_its_writers_scope_and_all_that_it_is_about(ledger):
    item = rivals(ledger, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    ana, fraud = ledger.within("user/ana"), ledger.within("fraud")
    ledger.note(item, "shared")
    ana.note(item, "ana's", assign="ana")
    fraud.claim("Tain", "chair", "Ines Duarte", source="tip")
    ledger.note(item, "of the tip")
    assert remarks(ana) == [["shared", "ana's"]]
    assert remarks(fraud) == [["shared", "of the tip"]]
    assert remarks(ledger) == [["shared", "ana's", "of the tip"]]
    assert (fraud.as_of().queue()[0].assignee, ana.as_of().queue()[0].assignee) == (None, "ana")
    assert "ana's" in json.dumps(ledger.disclose(scope="user/ana").to_dict())
    for scope in ("user/ana", "fraud"):
        ledger.erase(scope=scope, reason="asked")
    assert remarks(ledger) == [["shared"]]
    assert "of the tip" not in whole_log(ledger)
    ledger.verify()


@pytest.mark.parametrize(
    "erasure",
    [
        {"source": "site 3"},
        {"entity": "Zorvath Quillon"},
        {"entity": "Zorvath Quillon", "redact": True},
        {"entity": "Tain Ltd"},
    ],
    ids=str,
)
def test_a_note_and_its_receipts_go_with_any_claim_that_it_was_about(memory, erasure):
    item = rivals(memory, "Tain Ltd", "chair", "Dana Royle", "Ivo Marsh", "Zorvath Quillon")
    number = memory.note(item, "the third is on bail").position
    receipt = memory.as_of(receipts=True).queue().receipt
    assert number in memory.disclose(entity="Zorvath Quillon").withheld  # it is about others too
    assert "on bail" in json.dumps(memory.disclose(entity="Tain Ltd").to_dict())
    memory.erase(**erasure, reason="asked")
    assert "on bail" not in whole_log(memory) + json.dumps(memory.replay(receipt).to_dict())
    assert not any(remarks(memory))
    memory.verify()


def test_a_name_is_erased_from_a_remark_and_as_an_assignee(memory):
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    memory.note(item, "ask the registry", assign="Zorvath Quillon")
    memory.note(item, "Zorvath Quillon phoned")
    receipt = memory.as_of(receipts=True).queue(assignee="Zorvath Quillon").receipt
    assert "phoned" in json.dumps(memory.disclose(entity="Zorvath Quillon").to_dict())
    memory.erase(entity="Zorvath Quillon", reason="asked")
    assert remarks(memory) == [["ask the registry", "(erased)"]]
    assert memory.as_of().queue()[0].assignee is None
    assert "Quillon" not in whole_log(memory) + json.dumps(memory.replay(receipt).to_dict())
    memory.verify()


def test_notes_on_texts_go_when_those_are_redacted_or_expire(memory, clock):
    clock("2025-01-01T00:00:00+00:00")
    memory.retain("chat", at_most=30)
    for days, retention in ((2, "chat"), (5, None)):
        text = f"A transfer to another bank arrives within {days} working days of the instruction."
        memory.ingest(text, f"leaflet {days}", title="Transfers", retention=retention)
        text = f"The fee for Zorvath Quillon is {days} pounds for each statement.\n\nAsk us."
        memory.ingest(text, f"letter {days}", title="Fees")
    for item in memory.as_of().queue():
        memory.note(item, f"it says {item.discrepancy.sides[0].citation.quote[:10]} somewhere")
    assert whole_log(memory).count("somewhere") == 2
    memory.erase(entity="Zorvath Quillon", redact=True, reason="asked")
    assert whole_log(memory).count("somewhere") == 1
    clock("2025-03-01T00:00:00+00:00")
    memory.expire()
    assert "somewhere" not in whole_log(memory)
    memory.verify()
