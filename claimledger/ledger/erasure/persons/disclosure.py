"""What is held on a person: what erasing them would take, but for what is other people's."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec.structs import replace

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.originals import has_name_in_bytes
from claimledger.ledger.erasure.persons.conversations import thread_of
from claimledger.ledger.erasure.persons.entities import Traces, bases_of
from claimledger.ledger.erasure.persons.names import Names
from claimledger.ledger.erasure.persons.redaction import Passages, cite
from claimledger.ledger.erasure.pieces import Logged, has_name
from claimledger.ledger.erasure.retention import Classes
from claimledger.ledger.log import kinds
from claimledger.ledger.log.bodies import Body, topic_of
from claimledger.ledger.log.bodies.definitions import (
    ActorBody,
    PackBody,
    PredicateBody,
    TrustBody,
)
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry, read_entries
from claimledger.ledger.log.originals import originals_among
from claimledger.ledger.log.passages import GAP, cut, spans
from claimledger.ledger.log.stamps import ERASED, retractions
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.tables.claims import claims_of, slots_by
from claimledger.ledger.tables.scopes import members_of, numbers_of, scopes_of
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.model.time import format_instant
from claimledger.results import Entity, FrozenMap, Judgement, ViewedClaim
from claimledger.results.disclosure import DisclosedRecord, DisclosedSource, Disclosure
from claimledger.results.wording import judged

_Span = tuple[int, int]
# The field of a disclosure that lists each kind of entry. The rest are its `others`.
_LISTS = {
    "ruling": "rulings",
    "judgement": "links",
    "feedback": "feedback",
    "receipt": "receipts",
    "action": "actions",
    "hold": "holds",
}


class _Extent(NamedTuple):
    """What of a ledger is one person's.

    `owns` says that an entry is theirs, and `mentions` that it has their name. `excerpts` has the
    spans that concern them in each source that is not theirs, and `claims` the claims from those.
    The sources in `withheld` are other people's, and so is whatever it `hides`. An entry
    that is `joint` is about what is theirs and someone else's at once.
    """

    owns: Callable[[StoredEntry], bool]
    mentions: Callable[[StoredEntry], bool] = lambda _: False
    excerpts: Mapping[int, list[_Span]] = MappingProxyType({})
    claims: Collection[int] = ()
    withheld: Collection[int] = ()
    notes: tuple[str, ...] = ()
    hides: Callable[[StoredEntry], bool] = lambda _: False
    joint: Callable[[StoredEntry], bool] = lambda _: False
    holders: int = 1


def of_entity(reader: Reader, entity: Entity) -> Disclosure:
    found = _Gathering(reader.prefix, _entity_extent(reader.prefix, entity)).disclosure(reader)
    return replace(found, entity=entity.name, entity_id=entity.id)


def of_scope(whole: Prefix, within: Reader, scope: str) -> Disclosure:
    """What a scope holds. Its claims have the states that they have `within` it.

    Any other state would hint at a rival that the scope may not see.
    """
    number = numbers_of(whole, [scope]).get(scope)
    members = cache(partial(members_of, whole))
    is_theirs = cache(lambda actor: scopes_of(whole, [actor]).get(actor) == number)

    def owns(entry: StoredEntry) -> bool:
        own, kind = entry.header.scope, entry.header.kind
        if kind == "hold" and isinstance(hold := entry.decoded(), HoldBody):
            return hold.scope == scope
        if not own or members(own)[0] != number:
            return False
        # A joint scope also has what the unrestricted ledger decided about several scopes.
        return own == number or is_theirs(entry.header.actor)

    def joint(entry: StoredEntry) -> bool:
        own = entry.header.scope
        is_read = entry.header.kind in ("receipt", "action", "definition")
        return own is not None and not is_read and not owns(entry) and number in members(own)

    def hides(entry: StoredEntry) -> bool:
        return bool(entry.header.scope) and not owns(entry)

    extent = _Extent(owns, hides=hides, joint=joint)
    return replace(_Gathering(whole, extent).disclosure(within), scope=scope)


def _entity_extent(prefix: Prefix, entity: Entity) -> _Extent:
    names = Names.linked(prefix, entity)
    traces = Traces(prefix, names)
    if entity.id is None and len(traces.ids) > 1:
        raise InputError(
            f"{len(traces.ids)} identifiers have the name {entity.name}, and a disclosure is of "
            "one person; give an Entity with its id (--id)"
        )
    own, withheld = traces.turns | traces.others | traces.requests, set()
    excerpts, claims = {}, set()
    for batch in batched(sorted(traces.sources), 100):
        for number, source in read_bodies(prefix, batch).items():
            is_turn = thread_of(source) or (source.speaker and source.origin == "user")
            if names.matches_in(source) or source.text is None:
                own.add(number)
            elif is_turn and number not in traces.heard:
                withheld.add(number)
            elif names.is_label_of(source) and not is_turn:
                own.add(number)
            else:
                excerpts[number], cited = _excerpts(prefix, number, source, names)
                claims |= cited - traces.spared
                own.update(_within(excerpts[number], traces.remarks[number]))

    def mentions(entry: StoredEntry) -> bool:
        if entry.header.number in traces.spared:
            return False
        logged = Logged(entry)
        return any(has_name(logged, ordinal, names.test) for ordinal in (0, *logged.ordinals))

    def owns(entry: StoredEntry) -> bool:
        return entry.header.number in own

    notes = tuple(traces.notes())
    if unread := _naming_only_in_bytes(prefix, traces):
        notes += (f"these originals have the name outside the text that was read: {unread}",)
    return _Extent(owns, mentions, excerpts, claims, withheld, notes, holders=traces.holders)


def _naming_only_in_bytes(prefix: Prefix, traces: Traces) -> str:
    """The names of the kept files that have the entity's name, though none of their sources do."""
    known = traces.turns | traces.sources | traces.spared
    return ", ".join(
        body.name
        for number, body in originals_among(prefix, kinds.numbers_of(prefix, ["original"])).items()
        if known.isdisjoint(body.sources)
        and has_name_in_bytes(prefix, number, body, traces.names.test)
    )


def _within(excerpts: list[_Span], remarks: list[tuple[int, _Span]]) -> set[int]:
    """The feedback and dismissals, of those with these spans, that are only on the excerpts."""
    beyond = {
        number
        for number, (start, end) in remarks
        if sum(max(min(end, b) - max(start, a), 0) for a, b in excerpts) < end - start
    }
    return {number for number, _ in remarks} - beyond


def _excerpts(
    prefix: Prefix, number: int, source: SourceBody, names: Names
) -> tuple[list[_Span], set[int]]:
    """The spans of a source that concern the entity, and the claims that quote only those."""
    text, claims = source.text or "", claims_of(prefix, [number])
    # A text that was logged in one piece cannot be erased in part, but it can be shown so.
    passages = Passages([text[a:b] for a, b in spans(source)] if source.passages else cut(text))
    places = {n for n in passages.about(names, claims) if passages.texts[n].strip() != GAP}
    cited = {it.entry for it in claims if it.span and places.issuperset(passages.under(it.span))}
    return [passages.span(place) for place in sorted(places)], cited


class _Gathering:
    """Reads the whole log, and gathers what lies in an extent or rests on something that does."""

    def __init__(self, prefix: Prefix, extent: _Extent) -> None:
        self._prefix, self._extent = prefix, extent
        self._classes = Classes(prefix)
        self._actors: dict[int, str] = {}
        self._sources: list[DisclosedSource] = []
        self._claims: set[int] = set()
        self._records: dict[str, list[DisclosedRecord]] = defaultdict(list)
        self._withheld = set(extent.withheld)
        # The entries that are theirs outright: whatever rests on one concerns them.
        self._own: set[int] = set()
        self._retracted: dict[int, int] = {}
        holds = []
        for entry in read_entries(prefix, with_files=False):
            body = entry.decoded()
            if isinstance(body, ActorBody):
                self._actors[entry.header.number] = body.name
            if isinstance(body, HoldBody):
                holds.append((entry, body))  # it also covers what is written after it
            elif body is not None:
                self._read(entry, body)
        labels = {label for it in self._sources for label in _labels(it)}
        for entry, hold in holds:
            is_general = hold == HoldBody() and bool(self._claims)
            if (
                is_general
                or (hold.entity is None and (hold.scope, hold.source) in labels)
                or extent.owns(entry)
                or extent.mentions(entry)
            ):
                self._add_record(entry, hold, (), is_own=True)

    def disclosure(self, reader: Reader) -> Disclosure:
        withdrawn = retractions(self._prefix, self._retracted.values())

        def marked(items: list[Any]) -> tuple[Any, ...]:
            return tuple(
                replace(it, retraction=withdrawn.get(self._retracted.get(it.entry))) for it in items
            )

        return Disclosure(
            entity=None,
            entity_id=None,
            scope=None,
            sources=marked(self._sources),
            claims=tuple(sorted(_viewed(reader, self._claims), key=lambda claim: claim.entry)),
            **{name: marked(self._records[name]) for name in (*_LISTS.values(), "others")},
            holders=max(self._extent.holders, 1),
            withheld=tuple(sorted(self._withheld)),
            notes=self._extent.notes,
            known_at=format_instant(reader.viewpoint.known_at),
            position=self._prefix.position,
        )

    def _read(self, entry: StoredEntry, body: Body) -> None:
        number, extent = entry.header.number, self._extent
        is_own, bases = extent.owns(entry), bases_of(body)
        about = tuple(base for base in bases if base in self._own)
        if isinstance(body, RetractionBody):
            self._retracted |= dict.fromkeys(bases, number)
        if isinstance(body, SourceBody):
            self._own.update([number] * is_own)
            if body.text and (is_own or extent.excerpts.get(number)):
                self._add_source(entry, body, is_own=is_own)
        elif not self._withheld.isdisjoint(bases) and not isinstance(body, ReceiptBody):
            if is_own or isinstance(body, ClaimBody) or extent.mentions(entry):
                self._withheld.add(number)
        elif isinstance(body, ClaimBody):
            if is_own or about or number in extent.claims or extent.mentions(entry):
                self._own.add(number)
                self._claims.add(number)
        elif (about and extent.hides(entry)) or extent.joint(entry):
            self._withheld.add(number)
        elif is_own or extent.mentions(entry):
            self._add_record(entry, body, about, is_own=is_own)
        elif about:
            # What it says may be of the other entries that it rests on, and erasure leaves that.
            is_mixed = isinstance(body, ActionBody | RulingBody | NoteBody) and len(about) < len(
                bases
            )
            self._withheld.update([number] * is_mixed)
            self._add_record(entry, body, about, is_own=False, has_text=not is_mixed)

    def _add_source(self, entry: StoredEntry, body: SourceBody, *, is_own: bool) -> None:
        number, source = entry.header.number, body.source()
        shown = [(0, len(body.text or ""))] if is_own else self._extent.excerpts[number]
        terms = self._classes.of_source(body)
        self._sources.append(
            DisclosedSource(
                entry=number,
                name=body.name,
                scope=body.scope,
                is_whole=is_own,
                passages=tuple(cite(body, shown)),
                time=source.time.text if source.time else None,
                title=body.title,
                speaker=body.speaker,
                thread=body.thread,
                origin=body.origin,
                tags=FrozenMap(body.tags if is_own else ()),
                actor=self._actors.get(entry.header.actor, ERASED),
                recorded_at=format_instant(entry.header.recorded_at),
                retraction=None,
                retention=terms.name if terms else body.retention,
                at_least=terms.at_least if terms else None,
                at_most=terms.at_most if terms else None,
            )
        )

    def _add_record(
        self,
        entry: StoredEntry,
        body: Body,
        about: tuple[int, ...],
        *,
        is_own: bool,
        has_text: bool = True,
    ) -> None:
        header, first = entry.header, entry.parts[0].text if entry.parts else None
        is_receipt = isinstance(body, ReceiptBody)
        # A retraction of something of theirs is shown with that.
        if not (what := _described(body)) or (isinstance(body, RetractionBody) and about):
            return
        # Someone else's read only showed them. What it asked, and what followed, is not theirs.
        is_shown = has_text and (is_own or not is_receipt)
        self._own.update([header.number] * is_shown)
        outcome = body.outcome if is_own and isinstance(body, ReceiptBody) else None
        asked = json.loads(first) if is_receipt and is_own and first else None
        self._records[_LISTS.get(header.kind, "others")].append(
            DisclosedRecord(
                entry=header.number,
                what=f"{what}: {outcome}" if outcome else what,
                about=about,
                text=first if is_shown and not is_receipt else None,
                arguments=None if asked is None else FrozenMap(asked.items()),
                reference=getattr(body, "reference", None) if is_shown else None,
                actor=self._actors.get(header.actor, ERASED),
                recorded_at=format_instant(header.recorded_at),
                retraction=None,
            )
        )


def _labels(source: DisclosedSource) -> set[tuple[str | None, str | None]]:
    """The scope and the source that a hold may name, to cover this one."""
    scope, source_id = source.scope, source.passages[0].source_id
    return {(scope, source.name), (scope, source_id), (None, source_id), (scope, None)}


def _viewed(reader: Reader, numbers: Collection[int]) -> Iterator[ViewedClaim]:
    """The claims at these entries, each with its state."""
    waiting = set(numbers)
    for batch in batched(sorted(slots_by(reader.prefix, "number", numbers)), 500):
        for timeline in timelines_of(read_slots(reader.prefix, batch).values()):
            reading = reader.reading(timeline)
            for claim in timeline.claims:
                if claim.entry in waiting:
                    waiting.remove(claim.entry)
                    yield reading.viewed(claim)


def _described(body: Body) -> str | None:
    """What an entry records, in words. None for one that says nothing of anyone."""
    match body:
        case RulingBody() if body.approves:
            return f"an approval of ruling {body.approves}"
        case RulingBody():
            winners = ", ".join(f"#{entry}" for entry in body.winners)
            return f"a ruling for {winners or 'no side'}"
        case JudgementBody():
            return judged(Judgement(0, body.verdict, body.names(), "", "", ""))
        case FeedbackBody():
            return {True: "helpful", False: "not helpful", None: "a comment"}[body.helpful]
        case ReceiptBody():
            return body.operation
        case ActionBody():
            return "an action"
        case HoldBody():
            return f"a hold on {body.source or body.entity or body.scope or 'everything'}"
        case DismissalBody():
            return "a doubt dismissed"
        case NoteBody():
            return f"a note, assigning it to {body.assignee}" if body.assignee else "a note"
        case OriginalBody():
            return f"the original file {body.name}"
        case RetractionBody():
            return "a retraction"
        case TrustBody():
            return f"trust of {body.trust} in {body.name}"
        case ActorBody():
            return f"the actor {body.name}"
        case PackBody() | PredicateBody() if not getattr(body, "implied", False):
            return f"the {topic_of(type(body))} {body.name}"
    return None
