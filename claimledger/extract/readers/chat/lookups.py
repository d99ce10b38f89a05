"""Whom a tool was asked about, as far as the arguments of its call show."""

import re

from claimledger.extract.readers.records import Record
from claimledger.extract.regexes import regex
from claimledger.model.names import name_key

_SOUGHT = regex(
    r'"(?:\w*name|q|query|search\w*|person|customer|client|contact|who)"\s*:\s*"([^"]+)"',
    re.IGNORECASE,
)


def may_be_about(result: Record, user: str) -> bool:
    """Whether a tool's result may be about the user: its call looked for no other name."""
    own = {*name_key(user).split(), "me", "self"}
    # One with a digit or an @ is an identifier, which may well be the user's.
    sought = (it for it in _SOUGHT.findall(result.arguments) if not re.search(r"[\d@]", it))
    words = [set(name_key(name).split()) for name in sought]
    return all(each <= own or each >= own - {"me", "self"} for each in words)
