"""Text to sentences of tokens. Every offset is one into the text as it was given."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from threading import Lock
from typing import Any, Literal, NamedTuple

import spacy

from claimledger.english.lexicon import words
from claimledger.model.sources import FRONT_MATTER

# spaCy's tokenizer and vocabulary are caches that two threads must not fill at once.
TOKENIZING = Lock()
# Blanked out, not cut out, so that offsets hold.
_NOT_PROSE = re.compile(
    r"""
      (?P<code> ^(?:```|~~~) .*? (?: ^(?:```|~~~) | \Z ) )
    | (?P<comment> <!-- .*? (?: --> | \Z ) )
    | </? [a-zA-Z] [^<>@\n]{0,200} > | \x1b \[ [\d;]* m   # a tag, or a terminal colour
    | \[ \^? \d{1,3} \] (?!\()                   # a note's number
    | (?P<struck> ~~ [^~\n]+ ~~ )
    | \]\( [^()\s]* \) | \[ (?= [^\[\]\n]* \]\( )   # a link's markup
    | (?<!\S) \S{200,}                          # no word is this long, and spaCy is slow on it
    | (?<=\S) \*+ | \*+ (?=[^\s*]) | (?<!\w) _+ | _+ (?!\w) | `
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_PLAIN = str.maketrans("’‘\u00a0\u202f\u2009\u200b\ufeff\t‑", "''      -")
_UNUSUAL = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_LINE = re.compile(r"[^\n]+")
_MARKER = re.compile(r" *(?:(?:[-*+•]|\d{1,3}[.)]|#{1,6}|>+) +|[-•](?=[A-Z])|[>|])")
LABEL = re.compile(r" *([^\W\d_][\w. '/()-]{0,40}?) *: +(?=\S)")
# A table's row of two cells is a label and its value, unless it heads the table.
_ROW = re.compile(r"^( *)\|([^|\n:]+)\|([^|\n]+)\|(?= *$(?!\n *\|[ :]*-))", re.MULTILINE)
QUOTED = re.compile(r'"[^"]*"|“[^”]*”?|(?<!\w)\'(?=I\b|My\b).*')
# All that follows such a line is someone else's message.
_FORWARDED = re.compile(
    r"[- ]*(?:begin )?(?:original|forwarded) message[-: ]*$|On .{6,200} wrote: *$", re.IGNORECASE
)
# The tokenizer is given a long block in pieces, which keeps its time and memory in proportion.
_PIECE = re.compile(r".{1,20000}(?:\s|$)|.{1,20000}", re.DOTALL)
_BRACKET = re.compile(r"(?<=\w)\((?=\w\w)")  # with no space before it
_CLOSERS = frozenset("\"”')]?!")
_WRAP_WIDTH = 48
# A line that ends in a colon is a heading if it has fewer words than this.
HEADING_LENGTH = 9
_LONGEST_SENTENCE = 300
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof rev st mt no vs gen col lt maj sgt capt sen gov rep hon c ca b d approx
    dept tel apt reg""".split()
)


Layout = Literal["heading", "item", "line", "more"]


class Sentence(NamedTuple):
    """`text` runs from the first token to the last, with markup blanked and lines joined.

    Its `layout` is "more" unless it opens its block. `quotes` has the offsets at which the block's
    quotations open and close. It `is_reply` if it is quoted or forwarded from another message.
    """

    texts: list[str]
    starts: list[int]
    ends: list[int]
    text: str
    layout: Layout
    quotes: Sequence[int]
    is_reply: bool

    @property
    def start(self) -> int:
        return self.starts[0]

    def between(self, start: int, end: int) -> str:
        return self.text[start - self.starts[0] : end - self.starts[0]]

    def is_quoted(self, offset: int) -> bool:
        """Within quotation marks, or a quoted reply, "I" is someone else."""
        return self.is_reply or bisect_right(self.quotes, offset) % 2 == 1


class _Block(NamedTuple):
    start: int
    end: int
    layout: Layout
    is_reply: bool


@cache
def _tokenizer() -> Any:
    """spaCy's English tokenizer, with a vocabulary that works out no features of new words."""
    english: Any = spacy.blank("en").tokenizer
    infixes = english.infix_finditer
    tokenizer = type(english)(
        type(english.vocab)(),
        english.rules,
        prefix_search=_unless_plain(english.prefix_search, None),
        suffix_search=_unless_plain(english.suffix_search, None),
        infix_finditer=_unless_plain(lambda word: [*_BRACKET.finditer(word)] or infixes(word), ()),
        url_match=_unless_plain(english.url_match, None),
    )
    # The default is smaller than the vocabulary of one long document, and is never refreshed.
    tokenizer.max_cache_size = 200_000
    return tokenizer


def _unless_plain(search: Callable[[str], object], nothing: object) -> Callable[[str], object]:
    """Letters alone have no affix, and spaCy's patterns are slow to find that out."""
    return lambda word: nothing if word.isascii() and word.isalpha() else search(word)


def sentences(text: str) -> Iterator[Sentence]:
    prose = _prose(text)
    for start, end, layout, is_reply in _blocks(prose):
        block = prose[start:end].replace("\n", " ")
        quotes = [start + edge for quote in QUOTED.finditer(block) for edge in quote.span()]
        texts, starts, ends = _tokens(block, start)
        for first, last in _split(texts, starts, ends):
            yield Sentence(
                texts[first:last],
                starts[first:last],
                ends[first:last],
                block[starts[first] - start : ends[last - 1] - start],
                "more" if first else layout,
                quotes,
                is_reply,
            )


class Setting(NamedTuple):
    """Where some words stand in their text.

    They are `is_unsaid` in a code block, in a comment or struck out. `heading` is the last one.
    """

    is_unsaid: bool
    is_reply: bool
    heading: str


def setting_at(text: str, offset: int) -> Setting:
    """It tokenizes nothing, so it is quick on a long text."""
    hidden = (it for it in _NOT_PROSE.finditer(text.replace("\r", " ")) if it.lastgroup)
    is_unsaid = any(it.start() <= offset < it.end() for it in hidden)
    prose, heading, is_reply = _prose(text), "", False
    for block in _blocks(prose):
        if block.start > offset:
            break
        line, is_reply = prose[block.start : block.end].strip(), block.is_reply
        if block.layout == "heading" or (line.endswith(":") and len(line.split()) < HEADING_LENGTH):
            heading = line
    return Setting(is_unsaid, is_reply, heading)


def _prose(text: str) -> str:
    prose = _NOT_PROSE.sub(_blank, FRONT_MATTER.sub(_blank, text.replace("\r", " ")))
    prose = prose.replace(" -- ", " –  ")
    prose = _UNUSUAL.sub(lambda found: found[0].translate(_PLAIN), prose)
    return _ROW.sub(r"\1 \2:\3 ", prose) if "|" in prose else prose


def _blank(found: re.Match[str]) -> str:
    return re.sub("[^\n]", " ", found[0])


def _blocks(prose: str) -> Iterator[_Block]:
    """Paragraphs, list items, headings and lone lines."""
    block, is_forwarded, last = _Block(0, 0, "line", False), False, ""
    for line in _LINE.finditer(prose):
        if line[0].isspace():
            continue
        marker = _MARKER.match(line[0])
        forwards = bool(_FORWARDED.match(line[0]))
        is_forwarded |= forwards
        if marker or forwards or line.start() > block.end + 1 or not _is_wrapped(last, line[0]):
            if last:
                yield block
            mark = marker[0] if marker else ""
            layout: Layout = "heading" if "#" in mark else "item" if mark.strip(" >") else "line"
            block = _Block(line.start() + len(mark), 0, layout, is_forwarded or ">" in mark)
        block, last = block._replace(end=line.end()), line[0]
    if last:
        yield block


def _is_wrapped(line: str, following: str) -> bool:
    if not line or line.lstrip().startswith("#") or LABEL.match(following):
        return False
    last, first = line.split()[-1], following.split()[0]
    if first[0].islower() or last in words("prepositions", "joiners", "determiners", "be"):
        return True
    return len(line) >= _WRAP_WIDTH and first.lower() not in _starters()


def _tokens(block: str, offset: int) -> tuple[list[str], list[int], list[int]]:
    texts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for piece in _PIECE.finditer(block):
        base = piece.start()
        for start, length in _tokenizer()(piece[0]).to_array(["IDX", "LENGTH"]).tolist():
            start += base
            text = block[start : start + length]
            if text.isspace():
                continue
            begin = offset + start
            # spaCy parts "co-founder" at its hyphen. Only "-based" is wanted apart.
            if texts and texts[-1] == "-" and _is_compound(block, start):
                for _ in range(1 if text == "based" else min(2, len(texts))):
                    text, begin, _ = texts.pop() + text, starts.pop(), ends.pop()
            texts.append(text)
            starts.append(begin)
            ends.append(offset + start + length)
    return texts, starts, ends


def _is_compound(block: str, start: int) -> bool:
    return (
        block[start].isalpha()
        and block[start - 1] == "-"
        and block[start - 2 : start - 1].isalpha()
    )


def _split(texts: list[str], starts: list[int], ends: list[int]) -> Iterator[tuple[int, int]]:
    first = index = 0
    while index < len(texts):
        index += 1
        is_last = index == len(texts) or index - first >= _LONGEST_SENTENCE
        if is_last or (texts[index - 1][-1] in ".!?…|" and _ends(texts, index - 1)):
            limit = min(len(texts), index + 8)
            while index < limit and starts[index] == ends[index - 1] and texts[index] in _CLOSERS:
                index += 1
            yield first, index
            first = index


def _ends(texts: list[str], index: int) -> bool:
    text, following = texts[index], texts[index + 1]
    opens = following[0].isupper() and following.lower() in _starters()
    if text == ".":
        before = texts[index - 1] if index else ""
        is_initial = len(before) == 1 and before.isupper()
        return opens or not (before.lower() in _ABBREVIATIONS or is_initial)
    if not text[0].isalpha():
        return True
    # "Ltd." and "U.S." keep their stop, and may end the sentence with it.
    if text[:-1].lower() in _ABBREVIATIONS:
        return False
    if text == "Jr." or text == "Sr.":
        return opens
    is_legal_form = text[:-1].lower() in ("ltd", "inc", "corp", "plc", "llc")
    return (opens and following != "I.") or (is_legal_form and following.istitle())


@cache
def _starters() -> frozenset[str]:
    """Words that, with a capital, can only be starting a sentence."""
    pronouns = "i he she it we they you my his her its there".split()
    return words("determiners", "prepositions", "joiners", "subordinators", "openers").union(
        pronouns
    )
