"""What each line of a text is in Markdown, by markdown-it-py.

Every source is read this way, since chats, mail and the text of pages and documents use the same
marks. Where plain text and CommonMark disagree, the reading that hides no prose is taken.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

# "header" and "row" are a table's. A "rule" is a thematic break, and an "underline" is the line
# below a heading or a table's header.
Kind = Literal["text", "heading", "item", "header", "row", "rule", "underline", "code"]

_ODD_SPACE = re.compile(r"[^\S\n ]|[\0\u200b\ufeff]")
# Three spaces keep a line in its list item. More would hide its own marker from the parser.
_DEEP_INDENT = re.compile(r"^ {4,}", re.MULTILINE)


@dataclass(slots=True)
class Line:
    """A line, with its markers replaced by spaces. Code and underlines are all spaces.

    It `opens` a paragraph if it is the first line of one.
    """

    text: str
    kind: Kind = "text"
    is_quoted: bool = False
    opens: bool = False

    def keep(self, words: str) -> None:
        """Blank the markers on either side of `words`."""
        self.text = (" " * self.text.rfind(words) + words).ljust(len(self.text))

    def hide(self, kind: Kind) -> None:
        self.text, self.kind = " " * len(self.text), kind


def lines_of(text: str) -> list[Line]:
    """The lines between line feeds, each as long as it was, so that offsets hold."""
    text = _ODD_SPACE.sub(" ", text)
    lines = [Line(it) for it in text.split("\n")]
    tokens = _parser().parse(_DEEP_INDENT.sub("   ", text))
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first, end = token.map
        match token.type:
            case "blockquote_open":
                for line in lines[first:end]:
                    line.keep(line.text.lstrip("> "))
                    line.is_quoted = True
            case "list_item_open" if not _is_year(token):
                lines[first].kind = "item"
            case "paragraph_open":
                _mark_paragraph(lines[first:end], tokens[index + 1], _is_year(tokens[index - 1]))
            case "heading_open":
                _mark_heading(lines[first:end], tokens[index + 1])
            case "thead_open":
                lines[first].kind = "header"
                lines[end].hide("underline")
            case "tr_open" if lines[first].kind == "text" and "|" in lines[first].text:
                lines[first].kind = "row"
            case "hr":
                lines[first].kind = "rule"
            case "fence" if _is_code(token, end - first):
                for line in lines[first:end]:
                    line.hide("code")
    return lines


@cache
def _parser() -> MarkdownIt:
    """A parser of blocks alone, since inline tokens have no offsets.

    Indented code, HTML blocks and link definitions are left off: in plain text they are an indented
    paragraph, the lines after a tag, and a turn such as "[Ana]: Leeds".
    """
    parser = MarkdownIt("commonmark").enable("table")
    parser.disable(["inline", "text_join", "code", "html_block", "reference"])
    parser.block.ruler.push("unquoted", _ends_quote, {"alt": ["blockquote"]})
    parser.parse("a\n> b")  # it compiles its rules on first use, which two threads must not share
    return parser


def _ends_quote(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    """End a quote at the first line with no ">": in mail, that is the sender's answer."""
    return state.parentType == "blockquote"


def _is_year(token: Token) -> bool:
    """Whether a list item is really a wrapped sentence that ends in a year: "2019. She left"."""
    return token.type == "list_item_open" and len(token.info) > 3


def _is_code(fence: Token, length: int) -> bool:
    """Tildes that nothing closes are a line ruled across plain text."""
    is_closed = len(fence.content.splitlines()) == length - 2
    return is_closed or bool(fence.info.strip()) or fence.markup.startswith("`")


def _mark_paragraph(lines: list[Line], inline: Token, starts_with_year: bool = False) -> None:
    if not starts_with_year:
        lines[0].keep(inline.content.partition("\n")[0].strip())
        lines[0].opens = True


def _mark_heading(lines: list[Line], inline: Token) -> None:
    """Mark a heading and hide its underline.

    Dashes below a sentence or several lines are no underline: they start a signature, say.
    """
    is_underlined = len(lines) > 1
    if is_underlined and (len(lines) > 2 or inline.content.endswith((".", "!", "?"))):
        _mark_paragraph(lines, inline)
        lines[-1].kind = "rule"
        return
    lines[0].keep(inline.content)
    lines[0].kind = "heading"
    if is_underlined:
        lines[1].hide("underline")
