"""What a person does about an unread passage or a discrepancy: dismisses it, or makes it claims."""

import re
from collections.abc import Sequence

import msgspec

from claimledger.errors import InputError, NotFoundError
from claimledger.extract import built_in_predicate
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import DismissalBody
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import slots_by
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.ledger.tables.sources import read_source, sources_numbered
from claimledger.ledger.write.additions import Additions, CitedSource
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_text, shown
from claimledger.model.claim_input import WORD_EDGE, read_call
from claimledger.model.claims import Draft, is_within
from claimledger.model.doubts import Doubt, Place, read_doubt
from claimledger.model.predicates import Predicate
from claimledger.results import Discrepancy, ItemDiscrepancy, Note, Unread, Write


def dismiss(store: Store, given: object, reason: object, recorded_at: object) -> Write:
    doubt, why = _doubt_of(given), check_text(reason, "the reason")
    with store.write(recorded_at) as write:
        for place in doubt.places:
            _cited(write.before, place)
        if doubt.predicate and not _is_used(write.before, doubt.predicate):
            raise NotFoundError(f"no claim has the predicate {shown(doubt.predicate)}; copy the id")
        is_new = _log_dismissal(write, doubt, why)
        return Write(write.finish().position, duplicate=not is_new)


def contest(
    store: Store,
    given: object,
    subject: object,
    predicate: object,
    values: object,
    recorded_at: object,
) -> Write:
    doubt = _doubt_of(given)
    if doubt.predicate:
        raise InputError(f"{doubt.id} is an unread passage; `claim` or `propose` what it says")
    if values is None and isinstance(given, Discrepancy | ItemDiscrepancy):
        values = [side.words for side in given.sides]
    if not isinstance(values, Sequence) or isinstance(values, str) or len(values) != 2:
        raise InputError(f"values is {shown(values)}; give two, each in the words of one side")
    with store.write(recorded_at) as write:

        def on_first_use(name: str) -> Predicate | None:
            """Whoever contests under a new name means it to have one value."""
            is_new = not _is_used(write.before, name)
            return built_in_predicate(name) or (Predicate(name, "one") if is_new else None)

        additions = Additions(write, on_first_use)
        sources = [_cited(write.before, place) for place in doubt.places]
        quotes = [_words_at(place, it) for place, it in zip(doubt.places, sources, strict=True)]
        claims, paired = [], _paired(values, quotes)
        for place, source, value in zip(doubt.places, sources, paired, strict=True):
            row = {
                "subject": subject,
                "predicate": predicate,
                "value": value,
                "source": source.source.name,
            }
            draft = read_call(row, write.zone, additions.predicate).draft
            claims.append((_as_said(draft, place, source), source))
        numbers = list(additions.add(claims))
        name = claims[0][0].predicate
        is_new = _log_dismissal(write, doubt, f"made into claims on {name}")
        is_single = additions.predicate(name).cardinality == "one"
        done = Outcome(write.finish(), not (is_new or additions.added), numbers, additions.added)
        advice = f"{name} takes many values, so the two are no conflict until you `define` it"
        notes = () if is_single else (Note(name, advice),)
        return msgspec.structs.replace(done.report(), notes=notes)


def _is_used(prefix: Prefix, predicate: str) -> bool:
    return bool(slots_by(prefix, "predicate", [predicate]))


def _doubt_of(given: object) -> Doubt:
    if isinstance(given, Unread | Discrepancy | ItemDiscrepancy):
        given = given.id
    return read_doubt(given)


def _cited(prefix: Prefix, place: Place) -> CitedSource:
    """The source that has a place in it. Raises `NotFoundError` if there is none."""
    row = sources_numbered(prefix, [place.source]).get(place.source)
    source = read_source(prefix, place.source).source if row else None
    if not (row and source and _has_words_at(source.text or "", place)):
        raise NotFoundError(f"no source has a text at {place}; copy the whole id")
    return CitedSource(row.number, row.id, source)


def _has_words_at(text: str, place: Place) -> bool:
    """Whether a place is within the text, and cuts no word in two."""
    edges = [text[at - 1 : at + 1] for at in (place.start, place.end) if 0 < at < len(text)]
    is_cut = any(edge.isascii() and edge.isalnum() for edge in edges)
    return place.start < place.end <= len(text) and not is_cut


def _words_at(place: Place, cited: CitedSource) -> str:
    return " ".join((cited.source.text or "")[place.start : place.end].split())


def _paired(values: Sequence[object], quotes: list[str]) -> list[str]:
    """The values in the order of the quotes that have them. Raises `InputError` if unclear."""
    one, other = (" ".join(check_text(value, "each value").split()) for value in values)
    orders = [
        order
        for order in ([one, other], [other, one])
        if all(_has(quote, value) for quote, value in zip(quotes, order, strict=True))
    ]
    if len(orders) != 1:
        raise InputError(
            f"{shown(one)} and {shown(other)} do not tell the two sides apart; "
            "give for each the words that only it has"
        )
    return orders[0]


def _has(quote: str, value: str) -> bool:
    return bool(re.search(f"{WORD_EDGE}{re.escape(value)}{WORD_EDGE}", quote, re.IGNORECASE))


def _as_said(draft: Draft, place: Place, cited: CitedSource) -> Draft:
    """A draft with the span of its side, seen when that side was written."""
    time = cited.source.time
    seen_at = time if time and is_within(time, None, None) else None
    return msgspec.structs.replace(draft, span=(place.start, place.end), seen_at=seen_at)


def _log_dismissal(write: Appender, doubt: Doubt, reason: str) -> bool:
    """Log a dismissal, unless there is one already. Returns whether it did."""
    body = DismissalBody(tuple((*place,) for place in doubt.places), doubt.predicate)
    is_new = doubt.id not in dismissed(write.before, body.sources)
    if is_new:
        write.append(body, reason)
    return is_new
