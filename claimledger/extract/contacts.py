"""A speaker's own e-mail address, phone number and IBAN, in languages other than English.

The value has to follow a whole phrase such as "meine Nummer ist", with no unknown word in it. So
"die Nummer meiner Mutter" and "la cuenta del banco" give nothing.
"""

import re
from collections.abc import Iterator
from functools import cache

from claimledger.algebra.updates import ANY, ENDS
from claimledger.extract.grammar.literals import Literal, contact_literals
from claimledger.extract.grammar.syntax.sentences import setting_at
from claimledger.extract.languages import Language, compiled, languages
from claimledger.extract.regexes import regex
from claimledger.model.claims import NO_QUALIFIERS, Draft
from claimledger.model.sources import Source
from claimledger.model.values import typed_value
from claimledger.results import Entity, FrozenMap

# In characters, on each side of a value.
_REACH = 200
_MOST_VALUES = 20
_STOP = regex(r"(?<!\bNr)(?<!\b[Tt]el)[.!?](?=\s|\Z)|[。！？।؟]|(?<![:：\s])[ \t]*\n")
_CLAUSE_END = regex(r"[,;:、，；：،(（!¡]|\s[-–—]\s")
_IN_QUOTES = regex(r"[„“«「『‚][^“”»」』‘]*\Z|»[^«]*\Z|(?<!\w)'[^']*\Z")
_CLOSED_QUOTES = regex(r'„[^“”"]*[“”"]|“[^”]*”|«[^»]*»|»[^«]*«|"[^"]*"')
_QUESTION = regex(r"[^,;、，]*(?:[?？؟]|[吗嗎]。?)\s*\Z")
_PUNCTUATION = r"[\s:：=,、，*<(（—–-]"


def own_contacts(source: Source, rules_gave: list[Draft]) -> list[Draft]:
    """The claims of a speaker's own contact details, but for those that the rules have read."""
    text = source.text or ""
    if not source.speaker or source.origin == "model":
        return []
    given = {draft.value.text for draft in rules_gave}
    drafts = []
    for literal in contact_literals(text)[:_MOST_VALUES]:
        if literal.text not in given:
            drafts += [*_drafts(source, text, literal)][:1]
    return drafts


def _drafts(source: Source, text: str, literal: Literal) -> Iterator[Draft]:
    """A claim for each language in which the value is the speaker's."""
    first = max(0, literal.start - _REACH)
    start = max((it.end() for it in _STOP.finditer(text, first, literal.start)), default=first)
    stop = _STOP.search(text, literal.end, literal.end + _REACH)
    end = stop.end() if stop else min(len(text), literal.end + _REACH)
    before, after = text[start : literal.start], text[literal.end : end]
    if not any(map(str.isalpha, before)) or _QUESTION.match(after) or "¿" in before:
        return
    for name, language in languages().items():
        phrase = _phrase(language, literal.kind).search(before)
        if phrase is None or not _is_asserted(language, phrase, after):
            continue
        # With no "my", it is the speaker's only if nobody else has come up.
        is_bare = language.drops and not language.find(phrase[0], "i") and not phrase["mine"]
        if is_bare and (
            language.find(text, "others") or language.find(text[: literal.start], "places")
        ):
            continue
        unquoted = _CLOSED_QUOTES.sub("", text[: literal.start])
        setting = setting_at(text, literal.start)
        if '"' in unquoted or _IN_QUOTES.search(unquoted) or setting.is_unsaid or setting.is_reply:
            return
        seen = source.time if source.time and not source.time.is_window else None
        is_new = bool(seen and (phrase["change"] or language.find(phrase[0], "new")))
        yield Draft(
            subject=Entity(source.speaker or ""),
            predicate=literal.kind,
            value=typed_value("entity", literal.text),
            valid_from=seen if is_new else None,
            seen_at=seen,
            qualifiers=FrozenMap([(ENDS, ANY)]) if is_new else NO_QUALIFIERS,
            rule=f"{literal.kind}.{name}",
            span=(start + phrase.start(), literal.end),
        )


@cache
def _phrase(language: Language, kind: str) -> re.Pattern[str]:
    """The words that make a value of this kind the speaker's, at the end of a text."""
    gap, edge = (r"\s*", "") if language.unspaced else (r"\s+", r"(?<!\w)")
    noun, adjective = f"(?:{getattr(language, kind)})", f"{language.kind}|{language.new}"
    mine = rf"(?P<mine>(?:{language.mine})\s*){'?' * language.drops}"
    linked = f"(?:{_PUNCTUATION}*{language.whole(f'{adjective}|{language.link}')})*"
    ways = [
        f"(?P<change>{language.changes.replace('NOUN', noun)})",
        f"{mine}(?:(?:{adjective}){gap})*{language.whole(noun)}{linked}",
        f"(?P<reach>{'(?!)' if kind == 'iban' else language.reach})",
    ]
    return compiled(rf"{edge}(?=\S)(?:{'|'.join(ways)}){_PUNCTUATION}*\Z")


def _is_asserted(language: Language, phrase: re.Match[str], after: str) -> bool:
    """Whether the phrase opens a clause, which the value ends, and is simply stated."""
    before, start = phrase.string, phrase.start()
    lead = _CLAUSE_END.split(before[:start])[-1].strip()
    # With a verb or a colon of its own, it is a clause whatever comes before.
    has_verb = language.find(phrase[0], "link") or ":" in phrase[0]
    is_clause = phrase["reach"] or phrase["change"] or (has_verb and not language.unspaced)
    leads = compiled(rf"{language.whole(language.leads)}\Z")
    if any(map(str.isalnum, lead)) and not (is_clause or leads.search(lead)):
        return False
    rest = _CLAUSE_END.split(after)[0].lstrip(" \t>)）*")
    follows = compiled(language.whole(language.follows))
    if rest[:1].isalnum() and not follows.match(rest):
        return False
    own = rest if language.unspaced else rest[:0]
    is_reported = language.find(before[:start] + own, "says")
    return not (is_reported or language.find(f"{lead} {own}", "denies", "hedges", "others"))
