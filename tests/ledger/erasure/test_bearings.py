"""What a class or a hold keeps also keeps its rulings, links, reasons, definitions and actors."""

import pytest

import claimledger
from claimledger import ErasureBlockedError

KEEPERS = {
    "class": lambda it: it.retain("records", at_least=10, covers=["claim"]),
    "hold": lambda it: it.hold(source="form", reason="lawsuit"),
}


def trail(ledger):
    return [it.to_dict() for it in ledger.as_of().log(limit=None) if it.kind != "erasure"]


@pytest.mark.parametrize("keeper", KEEPERS)
def test_erasing_what_is_free_of_a_scope_leaves_a_decided_answer_decided(tmp_path, keeper):
    with claimledger.open(tmp_path / "l.db", actor="ana") as ledger:
        ledger.define("town", cardinality="one", four_eyes=True)
        own = ledger.within("user/1")
        own.claim("Kelp", "town", "Cork", source="form")
        own.claim("Kelp Ltd", "town", "Bath", source="call")
        own.link("Kelp", "Kelp Ltd", reason="one firm")
        ruling = own.decide(own.as_of().conflicts()[0], "Cork", reason="lease seen").position
        with claimledger.open(tmp_path / "l.db", actor="ben") as other:
            other.within("user/1").approve(ruling, reason="seen too")
        KEEPERS[keeper](ledger)
        before = trail(ledger)
        done = ledger.erase(scope="user/1", only_free=True, reason="asked")
        assert [it.kind for it in done.kept].count("ruling") == 2
        assert trail(ledger) == before
        assert own.require("Kelp", "town") == "Cork"
        ledger.verify()


def retraction(ledger):
    ledger.retract(ledger.as_of().history("Kelp", "town")[0].id, reason="Bo Lin said so")


def revocation(ledger):
    ledger.revoke(ruling(ledger, reason="checked"), reason="Bo Lin said so")


def ruling(ledger, reason="Bo Lin said so"):
    return ledger.decide(ledger.as_of().conflicts()[0], "Cork", reason=reason).position


NAMING = {
    "retraction": retraction,
    "ruling": ruling,
    "revocation": revocation,
    "link": lambda it: it.link("Kelp", "Kelp Ltd", reason="Bo Lin said so"),
    "definition": lambda it: it.define("town", policy="precedence", precedence=["Bo Lin"]),
}


@pytest.mark.parametrize("act", NAMING)
@pytest.mark.parametrize("keeper", KEEPERS)
def test_an_act_that_names_someone_stays_as_long_as_its_claims(memory, clock, keeper, act):
    clock("2030-01-01T12:00:00+00:00")
    memory.define("town", cardinality="one")
    for town in ("Cork", "Bath"):
        memory.claim("Kelp", "town", town, source="form")
    memory.claim("Kelp Ltd", "fee", "$5", source="form")
    NAMING[act](memory)
    kept = KEEPERS[keeper](memory).position
    before = trail(memory)
    with pytest.raises(ErasureBlockedError):
        memory.erase(entity="Bo Lin", reason="asked")
    assert memory.erase(entity="Bo Lin", only_free=True, reason="asked").kept
    memory.expire()
    assert trail(memory) == before
    clock("2030-01-11T12:00:00+00:00")
    if keeper == "hold":
        memory.release(kept, reason="settled")
    # A reason was only deferred. What goes whole must be asked for again.
    memory.erase(entity="Bo Lin", reason="asked") if act == "definition" else memory.expire()
    assert "Bo Lin" not in str(trail(memory))
    memory.verify()


def test_who_wrote_a_kept_claim_is_kept():
    with claimledger.open(":memory:", actor="Bo Lin") as ledger:
        ledger.claim("Kelp", "town", "Cork", source="form", retention="records")
        assert not ledger.preview_erasure(entity="Bo Lin").blocked_by
        ledger.retain("records", at_least=10)
        assert [it.kind for it in ledger.preview_erasure(entity="Bo Lin").kept] == ["definition"]


def test_a_judgement_stays_only_if_it_bears_on_kept_claims(memory):
    memory.retain("records", at_least=10)
    memory.claim("Ben Ito", "town", "Cork", source="form", retention="records")
    memory.within("user/2").claim("user", "town", "Bray", source="form", retention="records")
    memory.claim("Bo Lin", "town", "Bath", source="call")
    memory.distinguish("Ben Ito", "Bo Lin", reason="two people")
    memory.within("user/1").claim("user", "town", "Oslo", source="call")
    memory.within("user/1").link("user", "Bo Lin", reason="signed in")
    assert len(memory.erase(scope="user/1", reason="asked").claims) == 1
    memory.claim("Cy Dunn", "town", "Cork", source="form", retention="records")
    apart = memory.distinguish("Ben Ito", "Cy Dunn", reason="two people").position
    assert apart in [it.entry for it in memory.preview_erasure(entity="Cy Dunn").kept]
    assert len(memory.erase(entity="Bo Lin", reason="asked").entries) == 2
    assert memory.require("Ben Ito", "town") == "Cork"
