"""The stretches of a text that are one person's by its layout: a section, a form or an object."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from claimledger.english.word_names import is_given_name, is_word
from claimledger.ledger.erasure.persons.fields import GIVEN_LABEL, SURNAME_LABEL, split_names
from claimledger.ledger.erasure.persons.mentions import Test

Span = tuple[int, int]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_FIELD = re.compile(r"[-*•\s]*(\w[\w .'/()-]{0,29})\**:(.*)")
_PEOPLE = "customer|client|patient|employee|applicant|member"
_LABELS = {
    "name": re.compile(rf"(?i)(?:full|legal|display)?[ _-]?name|(?:{_PEOPLE})(?:[ _-]?name)?"),
    "given": re.compile(GIVEN_LABEL, re.IGNORECASE),
    "surname": re.compile(SURNAME_LABEL, re.IGNORECASE),
}
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|(?<!\w)'(?:[^'\\\n]|\\.)*')"""
_JSON = re.compile(rf"(?P<key>{_STRING})\s*:\s*(?P<value>{_STRING}|\{{)?|{_STRING}|[{{}}]")
_FILLED = re.compile(r"[^\s,\[\]{}](?:.*[^\s,\[\]{}])?", re.DOTALL)
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*>(.{0,300}?)</h\1>", re.IGNORECASE | re.DOTALL)
_BOLD = re.compile(r"(\*\*|__)([^*_\n]+)\1:?[ \t]*(?:\n|\Z)")
# A line in bold is the lowest heading.
_BOLD_LEVEL = 7
_ASIDE = re.compile(r"[,:(|–—]| - ")
_JOINING = re.compile(r"(?i)&|\b(?:and|by|with|from|to|vs?)\b")
_LONGEST_TITLE = 4


def records_of(text: str, is_name: Test) -> Iterator[Span]:
    """The spans that the layout gives to the person whose name `is_name` finds."""
    yield from _sections(text, is_name)
    yield from _forms(text, is_name)
    yield from _objects(text, is_name)
    yield from ((it.start, it.end) for it in split_names(text) if is_name(it.name.title()))


def _sections(text: str, is_name: Test) -> Iterator[Span]:
    """Each section whose heading is the person, up to the next heading of its level or above."""
    headings = sorted(_headings(text))
    for place, (start, level, title) in enumerate(headings):
        if _is_person(title, is_name):
            ends = (at for at, other, _ in headings[place + 1 :] if other <= level)
            yield start, next(ends, len(text))


def _headings(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, level and words of each heading, in Markdown or HTML."""
    from markdown_it import MarkdownIt

    starts = [line.start() for line in _LINE.finditer(text)]
    tokens = MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(text)
    for token, inner in pairwise(tokens):
        if token.map and token.type == "heading_open":
            yield starts[token.map[0]], int(token.tag[1]), inner.content
        is_paragraph = token.type == "paragraph_open" and not token.level
        if token.map and is_paragraph and (bold := _BOLD.match(inner.content)):
            yield starts[token.map[0]], _BOLD_LEVEL, bold[2]
    yield from ((it.start(), int(it[1]), it[2]) for it in _HTML_HEADING.finditer(text))


def _is_person(title: str, is_name: Test) -> bool:
    """Whether a title is the person, as "Imara Doyle, CFO" is and "Notes by Imara Doyle" is not."""
    return any(
        len(piece.split()) <= _LONGEST_TITLE and not _JOINING.search(piece) and is_name(piece)
        for piece in (title, *_ASIDE.split(title))
    )


@dataclass
class _Record:
    """Fields that belong together. `names` has those that say whose they are, by kind of label."""

    start: int
    end: int = 0
    names: dict[str, str] = field(default_factory=dict)

    def add(self, label: str, value: str) -> None:
        if kind := _kind_of(label):
            self.names.setdefault(kind, value.strip(" *\"'\r"))

    def owners(self) -> list[str]:
        parts = [self.names[kind].title() for kind in ("given", "surname") if kind in self.names]
        return list(filter(None, [self.names.get("name"), " ".join(parts)]))


def _kind_of(label: str) -> str | None:
    label = label.strip(" \"'").removesuffix("(s)")
    return next((kind for kind, pattern in _LABELS.items() if pattern.fullmatch(label)), None)


def _forms(text: str, is_name: Test) -> Iterator[Span]:
    for record in _runs_of_fields(text, is_name):
        if any(map(is_name, record.owners())):
            yield record.start, record.end


def _runs_of_fields(text: str, is_name: Test) -> Iterator[_Record]:
    """Each run of lines like `Born: 1980`, cut where a label comes again.

    A blank line cuts it too, unless there has been one after every field from the name on.
    """
    record, labels, is_spaced, follows_blank = _Record(0), set[str](), True, False
    for line in _LINE.finditer(text):
        words, found = line[0].strip(), _FIELD.match(line[0])
        if not words:
            follows_blank = True
            continue
        is_title = words.rstrip(":").istitle() and not (found and found[2].strip())
        is_title = is_title and _is_person(words, is_name)
        label, value = ("name", words) if is_title else found.groups() if found else ("", "")
        key = _kind_of(label) or label.casefold()
        is_apart = follows_blank and not (is_spaced and record.names)
        is_wrapped = line[0][0].isspace() and not follows_blank
        if is_title or key in labels or is_apart or not (label or is_wrapped):
            yield record
            record, labels, is_spaced = _Record(line.end()), set(), True
        if label and not labels:
            record.start = line.start() + line[0].index(words)
        elif label:
            is_spaced &= follows_blank
        if label or labels:
            labels.update(filter(None, [key]))
            record.add(label, value)
            record.end = line.start() + len(line[0].rstrip())
        follows_blank = False
    yield record


@dataclass
class _Object(_Record):
    """A JSON object: the key that it is the value of, its own strings, and those within it."""

    key: str = ""
    strings: list[str] = field(default_factory=list)
    within: list["_Object"] = field(default_factory=list)


def _objects(text: str, is_name: Test) -> Iterator[Span]:
    """The objects that the person's name identifies, without those in them of other people.

    Of an object that only has the name somewhere, and is no one else's, it takes the plain fields.
    """
    waiting = [(it, False) for it in _read_objects(text)]
    while waiting:
        each, is_theirs = waiting.pop()
        if any(map(is_name, (*each.owners(), each.key))):
            is_theirs = is_taken = True
        elif any(map(_is_full_name, (*each.owners(), each.key))):
            is_theirs = is_taken = False
        else:
            is_taken = is_theirs or any(map(is_name, each.strings))
        waiting += [(inner, is_theirs) for inner in each.within]
        edges = [each.start, *(at for it in each.within for at in (it.start, it.end)), each.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True) if is_taken else ():
            if filled := _FILLED.search(text, start, end):
                yield filled.span()


def _read_objects(text: str) -> list[_Object]:
    """The outermost objects. The text may have anything else around them."""
    stack = [_Object(0)]
    for token in _JSON.finditer(text) if "{" in text else ():
        if token[0].endswith("{"):
            stack.append(_Object(token.start(), key=(token["key"] or "").strip("\"'")))
        elif token[0] != "}":
            stack[-1].strings.append(token[0])
            if token["value"]:
                stack[-1].add(token["key"], token["value"])
        elif len(stack) > 1:
            closed = stack.pop()
            closed.end = token.end()
            stack[-1].within.append(closed)
            if _kind_of(closed.key) == "name":  # as in {"name": {"first": ...}, "card": ...}
                stack[-1].names = closed.names | stack[-1].names
    return [each for unclosed in stack for each in unclosed.within]


def _is_full_name(text: str) -> bool:
    words = text.lower().split()
    if not (1 < len(words) <= _LONGEST_TITLE and text.istitle()) or re.search(r"\d", text):
        return False
    return is_given_name(words[0]) or not any(map(is_word, words))
