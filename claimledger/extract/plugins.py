"""Users' own extractors. What one finds is checked against the source before it is a claim."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from operator import index
from typing import Any, Protocol

import msgspec

from claimledger.errors import ExtractionError, InputError
from claimledger.model.checks import check_fields, check_text, shown
from claimledger.model.claim_input import is_whole_words, read_call
from claimledger.model.claims import Draft
from claimledger.model.predicates import Predicate
from claimledger.model.sources import Source
from claimledger.results.extraction import Document

Row = Mapping[str, Any]

# A pack's rules are named "predicate.rule", so none of them fits this.
_OWN_RULE = re.compile(r"([a-z][a-z0-9_-]{0,59})(?::.*)?", re.DOTALL)
_FIELDS = """
    subject predicate value span quote rule valid_from valid_to seen_at negated modality qualifiers
    confidence words
""".split()


class Extractor(Protocol):
    """Finds claims beside the rules. Its `name` and `version` are logged with what it finds."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Change it whenever the same text could give other claims."""

    def extract(self, document: Document, /) -> Iterable[Mapping[str, Any]]:
        """Mappings with the argument names of `Ledger.claim`, and each claim's `span`.

        `document.text[start:end]` has to be whole words that contain the value, or can be read as
        it. If they cannot, `words` names those among them that the value stands for.
        """


def check_extractors(given: Any, reserved: str) -> tuple[Extractor, ...]:
    """Validate the caller's extractors, and return them sorted by name.

    They are sorted so that the caller's order does not affect the claims. Raises `InputError` for a
    bad one, a repeated name or the `reserved` name.
    """
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"extractors is {shown(given)}; give a list")
    named: dict[str, Extractor] = {}
    for extractor in given:
        if isinstance(extractor, type) or not callable(getattr(extractor, "extract", None)):
            raise InputError(
                f"{shown(extractor)} is no extractor; "
                "give an object that has a name, a version and an extract method"
            )
        name = check_text(getattr(extractor, "name", None), "an extractor's name")
        check_text(getattr(extractor, "version", None), f"the version of {name}", limit=200)
        if maker_of(name) != name:
            raise InputError(
                f"{shown(name)} cannot name an extractor; use lower-case letters, digits, _ and -"
            )
        if name in named or name == reserved:
            raise InputError(f"another extractor is named {name}; choose another name")
        named[name] = extractor
    return tuple(named[name] for name in sorted(named))


def maker_of(rule: str) -> str | None:
    """The extractor's name in a rule name: "mine" for "mine" or "mine:x". None for a pack rule."""
    found = _OWN_RULE.fullmatch(rule)
    return found[1] if found else None


def document_of(source: Source) -> Document:
    """A source as a user's extractor is shown it."""
    time = source.time.text if source.time else None
    details = (source.title, source.speaker, source.thread, source.origin, source.about)
    return Document(source.name, source.text or "", time, *details)


def rows_from(extractor: Extractor, source: Source) -> list[Row] | ExtractionError:
    """What an extractor returns for a source, unchecked, or else how it failed."""
    try:
        found = extractor.extract(document_of(source))
        # Copied, since an extractor may yield one mapping again and again.
        return [dict(row) if isinstance(row, Mapping) else row for row in found]
    except Exception as error:
        failure = ExtractionError(
            f"extractor {extractor.name} failed on {source.name!r} "
            f"({type(error).__name__}: {error}); none of its claims was written"
        )
        failure.__cause__ = error
        return failure


def drafts_of(
    name: str,
    rows: Sequence[Row] | ExtractionError,
    source: Source,
    zone: tzinfo,
    predicates: Callable[[str], Predicate],
) -> Iterator[Draft | ExtractionError]:
    """The rows of the extractor `name` as claims, with an error in place of each bad one."""
    # Imported here because the grammar is slow to load, and reads never need it.
    from claimledger.extract.proposals.normalised import value_words

    if isinstance(rows, ExtractionError):
        yield rows
        return
    for number, row in enumerate(rows, 1):
        try:
            (start, end), rule, call = _read_row(row, name, source)
            draft = read_call(call, zone, predicates).draft
            value_words(draft.value, (source.text or "")[start:end], row.get("words"), source, zone)
        except InputError as error:
            yield ExtractionError(f"claim {number} of extractor {name} in {source.name!r}: {error}")
        else:
            yield msgspec.structs.replace(draft, span=(start, end), rule=rule)


def _read_row(row: object, name: str, source: Source) -> tuple[tuple[int, int], str, Row]:
    """Validate an extractor's row, and return its span, its rule name and its claim arguments.

    The arguments are those of `Ledger.claim`, with `source` filled in and no `quote`.
    """
    if not isinstance(row, Mapping):
        raise InputError(f"{shown(row)} is not a mapping; give subject, predicate, value and span")
    check_fields(row, _FIELDS)
    fields, text = dict(row), source.text or ""
    start, end = _checked_span(fields.pop("span", None), text)
    quote, rule = text[start:end], fields.pop("rule", None)
    if fields.pop("quote", None) not in (None, quote):
        raise InputError(f"the text at its span is {shown(quote)}, not its quote; mend the span")
    rule = name if rule is None else f"{name}:{check_text(rule, 'rule', limit=100)}"
    fields.pop("words", None)
    check_text(quote, "quote")
    return (start, end), rule, fields | {"source": source.name}


def _checked_span(span: Any, text: str) -> tuple[int, int]:
    try:
        start, end = map(index, span)
    except (TypeError, ValueError):
        raise InputError(f"span is {shown(span)}; give (start, end) in the text") from None
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"the span {start} to {end} is not in the text's {len(text):,} characters; "
            "count code points, from 0"
        )
    if not is_whole_words(text, start, end):
        raise InputError(f"the span {shown(text[start:end])} cuts a word or number; widen it")
    return start, end
