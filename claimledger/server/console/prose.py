"""Lets text that was wrapped to a fixed width flow to the width of the page."""

from itertools import pairwise

_FEWEST_WORDS = 8


def flowed(text: str) -> str:
    """The text with a space for each line break within a sentence, so every span still holds."""
    lines = text.split("\n")
    joined = (line + (" " if _runs_on(line, after) else "\n") for line, after in pairwise(lines))
    return "".join(joined) + lines[-1]


def _runs_on(line: str, after: str) -> bool:
    is_row = any(sign in line for sign in ("|", "\t", "   "))
    is_open = line[-1:].islower() or line.endswith(",") or after[:1].islower()
    # A form's next label starts a line, whatever came before.
    is_field = ":" in after[:30]
    is_prose = line.count(" ") >= _FEWEST_WORDS and not (is_row or is_field)
    return is_prose and is_open and after[:1].isalnum()
