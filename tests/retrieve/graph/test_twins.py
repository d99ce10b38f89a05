"""Paths, joins and inference against naive evaluation, on small random ledgers."""

from itertools import count, product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimledger
from support import graphs
from support.graphs import (
    MOMENTS,
    NAMES,
    closed,
    composed,
    edges_at,
    random_graphs,
    simple_paths,
    status_during,
    weakest,
)

quickly = settings(max_examples=35)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Makes a ledger of some claims, and gives it with their ids. Each name is in some claim."""
    location, numbers = tmp_path_factory.mktemp("twins") / "twins.db", count()

    def make(claims, **definitions):
        ledger = claimledger.open(location, f"ledger-{next(numbers)}", actor="tester")
        for name, changes in {"p": {"cardinality": "many"}, "q": {}, **definitions}.items():
            ledger.define(name, **changes)
        named = [{"subject": name, "predicate": "size", "value": 1} for name in NAMES]
        return ledger, [c.id for c in ledger.claim_many([*claims, *named], source="s").claims]

    return make


def by_triples(result):
    assert not result.truncated or (result.cuts, result.paths) == (("depth",), ())
    return {
        tuple((edge.subject.name, edge.predicate, edge.value.name) for edge in path.edges): path
        for path in result.paths
    }


def shortest(paths):
    return {path for path in paths if len(path) == min(map(len, paths))}


@quickly
@given(random_graphs(max_size=11))
def test_paths(build, claims):
    ledger, _ = build(claims)
    held = {moment: edges_at(claims, moment) for moment in MOMENTS}
    ever = {triple for edges in held.values() for triple in edges}

    def status(path, moment):
        edges = held[moment]
        return weakest(edges[each][0] for each in path) if edges.keys() >= set(path) else None

    def is_in_turn(path):
        left = MOMENTS
        for triple in path:
            first = next((moment for moment in left if triple in held[moment]), None)
            left = left[left.index(first) :] if first else []
        return bool(left)

    with ledger:
        for start, end in [("A", "B"), ("E", "C")]:
            every = [path for path, _ in simple_paths(ever, start, end, both_ways=True)]
            found = by_triples(ledger.as_of().path(start, end, limit=1000))
            assert found.keys() == shortest(
                [p for p in every if any(status(p, m) for m in MOMENTS)]
            )
            for (path, shown), moment in product(found.items(), MOMENTS):
                assert status_during(shown.periods, moment) == status(path, moment)
                assert shown.contested == any(status(path, m) == "contested" for m in MOMENTS)
            found = by_triples(ledger.as_of().path(start, end, limit=1000, chronological=True))
            assert found.keys() == shortest(list(filter(is_in_turn, every)))
            for moment in MOMENTS[1:3]:
                found = by_triples(ledger.as_of(valid_at=moment).path(start, end, limit=1000))
                then = shortest([path for path in every if status(path, moment)])
                assert {p: found[p].status for p in found} == {p: status(p, moment) for p in then}


terms = st.sampled_from(["?x", "?x", "?y", "?y", "?z", "A", "B"])
patterns = st.lists(st.tuples(terms, st.sampled_from("ppq"), terms), min_size=1, max_size=3)


@quickly
@given(random_graphs(max_size=14), patterns, st.booleans())
def test_joins(build, claims, clauses, projects):
    ledger, ids = build(claims)
    variables = sorted({term for clause in clauses for term in clause if term[0] == "?"})
    selected = variables[:1] if projects else variables
    expected = {}
    for moment in MOMENTS:
        edges = edges_at(claims, moment)
        for names in product(NAMES, repeat=len(variables)):
            bound = dict(zip(variables, names, strict=True))
            used = [edges.get(tuple(bound.get(term, term) for term in c)) for c in clauses]
            if all(used):
                statuses, sets = expected.setdefault(tuple(map(bound.get, selected)), ({}, set()))
                status = weakest(status for status, _ in used)
                best = max(status, statuses.get(moment, status), key=graphs.WEAKEST_FIRST.index)
                statuses[moment] = best
                choices = product(*(indexes for _, indexes in used))
                sets |= {tuple(sorted({ids[index] for index in choice})) for choice in choices}
    pattern = ", ".join(map(" ".join, clauses))
    with ledger:
        result = ledger.as_of().query(pattern, select=selected, limit=1000)
        then = ledger.as_of(valid_at=MOMENTS[2]).query(pattern, select=selected, limit=1000)
    rows = {tuple(row.values.values()): row for row in result.rows}
    assert rows.keys() == expected.keys()
    for key, (statuses, sets) in expected.items():
        assert {m: s for m in MOMENTS if (s := status_during(rows[key].periods, m))} == statuses
        assert set(rows[key].provenance) == sets or "alternatives" in result.cuts
    assert {tuple(row.values.values()): row.status for row in then.rows} == {
        key: statuses[MOMENTS[2]]
        for key, (statuses, _) in expected.items()
        if MOMENTS[2] in statuses
    }


def flipped(pairs):
    return {pair[::-1] for pair in pairs}


def apart(pairs):
    return {(a, b) for a, b in pairs if a != b}


def last(pairs, onward):
    return {(a, b) for a, b in pairs if not any(b == c for c, _ in apart(onward))}


# For each: the definitions, the predicate asked about, and what the pairs of p and q give for it.
RULES = {
    "symmetric": ({"p": {"symmetric": True}}, "p", lambda p, q: p | flipped(p)),
    "transitive": ({"p": {"transitive": True}}, "p", lambda p, q: p | apart(closed(p))),
    "both": (
        {"p": {"symmetric": True, "transitive": True}},
        "p",
        lambda p, q: p | apart(closed(p | flipped(p))),
    ),
    "inverse": ({"r": {"inverse": "q"}}, "r", lambda p, q: apart(flipped(q))),
    "inverse of transitive": (
        {"p": {"transitive": True}, "r": {"inverse": "p"}},
        "r",
        lambda p, q: apart(flipped(closed(p))),
    ),
    "chain": ({"r": {"chain": ["p", "^q"]}}, "r", lambda p, q: apart(composed(p, flipped(q)))),
    "repeated": (
        {"r": {"chain": ["q", "p+"]}},
        "r",
        lambda p, q: apart(composed(q, apart(closed(p)))),
    ),
    "nested": (
        {"s": {"chain": ["p", "q"]}, "r": {"chain": ["^s+"]}},
        "r",
        lambda p, q: apart(closed(flipped(composed(p, q)))),
    ),
}


@pytest.mark.parametrize("name", RULES)
@settings(max_examples=12)
@given(claims=random_graphs(max_size=12))
def test_inference(build, name, claims):
    definitions, asked, derive = RULES[name]
    is_symmetric = definitions.get("p", {}).get("symmetric")
    ledger, _ = build(claims, **definitions)
    with ledger:
        view = ledger.as_of()
        every = view.query(f"?a {asked} ?b", infer=True).rows
        into = view.query(f"?a {asked} B", infer=True).rows
        got = {m: ledger.as_of(valid_at=m).get("A", asked, infer=True) for m in MOMENTS[1:3]}
    for moment in MOMENTS:
        edges = edges_at(claims, moment, [("p", "p")] if is_symmetric else [])
        expected = derive(*({(a, b) for a, which, b in edges if which == p} for p in "pq"))
        statuses = {tuple(row.values.values()): status_during(row.periods, moment) for row in every}
        assert {pair for pair, status in statuses.items() if status} == expected
        assert {(r.values["a"], "B") for r in into if status_during(r.periods, moment)} == {
            pair for pair in expected if pair[1] == "B"
        }
        firm = [triple for triple, (status, _) in edges.items() if status == "supported"]
        firmly = derive(*({(a, b) for a, which, b in firm if which == p} for p in "pq"))
        supported = {pair for pair, status in statuses.items() if status == "supported"}
        # Only a denial of the derived fact itself, or an end that acts as one, can weaken it more.
        can_deny = any(
            c["predicate"] == asked and (c["negated"] or "valid_to" in c) for c in claims
        )
        assert supported <= firmly if can_deny else supported == firmly
        if moment in got:
            values = {side.value for side in got[moment].values if not side.negated}
            assert values == {b for a, b in expected if a == "A"}


holdings = st.dictionaries(
    st.sampled_from([pair for pair in product(NAMES, NAMES) if pair[0] != pair[1]]),
    st.tuples(
        st.sampled_from(["5%", "12.5%", "20%"]),
        st.sampled_from([None, None, "2010-01-01", "2013-01-01"]),
        st.sampled_from([None, None, "2014-01-01"]),
        st.sampled_from(["s", "st"]),
    ),
    min_size=3,
    max_size=10,
)


@quickly
@given(holdings, st.booleans())
def test_shares(build, stakes, ultimate):
    claims = [
        {"subject": a, "predicate": "p", "value": b, "negated": False, "source": source}
        | {"qualifiers": {"share": share}}
        | {key: time for key, time in [("valid_from", start), ("valid_to", end)] if time}
        for (a, b), (share, start, end, sources) in stakes.items()
        for source in sources
        if start or not end
    ]
    ledger, _ = build(claims, r={"chain": ["p+"], "share": "share", "ultimate": ultimate})
    with ledger:
        for moment in MOMENTS[1::2]:
            edges, expected = edges_at(claims, moment), {}
            for path, owner in simple_paths(edges, "A"):
                if not ultimate or last({("A", owner)}, {triple[::2] for triple in edges}):
                    share = prod(graphs.fraction(stakes[triple[::2]][0]) for triple in path)
                    expected[owner] = expected.get(owner, 0) + share
            sides = ledger.as_of(valid_at=moment).get("A", "r", infer=True).values
            assert all(side.share.least == side.share.most for side in sides)
            assert {side.value: graphs.fraction(side.share.least) for side in sides} == expected
