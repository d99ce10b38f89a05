"""Writes headings, lists, quotes and tables as the Markdown-like text that the rules can read."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_SPACES = re.compile(r"[^\S\n]+")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\ufeff\u034f"))
_LONGEST_LABEL = 60
_LONGEST_CELL = 400
_DEEPEST_QUOTE = 8
_BEFORE_A_POWER = re.compile(r"(?:\b10|(?<![^\W\d])(?:[ckm]?m|ft))$")


class Cell(NamedTuple):
    text: str
    is_heading: bool = False


class Prose:
    """Builds plain text from runs of words and the breaks between them, tidying white space."""

    def __init__(self) -> None:
        self.quoted = 0
        self._lines: list[str] = []
        self._inline: list[str] = []
        self._marker = ""
        self._is_apart = False
        self._last_quoted = 0

    def add(self, text: str, *, struck: bool = False, raised: bool = False) -> None:
        """Add words to the line. Raised digits are set apart: "$50" with note 1 is not $501."""
        words = text.strip()
        if raised and any(map(str.isdigit, words)):
            is_power = _BEFORE_A_POWER.search("".join(self._inline[-2:])[-8:])
            text = f"^{text}" if is_power else f" [{words.strip('[]')}]{text[len(text.rstrip()) :]}"
        elif struck and words:
            text = text.replace(words, f"~~{words.replace('~', '')}~~")
        self._inline.append(text.replace("\n", " "))

    def add_lines(self, text: str) -> None:
        for index, line in enumerate(text.split("\n")):
            if index:
                self.line_break()
            self.add(line)

    def mark(self, marker: str) -> None:
        """End the line, and start the next with a marker such as "- " or "# "."""
        self.end_line()
        self._marker = marker

    @property
    def is_marked(self) -> bool:
        """Whether a marker such as "- " has been set, and no words have followed it yet."""
        return bool(self._marker) and not "".join(self._inline).strip()

    def line_break(self) -> None:
        """End the line. Two breaks in a row end the paragraph."""
        if not self.end_line():
            self._is_apart = True

    def end_line(self) -> bool:
        """End the line, and return whether it had any words."""
        inline = "".join(self._inline).translate(_INVISIBLE).replace("~~~~", "")
        line, self._inline = _SPACES.sub(" ", inline).strip(), []
        if line:
            if self._lines and (self._is_apart or self.quoted != self._last_quoted):
                self._lines.append(_quoting(min(self.quoted, self._last_quoted)).strip())
            self._lines.append(f"{_quoting(self.quoted)}{self._marker}{line}")
            self._marker, self._is_apart, self._last_quoted = "", False, self.quoted
        return bool(line)

    def end_block(self) -> None:
        self.end_line()
        self._is_apart = True

    def row(self, cells: Sequence[Cell]) -> None:
        """Add a table's row, or each cell as a paragraph if the table only lays out the page."""
        self.end_line()
        filled = [cell for cell in cells if cell.text]
        if len(filled) == 1 or any(map(_is_layout, filled)):
            for cell in filled:
                self.end_block()
                self.add_lines(cell.text)
            self.end_block()
        elif filled:
            self.add_lines(row_text(cells))
            self.end_line()

    def text(self) -> str:
        self.end_line()
        return "\n".join(self._lines)


def row_text(cells: Sequence[Cell]) -> str:
    """A table row as `Label: value` lines if its cells are such pairs, or else as `| a | b |`."""
    texts = [re.sub(r",? *\n+(?:- )?", ", ", cell.text.removeprefix("- ")) for cell in cells]
    filled = [(it, cell) for it, cell in zip(texts, cells, strict=True) if it not in ("", ":")]
    labels, values = filled[::2], filled[1::2]
    if len(filled) == 2 and re.fullmatch(r"[-•·▪◦*]|\(?(?:\d{1,3}|[a-z])[.)]", labels[0][0]):
        return f"- {values[0][0]}"
    # Of a wider table, only the labels' own look says that two cells make a pair.
    is_pair = len(texts) - texts.count(":") == 2
    are_labels = all(
        len(text) <= _LONGEST_LABEL and (is_pair or text.endswith(":") or cell.is_heading)
        for text, cell in labels
    )
    is_header = all(cell.is_heading for _, cell in filled) and not texts[0].endswith(":")
    if len(labels) == len(values) and are_labels and not is_header:
        pairs = zip(labels, values, strict=True)
        return "\n".join(f"{label.rstrip(': ')}: {value}" for (label, _), (value, _) in pairs)
    return f"| {' | '.join(texts)} |"


def _is_layout(cell: Cell) -> bool:
    """Whether a cell holds whole paragraphs. Pages and mails use tables to place them."""
    return len(cell.text) > _LONGEST_CELL or bool(re.search(r"(?m)^[#>|]|\n.*: ", cell.text))


def _quoting(depth: int) -> str:
    return "> " * min(depth, _DEEPEST_QUOTE)
