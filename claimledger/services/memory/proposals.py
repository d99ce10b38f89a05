"""Logs a claim that an agent proposes, once its quote from a source is found to support it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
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
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import WORD_EDGE, read_call
from claimledger.model.claims import Draft, is_within
from claimledger.model.predicates import Predicate
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.sources import Source
from claimledger.model.time import ALWAYS
from claimledger.results import Write

_RULE = "proposed"
_MOST_OCCURRENCES = 20


def propose(store: Store, row: Mapping[str, object], recorded_at: object) -> Write:
    zone = store.ledger.zone
    # Checked before the writer lock is taken, as that loads spaCy.
    with store.reading() as prefix:
        position, (cited, span) = prefix.position, _supporting(prefix, row, zone)
    with store.write(recorded_at) as write:
        if write.before.position != position:  # the source may have been withdrawn meanwhile
            cited, span = _supporting(write.before, row, zone)
        additions = Additions(write, built_in_predicate)
        call = read_call(row, zone, additions.predicate)
        draft = replace(_sighted(call.draft, cited.source), span=span, rule=_RULE)
        draft = cited.source.identify_speaker(draft)
        numbers, added = additions.add([(draft, cited)]), additions.added
        return Outcome(write.finish(), not added, numbers, added).report()


def _supporting(
    prefix: Prefix, row: Mapping[str, object], zone: tzinfo
) -> tuple[CitedSource, Span]:
    """The source and span of the first occurrence of the quote that supports the claim.

    Raises `InputError` if there is none.
    """
    # Imported here because spaCy takes a second to load, and reads never need it.
    from claimledger.extract.proposals.support import check_support, sentence_around

    @cache
    def predicate(name: str) -> Predicate:
        return logged_predicate(prefix, name) or built_in_predicate(name) or Predicate(name)

    def has_value(words: str) -> bool:
        with suppress(InputError):
            return bool(read_call({**row, "quote": words}, zone, predicate))
        return False

    quote, faults = check_text(row["quote"], "quote"), []
    call = read_call(row, zone, predicate)
    for cited, span in _occurrences(prefix, call.source, quote):
        read = list(_read_by_rules(prefix, cited, sentence_around(cited.source.text or "", span)))
        try:
            check_support(call.draft, cited.source, span, has_value, zone, read)
        except InputError as fault:
            faults.append(fault)
        else:
            return cited, span
    cause = faults[0] if faults else "the quote is not in it; copy whole words exactly"
    raise InputError(f"source {shown(call.source)} does not support the claim: {cause}")


def _occurrences(prefix: Prefix, name: str, quote: str) -> Iterator[tuple[CitedSource, Span]]:
    """Where a source has the quote, newest version first. Any white space matches any other."""
    versions = [each for each in versions_named(prefix, [name]) if not each.retracted]
    if not versions:
        raise NotFoundError(f"source {shown(name)} has no text to quote; ingest it first")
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
