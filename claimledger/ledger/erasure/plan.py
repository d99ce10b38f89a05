"""Works out what an erasure would remove, by reading the log itself and not any index of it."""

import json
import re
from collections.abc import Iterator

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.mentions import Test
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.erasure.treatments import Treatment, Treatments
from claimledger.ledger.log.bodies.definitions import (
    PackBody,
    PredicateBody,
    SettingsBody,
    TrustBody,
)
from claimledger.ledger.log.bodies.records import (
    REPLACED_BY,
    DismissalBody,
    EmbeddingBody,
    ErasureBody,
    FeedbackBody,
    HoldBody,
    ReceiptBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry, read_entries
from claimledger.ledger.read.receipts import FRAME, REQUEST
from claimledger.ledger.tables.claims import claims_numbered, claims_of, slots_by
from claimledger.ledger.tables.judgements import judgements_reaching
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.ledger.tables.sources import live_versions, sources_numbered

# The fields of a body that hold only the format's own terms, and so are not searched for names.
_FIXED = frozenset(
    """
    defines origin kind modality value_type rule verdict operation outcome cardinality policy
    keywords lists pack sha256 spacy status state
    """.split()
)
_ID = re.compile(r"\b[0-9a-f]{32}\b")
# A field of a source, and its text.
_Label = tuple[str, str | None]


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        for key, inner in data.items():
            if key == "qualifiers":
                yield from (text for pair in (inner or {}).items() for text in pair)
            elif key == "tags" and isinstance(inner, dict):
                yield from _strings([*inner, *inner.values()])
            elif key not in _FIXED:
                yield from _strings(inner)
    elif isinstance(data, list):
        for inner in data:
            yield from _strings(inner)


def _names_in(text: str | None, test: Test | None, *, is_json: bool = True) -> bool:
    if text is None or test is None:
        return False
    return any(map(test, _strings(json.loads(text)) if is_json else [text]))


def _labels(source: SourceBody) -> set[_Label]:
    return {(field, getattr(source, field)) for field in ("name", "speaker", "thread")}


class Plan:
    """The entries and parts that an erasure would blank. Making one reads the whole log.

    They are the seeds, and whatever cites or repeats those.
    """

    def __init__(self, prefix: Prefix, treatments: Treatments, seeds: Seeds) -> None:
        self._prefix, self._treatments, self._test = prefix, treatments, seeds.test
        self.seeds = seeds
        self.sources: dict[int, SourceBody] = {}
        self.redacted: dict[int, SourceBody] = {}
        self.claims: list[int] = []
        self.others: list[int] = []
        self.parts: list[tuple[int, int]] = []
        self.definitions: set[str] = set()
        self._receipts: set[int] = set()
        self._ids: set[str] = set()
        self._predicates: list[str] = []
        self._kept: set[_Label] = set()
        # What stays must not name a source that is gone, which is known only at the end.
        self._by_label: list[tuple[_Label, int, int]] = []
        chosen = set(seeds.entries)
        for entry in read_entries(prefix):
            if entry.body.text is not None:
                self._consider(entry, entry.header.number in chosen)
        gone = {label for body in self.sources.values() for label in _labels(body)} - self._kept
        for label, number, ordinal in self._by_label:
            if label in gone and ordinal:
                self.parts.append((number, ordinal))
            elif label in gone:
                self.others.append(number)

    @property
    def entries(self) -> list[int]:
        return sorted({*self.sources, *self.claims, *self.others})

    @property
    def receipts(self) -> int:
        return len(self._receipts.intersection(number for number, _ in self.parts))

    @property
    def pieces(self) -> set[tuple[int, int]]:
        """The (entry number, ordinal) of each body and part to be erased. A body's ordinal is 0."""
        return {(number, 0) for number in self.entries} | set(self.parts)

    def body(self) -> ErasureBody:
        parts = tuple(sorted(set(self.parts)))
        return ErasureBody(tuple(self.entries), parts, tuple(sorted(self._touched())))

    def _consider(self, entry: StoredEntry, is_chosen: bool) -> None:
        number, body = entry.header.number, entry.decoded()
        if isinstance(body, EmbeddingBody):
            # It goes with its source, and only then: base64 can spell a name by chance.
            self.others += [number] * (body.source in self.sources or body.source in self.redacted)
            return
        if isinstance(body, SourceBody) and number in self.seeds.passages:
            self.parts += [(number, ordinal) for ordinal in self.seeds.passages[number]]
            self._ids.add(sources_numbered(self._prefix, [number])[number].id)
            self._ids.update(claim.id for claim in claims_of(self._prefix, [number]))
            self._kept |= _labels(body)
            self.redacted[number] = body
            return
        self._test = None if number in self.seeds.spared else self.seeds.test
        if isinstance(body, SourceBody):
            takes, test = self.seeds.takes, self._test
            is_chosen |= takes(body) if takes else bool(test and test(body.text or ""))
        can_go = not isinstance(body, ErasureBody | SettingsBody)
        goes = can_go and (is_chosen or _names_in(entry.body.text, self._test))
        if isinstance(body, FeedbackBody):
            # A comment is likely to repeat what it is about.
            goes = is_chosen or body.about in self.sources or body.about in self.claims
        elif isinstance(body, DismissalBody):
            goes = goes or not self.sources.keys().isdisjoint(body.sources)
        if isinstance(body, SourceBody) and goes:
            self.sources[number] = body
            self._ids.add(body.source().id)
        elif isinstance(body, SourceBody):
            self._kept |= _labels(body)
            return
        elif isinstance(body, ClaimBody) and (goes or body.source in self.sources):
            self.claims.append(number)
            self._ids.add(claims_numbered(self._prefix, [number])[0].id)
        elif goes:
            self.others.append(number)
            if isinstance(body, PredicateBody):
                self._predicates.append(body.name)
                self.definitions.add(f"predicate {body.name}")
            elif isinstance(body, PackBody):
                self.definitions.add(f"pack {body.name}")
        elif isinstance(body, TrustBody):
            self._by_label.append((("name", body.name), number, 0))
        elif isinstance(body, HoldBody) and body.source in self._ids:
            self.others.append(number)
        elif isinstance(body, HoldBody) and body.source:
            self._by_label.append((("name", body.source), number, 0))
        self._consider_parts(entry, goes, body if isinstance(body, ReceiptBody) else None)

    def _consider_parts(self, entry: StoredEntry, goes: bool, receipt: ReceiptBody | None) -> None:
        is_receipt = receipt is not None
        # Of a read that only a later version has, nothing is known, so the safest is assumed.
        treatment = receipt and self._treatments.get(receipt.operation, Treatment.SUMMARY)
        is_summary = treatment is Treatment.SUMMARY and bool(self._ids)
        number, found = entry.header.number, set()
        for ordinal, (text, *_) in enumerate(entry.parts, 1):
            if text is None:
                continue
            # An id is a hash of content, and would confirm a guess at what was erased.
            has_id = not self._ids.isdisjoint(_ID.findall(text))
            if (
                goes
                or has_id
                or (ordinal == REQUEST and number in self.seeds.requests)
                or (is_summary and ordinal >= FRAME)
                or _names_in(text, self._test, is_json=is_receipt)
            ):
                found.add(ordinal)
            elif entry.header.kind == "retraction" and text.startswith(REPLACED_BY):
                self._by_label.append((("name", text.removeprefix(REPLACED_BY)), number, ordinal))
        if treatment is Treatment.SEARCH:
            found |= self._consider_frame(entry)
        if is_receipt:
            self._receipts.add(number)
        if is_receipt and found:
            # The frame has the digest of the whole, and may repeat the request.
            found |= {FRAME} if entry.parts[FRAME - 1].text is not None else set()
        self.parts += [(number, ordinal) for ordinal in found]

    def _consider_frame(self, receipt: StoredEntry) -> set[int]:
        """The ordinals of any extra parts to erase from a search's receipt: see `Treatment.SEARCH`.

        That is the request, if its spelling-corrected query has the erased name. This also notes
        the frame's user and thread in `_by_label`, so that the frame is erased if all their sources
        are.
        """
        request, frame = (receipt.parts[each - 1].text for each in (REQUEST, FRAME))
        result = json.loads(frame)["result"] if frame else {}
        for key, field in (("user", "speaker"), ("thread", "thread")):
            if result.get(key):
                self._by_label.append(((field, result[key]), receipt.header.number, FRAME))
        is_mended = _names_in(result.get("searched_for"), self._test, is_json=False)
        return {REQUEST} if request and is_mended else set()

    def _touched(self) -> set[int]:
        """The entry numbers of the surviving claims whose status the erased content could
        affect.
        """
        prefix = self._prefix
        series = [body.name for body in self.sources.values() if body.snapshot]
        numbers = [row.number for name in set(series) for row in live_versions(prefix, name)]
        keys: set[SlotKey] = slots_by(prefix, "number", self.claims)
        keys |= slots_by(prefix, "source", numbers) | slots_by(
            prefix, "predicate", self._predicates
        )
        # A past view may have joined names that are apart today.
        ever = {name: judgements_reaching(prefix, [name])[1] for name in {key[0] for key in keys}}
        keys = {SlotKey(name, key.predicate) for key in keys for name in ever[key.subject_key]}
        found = set()
        for batch in batched(sorted(keys), 500):
            for line in timelines_of(read_slots(prefix, batch).values()):
                found |= {claim.entry for claim in line.claims}
                found |= {h.claim.entry for _, theirs in line.outsiders for h in theirs}
        return found - set(self.claims)
