"""The kinds of conflict, their ids and lives, and the policies that weigh them."""

import pytest

from claimledger import Entity, InputError
from support.claims import answered
from support.sql import prompt


def say(ledger, value, source, subject="K", predicate="p", **details):
    return ledger.claim(subject, predicate, value, source=source, **details)


def kinds(ledger):
    return [conflict.kind for conflict in ledger.as_of().conflicts()]


def test_rival_values_and_denials(ledger):
    ledger.define("p")
    say(ledger, "Ada", "a"), say(ledger, "Ben", "b")
    say(ledger, "jazz", "a", predicate="q"), say(ledger, "jazz", "b", predicate="q", negated=True)
    assert kinds(ledger) == ["values", "denial"]


def test_one_unique_value_held_by_two_subjects(db, ledger):
    ledger.define("p", unique=True)
    say(ledger, 123456789, "a", "Ana", valid_from="2010-01-01", valid_to="2020-01-01")
    say(ledger, 987654321, "c", "Lev")
    [theirs] = say(ledger, "123456789", "b", "Tor", valid_from="2018-01-01").claims
    [conflict] = ledger.as_of().conflicts()
    assert (conflict.kind, conflict.valid_from, conflict.valid_to) == (
        "unique",
        "2018-01-01",
        "2020-01-01",
    )
    assert [side.claims[0].subject for side in conflict.values] == ["Ana", "Tor"]
    then = ledger.as_of(valid_at="2019-01-01")
    for subject in ("Ana", "Tor"):
        answer = then.get(subject, "p")
        assert (answer.status, [each.id for each in answer.conflicts]) == (
            "contested",
            [conflict.id],
        )
    assert [claim.subject for claim in then.search("Ana").items[0].claims] == ["Ana", "Tor"]
    assert ledger.get("Tor", "p").status == "supported"
    contested = (
        "SELECT subject FROM claimledger_facts WHERE status = 'contested' AND known_to = 'infinity'"
    )
    with prompt(db) as sql:
        assert sorted(sql(contested)) == [("Ana",), ("Tor",)]
        ledger.retract(theirs.id, reason="mistyped")
        assert sql(contested) == []
    assert len(ledger.as_of().conflicts(closed=True)) == 1


def test_a_name_that_may_be_the_holder_is_not_a_second_holder(memory):
    memory.define("p", unique=True)
    say(memory, "P-1", "a", Entity("Ana", "1")), say(memory, "P-2", "a", Entity("Ana", "2"))
    say(memory, "P-1", "b", "Ana")
    assert kinds(memory) == []


def test_exclusive_values_under_a_many_valued_predicate(ledger):
    for value in ("active", "Closed", "premium"):
        say(ledger, value, "a", valid_from="2020-01-01")
    assert kinds(ledger) == []
    ledger.define("p", cardinality="many", exclusive=[["active", "closed", "frozen"]])
    [conflict] = ledger.as_of().conflicts()
    assert (conflict.kind, [side.value for side in conflict.values]) == (
        "exclusive",
        ["active", "Closed"],
    )
    say(ledger, "frozen", "a", valid_from="2024-01-01")
    assert answered(ledger.get("K", "p")) == ("supported", ["frozen", "premium"])


@pytest.mark.parametrize(
    ("tolerance", "one", "other", "status"),
    [
        (None, "$5m", "USD 5,000,000", "supported"),
        (None, "100", "100.4", "contested"),
        (0.5, "100", "100.5", "supported"),
        (0.5, "100", "100.51", "contested"),
        ("1%", "$5m", "$4.95m", "supported"),
        ("1%", "$5m", "$4.94m", "contested"),
        ("50%", "$5m", "€5m", "contested"),
        ("10 g", "1 kg", "995 g", "supported"),
        ("10 g", "1 m", "1.005 m", "contested"),
    ],
)
def test_amounts_compare_by_meaning_within_a_declared_tolerance(
    memory, tolerance, one, other, status
):
    say(memory, one, "a"), say(memory, other, "b")
    memory.define("p", tolerance=tolerance)
    assert memory.get("K", "p").status == status


def test_closeness_is_not_transitive(memory):
    memory.define("p", tolerance=1)
    for value in (10, 11, 12):
        say(memory, value, "a")
    [conflict] = memory.as_of().conflicts()
    assert [side.value for side in conflict.values] == ["10", "12"]


def test_a_conflicts_id_is_the_same_in_any_ledger_until_its_claims_change(open_ledger):
    one, other = open_ledger(), open_ledger()
    for ledger, values in ((one, ["Ada", "Ben"]), (other, ["Ben", "Ada"])):
        for value in values:
            opening = say(ledger, value, value, predicate="ceo")
    say(other, "Cy", "c", "Elsewhere", "ceo")
    [first], [same] = one.as_of().conflicts(), other.as_of().conflicts()
    assert first.id == same.id
    say(other, "Ben", "another", predicate="ceo")
    [grown] = other.as_of().conflicts()
    assert grown.id != first.id
    assert (grown.opened_position, grown.opened_at) == (
        opening.position,
        opening.claims[0].recorded_at,
    )
    assert not other.as_of().conflicts(closed=True)
    closing = other.retract(opening.claims[0].id, reason="wrong")
    [closed] = other.as_of().conflicts(closed=True)
    assert (closed.id, closed.opened_position, closed.closed_position) == (
        grown.id,
        opening.position,
        closing.position,
    )
    assert other.as_of(opening.position).conflicts()[0].closed_at is None


def test_each_policy_marks_a_side_gives_its_reason_and_removes_nothing(ledger, clock):
    clock("2025-01-01T00:00Z")
    ledger.define("p", precedence=["court", "registry", "blog"])
    for value, source in [("Ada", "registry"), ("Ben", "blog"), ("Ben", "paper"), ("Cy", "letter")]:
        say(ledger, value, source)
    expected = {
        "keep": (None, "none is preferred"),
        "confirm": (None, "until there is a ruling"),
        "latest": ("Cy", "Cy was recorded last (2025-01-01, from letter)"),
        "precedence": ("Ada", "registry, the first of these sources"),
        "evidence": ("Ben", "Ben has 2 independent voices"),
    }
    for policy, (preferred, reason) in expected.items():
        tried = ledger.get("K", "p", policy=policy)
        ledger.define("p", policy=policy)
        for answer in (tried, ledger.get("K", "p"), ledger.as_of().facts()[0]):
            assert answered(answer) == ("contested", ["Ada", "Ben", "Cy"])
            assert (answer.preferred, answer.conflicts[0].preferred) == (preferred, preferred)
            assert [side.value for side in answer.values if side.preferred] == [preferred] * bool(
                preferred
            )
            assert reason in answer.reason
    assert ledger.get("K", "p", precedence=["letter"]).preferred == "Cy"


@pytest.mark.parametrize(
    "weighing",
    [{"policy": "latest"}, {"policy": "evidence"}, {"precedence": ["s"]}, {"precedence": ["x"]}],
)
def test_a_tie_prefers_no_side(memory, weighing):
    memory.claim_many([{"subject": "K", "predicate": "ceo", "value": v} for v in "AB"], source="s")
    assert memory.get("K", "ceo", **weighing).preferred is None


def test_a_preferred_denial_is_no_value_to_act_on(memory):
    say(memory, "jazz", "a"), say(memory, "jazz", "b", negated=True)
    answer = memory.get("K", "p", policy="latest")
    assert (answer.preferred, answer.conflicts[0].preferred) == (None, "not jazz")


LONG = "As the annual report sets out at some length, Ana Roe lives in Cork."


@pytest.mark.parametrize(
    "echoes",
    [
        pytest.param(
            [("I live in Cork.", {"speaker": "Ana Roe", "origin": "user"})] * 5, id="one speaker"
        ),
        pytest.param(
            [("I live in Cork.", {"speaker": "Ana Roe", "origin": "user"})]
            + [("Ana Roe lives in Cork.", {"speaker": "assistant", "origin": "model"})] * 20,
            id="an assistant repeats the user",
        ),
        pytest.param([(LONG, {})] * 3, id="word for word"),
    ],
)
def test_repetition_is_one_voice(memory, echoes):
    for number, (text, details) in enumerate(echoes):
        memory.ingest(text, f"message-{number}", **details)
    memory.ingest("Ana Roe lives in Oslo.", "registry")
    answer = memory.get("Ana Roe", "residence", policy="evidence")
    assert answer.preferred is None
    assert answer.reason.count("has 1 independent voice ") == 2


def test_copiers_share_a_voice_and_reliability_is_as_of_the_position(ledger):
    ledger.define("p", policy="evidence")

    def question(subject, right, wrong):
        answers = [(source, "right") for source in right] + [(source, "wrong") for source in wrong]
        rows = [{"subject": subject, "predicate": "p", "value": v, "source": s} for s, v in answers]
        return ledger.claim_many(rows).position

    copiers = ["x1", "x2", "x3"]
    early = question("K", ["a", "b"], copiers)
    question("Duel", ["a"], ["x1"])
    for number in range(12):
        question(f"Q{number}", [["a", "b"], ["b", "c"], ["a", "c"]][number % 3], copiers)
    answer = ledger.get("K", "p")
    assert (answer.preferred, ledger.get("Duel", "p").preferred) == ("right", "right")
    assert "wrong has 1 independent voice " in answer.reason
    assert ledger.as_of(early).get("K", "p").preferred == "wrong"


def test_a_definition_keeps_what_it_does_not_mention(memory):
    for name in ("Norvane", "Kelpworks"):
        say(memory, name, "a", predicate="employer")
    memory.define("employer", policy="latest")
    assert memory.get("K", "employer").status == "supported"


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"policy": "precedence"}, "no order of sources"),
        ({"precedence": "registry"}, "give a list"),
        ({"exclusive": ["open", "closed"]}, "give a list"),
        ({"exclusive": [["open", "OPEN"]]}, "has one value"),
        ({"tolerance": "a bit"}, "write it like"),
        ({"tolerance": 1, "unique": True}, "has to be exact"),
        ({"cardinal": "one"}, "no field 'cardinal'"),
    ],
)
def test_a_bad_definition_is_refused(memory, definition, message):
    with pytest.raises(InputError, match=message):
        memory.define("p", **definition)


def test_values_within_a_tolerance_support_each_other(memory):
    memory.define("p", tolerance="1%", policy="evidence")
    for number, value in enumerate([1000, 1001, 1002, 2000, 2000]):
        say(memory, value, f"s{number}")
    answer = memory.get("K", "p")
    assert answer.preferred == "1000"
    assert "1000 has 3 independent voices" in answer.reason


def test_a_type_cannot_be_declared_over_claims_of_another(memory):
    say(memory, "123456789", "a")
    with pytest.raises(InputError, match="has a value of type number"):
        memory.define("p", value_type="text")
