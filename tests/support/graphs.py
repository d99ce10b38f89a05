"""Small graphs: written as lines, drawn at random, and evaluated the slow and obvious way.

The naive side shares no code with the product. It works at one moment, with sets of triples.
"""

import shlex
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from claimledger import Entity
from support import naive

OPTIONS = {"from": "valid_from", "to": "valid_to", "seen": "seen_at", "by": "source"}


def tell(ledger, *lines):
    """Each line is like `A#id not owned_by B from=2019 share=40%`. Returns the claims."""
    rows = []
    for line in lines:
        words = shlex.split(line)
        row = {"negated": words[1] == "not", "qualifiers": {}}
        subject, row["predicate"], value, *rest = [words[0], *words[1 + row["negated"] :]]
        row["subject"], row["value"] = (
            Entity(*name.split("#")) if "#" in name else name for name in (subject, value)
        )
        for name, text in (each.split("=") for each in rest):
            if name in OPTIONS:
                row[OPTIONS[name]] = text
            else:
                row["qualifiers"][name] = text
        rows.append(row)
    return ledger.claim_many(rows, source="registry").claims


NAMES = ["A", "B", "C", "D", "E"]
KINDS = {"p": "many", "q": "one"}
_SPANS = [
    {},
    {},
    {"valid_from": "2010-01-01"},
    {"valid_from": "2012"},
    {"valid_from": "2014-01-01"},
    {"valid_to": "2012-01-01"},
    {"seen_at": "2013-01-01"},
    {"valid_from": "2010-01-01", "valid_to": "2012-01-01"},
    {"valid_from": "2010-01-01", "valid_to": "2012"},
    {"valid_from": "2012-01-01", "valid_to": "2014-01-01"},
]
# One in each stretch between the bounds above.
MOMENTS = ["2009-06-01", "2011-06-01", "2012-06-01", "2013-06-01", "2015-06-01"]
MOMENTS = sorted([*MOMENTS, "2013-01-01T12:00"])
WEAKEST_FIRST = ["contested", "uncertain", "supported"]


def random_graphs(predicates="ppq", denials=True, max_size=9):
    claim = st.builds(
        lambda ends, predicate, negated, span: {
            "subject": ends[0],
            "predicate": predicate,
            "value": ends[1],
            "negated": negated,
            **span,
        },
        st.sampled_from(list(product(NAMES, NAMES))),
        st.sampled_from(predicates),
        st.sampled_from([False] * 7 + [denials]),
        st.sampled_from(_SPANS),
    )
    return st.lists(claim, min_size=3, max_size=max_size, unique_by=str)


def edges_at(claims, moment, mirrors=()):
    """Each triple that holds, with its status and the indexes of the claims that give it that.

    `mirrors` has pairs of predicates, of which the second is the first read the other way.
    """
    found, now = {}, naive.opens(moment)
    for subject, predicate in {(claim["subject"], claim["predicate"]) for claim in claims}:
        kind = KINDS.get(predicate, "many")
        own = [c for c in claims if (c["subject"], c["predicate"]) == (subject, predicate)]
        slot = own + [
            {**c, "subject": subject, "value": c["subject"]}
            for c in claims
            if (predicate, c["predicate"]) in mirrors and c["value"] == subject and c not in own
        ]
        levels = [(c, naive.holds(c, slot, kind, {}, now)) for c in slot]
        levels += [({**c, "negated": True}, naive.denies(c, slot, kind, {}, now)) for c in slot]
        for value in NAMES:
            held = [(c, n) for c, n in levels if c in own and c["value"] == value and n]
            held = [(c, n) for c, n in held if not c["negated"]]
            if held:
                best = max(level for _, level in held)
                has_rival = any(
                    level == naive.CERTAINLY and naive.rivals(held[0][0], other, kind)
                    for other, level in levels
                )
                status = "contested" if has_rival else "supported"
                found[subject, predicate, value] = (
                    status if best == naive.CERTAINLY else "uncertain",
                    {claims.index(c) for c, level in held if level == best},
                )
    return found


def weakest(statuses):
    return min(statuses, key=WEAKEST_FIRST.index)


def simple_paths(triples, start, end=None, both_ways=False):
    """Every list of triples that leads on from `start` and meets no name twice."""

    def walk(visited, taken):
        if taken and end in (None, visited[-1]):
            yield taken, visited[-1]
        for triple in triples:
            for near, far in [triple[::2], triple[::-2]][: 1 + both_ways]:
                if near == visited[-1] and far not in visited:
                    yield from walk([*visited, far], (*taken, triple))

    return list(walk([start], ()))


def composed(one, other):
    return {(a, d) for a, b in one for c, d in other if b == c}


def closed(pairs):
    while not composed(pairs, pairs) <= pairs:
        pairs = pairs | composed(pairs, pairs)
    return pairs


def status_during(periods, moment):
    now = naive.opens(moment)
    for period in periods:
        has_begun = period.valid_from is None or naive.opens(period.valid_from.rstrip("Z")) <= now
        if has_begun and (
            period.valid_to is None or now < naive.opens(period.valid_to.rstrip("Z"))
        ):
            return period.status
    return None


def fraction(percentage):
    return Fraction(percentage.removesuffix("%")) / 100
