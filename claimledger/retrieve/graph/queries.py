"""Pattern queries: the rows that a pattern matches, each with its provenance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches

from claimledger.algebra.inference.bindings import Bound, is_ordered
from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.inference.joins import Join, Solution
from claimledger.algebra.inference.patterns import Constant, Pattern, Term, Variable, read_pattern
from claimledger.algebra.inference.proofs import polynomial, rules_of
from claimledger.algebra.inference.rules import Rules
from claimledger.algebra.inference.spells import either, overall
from claimledger.errors import InputError, NotFoundError, located
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.definitions import read_rules
from claimledger.model.checks import check_text, check_whole, shown
from claimledger.model.values import TEMPORAL_TYPES, can_be_read_as, read_value
from claimledger.results import Entity, FrozenMap, ValueType
from claimledger.results.graph import Match, Matches
from claimledger.retrieve.graph.base import GraphRead

_MOST_TERMS = 64
_FEW_PREDICATES = 12


def query(reader: Reader, pattern: object, select: object, limit: object) -> Matches:
    read, rules = GraphRead(reader), read_rules(reader.prefix)
    parsed = read_pattern(pattern)
    variables, most = _selected(parsed, select), check_whole(limit, "limit", 1)
    _check_predicates(read, parsed, rules)
    join = Join(read.facts, rules, lambda text: read_value(text, reader.viewpoint.zone))
    groups: dict[object, list[Solution]] = defaultdict(list)
    constants = _constants(read, parsed, rules)
    with suppress(Exhausted):
        for solution in join.solutions(parsed, constants, read.within):
            groups[tuple(solution.bound[Variable(n)].node for n in variables)].append(solution)
    ordered = sorted(groups.values(), key=lambda group: _order(group[0], variables))
    rows = [_row(read, variables, group) for group in read.cut_to(most, ordered)]
    frame = read.frame(claim for row in rows for claim in row.claims)
    notes = (*join.notes(parsed), *_underived(read, parsed, rules))
    return Matches(variables, tuple(rows), notes, **frame)


def _underived(read: GraphRead, pattern: Pattern, rules: Rules) -> Iterator[str]:
    places = {each.predicate.text: each.predicate.place for each in pattern.clauses[::-1]}
    for name in rules.derived() if read.facts is read.graph else ():
        if name in places:
            yield f"{places[name]}: a rule derives {shown(name)} too; ask with infer to see that"


def _selected(pattern: Pattern, select: object) -> tuple[str, ...]:
    if select is None:
        return tuple(pattern.variables)
    if isinstance(select, str) or not isinstance(select, Iterable):
        raise InputError(f"select is {shown(select)}; give a list of variables")
    names = [check_text(name, "each of select").strip().removeprefix("?") for name in select]
    for name in names:
        if name not in pattern.variables:
            known = ", ".join(pattern.variables) or "none"
            raise InputError(f"select has {shown(name)}, but the pattern's variables are: {known}")
    return tuple(dict.fromkeys(names))


def _check_predicates(read: GraphRead, pattern: Pattern, rules: Rules) -> None:
    for name, _, place in (clause.predicate for clause in pattern.clauses):
        if name not in rules and not index.is_used(read.prefix, name):
            known = {*index.predicate_counts(read.prefix), *rules.derived()}
            close = get_close_matches(name, sorted(known), 1)
            remedy = f"did you mean {close[0]}?" if close else "`stats` lists the predicates"
            if not close and 0 < len(known) <= _FEW_PREDICATES:
                remedy = f"the predicates are: {', '.join(sorted(known))}"
            if name.strip("^+*") != name and name.strip("^+*") in known:
                remedy = "to repeat or reverse a step, define a chain and ask for that with infer"
            raise NotFoundError(
                f"{place}: no claim or rule has the predicate {shown(name)}; {remedy}"
            )


def _constants(read: GraphRead, pattern: Pattern, rules: Rules) -> dict[Term, Bound]:
    """Resolve each constant of the pattern to its node and typed value.

    Raises if a clause's subject or value names an unknown entity. Any other constant may just match
    nothing.
    """
    found: dict[Term, Bound] = {}

    def bind(term: Term, expected: ValueType | None, *, must_exist: bool = False) -> None:
        if isinstance(term, Constant):
            with located(term.place):
                given = Entity(term.text, term.id) if term.id else term.text
                value = read_value(given, read.reader.viewpoint.zone, expected)
                is_name = must_exist and value.type == "entity"
                node = read.node(given, "the name") if is_name else read.facts.node(value)
                found[term] = Bound(node, value)

    for subject, predicate, value, qualifiers in pattern.clauses:
        bind(subject, "entity", must_exist=True)
        bind(value, rules[predicate.text].value_type, must_exist=True)
        for _, term in qualifiers:
            bind(term, None)
    types = {value: rules[name.text].value_type for _, name, value, _ in pattern.clauses}
    for left, sign, right, _ in pattern.comparisons:
        is_order = sign not in ("=", "!=")
        bind(right, None)
        # "3 months" and "9:00" have their type only from what they are compared with.
        for temporal in sorted(TEMPORAL_TYPES) if isinstance(right, Constant) else ():
            given = found[right].value
            is_meant = types.get(left) == temporal or (is_order and not is_ordered(given))
            if is_meant and can_be_read_as(given, temporal):
                bind(right, temporal)
        if is_order and isinstance(right, Constant) and not is_ordered(found[right].value):
            raise InputError(
                f"{right.place}: {shown(right.text)} has no order; "
                f"{sign} is for numbers, money, dates, times and durations"
            )
    return found


def _order(solution: Solution, variables: Sequence[str]) -> list[object]:
    bound = (solution.bound[Variable(name)] for name in variables)
    return [
        (value.type, value.quantity[::-1] if value.quantity else (), value.text.casefold(), node)
        for node, value, _ in bound
    ]


def _row(read: GraphRead, variables: Sequence[str], group: list[Solution]) -> Match:
    values = {name: group[0].bound[Variable(name)].value for name in variables}
    proofs = [solution.proof for solution in group]
    terms: set[frozenset[str]] = set()
    for proof in proofs:
        if len(terms) <= _MOST_TERMS:
            terms.update(polynomial((hop.spell for hop in proof.hops), _MOST_TERMS + 1))
    if len(terms) > _MOST_TERMS:
        read.bounds.cuts.add("alternatives")
    listed = sorted((tuple(sorted(term)) for term in terms), key=lambda term: (len(term), term))
    claims = [claim for proof in proofs for hop in proof.hops for claim in hop.spell.claims]
    periods = either(proofs)
    return Match(
        values=FrozenMap((name, value.text) for name, value in values.items()),
        ids=FrozenMap((name, value.id) for name, value in values.items() if value.id),
        status=overall(period.status for period in periods),
        periods=() if read.is_timed else read.presenter.periods(periods),
        provenance=tuple(listed[:_MOST_TERMS]),
        claims=read.presenter.claims(claims),
        rivals=read.presenter.claims(rival for proof in proofs for rival in proof.rivals),
        rules=rules_of(claims),
    )
