"""What each line of a text is in Markdown, by markdown-it-py.

Every source is read this way, since chats, mail and the text of pages and documents use the same
marks. Where plain text and CommonMark disagree, the reading that hides no prose is taken.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote, fence, paragraph
from markdown_it.token import Token

from claimledger.extract.grammar.syntax.fences import loose_code
from claimledger.extract.regexes import regex

# "header" and "row" are a table's. A "rule" is a thematic break, and an "underline" is the line
# below a heading or a table's header.
Kind = Literal["text", "heading", "item", "header", "row", "rule", "underline", "code"]

_ODD_SPACE = regex(r"[^\S\n ]|[\0\u200b\ufeff]")
# One line that starts with a letter is a paragraph, as most turns of a chat are.
_LONE_LINE = regex(r"[A-Za-z].*")
# Three spaces keep a line in its list item. More would hide its own marker from the parser.
_DEEP_INDENT = regex(r"^ {4,}", re.MULTILINE)
# A fence with text after it on its line, other than inline code such as "```ls``` lists files".
_FENCE_WITH_TEXT = regex(r"^([ >]*+(?:`{3,}+(?!.*```)|~{3,}+))(.+)", re.MULTILINE)
_COMMENT_OPENING = regex("(?<!`)<!--")
# Tildes also underline errors and frame banners. These open code: "~~~python", or "~~~" alone.
_TILDE_FENCE = regex(r"~{3,} *(?:(?P<language>[a-z][\w+#-]*)|[A-Z][\w+#-]*|\{.*\})? *")
# At its own limit of 20 the parser gives up on all the rest of a text. A list takes two levels.
_DEEPEST = 16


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
    if not text.replace("\n", "").isprintable():
        text = _ODD_SPACE.sub(" ", text)
    if _LONE_LINE.fullmatch(text):
        return [Line(text, opens=True)]
    lines = [Line(it) for it in text.split("\n")]
    for block in list(loose_code([line.text for line in lines])):
        for line in lines[block.start : block.stop]:
            line.hide("code")
    text = "\n".join(line.text for line in lines)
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
            case "fence":
                _mark_code(lines[first:end], token)
    return lines


def _parse(text: str, lines: list[Line]) -> list[Token]:
    """The blocks of a text, in which a fence with text after it may close a block of code.

    To CommonMark such a line is more code, so the block would run on over the prose below. That
    reading is kept only where it closes every block and the other does not.
    """
    fences = _Fences(text, lines)
    strict = _parser().parse(text, {"fences": fences})
    if not (
        fences.unclosed or any(it.type == "fence" and it.markup in it.content for it in strict)
    ):
        return strict
    bare = _FENCE_WITH_TEXT.sub(lambda found: found[1].ljust(len(found[0])), text)
    lenient = _parser().parse(bare, {"fences": _Fences(text, lines)})
    is_worse = _leaves_code_open(lenient) and not _leaves_code_open(strict)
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
    parser.block.ruler.at("fence", _fenced_code, {"alt": interrupts})
    parser.block.ruler.before("table", "deep", _too_deep)
    # Or a quoted line with a bar in it could be taken for a table's header.
    parser.block.ruler.before("table", "quote_first", blockquote)
    parser.block.ruler.push("unquoted", _ends_quote, {"alt": ["blockquote"]})
    parser.parse("a\n> b")  # it compiles its rules on first use, which two threads must not share
    return parser


def _fenced_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule that takes the place of the parser's own for fenced code."""
    is_fence = fence(state, start, end, True)
    return is_fence if silent or not is_fence else bool(state.env["fences"].read(state, start, end))


@dataclass
class _Fences:
    """Decides, for one parse, which fences open code. `text` has nothing after them blanked."""

    text: str
    lines: list[Line]
    # How far the text has been searched for comments, or passed over as code.
    read_to: int = 0
    # The marks that nothing closes before a certain line, so that each is searched for only once.
    unclosed: set[tuple[str, int]] = field(default_factory=set)

    def read(self, state: StateBlock, start: int, end: int) -> bool:
        """Take the block that the fence at line `start` opens. False if the line is only text.

        An unclosed fence hides all that follows, so it has to be plainly meant: at the margin, and
        made of backticks or followed by a language.
        """
        if self._is_in_comment(state.bMarks[start]):
            state.line = start + 1
            return True
        opening = self.text[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
        is_at_margin, is_named = state.sCount[start] == 0, opening[0] == "`"
        if not is_named:
            tildes = _TILDE_FENCE.fullmatch(opening)
            is_named = bool(tildes and tildes["language"])
            if not (tildes and (is_named or is_at_margin)):
                return False
        marks = (opening[: len(opening) - len(opening.lstrip(opening[0]))], end)
        if marks in self.unclosed and not (is_at_margin and is_named):
            return False
        self._take_block(state, start, end)
        if not (_is_closed(state.tokens[-1]) or (is_at_margin and is_named)):
            self.unclosed.add(marks)
            state.tokens.pop()
            state.line = start
            return False
        self.read_to = state.eMarks[state.line - 1]
        return True

    def _is_in_comment(self, offset: int) -> bool:
        while opening := _COMMENT_OPENING.search(self.text, self.read_to, offset):
            closing = self.text.find("-->", opening.end())
            self.read_to = len(self.text) if closing < 0 else closing + len("-->")
        self.read_to = max(self.read_to, offset)
        return self.read_to > offset

    def _take_block(self, state: StateBlock, start: int, end: int) -> None:
        """Run the parser's rule, with two changes to where a block ends.

        Code that is pasted into a list is seldom indented to match, so the end of an item does not
        end it. And a fence that is indented within code at the margin is more code.
        """
        indent, is_at_margin = state.blkIndent, state.sCount[start] == 0

        def is_more_code(line: int) -> bool:
            return is_at_margin and line > start and self.lines[line].text.startswith("    ")

        vars(state).update(blkIndent=0, is_code_block=is_more_code)
        fence(state, start, end, False)
        state.blkIndent = indent
        del vars(state)["is_code_block"]


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Take as a paragraph what is nested too deeply, as a divider such as "- - - - cut here" is."""
    return state.level >= _DEEPEST and paragraph(state, start, end, silent)


def _ends_quote(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    """End a quote at the first line with no ">": in mail, that is the sender's answer."""
    return state.parentType == "blockquote"


def _is_year(token: Token) -> bool:
    """Whether a list item is really a wrapped sentence that ends in a year: "2019. She left"."""
    return token.type == "list_item_open" and len(token.info) > 3


def _is_closed(block: Token) -> bool:
    first, end = block.map or (0, 0)
    return len(block.content.splitlines()) == end - first - 2


def _leaves_code_open(tokens: list[Token]) -> bool:
    return any(it.type == "fence" and not _is_closed(it) for it in tokens)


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

    Two dashes, or any below a sentence or several lines, are no underline: they start a signature.
    """
    is_underlined = len(lines) > 1
    is_prose = len(lines) > 2 or inline.content.endswith((".", "!", "?"))
    if is_underlined and (is_prose or lines[-1].text.strip() == "--"):
        _mark_paragraph(lines, inline)
        lines[-1].kind = "rule"
        return
    lines[0].keep(inline.content)
    lines[0].kind = "heading"
    if is_underlined:
        lines[1].hide("underline")
