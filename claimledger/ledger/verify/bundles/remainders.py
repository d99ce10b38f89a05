"""Whether the unquoted part of a passage may hold another sentence, or tell of someone else.

It is a second opinion on `log.passages`, and so shares no rule with it. That cuts where it knows
that a sentence ends. This takes every mark for an end, unless it knows that the sentence goes on.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from claimledger.english.word_names import is_given_name

Span = tuple[int, int]

_STOPS = ".!?…‽⁉⁇⁈‼。．｡！？؟۔।॥։።፧။។៕།；؛\u037e"
# Within a number, an address or "e.g", and before a comma, a stop is no end.
_END = re.compile(
    rf"""(?!(?<=\d)\.\d|(?<=\b[^\W\d])\.[^\W\d]\.|\.,|(?<=\w)\.[a-z0-9]+(?:[./@]\w|[@/])
        |(?<=\w)\.(?:com|org|net|gov|edu|io|uk|example|pdf|html?)\b)
        (?:[{_STOPS}]+(?:\[[^\]]{{0,20}}\]|</?\w+/?>|&\w+;|[^\w\s(]|_)*|[\n\r\f\v\x85\u2028\u2029])\s*""",
    re.VERBOSE,
)
_HAS_STOP = re.compile(rf"[{_STOPS}](?:\[[^\]]{{0,20}}\]|[\W\d_]){{0,20}}\s*\Z")
# These part sentences in notes and chats, and phrases elsewhere: dashes, bullets, emoji and so on.
_PAUSE = re.compile(
    r"""\s[-–/>+*=~]+\s|--|[—;]|:\S?\s|\s{3}|\s\(?\w\)\s|\*\*|</?\w+\s?/?>|&\w+;|\\n
        |(?<=[a-z\d])\s(?=(?:She|He|They|We|My|His|Her|The|It)\s[a-z])|[•·\u2190-\u2bff\U0001f000-\U0001faff]""",
    re.VERBOSE,
)
# What is in brackets, of which one may be in the next passage; unless it only qualifies a term.
_ASIDE = re.compile(
    r"""[(\[](?!(?:as|including|collectively|[a-z]+ed\ by)\b|[a-z,\s]{0,20}["“][A-Z])[^()\[\]]*
        |\A[^()\[\]]*(?=[)\]])""",
    re.VERBOSE,
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
# Of a script that puts no space between words, about as much as a word.
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff]{1,4}|[\u3040-\u30ff\u3400-\u9fff]{1,2}")
_TITLE = r"(?:Mrs?|Ms|Mx|Messrs|Dr|Prof)"
# The number of an item, or a title whose name is in the quote.
_NO_SENTENCE = re.compile(rf"[\W\d_]*+(?:(?:sup|\w(?:\.\w)*|[ivx]+|[IVX]+|{_TITLE})[\W\d_]*)?")
_AFTER_TITLE = re.compile(rf"(?:\A|\W\s*|\b(?:and|with|by|to|of|from|per|that|for)\s){_TITLE}\Z")
_NAME = re.compile(r"(?!(?:He|She|It|I|We|They|You|The|This|That|His|Her|My|Our|A|In|On)\b)[A-Z]")
_INITIAL = re.compile(r"(?:\A|\b(\w+)\.?\s)(?:[A-Z]\.\s?)?[A-Z]\Z")
_NUMBERED = re.compile(r"\b(?:Nos?|Art|Sec|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|approx)\Z")
_SHORTENED = re.compile(
    r"\b(?:Inc|Ltda?|Corp|Co|Jr|Sr|St|Nos?|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|(?:[A-Z]\.)+[A-Z]|[ap]\.m)\Z"
)
_CONTINUATION = re.compile(
    r"""\((?![^()]*[.!?]\))|(?:is|was|are|were|has|had|have|will|and|or|of|in|on|at|to|for|with
        |as|by|from|which|[a-z]{3,}ed)\s""",
    re.VERBOSE,
)
_EXAMPLE = re.compile(r"\b(?:e\.g|i\.e)\Z")
_SHORTEST_WRAPPED_LINE = 45
_OPEN_LINE = re.compile(r"(?:,|\b(?:the|an?|of|and|or|by|with|to|from))\s*\Z")

# Between the cells of a row or the fields of a record; and if it has none of those, bare commas.
_CELL_END = re.compile(r"""[|\t]|,\s*(?=["'][^"']{1,60}["']\s*:)|</\w+>(?=\s*<\w)""")
_COMMA = re.compile(r"(?<=\S),(?=[^\s\d\"”’)])|(?<=\S),(?=\"\w)|(?<=[^\s\d]),(?=\d)")
_LABEL = re.compile(r"""\W*(?:([\w -]{1,60})["']\s*:|(\w+):\s|(\w+)>)""")
_OWN_NAME = re.compile(r"(?:(?:full|legal|customer|client|employee|account)_?)?name", re.IGNORECASE)
_RELATION = re.compile(
    r"""manager|supervisor|reports_?to|spouse|partner|wife|husband|child|parent|mother|father|kin\b
        |contact(?:_?name|_?person)?\Z|guarantor|beneficiar|payee|payer|counterparty|sender
        |recipient|doctor|owner|joint|referr|_by\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_A_CLAUSE = re.compile(
    r"""\b(?:is|was|are|were|has|had|will|not|(?:[Ss]?h|H|[Ww])e|[Tt]hey|[Hh](?:is|er)|him|us
        |[a-z]{2,}ed)\b|n['’]t\b|\A\W*[A-Z][a-z]+ed\s+[a-z]""",
    re.VERBOSE,
)
# What stands in a name or an amount, and a term that is being defined.
_LINK = re.compile(
    r"""\b(?:of|and|or|the|this|for|de|do|van|von|per \w+|par value)\b|“[^”]{1,60}”(?=\)|,)"""
)


def holds_more(passage: str, quotes: Collection[Span], names: Collection[str]) -> bool:
    """Whether a passage should be withheld, though it has these quotes.

    Of a row, the other cells may be shown if none holds a sentence, or names a person who is not
    among the `names` that the cited claims have.
    """
    cells = cells_of(passage)
    if len(cells) < 2:
        return _has_other_sentence(passage, quotes)
    lines = _pieces(passage, re.finditer("\n", passage))
    if any(_count(text) for text in _untouched(passage, lines, quotes)):
        return True
    known = {word for name in names for word in _WORD.findall(name.casefold())}
    for start, end in cells:
        label = _LABEL.match(passage, start, end)
        start, column = (label.end(), label[label.lastindex or 0]) if label else (start, "")
        inside = [(a - start, b - start) for a, b in quotes if a < end and b > start]
        cell = passage[start:end]
        if inside:
            if _has_other_sentence(cell, inside):
                return True
        elif _is_sentence(cell) or _is_someone_else(column, cell, known):
            return True
    return False


def cells_of(passage: str) -> list[Span]:
    """The cells of a row or the fields of a record, less any that are empty. Prose has just one."""
    marks = list(_CELL_END.finditer(passage)) or _COMMA.finditer(passage)
    edges = [0, *(edge for mark in marks for edge in mark.span()), len(passage)]
    cells = zip(edges[::2], edges[1::2], strict=True)
    return [(start, end) for start, end in cells if any(map(str.isalnum, passage[start:end]))]


def _has_other_sentence(text: str, quotes: Collection[Span]) -> bool:
    edges = {edge for quote in quotes for edge in quote}
    ends = (it for it in _END.finditer(text) if not _goes_on(it, edges))
    if not all(map(_NO_SENTENCE.fullmatch, _untouched(text, _pieces(text, ends), quotes))):
        return True
    phrases = _pieces(text, _PAUSE.finditer(text)), (it.span() for it in _ASIDE.finditer(text))
    if any(_is_clause(it) for each in phrases for it in _untouched(text, each, quotes)):
        return True
    # Whoever puts no stop at the end may have put none between two sentences.
    rest = _untouched(text, pairwise(sorted({0, len(text), *(max(it, 0) for it in edges)})), quotes)
    return not _HAS_STOP.search(text) and any(map(_is_clause, rest))


def _goes_on(stop: re.Match[str], edges: set[int]) -> bool:
    """Whether a sentence surely goes on past this stop. A quote's edge there suggests not."""
    text, at, end = stop.string, stop.start(), stop.end()
    before, is_edge = text[max(at - 40, 0) : at], not edges.isdisjoint(range(at, end + 1))
    if stop[0].strip(" ") in ("\n", "\r\n"):
        is_wrapped = at - text.rfind("\n", 0, at) > _SHORTEST_WRAPPED_LINE
        is_open = _OPEN_LINE.search(before) or text[end : end + 1].islower()
        return bool(is_wrapped and is_open and not is_edge and _HAS_STOP.search(text))
    if stop[0].rstrip() != ".":
        return False
    if _EXAMPLE.search(before) or (_SHORTENED.search(before) and _CONTINUATION.match(text, end)):
        return True
    if is_edge:
        return False
    if _NUMBERED.search(before):
        return text[end : end + 1].isdigit()
    initial = _INITIAL.search(before)
    given = initial and (initial[1] or "Mr")
    is_initial = given and (
        re.fullmatch(_TITLE, given) or (given.istitle() and is_given_name(given.lower()))
    )
    return bool((is_initial or _AFTER_TITLE.search(before)) and _NAME.match(text, end))


def _is_clause(text: str) -> bool:
    """Whether some words may say something, as a name or a label does not."""
    count = _count(text)
    if count > 1 and _OF_A_CLAUSE.search(text if any(map(str.islower, text)) else text.lower()):
        return True
    if text.isupper():  # capitals show a name only beside small letters
        return count > 3
    words = _WORD.findall(_UNSPACED.sub(" x ", _LINK.sub("", text)))
    return count > 2 and sum(not word[0].isupper() for word in words) > 1


def _is_sentence(cell: str) -> bool:
    # An address, or a code, is one word.
    text = " ".join("X" if re.search(r"\w[@/_]\w", it) else it for it in cell.split())
    is_ended = re.search(rf"(?:\s[a-z]{{2,}}|[^\x00-\u024f])[{_STOPS}]|\s\w+[!?]", text.strip())
    return bool(is_ended) or _is_clause(text) or _count(text) > 8


def _is_someone_else(column: str, cell: str, known: set[str]) -> bool:
    words = _WORD.findall(cell.partition("@")[0])
    if _RELATION.search(column):
        return not (words and known.issuperset(map(str.casefold, words)))
    return not _OWN_NAME.fullmatch(column) and any(
        is_given_name(name.lower()) and not known.issuperset((one.casefold(), other.casefold()))
        for one, other in pairwise(words)
        if one[0].isupper() and other[0].isupper() and not any(map(str.isdigit, cell.strip()[:1]))
        for name in ([one, other] if "," in cell else [one])
    )


def _pieces(text: str, ends: Iterable[re.Match[str]]) -> Iterable[Span]:
    return pairwise([0, *(it.end() for it in ends), len(text)])


def _untouched(text: str, pieces: Iterable[Span], quotes: Collection[Span]) -> Iterator[str]:
    """The text of each piece of which no letter or digit is quoted."""
    for start, end in pieces:
        quoted = "".join(text[max(a, start) : max(min(b, end), 0)] for a, b in quotes)
        if not any(map(str.isalnum, quoted)):
            yield text[start:end]


def _count(text: str) -> int:
    """About how many words a text has."""
    return sum(any(map(str.isalpha, it)) for it in _UNSPACED.sub(" x ", text).split())
