"""What the built-in predicates infer from prose, with nothing declared."""

from claimledger.extract import rulebook
from claimledger.ledger.write.additions import CHAIN_ON
from claimledger.model.predicates import read_step
from support.graphs import tell


def reading(ledger, *sentences):
    for sentence in sentences:
        ledger.ingest(sentence, source=sentence, time="2025-01-10")
    return ledger.as_of()


def test_each_built_in_chain_comes_with_its_step():
    packed = rulebook().predicates
    assert {read_step(s).predicate: name for name in packed for s in packed[name].chain} == CHAIN_ON


def test_beneficial_ownership(memory):
    view = reading(
        memory,
        "Kelpworks Ltd is a wholly owned subsidiary of Norvane Holdings.",
        "Brine Group plc holds 60% of the shares in Norvane Holdings.",
        "Ana Roe owns 50 per cent of Brine Group plc.",
        "Ana Roe holds a 5% stake in Norvane Holdings.",
    )
    answer = view.get("Kelpworks Ltd", "beneficial_owner", infer=True)
    assert [(s.value, s.share.least, s.share.most) for s in answer.values] == [
        ("Ana Roe", "35%", "35%")
    ]
    view = reading(memory, "Ana Roe indirectly owns 20% of Kelpworks Ltd.")
    assert [conflict.kind for conflict in view.conflicts(infer=True)] == ["share"]


def test_ultimate_parent(memory):
    view = reading(
        memory,
        "Kelpworks Ltd is a subsidiary of Norvane Holdings.",
        "Brine Group plc acquired Norvane Holdings in 2019.",
    )
    assert view.require("Kelpworks Ltd", "ultimate_parent", infer=True) == "Brine Group plc"
    view = reading(memory, "The ultimate parent company of Kelpworks Ltd is Tidewater Group.")
    assert not view.conflicts()
    assert [conflict.predicate for conflict in view.conflicts(infer=True)] == ["ultimate_parent"]


def test_containment_of_places(memory):
    view = reading(
        memory, "Ana Roe lives in Cork.", "Ana Roe lives in Ireland.", "Cork is a city in Ireland."
    )
    assert view.require("Ana Roe", "residence", infer=True) == "Cork"


def test_a_chain_is_logged_once_whatever_comes_first(open_ledger):
    lines = ["A owned_by B", "B owned_by C", "A beneficial_owner C"]
    one, other = open_ledger(), open_ledger()
    tell(one, *lines)
    for line in lines[::-1]:
        tell(other, line)
    assert (one.position, one.as_of().digest()) == (other.position, other.as_of().digest())


def test_a_ledgers_own_rules_stand(memory):
    memory.define("ultimate_parent", chain=[], ultimate=False)
    memory.define("owned_by", chain=["beneficial_owner"])
    tell(memory, "A parent_organization B", "A owned_by B", "C beneficial_owner D")
    view = memory.as_of()
    assert view.get("A", "ultimate_parent", infer=True).status == "unknown"
    assert view.get("A", "beneficial_owner", infer=True).status == "unknown"
    assert view.require("C", "owned_by", infer=True) == "D"
