"""The numbers in the margin of a pleading, a transcript or a bill, which are not its text."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from claimledger.extract.readers.pdf.lines import ENDS_SENTENCE, Line, Word, goes_on

_STEPS = (1, 5, 10)
_YEARS = range(1900, 2100)
_FEWEST_IN_A_TRANSCRIPT = 20
_FEWEST_ON_PLEADING_PAPER = 10
# In heights of the type: double spacing, and a little more.
_WIDEST_PITCH = 2.8

# A number, and the line that it is a word of.
_Numbered = tuple[Word, list[Word]]


def without_line_numbers(lines: list[list[Word]]) -> list[list[Word]]:
    for side in (0, -1):
        numbered = [(it[side], it) for it in lines if it and _is_number(it[side].text)]
        for column in _columns(numbered):
            if _counts_lines(column, lines):
                for _, words in column:
                    del words[side]
    return [words for words in lines if words]


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 5 and int(text) not in _YEARS


def _columns(numbered: list[_Numbered]) -> Iterator[list[_Numbered]]:
    """The numbers that stand below each other, from the top."""
    columns: list[list[_Numbered]] = []
    for each in sorted(numbered, key=lambda it: it[0].left):
        if not columns or each[0].left >= columns[-1][0][0].right:
            columns.append([])
        columns[-1].append(each)
    return (sorted(it, key=lambda each: -each[0].bottom) for it in columns if len(it) > 1)


def _counts_lines(column: list[_Numbered], lines: list[list[Word]]) -> bool:
    """Whether numbers count a page's lines, and not the items of a list or the rows of a table."""
    numbers = [number for number, _ in column]
    steps = [int(below.text) - int(above.text) for above, below in pairwise(numbers)]
    step = median_low(steps)
    if step not in _STEPS or 4 * steps.count(step) < 3 * len(steps):
        return False
    pitch = median_low((it.bottom - below.bottom) / it.size for it, below in pairwise(numbers))
    own = set(numbers)
    top, bottom = numbers[0].bottom + numbers[0].size / 2, numbers[-1].bottom - numbers[0].size / 2
    level = [[it for it in line if it not in own and bottom < it.bottom < top] for line in lines]
    text = [Line.of(words) for words in level if words]
    left, right = min(it.left for it in numbers), max(it.right for it in numbers)
    is_outside = all(it.left > right for it in text) or all(it.right < left for it in text)
    if not (text and is_outside and step / 2 < pitch < step * _WIDEST_PITCH):
        return False
    alone = sum(len(words) == 1 for _, words in column)
    if step == 1 and len(column) >= _FEWEST_ON_PLEADING_PAPER and alone > 1:
        return len(text) < 1.5 * len(column) or alone == len(column)
    ended = sum(bool(ENDS_SENTENCE.search(line.text)) for line in text)
    if (
        len(column) >= _FEWEST_IN_A_TRANSCRIPT
        and numbers[0].text == "1"
        and len(text) <= len(column) < 3 * ended
    ):
        return True
    # A list's item ends before the next number. A sentence runs on past a line's number.
    heights = {round(number.bottom / number.size) for number in numbers}
    pairs = [
        it for it in pairwise(text) if step > 1 or round(it[1].bottom / numbers[0].size) in heights
    ]
    running = sum(goes_on(above, below) and above.is_running_text for above, below in pairs)
    return running > 0 and 5 * running >= len(pairs)
