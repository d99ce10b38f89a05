"""What each line of a text is in Markdown, by markdown-it-py.

Every source is read this way, since chats, mail and the text of pages and documents use the same
marks. Where plain text and CommonMark disagree, the reading that hides no prose is taken.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

# "header" and "row" are a table's. A "rule" is a thematic break, and an "underline" is the line
# below a heading or a table's header.
Kind = Literal["text", "heading", "item", "header", "row", "rule", "underline", "code"]

_ODD_SPACE = re.compile(r"[^\S\n ]|[\0\u200b\ufeff]")
# Three spaces keep a line in its list item. More would hide its own marker from the parser.
_DEEP_INDENT = re.compile(r"^ {4,}", re.MULTILINE)
# A fence with text after it on its line, other than inline code such as "```ls``` lists files".
_FENCE_WITH_TEXT = re.compile(r"^([ >]*+(?:`{3,}+(?!.*```)|~{3,}+))(.+)", re.MULTILINE)
_COMMENT_OPENING = re.compile("(?<!`)<!--")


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
    tokens = _parse(_DEEP_INDENT.sub("   ", text), lines)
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
            case "fence" if _is_code(token, lines):
                _mark_code(lines[first:end], token)
    return lines


def _parse(text: str, lines: list[Line]) -> list[Token]:
    """The blocks of a text, in which a fence with text after it may close a block of code.

    To CommonMark such a line is more code, so the block would run on over the prose below. That
    reading is kept only where it closes every block and the other does not.
    """
    strict = _parser().parse(text, {"text": text, "read_to": 0})
    if not any(it.type == "fence" and it.markup in it.content for it in strict):
        return strict
    bare = _FENCE_WITH_TEXT.sub(lambda found: found[1].ljust(len(found[0])), text)
    lenient = _parser().parse(bare, {"text": text, "read_to": 0})
    is_worse = _leaves_code_open(lenient, lines) and not _leaves_code_open(strict, lines)
    return strict if is_worse else lenient


@cache
def _parser() -> MarkdownIt:
    """A parser of blocks alone, since inline tokens have no offsets.

    Indented code, HTML blocks and link definitions are left off: in plain text they are an indented
    paragraph, the lines after a tag, and a turn such as "[Ana]: Leeds".
    """
    parser = MarkdownIt("commonmark").enable("table")
    parser.disable(["inline", "text_join", "code", "html_block", "reference"])
    interrupts = ["paragraph", "blockquote", "list"]
    parser.block.ruler.at("fence", _fence_outside_comments, {"alt": interrupts})
    parser.block.ruler.push("unquoted", _ends_quote, {"alt": ["blockquote"]})
    parser.parse("a\n> b")  # it compiles its rules on first use, which two threads must not share
    return parser


def _fence_outside_comments(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The parser's rule for fenced code, except that a fence in an HTML comment opens nothing.

    `state.env` has the `text` with nothing blanked, and `read_to`, the end of the last comment or
    block of code. No comment opens before that offset.
    """
    is_fence = fence(state, start, end, True)
    if silent or not is_fence:
        return is_fence
    env, offset = state.env, state.bMarks[start]
    while opening := _COMMENT_OPENING.search(env["text"], env["read_to"], offset):
        closing = env["text"].find("-->", opening.end())
        env["read_to"] = len(env["text"]) if closing < 0 else closing + len("-->")
    if env["read_to"] > offset:
        state.line = start + 1
    else:
        fence(state, start, end, False)
        env["read_to"] = state.eMarks[state.line - 1]
    return True


def _ends_quote(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    """End a quote at the first line with no ">": in mail, that is the sender's answer."""
    return state.parentType == "blockquote"


def _is_year(token: Token) -> bool:
    """Whether a list item is really a wrapped sentence that ends in a year: "2019. She left"."""
    return token.type == "list_item_open" and len(token.info) > 3


def _is_closed(block: Token) -> bool:
    first, end = block.map or (0, 0)
    return len(block.content.splitlines()) == end - first - 2


def _is_code(block: Token, lines: list[Line]) -> bool:
    """Whether a fenced block is code. Bare tildes that nothing closes are only a ruled line."""
    first, _ = block.map or (0, 0)
    return _is_closed(block) or block.markup[0] == "`" or bool(_after_fence(lines[first], block))


def _leaves_code_open(tokens: list[Token], lines: list[Line]) -> bool:
    return any(it.type == "fence" and not _is_closed(it) and _is_code(it, lines) for it in tokens)


def _after_fence(line: Line, block: Token) -> str:
    """The text that follows the fence on the first or last line of a block."""
    return line.text.partition(block.markup)[2].lstrip(block.markup[0]).strip()


def _mark_code(lines: list[Line], block: Token) -> None:
    """Hide a fenced block, but for any text after its closing fence."""
    if _is_closed(block) and (words := _after_fence(lines[-1], block)):
        lines.pop().keep(words)
    for line in lines:
        line.hide("code")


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
