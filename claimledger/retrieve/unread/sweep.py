"""Finds the unread passages of a whole ledger.

It indexes the texts' words once, so that a subject whom no text names costs next to nothing. It
passes over imported tables, whose cells are claims already.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from claimledger.algebra.answers import subject_of
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.english.index_words import ROLES
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.claims import slots_by, slots_written_since
from claimledger.ledger.tables.judgements import all_judgements
from claimledger.ledger.tables.slots import read_slots
from claimledger.ledger.tables.sources import live_texts, sources_numbered
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.memo import Memo
from claimledger.ledger.textindex.terms import words
from claimledger.model.names import name_key
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.results import Answer, Unread
from claimledger.retrieve.unread.net import Net
from claimledger.retrieve.unread.sentences import Subject, short_name
from claimledger.retrieve.unread.texts import Library, recency


class Swept(NamedTuple):
    """Each unread passage with the answer that it doubts. That holds up to the valid time `until`.

    A passage that doubts the answers of two subjects comes twice.
    """

    found: list[tuple[Unread, Answer]]
    until: int


def sweep(reader: Reader, selection: Selection) -> Swept:
    prefix, now = reader.prefix, reader.viewpoint.valid_at
    library = _IndexedLibrary(prefix)
    if not library.times:
        return Swept([], FOREVER)
    if names := selection.filter(prefix, None).subject_keys:
        slots = slots_by(prefix, "subject_key", names)
    else:
        slots = slots_written_since(prefix, 0)
    # A text may have only another of a linked subject's names, under which no claim is filed.
    judged = {name_key(it.name, prefix.version) for j in all_judgements(prefix) for it in j.names}
    subjects = {key.subject_key for key in slots}
    named = {key for key in subjects if key in judged or library.naming(name_key(key))}
    keys = [it for it in slots if it[0] in named and selection.predicate in (None, it.predicate)]
    net, found = Net(reader, library), []
    until = _next_after(now, library.times.values())
    for timeline in _timelines(prefix, selection, sorted(keys)):
        until = min(until, _next_after(now, _bounds(timeline)))
        if (reading := reader.reading(timeline)).standing.values:
            answer = reader.presenter.answer(
                subject_of(timeline), timeline.predicate.name, [reading]
            )
            found += [(passage, answer) for passage in net.unread(answer, most=None)]
    return Swept(found, until)


def _timelines(prefix: Prefix, selection: Selection, keys: list[SlotKey]) -> Iterator[Timeline]:
    """The selected timelines of these slots, each once, under whichever linked name is given."""
    seen = set()
    for batch in batched(keys, 500):
        for slot in read_slots(prefix, batch).values():
            for line in (
                slot.timelines_for(selection.subject) if selection.subject else slot.timelines
            ):
                if (key := (line.entity, line.predicate.name)) not in seen:
                    seen.add(key)
                    yield line


def _bounds(timeline: Timeline) -> Iterator[int]:
    """The valid times at which a timeline's answer, or what is unread of it, may change."""
    others = (holding for _, holdings in timeline.outsiders for holding in holdings)
    for holding in (*timeline.holdings, *others):
        yield from (*holding.possible, *holding.certain)
    for claim in timeline.claims:
        yield from (time.end for time in (claim.valid_from, claim.valid_to) if time)


def _next_after(now: int, times: Iterable[int]) -> int:
    return min((time for time in times if time > now), default=FOREVER)


class _IndexedLibrary(Library):
    """A library that has read every live text but the tables. `times` has theirs, by entry."""

    def __init__(self, prefix: Prefix) -> None:
        super().__init__(Memo(prefix))
        self.times: dict[int, int] = {}
        self._labelled: dict[str, set[int]] = defaultdict(set)
        self._runs: dict[int, str] = {}
        self._named: dict[str, set[int]] = {}
        self._worded: dict[str, set[int]] = defaultdict(set)
        for batch in batched(live_texts(prefix), 500):
            rows = sources_numbered(prefix, batch)
            for entry, body in read_bodies(prefix, batch).items():
                if body.extractor is None and body.kind == "fact":
                    continue
                self.times[entry] = ALWAYS if (time := rows[entry].time) is None else time
                for label in filter(None, (body.speaker, body.about)):
                    self._labelled[name_key(label)].add(entry)
                said = words(f"{body.title or ''}\n{body.text or ''}")
                self._runs[entry] = f" {' '.join(said)} "
                for word in set(said):
                    self._worded[word].add(entry)

    def naming(self, key: str) -> set[int]:
        """The sources that a name spoke or is the subject of, or that have its words in a row."""
        if key not in self._named:
            parts = [] if key in ROLES else words(short_name(key))
            having = sorted((self._worded.get(word, set()) for word in parts), key=len)
            found = set.intersection(*having) if having else set()
            if key.isascii():  # a script without spaces has overlapping words
                run = f" {' '.join(parts)} "
                found = {entry for entry in found if run in self._runs[entry]}
            self._named[key] = found | self._labelled.get(key, set())
        return self._named[key]

    def sources_of(self, subject: Subject) -> list[tuple[int, int]]:
        entries = set().union(*map(self.naming, subject.keys))
        return sorted(((entry, self.times[entry]) for entry in entries), key=recency, reverse=True)
