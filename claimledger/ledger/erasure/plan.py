"""Works out what an erasure would remove."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property

from sqlalchemy import select

from claimledger.ledger.db import schema
from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.erasure.originals import has_name_in_bytes
from claimledger.ledger.erasure.pieces import Logged, Piece, has_name, read_logged, strings_in
from claimledger.ledger.erasure.repeats import Repeats
from claimledger.ledger.erasure.scopes import entries_in, test_for_contents, withdrawals_of
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.erasure.treatments import Treatment, Treatments
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ScopeBody, SettingsBody, TrustBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    FRAME,
    REQUEST,
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    ErasureBody,
    FeedbackBody,
    HoldBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import read_entries
from claimledger.ledger.log.kinds import numbers_of
from claimledger.ledger.tables.erasable import is_table
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.ledger.tables.traces import (
    SUMMARY,
    Trace,
    of_empty_scope,
    of_entry,
    of_hold,
    of_judgements,
    of_name,
    of_namesake,
)

_claims, _sources, _trusts = schema.claims, schema.sources, schema.trusts
_CLAIMS_OF = Prepared(
    select(*_claims.c["number", "id", "source"]).where(
        indexed(_claims), _claims.c.source.in_(AMONG)
    )
)
_CLAIM_IDS = Prepared(
    select(_claims.c.number, _claims.c.id).where(ours(_claims), _claims.c.number.in_(AMONG))
)
_NAMED = select(_sources.c.name, _sources.c.number).where(
    indexed(_sources), _sources.c.name.in_(AMONG)
)
_VERSIONS = Prepared(_NAMED)
_TRUSTS = Prepared(
    select(_trusts.c.source, _trusts.c.number).where(ours(_trusts), _trusts.c.source.in_(AMONG))
)
# The summaries that are of claims and sources alone, and so outlast the receipts that expire.
_NOT_OF_RECORDS = frozenset("digest duplicates entities gaps graph overview show".split())
_WORD = re.compile(r"\w{3,}")
_SHORT_ID = re.compile(r'"subject":"[0-9a-fA-F]{6,32}"')


class Plan:
    """The entries and parts that an erasure would blank: its seeds, and whatever repeats those.

    It passes over the pieces that are `kept`, and what belongs to a source among them. It goes by
    the indexes, and reads the whole log only if the seeds have a test. `known` are those of the
    seeds that the caller has read already.
    """

    def __init__(
        self,
        prefix: Prefix,
        treatments: Treatments,
        seeds: Seeds,
        kept: Collection[Piece] = (),
        known: Iterable[Logged] = (),
    ) -> None:
        self._prefix, self._treatments, self.seeds, self._kept = prefix, treatments, seeds, kept
        # The entries that go whole, and the ordinals of the parts that others lose.
        self.whole: dict[int, Logged] = {}
        self.cut: dict[int, set[int]] = defaultdict(set)
        # The ordinals of those that should go too, and are left for later: see `defer`.
        self.deferred: dict[int, set[int]] = {}
        # Every entry that was read.
        self.logged = {entry.number: entry for entry in known}
        # The entries because of which a piece goes. One that only sums them up has none.
        self.causes: dict[Piece, set[int]] = defaultdict(set)
        # The originals that stay, though they were searched for the name.
        self.searched: list[int] = []
        self._repeats = Repeats(prefix)
        self._first_summed_up = cache(self._find_first_summed_up)
        self._staying = {number for number, ordinal in kept if not ordinal}
        # A text keeps its claims. A bare name may stay for one of its claims, and lose the rest.
        rows = sources_numbered(prefix, self._staying).values()
        self._staying_parties = {row.number for row in rows if not row.has_text}
        texts = [row.number for row in rows if row.has_text]
        self._staying |= {row[0] for row in prefix.fetch_among(_CLAIMS_OF, texts)}

        self._take_seeds()
        self._take_claims()
        self._take_names()
        self._read(seeds.requests)
        while found := self._repeats.find():
            self._take_dependents(self._read(found))
        self._search_originals()
        self._asked = {*seeds.requests, *self._needless_reasons()}
        self._read(self._asked)
        for entry in self.logged.values():
            if entry.number not in self.whole and entry.header.kind not in ("source", "original"):
                self._cut(entry)
        self._take_deferred()

    @property
    def entries(self) -> list[int]:
        return sorted(self.whole)

    @property
    def sources(self) -> dict[int, SourceBody]:
        """The sources that go whole."""
        found = ((number, self.whole[number].body) for number in self.entries)
        return {number: body for number, body in found if isinstance(body, SourceBody)}

    @property
    def redacted(self) -> dict[int, SourceBody]:
        """The sources that stay and lose passages, as they are now."""
        found = ((number, self.logged[number].body) for number in sorted(self.cut))
        return {number: body for number, body in found if isinstance(body, SourceBody)}

    @property
    def originals(self) -> dict[int, OriginalBody]:
        found = ((number, self.whole[number].body) for number in self.entries)
        return {number: body for number, body in found if isinstance(body, OriginalBody)}

    @property
    def claims(self) -> list[int]:
        return [number for number in self.entries if self.whole[number].header.kind == "claim"]

    @property
    def parts(self) -> list[Piece]:
        """Every part that goes, with its entry or without."""
        found = {number: entry.ordinals for number, entry in self.whole.items()} | self.cut
        return sorted(Piece(number, at) for number, ordinals in found.items() for at in ordinals)

    @property
    def pieces(self) -> list[Piece]:
        """Each entry that goes whole, and each part that goes without its entry."""
        alone = (Piece(number, at) for number, ordinals in self.cut.items() for at in ordinals)
        return [*map(Piece, self.whole), *alone]

    @property
    def newly_deferred(self) -> list[Piece]:
        """The parts that are left for later, but for those that an earlier erasure lists."""
        left = {Piece(number, at) for number, ordinals in self.deferred.items() for at in ordinals}
        return sorted(left.difference(*self.seeds.deferred.values()))

    @property
    def settled(self) -> list[int]:
        """The earlier erasures of whose deferred parts none will be left."""
        going = set(self.parts)
        return [
            erasure
            for erasure, pieces in sorted(self.seeds.deferred.items())
            if all(it in going or not self._is_there(it) for it in pieces)
        ]

    def defer(self, number: int) -> None:
        """Leave an entry its parts for now, though what they repeat still goes."""
        self.deferred[number] = self.cut.pop(number)

    def with_causes(self, piece: Piece) -> set[Piece]:
        """A piece, and all that must stay if it does."""
        body, needed = self.logged[piece.number].body, set(self.causes.get(piece, ()))
        if isinstance(body, ActionBody):
            needed.update(filter(self.whole.__contains__, body.receipts))
        own = Piece(piece.number) if isinstance(body, SourceBody) else piece
        return {own}.union(*(self.with_causes(Piece(number)) for number in needed))

    def _read(self, numbers: Collection[int]) -> list[Logged]:
        self.logged |= read_logged(self._prefix, set(numbers).difference(self.logged))
        return [self.logged[number] for number in sorted(numbers) if number in self.logged]

    def _take_seeds(self) -> None:
        chosen = {*self.seeds.entries, *self._sweep()}
        for entry in self._read(chosen):
            if isinstance(entry.body, ScopeBody):
                contents = entries_in(self._prefix, entry.number)
                chosen |= contents.keys()
                if not self._staying.isdisjoint(contents):  # then it still needs its definitions
                    chosen -= {number for number, kind in contents.items() if kind == "definition"}
        parties = chosen & self._staying_parties
        chosen |= {row[0] for row in self._prefix.fetch_among(_CLAIMS_OF, parties)}
        for entry in self._read(chosen):
            self._take(entry)
        for entry in self._read(self.seeds.passages.keys() - self._staying):
            self.cut[entry.number].update(self.seeds.passages[entry.number])
            self._note(entry)

    def _take_deferred(self) -> None:
        pieces = set[Piece]().union(*self.seeds.deferred.values())
        self._read({piece.number for piece in pieces})
        for piece in filter(self._is_there, pieces.difference(self._kept)):
            if piece.number not in self.whole:
                self.cut[piece.number].add(piece.ordinal)
                self.causes.setdefault(piece, set())

    def _is_there(self, part: Piece) -> bool:
        return part.number in self.logged and part.ordinal in self.logged[part.number].ordinals

    def _sweep(self) -> Iterator[int]:
        """The entries whose bodies have the name. This also reads those whose parts have it."""
        seeds, test = self.seeds, self.seeds.test
        if test is None:
            return
        for entry in map(Logged, read_entries(self._prefix, with_files=False)):
            body = entry.body
            if entry.number in seeds.passages or entry.number in seeds.spared:
                continue
            if isinstance(body, SourceBody):
                yield from [entry.number] * (has_name(entry, 0, test) or seeds.has_source(body))
            elif not isinstance(body, ErasureBody | SettingsBody) and has_name(entry, 0, test):
                yield entry.number
            elif any(has_name(entry, ordinal, test) for ordinal in entry.ordinals):
                self.logged[entry.number] = entry

    def _search_originals(self) -> None:
        """Take the originals that have the name only where their reader passed over it."""
        if (test := self.seeds.test) is None:
            return
        numbers = set(numbers_of(self._prefix, ["original"])).difference(self.seeds.spared)
        for entry in self._read(numbers - self.whole.keys() - self._staying):
            if not isinstance(entry.body, OriginalBody):
                continue
            if has_name_in_bytes(self._prefix, entry.number, entry.body, test):
                self._take(entry)
            else:
                self.searched.append(entry.number)

    def _take(self, entry: Logged, causes: Iterable[int] = ()) -> None:
        if entry.body is None or self._belongs_to_kept(entry):
            return
        self.causes[Piece(entry.number)].update(causes)
        if entry.number not in self.whole:
            self.whole[entry.number] = entry
            self._note(entry)

    def _belongs_to_kept(self, entry: Logged) -> bool:
        body, staying = entry.body, self._staying
        if not staying or entry.number in staying:
            return bool(staying)
        match body:
            case RetractionBody():  # or else what it withdrew would come back
                return not staying.isdisjoint(body.entries)
            case TrustBody():
                return (entry.audience, body.name) in self._staying_names
        return bool(owners := _owners(body)) and staying.issuperset(owners)

    @cached_property
    def _staying_names(self) -> set[tuple[int, str]]:
        return {(it.home, it.name) for it in sources_numbered(self._prefix, self._staying).values()}

    def _note(self, entry: Logged) -> None:
        """Add the traces that other entries may have of one that goes, but for its ids and name."""
        body, add = entry.body, self._repeats.add
        add(of_entry(entry.number), entry)
        if entry.audience or self.seeds.is_expiry or isinstance(body, SourceBody | ClaimBody):
            add(SUMMARY, entry)
        if isinstance(body, ClaimBody) and body.subject_id:
            add(of_namesake(body.subject, body.subject_id), entry)
        if isinstance(body, ScopeBody) and body.name:
            add(Trace("scope", body.name), entry)
            add(of_empty_scope(body.name), entry)
        if isinstance(body, SourceBody) and entry.number in self.whole:
            for label in entry.traces[0]:
                add(Trace(f"shown {label.kind}", label.text), entry)
        # Another sheet or layout of one file is another source, whose original has these rows too.
        if isinstance(body, SourceBody) and body.sha256 and is_table(body):
            add(Trace("file", body.sha256), entry)

    def _take_claims(self) -> None:
        """Take the sources' claims, and note every id: it would confirm a guess at the content."""
        prefix, add = self._prefix, self._repeats.add
        sources = sources_numbered(prefix, [*self.sources, *self.cut])
        cited = prefix.fetch_among(_CLAIMS_OF, sources)
        self._read([number for number, _, source in cited if source in self.whole])
        for number, raw_id, source in cited:
            # A claim on a text stays or goes with it, and has another id once that is redacted.
            is_plain = not sources[source].has_text
            add(Trace("id", raw_id.hex()), self.logged[number if is_plain else source])
            if source in self.whole or number in self.whole:
                self._take(self.logged[number], [source])
        alone = set(self.claims).difference(row[0] for row in cited)
        for number, raw_id in prefix.fetch_among(_CLAIM_IDS, alone):
            add(Trace("id", raw_id.hex()), self.logged[number])
        for number, row in sources.items():
            entry = self.logged[number]
            assert isinstance(entry.body, SourceBody)
            for trace in (Trace("id", row.id), of_hold(None, row.id)):
                add(trace, entry)
            add(of_hold(entry.body.scope, row.id), entry)

    def _take_names(self) -> None:
        """Take the trust in each name that no source will have any more, and note that name."""
        named: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        sources = self.sources
        for number, body in sources.items():
            named[self.whole[number].audience][body.name].append(number)
        for home, names in named.items():
            section = self._prefix.section(home)
            left = {name for name, n in section.fetch_among(_VERSIONS, names) if n not in sources}
            gone = {name: numbers for name, numbers in names.items() if name not in left}
            trusts = section.fetch_among(_TRUSTS, gone)
            self._read([number for _, number in trusts])
            for name, number in trusts:
                self._take(self.logged[number], gone[name])
            for name, numbers in gone.items():
                for number in numbers:
                    self._repeats.add(of_name(home, name), self.whole[number])
                    self._repeats.add(of_hold(sources[number].scope, name), self.whole[number])

    def _take_dependents(self, found: Iterable[Logged]) -> None:
        """Take those of these entries whose bodies are about what goes, or name it."""
        taken = []
        for entry in found:
            body, traces = entry.body, entry.traces[0]
            causes = self._repeats.originals(traces, entry.audience)
            # A ruling outlives some of its claims, and a joint scope has its home's entries.
            is_lasting = isinstance(body, ScopeBody) or (
                isinstance(body, RulingBody) and self.seeds.scope is None
            )
            if isinstance(body, FeedbackBody | DismissalBody):
                # Those on a source that only loses passages are among the seeds, if they go.
                causes &= self.whole.keys()
            if isinstance(body, OriginalBody):
                causes = {it for it in causes if self.logged[it].audience == entry.audience}
                for source in causes.intersection(body.sources):
                    if is_table(self.logged[source].body):
                        self._repeats.add(Trace("file", body.sha256), self.logged[source])
            for scope in causes if isinstance(body, ScopeBody) else ():
                # A judgement is in a joint scope because it has the members' names.
                self._repeats.add(of_judgements(entry.number), self.whole[scope])
            if causes and not is_lasting:
                self._take(entry, causes)
                taken += [entry.number] * isinstance(body, RulingBody | HoldBody)
        if self.seeds.scope is not None:
            withdrawals = withdrawals_of(self._prefix, self.whole.keys() & taken)
            for entry in self._read(withdrawals):
                self._take(entry, [withdrawals[entry.number]])

    def _needless_reasons(self) -> Iterator[int]:
        """The retractions and rulings that are only about what goes, or about another of these."""
        gone = set(self.whole)
        for number, subjects in sorted(self.seeds.reasons.items()):
            if gone.issuperset(subjects):
                gone.add(number)
                yield number

    def _cut(self, entry: Logged) -> None:
        """Take the parts that have a trace or the name, from an entry that stays."""
        test, found = None if entry.number in self.seeds.spared else self.seeds.test, set()
        for ordinal in entry.ordinals:
            is_asked = ordinal == REQUEST and entry.number in self._asked
            causes = self._repeats.originals(entry.traces[ordinal] - {SUMMARY}, entry.audience)
            if causes or is_asked or (test and has_name(entry, ordinal, test)):
                self.causes[Piece(entry.number, ordinal)] = causes
                found.add(ordinal)
        if self._kept:
            found = {at for at in found if Piece(entry.number, at) not in self._kept}
        if isinstance(entry.body, ReceiptBody):
            found |= self._spoilt(entry, entry.body, found)
        if found:
            self.cut[entry.number] = found

    def _spoilt(self, entry: Logged, receipt: ReceiptBody, found: set[int]) -> set[int]:
        """The ordinals of the parts that a receipt loses besides those `found`."""
        # Of a read that only a later version has, nothing is known, so the safest is assumed.
        treatment = self._treatments.get(receipt.operation, Treatment.SUMMARY)
        ordinals = entry.ordinals
        more: set[int] = set()
        if treatment is Treatment.SUMMARY:
            first = self._first_summed_up(entry.audience, receipt.operation in _NOT_OF_RECORDS)
            if first is not None and first <= receipt.position:
                more.update(ordinal for ordinal in ordinals if ordinal >= FRAME)
        elif treatment is Treatment.SEARCH and self.seeds.test and FRAME in found:
            mended = json.loads(entry.texts[FRAME - 1] or "")["result"].get("searched_for")
            more.update([REQUEST] if mended and self.seeds.test(mended) else [])
        is_kept = entry.number in self._staying
        is_personal = self.seeds.scope is not None or self.seeds.test
        if is_personal and not is_kept and _asked_for(entry, found):
            more.add(REQUEST)
        if (found or more) and self.seeds.scope is not None and not is_kept:
            # A piece that cites nothing, such as the request, can still repeat what the scope said.
            uncited = (at for at in ordinals if all(it.kind != "id" for it in entry.traces[at]))
            more.update(at for at in uncited if has_name(entry, at, self._has_contents))
        if found and _SHORT_ID.search(entry.texts[REQUEST - 1] or ""):
            more.add(REQUEST)  # the start of an id confirms a guess too
        if found or more:
            more.add(FRAME)  # it has the digest of the whole, and may repeat the request
        return more.intersection(ordinals)

    def _find_first_summed_up(self, audience: int, without_records: bool) -> int | None:
        found = self._repeats.summed_up(audience)
        if without_records and self.seeds.is_expiry:
            found = {n for n in found if self.logged[n].header.kind not in ("receipt", "action")}
        return min(found, default=None)

    @cached_property
    def _has_contents(self) -> Callable[[str], bool]:
        return test_for_contents(entry.body for entry in self.whole.values())


def _asked_for(receipt: Logged, going: set[int]) -> bool:
    """Whether a request found only these items, or has a name or a number that only they have."""
    items = {ordinal for ordinal in receipt.ordinals if ordinal > FRAME}
    if not items & going or items <= going:
        return bool(items & going)
    asked, lost, left = (
        {
            word
            for ordinal in ordinals
            for text in strings_in(json.loads(receipt.texts[ordinal - 1] or "null"))
            for word in _WORD.findall(text)
        }
        for ordinals in ([REQUEST], items & going, items - going)
    )
    # A plain word in lower case says too little of anyone.
    telling = {word.casefold() for word in lost if not (word.isalpha() and word.islower())}
    return bool((telling - set(map(str.casefold, left))).intersection(map(str.casefold, asked)))


def _owners(body: Body | None) -> list[int]:
    """The sources, or the claim, that an entry is about."""
    match body:
        case EmbeddingBody():
            return [body.source]
        case FeedbackBody():
            return [body.about]
        case DismissalBody():
            return body.sources
        case NoteBody():
            return list(body.about)
    return []
