"""Claims that callers make directly, checked and typed."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple

from claimledger.algebra.checks import (
    check_choice,
    check_fields,
    check_flag,
    check_text,
    check_whole,
    shown,
)
from claimledger.algebra.claims import MODALITIES, NO_QUALIFIERS, Draft
from claimledger.algebra.names import check_entity
from claimledger.algebra.predicates import Predicate, check_predicate_name
from claimledger.algebra.sources import check_origin, check_source_name, check_trust
from claimledger.algebra.time import parse_moment, parse_time
from claimledger.algebra.values import Value, read_value
from claimledger.errors import InputError
from claimledger.results import FrozenMap

_REQUIRED = ("subject", "predicate", "value", "source")
_OPTIONAL = "valid_from valid_to seen_at negated modality qualifiers confidence quote trust origin"
_FIELDS = (*_REQUIRED, *_OPTIONAL.split())
_LONGEST_VALUE_IN_WORDS = 6


class Call(NamedTuple):
    draft: Draft
    source: str
    origin: str
    trust: int | None
    quote: str | None


def read_call(row: object, zone: tzinfo, predicates: Callable[[str], Predicate]) -> Call:
    """`row` maps the argument names of `Ledger.claim` to values. None counts as not given."""
    if not isinstance(row, Mapping):
        raise InputError(
            f"{shown(row)} is not a mapping; give subject, predicate and value by name"
        )
    given = {name: field for name, field in row.items() if field is not None}
    check_fields(row, _FIELDS)
    for name in _REQUIRED:
        if name not in given:
            raise InputError(f"{name} is missing; a claim needs {', '.join(_REQUIRED)}")
    predicate = predicates(check_predicate_name(given["predicate"]))
    times = {
        name: (parse_moment if name == "seen_at" else parse_time)(given[name], zone, name)
        for name in ("valid_from", "valid_to", "seen_at")
        if name in given
    }
    draft = Draft(
        subject=check_entity(given["subject"], "subject"),
        predicate=predicate.name,
        value=read_value(given["value"], zone, predicate.value_type),
        negated=check_flag(given.get("negated", False), "negated"),
        modality=check_choice(given.get("modality", "stated"), "modality", MODALITIES),
        valid_from=times.get("valid_from"),
        valid_to=times.get("valid_to"),
        seen_at=times.get("seen_at"),
        qualifiers=_qualifiers(given.get("qualifiers", NO_QUALIFIERS)),
        confidence=check_whole(given.get("confidence", 100), "confidence", 0, 100),
    )
    quote = check_text(given["quote"], "quote") if "quote" in given else None
    if quote and not _mentions(quote, draft.value, zone):
        raise InputError(
            f"the quote does not contain the value {shown(draft.value.text)}; quote words that do"
        )
    source = check_source_name(given["source"])
    origin = check_origin(given.get("origin", "document"))
    return Call(draft, source, origin, check_trust(given.get("trust")), quote)


def _qualifiers(given: object) -> Mapping[str, str]:
    if not isinstance(given, Mapping):
        raise InputError(f"qualifiers is {shown(given)}; give a mapping of text to text")
    pairs = [
        (check_text(name, "a qualifier's name"), check_text(value, f"qualifier {shown(name)}"))
        for name, value in given.items()
    ]
    return FrozenMap(sorted(pairs)) if pairs else NO_QUALIFIERS


def _mentions(quote: str, value: Value, zone: tzinfo) -> bool:
    """Whether the quote has the value as whole words, in this spelling or one that means it."""
    words = quote.split()
    if value.type in ("entity", "text"):
        spelling = re.escape(" ".join(value.text.split()))
        if re.search(rf"(?<![a-z0-9À-ɏ]){spelling}(?![a-z0-9À-ɏ])", " ".join(words), re.IGNORECASE):
            return True
    for start in range(len(words)):
        for length in range(1, _LONGEST_VALUE_IN_WORDS + 1):
            phrase = " ".join(words[start : start + length]).strip(".,;:!?()[]\"'“”‘’")
            with suppress(InputError):
                if value.includes(read_value(phrase, zone)):
                    return True
    return False
