"""Derived facts."""

import pytest

from claimledger import InputError
from support.graphs import tell


def values(answer):
    return sorted(side.value for side in answer.values)


def shares(answer):
    return {side.value: (side.share.least, side.share.most) for side in answer.values}


@pytest.mark.parametrize(
    ("rule", "subject", "expected"),
    [
        ({"inverse": "p"}, "C", ["B"]),
        ({"chain": ["p", "p"]}, "A", ["C"]),
        ({"chain": ["p", "^p"]}, "A", ["E"]),
        ({"chain": ["p+"]}, "A", ["B", "C", "D"]),
        ({"chain": ["p+"], "ultimate": True}, "A", ["D"]),
    ],
)
def test_a_rule_bears_only_on_reads_that_infer_after_it_is_logged(ledger, rule, subject, expected):
    tell(ledger, "A p B", "B p C", "C p D", "E p B")
    before = ledger.as_of()
    ledger.define("r", **rule)
    view = ledger.as_of()
    assert values(view.get(subject, "r", infer=True)) == expected
    assert view.get(subject, "r").status == before.get(subject, "r", infer=True).status == "unknown"


def test_a_derived_fact_is_labelled_explained_and_gone_with_its_premise(ledger):
    ledger.define("above", transitive=True)
    first, second = tell(ledger, "A above B from=2010-01-01", "B above C from=2012-01-01")
    view, position = ledger.as_of(), ledger.position
    stated, derived = view.get("A", "above", infer=True).values
    assert (stated.derivations, derived.claims) == ((), ())
    [how] = derived.derivations
    assert (how.rules, how.valid_from) == (("above: transitive",), "2012-01-01")
    assert [[claim.id for claim in step] for step in how.premises] == [[first.id], [second.id]]
    account = view.why("A", "above", infer=True)
    assert {each.claim.id for each in account.testimony} == {first.id, second.id}
    assert (ledger.position, view.stats().claims) == (position, 2)

    ledger.retract(second.id, reason="filed in error")
    assert values(ledger.as_of().get("A", "above", infer=True)) == ["B"]
    assert values(view.get("A", "above", infer=True)) == ["B", "C"]


def test_a_derived_fact_is_a_rival_of_a_stated_claim(ledger):
    ledger.define("top", chain=["p+"], ultimate=True, cardinality="one")
    tell(ledger, "A p B", "B p C", "A top Z")
    view = ledger.as_of()
    assert (view.get("A", "top").status, len(view.conflicts())) == ("supported", 0)
    [conflict] = view.conflicts(infer=True)
    assert {s.value: bool(s.derivations) for s in conflict.values} == {"C": True, "Z": False}
    assert view.get("A", "top", infer=True).status == "contested"
    assert view.gaps("conflict", infer=True).counts["conflict"] == 1


def test_a_denial_contests_what_symmetry_derives(memory):
    memory.define("knows", symmetric=True)
    tell(memory, "A knows B", "B not knows A by=press")
    view = memory.as_of()
    assert [view.get(name, "knows", infer=True).status for name in "AB"] == ["contested"] * 2


def test_an_end_stated_either_way_round_ends_both(memory):
    tell(memory, "A spouse B from=2000-01-01", "B spouse A to=2010-01-01")
    for name in "AB":
        assert not memory.as_of(valid_at="2015-01-01").get(name, "spouse", infer=True).values


def test_a_contested_premise_brings_its_rival(memory):
    memory.define("r", chain=["p", "ceo"])
    tell(memory, "A p K", "K ceo Dana", "K ceo Tor by=press")
    answer = memory.as_of().get("A", "r", infer=True)
    assert answer.status == "contested"
    assert [rival.value for rival in answer.values[0].derivations[0].rivals] == ["Tor"]


def test_cycles_end(ledger):
    ledger.define("p", transitive=True)
    ledger.define("owner", chain=["q+"], share="share", ultimate=True)
    tell(ledger, "A p B", "B p C", "C p A")
    tell(ledger, "A q B share=50%", "B q A share=10%", "B q Ana share=90%")
    view = ledger.as_of()
    assert values(view.get("A", "p", infer=True)) == ["B", "C"]
    assert shares(view.get("A", "owner", infer=True)) == {"Ana": ("45%", "45%")}


def test_a_dense_graph_is_cut_and_says_so(memory):
    memory.define("p", transitive=True)
    tell(memory, *(f"N{a} p N{b}" for a in range(7) for b in range(7) if a != b))
    answer = memory.as_of().get("N0", "p", infer=True)
    assert (len(answer.values), answer.truncated) == (6, True)


def test_a_rule_that_has_no_meaning_is_refused_and_not_logged(memory):
    memory.define("a", chain=["b"])
    position = memory.position
    for rule, cause in [
        ({"chain": ["a+"]}, "goes round in a circle"),
        ({"chain": "a"}, "give a list"),
        ({"chain": ["p*"]}, "cannot be read"),
        ({"ultimate": True}, "belong to a chain"),
        ({"symmetric": True, "value_type": "date"}, "for values that are entities"),
    ]:
        with pytest.raises(InputError, match=cause):
            memory.define("b", **rule)
    assert memory.position == position


@pytest.mark.parametrize(
    ("more", "status", "share"),
    [
        ([], "supported", ("40%", "40%")),
        (["K q H share=50% by=press"], "supported", ("40%", "40%")),
        (["K q H share=80% from=2020-01-01"], "supported", ("58%", "58%")),
        (["K q H share=80% from=2010-01-01 by=press"], "contested", ("40%", "58%")),
        (["K not q H by=press"], "contested", ("10%", "40%")),
        (["K q J", "J q Ana share=20%"], "supported", ("40%", "60%")),
        (["K owner Ana share=40%"], "supported", ("40%", "40%")),
        (["K owner Ana share=15%"], "contested", ("15%", "40%")),
    ],
    ids="sum repeated succeeded disputed denied unstated confirmed understated".split(),
)
def test_shares_multiply_along_a_chain_and_add_across_chains(memory, more, status, share):
    memory.define("owner", chain=["q+"], share="share", ultimate=True)
    tell(memory, "K q H share=50% from=2010-01-01", "H q Ana share=60%", "K q Ana share=10%", *more)
    answer = memory.as_of().get("K", "owner", infer=True)
    assert (answer.status, shares(answer)) == (status, {"Ana": share})


def test_a_city_and_its_country_are_no_conflict_once_one_lies_in_the_other(ledger):
    def status():
        return ledger.as_of().get("Ana", "residence", infer=True).status

    tell(ledger, "Ana residence Cork", "Ana residence Ireland", "Cork located_in Munster")
    assert status() == "contested"
    [link] = tell(ledger, "Munster located_in Ireland")
    [side] = ledger.as_of().get("Ana", "residence", infer=True).values
    assert (status(), side.value, len(side.claims)) == ("supported", "Cork", 2)
    assert link.id in [step[0].id for step in side.derivations[0].premises]
    assert not ledger.as_of().conflicts(infer=True)
    tell(ledger, "Munster not located_in Ireland by=press")
    assert status() == "contested"


def test_two_cities_of_one_country_are_still_rivals(memory):
    places = ["Cork located_in Ireland", "Sligo located_in Ireland"]
    tell(memory, *places, *(f"Ana residence {each}" for each in ("Cork", "Sligo", "Ireland")))
    answer = memory.as_of().get("Ana", "residence", infer=True)
    assert (answer.status, values(answer)) == ("contested", ["Cork", "Sligo"])


def test_a_derived_fact_that_has_ended_is_not_listed_as_a_claim(memory):
    memory.define("p", transitive=True)
    first, _ = tell(memory, "A p B from=2001-01-01 to=2005-01-01", "B p C")
    answer = memory.as_of().get("A", "p", infer=True)
    assert [claim.id for claim in answer.superseded] == [first.id]


@pytest.mark.parametrize("places", [("Cork", "Ireland"), ("Ireland", "Cork")])
def test_a_city_and_its_country_do_not_succeed_each_other(memory, places):
    moves = (f"Ana residence {place} from=202{n}-01-01" for n, place in enumerate(places))
    tell(memory, "Cork located_in Ireland", *moves)
    answer = memory.as_of().get("Ana", "residence", infer=True)
    assert (values(answer), answer.superseded) == (["Cork"], ())
