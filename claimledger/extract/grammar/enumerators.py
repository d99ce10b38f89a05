"""The number or letter that opens a clause: "(a)", "iv)", "1.1", "Section 2.3"."""

import re

from claimledger.extract.regexes import regex

ENUMERATOR = regex(
    r"""\ *(?:(?:\(?(?:[a-z]|[ivx]{2,5})\)|\((?:[A-Z]|[IVX]{2,5}|[0-9]{1,2})\))\ +
        (?=[^\W\d]|["“(])(?!(?:above|below|of|hereof|and|or|through|(?:day|month|year)s?)\b)
    |(?:(?i:section|clause)\ +)?[0-9]{1,2}(?:\.[0-9]{1,2}){1,3}\.?\ +
        (?=["“(]|[A-Z](?![A-Z]{1,2}\b)(?!(?i:illion)\b))
    |[0-9]{1,2}(?:\.[0-9]{1,2}){2,3}\.?\ +(?=[a-z]))+""",
    re.VERBOSE,
)
