"""The options of a form that are not ticked, whether their box stands before or after them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter

from claimledger.extract.extraction import Span
from claimledger.extract.grammar.unsaid.reach import LONGEST_OPTION, stretches
from claimledger.extract.regexes import Hinted, regex

_INPUT = r"<input\b(?=[^<>]{0,200}(?:checkbox|radio))"
# A text that was made from Wingdings has þ and ý for its ticked boxes, and ¨ for an empty one.
_TICKED = (
    r"[☒☑⊠▣◉⦿✓✔✅🗹🗷]\ufe0f?|\[ ?[xX✓✔√*] ?\]|\|X\||(?<!\S)/[xX]/(?!\S)|(?<!_)_++X_+"
    rf"|\\\[[xX]\\\]|&#974[56];|[þý](?<!\S.)(?!\S)|{_INPUT}(?=[^<>]*\bchecked)[^<>]*>"
)
_EMPTY = rf"[☐□▢◻⬜❏❑❒🔲❌]\ufe0f?|\\\[ \\\]|&#9744;|¨(?<!\S.)(?!\S)|{_INPUT}[^<>]*>"
# These are also a blank to fill in: "dated [ ], 2025".
_TYPED = (
    r"(?<![\w$\])])"
    r"(?:\[(?:[ _]{1,3})?\]|\([ _]{1,3}\)|\{ \}|\|_\||/ /|(?<!\S)_{2,4}(?= +[^\W_]))(?![(\[])"
)
# These are also a bullet or a clause's letter, so each is a box only if the text has its opposite.
_OPPOSITES = (
    ("■", "□"),
    ("●", "◯"),
    ("(x)", "( )"),
    ("(X)", "( )"),
    ("(•)", "( )"),
    ("(*)", "( )"),
)
_ANY_BOX = Hinted(
    f"{_TICKED}|{_EMPTY}|{_TYPED}|[○◯]",
    hints=[*"☒☑⊠▣◉⦿✓✔✅🗹🗷☐□▢◻⬜❏❑❒🔲❌○◯þý¨√{|_<", *"/x/,/ /,&#974,( ,[ ,[],[x,[*".split(",")],
)
_ANSWER = regex(
    r"(?:^|\W)(?:(?P<yes>yes|y|true|agree)|no|n|false|disagree|n/a|not applicable)\W*\Z", re.I
)
_ONLY_AN_ANSWER = regex(rf"\W*{_ANSWER.pattern}", re.IGNORECASE)
# The dashes below a header have been blanked by now.
_YES_AND_NO = regex(
    r"^(?P<header>\|(?=.*\| *+\**(?i:yes)\** *\|).*)(?:\n +$)?(?:\n\|.*)+", re.MULTILINE
)
_ROW = regex(r"\|.*")
_MARK = regex(f"{_TICKED}|[xX×✗✘●]")
_WORD = regex(r"[^\W_]")
_LABELLED = regex(r"[^:]{1,40}: *\S.*?(?:   +|[.;] )(?=\S)")
_FINISHED = regex(r"[.:;!?]\W*\Z")
# A line that starts an item. Where Markdown takes its number for a list's, that is blank by now.
_OWN_ITEM = regex(r" *(?:\(?\d{1,2}[.)] +[A-Z]|(?:Check|CHECK|Tick|TICK)\b)")
_FULL_LINE = 48
_MOST_OPTIONS = 20


def _boxes_in(text: str) -> re.Pattern[str] | None:
    """What matches a box in this text. Its group `ticked` tells a ticked one."""
    if not _ANY_BOX.search(text):
        return None
    ticked = [_TICKED, *(re.escape(mark) for mark, empty in _OPPOSITES if empty in text)]
    is_paired = "◉" in text or "⦿" in text or re.search("○[^○\n]{1,80}●|●[^●\n]{1,80}○", text)
    # As bullets, a hollow circle only ever comes below a full one.
    has_circles = is_paired or 0 <= text.find("○") < text.find("●")
    circles = "[○◯]" if has_circles else "◯"
    ticked += ["●"] * bool(has_circles)
    return re.compile(f"(?P<ticked>{'|'.join(ticked)})|{_EMPTY}|{circles}|(?P<typed>{_TYPED})")


def without_ticks(text: str, original: str) -> str:
    """The text with each ticked box made a bullet, a semicolon between two options, or a space.

    `original` is the text as it was with its empty boxes.
    """
    pattern = _boxes_in(original)
    if pattern is None:
        return text
    return "\n".join(_unmarked(line, pattern) for line in text.split("\n"))


def _unmarked(line: str, pattern: re.Pattern[str]) -> str:
    ticks = [box for box in pattern.finditer(line) if box["ticked"]]
    letters = list(line)
    follow = bool(ticks) and _follow_their_words(line, ticks)
    for box in ticks:
        is_between = box is not ticks[-1 if follow else 0] and "|" not in line
        is_bullet = box is ticks[0] and not line[: box.start()].strip() and "|" not in line
        letters[box.start() : box.end()] = (";" * is_between or "•" * is_bullet).ljust(len(box[0]))
    return "".join(letters)


def unticked(text: str) -> Iterator[Span]:
    """Each empty box with its words, and each statement that is not answered with a ticked yes."""
    yield from _rows_without_yes(text)
    pattern = _boxes_in(text)
    if pattern is None:
        return
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    kept = [index for index, line in enumerate(lines) if line.strip()]
    form = _Form([lines[index] for index in kept], kept, pattern)
    for index, start, end in form.unticked():
        yield offsets[kept[index]] + start, offsets[kept[index]] + end


def _rows_without_yes(text: str) -> Iterator[Span]:
    """The rows of a table headed Yes and No that have no mark, or any at all under No."""
    for table in _YES_AND_NO.finditer(text) if "|" in text else ():
        headings = [it.strip(" *").lower() for it in table["header"].split("|")]
        if "yes" not in headings or "no" not in headings:
            continue
        for row in _ROW.finditer(text, table.end("header"), table.end()):
            cells = dict(zip(headings, map(str.strip, row[0].split("|")), strict=False))
            yes, no = cells.get("yes", ""), cells.get("no", "")
            if _MARK.fullmatch(no) or not (yes or no):
                yield row.span()


def _follow_their_words(line: str, boxes: Sequence[re.Match[str]]) -> bool:
    return bool(_WORD.search(line, 0, boxes[0].start())) and not _WORD.search(line, boxes[-1].end())


def _options(line: str, boxes: Sequence[re.Match[str]]) -> list[Span]:
    """The span of each box with its words. A label before them is part of none."""
    if _follow_their_words(line, boxes):
        first = line.rfind(":", 0, boxes[0].start()) + 1
        first *= bool(_WORD.search(line, first, boxes[0].start()))
        return list(pairwise([first, *(box.end() for box in boxes)]))
    return list(pairwise([*(box.start() for box in boxes), len(line)]))


class _Form:
    """The `lines` of a text that are not blank, with their `numbers` among all of its lines."""

    def __init__(self, lines: list[str], numbers: list[int], pattern: re.Pattern[str]) -> None:
        self._lines, self._numbers = lines, numbers
        self._boxes = [_real_boxes(line, list(pattern.finditer(line))) for line in lines]
        self._bare = [pattern.sub(" ", line) for line in lines]

    def unticked(self) -> Iterator[tuple[int, int, int]]:
        """The index of a line, and a span of it, for all that is not ticked."""
        lone = [
            i for i, boxes in enumerate(self._boxes) if boxes and not _WORD.search(self._bare[i])
        ]
        for index, (line, boxes) in enumerate(zip(self._lines, self._boxes, strict=True)):
            if not boxes:
                continue
            spans = _options(line, boxes)
            empty = [span for span, box in zip(spans, boxes, strict=True) if not box["ticked"]]
            answers = self._answers(index)
            if answers is not None:
                others = [] if answers else self._question(index)
            elif not empty:
                continue
            elif not _WORD.search(self._bare[index]):
                others = self._beside(index, lone)
            elif _follow_their_words(line, boxes):
                others = [] if boxes[0]["ticked"] else self._wrapped(index, -1)
            else:
                others = [] if boxes[-1]["ticked"] else self._wrapped(index, 1)
            if answers is False or (answers is None and len(empty) == len(boxes)):
                field = _LABELLED.match(line, 0, boxes[0].end())
                is_apart = field and _WORD.search(self._bare[index], field.end())
                empty = [(field.end() if field and is_apart and answers is None else 0, len(line))]
            if len(line) > LONGEST_OPTION:  # as in a text with no line breaks
                empty = _overlaps(empty, stretches(line, boxes))
                # Only an option that reaches the edge of its line goes on in another.
                edges = {edge for span in empty for edge in span}
                others = [it for it in others if (len(line) if it > index else 0) in edges]
            yield from ((index, *span) for span in empty)
            yield from ((other, 0, len(self._lines[other])) for other in others)

    def _answers(self, index: int) -> bool | None:
        """Whether "yes" is ticked, if the line's options are answers such as yes and no."""
        line, boxes = self._lines[index], self._boxes[index]
        follow = _follow_their_words(line, boxes)
        said = [
            line[start : box.start()] if follow else line[box.end() : end]
            for (start, end), box in zip(_options(line, boxes), boxes, strict=True)
        ]
        found = [_ONLY_AN_ANSWER.fullmatch(words) for words in said]
        if follow and len(boxes) > 1:
            found[0] = _ANSWER.search(said[0])
        if not all(found):
            return None
        is_yes = any(
            it and it["yes"] and box["ticked"] for it, box in zip(found, boxes, strict=True)
        )
        # With one answer a line, an unticked "no" leaves the matter to the other lines.
        is_silent = len(boxes) == 1 and not (boxes[0]["ticked"] or (found[0] and found[0]["yes"]))
        return is_yes or is_silent

    def _question(self, index: int) -> list[int]:
        """The other lines of the statement that the answers in a line are to."""
        has_own = len(re.findall(r"\w+", self._bare[index])) > 2 * len(self._boxes[index])
        if has_own:
            return self._wrapped(index, -1)
        asked = next(
            (i for i in range(index - 1, max(-1, index - 4), -1) if not self._boxes[i]), None
        )
        return [] if asked is None else [asked, *self._wrapped(asked, -1)]

    def _beside(self, index: int, lone: list[int]) -> list[int]:
        """The lines that a box on a line of its own may belong to."""
        lead = lone[0] == 0 or self._lines[lone[0] - 1].rstrip().endswith(":")
        trail = lone[-1] == len(self._lines) - 1
        steps = [1] if lead and not trail else [-1] if trail and not lead else [-1, 1]
        near = (step for step in steps if 0 <= index + step < len(self._lines))
        return [
            line
            for step in near
            if not self._boxes[index + step]
            for line in (index + step, *self._wrapped(index + step, step))
        ]

    def _wrapped(self, index: int, step: int) -> list[int]:
        """The lines below one (or above, with a `step` of -1) that its option runs on over."""
        found, indent = [], _indent(self._lines[index])
        while 0 <= (other := index + step) < len(self._lines) and not self._boxes[other]:
            upper, lower = (self._lines[i] for i in sorted((index, other)))
            is_open = len(upper.strip()) >= _FULL_LINE and not _FINISHED.search(upper[-12:])
            is_under = step > 0 and _indent(lower) > indent
            is_next = abs(self._numbers[other] - self._numbers[index]) == 1
            goes_on = is_open or is_under or lower.strip()[0].islower()
            if "|" in upper or (step < 0 and _OWN_ITEM.match(lower)) or not (is_next and goes_on):
                break
            found.append(index := other)
        return found


def _overlaps(spans: list[Span], others: list[Span]) -> list[Span]:
    """What two lists of spans share. Each is in order, and has no two that overlap."""
    found = []
    for start, end in spans:
        first = bisect_right(others, start, key=itemgetter(1))
        last = bisect_left(others, end, key=itemgetter(0))
        found += [(max(start, other[0]), min(end, other[1])) for other in others[first:last]]
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _real_boxes(line: str, found: list[re.Match[str]]) -> list[re.Match[str]]:
    """The boxes that were `found` in a line, or none if they are blanks within a sentence."""
    for box in found[:_MOST_OPTIONS]:
        before, after = line[: box.start()].rstrip(), line[box.end() :].lstrip()
        is_at_edge = not before or before[-1] in ":|.?" or not after.strip(" |") or after[0] == "("
        if not box["typed"] or is_at_edge or after[0].isupper():
            return found
    return []
