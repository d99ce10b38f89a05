"""Splits a sentence into units, with a proposed claim's subject and value marked."""

import re
from collections.abc import Sequence
from datetime import UTC

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Span
from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.syntax.chunker import Chunker
from claimledger.extract.grammar.syntax.sentences import TOKENIZING, prose_lines, sentences
from claimledger.extract.grammar.syntax.units import NAME, Units
from claimledger.extract.proposals.parts import SUBJECT

# The `anaphor` of a unit that is the claim's value.
VALUE = "<value>"
# The subject and value are replaced by these dummy words, so that a name such as "No Limits Ltd" or
# "Will Mead" is not read as a denial or a hedge.
_STAND_INS = {"qsubjectq": SUBJECT, "qvalueq": VALUE}
# What the tokenizer does not take apart by itself, as it does "dont" and "Ive".
_CHAT = {
    "gonna": "going to",
    "wanna": "want to",
    "dunno": "do not know",
    "idk": "I do not know",
    "iirc": "I think",
    "afaik": "I think",
    "prob": "probably",
    "probs": "probably",
    "prolly": "probably",
    "pls": "please",
    "plz": "please",
    "nvr": "never",
    "aint": "is not",
    "ain't": "is not",
}
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_PHRASES = {
    r"(?:^|(?<=[,.;!] )|(?<=\band )|(?<=\bbut )|(?<=\bso ))ill\b(?! health)": "I will",
    r"\bid(?= (?:like|love|rather|prefer|be)\b)": "I would",
    r"\bas soon as\b": "once",
    r"\bas though\b": "as if",
}
# The "no." of "company no. 4411". Within a sentence, the denial has no full stop after it.
_NUMBER = re.compile(r"\b(?i:no)(?:\.(?=\s*[\w#:])|(?=:? ?#?[A-Z]{0,4}-?\d{3,}\b))")
# Markup that would hide a word from the tokenizer, or join two.
_MARKUP = re.compile(
    r"[<>`*_~#/]|(?<=\bex)-|(?<=\bnot)-"
    r"|(?<=\w)-(?= q(?:value|subject)q)|(?:(?<=qvalueq )|(?<=qsubjectq ))-(?=\w)"
)
# Places where a word has a capital even if it is no name, such as the start of a sentence or a
# quotation. A quotation whose second word has a capital too is a title, and is left out.
_OPENING = re.compile(r"(?:^|[:;.!?(\[–—]| - )\W*|(?<!\S)[\"“‘'](?!\w+ [A-Z]\w)")


def marked_units(text: str, subjects: Sequence[Span], values: Sequence[Span]) -> Units:
    """The units of one sentence, with the spans of the subject and the value marked.

    Each span becomes a NAME, whose `anaphor` is SUBJECT or VALUE. Brackets stay in their place.
    Where a subject overlaps a value, the value is kept.
    """
    apart = [it for it in subjects if all(it[1] <= start or end <= it[0] for start, end in values)]
    marks = [(*span, "qsubjectq") for span in apart] + [(*span, "qvalueq") for span in values]
    text = _NUMBER.sub(lambda found: "nr".ljust(len(found[0])), text)  # the spans must not shift
    for start, end, word in sorted(marks, reverse=True):
        text = f"{text[:start]} {word} {text[end:]}"
    plain = _plainly(text)
    chunker, units = Chunker(plain, Calendar(None, UTC), (), frozenset()), Units()
    with TOKENIZING:
        for sentence in sentences(prose_lines(plain)):
            units += chunker.flat_units(sentence)
    for index, unit in enumerate(units):
        if unit.word in _STAND_INS:
            unit.symbol, unit.anaphor = NAME, _STAND_INS[unit.word]
        elif unit.symbol.isalpha() and plain[unit.start : unit.end].istitle():
            unit.symbol = NAME
        elif unit.symbol == "'s" and units.symbol(index - 1) in ("that", "there", "who", "what"):
            unit.symbol = unit.word = "is"
    return units


def _plainly(text: str) -> str:
    """Normalise text for the chunker: one line, no markup, and chat slang such as "gonna" expanded.

    Words are put in lower case unless their capital suggests a name.
    """
    text = " ".join(_MARKUP.sub(" ", text).split())
    for pattern, plain in _PHRASES.items():
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    lower = [word for word in _WORD.findall(text) if word.islower() and word not in _STAND_INS]
    is_headline = words("prepositions", "determiners", "joiners").issuperset(lower)

    firsts = {found.end() for found in _OPENING.finditer(text)}

    def respelt(found: re.Match[str]) -> str:
        word, start = found[0], found.start()
        is_month = word == "May" and text[found.end() + 1 : found.end() + 2].isdigit()
        is_capitalised = word[0].isupper() and not word.isupper()
        is_name = is_capitalised and (is_month or not (is_headline or start in firsts))
        return word if is_name else _CHAT.get(word.lower().replace("’", "'"), word.lower())

    return _WORD.sub(respelt, text)
