"""Which answers say `erased`: all that an erasure changed, and not a series that only moved on."""

import os
from contextlib import suppress
from itertools import product

import pytest

from claimledger import Entity, InputError, RefusedError
from tests.ledger.erasure.test_in_place import DAYS, NAMES, PREDICATES, SCOPES, Workload

ROUNDS = int(os.environ.get("CLAIMLEDGER_TEST_ERASURES", "2"))


def meaning(answer):
    """What an answer says. An id is left out, since a redaction changes that of what stays."""
    sides = [
        (it.value, it.negated, it.certain, it.preferred, [claim.entry for claim in it.claims])
        for it in answer.values
    ]
    rulings = [it.ruling and it.ruling.entry for it in answer.conflicts]
    return answer.status, sides, rulings, answer.candidates


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_no_erasure_changes_a_past_answer_without_saying_so(memory, tmp_path, seed):
    work, positions = Workload(memory, seed, tmp_path), []
    pick = work.pick
    for _ in range(4):
        work.run(12)
        positions.append(memory.position)
    for _ in range(3):
        person = {"entity": pick(NAMES), "redact": pick([True, False])}
        target = pick([work.target(), work.target(), person, {}])
        # The name of a scope that has been erased stands for a new one.
        scopes = [it for it in SCOPES if target != {"scope": it}]
        views = [
            reader.as_of(at, valid_at=pick(DAYS))
            for at in (pick(positions), memory.position)
            for reader in (memory, memory.within(pick(scopes)))
        ]
        asked = list(product(views, NAMES, PREDICATES))
        before = [view.get(name, predicate) for view, name, predicate in asked]
        with suppress(InputError):  # several scopes have a source of that name
            if work.chance.random() < 0.3:
                memory.hold(**work.target(), reason="audit")
            memory.erase(**target, only_free=True, reason="asked") if target else memory.expire()
        for (view, name, predicate), old in zip(asked, before, strict=True):
            new = view.get(name, predicate)
            assert new.erased or (meaning(new), old.erased) == (meaning(old), False), target
        work.run(6)
    memory.verify()


def test_a_link_or_a_namesake_that_goes_flags_the_answers_that_it_shaped(memory):
    memory.claim("Kelp", "fee", "$5", source="bank")
    memory.claim("Kelp Ltd", "fee", "$6", source="bank")
    memory.claim("Kelp", "town", "Cork", source="bank")
    memory.claim(Entity("Lev Marsh", "1"), "town", "Bray", source="bank")
    memory.within("user/1").link("Kelp", "Kelp Ltd", reason="one firm")
    past = memory.within("user/1").claim(Entity("Lev Marsh", "2"), "age", "9", source="a").position
    memory.erase(scope="user/1", reason="asked")
    assert [memory.get("Kelp", it).erased for it in ("fee", "town")] == [True, False]
    assert [it.get("Lev Marsh", "town").erased for it in (memory.as_of(past), memory)] == [
        True,
        False,
    ]


@pytest.fixture
def nightly(clock, tmp_path):
    """Imports a snapshot of Ana's town on each of some days of 2030, and expires the old ones."""

    def run(ledger, towns, first=1):
        ledger.retain("feeds", at_most=2, covers=["table"])
        for day, town in enumerate(towns, first):
            clock(f"2030-01-{day:02}T12:00:00+00:00")
            (path := tmp_path / "crm.csv").write_text(f"name,residence\nAna,{town}\nBen,Bray\n")
            ledger.import_table(path, source="crm", key="name", snapshot=f"2030-01-{day:02}")
            ledger.expire()

    return run


def test_a_series_can_be_relied_on_from_its_oldest_snapshot_that_is_left(ledger, nightly):
    nightly(ledger, ["Cork", "Cork", "Oslo"])
    assert ledger.require("Ana", "residence") == "Oslo"
    past = ledger.position
    nightly(ledger, ["Oslo"], 4)
    assert [ledger.require(it, "residence") for it in ("Ana", "Ben")] == ["Oslo", "Bray"]
    views = [ledger.as_of(valid_at=f"2030-01-0{day}") for day in (2, 3)] + [ledger.as_of(past)]
    assert [it.get("Ana", "residence").erased for it in views] == [True, False, True]
    ledger.verify()


def test_the_rival_of_an_expired_cell_is_flagged_until_it_is_withdrawn(memory, nightly):
    memory.claim("Ben", "residence", "Leeds", source="cv", valid_from="2001", valid_to="2005")
    [rival] = memory.claim("Ana", "residence", "Riga", source="call", valid_from="2029").claims
    nightly(memory, ["Cork", "Riga", "Riga"])
    with pytest.raises(RefusedError, match="is erased"):
        memory.require("Ana", "residence")
    assert memory.require("Ben", "residence") == "Bray"
    memory.retract(rival.id, reason="misheard")
    assert memory.require("Ana", "residence") == "Riga"


def test_an_erased_rival_is_not_forgotten_when_the_cells_beside_it_expire(memory, nightly):
    nightly(memory, ["Cork"])
    memory.within("user/1").claim("Ana", "residence", "Riga", source="call")
    memory.erase(source="call", reason="asked")
    nightly(memory, ["Cork"] * 3, 2)
    views = (memory, memory.within("user/1"), memory.within("user/2"))
    assert [it.get("Ana", "residence").erased for it in views] == [True, True, False]
    memory.verify()


def test_an_expired_cell_that_would_still_hold_flags_the_answer(memory, nightly):
    memory.define("residence", cardinality="many", timeless=True)
    nightly(memory, ["Cork", "Oslo", "Oslo"])
    assert [memory.get(it, "residence").erased for it in ("Ana", "Ben")] == [True, False]
