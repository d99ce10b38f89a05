"""What a view answers, through the whole ledger and on both databases."""

import pickle
from itertools import permutations
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimledger
from claimledger.results import Status
from support import naive
from support.claims import MOMENTS, PREDICATES, answered, as_row, cases, kinds, random_claims, spelt
from support.sql import prompt

few = settings(max_examples=12)


def define(ledger, kind, predicate="p"):
    fields = ("cardinality", "timeless", "sampled")
    return ledger.define(predicate, **{it: getattr(PREDICATES[kind], it) for it in fields})


def answers(ledger, position=None):
    return [answered(ledger.as_of(position, moment).get("S", "p")) for moment in MOMENTS[::2]]


def test_every_worked_case_in_every_order_of_writing(ledger):
    for case in cases("time-rules.jsonl"):
        predicate = case["name"]
        define(ledger, case["predicate"], predicate)
        for order, claims in enumerate(permutations(case["claims"])):
            for claim in claims:
                ledger.claim(**as_row(claim) | {"subject": f"S{order}", "predicate": predicate})
            for moment, status, values in case["expect"]:
                answer = ledger.as_of(valid_at=moment).get(f"S{order}", predicate)
                assert answered(answer) == (status, values), (predicate, moment)


@few
@given(random_claims(), kinds, st.randoms())
def test_the_order_of_writing_is_irrelevant(open_ledger, claims, kind, random):
    with open_ledger() as one, open_ledger() as other:
        define(one, kind)
        one.claim_many(map(as_row, claims))
        for claim in random.sample(claims, len(claims)):
            other.claim(**as_row(claim))
        define(other, kind)
        assert answers(one) == answers(other)
        assert one.as_of().digest() == other.as_of().digest()


@few
@given(random_claims(), random_claims(max_size=1), kinds)
def test_retracting_a_claim_equals_never_having_written_it(open_ledger, claims, extra, kind):
    with open_ledger() as one, open_ledger() as other:
        for ledger in (one, other):
            define(ledger, kind)
        [mistake] = one.claim(**as_row(extra[0], source="mistaken")).claims
        for ledger in (one, other):
            ledger.claim_many(map(as_row, claims))
        one.retract(mistake.id, reason="filed in error")
        assert answers(one) == answers(other)
        assert one.as_of().digest() == other.as_of().digest()


class Model:
    """Applies random writes to a ledger, and keeps what should be live after each."""

    def __init__(self, ledger):
        self.ledger, self.kind, self.live, self.trusts = ledger, "many", {}, {}
        self.written, self.states = [], []

    def run(self, data):
        for claim in data.draw(random_claims()):
            self.claim(claim)
            match data.draw(st.sampled_from(["", "", "retract", "define", "trust"])):
                case "retract":
                    claim_id = data.draw(st.sampled_from(sorted(self.live)))
                    del self.live[claim_id]
                    self.note(self.ledger.retract(claim_id, reason="wrong"))
                case "define":
                    self.kind = data.draw(kinds)
                    self.note(define(self.ledger, self.kind))
                case "trust":
                    row = as_row(claim) | {"subject": "Other", "trust": 10}
                    self.trusts[row["source"]] = 10
                    self.note(self.ledger.claim(**row))
            yield

    def claim(self, claim):
        if not self.states:
            self.kind = "one"
            self.note(define(self.ledger, "one"))
        row = as_row(claim)
        write = self.ledger.claim(**row)
        self.written += [write.claims[0].id] * write.added
        self.live[write.claims[0].id] = claim | {"source": row["source"]}
        self.trusts[row["source"]] = row["trust"]
        self.note(write)

    def note(self, write):
        live = [claim | {"trust": self.trusts[claim["source"]]} for claim in self.live.values()]
        self.states.append((write.position, live, self.kind))


def everything(view):
    reads = [
        view.get("S", "p"),
        view.facts(),
        view.history("S"),
        view.conflicts(),
        view.search("S"),
    ]
    return [read.to_dict() for read in reads], view.digest()


@few
@given(st.data())
def test_no_later_write_changes_a_view(open_ledger, data):
    with open_ledger() as ledger:
        seen = {}
        for _ in Model(ledger).run(data):
            seen[ledger.position] = everything(ledger.as_of(ledger.position))
        ledger.rebuild()
        assert {position: everything(ledger.as_of(position)) for position in seen} == seen


@few
@given(st.data())
def test_no_claim_is_ever_lost_from_a_history(open_ledger, data):
    with open_ledger() as ledger:
        model = Model(ledger)
        for _ in model.run(data):
            history = ledger.as_of().history("S", "p")
            assert sorted(claim.id for claim in history) == sorted(model.written)
            assert {c.id for c in history if c.state != "retracted"} == model.live.keys()


AS_OF = """
    SELECT value, negated, status FROM claimledger_facts
    WHERE ledger = :ledger AND subject = 'S'
      AND from_position <= :position AND :position < to_position
      AND valid_from <= '{moment}' AND '{moment}' < valid_to
"""


@few
@given(st.data())
def test_the_materialised_view_equals_the_rules_run_from_scratch(db, open_ledger, data):
    with open_ledger() as ledger, prompt(db) as sql:
        model = Model(ledger)
        list(model.run(data))
        for position, live, kind in model.states:
            for moment in MOMENTS:
                text = naive.opens(moment).isoformat(" ").replace(":", r"\:")
                rows = sql(AS_OF.format(moment=text), ledger=ledger.name, position=position)
                statuses = {row.status for row in rows} or {"unknown"}
                assert len(statuses) == 1 or kind.endswith("many")
                status = min(statuses, key=get_args(Status).index)
                values = sorted(spelt(row.value, row.negated) for row in rows)
                assert (status, values) == naive.standing(live, kind, moment)
        ledger.verify()


def test_a_write_touches_only_the_rectangles_that_it_makes_untrue(db, ledger):
    for subject, city, year in [
        ("Ana", "Cork", 2010),
        ("Ana", "Oslo", 2015),
        ("Tor", "Rome", 2010),
    ]:
        ledger.claim(subject, "residence", city, source="form", valid_from=f"{year}-01-01")
    position = ledger.claim(
        "Ana", "residence", "Riga", source="form", valid_from="2020-01-01"
    ).position
    with prompt(db) as sql:
        changed = "SELECT value FROM claimledger_facts WHERE {} = :position ORDER BY value"
        assert sql(changed.format("to_position"), position=position) == [("Oslo",)]
        assert sql(changed.format("from_position"), position=position) == [("Oslo",), ("Riga",)]


def test_the_sql_view_answers_by_transaction_time_with_a_citation(db, open_ledger):
    ledger = open_ledger("bank", importing=True)
    ledger.ingest("Ana Roe lived in Cork from 3 May 1950 to 1999.", "a", recorded_at="2020-01-01")
    ledger.retract(source="a", reason="wrong Ana", recorded_at="2021-01-01T09:30:00.5Z")
    query = """SELECT subject, value, quote, valid_from, known_to FROM claimledger_facts
        WHERE certain AND known_from <= '{0}' AND '{0}' < known_to"""
    with prompt(db) as sql:
        [row] = sql(query.format("2020-01-01"))
        assert sql(query.format("2019-12-31")) == sql(query.format("2021-01-02")) == []
    assert row[:3] == ("Ana Roe", "Cork", "Ana Roe lived in Cork from 3 May 1950 to 1999.")
    assert str(row.valid_from).startswith("1950-05-03")
    assert str(row.known_to) == "2021-01-01 09:30:00.500000"


def test_an_answer_accounts_for_what_no_longer_holds(ledger):
    rows = [
        {"value": "Cork", "valid_from": "2010-01-01"},
        {"value": "Oslo", "valid_from": "2015-06-01"},
        {"value": "Riga", "modality": "hedged"},
    ]
    cork, oslo, riga = ledger.claim_many(
        {"subject": "Ana", "predicate": "residence", "source": "s", **r} for r in rows
    ).claims
    answer = ledger.get("Ana", "residence")
    assert [(c.id, c.succeeded_by, c.succeeded_at) for c in answer.superseded] == [
        (cork.id, oslo.id, "2015-06-01")
    ]
    assert [claim.id for claim in answer.unconfirmed] == [riga.id]
    ledger.retract(oslo.id, reason="never moved")
    assert answered(ledger.get("Ana", "residence")) == ("supported", ["Cork"])


def test_conflicts_cover_every_valid_time_unless_one_is_given(ledger):
    ledger.claim("K", "ceo", "Ada", source="a", valid_from="2015-01-01", valid_to="2020-01-01")
    ledger.claim("K", "ceo", "Ben", source="b", valid_from="2019-01-01")
    [conflict] = ledger.as_of().conflicts()
    assert (conflict.valid_from, conflict.valid_to) == ("2019-01-01", "2020-01-01")
    assert [side.claims[0].citation.source for side in conflict.values] == ["a", "b"]
    assert len(ledger.as_of(valid_at="2019-06-01").conflicts("k", "ceo")) == 1
    assert len(ledger.as_of(valid_at="2020-01-01").conflicts()) == 0
    assert len(ledger.as_of().conflicts(predicate="residence")) == 0


def test_a_past_view_uses_the_definitions_of_its_day(ledger):
    before = ledger.claim_many(as_row({"value": value}) for value in ("Ada", "Ben")).position
    ledger.define("p", cardinality="one")
    assert ledger.as_of(before).get("S", "p").status == "supported"
    assert ledger.get("S", "p").status == "contested"


def test_an_unrelated_fact_retires_nothing(ledger):
    ledger.ingest("Ila works at Norvane.", "one", time="2024-01-01")
    ledger.ingest("Ila runs Norvane's wiki.", "two", time="2024-06-01")
    ledger.claim("Ila", "runs", "Norvane's wiki", source="two", valid_from="2024-06-01")
    facts = {fact.predicate: answered(fact) for fact in ledger.as_of().facts("Ila")}
    assert facts == {
        "employer": ("supported", ["Norvane"]),
        "runs": ("supported", ["Norvane's wiki"]),
    }


def test_results_are_frozen_plain_data(memory):
    memory.claim("K", "ceo", "Ada", source="a", qualifiers={"term": "first"})
    answer = memory.get("K", "ceo")
    [claim] = answer.values[0].claims
    with pytest.raises(AttributeError):
        answer.status = "refuted"
    with pytest.raises(TypeError):
        claim.qualifiers["term"] = "second"
    with pytest.raises(AttributeError):
        memory.as_of().position = 0
    assert pickle.loads(pickle.dumps(answer)) == answer
    assert isinstance(claim, claimledger.Claim)
    data = answer.to_dict()
    assert data.keys() >= {
        *"subject predicate status values preferred superseded unconfirmed".split(),
        "valid_at",
        "position",
    }
    [claim_data] = data["values"][0]["claims"]
    assert claim_data.keys() >= {
        *"id subject predicate value negated modality valid_from valid_to seen_at".split(),
        "rule",
    }
    assert claim_data["citation"].keys() >= {"source", "source_id", "start", "end", "quote"}
    assert claim_data["qualifiers"] == {"term": "first"}
