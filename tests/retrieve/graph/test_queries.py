"""Pattern queries."""

from datetime import time, timedelta

import pytest

from claimledger import InputError, NotFoundError
from support.graphs import tell


def rows(result):
    return [" ".join(row.values.values()) for row in result.rows]


def test_who_was_ceo_of_a_subsidiary_while_someone_chaired_it(ledger):
    parent, chair, dana, _, again, _, _ = tell(
        ledger,
        "Kelp parent_organization Norvane from=2012-01-01",
        "Kelp chairperson Yara from=2014-01-01 to=2018-01-01",
        "Kelp ceo Dana from=2010-01-01 to=2016-01-01",
        "Kelp ceo Tor from=2019-01-01",
        "Kelp ceo Dana from=2010-01-01 to=2016-01-01 by=press",
        "Brine ceo Ila",
        "Brine chairperson Yara",
    )
    pattern = "?firm parent_organization Norvane, ?firm ceo ?who, ?firm chairperson Yara"
    [row] = ledger.as_of().query(pattern).rows
    assert (dict(row.values), row.status) == ({"firm": "Kelp", "who": "Dana"}, "supported")
    assert [(p.valid_from, p.valid_to) for p in row.periods] == [("2014-01-01", "2016-01-01")]
    assert set(map(frozenset, row.provenance)) == {
        frozenset([parent.id, chair.id, each.id]) for each in (dana, again)
    }
    assert {claim.id for claim in row.claims} == {parent.id, chair.id, dana.id, again.id}
    assert rows(ledger.as_of(valid_at="2015-01-01").query(pattern, select=["?who"])) == ["Dana"]
    assert rows(ledger.as_of(valid_at="2017-01-01").query(pattern)) == []


def test_a_row_has_the_weakest_status_on_its_way(ledger):
    tell(ledger, "A p K", "K ceo Dana", "K ceo Tor by=press", "A p L", "L ceo Ila from=2020")
    found = ledger.as_of(valid_at="2020-06-01").query("A p ?f, ?f ceo ?who", select=["who"]).rows
    assert [(r.values["who"], r.status, [c.value for c in r.rivals]) for r in found] == [
        ("Dana", "contested", ["Tor"]),
        ("Ila", "uncertain", []),
        ("Tor", "contested", ["Dana"]),
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("K holder ?who [share: ?s], ?s > 25%", ["Ana 40%"]),
        ("K holder ?who [class: preferred]", ["Ben"]),
        (
            "K holder ?a [class: ?c], K holder ?b [class: ?c], ?a != ?b, ?a = Cy",
            ["Cy ordinary Ana"],
        ),
        ("?who born 1984", ["Ana"]),
        ("?who born ?day, ?day >= 1985", ["Ben 1990-07-01"]),
        ("?f sales ?x, ?x > 'USD 4m'", ["K USD 5,000,000"]),
        ("?f sales $5m", ["K"]),
        ("?f staff 1,200", ["K"]),
        ('"O\'Neil, Ltd" holder ?who', ["Dee"]),
        ("?f holder Dee@2", ["L"]),
        ("K holder Ana", [""]),
    ],
)
def test_qualifiers_constants_and_comparisons(memory, pattern, expected):
    tell(
        memory,
        "K holder Ana share=40% class=ordinary",
        "K holder Ben share=9% class=preferred",
        "K holder Cy class=ordinary",
        "Ana born 1984-03-02",
        "Ben born 1990-07-01",
        "K sales 'USD 5,000,000'",
        "L sales 'EUR 9m'",
        "K staff 1200",
        '"O\'Neil, Ltd" holder Dee#1',
        "L holder Dee#2",
    )
    assert rows(memory.as_of().query(pattern)) == expected


@pytest.mark.parametrize(
    ("pattern", "place", "cause"),
    [
        ("?f ceo", 7, "expected a value, found the end"),
        ("?f ceo Dana Royle", 13, "quote a name of several words"),
        ('?f ceo "Dana', 8, "this quote is never closed"),
        ("?f ?p ?v", 4, "it cannot be a variable"),
        ("?f ceo ?who [since ?s]", 20, "expected a colon"),
        ("?f ceo ?who [since: ?s", 23, "expected a closing ]"),
        ("?f ceo ?who, ?woh != Dana", 14, "woh is in no clause"),
        ("?f ceo ?who, 3 < ?who", 14, "starts with a variable"),
        ("?f ceo ?who, ?who > Dana", 21, "has no order"),
        ("? ceo Dana", 1, "means nothing here"),
        ("?f coe ?who", 4, "did you mean ceo"),
        ("?f boss ?who", 4, "the predicates are: ceo"),
        ("?f ceo+ ?who", 4, "define a chain"),
        ("Kelpwork ceo ?who", 1, "did you mean Kelpworks"),
        (", ".join(["?a ceo ?b"] * 13), 133, "over 12 clauses"),
    ],
)
def test_a_malformed_pattern_is_refused_at_its_cause(memory, pattern, place, cause):
    tell(memory, "Kelpworks ceo Dana")
    with pytest.raises((InputError, NotFoundError), match=f"character {place}: .*{cause}"):
        memory.as_of().query(pattern)


@pytest.mark.parametrize(
    ("pattern", "note"),
    [
        ("K holder ?who [shares: ?s]", "character 16: none of the claims tried has the qualifier"),
        ("K holder ?who [share: ?s], ?s > 25", "character 28: some values of ?s were left out"),
        ("Ana holds ?f", "character 5: a rule derives 'holds' too; ask with infer"),
    ],
)
def test_a_likely_slip_that_loses_rows_is_noted(memory, pattern, note):
    tell(memory, "K holder Ana share=40%")
    memory.define("holds", inverse="holder")
    result = memory.as_of().query(pattern)
    assert not result.rows
    assert note in result.notes[0]


def test_select_and_limit(memory):
    tell(memory, "A p B", "A p C", "D p C")
    view = memory.as_of()
    assert [len(row.provenance) for row in view.query("?x p ?y", select=["x"]).rows] == [2, 1]
    first = view.query("?x p ?y", limit=2)
    assert (rows(first), first.cuts) == (["A B", "A C"], ("limit",))
    with pytest.raises(InputError, match="select has 'z', but the pattern's variables are: x, y"):
        view.query("?x p ?y", select=["z"])


@pytest.mark.parametrize(
    ("condition", "firms"),
    [
        ('?f notice ?n, ?n > "2 months"', ["A Ltd", "C Ltd"]),
        ('?f notice ?n, ?n = "12 months"', ["C Ltd"]),
        ('?f notice ?n, ?n > "1 week"', ["B Ltd"]),
        ('?f opens ?n, ?n > "10:00"', ["B Ltd", "C Ltd"]),
    ],
)
def test_durations_and_times_of_day_are_compared(memory, condition, firms):
    memory.define("notice", value_type="duration")
    memory.define("opens", value_type="time")
    terms = {
        "A Ltd": ("3 months", "9:00 am"),
        "B Ltd": (timedelta(days=30), time(14, 30)),
        "C Ltd": ("1 year", "noon"),
    }
    for firm, (notice, opens) in terms.items():
        memory.claim(firm, "notice", notice, source="crm")
        memory.claim(firm, "opens", opens, source="crm")
    assert [row.values["f"] for row in memory.as_of().query(condition).rows] == firms
