"""The receipts that a window's changes may bear on: those that asked about them, or showed them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read import impact
from claimledger.ledger.read.impact import PastRead
from claimledger.ledger.read.versions import histories_of
from claimledger.ledger.tables import questions
from claimledger.ledger.tables.claims import claims_in_slots
from claimledger.ledger.tables.judgements import all_judgements
from claimledger.ledger.tables.scopes import members_of
from claimledger.ledger.tables.slots import by_predicate
from claimledger.ledger.tables.sources import read_source, sources_numbered
from claimledger.ledger.tables.traces import Trace, of_question
from claimledger.model.claims import CitedClaim
from claimledger.model.names import name_key
from claimledger.model.reserved import is_unreserved_extraction
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.model.values import TEMPORAL_TYPES
from claimledger.retrieve.impact import inference
from claimledger.retrieve.impact.window import Event, Window

_Sought = Iterable[tuple[Trace, Iterable[Event]]]


def suspects(window: Window) -> set[int]:
    """The receipts that were read before some such change, about a time that it can reach."""
    asked: dict[Trace, list[Event]] = defaultdict(list)
    shown: dict[int, list[Event]] = defaultdict(list)
    linked = window.linked({key.subject_key for key in window.touched})
    for key, claims, events in _slots(window, linked):
        widest = _widest(events)
        for claim in claims:
            shown[claim.entry] += widest
        asked[of_question(questions.of_pattern(key.predicate))] += widest
        for name in ("", *linked[key.subject_key]):
            for predicate in ("", key.predicate):
                asked[of_question(questions.of_slot(name, predicate))] += widest
    for trace, found in (*_names(window), *_rules(window), *_sources(window), *_doubts(window)):
        asked[trace] += found
    sought = {trace: _widest(events) for trace, events in asked.items()}
    reads = (
        *((sought[trace], read) for trace, read in impact.reads_traced(window.prefix, sought)),
        *((shown[claim], read) for claim, read in impact.reads_showing(window.prefix, shown)),
    )
    members = cache(partial(members_of, window.prefix))
    return {
        read.receipt for events, read in reads if any(_bears(it, read, members) for it in events)
    }


def _bears(event: Event, read: PastRead, members: Callable[[int], Sequence[int]]) -> bool:
    """Whether an event came after a read, reaches its valid time, and is in what it could see."""
    if read.position >= event.entry or read.valid_at < event.start:
        return False
    if not (event.scope and read.scope):
        return True
    # A scope that is newer than the receipt may have been among its scopes while still empty.
    return event.scope > read.receipt or event.scope in members(read.scope)


def _widest(events: Iterable[Event]) -> list[Event]:
    """The events, but for those that a later one in their scope reaches as far back as."""
    kept, reached = [], dict[int | None, int]()
    for event in sorted(events, key=lambda it: -it.entry):
        if event.start < reached.get(event.scope, FOREVER):
            kept.append(event)
            reached[event.scope] = event.start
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
            new = (
                it._replace(start=starts.get(it.entry, ALWAYS)) for it in window.claims.get(key, ())
            )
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
