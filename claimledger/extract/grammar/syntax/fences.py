"""Fenced code that people write and CommonMark does not know."""

import re
from collections.abc import Iterator

from claimledger.extract.regexes import regex

_FENCE = regex(r"(?P<before>[^`]*?)(?P<marks>`{3,}+|~{3,}+) *+(?P<language>[\w+#-]*+) *")
_CONTAINERS = regex(r"(?:[ >]|[-*+] |[0-9]{1,9}[.)] )*")
_LONGEST_FENCE_LINE = 400


def loose_code(lines: list[str]) -> Iterator[range]:
    """The numbers of the lines of each block of code that the parser would take for prose."""
    fences = {
        number: found
        for number, line in enumerate(lines)
        if ("```" in line or "~~~" in line) and len(line) < _LONGEST_FENCE_LINE
        if (found := _FENCE.fullmatch(line))
    }
    backticks = {number: it for number, it in fences.items() if it["marks"] == "```"}
    yield from _nested(lines, backticks)
    yield from _indented(lines, fences)


def _nested(lines: list[str], fences: dict[int, re.Match[str]]) -> list[range]:
    """Blocks with a fence of the same length inside them, or with words before their fence.

    They are believed only if every fence of the text then has its partner.
    """
    found, opened, is_loose = [], list[int](), False
    for number, fence in fences.items():
        has_words = not _CONTAINERS.fullmatch(fence["before"])
        # In a block of Markdown, a bare fence with code straight below it opens another block.
        is_inner = len(opened) == 1 and fences[opened[0]]["language"] in ("markdown", "md")
        is_inner = is_inner and bool("".join(lines[number + 1 : number + 2]).strip())
        if not opened:
            is_loose = has_words
            opened.append(number)
        elif (fence["language"] or is_inner) and not has_words:
            is_loose = True
            opened.append(number)
        else:
            start = opened.pop()
            if is_loose and not opened:
                is_led = not _CONTAINERS.fullmatch(fences[start]["before"])
                found.append(range(start + is_led, number + 1))
    return [] if opened else found


def _indented(lines: list[str], fences: dict[int, re.Match[str]]) -> Iterator[range]:
    """Blocks that are indented all through, and either made of tildes or never closed."""
    end, is_inside = 0, False
    for number, fence in fences.items():
        if number < end:
            continue
        indent = fence["before"]
        is_last = fence["marks"][0] == "`" and not is_inside and number == next(reversed(fences))
        is_inside ^= fence["marks"][0] == "`"
        if not indent.isspace() or not (is_last or fence["marks"][0] == "~"):
            continue
        end, is_closed = number + 1, False
        while end < len(lines) and not is_closed and lines[end][: len(indent)] in (indent, ""):
            end, is_closed = end + 1, lines[end].strip() == fence["marks"]
        if end > number + 1 and lines[number + 1].strip() and (is_last or is_closed):
            yield range(number, end)
