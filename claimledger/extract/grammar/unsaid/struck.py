"""Words that are struck out, or in a comment."""

import re
from collections.abc import Iterator

from claimledger.extract.extraction import Span
from claimledger.extract.regexes import Hinted, regex

_MARKED = Hinted(
    r"""<!-- .*? (?: --> | \Z )
    | ~~ [^~\n]++ ~~
    | ~~ (?=[^\s~]) (?: [^~] | ~(?!~) ){1,4000}+ (?<=\S) ~~
    | (?<![\w~]) ~ (?=[^\s~]) [^~\n]{1,400}+ (?<=\S) ~ (?![\w~$£€])    # as in Slack and WhatsApp
    | \{-- (?: [^-{] | -(?!-\}) ){0,4000}+ --\}                        # CriticMarkup
    | (?: [^\u0335\u0336] [\u0335\u0336] )++                           # a stroke on each letter
    """,
    re.VERBOSE | re.DOTALL,
    hints=["~", "\u0335", "\u0336", "<!--", "{--"],
)
_TAG = regex(r"<(?P<closing>/)?(?P<name>[a-zA-Z]+)(?P<attributes>\s[^<>]{0,400})?>")
_STRIKING = ("s", "del", "strike")
_PARAGRAPH_END = regex(r"\n *\n|\Z")


def struck(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _MARKED.finditer(text))
    if "<" in text:
        yield from _in_tags(text)


def _in_tags(text: str) -> Iterator[Span]:
    """What `<s>`, `<del>` or a style strikes out. An unclosed tag strikes out its paragraph."""
    opened: dict[str, list[int | None]] = {}
    for tag in _TAG.finditer(text):
        name = tag["name"].lower()
        starts = opened.setdefault(name, [])
        if not tag["closing"]:
            strikes = name in _STRIKING or "line-through" in (tag["attributes"] or "").lower()
            starts.append(tag.start() if strikes else None)
        elif starts and (start := starts.pop()) is not None:
            yield start, tag.end()
    end = 0
    for start in sorted(it for starts in opened.values() for it in starts if it is not None):
        if start >= end and (gap := _PARAGRAPH_END.search(text, start)):
            end = gap.start()
            yield start, end
