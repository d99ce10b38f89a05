"""The queue's likely duplicates: pairs of names that may be one entity."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, product

from claimledger.algebra.identity import Node
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.read.entities import read_directory
from claimledger.ledger.read.queue import claims_naming
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.model.canonical import content_id
from claimledger.model.names import name_key
from claimledger.model.time import ALL_TIME, Interval
from claimledger.results import Citation, Entity, LikelyDuplicate, Verdict
from claimledger.results.queue import QueueKind
from claimledger.results.wording import spelt
from claimledger.retrieve import duplicates as likely
from claimledger.retrieve.queue.findings import kept
from claimledger.retrieve.queue.items import Particulars, lettered, source_of

# The kinds of entry that give no claim a name, as a text that no rule could read does not.
_NAMELESS = ("source", "definition", "embedding", "original")


@dataclass(frozen=True)
class DuplicateItem:
    """`claims` has, for each of the two names, a citation of the source of each claim with it."""

    id: str
    found: LikelyDuplicate
    claims: tuple[dict[int, Citation], ...]
    kind: QueueKind = "duplicate"

    @property
    def source_count(self) -> int:
        return len({source_of(cited) for each in self.claims for cited in each.values()})

    @property
    def basis(self) -> list[int]:
        return [entry for each in self.claims for entry in each]

    @property
    def blank_note(self) -> NoteBody:
        return NoteBody(self.id, tuple(sorted(set(map(min, self.claims)))))

    def opened(self, reader: Reader) -> int:
        return max(map(min, self.claims))

    def particulars(self, reader: Reader) -> Particulars:
        names = map(spelt, self.found.names)
        sides = lettered(zip(names, (each.values() for each in self.claims), strict=True))
        summary = f"{sides[0].value} | {sides[1].value} ({self.found.reason})"
        return {"summary": summary, "sides": sides, "duplicate": self.found}


def pair_id(names: Iterable[Entity]) -> str:
    """The id of two names, in whichever order and however each is spelt."""
    return f"names-{content_id('names', sorted(map(Node.of, names), key=repr))[:12]}"


def duplicates(reader: Reader, selection: Selection) -> list[DuplicateItem]:
    """None has a predicate. One is a subject's if that is either of its names."""
    if selection.predicate:
        return []
    prefix = reader.prefix

    def find() -> tuple[list[DuplicateItem], Interval]:
        found = likely.proposals(prefix, to_judge=True)
        # A claim is filed under the key that the format of its own entry gave the name.
        keys = {
            it: {name_key(it.name), name_key(it.name, prefix.version)}
            for pair in found
            for it in pair.names
        }
        naming = claims_naming(prefix, set().union(*keys.values()))
        examples = {source: entry for each in naming.values() for entry, source in each.items()}
        cited = {
            it.source_entry: it.citation for it in claims_numbered(prefix, [*examples.values()])
        }
        claims = {
            name: {entry: cited[source] for key in own for entry, source in naming[key].items()}
            for name, own in keys.items()
        }
        items = [
            DuplicateItem(pair_id(it.names), it, tuple(claims[name] for name in it.names))
            for it in found
        ]
        return items, ALL_TIME

    items = kept(reader, "queue duplicates", prefix.version, find, _NAMELESS)
    if selection.subject is None:
        return items
    wanted = set(selection.filter(prefix, None).subject_keys or ())
    return [
        item
        for item in items
        if any(name_key(it.name, prefix.version) in wanted for it in item.found.names)
    ]


def judged_pairs(reader: Reader) -> dict[str, Verdict]:
    """By id, the pairs of names that judgements have made one entity, or have told apart."""
    directory = read_directory(reader.prefix)
    identities = directory.identities
    found: dict[str, Verdict] = {}
    for judgement in identities.standing:
        one, other = (directory.names.get(identities.entity_of(it), []) for it in judgement.names)
        pairs = combinations(one, 2) if judgement.verdict == "same" else product(one, other)
        found |= dict.fromkeys(map(pair_id, pairs), judgement.verdict)
    return found
