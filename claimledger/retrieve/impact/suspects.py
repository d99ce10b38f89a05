"""The receipts that a window's changes may bear on: those that asked about them, or showed them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read import impact
from claimledger.ledger.read.impact import PastRead
from claimledger.ledger.read.versions import histories_of
from claimledger.ledger.tables import questions
from claimledger.ledger.tables.claims import claims_in_slots
from claimledger.ledger.tables.judgements import all_judgements
from claimledger.ledger.tables.slots import by_predicate
from claimledger.ledger.tables.sources import read_source, sources_numbered
from claimledger.ledger.tables.traces import Trace, of_question
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.time import ALWAYS
from claimledger.model.values import TEMPORAL_TYPES
from claimledger.retrieve.impact import inference
from claimledger.retrieve.impact.window import Event, Window

_Sought = Iterable[tuple[Trace, Iterable[Event]]]


def suspects(window: Window) -> set[int]:
    """The receipts that were read before some such change, about a time that it can reach."""
    asked: dict[Trace, list[Event]] = defaultdict(list)
    shown: dict[int, list[Event]] = {}
    linked = window.linked({key.subject_key for key in window.touched})
    for key, claims, events in _slots(window, linked):
        shown |= dict.fromkeys((claim.entry for claim in claims), _widest(events))
        for name in ("", *linked[key.subject_key]):
            for predicate in ("", key.predicate):
                asked[of_question(questions.of_slot(name, predicate))] += events
    for trace, found in (*_names(window), *_rules(window), *_sources(window), *_doubts(window)):
        asked[trace] += found
    sought = {trace: _widest(events) for trace, events in asked.items()}
    return {
        *(
            read.receipt
            for it, read in impact.reads_traced(window.prefix, sought)
            if _bears(sought[it], read)
        ),
        *(
            read.receipt
            for it, read in impact.reads_showing(window.prefix, shown)
            if _bears(shown[it], read)
        ),
    }


def _bears(events: Iterable[Event], read: PastRead) -> bool:
    return any(read.position < it.entry and it.start <= read.valid_at for it in events)


def _widest(events: Iterable[Event]) -> list[Event]:
    """The events, without those that a later one reaches at least as far back as."""
    kept: list[Event] = []
    for event in sorted(events, reverse=True):
        if not kept or event.start < kept[-1].start:
            kept.append(event)
    return kept


def _slots(
    window: Window, linked: Mapping[str, set[str]]
) -> Iterator[tuple[SlotKey, list[CitedClaim], list[Event]]]:
    """Each slot that was touched, with its claims under all its names, and what happened to it."""

    @cache
    def is_timeless(predicate: str) -> bool:
        return any(each.timeless for each in window.definitions_of(predicate))

    for predicate, names in by_predicate(window.touched):
        by_name = defaultdict(list)
        for claim in claims_in_slots(
            window.prefix, predicate, set().union(*map(linked.__getitem__, names))
        ):
            by_name[SlotKey.of(claim).subject_key].append(claim)
        for key in (SlotKey(name, predicate) for name in names):
            claims = [claim for name in linked[key.subject_key] for claim in by_name[name]]
            is_dated = not is_timeless(predicate) and _goes_by_dates(claims)
            starts = {claim.entry: _start(claim) for claim in claims if is_dated}
            new = (Event(it, starts.get(it, ALWAYS)) for it in window.claims.get(key, ()))
            yield key, claims, [*new, *window.slots.get(key, ())]


def _goes_by_dates(claims: Sequence[CitedClaim]) -> bool:
    """Whether no claim of this slot can change what held before its own dates.

    One with only an end reaches back as far as the others let it. And a slot with two cohorts, or
    with a duration among other types, is read otherwise at all times.
    """
    kinds = {(is_unreserved_extraction(it.rule), it.value.type in TEMPORAL_TYPES) for it in claims}
    return len(kinds) == 1 and not any(it.valid_to and _start(it) == ALWAYS for it in claims)


def _start(claim: CitedClaim) -> int:
    return min((it.earliest for it in (claim.valid_from, claim.seen_at) if it), default=ALWAYS)


def _names(window: Window) -> _Sought:
    for name, events in window.names.items():
        for question in (questions.of_nobody(name), questions.of_slot(name), questions.of_slot()):
            yield of_question(question), events


def _rules(window: Window) -> _Sought:
    if entry := inference.last_change_of_rules(window):
        for question in (questions.of_inference(), questions.of_slot()):
            yield of_question(question), [Event(entry)]
    if impact.is_traced(window.prefix, of_question(questions.of_inference())):
        for name, entry in inference.reached(window).items():
            yield of_question(questions.of_inference(name)), [Event(entry)]


def _sources(window: Window) -> _Sought:
    """Whatever cited a source that was withdrawn, or another version of one that came or went."""
    yield from ((Trace("id", row.id), [event]) for row, event in window.withdrawn.items())
    events = {row.number: found for row, found in window.sources.items()}
    for history in histories_of(window.prefix, {it.number: it.name for it in window.sources}):
        found = [event for version in history for event in events.get(version.number, ())]
        yield of_question(questions.of_procedure(history[0].name)), found
        others = [version.number for version in history] if len(history) > 1 else []
        for row in sources_numbered(window.prefix, others).values():
            yield Trace("id", row.id), found


def _doubts(window: Window) -> _Sought:
    """The strict requirements on any name that a text which came or went may speak of."""
    prefix = window.prefix
    if not (window.sources and impact.is_traced(prefix, of_question(questions.of_doubts()))):
        return
    judged = {name_key(it.name, prefix.version) for j in all_judgements(prefix) for it in j.names}
    aliases: dict[str, set[str]] = defaultdict(set)
    for name, linked in window.linked(judged).items():
        for word in questions.words_of(name)[:1]:
            aliases[word].update(it for other in linked for it in questions.words_of(other)[:1])
    for row, events in window.sources.items():
        source = read_source(prefix, row.number).source
        said = " ".join(
            filter(None, (source.speaker, source.about, source.user, source.title, source.text))
        )
        words = {word for each in set(said.split()) for word in questions.words_of(each)}
        for word in words.union(*(aliases.get(word, ()) for word in words)):
            yield of_question(questions.of_doubts(word)), events
