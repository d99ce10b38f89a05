"""Expands a predicate's rules and nouns into all the patterns (`Shape`s) that can match it."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

import msgspec
from msgspec.structs import replace

from claimledger.english.lexicon import words
from claimledger.english.verbs import all_forms, is_participle, participle
from claimledger.errors import InputError
from claimledger.extract.grammar.patterns import parser, signs
from claimledger.extract.grammar.patterns.parser import (
    BE,
    EMPTY,
    GAP,
    Blank,
    Choice,
    Names,
    Node,
    PatternSlot,
    Phrases,
    Sequence,
    Word,
)
from claimledger.extract.grammar.patterns.signs import Roles, Signs
from claimledger.extract.grammar.syntax.chains import Voice
from claimledger.extract.kinds import AGREEMENT, ANY, ORG, PERSON, PLACE, Kinds
from claimledger.extract.rules import constructions
from claimledger.extract.rules.pack import Pack, PackedPredicate, Rule

_AT = "[located|situated|based] [in|at]"
_BLANKS = {name: Blank(name) for name in ("noun", "holder", "owner", "at")}


class Shape(msgspec.Struct, frozen=True, eq=False, dict=True):
    """One compiled pattern, with the predicate and the rule that it came from.

    `body` is what is matched against a sentence. In a clause pattern, the slot before the verb is
    kept apart as `leading`, and is filled afterwards by finding the verb's grammatical subject.
    """

    predicate: str
    packed: PackedPredicate
    roles: Roles
    rule_name: str
    rule: Rule
    body: Node
    leading: PatternSlot | None = None
    voice: Voice | None = None
    # Whether a slot that the pattern lacks may be the organisation under discussion.
    is_about_topic: bool = False
    is_noun: bool = False
    # Whether it is one case of a flag, so that its denial says nothing of the flag.
    is_instance: bool = False

    def kinds_for(self, slot: PatternSlot) -> Kinds:
        return self.roles.kinds_for(slot)

    def needs(self) -> list[Signs]:
        """Sets of words or symbols. To match, a sentence must contain an item from each set."""
        found, nearby = signs.needs(self.body, self.roles), frozenset(self.rule.only_with)
        # An agreement's `only_with` has patterns, and not words.
        is_worded = nearby and self.roles.subject_kinds != AGREEMENT and "<" not in "".join(nearby)
        return [*found, nearby] if is_worded else found

    @cached_property
    def needed_words(self) -> list[Signs]:
        """The `needs` that only a unit within the match can meet, and so none before its start."""
        inner = signs.needs(self.body, self.roles)
        return [each for each in dict.fromkeys(inner) if not signs.has_name(each)]

    @cached_property
    def first(self) -> Signs | None:
        """The words, or sorts of unit, with which a match can start. None if any can."""
        return signs.openings(self.body, self.roles)

    @cached_property
    def is_timed(self) -> bool:
        """Whether it has a slot for a duration or a clock time."""
        return any(self.kinds_for(it) & {"duration", "time"} for it in parser.slots(self.body))

    @cached_property
    def is_between_firms(self) -> bool:
        """Whether both its subject and its value may be firms."""
        return "firm" in self.packed.subject_kinds & self.packed.value_kinds

    @cached_property
    def has_date(self) -> bool:
        return any("date" in self.kinds_for(it) for it in parser.slots(self.body))

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Every word that the pattern spells out."""
        return parser.spellings(self.body)


def included(shape: Shape, name: str, packed: PackedPredicate) -> Shape:
    """A pattern of another predicate, as one of the predicate that `includes` that one."""
    if not (packed.flag and shape.packed.values):
        return replace(shape, predicate=name, packed=packed, roles=Roles.of(packed))
    spellings = tuple(each for spelt in shape.packed.values.values() for each in spelt)
    packed = replace(shape.packed, values={packed.flag: spellings})
    return replace(shape, predicate=name, packed=packed, roles=Roles.of(packed), is_instance=True)


class Label(msgspec.Struct, frozen=True):
    """The predicate that a form's label means. If `is_inverse`, the subject follows the label."""

    predicate: str
    packed: PackedPredicate
    is_inverse: bool


def nouns_of(pack: Pack, name: str, field: str, names: Names) -> frozenset[str]:
    """The phrases, with plurals, in a predicate's `nouns`, `inverse_nouns` or `labels` field."""
    found: list[str] = []
    for pattern in getattr(pack.predicates[name], field):
        with pack.at("predicates", name, field, pattern):
            found += parser.spell_out(parser.parse(pattern, names))
    plurals = [
        noun[:-1] + "ies" if noun.endswith(("ry", "ny", "ty")) else noun + "s" for noun in found
    ]
    return frozenset(filter(None, found + plurals)) - {"s"}


def shapes_of(pack: Pack, name: str, packed: PackedPredicate, names: Names) -> Iterator[Shape]:
    """Every pattern that one pack gives for a predicate, from its rules and its nouns.

    `packed` is the predicate's definition, which may be in an earlier pack than these rules.
    """
    roles = Roles.of(packed)
    for rule_name, rule in pack.predicates[name].rules.items():
        blank = Shape(name, packed, roles, rule_name, rule, EMPTY, is_about_topic=rule.implied)
        for field in ("clauses", "phrases"):
            for pattern in getattr(rule, field):
                with pack.at("predicates", name, "rules", rule_name, field, pattern):
                    yield from _read(blank, parser.parse(pattern, names), field == "clauses")
    for field, holder, owner in (
        ("nouns", "value", "subject"),
        ("inverse_nouns", "subject", "value"),
    ):
        if nouns := nouns_of(pack, name, field, names):
            yield from _constructed(name, packed, nouns, holder, owner, names)


def _constructed(
    name: str, packed: PackedPredicate, nouns: frozenset[str], holder: str, owner: str, names: Names
) -> Iterator[Shape]:
    """The patterns made by putting `nouns` into the templates of constructions.toml.

    In "X is the noun of Y", `holder` is X's slot and `owner` is Y's, each "subject" or "value".
    Only the templates that suit the predicate's kinds are used.
    """
    kinds = {"subject": packed.subject_kinds, "value": packed.value_kinds}
    is_named = not kinds[holder].isdisjoint(ANY)
    is_office = kinds[holder] >= PERSON and kinds[owner] <= ORG
    wanted = {
        "any": True,
        "named": is_named,
        "written": not is_named,
        "office": is_office,
        "implied": is_office and holder == "value" and not packed.timeless,
        "recalled": is_office and not packed.timeless,
    }
    is_located = kinds[holder] <= PLACE | {"address"}
    known, roles = _for_templates(names), Roles.of(packed)
    fillings: dict[Node, Node] = {
        _BLANKS["noun"]: parser.phrases(nouns),
        _BLANKS["holder"]: PatternSlot(holder, ""),
        _BLANKS["owner"]: PatternSlot(owner, ""),
        _BLANKS["at"]: parser.parse(_AT, known) if is_located else EMPTY,
    }
    for group, rules in constructions.parsed().groups.items():
        for rule_name, rule in rules.items() if wanted[group] else ():
            label = rule_name if holder == "value" else f"{rule_name}_inverse"
            is_about_topic = group == "implied"
            blank = Shape(
                name, packed, roles, label, rule, EMPTY, is_about_topic=is_about_topic, is_noun=True
            )
            for pattern in (*rule.clauses, *rule.phrases):
                node = parser.filled_in(parser.parse(pattern, known), fillings)
                yield from _read(blank, node, pattern in rule.clauses, passive=False)


@lru_cache(maxsize=1)
def _for_templates(names: Names) -> Names:
    """A pack's names with those of the templates, which are so read once for all of its nouns."""
    return Names({**names.given, **constructions.parsed().macros, **_BLANKS})


def _read(blank: Shape, node: Node, is_clause: bool, *, passive: bool = True) -> Iterator[Shape]:
    """Copies of `blank` for one parsed pattern: one, plus the passive for a transitive clause.

    Raises `InputError` if the pattern requires no word, or is a clause that does not start with a
    slot and a verb.
    """
    parts = node.children if isinstance(node, Sequence) else (node,)
    if not any(signs.is_telling(it) for part in parts for it in signs.needs(part, blank.roles)):
        raise InputError("the pattern has no word that a match must have; add one")
    if not is_clause:
        yield replace(blank, body=node)
        return
    leading, rest = parts[0], list(parts[1:])
    if not isinstance(leading, PatternSlot) or not rest or rest == [BE]:
        raise InputError("a clause is a slot and then a verb, as in `{subject} work at {value}`")
    if rest[0] == BE:
        body = parser.sequence(rest[1:])
        is_passive = all(
            map(is_participle if blank.is_noun else _is_predicative, _first_words(body) or [""])
        )
        yield replace(blank, body=body, leading=leading, voice="passive" if is_passive else "role")
        return
    body = parser.sequence([_inflected(rest[0], all_forms), *rest[1:]])
    yield replace(blank, body=body, leading=leading, voice="active")
    is_transitive = (
        len(rest) > 1 and isinstance(rest[1], PatternSlot) and rest[1].name in parser.ROLES
    )
    if passive and is_transitive and isinstance(rest[1], PatternSlot):
        verb = _inflected(rest[0], _participles)
        agent: Node = Sequence((GAP, Word(frozenset(["by"])), leading))
        if leading.name not in parser.ROLES:
            agent = EMPTY if len(rest) == 2 else Choice((agent, EMPTY))
        tail: list[Node] = [agent, *rest[2:]] if agent is not EMPTY else []
        yield replace(blank, body=parser.sequence([verb, *tail]), leading=rest[1], voice="passive")


def _participles(verbs: frozenset[str]) -> frozenset[str]:
    return frozenset(map(participle, verbs))


def _is_predicative(word: str) -> bool:
    return is_participle(word) or word in words("prepositions") or word.endswith("ing")


def _first_words(node: Node) -> list[str]:
    """The words that a pattern can begin with. Empty unless every way begins with a word."""
    if isinstance(node, Word):
        return list(node.spellings)
    if isinstance(node, Phrases):
        return [phrase[0] for phrase in node.listed]
    if isinstance(node, Sequence):
        return _first_words(node.children[0]) if node.children else []
    found = [_first_words(each) for each in parser.children(node)]
    return [word for each in found for word in each] if all(found) else []


@lru_cache(maxsize=1024)
def _inflected(node: Node, inflect: Callable[[frozenset[str]], frozenset[str]]) -> Node:
    if isinstance(node, Word):
        return Word(inflect(node.spellings))
    if isinstance(node, Phrases):
        forms = (
            (form, *rest) for verb, *rest in node.listed for form in inflect(frozenset([verb]))
        )
        return Phrases(frozenset(forms))
    if isinstance(node, Choice):
        return Choice(tuple(_inflected(option, inflect) for option in node.children))
    if isinstance(node, Sequence) and node.children:
        return Sequence((_inflected(node.children[0], inflect), *node.children[1:]))
    raise InputError("a verb has to follow the first slot; write its plain form, or `be`")
