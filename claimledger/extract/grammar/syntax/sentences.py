"""Text to sentences of tokens. Every offset is one into the text as it was given."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from threading import Lock
from typing import Literal, NamedTuple

from claimledger.english.lexicon import words
from claimledger.extract.grammar.enumerators import ENUMERATOR
from claimledger.extract.grammar.syntax.markdown import Kind, Line, lines_of
from claimledger.extract.grammar.syntax.stops import ends_sentence, keeps_stop
from claimledger.extract.grammar.syntax.tokens import tokens
from claimledger.extract.grammar.syntax.wrapping import PAGE_NUMBER, Wrapping
from claimledger.extract.grammar.unsaid import without_unsaid
from claimledger.extract.grammar.unsaid.boxes import without_ticks
from claimledger.extract.grammar.unsaid.voices import Borrowed
from claimledger.extract.regexes import Hinted, regex
from claimledger.model.sources import FRONT_MATTER

# spaCy's tokenizer and vocabulary are caches that two threads must not fill at once.
TOKENIZING = Lock()
# Blanked out, not cut out, so that offsets hold.
_NOT_PROSE = regex(
    r"""
    (?= [<\x1b&\[\]*_`] | (?<!\S) \S{200} ) (?:   # one quick test for how any of these starts
      </? [a-zA-Z] [^<>@\n]{0,200} > | \x1b \[ [\d;]* m   # a tag, or a terminal colour
    | &nbsp;
    | \[ \^? \d{1,3} \] (?!\()                   # a note's number
    | \[ (?: citation\ needed | clarification\ needed | when\? | who\? | edit ) \]   # a wiki's note
    | \]\( [^()\s]* \) | \[ (?= [^\[\]\n]* \]\( )   # a link's markup
    | (?<!\S) \S{200,}                          # no word is this long, and spaCy is slow on it
    | (?<=\S) \*+ | \*+ (?=[^\s*]) | (?<!\w) _+ | (?<!_) _++ (?!\w) | ` )
    """,
    re.VERBOSE | re.DOTALL,
)
# The apostrophe of "I&#39;m", as a chat widget sends it.
_ESCAPED = regex(r"&(?:#0?39|#x27|#8217|apos|rsquo);(m|ve|t|re|ll|d)\b")
_PLAIN = str.maketrans("’‘‑", "''-")
_UNUSUAL = regex(f"[{''.join(map(chr, _PLAIN))}]")
# What starts an item in plain text though not in Markdown: "•", "-Ana", a list that begins at 2
# or in bold, and a row of bars with no header.
_BULLET = regex(r" *(?:(?:[-•]|\d{1,3}[.)]) +|[-•](?=[A-Z])|\|)")
_TWO_CELLS = regex(r"( *+\|?)([^|:]++)\|([^|]++)(\|? *)")
QUOTED = regex(r'"[^"]*"|“[^”]*”?|\'(?<!\w.)(?=I\b|My\b).*')
# All that follows such a line is someone else's message.
_FORWARDED = regex(
    r"[- ]*(?:begin )?(?:original|forwarded) message[-: ]*$|On .{6,200} wrote: *$", re.IGNORECASE
)
_LETTER_OR_DIGIT = regex(r"[^\W_]")
# Justified text has up to three spaces between its words.
_COLUMN_GAP = Hinted(r"(?<=\S)(?: {0,3}\t|[ \xa0]{4})[ \t\xa0]*+", hints=["\t", "    ", "\xa0"])
_CLOSERS = frozenset("\"”')]?!")
# A line that ends in a colon is a heading if it has fewer words than this.
HEADING_LENGTH = 9
_LONGEST_SENTENCE = 300
_DOMAINS = frozenset(["com", "net", "org", "io"])


Layout = Literal["heading", "item", "line", "more"]


class Sentence(NamedTuple):
    """A sentence's tokens with their offsets, and how it stands in its text.

    `text` runs from the first token to the last, with markup blanked and lines joined. `layout` is
    "more" unless it opens its block. `quotes` has the offsets at which the block's quotations open
    and close. It `is_reply` if it is quoted or forwarded from another message.
    """

    texts: list[str]
    starts: list[int]
    ends: list[int]
    text: str
    layout: Layout
    quotes: Sequence[int]
    is_reply: bool
    # The offsets of the words that have a tab or a wide gap before them in their line.
    columns: Container[int] = ()

    @property
    def start(self) -> int:
        return self.starts[0]

    def between(self, start: int, end: int) -> str:
        return self.text[start - self.starts[0] : end - self.starts[0]]

    def is_quoted(self, offset: int) -> bool:
        """Whether an offset is in quotation marks or a quoted reply, where "I" is someone else."""
        return self.is_reply or bisect_right(self.quotes, offset) % 2 == 1


class ProseLine(NamedTuple):
    """A line at offset `start`, as long as the source's, with its markup and unsaid words blanked.

    It `is_reply` if it is quoted, forwarded, pasted or make-believe, and `opens_reply` if it is the
    first line of a quoted paragraph or a forwarded message. `borrowed` has the source's offsets
    that are pasted or make-believe, which may begin within a line, and `columns` is as in
    `Sentence`.
    """

    start: int
    text: str
    kind: Kind
    is_reply: bool
    opens_reply: bool = False
    borrowed: Container[int] = ()
    columns: Container[int] = ()


class _Block(NamedTuple):
    start: int
    text: str
    layout: Layout
    is_reply: bool


def prose_lines(text: str) -> list[ProseLine]:
    """Each line of a text, with all that is no prose blanked."""
    return _prose_lines(text, _lines(text))


def _prose_lines(text: str, lines: list[Line]) -> list[ProseLine]:
    found, start, is_forwarded = [], 0, False
    texts = _prose(lines)
    columns = frozenset(gap.end() for gap in _COLUMN_GAP.finditer(text))
    spans = Borrowed("\n".join(texts))
    for line, prose in zip(lines, texts, strict=True):
        forwards = bool(_FORWARDED.match(prose)) and not line.is_quoted
        is_forwarded |= forwards
        opens = forwards or (line.is_quoted and line.opens)
        is_reply = is_forwarded or line.is_quoted or start in spans
        found.append(ProseLine(start, prose, line.kind, is_reply, opens, spans, columns))
        start += len(prose) + 1
    return found


def phrase(text: str, start: int, is_reply: bool) -> Sentence:
    """All of a text that is not blank, such as a table's cell at offset `start`, as one sentence.

    Hold `TOKENIZING` while calling it.
    """
    texts, starts, ends = _tokens(text, start)
    whole = text[starts[0] - start : ends[-1] - start]
    return Sentence(texts, starts, ends, whole, "item", _quotes(text, start), is_reply)


def _quotes(block: str, start: int) -> list[int]:
    return [start + edge for quote in QUOTED.finditer(block) for edge in quote.span()]


def sentences(lines: Sequence[ProseLine]) -> Iterator[Sentence]:
    """The sentences of some lines, in order. Hold `TOKENIZING` while taking them."""
    for start, block, layout, is_reply in _blocks(lines):
        quotes = _quotes(block, start)
        texts, starts, ends = _tokens(block, start)
        for first, last in _split(texts, starts, ends):
            if first and (number := ENUMERATOR.match(block, starts[first] - start)):
                first = bisect_left(starts, start + number.end())
            if first >= last:
                continue
            yield Sentence(
                texts[first:last],
                starts[first:last],
                ends[first:last],
                block[starts[first] - start : ends[last - 1] - start],
                "more" if first else layout,
                quotes,
                is_reply or starts[first] in lines[0].borrowed,
                lines[0].columns,
            )


class TextSetting(NamedTuple):
    """Where some words stand in their text.

    They are `is_unsaid` in a code block, or wherever `without_unsaid` blanks them. `heading` is the
    last one above them.
    """

    is_unsaid: bool
    is_reply: bool
    heading: str


def setting_at(text: str, offset: int) -> TextSetting:
    """The setting of the words at an offset. It tokenizes nothing, so a long text is quick."""
    lines, heading, is_reply = _lines(text), "", False
    joined, prose = _joined(lines), _prose_lines(text, lines)
    first = _LETTER_OR_DIGIT.search(joined, offset)
    is_unsaid = lines[text.count("\n", 0, offset)].kind == "code"
    is_unsaid |= bool(first and without_unsaid(joined)[first.start()] == " ")
    for block in _blocks(prose):
        if block.start > offset:
            break
        line, is_reply = block.text.strip(), block.is_reply
        if block.layout == "heading" or (line.endswith(":") and len(line.split()) < HEADING_LENGTH):
            heading = line
    return TextSetting(is_unsaid, is_reply or offset in prose[0].borrowed, heading)


def _lines(text: str) -> list[Line]:
    return lines_of(FRONT_MATTER.sub(_blank, text.replace("\r", " ")))


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _prose(lines: list[Line]) -> list[str]:
    """The text of each line, with inline markup blanked and punctuation made plain."""
    text = _ESCAPED.sub(lambda found: f"'{found[1]}".ljust(len(found[0])), _joined(lines))
    prose = _NOT_PROSE.sub(_blank, without_ticks(without_unsaid(text), text))
    prose = prose.replace(" -- ", " –  ")
    return _UNUSUAL.sub(lambda found: found[0].translate(_PLAIN), prose).split("\n")


def _blank(found: re.Match[str]) -> str:
    return re.sub("[^\n]", " ", found[0])


def _blocks(lines: Sequence[ProseLine]) -> Iterator[_Block]:
    """Paragraphs, list items, headings and lone lines. A paragraph goes on over a page's end."""
    wrapping = Wrapping([line.text for line in lines])
    block, held, gap, end = _Block(0, "", "line", False), list[str](), list[ProseLine](), 0
    for line in lines:
        if line.start != end:  # the caller has left lines out
            yield from _closed(block, held, gap)
        end = line.start + len(line.text) + 1
        layout, text = _laid_out(line.kind, line.text)
        if not text.strip() or (held and gap and PAGE_NUMBER.fullmatch(text)):
            gap.append(line)
            continue
        is_open = bool(held) and not gap and wrapping.is_open(held[-1])
        if not is_open and (number := wrapping.number_of(text)):
            layout, text = "item" if layout == "line" else layout, _after(number)
        is_apart = line.kind != "text" or layout != "line" or line.opens_reply
        goes_on = wrapping.goes_on_after_gap if gap else wrapping.goes_on
        is_reply = line.is_reply and line.start not in line.borrowed  # that is told by sentence
        if held and not is_apart and is_reply == block.is_reply and goes_on(held[-1], text):
            held += (" " * len(each.text) for each in gap)
            gap.clear()
        else:
            yield from _closed(block, held, gap)
            block = _Block(line.start, "", layout, is_reply)
        held.append(text)
        if line.kind in ("heading", "rule"):
            yield from _closed(block, held, gap)
    yield from _closed(block, held, gap)


def _closed(block: _Block, held: list[str], gap: list[ProseLine]) -> list[_Block]:
    """The block of the lines `held`, and one for each number in the `gap`. It empties both."""
    blocks = [block._replace(text=" ".join(held))] if held else []
    blocks += (_Block(it.start, it.text, "line", it.is_reply) for it in gap if it.text.strip())
    held.clear()
    gap.clear()
    return blocks


def _after(marker: re.Match[str]) -> str:
    """A line with the bullet or number that opens it blanked."""
    return marker.string[marker.end() :].rjust(len(marker.string))


def _laid_out(kind: Kind, text: str) -> tuple[Layout, str]:
    """A line's layout, and its text with no bullet. A row of two cells becomes `Label: value`."""
    if kind == "heading":
        return "heading", text
    if kind == "item":
        bullet = _BULLET.match(text)
        return "item", _after(bullet) if bullet and "•" in bullet[0] else text
    may_be_pair = kind != "header" and "|" in text
    cells = _TWO_CELLS.fullmatch(text) if may_be_pair else None
    if cells and (kind == "row" or ("|" in cells[1] and "|" in cells[4])):
        return "line", f"{' ' * len(cells[1])}{cells[2]}:{cells[3]}".ljust(len(text))
    if bullet := _BULLET.match(text):
        return "item", _after(bullet)
    return "item" if kind in ("header", "row") else "line", text


def _tokens(block: str, offset: int) -> tuple[list[str], list[int], list[int]]:
    """The texts, starts and ends of the tokens of a block that starts at `offset`."""
    texts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    end, previous = 0, " "
    for text in tokens(block):
        start = block.find(text, end)
        begin, end = offset + start, start + len(text)
        if text == "d" and previous == "we" and ends[-1] == begin:  # spaCy sees "we'd"
            text, begin, _ = texts.pop() + text, starts.pop(), ends.pop()
        elif texts and (text == "." or previous[-1] in "-."):
            for _ in range(min(_parted(previous, text, block, start), len(texts))):
                text, begin, _ = texts.pop() + text, starts.pop(), ends.pop()
        texts.append(previous := text)
        starts.append(begin)
        ends.append(offset + end)
    return texts, starts, ends


def _parted(previous: str, text: str, block: str, start: int) -> int:
    """How many tokens before `text`, which is at `start` in its block, are of one word with it."""
    is_adjacent = not block[start - 1].isspace()
    if text == ".":
        return int(is_adjacent and keeps_stop(previous))
    if not text[0].isalpha():
        return 0
    if previous == "-":  # "co-founder": only "-based" and the like are wanted apart
        is_compound = is_adjacent and block[start - 2 : start - 1].isalpha()
        return is_compound * (1 if text == "based" or _follows_a_name(text, block, start) else 2)
    if previous[-1] == "-":  # broken at the end of a line, but not "pre- and post-"
        return int(previous[-2].isalpha() and text not in ("and", "or", "to", "based"))
    if previous == "." and block.endswith("Ph.", 0, start):
        return 2 * (text in ("D", "D."))
    if previous == ".":
        return 2 * (is_adjacent and text.lower() in _DOMAINS and block[start - 2].isalnum())
    return int(is_adjacent and len(text.rstrip(".")) == 1 and keeps_stop(previous[:-1]))


def _follows_a_name(text: str, block: str, start: int) -> bool:
    """Whether `text`, at `start`, ends "Tarn-owned", and not "Family-owned" or "Dutch-owned"."""
    if text not in ("owned", "backed", "listed"):
        return False
    stem = re.split(r"\W", block[max(0, start - 40) : start - 1])[-1]
    is_plain = stem.lower() in words("common_words", "demonyms", "countries", "peoples", "adverbs")
    return stem[:1].isupper() and not is_plain and not stem.endswith("ly")


def _split(texts: list[str], starts: list[int], ends: list[int]) -> Iterator[tuple[int, int]]:
    """The range of tokens that each sentence has."""
    first, count = 0, len(texts)
    stops = [index for index, text in enumerate(texts[:-1]) if text[-1] in ".!?…|"]
    while first < count:
        last = min(count, first + _LONGEST_SENTENCE) - 1
        within = stops[bisect_left(stops, first) : bisect_left(stops, last)]
        end = 1 + next((it for it in within if ends_sentence(texts, first, it)), last)
        limit = min(count, end + 8)
        while end < limit and starts[end] == ends[end - 1] and texts[end] in _CLOSERS:
            end += 1
        yield first, end
        first = end
