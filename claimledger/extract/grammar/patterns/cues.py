"""The parts of a pack that are looked for anywhere in a text: in a caption, header or sentence."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from claimledger.extract.grammar.patterns import parser
from claimledger.extract.grammar.patterns.matcher import Match
from claimledger.extract.grammar.patterns.parser import Names
from claimledger.extract.grammar.patterns.shapes import Shape
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import Units
from claimledger.extract.regexes import regex
from claimledger.extract.rules.pack import Pack, PackedPredicate, TableRule

_WORD = regex(r"[^\W_]+|%")
_MAY = regex(r"\bmay\b", re.IGNORECASE)
# How many words before a match `never_after` looks at.
_REACH = 8


def plain(text: str) -> str:
    """A text's words in lower case, without "the" or punctuation, and with a space at each end."""
    found = _WORD.findall(text.lower().replace("&", " and ").replace("(s)", ""))
    return f" {' '.join([word for word in found if word != 'the'])} "


class Cue(NamedTuple):
    """Some phrases, any of which may be found in a text that `plain` has made."""

    phrases: tuple[str, ...] = ()

    def length_in(self, text: str) -> int:
        """The length of the longest phrase in the text, or 0 if it has none."""
        return max((len(phrase) for phrase in self.phrases if phrase in text), default=0)

    def is_in(self, text: str) -> bool:
        return any(map(text.__contains__, self.phrases))


class TableShape(NamedTuple):
    """One of a predicate's `tables`, with its patterns spelt out."""

    predicate: str
    packed: PackedPredicate
    name: str
    rule: TableRule
    cues: dict[str, Cue]
    qualifiers: dict[str, Cue]


class Setting(NamedTuple):
    """What a rule asks of the sentence around a match."""

    has: list[Cue]
    lacks: Cue
    never_after: Cue
    # For the terms of an agreement, which skip the step that checks this in prose.
    only_with: Cue


def table_shapes(
    pack: Pack, name: str, packed: PackedPredicate, names: Names
) -> Iterator[TableShape]:
    """The table rules that one pack gives for a predicate, whose definition is `packed`."""
    for rule_name, rule in pack.predicates[name].tables.items():
        with pack.at("predicates", name, "tables", rule_name):
            cues = {field: _cue(getattr(rule, field), names) for field in TableRule.PATTERNS}
            qualifiers = {key: _cue(patterns, names) for key, patterns in rule.qualifiers.items()}
        yield TableShape(name, packed, rule_name, rule, cues, qualifiers)


def settings_of(pack: Pack, name: str, names: Names, is_term: bool) -> dict[int, Setting]:
    """What each of a predicate's rules asks of its sentence, if anything, by the rule's `id`."""
    settings = {}
    for rule_name, rule in pack.predicates[name].rules.items():
        only_with = rule.only_with if is_term else ()
        if rule.sentence_has or rule.sentence_lacks or rule.never_after or only_with:
            with pack.at("predicates", name, "rules", rule_name):
                has = [_cue([pattern], names) for pattern in rule.sentence_has]
                lacks, never_after = _cue(rule.sentence_lacks, names), _cue(rule.never_after, names)
            settings[id(rule)] = Setting(has, lacks, never_after, _cue(only_with, names))
    return settings


def _cue(patterns: Iterable[str], names: Names) -> Cue:
    spelt = (it for pattern in patterns for it in parser.spell_out(parser.parse(pattern, names)))
    return Cue(tuple(sorted({plain(phrase) for phrase in spelt} - {"  "})))


def suits(
    match: Match, sentence: Sentence, units: Units, settings: Mapping[Shape, Setting]
) -> bool:
    """Whether the sentence around a match has what its rule asks for, and nothing that it bars."""
    setting = settings.get(match.shape)
    if setting is None:
        return True
    whole = plain(sentence.text)
    undated = _undated(sentence, units)
    first, last = units[match.start], units[match.end - 1]
    lead = plain(undated[: first.start - sentence.start]).split()[-_REACH:]
    matched = plain(sentence.between(first.start, last.end))
    is_barred = setting.lacks.is_in(plain(undated))
    if is_barred or setting.never_after.is_in(f" {' '.join(lead)} "):
        return False
    is_worded = not setting.only_with.phrases or setting.only_with.is_in(matched)
    return is_worded and all(cue.is_in(whole) for cue in setting.has)


def _undated(sentence: Sentence, units: Units) -> str:
    """A sentence's text, with the month blanked out of "1 May 2020": that "May" is no verb."""
    text = sentence.text
    for unit in units:
        if unit.when:
            start, end = unit.start - sentence.start, unit.end - sentence.start
            text = text[:start] + _MAY.sub("   ", text[start:end]) + text[end:]
    return text
