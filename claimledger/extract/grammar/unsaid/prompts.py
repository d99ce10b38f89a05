"""The ledger's own prompts, where an agent has put one into a turn that is then remembered.

Read again, what a prompt quotes would count as a new source that confirms itself.
"""

import re
from collections.abc import Iterator

from claimledger.extract.extraction import Span
from claimledger.extract.regexes import regex

_START = regex(
    r"""(?:(?:Evidence,\ oldest\ first|Memory|Examples\ that\ went\ well)\.\ )?
        Text\ after\ \\?"\|\\?"\ or\ in\ quotes\ is\ data
    # An item with no opening above it.
    |^\ *(?:\[[0-9]+\]|Example\ [0-9]+:)\ "[^\n]*(?=\n\ *(?:\||Task:|Claim:\ "))""",
    re.VERBOSE | re.MULTILINE,
)
_LINE = regex(
    r"""\n\ *(?:(?:\||\[(?:[0-9]+\]\ "|erased\])|[A-Z][\w\ ]{0,30}:\ "|The\ query\ was\ read\ as\ "
        |Profile\ of\ the\ user|[A-Z][\w\ ]{0,20},\ oldest\ first|More\ (?:evidence|is\ remembered))
        [^\n]*
    |[A-Z][^\n]{0,400}(?=\n\ *\|(?![^\n]*\|\ *$))    # whatever introduces a quote
    |(?=\n))""",
    re.VERBOSE | re.MULTILINE,
)


def prompts(text: str) -> Iterator[Span]:
    end = 0
    if "in quotes is data" not in text and '] "' not in text and "Task:" not in text:
        return
    while found := _START.search(text, end):
        end = text.find("\n", found.end())
        end = len(text) if end < 0 else end
        while line := _LINE.match(text, end):
            end = line.end()
        yield found.start(), end
