"""Loading a sheet again undoes nothing that was done after it was written."""

import pytest

from support.queues import rivals, rows_of, saved


def filled(ledger, **cells):
    return [row | cells for row in rows_of(ledger.as_of().queue())]


def refusal(ledger, rows):
    """Why the one row is refused, which must log nothing."""
    before = ledger.position
    [refused] = ledger.decide_many(saved(rows), reason="seen").refused
    assert ledger.position == before
    return refused.reason


@pytest.mark.parametrize("four_eyes", [False, True])
def test_a_revoked_ruling_is_made_again_only_by_a_later_sheet(memory, four_eyes):
    rivals(memory, "Tain", "chair", "Dana", "Dana", "Ivo", four_eyes=four_eyes)
    [row] = filled(memory, winner="A")
    memory.decide_many([row], reason="seen")
    [ruling] = memory.as_of().rulings()
    memory.revoke(ruling, reason="wrong")
    revoked = f"ruling {ruling.entry}, for this side, was revoked by tester"
    assert refusal(memory, [row]).startswith(f"{revoked} after the sheet was written")
    for position in ("", "1E+05", "position 99999"):
        assert "has no position" in refusal(memory, [row | {"position": position}])
    [left] = memory.decide_many(policy="evidence").undecided
    assert left.reason.endswith(revoked)
    assert memory.decide_many([row | {"winner": "B"}], reason="seen", dry_run=True).settled
    memory.retract(source="site 1", reason="sent again")
    memory.claim("Tain", "chair", "Dana", source="site 1")
    assert revoked in refusal(memory, [row])
    assert memory.decide_many(saved(filled(memory, winner="A")), reason="seen again").settled
    assert memory.decide_many([row], reason="seen").duplicate == 1


@pytest.mark.parametrize("word", ["link", "distinguish"])
def test_a_withdrawn_judgement_is_made_again_only_by_a_later_sheet(memory, word):
    names = ("Piet Smalberg", "Piet Smallberg")
    for name in names:
        memory.claim(name, "residence", "York", source=name)
    rows = filled(memory, winner=word)
    memory.decide_many(rows, reason="seen")
    memory.unlink(*names, reason="wrong")
    assert "withdrawn by tester after the sheet" in refusal(memory, rows)
    later = rows[0] | {"position": memory.position}
    assert memory.decide_many([later], reason="seen again").settled


def test_names_that_were_parted_are_not_joined_through_a_third(memory):
    names = ("Piet Smalberg", "Piet Smallberg", "The Dutchman")
    for name in names:
        memory.claim(name, "residence", "York", source=name)
    rows = filled(memory, winner="link")
    for name in names[:2]:
        memory.link(name, names[2], reason="an alias")
    memory.unlink(*names[1:], reason="wrong")
    assert "withdrawn" in refusal(memory, rows)


def test_an_item_is_not_taken_back_from_whoever_has_it_since(ledger, open_ledger):
    item = rivals(ledger, "Tain", "chair", "Dana", "Ivo")
    [row] = filled(ledger)
    for name in ("bo", "di"):  # one may mend one's own sheet
        assert ledger.decide_many([row | {"assign": name}]).settled
    for name in ("bo", "nobody"):
        assert "tester assigned it to di after" in refusal(ledger, [row | {"assign": name}])
    open_ledger("default", actor="cy").note(item, assign="cy")
    assert "cy assigned it to cy after" in refusal(ledger, [row | {"assign": "ed"}])
    assert ledger.decide_many([row | {"assign": "cy"}]).duplicate == 1
    assert ledger.decide_many(filled(ledger, assign="bo")).settled
