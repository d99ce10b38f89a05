from itertools import pairwise, permutations
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimledger.model.time import ALWAYS, FOREVER, Interval
from claimledger.results import Status
from support import naive
from support.claims import MOMENTS, cases, instant, kinds, random_claims, spelt, standing, timeline

CASES = [pytest.param(case, id=case["name"]) for case in cases("time-rules.jsonl")]
any_claims = (
    random_claims()
    | random_claims(["Ada"])
    | random_claims(["1984", "1984-03-02", "1984-05-01", "1990"])
)


@pytest.mark.parametrize("case", CASES)
def test_worked_case_in_every_order(case):
    for claims in permutations(case["claims"]):
        line = timeline(claims, case["predicate"])
        for moment, status, values in case["expect"]:
            assert standing(line, moment) == (status, values)


@pytest.mark.parametrize("case", CASES)
def test_the_naive_twin_knows_the_worked_cases_too(case):
    for moment, status, values in case["expect"]:
        assert naive.standing(case["claims"], case["predicate"], moment) == (status, values)


@settings(max_examples=1200)
@given(any_claims, kinds)
def test_the_algebra_equals_its_naive_twin(claims, kind):
    line = timeline(claims, kind)
    for moment in MOMENTS:
        assert standing(line, moment) == naive.standing(claims, kind, moment), moment


VOICES = st.sampled_from([{"source": s} for s in ("bank-2019-01-01", "bank-2019-03-01", "app")])
UPDATES = st.sampled_from(
    [{}, {"ends": "any"}, {"ends": "ad"}, {"line": "work"}, {"ends": "any", "line": "home"}]
).map(lambda qualifiers: {"qualifiers": qualifiers})


@settings(max_examples=250)
@pytest.mark.parametrize(
    ("extras", "kinds"), [(VOICES, ["sampled", "sampled many"]), (UPDATES, ["one", "many"])]
)
@given(claims=any_claims, data=st.data())
def test_readings_and_updates_equal_the_naive_twin(extras, kinds, claims, data):
    claims, kind = [it | data.draw(extras) for it in claims], data.draw(st.sampled_from(kinds))
    line = timeline(claims, kind)
    for moment in MOMENTS:
        assert standing(line, moment) == naive.standing(claims, kind, moment), moment


@settings(max_examples=300)
@given(any_claims, kinds, st.randoms())
def test_the_order_of_writing_is_irrelevant(claims, kind, random):
    def described(line):
        return [
            (h.claim.id, h.possible, h.certain, h.succession and h.succession.cause.id)
            for h in line.holdings
        ]

    shuffled = random.sample(claims, len(claims))
    assert described(timeline(shuffled, kind)) == described(timeline(claims, kind))


@settings(max_examples=300)
@given(any_claims, kinds)
def test_rectangles_and_conflicts_say_what_each_moment_says(claims, kind):
    line, unswept = timeline(claims, kind), timeline(claims, kind)
    rectangles = line.rectangles()
    for moment in MOMENTS:
        now = instant(moment)
        status, values = standing(line, moment)
        covering = [r for r in rectangles if r.valid_from <= now < r.valid_to]
        assert sorted(spelt(claims[r.claim - 1]["value"], r.negated) for r in covering) == values
        statuses = {r.status for r in covering} or {"unknown"}
        assert len(statuses) == 1 or kind.endswith("many")
        assert min(statuses, key=get_args(Status).index) == status
        assert any(c.interval.holds(now) for c in line.conflicts) == (status == "contested")
        holding = [c for c in line.conflicts if c.interval.holds(now)]
        assert unswept.conflicts_during(Interval(now, now + 1)) == holding
    for one, other in permutations(line.conflicts, 2):
        same_sides = [side.key for side in one.conflict.sides] == [
            side.key for side in other.conflict.sides
        ]
        assert not (same_sides and one.interval.end == other.interval.start), "not the longest"


def conflicts(claims, kind="one"):
    return [
        (*timed.interval, [spelt(side.value.text, side.negated) for side in timed.conflict.sides])
        for timed in timeline(claims, kind).conflicts
    ]


def test_a_conflict_lasts_while_the_same_rivals_are_certain():
    [three_sides] = [case for case in cases("time-rules.jsonl") if case["name"] == "three sides"]
    spans = list(pairwise(instant(str(year)) for year in range(2021, 2025)))
    assert conflicts(three_sides["claims"]) == [
        (*spans[0], ["Ada", "Ben"]),
        (*spans[1], ["Ada", "Ben", "Cy"]),
        (*spans[2], ["Ben", "Cy"]),
    ]


def test_another_source_for_one_side_does_not_split_a_conflict():
    claims = [{"value": "Ada"}, {"value": "Ben"}, {"value": "Ben", "seen_at": "2020-01-01"}]
    [timed] = timeline(claims).conflicts
    assert timed.interval == (ALWAYS, FOREVER)
    assert [len(side.claims) for side in timed.conflict.sides] == [1, 2]


def test_separate_quarrels_under_one_predicate_are_separate_conflicts():
    claims = [{"value": v, "negated": n} for v in ("jazz", "ska") for n in (False, True)]
    found = conflicts([*claims, {"value": "opera"}], "many")
    assert [sides for *_, sides in found] == [["jazz", "not jazz"], ["ska", "not ska"]]


def test_a_vague_value_supports_both_precise_rivals():
    line = timeline([{"value": v} for v in ("1984", "1984-03-02", "1984-05-01")], "timeless")
    found = line.at(0)
    assert found.status == "contested"
    assert [[c.value.text for c in held.claims] for held in found.values] == [
        ["1984-03-02", "1984"],
        ["1984-05-01", "1984"],
    ]


@pytest.mark.parametrize(
    ("claims", "moment", "expected"),
    [
        pytest.param(
            [
                {"value": "Ada", "valid_from": "2010", "valid_to": "2014"},
                {"value": "Ada", "valid_from": "2014"},
            ],
            "2020-01-01",
            ("supported", ["Ada"]),
            id="a term given in years does not end the one that follows it",
        ),
        pytest.param(
            [{"value": "Ada", "seen_at": "2019-03-01"}, {"value": "Ada", "valid_to": "2019"}],
            "2020-01-01",
            ("unknown", []),
            id="an end in the year of a sighting closes it",
        ),
        pytest.param(
            [{"value": "Ada", "seen_at": "2019-03-01"}, {"value": "Ben", "valid_from": "2019"}],
            "2020-01-01",
            ("contested", ["Ada", "Ben"]),
            id="a rival's start in the year of a sighting cannot be ordered",
        ),
        pytest.param(
            [
                {"value": "Ada", "valid_from": "2015"},
                {"value": "Ben", "valid_from": "2024", "seen_at": "2024-04-02"},
            ],
            "2024-04-02",
            ("supported", ["Ben"]),
            id="a sighting firms up a handover",
        ),
        pytest.param(
            [{"value": "1984"}, {"value": "1984-03-02", "negated": True}],
            "2020-01-01",
            ("supported", ["1984", "not 1984-03-02"]),
            id="denying one day does not deny its year",
        ),
    ],
)
def test_where_windows_overlap(claims, moment, expected):
    assert standing(timeline(claims), moment) == expected


def test_a_succession_cites_its_cause():
    claims = [
        {"value": v, "valid_from": y} for v, y in [("Cy", "2020"), ("Ada", "2010"), ("Ben", "2015")]
    ]
    causes = {
        h.value.text: h.succession and h.succession.cause.value.text
        for h in timeline(claims).holdings
    }
    assert causes == {"Ada": "Ben", "Ben": "Cy", "Cy": None}


DAYS = ["2019-01-01", "2019-03-01", "2020-01-01", "2021-06-01"]


def test_a_cell_ends_at_its_sources_next_snapshot_that_lacks_it():
    cells = [
        {"value": v, "seen_at": d, "source": "table"} for v, d in zip("AAB", DAYS, strict=False)
    ]
    line = timeline(cells, snapshots={"table": DAYS})
    assert [standing(line, day) for day in DAYS] == [
        ("supported", ["A"]),
        ("supported", ["A"]),
        ("supported", ["B"]),
        ("unknown", []),
    ]


def test_a_snapshot_ends_no_other_sources_claim():
    claims = [{"value": "A", "seen_at": DAYS[0], "source": name} for name in ("table", "letter")]
    [held] = timeline(claims, snapshots={"table": DAYS}).at(instant(DAYS[1])).values
    assert [claim.citation.source for claim in held.claims] == ["letter"]


cells = st.fixed_dictionaries(
    {
        "value": st.sampled_from(["Ada", "Ben"]),
        "seen_at": st.sampled_from(DAYS),
        "source": st.sampled_from(["table", "other table"]),
    }
)


@settings(max_examples=200)
@given(st.lists(cells, max_size=5), random_claims(max_size=2), kinds)
def test_snapshots_equal_the_naive_twin(table_cells, others, kind):
    snapshots = {"table": DAYS, "other table": DAYS[::2]}
    line = timeline(table_cells + others, kind, snapshots)
    for moment in MOMENTS:
        assert standing(line, moment) == naive.standing(
            table_cells + others, kind, moment, snapshots
        )
