"""Expands the rules and nouns of an agreement's term into patterns, which have no subject."""

from collections.abc import Iterator

from claimledger.errors import InputError
from claimledger.extract.grammar.patterns import parser
from claimledger.extract.grammar.patterns.parser import Names
from claimledger.extract.grammar.patterns.shapes import Shape, nouns_of
from claimledger.extract.grammar.patterns.signs import Roles, needs
from claimledger.extract.grammar.syntax.spans import NUMBER
from claimledger.extract.rules.pack import Pack, PackedPredicate, Rule

_OF_IT = "[(of|for|under) (this|that|our) (agreement|contract|lease|deal|loan|facility)]"
_CHANGED = (
    "(changed|amended|revised|moved|pushed|postponed|delayed|deferred|extended|brought|rescheduled"
    "|increased|raised|reduced|lowered|cut|decreased|shortened|slipped) [back|forward|out|up]"
)
_BE = "(is|are|shall \\be|will \\be|remains|means|shall mean)"
# The ways in which a noun is given its value.
_CONSTRUCTIONS = {
    "is": Rule(
        phrases=(
            f"$noun {_OF_IT} ({_BE} [still|set|scheduled|fixed] [for|at]|of) [a|an] {{value}}",
            "{value} \\( $noun \\)",
        )
    ),
    "changed": Rule(
        event="start",
        phrases=(
            f"$noun {_OF_IT} [{_BE}|was|were|has [been]|have [been]|got] [hereby|now] {_CHANGED} "
            "[from $old|{date}] [to|until] {value}",
            f"$noun {_OF_IT} (is|are) now [set|scheduled] [for|at] {{value}}",
            f"{_CHANGED} $noun [back|forward|out|up] [from $old] (to|until) {{value}}",
            f"(new|revised|amended) $noun {_BE} {{value}}",
        ),
    ),
}


def term_shapes(pack: Pack, name: str, packed: PackedPredicate, names: Names) -> Iterator[Shape]:
    """Every pattern that one pack gives for a predicate whose subject is an agreement."""
    roles = Roles.of(packed)
    for rule_name, rule in pack.predicates[name].rules.items():
        with pack.at("predicates", name, "rules", rule_name):
            if rule.clauses:
                raise InputError("the terms of an agreement take only phrases; write them so")
        for pattern in rule.phrases:
            with pack.at("predicates", name, "rules", rule_name, "phrases", pattern):
                body = parser.parse(pattern, names)
                if [slot.name for slot in parser.slots(body) if slot.name == "subject"]:
                    raise InputError(
                        "the agreement is found from the sentence; leave out {subject}"
                    )
                if all(NUMBER in each for each in needs(body, roles)):
                    raise InputError("the pattern has no word that a match must have; add one")
            yield Shape(name, packed, roles, rule_name, rule, body)
    if nouns := nouns_of(pack, name, "nouns", names):
        old = parser.PatternSlot("", min(packed.value_kinds, default="word"))
        known = Names({"noun": parser.phrases(nouns), "old": old})
        for rule_name, rule in _CONSTRUCTIONS.items():
            for pattern in rule.phrases:
                yield Shape(name, packed, roles, rule_name, rule, parser.parse(pattern, known))
