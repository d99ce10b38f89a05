"""Rulings where one claim is in two conflicts: over a unique value's holder, and over the value."""

import pytest

from support.stored import first_format


def mistyped(ledger, **definition):
    ledger.define("passport", unique=True, **definition)
    for name, number, source in (("Ann", "X1", "a"), ("Bob", "X1", "b"), ("Ann", "X2", "c")):
        ledger.claim(name, "passport", number, source=source)
    return {it.kind: it for it in ledger.as_of().conflicts()}


def states(ledger):
    return [ruling.state for ruling in ledger.as_of().rulings()]


@pytest.mark.parametrize("order", [("unique", "values"), ("values", "unique")])
def test_each_is_decided_on_its_own(memory, order):
    conflicts, winners = mistyped(memory), {"unique": "Bob", "values": "X2"}
    for done, kind in enumerate(order, 1):
        assert (
            memory.decide(conflicts[kind], winners[kind], reason="seen").ruling.state == "standing"
        )
        left = [(it.conflict.kind, it.lapsed) for it in memory.as_of().queue()]
        assert left == [(other, None) for other in order[done:]]
    assert [memory.require(name, "passport") for name in ("Ann", "Bob")] == ["X2", "X1"]
    memory.claim("Cy", "passport", "X1", source="d")
    assert dict(zip(order, states(memory), strict=True)) == {
        "unique": "lapsed",
        "values": "standing",
    }
    for source in "bd":
        memory.retract(source=source, reason="wrong")
    assert sorted(states(memory)) == ["moot", "standing"]
    memory.verify()


def test_a_pending_ruling_stands_in_for_its_own_conflict_alone(ledger, open_ledger):
    ruling = ledger.decide(mistyped(ledger, four_eyes=True)["unique"], "Bob", reason="seen").ruling
    assert sorted(item.kind for item in ledger.as_of().queue()) == ["approval", "conflict"]
    assert (
        open_ledger("default", actor="bo").approve(ruling, reason="yes").ruling.state == "standing"
    )


def test_the_first_format_answers_as_it_did_and_can_be_ruled_on(memory):
    with first_format():
        memory.define("passport", unique=True)
        for name in ("Ann", "Bob"):
            memory.claim(name, "passport", "X1", source=name)
        memory.decide(memory.as_of().conflicts()[0], "Bob", reason="seen")
        then = memory.claim("Ann", "passport", "X2", source="c").position
    [values] = memory.as_of().conflicts(status="contested")
    memory.decide(values, "X2", reason="seen")
    assert states(memory) == ["standing", "standing"]
    earlier = memory.as_of(then).get("Ann", "passport").conflicts
    assert [it.ruling.state for it in earlier if it.ruling] == ["partly lapsed"]
