"""Rulings in words, and what a conflict says of one that has lapsed."""

import pytest

from claimledger import InputError
from claimledger.results.wording import choice, lapse


def say(ledger, value, source, subject="K", predicate="ceo", **details):
    return ledger.claim(subject, predicate, value, source=source, **details).claims[0]


def rule(ledger, winner, subject="K"):
    [conflict] = ledger.as_of().conflicts(subject)
    return ledger.decide(conflict, winner, reason="filed").ruling


def test_rulings_are_filtered_and_paged(ledger):
    for subject in "MKL":
        for value in ("Ada", "Ben", "Cy"):
            say(ledger, value, f"on {value}", subject, valid_from="2020-01-01")
    made = [rule(ledger, "Ben", subject) for subject in "MKL"]
    ledger.revoke(made[1], reason="forged")
    view = ledger.as_of(receipts=True)
    first = view.rulings(limit=2)
    assert ([it.subject for it in first], first.truncated) == (["M", "K"], True)
    assert (first[0].chosen, sorted(first[0].over)) == ("Ben", ["Ada", "Cy"])
    assert first[0].conflicts == (view.conflicts("M")[0].id,)
    assert ledger.replay(first.receipt).matches is True
    assert [it.subject for it in view.rulings(offset=2)] == ["L"]
    assert [it.subject for it in view.rulings(state="standing", actor="Tester")] == ["M", "L"]
    assert [it.state for it in view.rulings("k", "ceo")] == ["revoked"]
    assert not view.rulings(actor="bo")
    assert not view.rulings(predicate="cfo")
    assert not ledger.as_of(valid_at="2019-01-01").rulings()
    assert len(ledger.as_of(made[0].entry).rulings()) == 1
    with pytest.raises(InputError, match="standing"):
        view.rulings(state="open")


def test_a_conflict_names_the_claim_that_made_its_ruling_lapse(memory):
    winner, _ = say(memory, "Ada", "registry"), say(memory, "Ben", "press")
    ruling = rule(memory, "Ada")
    assert "lapsed" not in memory.as_of().conflicts()[0].to_dict()
    agreeing, rival = say(memory, "Ada", "filing"), say(memory, "Cy", "blog")
    lapsed = memory.get("K", "ceo").conflicts[0].lapsed
    assert (lapsed.entry, lapsed.state) == (ruling.entry, "lapsed")
    assert lapse(lapsed) == f"it did not see K, ceo: Cy (blog, claim {rival.id[:8]})"
    memory.retract(winner.id, reason="forged"), memory.retract(agreeing.id, reason="forged")
    [conflict] = memory.as_of().conflicts()
    assert lapse(conflict.lapsed).startswith("its winner was retracted: K, ceo: Ada")
    rule(memory, "Cy")
    assert memory.as_of().conflicts()[0].lapsed is None


def test_each_kind_of_side_is_put_in_words(memory):
    memory.define("passport", unique=True, value_type="text")
    memory.define("fee", tolerance="1%")
    say(memory, "X1", "a", "Ann", "passport"), say(memory, "X1", "b", "Bea", "passport")
    say(memory, "Ada", "a", "Denied"), say(memory, "Ada", "b", "Denied", negated=True)
    for value in ("$100", "$100.5", "$200"):
        say(memory, value, f"at {value}", "Close", "fee")
    rule(memory, "Bea", "Ann"), rule(memory, "not Ada", "Denied"), rule(memory, "$100", "Close")
    said = [choice(ruling) for ruling in memory.as_of().rulings()]
    assert said == ["Bea over Ann", "not Ada over Ada", "$100 over $200"]
