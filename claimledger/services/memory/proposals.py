"""Logs a claim that an agent proposes, once its quote from a source is found to support it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from functools import cache

from msgspec.structs import replace

from claimledger.errors import InputError, NotFoundError
from claimledger.extract import built_in_predicate
from claimledger.extract.extraction import Span
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.sources import versions_named
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import live_claims_of
from claimledger.ledger.tables.definitions import logged_predicate
from claimledger.ledger.tables.sources import read_source
from claimledger.ledger.write.additions import Additions, CitedSource
from claimledger.ledger.write.claims import nothing_to_quote
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_fields, check_text, shown
from claimledger.model.claim_input import WORD_EDGE, mentions, read_call
from claimledger.model.claims import Draft, is_within
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.sources import Source
from claimledger.model.time import ALWAYS
from claimledger.results import Write
from claimledger.results.writes import Note
from claimledger.services.arguments import ProposalDetails

_RULE = "proposed"
_MOST_OCCURRENCES = 20
_FIELDS = ("subject", "predicate", "value", "source", "quote", *ProposalDetails.__annotations__)


def propose(store: Store, row: Mapping[str, object], recorded_at: object) -> Write:
    return _propose(store, [row], recorded_at, is_lenient=False)


def propose_many(
    store: Store, rows: object, defaults: Mapping[str, object], recorded_at: object
) -> Write:
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"proposals is {shown(rows)}; give a list of mappings")
    given = [{**defaults, **row} if isinstance(row, Mapping) else row for row in rows]
    return _propose(store, given, recorded_at, is_lenient=True)


def _propose(store: Store, rows: Sequence[object], recorded_at: object, is_lenient: bool) -> Write:
    """Log the supported proposals in one write. If `is_lenient`, a refusal is a note in it."""
    zone = store.ledger.zone

    def checked(prefix: Prefix) -> tuple[list[tuple[Draft, CitedSource]], list[Note]]:
        claims, notes = [], []
        for number, row in enumerate(rows, 1):
            try:
                claims.append(_supported(prefix, _checked_row(row), zone))
            except (InputError, NotFoundError) as fault:
                if not is_lenient:
                    raise
                notes.append(Note(f"proposal {number}", str(fault)))
        return claims, notes

    # Checked before the writer lock is taken, as that loads spaCy.
    with store.reading() as prefix:
        position, (claims, notes) = prefix.position, checked(prefix)
    with store.write(recorded_at) as write:
        if write.before.position != position:  # a source may have been withdrawn meanwhile
            claims, notes = checked(write.before)
        additions = Additions(write, built_in_predicate)
        numbers, added = list(dict.fromkeys(additions.add(claims))), additions.added
        outcome = Outcome(write.finish(), bool(numbers) and not added, numbers, added)
        return replace(outcome.report(), notes=tuple(notes))


def _checked_row(row: object) -> Mapping[str, object]:
    if not isinstance(row, Mapping):
        raise InputError(f"{shown(row)} is not a mapping; give subject, predicate, value and quote")
    check_fields(row, _FIELDS)
    return row


def _supported(
    prefix: Prefix, given: Mapping[str, object], zone: tzinfo
) -> tuple[Draft, CitedSource]:
    """The claim, citing the first occurrence of the quote that supports it.

    Raises `InputError` if there is none.
    """
    # Imported here because spaCy takes a second to load, and reads never need it.
    from claimledger.extract.proposals.normalised import value_words
    from claimledger.extract.proposals.support import check_support, sentence_around

    @cache
    def predicate(name: str) -> Predicate:
        return logged_predicate(prefix.own, name) or built_in_predicate(name) or Predicate(name)

    def has_value(words: str) -> bool:
        return mentions(words, call.draft.value, zone)

    quote, faults = check_text(given.get("quote"), "quote"), []
    row = {name: it for name, it in given.items() if name not in ("quote", "words")}
    call = read_call(row, zone, predicate)
    for cited, span in _occurrences(prefix, call.source, quote):
        read = list(_read_by_rules(prefix, cited, sentence_around(cited.source.text or "", span)))
        try:
            worded = value_words(call.draft.value, quote, given.get("words"), cited.source, zone)
            check_support(call.draft, cited.source, span, has_value, zone, read, worded)
        except InputError as fault:
            faults.append(fault)
        else:
            draft = replace(_sighted(call.draft, cited.source), span=span, rule=_RULE)
            return cited.source.identify_speaker(draft), cited
    cause = faults[0] if faults else "the quote is not in it; copy whole words exactly"
    raise InputError(f"source {shown(call.source)} does not support the claim: {cause}")


def _occurrences(prefix: Prefix, name: str, quote: str) -> Iterator[tuple[CitedSource, Span]]:
    """Where a source has the quote, newest version first. Any white space matches any other."""
    versions = versions_named(prefix.local, [name], retracted=False)
    if not versions:
        raise nothing_to_quote(prefix, name)
    pattern = re.compile(WORD_EDGE + r"\s+".join(map(re.escape, quote.split())) + WORD_EDGE)
    versions.sort(key=lambda each: (ALWAYS if each.time is None else each.time, each.number))
    for version in reversed(versions):
        source = read_source(prefix, version.number).source
        cited = CitedSource(version.number, source.id, source)
        found = zip(range(_MOST_OCCURRENCES), pattern.finditer(source.text or ""), strict=False)
        yield from ((cited, each.span()) for _, each in found)


def _read_by_rules(prefix: Prefix, cited: CitedSource, sentence: Span) -> Iterator[Draft]:
    """The live claims that extraction has drawn from this sentence.

    Those of the built-in rules under a name that is not reserved are left out, since the caller may
    mean something else by it.
    """
    start, end = sentence
    for claim in live_claims_of(prefix, [cited.number]):
        is_there = claim.span and claim.span[0] < end and start < claim.span[1]
        is_comparable = not is_unreserved_extraction(claim.rule)
        if is_there and is_comparable and claim.rule not in (None, _RULE):
            yield claim


def _sighted(draft: Draft, source: Source) -> Draft:
    """The draft, with its source's time as `seen_at` if it is a stated claim with no dates.

    Otherwise it would hold for ever. A source with no time, or only a year or month, adds nothing.
    """
    is_undated = not (draft.valid_from or draft.valid_to or draft.seen_at)
    if is_undated and draft.modality == "stated" and source.time:
        return replace(draft, seen_at=source.time) if is_within(source.time, None, None) else draft
    return draft
