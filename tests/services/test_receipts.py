import json
import random
from dataclasses import replace

import pytest

from claimledger import Entity, InputError, NotFoundError, RefusedError
from claimledger.services import reads


@pytest.fixture
def bank(ledger):
    ledger.ingest("Dana Royle is the CEO of Kelpworks Ltd.", "release", time="2025-03-01")
    ledger.ingest("Piet Smalberg is the CEO of Kelpworks Ltd.", "press", time="2025-04-01")
    ledger.ingest("Ana Roe moved to Cork in 2010.", "form")
    return ledger


READS = [
    lambda view: view.get(Entity("Kelpworks Ltd", "1"), "ceo", precedence=iter(["press"])),
    lambda view: view.require("Ana Roe", "residence", max_age="1y"),
    lambda view: view.search("who runs Kelpworks?", limit=1),
    lambda view: view.facts(policy="evidence"),
    lambda view: view.history("Ana Roe"),
    lambda view: view.conflicts(),
    lambda view: view.why("Kelpworks Ltd", "ceo"),
    lambda view: view.diff(0),
    lambda view: view.entities("Ana"),
    lambda view: view.duplicates(),
    lambda view: view.log(limit=3),
    lambda view: view.receipts(),
    lambda view: view.holds(),
    lambda view: view.digest(),
]


def test_every_read_of_an_audited_view_replays_and_a_plain_view_logs_nothing(bank):
    position = bank.position
    assert [read(bank.as_of()).receipt for read in READS] == [None] * len(READS)
    assert bank.position == position
    audited = bank.as_of(reference="case-881", receipts=True)
    results = [read(audited) for read in READS]
    assert [r.receipt for r in results] == [
        r.id for r in bank.as_of().receipts(reference="case-881")
    ]
    bank.ingest("Ana Roe moved to Oslo in 2005.", "late")
    for result in results:
        replay = bank.replay(result.receipt)
        assert json.dumps(replay.result) == json.dumps(result.to_dict())
        assert (replay.matches, replay.erased, replay.receipt.position) == (True, False, position)
    bank.verify()


def test_a_refusal_leaves_a_receipt_too(bank):
    with pytest.raises(RefusedError) as refusal:
        bank.require("Kelpworks Ltd", "ceo")
    replay = bank.replay(refusal.value.receipt)
    assert (replay.receipt.outcome, replay.result["answer"]) == (
        "contested",
        refusal.value.answer.to_dict(),
    )


def test_a_read_that_cannot_log_its_receipt_raises(bank, open_ledger):
    with pytest.raises(InputError, match="read-only"):
        open_ledger("default", read_only=True).get("Ana Roe", "residence")


def test_replay_shows_what_has_changed_since(bank):
    evidence = bank.search("Ana Roe")
    bank.ingest("Ana Roe moved to Oslo in 2015. Lev Marsh lives in Riga.", "late")
    changes = bank.replay(evidence.receipt).changes
    assert [(c.kind, c.claim.value, c.back_dated) for c in changes] == [
        ("learned", "Oslo", True),
        ("superseded", "Cork", True),
    ]


def test_replay_outlives_the_ranker_and_notices_one_that_changed_unannounced(
    bank, open_ledger, monkeypatch
):
    evidence = bank.search("Kelpworks")
    monkeypatch.setattr("claimledger.retrieve.search.matches._K1", 2000)
    bank = open_ledger("default")  # as a later release would, with no scores in memory
    assert bank.replay(evidence.receipt).matches is False
    monkeypatch.setitem(reads.READS, "search", replace(reads.SEARCH, version=99))
    replay = bank.replay(evidence.receipt)
    assert (replay.result, replay.matches) == (evidence.to_dict(), None)


def test_which_decisions_relied_on_a_claim(bank, open_ledger, clock):
    first = bank.get("Ana Roe", "residence", reference="loan-1")
    clock("2999-01-01T00:00Z")
    second = open_ledger("default", actor="bot").search("Kelpworks")
    bank.record("approved the loan", receipts=[first.receipt], reference="loan-1")
    view = bank.as_of()
    [receipt] = view.receipts(claim=first.values[0].claims[0].id[:8])
    assert [(a.action, a.actor, a.reference) for a in receipt.actions] == [
        ("approved the loan", "tester", "loan-1")
    ]
    assert dict(receipt.arguments) == {"subject": "Ana Roe", "predicate": "residence"}
    for wanted in ({"actor": "bot"}, {"since": "2998-01-01"}):
        assert [each.id for each in view.receipts(**wanted)] == [second.receipt]
    with pytest.raises(NotFoundError, match="entry 1 is no receipt"):
        bank.record("guessed", receipts=[1])
    with pytest.raises(InputError, match="each receipt is None"):
        bank.record("guessed", receipts=[view.search("x").receipt])


def test_a_receipt_does_not_hold_up_an_import(open_ledger):
    ledger = open_ledger(importing=True)
    for year in (2020, 2021):
        ledger.claim("K", "p", year, source="s", recorded_at=f"{year}-01-01")
        assert ledger.replay(ledger.get("K", "p").receipt).receipt.imported
    ledger.verify()


def test_a_receipt_replays_byte_for_byte_after_ten_thousand_writes(memory):
    chance, last = random.Random(0), None
    memory.ingest("Firm0 is headquartered in Cork. Dana Royle is the CEO of Firm0.", "first")
    results = [memory.search("who runs Firm0?"), memory.get("Firm0", "ceo")]
    for number in range(10_000):
        firm = f"Firm{chance.randrange(3000) if number % 500 else 0}"
        if number % 1000 == 998:
            memory.link("Firm0", last, reason="merged")
        elif number % 1000 == 999:
            conflict = next(c for c in memory.as_of().conflicts("Firm0") if not c.ruling)
            memory.decide(conflict, conflict.values[0], reason="checked")
        elif number % 100 == 1:
            memory.ingest(f"{firm} runs late, and so does Firm0.", f"note-{number}")
        else:
            last = firm
            memory.claim(
                firm, "ceo", f"P{number}", source="s", valid_from=f"{chance.randint(1950, 2020)}"
            )
    assert sum(entry.ends_write for entry in memory.as_of().log()) > 10_000
    for result in results:
        replay = memory.replay(result.receipt)
        assert json.dumps(replay.result) == json.dumps(result.to_dict())
        assert replay.matches
        assert {"learned", "ruled"} <= {change.kind for change in replay.changes}
