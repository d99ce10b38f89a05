"""What in a ledger is an entity's: the seeds of its erasure, and of a hold on it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.persons.acts import Acts, asked_about
from claimledger.ledger.erasure.persons.conversations import (
    Conversations,
    Thread,
    person_of,
    thread_of,
)
from claimledger.ledger.erasure.persons.introductions import introductions_in, introductions_of
from claimledger.ledger.erasure.persons.mentions import word_mentions
from claimledger.ledger.erasure.persons.names import Match, Names, Person
from claimledger.ledger.erasure.persons.redaction import Passages
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import TrustBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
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
from claimledger.ledger.tables.scopes import names_in, numbers_of
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.traces import Trace, traced, traced_in
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.model.formats import FIRST
from claimledger.model.names import name_key
from claimledger.model.time import ALWAYS
from claimledger.results import Entity

_THEIRS = frozenset([Match.CERTAIN, Match.BY_NAME])


class _Holder(NamedTuple):
    """What tells apart those who have one name: an id, or else a scope, or a handle or thread."""

    scope: str | None
    handle: str | None
    id: str | None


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
    gives_name = cache(partial(_gives_name, prefix, names))

    def takes(source: SourceBody) -> bool:
        thread, text = thread_of(source), source.text or ""
        if names.is_label_of(source) or names.test(text):
            return True
        if thread in threads and (not person_of(source) or names.short_test(text)):
            return True
        return thread is not None and gives_name(thread)

    return Seeds(test=names.test, takes=takes)


def _gives_name(prefix: Prefix, names: Names, thread: Thread) -> bool:
    """Whether a speaker in a thread has ever given the entity's name as their own."""
    scope, name = thread
    audiences = list(numbers_of(prefix, [scope]).values()) if scope else [0]
    turns = [it.number for it in traced_in(prefix, Trace("thread", name), audiences)]
    handles = filter(None, map(person_of, read_bodies(prefix, turns).values()))
    made = introductions_in(claims_of(prefix, turns)) + introductions_of(prefix, handles)
    return any(names.match(it.name) for it in made)


class Traces:
    """The entries that are an entity's, and those that are a namesake's. It reads the whole log.

    `turns` are the sources that it said or was told, `heard` the rest of its threads, and `sources`
    the others that concern it.
    `others` are the claims and judgements that are about it, and the feedback that it gave.
    `requests` are the receipts of reads that were about it or for it, and the acts whose words are
    its own: see `OwnActs`. Whatever else only has its name in some text is left to
    `names.test`. `holders` is how many people the name may stand for.
    """

    def __init__(self, prefix: Prefix, names: Names) -> None:
        self.names = names
        self.others: set[int] = set()
        # The feedback and the dismissals on each source, each with the span that it is about.
        self.remarks: dict[int, list[tuple[int, tuple[int, int]]]] = defaultdict(list)
        self._conversations = Conversations(names)
        self._named: set[int] = set()
        # By source, how those who speak in it, or of whom it gave claims, compare with the entity.
        self._matches: dict[int, set[Match]] = defaultdict(set)
        self._quoting: dict[int, int] = {}
        # The source of each claim, and the sources that are turns.
        self._claimed: dict[int, int] = {}
        self._spoken: set[int] = set()
        # The identifiers that come with the name.
        self.ids: set[str] = set()
        self._scopes: dict[int, int | None] = {}
        # The scopes in which someone of the name is the user.
        self._homes: dict[Match | None, set[int | None]] = defaultdict(set)
        self._home_of = cache(lambda scope: next(iter(names_in(prefix, scope)), None))
        self._holders: dict[int, _Holder] = {}
        self._acts = Acts(names)
        self._as_word, self._worded = word_mentions(names.keys), set[int]()
        for entry in read_entries(prefix, with_files=False):
            self._read(entry)
        shares = self._shares = self._conversations.shares()
        for batch in batched(sorted(shares.others), 500):
            bodies = read_bodies(prefix, batch).items()
            self._named.update(n for n, it in bodies if names.short_test(it.text or ""))
        namesakes = {n for n, matches in self._matches.items() if Match.NAMESAKE in matches}
        certain = {n for n, matches in self._matches.items() if Match.CERTAIN in matches}
        self.spared = (namesakes | shares.namesakes) - certain - shares.own
        # A scope in which only a namesake is the user is theirs, whatever it has without an id.
        foreign = self._homes[Match.NAMESAKE] - {self._scopes[n] for n in certain}
        elsewhere = {n for n, scope in self._scopes.items() if scope in foreign}
        self.spared |= elsewhere
        self.turns, self.heard = shares.own - elsewhere, shares.others
        self.sources = (self._named | self._matches.keys()) - self.turns - self.spared
        self._unsure = len((self.sources | self._matches.keys()) - certain - self.spared)
        self.others -= {claim for claim, source in self._quoting.items() if source in self.spared}
        self.others -= elsewhere
        if names.entity.id:
            self._spare(prefix)
        said = {claim for claim, source in self._claimed.items() if source in self.turns}
        acts = self._acts.own(shares, self.turns | self.others | said, self.spared)
        self.requests, self._mixed = acts.texts, acts.mixed
        self.others |= acts.feedback
        self.holders = self._count_holders()

    def seeds(self) -> Seeds:
        return Seeds(
            self.turns | self.sources | self.others,
            test=self.names.test,
            spared=self.spared,
            requests=self.requests,
            notes=(*self.notes(), *self._notes_on_what_stays()),
            reasons=self._acts.reasons,
        )

    def _count_holders(self) -> int:
        found = [it for number, it in self._holders.items() if number not in self.spared]
        found += [_Holder(scope, thread, None) for scope, thread in self._shares.introduced]
        ids = {it.scope: it.id for it in found if it.scope and it.id}
        return len(
            {it.id or ids.get(it.scope or "") or it.scope or (None, it.handle) for it in found}
        )

    def _notes_on_what_stays(self) -> Iterator[str]:
        if listed := ", ".join(map(str, sorted(self._mixed))):
            yield f"actions and reasons that are about someone else too may stay; read: {listed}"
        if worded := self._worded - self.turns - self.sources - self.spared:
            yield f"sources that seem to have the name only as a word stay: {len(worded)}"

    def notes(self) -> Iterator[str]:
        """What to check of who was taken to be the entity."""
        wanted = self.names.entity.id
        if wanted is None and len(self.ids) > 1:
            yield f"{len(self.ids)} identifiers have this name; give one, to spare the others"
        elif wanted and wanted not in self.ids:
            yield "nothing has this name with this identifier; check it"
        if self.holders > 1 and (wanted or len(self.ids) < 2):
            yield (
                f"the name is in {self.holders} scopes or conversations that may be different "
                "people's; if they are, go by scope or by user"
            )
        if handles := ", ".join(sorted({key for key, _ in self.names.handles})):
            yield f"these gave the name as their own, and count as the same person: {handles}"
        if threads := ", ".join(sorted({name for _, name in self._shares.introduced})):
            yield f"a speaker gave the name in these threads, which count as theirs: {threads}"
        if wanted and self._unsure:
            yield f"sources that have the name with no identifier count as theirs: {self._unsure}"

    def _read(self, entry: StoredEntry) -> None:
        number, body, scope = entry.header.number, entry.decoded(), entry.header.scope
        if scope or isinstance(body, SourceBody):
            self._scopes[number] = scope
        self._acts.add(entry, body)
        match body:
            case SourceBody():
                self._read_source(number, body, scope)
            case ClaimBody():
                self._read_claim(number, body, scope)
            case JudgementBody() if _is_theirs(self._compare(scope, *_people(body))):
                self.others.add(number)
            case ReceiptBody():
                is_theirs = _is_theirs(self._compare(scope, *asked_about(entry)))
                self._acts.add_read(entry, body, self._home_of(scope), is_theirs=is_theirs)
            case FeedbackBody() if body.span:
                self.remarks[body.about].append((number, body.span))
            case DismissalBody():
                for source, start, end in body.places:
                    self.remarks[source].append((number, (start, end)))

    def _read_source(self, number: int, source: SourceBody, scope: int | None) -> None:
        names, speaker = self.names, (source.speaker, source.speaker_id)
        self._conversations.add(number, source)
        match = names.match(*speaker, source.scope)
        if scope and source.origin == "user":
            self._homes[match].add(scope)
        if match in _THEIRS and source.speaker:
            is_handle = names.is_handle(source.speaker, source.speaker_id, source.scope)
            handle = name_key(source.speaker) if is_handle else None
            self._holders[number] = _Holder(source.scope, handle, source.speaker_id)
        if thread_of(source):
            self._spoken.add(number)
        self._compare(scope, speaker, (source.user, source.user_id))
        if matches := names.matches_in(source):
            self._matches[number] |= matches
        if names.test(source.text or "") or names.is_label_of(source):
            self._named.add(number)
        elif self._as_word(source.text or ""):
            self._worded.add(number)

    def _read_claim(self, number: int, claim: ClaimBody, scope: int | None) -> None:
        subject, home = (claim.subject, claim.subject_id), self._home_of(scope)
        self._claimed[number] = claim.source
        matches = self._compare(scope, *_people(claim))
        if _is_theirs(matches):
            self.others.add(number)
        # What anyone says of them in a conversation is not said of another holder of the name.
        if claim.source not in self._spoken and self.names.match(*subject, home) in _THEIRS:
            handle = name_key(claim.subject) if self.names.is_handle(*subject, home) else None
            if home or handle:
                self._holders[number] = _Holder(home, handle, claim.subject_id)
        if matches and claim.span:
            self._matches[claim.source] |= matches
            self._quoting[number] = claim.source

    def _compare(self, scope: int | None, *people: Person) -> set[Match]:
        """How these people compare with the entity. This notes the ids of those with its name."""
        home = self._home_of(scope)
        found = {person: match for person in people if (match := self.names.match(*person, home))}
        self.ids.update(identifier for _, identifier in found if identifier)
        return set(found.values())

    def _spare(self, prefix: Prefix) -> None:
        """Add to `spared` the entries that rest on a namesake's, and on none of the entity's."""
        theirs, names = self.turns | self.sources | self.others, set()
        trusts: list[tuple[int, str]] = []
        for entry in read_entries(prefix, with_files=False):
            number, body = entry.header.number, entry.decoded()
            matches = self._compare(entry.header.scope, *_people(body), *asked_about(entry))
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


def _people(body: Body | None) -> list[Person]:
    """The name and identifier of each entity that a claim or a judgement is about."""
    if isinstance(body, JudgementBody):
        return [(body.one, body.one_id), (body.other, body.other_id)]
    if not isinstance(body, ClaimBody):
        return []
    value = body.value if body.value_type == "entity" else None
    return [(body.subject, body.subject_id), (value, body.value_id)]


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
        case DismissalBody() | OriginalBody():
            return body.sources
        case NoteBody():
            return body.about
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
        if why or len(source.passages) < 2 or not is_divisible(source):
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
    unshaken = dict(_unshaken(prefix, entries.difference(seeds.entries), entries))
    return seeds._replace(entries=entries, passages=going, notes=tuple(notes), unshaken=unshaken)


def _unshaken(
    prefix: Prefix, passing: Collection[int], going: Collection[int]
) -> Iterator[tuple[int, int]]:
    """The claims which those made in `passing` only repeated, where none ever said otherwise.

    Each comes with the valid time from which one that is not `going` is certain. "Ben Ito, the CEO,
    thanked her" goes, and must not cast doubt on who the CEO is.
    """
    for batch in batched(sorted(slots_by(prefix, "number", passing)), 500):
        for timeline in timelines_of(read_slots(prefix, batch).values()):
            claims = timeline.claims
            said = {(it.value, it.negated, it.modality, it.valid_to) for it in claims}
            is_plain = not (timeline.outsiders or any(it.in_snapshot for it in claims))
            left = [it.certain.start for it in timeline.holdings if it.claim.entry not in going]
            if len(said) == 1 and is_plain:
                yield from ((claim.entry, min(left, default=ALWAYS)) for claim in claims)


def _why_whole(entry: StoredEntry, source: SourceBody, names: Names) -> str | None:
    """Why a source cannot lose single passages. None if it can, or if that is plain to see."""
    if not is_divisible(source):
        return None
    if entry.header.version == FIRST:
        return "it was logged in format 1, which commits to a text in one piece"
    if names.is_label_of(source):
        return "its name, title, speaker or another of its details has the name"
    return None
