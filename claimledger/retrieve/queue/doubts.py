"""The queue's discrepancies and unread passages."""

from collections import defaultdict
from dataclasses import dataclass

from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.ledger.tables.sources import live_texts
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.model.doubts import read_doubt
from claimledger.model.names import name_key
from claimledger.model.time import Interval
from claimledger.results import Answer, Discrepancy, Entity, Unread
from claimledger.results.queue import QueueKind
from claimledger.results.wording import side_of
from claimledger.retrieve.discrepancies import sweep as discrepancy_sweep
from claimledger.retrieve.queue.findings import kept
from claimledger.retrieve.queue.items import Particulars, lettered, source_of
from claimledger.retrieve.unread import sentences
from claimledger.retrieve.unread import sweep as unread_sweep


@dataclass(frozen=True)
class _DoubtItem:
    id: str

    @property
    def entries(self) -> tuple[int, ...]:
        """Those of the sources that it is in."""
        return tuple(sorted({place.source for place in read_doubt(self.id).places}))

    @property
    def blank_note(self) -> NoteBody:
        return NoteBody(self.id, self.entries)

    def opened(self, reader: Reader) -> int:
        return self.entries[-1]


@dataclass(frozen=True)
class DiscrepancyItem(_DoubtItem):
    found: Discrepancy
    kind: QueueKind = "discrepancy"

    @property
    def source_count(self) -> int:
        return len({source_of(side.citation) for side in self.found.sides})

    @property
    def basis(self) -> list[str]:
        return [side.citation.source_id for side in self.found.sides]

    def particulars(self, reader: Reader) -> Particulars:
        found = self.found
        sides = lettered((it.words or it.citation.quote or "", [it.citation]) for it in found.sides)
        differing = " | ".join(f"“{side.value}”" for side in sides)
        summary = f"{differing} in “{found.sides[1].citation.quote}”"
        return {"summary": summary, "sides": sides, "discrepancy": found}


@dataclass(frozen=True)
class UnreadItem(_DoubtItem):
    """An unread passage, with the answers that it doubts. It is shown under the first."""

    found: Unread
    answers: tuple[Answer, ...]
    kind: QueueKind = "unread"

    @property
    def source_count(self) -> int:
        held = (c for it in self.answers for side in it.values for c in side.claims)
        return len({source_of(self.found.citation), *(source_of(it.citation) for it in held)})

    @property
    def basis(self) -> list[int]:
        return [c.entry for it in self.answers for side in it.values for c in side.claims]

    def particulars(self, reader: Reader) -> Particulars:
        answer = self.answers[0]
        held = ((side_of(it), (c.citation for c in it.claims)) for it in answer.values)
        return {
            "subject": answer.subject,
            "subject_id": answer.subject_id,
            "predicate": answer.predicate,
            "summary": f"“{self.found.citation.quote}”",
            "sides": lettered(held),
            "unread": self.found,
        }


def discrepancies(reader: Reader, selection: Selection) -> list[DiscrepancyItem]:
    """None has a predicate. One is a subject's if that spoke, or is named in, either source."""
    if selection.predicate or not live_texts(reader.prefix):
        return []
    swept = discrepancy_sweep.sweep(reader.prefix, reader.viewpoint)
    items = [DiscrepancyItem(found.id, found) for found in swept]
    if selection.subject is None:
        return items
    keys = selection.filter(reader.prefix, None).subject_keys or ()
    subject = sentences.Subject(tuple(sorted(set(map(name_key, keys)))), selection.subject.id)
    bodies = read_bodies(reader.prefix, {entry for item in items for entry in item.entries})
    theirs = {entry for entry, body in bodies.items() if sentences.text_of(entry, body, subject)}
    return [item for item in items if not theirs.isdisjoint(item.entries)]


def unread(reader: Reader, selection: Selection) -> list[UnreadItem]:
    if not live_texts(reader.prefix):
        return []

    def find() -> tuple[list[UnreadItem], Interval]:
        found, until = unread_sweep.sweep(reader.weighing("keep", None), selection)
        doubted: dict[str, list[Answer]] = defaultdict(list)
        for passage, answer in found:
            doubted[passage.id].append(answer)
        first = {passage.id: passage for passage, _ in reversed(found)}
        items = [UnreadItem(id, first[id], tuple(answers)) for id, answers in doubted.items()]
        return items, Interval(reader.viewpoint.valid_at, until)

    asked: tuple[Entity | None, str | None] = (selection.subject, selection.predicate)
    # A filtered page does not push out what the whole queue needs.
    items = kept(reader, f"queue unread {any(asked)}", asked, find)
    gone = dismissed(reader.prefix, (entry for item in items for entry in item.entries))
    return [item for item in items if item.id not in gone]
