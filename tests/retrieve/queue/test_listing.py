"""What the queue lists, and in what order."""

import pytest

import claimledger
from claimledger import Entity, InputError, NotFoundError
from support.queues import TERMS, rivals, with_every_kind


def test_it_lists_each_kind_until_it_is_settled(ledger, open_ledger):
    with_every_kind(ledger, open_ledger("default", actor="bo"))
    before = ledger.as_of()
    items = {item.kind: item for item in before.queue()}
    assert dict(before.queue().totals) == dict.fromkeys(items, 1)
    assert len(items) == 5
    assert [(it.letter, it.value, len(it.sources)) for it in items["conflict"].sides] == [
        ("A", "Dana Royle", 2),
        ("B", "Ivo Marsh", 1),
    ]
    assert items["approval"].summary == "bo ruled for 500"
    assert [before.queue(item=item.id)[0] for item in items.values()] == list(items.values())
    assert {it.kind for it in before.queue("Tain Ltd")} == {"conflict", "approval"}
    assert [it.kind for it in before.queue(predicate="residence")] == ["unread"]
    assert [it.kind for it in before.queue("piet smalberg")] == ["duplicate"]
    assert dict(before.queue(kind=["unread", "approval"]).totals) == {"approval": 1, "unread": 1}

    ledger.decide(items["conflict"].id, "Ivo Marsh", reason="minutes")
    ledger.approve(items["approval"].ruling, reason="seen")
    ledger.dismiss(items["discrepancy"].id, reason="two products")
    ledger.dismiss(items["unread"].id, reason="a visit")
    ledger.distinguish(*items["duplicate"].duplicate.names, reason="cousins")
    assert (ledger.as_of().queue().total, ledger.as_of().queue().gaps) == (0, ())
    assert list(before.queue()) == list(ledger.as_of(before.position).queue())
    assert before.queue().total == 5
    with pytest.raises(NotFoundError, match="decided by tester"):
        ledger.as_of().queue(item=items["conflict"].id[:8])


def test_the_three_orders_and_the_pages(memory):
    for name, values in {"Old": "xy", "Wide": "xyzx", "Read": "xy", "Acted": "xyz"}.items():
        rivals(memory, name, "grade", *values)
    audited = memory.as_of(receipts=True)
    for _ in range(3):
        audited.get("Read", "grade")
    memory.record("lent", receipts=[audited.get("Acted", "grade").receipt])
    audited.queue("Wide"), audited.conflicts("Wide")  # to review is not to rely

    def order(**options):
        return " ".join(item.subject for item in memory.as_of().queue(**options))

    assert order() == "Acted Read Old Wide"
    assert order(sort="oldest") == "Old Wide Read Acted"
    assert order(sort="sources") == "Wide Acted Old Read"
    first, second = (memory.as_of().queue(limit=3, offset=offset) for offset in (0, 3))
    assert [(it.actions, it.receipts) for it in first] == [(1, 1), (0, 3), (0, 0)]
    assert [(len(it), it.total, it.truncated) for it in (first, second)] == [
        (3, 4, True),
        (1, 4, False),
    ]
    assert memory.as_of(audited.position).queue()[0].subject == "Old"


def test_a_restricted_view_counts_only_the_receipts_and_actions_that_it_may_see(memory):
    rivals(memory, "Tain", "grade", "x", "y")
    ana, bo = memory.within("user/ana"), memory.within("user/bo")
    for ledger in (memory, ana, bo):
        receipt = ledger.as_of(receipts=True).get("Tain", "grade").receipt
        memory.record("lent", receipts=[receipt])
    bo.record("declined", receipts=[receipt])
    items = [ledger.as_of().queue()[0] for ledger in (memory, ana, bo)]
    assert [(it.receipts, it.actions) for it in items] == [(3, 4), (1, 0), (1, 1)]


def test_a_search_that_showed_a_side_relied_on_the_discrepancy(memory):
    for days in (2, 5):
        memory.ingest(TERMS.format(days), f"leaflet {days}", title="Transfers")
    memory.record("told her", receipts=[memory.search("how long is a transfer?").receipt])
    [item] = memory.as_of().queue()
    assert (item.kind, item.actions, item.receipts) == ("discrepancy", 1, 1)


def test_among_equals_a_conflict_comes_before_an_older_hint(memory):
    for days in (2, 5):
        memory.ingest(TERMS.format(days), f"leaflet {days}", title="Transfers")
    rivals(memory, "Tain", "chair", "Dana", "Ivo")
    assert [item.kind for item in memory.as_of().queue()] == ["conflict", "discrepancy"]
    memory.record("told her", receipts=[memory.search("how long is a transfer?").receipt])
    assert memory.as_of().queue()[0].kind == "discrepancy"


def test_an_item_says_that_its_ruling_has_lapsed(memory):
    item = rivals(memory, "Tain", "chair", "Dana Royle", "Ivo Marsh")
    ruling = memory.decide(item.conflict, "Dana Royle", reason="minutes").ruling
    memory.claim("Tain", "chair", "Ines Duarte", source="press")
    assert (item.lapsed, memory.as_of().queue()[0].lapsed) == (None, ruling.entry)


def test_an_empty_queue_names_the_undefined_predicates_that_hide_conflicts(memory):
    for flight in ("AA-1", "AA-2", "AA-3"):
        for source, time in (("airline", "7:55 p.m."), ("airport", "7:43 p.m.")):
            memory.claim(flight, "arrival", time, source=source)
    queue = memory.as_of().queue()
    assert (queue.total, [gap.predicate for gap in queue.gaps]) == (0, ["arrival"])


def test_it_has_the_unread_passages_of_get_and_those_past_its_five(memory):
    memory.remember("I live in Reading.", user="Ana Roe", time="2025-01-15")
    for day in range(1, 8):
        memory.remember("landlord sold up, im on a sofa", user="Ana Roe", time=f"2025-06-0{day}")
    memory.claim("Norvane Ltd", "ceo", "Ivo Marsh", source="registry", seen_at="2025-01-10")
    memory.claim("Tarn Marine", "founded", "1990", source="registry")
    memory.link("Norvane Ltd", "Tarn Marine", reason="renamed")
    memory.ingest("Tarn Marine is looking for a new boss.", "press", time="2025-05-01")
    view = memory.as_of()
    shown = [*view.get("Ana Roe", "residence").unread, *view.get("Norvane Ltd", "ceo").unread]
    listed = [item.unread for item in view.queue(kind="unread")]
    assert (len(shown), len(listed)) == (6, 8)
    assert set(shown) < set(listed)


def test_what_it_keeps_between_reads_is_never_stale(tmp_path):
    def totals(view):
        return {kind: count for kind, count in view.queue().totals.items() if count}

    path = tmp_path / "a.db"
    with claimledger.open(path, actor="ana") as ledger, claimledger.open(path, actor="bo") as other:
        start = with_every_kind(ledger, other).position
        every = totals(ledger.as_of())
        assert "unread" not in totals(ledger.as_of(valid_at="2025-03-01"))
        assert totals(ledger.as_of(valid_at="2025-07-01")) == every
        other.dismiss(other.as_of().queue(kind="unread")[0].id, reason="a visit")
        other.claim("Orrin", "owner", "Piet Smalburg", source="letter")
        other.ingest(TERMS.format(9), "leaflet 9", title="Transfers")
        grown = totals(ledger.as_of())
        assert grown == {"conflict": 1, "approval": 1, "discrepancy": 3, "duplicate": 3}
        assert totals(ledger.as_of(start)) == every
        other.erase(source="letter", reason="asked")
        assert "duplicate" not in totals(ledger.as_of(start))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "conflicts"}, "use one of: conflict, approval"),
        ({"kind": []}, "kind is empty"),
        ({"sort": "newest"}, "use one of: relied, oldest, sources"),
        ({"limit": 0}, "limit is 0"),
        ({"assignee": 7}, "give it as text"),
        ({"item": "Tain Ltd"}, "not the id of an item"),
        ({"item": "abcdef12"}, "nothing that is open has the id"),
        ({"item": "abcdef12", "kind": "unread"}, "not both"),
    ],
)
def test_bad_arguments(memory, options, message):
    with pytest.raises(InputError, match=message):
        memory.as_of().queue(**options)


def test_a_name_that_fits_several_entities_is_not_queued_since_it_cannot_be_judged(memory):
    for name in (Entity("Sam Roe", "1"), Entity("Sam Roe", "2"), "Sam Roe", "Ana Roe", "A. Roe"):
        memory.claim(name, "residence", "Cork", source="crm")
    view = memory.as_of()
    assert len(view.duplicates()) == 3
    [item] = view.queue(kind="duplicate")
    assert {it.name for it in item.duplicate.names} == {"Ana Roe", "A. Roe"}
