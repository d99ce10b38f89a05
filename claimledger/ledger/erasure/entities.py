"""What in a ledger is an entity's: the seeds of its erasure, and of a hold on it."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator

from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.conversations import Conversations, person_of, thread_of
from claimledger.ledger.erasure.names import Match, Names
from claimledger.ledger.erasure.redaction import Passages
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import TrustBody
from claimledger.ledger.log.bodies.records import (
    FRAME,
    ActionBody,
    DismissalBody,
    FeedbackBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry, read_entries, read_entry
from claimledger.ledger.log.passages import is_divisible, spans, with_gaps
from claimledger.ledger.tables.claims import claims_of, slots_by
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.traces import Trace, traced
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.model.formats import FIRST
from claimledger.model.names import name_key
from claimledger.results import Entity

_THEIRS = frozenset([Match.CERTAIN, Match.BY_NAME])


def seeds_to_erase(prefix: Prefix, entity: Entity, *, redact: bool = False) -> Seeds:
    """The entity's conversations, and all that has any of its linked names.

    To `redact` is to take of a document only the passages that concern it.
    """
    traces = Traces(prefix, Names.linked(prefix, entity))
    return _redacting(prefix, traces) if redact else traces.seeds()


def seeds_to_hold(prefix: Prefix, entity: Entity) -> Seeds:
    """As `seeds_to_erase`, under every alias that it has ever had, and without reading the log.

    Otherwise undoing a link would quietly narrow a hold.
    """
    names = Names.ever_linked(prefix, entity)
    spoken = [
        it.number for it in traced(prefix, (Trace("speaker", name_key(k)) for k in names.keys))
    ]
    threads = set(map(thread_of, read_bodies(prefix, spoken).values())) - {None}

    def takes(source: SourceBody) -> bool:
        if names.is_label_of(source) or names.test(source.text or ""):
            return True
        is_shared = thread_of(source) in threads
        return is_shared and (not person_of(source) or names.short_test(source.text or ""))

    return Seeds(test=names.test, takes=takes)


class Traces:
    """The entries that are an entity's, and those that are a namesake's. It reads the whole log.

    `turns` are the sources that it said or was told, `heard` the rest of its threads, and `sources`
    the others that concern it.
    `others` are the claims and judgements that are about it, and `requests` the receipts of
    reads that were about it or for it. Whatever else only has its name in some text is left
    to `names.test`.
    """

    def __init__(self, prefix: Prefix, names: Names) -> None:
        self.names = names
        self.others: set[int] = set()
        self.requests: set[int] = set()
        # The feedback and the dismissals on each source, each with the span that it is about.
        self.remarks: dict[int, list[tuple[int, tuple[int, int]]]] = defaultdict(list)
        self._conversations = Conversations(names)
        self._named: set[int] = set()
        # By source, how those who speak in it, or of whom it gave claims, compare with the entity.
        self._matches: dict[int, set[Match]] = defaultdict(set)
        self._quoting: dict[int, int] = {}
        # The identifiers that come with the name.
        self.ids: set[str] = set()
        self._scopes: dict[int, int | None] = {}
        # The scopes in which someone of the name is the user.
        self._homes: dict[Match | None, set[int | None]] = defaultdict(set)
        for entry in read_entries(prefix):
            self._read(entry)
        shares = self._conversations.shares()
        for batch in batched(sorted(shares.others), 500):
            bodies = read_bodies(prefix, batch).items()
            self._named.update(n for n, it in bodies if names.short_test(it.text or ""))
        namesakes = {n for n, matches in self._matches.items() if Match.NAMESAKE in matches}
        certain = {n for n, matches in self._matches.items() if Match.CERTAIN in matches}
        self.spared = (namesakes | shares.namesakes) - certain - shares.own
        # A scope in which only a namesake is the user is theirs, whatever it has without an id.
        self._foreign = self._homes[Match.NAMESAKE] - {self._scopes[n] for n in certain}
        elsewhere = {n for n, scope in self._scopes.items() if scope in self._foreign}
        self.spared |= elsewhere
        self.turns, self.heard = shares.own - elsewhere, shares.others
        self.sources = (self._named | self._matches.keys()) - self.turns - self.spared
        self._unsure = len((self.sources | self._matches.keys()) - certain - self.spared)
        self.others -= {claim for claim, source in self._quoting.items() if source in self.spared}
        self.others -= elsewhere
        if names.entity.id:
            self._spare(prefix)

    def seeds(self) -> Seeds:
        entries = self.turns | self.sources | self.others
        requests = self.requests - self.spared
        return Seeds(
            entries,
            test=self.names.test,
            spared=self.spared,
            requests=requests,
            notes=tuple(self._notes()),
        )

    def _notes(self) -> Iterator[str]:
        wanted = self.names.entity.id
        if wanted is None and len(self.ids) > 1:
            yield f"{len(self.ids)} identifiers have this name; give one, to spare the others"
        elif wanted and wanted not in self.ids:
            yield "nothing has this name with this identifier; check it"
        if len(homes := self._homes[Match.BY_NAME] - self._foreign) > 1:
            yield f"a user of this name is in {len(homes)} scopes; if they differ, go by scope"
        if wanted and self._unsure:
            yield f"sources that have the name with no identifier count as theirs: {self._unsure}"

    def _read(self, entry: StoredEntry) -> None:
        number, body, scope = entry.header.number, entry.decoded(), entry.header.scope
        if scope or isinstance(body, SourceBody):
            self._scopes[number] = scope
        if isinstance(body, SourceBody):
            self._conversations.add(number, body)
            if scope and body.origin == "user":
                self._homes[self.names.match(body.speaker, body.speaker_id)].add(scope)
            self._compare((body.speaker, body.speaker_id), (body.user, body.user_id))
            if matches := self.names.matches_in(body):
                self._matches[number] |= matches
            if self.names.test(body.text or "") or self.names.is_label_of(body):
                self._named.add(number)
        elif isinstance(body, ClaimBody | JudgementBody):
            matches = self._compare(*_people(body))
            if _is_theirs(matches):
                self.others.add(number)
            if matches and isinstance(body, ClaimBody) and body.span:
                self._matches[body.source] |= matches
                self._quoting[number] = body.source
        elif isinstance(body, ReceiptBody):
            if _is_theirs(self._compare(*_asked_about(entry))):
                self.requests.add(number)
        elif isinstance(body, FeedbackBody) and body.span:
            self.remarks[body.about].append((number, body.span))
        elif isinstance(body, DismissalBody):
            for source, start, end in body.places:
                self.remarks[source].append((number, (start, end)))

    def _compare(self, *people: tuple[str | None, str | None]) -> set[Match]:
        """How these people compare with the entity. This notes the ids of those with its name."""
        found = {person: match for person in people if (match := self.names.match(*person))}
        self.ids.update(identifier for _, identifier in found if identifier)
        return set(found.values())

    def _spare(self, prefix: Prefix) -> None:
        """Add to `spared` the entries that rest on a namesake's, and on none of the entity's."""
        theirs, names = self.turns | self.sources | self.others, set()
        trusts: list[tuple[int, str]] = []
        for entry in read_entries(prefix):
            number, body = entry.header.number, entry.decoded()
            matches = self._compare(*_people(body), *_asked_about(entry))
            bases = bases_of(body)
            if isinstance(body, SourceBody) and number in self.spared:
                names.add(body.name)
            elif number in theirs or Match.CERTAIN in matches or not theirs.isdisjoint(bases):
                theirs.add(number)
                # In a source that they share, each keeps their own claims.
                if isinstance(body, ClaimBody) and matches == {Match.NAMESAKE}:
                    self.spared.add(number)
            elif Match.NAMESAKE in matches or not self.spared.isdisjoint(bases):
                self.spared.add(number)
            elif isinstance(body, TrustBody) and self.names.test(body.name):
                trusts.append((number, body.name))
        self.spared.update(number for number, name in trusts if name in names)


def _is_theirs(matches: Collection[Match]) -> bool:
    return not _THEIRS.isdisjoint(matches)


def _people(body: Body | None) -> list[tuple[str | None, str | None]]:
    """The name and identifier of each entity that a claim or a judgement is about."""
    if isinstance(body, JudgementBody):
        return [(body.one, body.one_id), (body.other, body.other_id)]
    if not isinstance(body, ClaimBody):
        return []
    value = body.value if body.value_type == "entity" else None
    return [(body.subject, body.subject_id), (value, body.value_id)]


def _asked_about(entry: StoredEntry) -> list[tuple[str | None, str | None]]:
    """The name and identifier of a receipt's subject, and of the user whom its read was for."""
    if entry.header.kind != "receipt":
        return []
    request, frame = (json.loads(part.text or "{}") for part in entry.parts[:FRAME])
    # A context that was asked for no user says whom it took.
    people = request.get("subject"), request.get("user") or frame.get("result", {}).get("user")
    return [(it["name"], it.get("id")) if isinstance(it, dict) else (it, None) for it in people]


def bases_of(body: Body | None) -> Collection[int]:
    """The entries that an entry rests on."""
    match body:
        case ClaimBody():
            return [body.source]
        case RetractionBody():
            return body.entries
        case RulingBody():
            return body.claims
        case ReceiptBody():
            return body.claims + body.sources
        case ActionBody():
            return body.receipts
        case FeedbackBody():
            return [body.about]
        case DismissalBody():
            return body.sources
    return ()


def _redacting(prefix: Prefix, traces: Traces) -> Seeds:
    """The entity's seeds, with passages in place of each source that can lose just those."""
    seeds, names = traces.seeds(), traces.names
    entries, going, notes = set(seeds.entries), {}, list(seeds.notes)
    for number in sorted(traces.sources):
        entry = read_entry(prefix, number)
        assert entry
        source = entry.decoded()
        assert isinstance(source, SourceBody)
        if why := _why_whole(entry, source, names):
            notes.append(f"{source.name} goes whole: {why}")
        if why or not source.passages:
            continue
        text, claims = source.text or "", claims_of(prefix, [number])
        passages = Passages([text[start:end] for start, end in spans(source)])
        left = {place for place in range(len(source.passages)) if entry.parts[place].text}
        places = passages.about(names, claims) & left
        is_shared = any(claim.entry in traces.spared for claim in claims)
        rest = with_gaps(text, source, {place + 1 for place in places})
        if places == left or (names.test(rest) and not is_shared):
            continue
        entries.remove(number)
        # The hash of its file would confirm a guess at a passage.
        going[number] = [place + 1 for place in sorted(places)]
        going[number] += [len(entry.parts)] * bool(source.sha256)
        citing = [*((claim.entry, claim.span) for claim in claims), *traces.remarks[number]]
        entries.update(n for n, span in citing if not places.isdisjoint(passages.under(span)))
    unshaken = set(_unshaken(prefix, entries.difference(seeds.entries)))
    return seeds._replace(entries=entries, passages=going, notes=tuple(notes), unshaken=unshaken)


def _unshaken(prefix: Prefix, going: Collection[int]) -> Iterator[int]:
    """The claims which those that are `going` only repeated, where none ever said otherwise.

    "Ben Ito, the CEO, thanked her" goes, and must not cast doubt on who the CEO is.
    """
    for batch in batched(sorted(slots_by(prefix, "number", going)), 500):
        for timeline in timelines_of(read_slots(prefix, batch).values()):
            claims = timeline.claims
            said = {(it.value, it.negated, it.modality, it.valid_to) for it in claims}
            is_plain = not (timeline.outsiders or any(it.in_snapshot for it in claims))
            if len(said) == 1 and is_plain:
                yield from (claim.entry for claim in claims)


def _why_whole(entry: StoredEntry, source: SourceBody, names: Names) -> str | None:
    """Why a source cannot lose single passages. None if it can, or if that is plain to see."""
    if not is_divisible(source):
        return None
    if entry.header.version == FIRST:
        return "it was logged in format 1, which commits to a text in one piece"
    if names.is_label_of(source):
        return "its name, title, speaker or another of its details has the name"
    return None
