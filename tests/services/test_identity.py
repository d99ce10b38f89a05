import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger import Entity, InputError, NotFoundError, RefusedError
from support.claims import answered
from support.sql import prompt

ANA, OTHER_ANA = Entity("Ana Roe", "C-1"), Entity("Ana Roe", id="C-2")


def test_spellings_of_one_name_are_one_entity_and_are_kept_as_written(ledger):
    ledger.claim("Kelpworks Ltd", "parent_organization", "Norvane", source="a", valid_from="2020")
    ledger.claim(
        "KELPWORKS Limited", "parent_organization", "NORVANE", source="b", valid_from="2021"
    )
    answer = ledger.get("kelpworks ltd.", "parent_organization")
    assert answered(answer) == ("supported", ["Norvane"])
    assert [claim.subject for claim in answer.values[0].claims] == [
        "Kelpworks Ltd",
        "KELPWORKS Limited",
    ]


def test_codes_that_differ_by_a_digit_are_two_entities(ledger):
    ledger.claim("HX-7731", "headquarters", "Oslo", source="a")
    assert ledger.get("HX-7732", "headquarters").status == "unknown"


def test_namesakes_with_different_ids_are_two_entities(ledger):
    ledger.claim(ANA, "residence", "Cork", source="a")
    ledger.claim(OTHER_ANA, "residence", "Oslo", source="a")
    by_name = ledger.get("Ana Roe", "residence")
    assert answered(by_name) == ("ambiguous", ["Cork", "Oslo"])
    assert by_name.candidates == (ANA, OTHER_ANA)
    assert ledger.get("Ana Roe", "employer").status == "ambiguous"
    assert answered(ledger.get(ANA, "residence")) == ("supported", ["Cork"])
    assert ledger.get(Entity("Ana Roe", "C-3"), "residence").status == "unknown"
    assert [fact.subject_id for fact in ledger.as_of().facts()] == ["C-1", "C-2"]
    assert not ledger.as_of().conflicts()


def test_mr_and_mrs_are_two_entities(ledger):
    ledger.claim("Mr Roe", "residence", "Cork", source="a")
    ledger.claim("Mrs Roe", "residence", "Oslo", source="a")
    candidates = ledger.get("Dr Roe", "residence").candidates
    assert [answered(ledger.get(each, "residence"))[1] for each in candidates] == [
        ["Oslo"],
        ["Cork"],
    ]


def test_a_bare_name_belongs_to_an_entity_only_while_it_fits_no_other(ledger):
    ledger.claim(ANA, "residence", "Cork", source="a")
    one_ana = ledger.claim("Ana Roe", "residence", "Oslo", source="b").position
    [namesake] = ledger.claim(OTHER_ANA, "employer", "Norvane", source="c").claims
    assert len(ledger.as_of(one_ana).conflicts()) == 1
    assert not ledger.as_of().conflicts()
    assert answered(ledger.get(ANA, "residence")) == ("supported", ["Cork"])
    assert [claim.value for claim in ledger.get(ANA, "residence").unattributed] == ["Oslo"]
    assert [(f.status, len(f.unattributed)) for f in ledger.as_of().facts(None, "residence")] == [
        ("ambiguous", 0),
        ("supported", 1),
    ]
    with pytest.raises(RefusedError, match="is ambiguous"):
        ledger.require(ANA, "residence")
    ledger.retract(namesake.id, reason="no such customer")
    assert len(ledger.as_of().conflicts()) == 1


def test_a_link_can_open_a_conflict_and_undoing_it_closes_that_again(db, ledger):
    before = ledger.claim("Kelpworks Ltd", "ceo", "Ada", source="a")
    ledger.claim("KW Group", "ceo", "Ben", source="b")
    ledger.claim("KW Group", "headquarters", "Oslo", source="b")
    linked = ledger.link("KW Group", "Kelpworks Limited", reason="renamed")
    assert ledger.link("kelpworks ltd", "KW Group", reason="again").duplicate
    for name in ("Kelpworks Ltd", "KW Group"):
        assert answered(ledger.get(name, "ceo")) == ("contested", ["Ada", "Ben"])
        assert len(ledger.as_of().facts(name)) == len(ledger.as_of().facts()) == 2
        assert before.claims[0].id in [claim.id for claim in ledger.as_of().history(name)]
    assert ledger.search("where is Kelpworks based?").items[0].claims[0].value == "Oslo"
    [entity] = [each for each in ledger.as_of().entities() if each.aliases]
    assert (entity.name, entity.aliases, entity.claims) == ("KW Group", ("Kelpworks Ltd",), 3)

    undone = ledger.unlink("Kelpworks Ltd", "KW Group", reason="two firms")
    assert not ledger.as_of().conflicts()
    [closed] = ledger.as_of().conflicts(closed=True)
    assert (closed.opened_position, closed.closed_position) == (linked.position, undone.position)
    assert ledger.as_of(linked.position).get("KW Group", "ceo").status == "contested"
    with prompt(db) as sql:
        now = "SELECT subject_key, value FROM claimledger_facts WHERE known_to = 'infinity'"
        assert sorted(sql(now)) == [
            ("kelpworks ltd", "Ada"),
            ("kw group", "Ben"),
            ("kw group", "Oslo"),
        ]


def test_linking_two_values_closes_a_conflict(ledger):
    for name in ("Dana Royle", "D. Royle", "Dr Dana Royle"):
        ledger.claim("K", "ceo", name, source=name)
    ledger.link("D. Royle", "Dana Royle", reason="one passport")
    [side] = ledger.get("K", "ceo").values
    assert len(side.claims) == 3
    assert not ledger.as_of().conflicts()


def test_linking_two_ids_ends_the_ambiguity(memory):
    for who in (ANA, OTHER_ANA):
        memory.claim(who, "residence", "Cork", source="crm")
    memory.claim("A. Roe", "employer", "Norvane", source="crm")
    with pytest.raises(InputError, match="several entities; say which, with one of: C-1, C-2"):
        memory.link("Ana Roe", "A. Roe", reason="guess")
    memory.link(ANA, OTHER_ANA, reason="one customer, entered twice")
    assert memory.require("Ana Roe", "residence") == "Cork"
    assert memory.as_of().entities("Ana Roe")[0].ids == ("C-1", "C-2")


def test_judgements_cannot_contradict_each_other(memory):
    for name in ("Ann Roe", "Anna Roe", "Annie Roe"):
        memory.claim(name, "p", "v", source="s")
    memory.link("Ann Roe", "Annie Roe", reason="pet name")
    memory.distinguish("Annie Roe", "Anna Roe", reason="sisters")
    with pytest.raises(InputError, match="Annie Roe was judged not to be Anna Roe"):
        memory.link("Anna Roe", "Ann Roe", reason="alike")
    with pytest.raises(InputError, match="are one entity; unlink them first"):
        memory.distinguish("Ann Roe", "Annie Roe", reason="unsure")
    with pytest.raises(NotFoundError, match="no judgement"):
        memory.unlink("Ann Roe", "Anna Roe", reason="none")
    with pytest.raises(NotFoundError, match="no claim names Anna Row; did you mean Anna Roe"):
        memory.link("Anna Row", "Ann Roe", reason="slip")
    assert not memory.as_of().duplicates()
    memory.unlink("Anna Roe", "Annie Roe", reason="not sure after all")
    assert len(memory.as_of().duplicates()) == 1


NAMES = ["A", "B", "C", "D"]
triples = st.tuples(st.sampled_from(NAMES), st.sampled_from(["p", "u"]), st.sampled_from(NAMES))
steps = st.lists(
    st.tuples(st.sampled_from(["claim", "claim", "link", "unlink"]), triples), max_size=12
)


@settings(max_examples=25)
@given(steps)
def test_linked_names_behave_as_one_name_written_throughout(open_ledger, script):
    def summary(ledger, rename):
        view = ledger.as_of()
        facts = [
            (rename(f.subject), f.predicate, f.status, sorted(rename(s.value) for s in f.values))
            for f in view.facts()
        ]
        return sorted(facts), sorted((c.predicate, c.kind, len(c.values)) for c in view.conflicts())

    with open_ledger() as linked, open_ledger() as renamed:
        for ledger in (linked, renamed):
            ledger.define("p")
            ledger.define("u", cardinality="many", unique=True)
            ledger.claim_many(
                [{"subject": "Z", "predicate": n, "value": n} for n in NAMES], source="s"
            )
        links, claims = set(), []
        for action, (one, predicate, other) in script:
            pair = frozenset((one, other))
            if action == "claim":
                claims.append((one, predicate, other))
                linked.claim(one, predicate, other, source="s")
            elif action == "link" and not linked.link(one, other, reason="same").duplicate:
                links.add(pair)
            elif action == "unlink" and links:
                linked.unlink(*(undone := min(links, key=sorted)), reason="no")
                links.remove(undone)

        def rename(name):
            reached = {name}
            for _ in NAMES:
                reached = reached.union(*(pair for pair in links if pair & reached))
            return min(reached)

        for one, predicate, other in claims:
            renamed.claim(rename(one), predicate, rename(other), source="s")
        assert summary(linked, rename) == summary(renamed, rename)
        linked.verify()


def test_a_speakers_identifier_binds_the_name_throughout_the_source(ledger):
    text = "I live in Cork. I am the CEO of Kelpworks Ltd."
    ledger.ingest(text, "call", speaker=ANA, time="2025-01-10")
    ledger.ingest("I live in Oslo.", "other", speaker=OTHER_ANA, time="2025-01-10")
    assert answered(ledger.get(ANA, "residence")) == ("supported", ["Cork"])
    assert ledger.get("Ana Roe", "residence").status == "ambiguous"
    assert ledger.get("Kelpworks Ltd", "ceo").values[0].claims[0].value_id == "C-1"
    assert not ledger.ingest(text, "call", speaker=OTHER_ANA, time="2025-01-10").duplicate
    assert ledger.reextract().changed == ()
    ledger.verify()
