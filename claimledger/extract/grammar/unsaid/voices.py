"""What is not the writer's own word: pasted text, make-believe, and listed conditions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple, Self

from claimledger.extract.grammar.enumerators import ENUMERATOR
from claimledger.extract.regexes import Hinted, regex

# A request comes at the start of a message, or at its end. Further in, it is a document's wording.
_REACH = 1000
_SENTENCE = r"(?:^|(?<=[.!?,:;]\ ))\ *"
_ASKING = (
    r"(?:(?:please|pls|now|ok|okay|so|and|also|just),?\ |(?:can|could|would|will)\ (?:you|we)\ "
    r"|help\ me\ (?:to\ )?|i(?:\ need|\ want|'d\ like|\ would\ like)\ (?:you\ )?to\ ){0,3}"
)
_TEXT = (
    r"(?:reviews?|e-?mails?|mail|messages?|texts?|letter|posts?|paragraphs?|passage|essay|bio"
    r"|biography|article|story|tweet|comments?|sentences?|note|complaint|feedback|transcript|cv"
    r"|r[eé]sum[eé]|profile|excerpt|extract|quote|poem|lyrics|ad|advert|listing|ticket|reply|dm"
    r"|testimonial|statement|draft|document|chat|conversation|application|speech|sample|example)\b"
)
_REWORKING = (
    r"(?:summari[sz]e|translate|proof-?read|rewrite|rephrase|reword|paraphrase|shorten|tl;?dr"
    r"|copy-?edit|anonymi[sz]e|how\ do\ (?:you|i)\ say)\b"
)
_HANDLING = (
    r"(?:edit|fix|correct|check|improve|polish|read|review|analy[sz]e|classify|rate|grade|mark"
    r"|explain|answer|reply|respond|draft|write|extract|look|sum\ up|simplify|format|critique"
    r"|tell\ me|give\ me|make|what|how|is|does|thoughts)\b"
)
_WITHIN = r"(?:(?!\b(?:my|our)\ (?:own\ )?(?:\w+\ )?" + _TEXT + r")[^.!?:\n]){0,80}?"
_THIS = r"\b(?:this|these|the\ following|below)\b"
_SOMEONE = r"(?:(?:my|a|an|our|the|this)\ (?:\w+\ )?\w+|he|she|they|someone|somebody)"
_PASTING = Hinted(
    rf"""{_SENTENCE}(?:
        {_ASKING}{_REWORKING}{_WITHIN}(?::|{_THIS}{_WITHIN}(?:[.?!:]|$))
        |{_ASKING}{_HANDLING}{_WITHIN}
            (?:{_THIS}(?:\ [\w'-]+){{0,2}}?\ {_TEXT}{_WITHIN}(?:[?:]|\.?\ *$)
            |{_THIS}\ *:|\b(?:an?|the)\ (?:\w+\ )?{_TEXT}\ (?:below|from){_WITHIN}:)
        |(?:here(?:['’]s|\ is|\ are)|below\ is|this\ is
            |i\ (?:just\ )?(?:got|received|found|saw|copied))
            \ (?:an?|the|this|some|what|his|her|their|my\ \w+['’]s)\ (?:[\w'’-]+\ ){{0,3}}?
            (?:{_TEXT}|wrote|sent|said){_WITHIN}:
        |{_SOMEONE}\ (?:just\ )?(?:sent|wrote|writes|posted|texted|e-?mailed|forwarded)
            (?:\ (?:me|us|this|the\ following|back|in|an?\ {_TEXT}|{_TEXT})){{0,3}}:
        |(?:{_SOMEONE}\ (?:just\ )?(?:sent|wrote|posted|texted|e-?mailed|forwarded)(?:\ me|\ us)?
            |i\ (?:just\ )?(?:got|received))\ this\b(?:\ {_TEXT}|\ from|(?=[,.]))[^\n]{{0,120}}$
        |is\ this\ (?:{_TEXT}|(?:a\ )?(?:scam|spam|phishing|legit|genuine|fake))[^\n]{{0,120}}$
        |(?:an?\ )?(?:e-?mail|message|text|letter|review)\ from\ (?:my|an?)\ {_WITHIN}:
        |{_ASKING}(?:fix|correct|check)\ (?:the\ |for\ )?(?:grammar|spelling|typos){_WITHIN}[.:?]
        |(?:pasted|copied|pasting)\b{_WITHIN}:)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
    hints=[":", "this", "these", "following", "below", "grammar", "spelling", "typos"],
)
_PASTED_ABOVE = Hinted(
    rf"""{_SENTENCE}{_ASKING}(?:{_REWORKING}{_WITHIN}\b(?:above|that|this)\b
        |{_HANDLING}{_WITHIN}\b(?:above\ {_TEXT}|{_TEXT}\ above)){_WITHIN}[.?!]?\s*\Z""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
    hints=(
        "above|summari|translate|proof|rewrite|rephrase|reword|paraphrase|shorten|tldr|tl;dr|copy"
        "|anonymi|how do "
    ).split("|"),
)
_DELIMITED = regex(
    r'\s*(?:""".*?"""|"[^"]*"(?= *(?:\n|\Z))|“[^”]*”|(?P<rule>-{3,}|={3,}).+?(?P=rule))', re.DOTALL
)
_PLAYING = r"role[\ -]?play(?:ing)?"
_PRETENDING = Hinted(
    rf"""{_SENTENCE}(?:
        (?:let['’]?s|let\ us|shall\ we|we(?:['’]re|\ are)(?:\ going\ to)?|time\ to|{_ASKING})\ ?
            (?:(?:do|try|start|play|doing)\ (?:an?|some)\ (?:\w+\ )?)?
            (?:{_PLAYING}(?!\ (?:games?|is|was)\b)|pretend(?:ing)?\b|make[\ -]believe)
        |let['’]?s\ (?:say|imagine|suppose|assume|act\ out)\b
        |let['’]?s\ play\ (?:a\ (?:\w+\ )?game|d\ ?(?:&|n)\ ?d|dungeons)\b
        |say\ (?:that\ )?i\b|for\ (?:the\ sake\ of\ argument|argument['’]?s\ sake)
        |in\ my\ dream\b(?=,|\ i\b)
        |you(?:['’]re|\ are)\ (?:an?|the|my)\ [\w\ ]{{1,30}},?
            \ and\ i(?:['’]m|\ am)\ (?:an?|the|your)\b
        |(?:i|these\ are|here\ (?:is|are))\b[^.!?\n]{{0,60}}
            \b(?:made[\ -]up|fictional|fictitious|imaginary)
            \ (?:sentences?|examples?|character|persona|scenario|profile|story|details)\b
        |(?:imagine|suppose|assume)\ (?:that\ |for\ a\ \w+\ (?:that\ )?)?(?:i|you|we|this)\b
        |hypothetically\b|(?:stay|staying|speaking)\ in\ character|in\ character\b
        |(?:in|for)\ (?:this|my|our)\ (?:\w+\ )?
            (?:story|novel|scenario|{_PLAYING}|game|scene|screenplay)\ ?[,:]
        |i(?:['’]ll|\ will|['’]m|\ am)
            \ (?:play(?:ing)?\ (?:the\ (?:role|part)|an?\ character)|pretend(?:ing)?|{_PLAYING})\b
        |you(?:['’]ll|\ will)?\ (?:be|play)\ [^.!?\n]{{1,40}}\ i(?:['’]ll|\ will)\ (?:be|play)\b
        |{_ASKING}write\b[^.!?\n]{{0,80}}
            \b(?:as\ if|in\ the\ voice\ of|point\ of\ view|perspective\ of|first\ person))""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
    hints=(
        "play|pretend|believe|say|imagin|suppose|assume|act out|argument|dream|made-up"
        "|made up|ficti|hypothetically|character|story|novel|scen|game|write"
        "|and i'm|and i’m|and i am|you be |ll be "
    ).split("|"),
)
_IN_EARNEST = regex(
    rf"""\b(?:out\ of\ character|ooc|in\ real\ life|irl|in\ reality|back\ to\ reality|for\ real
    |(?:end\ of(?:\ the)?|stop(?:\ the)?|enough)\ (?:{_PLAYING}|pretending|game)
    |joking\ aside)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_CONDITIONS = regex(
    r"""\b(?:if|unless|in\ the\ event(?:\ that)?|occurs?|occurrence\ of
    |following\s+(?:events?|conditions?|circumstances|(?:shall\ )?occurs?)\b[^.:]{0,120}
    |events?\ of\ default[^.:]{0,40})\ *[:–—]\ *$""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_BEFORE_A_LIST = regex(r"[:–—] *$", re.MULTILINE)
_PARAGRAPH_GAP = regex(r"\n(?: *\n)+|(?<=\.) *\n(?= *[A-Z0-9])")
_BULLET = regex(r" *[-•]")
_PAGE_NUMBER = regex(r"[ -]*\d{1,3}[ -]*\n")
# "Miscellaneous.", "Governing Law. This ..." or "IN WITNESS WHEREOF".
_HEADING = regex(r" *(?:(?:[A-Z][\w'-]* (?:and |of )?){0,4}[A-Z][\w'-]{3,}(?:\.|$)|IN WITNESS)")
_LONGEST_HEADING = 120


class Borrowed:
    """The offsets of a text at which "I" is not the writer, and nothing is stated as fact."""

    def __init__(self, text: str) -> None:
        self._edges: list[int] = []
        found = [*_pasted(text), *_pretended(text), *_conditions(text)]
        for span in sorted(found, key=lambda span: span.start):
            if self._edges and span.start <= self._edges[-1]:
                self._edges[-1] = max(self._edges[-1], span.stop)
            else:
                self._edges += [span.start, span.stop]

    def __contains__(self, offset: object) -> bool:
        return isinstance(offset, int) and bisect_right(self._edges, offset) % 2 == 1


def _pasted(text: str) -> Iterator[range]:
    request = _PASTING.search(text[:_REACH])
    if request and text[request.end() :].strip():
        quoted = _DELIMITED.match(text, request.end())
        yield range(request.start(), quoted.end() if quoted else len(text))
    elif request := _PASTED_ABOVE.search(text, max(0, len(text) - _REACH)):
        yield range(request.start())


def _pretended(text: str) -> Iterator[range]:
    if start := _PRETENDING.search(text[:_REACH]):
        end = _IN_EARNEST.search(text, start.end())
        yield range(start.start(), end.start() if end else len(text))


def _conditions(text: str) -> Iterator[range]:
    """The items of each list under a line such as "The loan falls due if:"."""
    end = 0
    if not _BEFORE_A_LIST.search(text):
        return
    while lead := _BEFORE_CONDITIONS.search(text, end):
        above = _PARAGRAPH_GAP.finditer(text, max(0, lead.start() - _REACH), lead.start())
        opening = _Opening.at(text, max((gap.end() for gap in above), default=0))
        end = _end_of_list(text, lead.end(), opening)
        yield range(lead.end(), end)


class _Opening(NamedTuple):
    """How a paragraph starts. Markdown's bullets and numbers are blank by now, and so an indent."""

    indent: int
    marker: str
    is_heading: bool

    @classmethod
    def at(cls, text: str, start: int) -> Self:
        line = text[start : start + _LONGEST_HEADING].partition("\n")[0]
        number = ENUMERATOR.match(text, start) or _BULLET.match(text, start)
        marker = number[0].split()[0] if number else ""
        return cls(len(line) - len(line.lstrip()), marker, bool(_HEADING.match(line)))

    @property
    def style(self) -> str:
        """The marker's shape, which "(b)" shares with "(a)", and not with "(ii)" or "(B)"."""
        return re.sub("[A-Z]+", "A", re.sub("[a-hj-uw-z]", "a", re.sub(r"\d+", "1", self.marker)))


def _end_of_list(text: str, start: int, lead: _Opening) -> int:
    """Where the items end that follow the paragraph `lead` at `start`."""
    first: _Opening | None = None
    for gap in _PARAGRAPH_GAP.finditer(text, start):
        own = _Opening.at(text, gap.end())
        if _PAGE_NUMBER.match(text, gap.end()):
            continue
        if first is None and text[start : gap.start()].strip():
            first = _Opening.at(text, start + 1)
        if not _is_item(own, first, lead, is_apart=gap[0].count("\n") > 1):
            return gap.start()
        first = first or own
    return len(text)


def _is_item(own: _Opening, first: _Opening | None, lead: _Opening, *, is_apart: bool) -> bool:
    """Whether a paragraph is in the list that starts with `first`, or else starts one."""
    if own.marker.endswith(")"):
        is_next_clause = own.style == lead.style and own.indent <= lead.indent
        return not first or not (
            own.marker == first.marker or (is_next_clause and own.style != first.style)
        )
    if own.marker:
        return own.marker in "-•"
    if own.is_heading or own.indent < 2:
        return False
    if first is None:
        return True
    if first.marker:
        return own.indent > first.indent and not is_apart
    return own.indent >= first.indent and own.indent != lead.indent
