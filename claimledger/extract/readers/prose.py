"""Writes headings, lists, quotes and tables as the Markdown-like text that the rules can read."""

import re
from collections.abc import Sequence

from claimledger.extract.readers.grids.blocks import blocks
from claimledger.extract.readers.grids.cells import BULLETS, Row
from claimledger.extract.readers.symbols import GAP

_SPACES = re.compile(r"[^\S\n]+")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\ufeff\u034f"))
_BULLET = re.compile(rf"^[{BULLETS}] ?(?=[^{BULLETS} ])")
# A raised number before a slash is a fraction's, and no note's.
_NUMERATOR = re.compile(r" ?\[(\d{1,3})\] ?[/\u2044] ?(?=\d)")
_BOX_BEFORE_WORD = re.compile(r"(?<=[☐☒])(?=\w)|(?<=\w)(?=[☐☒])")
_LONGEST_MARK = 20
_SPACED_GAP = f" {GAP} "
_DEEPEST_QUOTE = 8
_BEFORE_A_POWER = re.compile(r"(?:\b10|(?<![^\W\d])(?:[ckm]?m|ft))$")


class Prose:
    """Builds plain text from runs of words and the breaks between them, tidying white space."""

    def __init__(self) -> None:
        self.quoted = 0
        # Set while spaces line up the columns of a typed table.
        self.keeps_spaces = False
        self._lines: list[str] = []
        self._inline: list[str] = []
        self._marker = ""
        self._is_apart = False
        self._last_quoted = 0
        # The rows of the last table, while more may yet follow, and how deeply it is quoted.
        self._rows: list[Row] = []
        self._rows_quoted = 0

    def add(self, text: str, *, struck: bool = False, raised: bool = False) -> None:
        """Add words to the line. Raised digits are set apart: "$50" with note 1 is not $501."""
        words = text.strip()
        if raised and words in ("(", ")", "[", "]"):
            return
        if raised and len(words) <= _LONGEST_MARK and any(map(str.isdigit, words)):
            marks = " ".join(f"[{mark}]" for mark in re.findall(r"[^][(),\s]+", words))
            is_power = _BEFORE_A_POWER.search("".join(self._inline[-2:])[-8:])
            text = f"^{text}" if is_power else f" {marks}{text[len(text.rstrip()) :]}"
        elif struck and words:
            text = text.replace(words, f"~~{words.replace('~', '')}~~")
        self._inline.append(text.replace("\n", " "))

    def gap(self) -> None:
        """Mark that words are left out here, if the line has others."""
        if not (self._inline and self._inline[-1] == _SPACED_GAP):
            self._inline.append(_SPACED_GAP)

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
        line, self._inline = _SPACES.sub(" ", respaced(inline)).strip(), []
        line = line if line.replace(GAP, "").strip() else ""
        if line:
            self._end_table()
            line = inline.expandtabs().rstrip() if self.keeps_spaces else line
            line = _BULLET.sub("" if self._marker else "- ", line)
            self._write(f"{self._marker}{line}", self.quoted)
            self._marker = ""
        return bool(line)

    def end_block(self) -> None:
        self.end_line()
        self._is_apart = True

    def table(self, rows: Sequence[Row]) -> None:
        """Add a table: as rows, as a form's lines, or as paragraphs if it only lays out the page.

        Some programs make a table of each row, so a lone row goes on with a like table above it.
        """
        self.end_block()
        rows = [row for row in rows if any(cell.text for cell in row)]
        is_next_row = len(rows) == 1 and self._rows and _is_like(rows[0], self._rows[-1])
        if not (is_next_row and self.quoted == self._rows_quoted):
            self._end_table()
        self._rows += rows
        self._rows_quoted = self.quoted

    def text(self) -> str:
        self.end_line()
        self._end_table()
        return "\n".join(self._lines)

    def _end_table(self) -> None:
        rows, self._rows = self._rows, []
        for block in blocks(rows):
            for line in block.split("\n"):
                if line:
                    self._write(line, self._rows_quoted)
                else:
                    self._is_apart = True
            self._is_apart = True

    def _write(self, line: str, quoted: int) -> None:
        if self._lines and (self._is_apart or quoted != self._last_quoted):
            self._lines.append(_quoting(min(quoted, self._last_quoted)).strip())
        self._lines.append(f"{_quoting(quoted)}{line}")
        self._is_apart, self._last_quoted = False, quoted


def respaced(line: str) -> str:
    """A line with its fractions made whole again, and its boxes set apart from their words."""
    return _BOX_BEFORE_WORD.sub(" ", _NUMERATOR.sub(r" \1/", line))


def operand(text: str) -> str:
    """A part of a formula, in brackets unless it is one number or name."""
    text = text.strip()
    return text if re.fullmatch(r"[-−]?[\w.,]*|\([^()]*\)", text) else f"({text})"


def _is_like(row: Row, above: Row) -> bool:
    """Whether a row could be the next of a table's body."""
    is_heading = all(cell.is_heading for cell in row if cell.text)
    is_item, was_item = (any(cell.is_marker for cell in it) for it in (row, above))
    return len(row) == len(above) and not is_heading and is_item == was_item


def _quoting(depth: int) -> str:
    return "> " * min(depth, _DEEPEST_QUOTE)
