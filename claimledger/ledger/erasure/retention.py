"""The holds and retention classes in force, what they keep, and what is due to go."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, select, text

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger_by_index, indexed, live, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import ENDS_WRITE, claims, entries, holds, receipts, retained
from claimledger.ledger.erasure.pieces import Logged, Piece, read_logged
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.records import ActionBody, ErasureBody, HoldBody, ReceiptBody
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.positions import now
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.definitions import LoggedDefinition, all_logged, ever_logged
from claimledger.ledger.tables.erasable import KINDS, kind_in_classes, unclassed, unsettled
from claimledger.ledger.tables.sources import sources_numbered
from claimledger.model.time import DAY, SECOND, format_instant
from claimledger.results import Hold
from claimledger.results.retention import RetentionClass
from claimledger.results.wording import minute

_HOLDS = select(holds.c.number).where(ours(holds), live(holds))
_HOLDS_AMONG = Prepared(_HOLDS.where(holds.c.number.in_(AMONG)))
_LAST_BY_THEN = Prepared(
    select(entries.c.number)
    .where(in_ledger_by_index(entries), text(ENDS_WRITE))
    .where(entries.c.recorded_at <= bindparam("instant", type_=BigInteger))
    .order_by(entries.c.recorded_at.desc(), entries.c.number.desc())
    .limit(1)
)
_LAST = bindparam("last", type_=BigInteger)
_UNDER = Prepared(
    select(retained.c.number).where(
        ours(retained), retained.c.retention.in_(AMONG), retained.c.number <= _LAST
    )
)
_RECEIPTS = Prepared(select(receipts.c.number).where(ours(receipts), receipts.c.number <= _LAST))
_CLAIMS_OF = Prepared(
    select(claims.c.number).where(
        indexed(claims), claims.c.source.in_(AMONG), claims.c.number + 0 <= _LAST
    )
)
_Terms = LoggedDefinition[RetentionBody]


class Block(NamedTuple):
    """A hold or retention class that bars an erasure: its entry, and the reason in words.

    `until` is when a class's term ends, to the minute.
    """

    entry: int
    reason: str
    until: int = 0

    @classmethod
    def of(cls, hold: Hold) -> "Block":
        return cls(hold.entry, f"hold {hold.entry} ({hold.reason})")


def longest(blocks: Iterable[Block]) -> set[Block]:
    """One block for each hold or class among these: that which lasts longest."""
    return set({it.entry: it for it in sorted(blocks, key=lambda it: (it.until, it))}.values())


def holds_in_force(prefix: Prefix, among: Collection[int] | None = None) -> list[Hold]:
    """The holds in force: all, or those `among` these entries."""
    rows = prefix.run(_HOLDS).all() if among is None else prefix.fetch_among(_HOLDS_AMONG, among)
    return [
        Hold(**stamp, source=body.source, entity=body.entity, scope=body.scope)
        for stamp, encoded in stamped(prefix, [row[0] for row in rows])
        for body in [decode_body(encoded, HoldBody, stamp["entry"])]
    ]


def has_holds(prefix: Prefix) -> bool:
    return prefix.run(_HOLDS.limit(1)).first() is not None


def classes_in_force(prefix: Prefix) -> Iterator[RetentionClass]:
    logged = all_logged(prefix, RetentionBody)
    stamps = {stamp["entry"]: stamp for stamp, _ in stamped(prefix, [it.number for it in logged])}
    for number, it in logged:
        terms = it.name, it.at_least, it.at_most, it.covers, it.default
        yield RetentionClass(*terms, number, stamps[number]["actor"], stamps[number]["recorded_at"])


class Classes:
    """A ledger's retention classes, and what they say of an entry.

    An entry has the class that it names, or else the one that covers its kind, or else the default.
    One that it names cannot take it below the `at_least` of one that covers it, since a writer
    chooses the name.
    """

    def __init__(self, prefix: Prefix, time: int | None = None) -> None:
        self._prefix, self._now = prefix, now(prefix).time if time is None else time
        self._history = sorted(
            terms
            for latest in all_logged(prefix, RetentionBody)
            for terms in ever_logged(prefix, RetentionBody, latest.body.name)
        )
        self._in_force = {terms.body.name: terms for terms in self._history}
        self._timeline = cache(self._terms_over_time)
        self._is_party = cache(lambda n: not sources_numbered(prefix, [n])[n].has_text)

    def __bool__(self) -> bool:
        return bool(self._history)

    def keeping(self, entry: Logged, what: str | None = None) -> Iterator[Block]:
        """A block for each term that still keeps an entry. `what` is what to say that it keeps.

        Beside the present term, the first that it had binds too, so shortening frees nothing.
        """
        if not (self and (kind := kind_in_classes(entry.body))):
            return
        named, covered = self._labels(entry)
        timelines = {named: self._timeline(named, covered)}
        if named:
            timelines[None] = self._timeline(None, kind, has_default=False)
        for name, timeline in timelines.items():
            first = [terms for since, terms in timeline if since <= entry.number][-1]
            # A source binds by the class that it names only as defined when it was recorded.
            if first is None and not (name and isinstance(entry.body, SourceBody)):
                first = next((it for since, it in timeline if it and since > entry.number), None)
            for number, rule in filter(None, (first, timeline[-1][1])):
                until = _logged_at(entry) + (rule.at_least or 0) * DAY
                if rule.at_least and self._now < until:
                    kept, end = what or KINDS[kind], minute(format_instant(until))
                    reason = f"class {rule.name} keeps {kept} until {end}"
                    yield Block(number, reason, until - until % (60 * SECOND))

    def in_use(self, going: Mapping[int, Logged]) -> Iterator[Block]:
        """A block for each of these entries that is a term which may keep some other entry.

        Otherwise erasing a name that a class is called by would free all that it has.
        """
        for number, rule in self._history:
            if number in going and rule.at_least:
                rows = self._prefix.fetch_among(_UNDER, [rule.name], last=self._prefix.position)
                if rule.covers or rule.default or any(it not in going for (it,) in rows):
                    yield Block(number, f"class {rule.name}, which is in use")

    def of_source(self, source: SourceBody) -> RetentionBody | None:
        """The class that a source is in now."""
        terms = self._timeline(source.retention, kind_in_classes(source))[-1][1]
        return terms.body if terms else None

    def due(self) -> dict[int, Logged]:
        """The entries, retracted ones too, that have reached their class's `at_most`."""
        found: set[int] = set()
        for _, rule in self._in_force.values():
            if rule.at_most is not None:
                instant = self._now - rule.at_most * DAY
                for (last,) in self._prefix.fetch(_LAST_BY_THEN, instant=instant):
                    found |= self._members(rule, last)
        logged = read_logged(self._prefix, found)
        return {number: entry for number, entry in logged.items() if self.is_due(entry)}

    def _members(self, rule: RetentionBody, last: int) -> set[int]:
        """By the indexes, the entries up to `last` that may be in a class."""

        def under(*keys: str) -> set[int]:
            return {number for (number,) in self._prefix.fetch_among(_UNDER, keys, last=last)}

        kinds = {kind for kind in KINDS if (it := self._covering(kind)) and it.body == rule}
        found = under(rule.name, *map(unclassed, kinds - {"claim", "receipt"}))
        rows = self._prefix.fetch(_RECEIPTS, last=last) if "receipt" in kinds else []
        if "claim" in kinds:
            parties = under(unclassed("claim"))
            rows = [*rows, *self._prefix.fetch_among(_CLAIMS_OF, parties, last=last)]
        if rows:  # those with a class of their own need not be read
            found |= {row[0] for row in rows} - under(*self._in_force)
        return found

    def _covering(self, kind: str | None) -> _Terms | None:
        return self._timeline(None, kind)[-1][1]

    def is_due(self, entry: Logged) -> bool:
        """Whether an entry has reached its class's `at_most`."""
        name, kind = self._labels(entry)
        # What names a class that is yet to be defined must not go by another's term.
        terms = self._in_force.get(name) if name else self._covering(kind)
        days = terms.body.at_most if terms else None
        return days is not None and _logged_at(entry) + days * DAY <= self._now

    def _labels(self, entry: Logged) -> tuple[str | None, str | None]:
        """The class that an entry names, and the kind as which a class may cover it."""
        body = entry.body
        goes_with_source = isinstance(body, ClaimBody) and not self._is_party(body.source)
        return getattr(body, "retention", None), None if goes_with_source else kind_in_classes(body)

    def _terms_over_time(
        self, name: str | None, kind: str | None, has_default: bool = True
    ) -> list[tuple[int, _Terms | None]]:
        """The terms for an entry with these labels, from the start and from each definition on."""
        found: list[tuple[int, _Terms | None]] = [(0, None)]
        in_force: dict[str | None, _Terms] = {}
        for terms in self._history:
            in_force[terms.body.name] = terms
            covering = [it for it in in_force.values() if kind in it.body.covers]
            covering += [it for it in in_force.values() if kind and has_default and it.body.default]
            found.append((terms.number, in_force.get(name) or next(iter(covering), None)))
        return found


def _logged_at(entry: Logged) -> int:
    """When an entry's term starts.

    While a ledger is importing, a read is dated as the history before it, though it was made now.
    """
    header, body = entry.header, entry.body
    is_new = isinstance(body, ReceiptBody) or (isinstance(body, ActionBody) and body.undated)
    return (header.imported_at if is_new else None) or header.recorded_at


def seeds_to_expire(prefix: Prefix, due: Collection[int]) -> Seeds:
    """The entries that are due, and the parts that earlier erasures had to leave."""
    deferred = {
        number: [Piece(*each) for each in entry.body.deferred]
        for number, entry in read_logged(prefix, unsettled(prefix)).items()
        if isinstance(entry.body, ErasureBody)
    }
    return Seeds(due, deferred=deferred, is_expiry=True)
