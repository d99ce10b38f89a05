"""Text to sentences of tokens. Every offset is one into the text as it was given."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import spacy
from spacy.language import Language

from claimledger.algebra.sources import FRONT_MATTER
from claimledger.extract.pack import words

# Blanked out, not cut out, so that offsets hold.
_NOT_PROSE = re.compile(
    r"""
      ^(?:```|~~~) .*? (?: ^(?:```|~~~) | \Z )  # a code block
    | <!-- .*? (?: --> | \Z )
    | </? [a-zA-Z] [^<>@\n]{0,200} > | \x1b \[ [\d;]* m   # a tag, or a terminal colour
    | ~~ [^~\n]+ ~~                             # struck out
    | \]\( [^()\s]* \) | \[ (?= [^\[\]\n]* \]\( )   # a link's markup
    | (?<!\S) \S{200,}                          # no word is this long, and spaCy is slow on it
    | (?<=\S) \*+ | \*+ (?=[^\s*]) | (?<!\w) _+ | _+ (?!\w) | `
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PLAIN = str.maketrans("’‘\u00a0\u202f\u2009\u200b\ufeff\t‑", "''      -")
_LINE = re.compile(r"[^\n]+")
_MARKER = re.compile(r" *(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6}|>+) +|[-•](?=[A-Z])|[>|])")
LABEL = re.compile(r" *([^\W\d_][\w. '/()-]{0,40}?) *: +(?=\S)")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”?|(?<!\w)\'(?=I\b|My\b).*')
# All that follows such a line is someone else's message.
_FORWARDED = re.compile(
    r"[- ]*(?:begin )?(?:original|forwarded) message[-: ]*$|On .{6,200} wrote: *$", re.IGNORECASE
)
_WRAP_WIDTH = 48
_LONGEST_SENTENCE = 300
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof rev st mt no vs gen col lt sgt capt c ca b d approx dept".split()
)


class Token(NamedTuple):
    text: str
    start: int
    end: int
    # Within quotation marks, "I" is someone else.
    quoted: bool


class Sentence(NamedTuple):
    """`text` runs from the first token to the last, with markup blanked and lines joined."""

    tokens: list[Token]
    text: str
    opens_block: bool

    @property
    def start(self) -> int:
        return self.tokens[0].start


@cache
def language() -> Language:
    return spacy.blank("en")


def sentences(text: str) -> Iterator[Sentence]:
    prose = _NOT_PROSE.sub(_blank, FRONT_MATTER.sub(_blank, text.replace("\r", " ")))
    prose = prose.translate(_PLAIN)
    for start, end, is_reply in _blocks(prose):
        block = prose[start:end].replace("\n", " ")
        for index, tokens in enumerate(_split(_tokens(block, start, is_reply))):
            yield Sentence(
                tokens, block[tokens[0].start - start : tokens[-1].end - start], not index
            )


def _blank(found: re.Match[str]) -> str:
    return re.sub("[^\n]", " ", found[0])


def _blocks(prose: str) -> Iterator[tuple[int, int, bool]]:
    """Paragraphs, list items, headings and lone lines, and whether each is a quoted reply."""
    start = end = 0
    is_reply, is_forwarded, last = False, False, ""
    for line in _LINE.finditer(prose):
        if line[0].isspace():
            continue
        marker = _MARKER.match(line[0])
        forwards = bool(_FORWARDED.match(line[0]))
        is_forwarded |= forwards
        if marker or forwards or line.start() > end + 1 or not _is_wrapped(last, line[0]):
            if last:
                yield start, end, is_reply
            start = line.start() + (marker.end() if marker else 0)
            is_reply = is_forwarded or bool(marker and ">" in marker[0])
        end, last = line.end(), line[0]
    if last:
        yield start, end, is_reply


def _is_wrapped(line: str, following: str) -> bool:
    if not line or line.lstrip().startswith("#") or LABEL.match(following):
        return False
    last, first = line.split()[-1], following.split()[0]
    if first[0].islower() or last in words("prepositions", "joiners", "determiners", "be"):
        return True
    return len(line) >= _WRAP_WIDTH and first.lower() not in _starters()


def _tokens(block: str, offset: int, is_reply: bool) -> list[Token]:
    quotes = [quote.span() for quote in _QUOTED.finditer(block)][::-1]
    tokens: list[Token] = []
    for start, length in language().tokenizer(block).to_array(["IDX", "LENGTH"]).tolist():
        text = block[start : start + length]
        if text.isspace():
            continue
        while quotes and quotes[-1][1] <= start:
            quotes.pop()
        quoted = is_reply or bool(quotes and quotes[-1][0] <= start)
        token = Token(text, offset + start, offset + start + length, quoted)
        if _follows_hyphen(tokens, token):
            hyphen = tokens.pop()
            first = hyphen if text == "based" else tokens.pop()
            whole = block[first.start - offset : start + length]
            token = token._replace(text=whole, start=first.start)
        tokens.append(token)
    return tokens


def _follows_hyphen(tokens: list[Token], token: Token) -> bool:
    if len(tokens) < 2 or tokens[-1].text != "-":
        return False
    touching = tokens[-2].end == tokens[-1].start and tokens[-1].end == token.start
    return touching and tokens[-2].text[-1].isalpha() and token.text[0].isalpha()


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start = index = 0
    while index < len(tokens):
        index += 1
        if index == len(tokens) or index - start >= _LONGEST_SENTENCE or _ends(tokens, index - 1):
            while index < len(tokens) and _closes(tokens[index - 1], tokens[index]):
                index += 1
            yield tokens[start:index]
            start = index


def _ends(tokens: list[Token], index: int) -> bool:
    text, following = tokens[index].text, tokens[index + 1].text
    if text[-1] not in ".!?…|":
        return False
    opens = following[0].isupper() and following.lower() in _starters()
    if text == ".":
        before = tokens[index - 1].text if index else ""
        return opens or not (
            before.lower() in _ABBREVIATIONS or (len(before) == 1 and before.isupper())
        )
    if not text[0].isalpha():
        return True
    # "Ltd." and "U.S." keep their stop, and may end the sentence with it.
    if text[:-1].lower() in _ABBREVIATIONS:
        return False
    is_legal_form = text[:-1].lower() in ("ltd", "inc", "corp", "plc", "llc")
    return opens or (is_legal_form and following.istitle())


def _closes(before: Token, token: Token) -> bool:
    return token.start == before.end and token.text in ('"', "”", "'", ")", "]", "?", "!")


@cache
def _starters() -> frozenset[str]:
    """Words that, with a capital, can only be starting a sentence."""
    pronouns = "i he she it we they you my his her its there".split()
    return words("determiners", "prepositions", "joiners", "subordinators", "openers").union(
        pronouns
    )
