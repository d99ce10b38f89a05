"""Tests a pair of sentences, drops the pairs that are already settled, and cites the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.claims import live_claims_of
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.ledger.tables.slots import read_slots
from claimledger.ledger.textindex.lookups import credentials_of
from claimledger.model.claims import CitedClaim
from claimledger.model.doubts import discrepancy_id
from claimledger.results import Citation
from claimledger.results.doubts import Discrepancy, DiscrepancySide
from claimledger.retrieve.discrepancies.denials import denial, has_denial
from claimledger.retrieve.discrepancies.differences import Difference, Span, Ties, difference
from claimledger.retrieve.discrepancies.restatements import Asked, restatement
from claimledger.retrieve.discrepancies.sentences import Sentence
from claimledger.retrieve.discrepancies.subjects import (
    are_other_days,
    has_one_name,
    has_one_title,
    is_one_speaker,
    share_subject,
)

# A sentence with more values than this is a form. Under a title that names a thing, a few more are
# likely to be its history.
_MOST_VALUES, _MOST_UNDER_A_NAME = 4, 12


class _Form(NamedTuple):
    """What the findings of one form share: their tokens' keys, and any title that is a name."""

    keys: frozenset[str]
    name: str


class Finding(NamedTuple):
    """Two sentences that disagree."""

    one: Sentence
    other: Sentence
    difference: Difference

    @property
    def id(self) -> str:
        return discrepancy_id(self.one.place, self.other.place)


def compare(one: Sentence, other: Sentence, *, is_asked: bool = False) -> Finding | None:
    """The finding, if two sentences that `may_share_subject` disagree.

    `is_asked` means that both bear on one question.
    """
    if one.text == other.text:
        return None
    ties = Ties(is_asked, has_one_title(one, other), has_one_name(one, other))
    found = difference(one.wording, other.wording, ties)
    if found and found.reason == "negation" and (has_denial(one) or has_denial(other)):
        return None  # who did it and when decide that, in `compare_own_words`
    if found and share_subject(one, other, found, is_asked=is_asked):
        return Finding(one, other, found)
    return None


def compare_own_words(one: Sentence, other: Sentence, asked: Asked) -> Finding | None:
    """As `compare`, by the looser tests for what one person says of themselves."""
    if not (one.is_personal and other.is_personal) or one.place.source == other.place.source:
        return None
    if not is_one_speaker(one, other):
        return None
    earlier, later = sorted((one, other), key=lambda it: (it.time, it.place))
    found = denial(earlier, later, is_asked=bool(asked.roots & one.roots & other.roots))
    if not found and (found := restatement(earlier, later, asked)) and are_other_days(one, other):
        return None
    return Finding(earlier, later, found) if found else None


def without_forms(findings: Sequence[Finding]) -> list[Finding]:
    """Drop the findings of a sentence that many sources fill in, each with a value of its own."""
    forms = list(map(_form, findings))
    values: dict[_Form, set[str]] = defaultdict(set)
    for finding, form in zip(findings, forms, strict=True):
        for sentence, span in zip(finding[:2], finding.difference.spans, strict=True):
            values[form].add(sentence.text[slice(*span)])
    return [
        finding
        for finding, form in zip(findings, forms, strict=True)
        if not form.keys or len(values[form]) <= (_MOST_UNDER_A_NAME if form.name else _MOST_VALUES)
    ]


def _form(finding: Finding) -> _Form:
    name = finding.one.header.title if has_one_name(finding.one, finding.other) else ""
    return _Form(frozenset(token.key for token in finding.difference.shared), name)


def unsettled(prefix: Prefix, findings: Sequence[Finding]) -> list[tuple[Finding, Discrepancy]]:
    """Each finding with its discrepancy, unless it is dismissed or is a conflict of claims."""
    if not findings:
        return []
    entries = {side.place.source for it in findings for side in (it.one, it.other)}
    gone, conflicts = dismissed(prefix, entries), _Conflicts(prefix, entries)
    ids = {number: it.id for number, it in credentials_of(prefix, entries).items()}
    kept = []
    for finding in findings:
        if finding.id not in gone and not conflicts.has(finding):
            (one, other, found) = finding
            sides = _side(one, found.spans[0], ids), _side(other, found.spans[1], ids)
            kept.append((finding, Discrepancy(finding.id, found.reason, sides)))
    return kept


class _Conflicts:
    """Tells whether two sentences of these sources gave claims that conflict."""

    def __init__(self, prefix: Prefix, entries: Collection[int]) -> None:
        self._prefix = prefix
        self._claims: dict[int, list[CitedClaim]] = defaultdict(list)
        for claim in live_claims_of(prefix, entries):
            self._claims[claim.source_entry].append(claim)
        # For each slot, and each conflict in it: the side that each claim is on, by its entry.
        self._sides: dict[SlotKey, list[dict[int, int]]] = {}

    def has(self, finding: Finding) -> bool:
        left, right = self._claims_in(finding.one), self._claims_in(finding.other)
        pairs = [(a, b) for a in left for b in right if a.predicate == b.predicate]
        return any(
            sides[a.entry] != sides[b.entry]
            for a, b in pairs
            for sides in self._conflicts_in(SlotKey.of(a))
            if a.entry in sides and b.entry in sides
        )

    def _claims_in(self, sentence: Sentence) -> list[CitedClaim]:
        entry, start, end = sentence.place
        return [c for c in self._claims[entry] if c.span and c.span[0] < end and start < c.span[1]]

    def _conflicts_in(self, key: SlotKey) -> list[dict[int, int]]:
        if key not in self._sides:
            self._sides[key] = [
                {c.entry: at for at, side in enumerate(timed.conflict.sides) for c in side.claims}
                for timeline in read_slots(self._prefix, [key])[key].timelines
                for timed in timeline.conflicts
            ]
        return self._sides[key]


def _side(sentence: Sentence, words: Span, ids: dict[int, str]) -> DiscrepancySide:
    source, (entry, start, end) = sentence.source.source(), sentence.place
    citation = Citation(
        source.name,
        ids[entry],
        start,
        end,
        sentence.text,
        page=source.page_at(start),
        scope=source.scope,
    )
    time = source.time.text if source.time else None
    return DiscrepancySide(citation, sentence.text[slice(*words)], time, source.speaker)
