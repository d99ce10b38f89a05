"""A claim that an agent has drawn from a source, which has to bear it out."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from claimledger.algebra.calls import read_call
from claimledger.algebra.checks import check_text, shown
from claimledger.algebra.claims import Draft, is_within
from claimledger.algebra.quotes import WORD_EDGE
from claimledger.algebra.sources import Source
from claimledger.algebra.support import check_against, check_support, sentence_around
from claimledger.algebra.time import ALWAYS
from claimledger.errors import InputError, NotFoundError
from claimledger.extract import built_in_predicate
from claimledger.ledger.additions import Additions, Cited
from claimledger.ledger.claims import live_claims_of
from claimledger.ledger.prefix import Prefix
from claimledger.ledger.sources import read_source
from claimledger.ledger.store import Store
from claimledger.ledger.versions import versions_named
from claimledger.ledger.writes import Outcome
from claimledger.results import Write

_RULE = "proposed"
_MOST_OCCURRENCES = 20


def propose(store: Store, row: Mapping[str, object], recorded_at: object) -> Write:
    quote = check_text(row["quote"], "quote")
    with store.write(recorded_at) as write:
        additions = Additions(write, built_in_predicate)
        call = read_call(row, write.zone, additions.predicate)

        def has_value(words: str) -> bool:
            with suppress(InputError):
                return bool(read_call({**row, "quote": words}, write.zone, additions.predicate))
            return False

        faults = []
        for cited, span in _occurrences(write.before, call.source, quote):
            try:
                check_support(call.draft, cited.source, span, has_value, write.zone)
                check_against(call.draft, _read_by_rules(write.before, cited, span))
            except InputError as fault:
                faults.append(fault)
                continue
            draft = replace(_sighted(call.draft, cited.source), span=span, rule=_RULE)
            draft = cited.source.identify_speaker(draft)
            numbers, added = additions.add([(draft, cited)]), additions.added
            return Outcome(write.finish(), not added, numbers, added).report()
        cause = faults[0] if faults else "the quote is not in it; copy whole words exactly"
        raise InputError(f"source {shown(call.source)} does not support the claim: {cause}")


def _occurrences(prefix: Prefix, name: str, quote: str) -> Iterator[tuple[Cited, tuple[int, int]]]:
    """Those in the newest version first. A line may break where the quote has a space."""
    versions = [each for each in versions_named(prefix, [name]) if not each.retracted]
    if not versions:
        raise NotFoundError(f"source {shown(name)} has no text to quote; ingest it first")
    pattern = re.compile(WORD_EDGE + r"\s+".join(map(re.escape, quote.split())) + WORD_EDGE)
    versions.sort(key=lambda each: (ALWAYS if each.time is None else each.time, each.number))
    for version in reversed(versions):
        source = read_source(prefix, version.number).source
        cited = Cited(version.number, source.id, source)
        found = zip(range(_MOST_OCCURRENCES), pattern.finditer(source.text or ""), strict=False)
        yield from ((cited, each.span()) for _, each in found)


def _read_by_rules(prefix: Prefix, cited: Cited, span: tuple[int, int]) -> Iterator[Draft]:
    start, end = sentence_around(cited.source.text or "", span)
    for claim in live_claims_of(prefix, [cited.number]):
        is_there = claim.span and claim.span[0] < end and start < claim.span[1]
        if is_there and claim.rule not in (None, _RULE):
            yield claim


def _sighted(draft: Draft, source: Source) -> Draft:
    """A claim with no dates would hold for ever, so it is seen when its source was written."""
    is_undated = not (draft.valid_from or draft.valid_to or draft.seen_at)
    if is_undated and draft.modality == "stated" and source.time:
        return replace(draft, seen_at=source.time) if is_within(source.time, None, None) else draft
    return draft
