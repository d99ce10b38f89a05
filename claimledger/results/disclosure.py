"""Everything that a ledger holds on one person."""

from collections.abc import Iterator, Mapping
from typing import Any

from claimledger.results.answers import Citation, Retraction, ViewedClaim
from claimledger.results.base import Result
from claimledger.results.wording import count, dates_of, minute, named, place_of, statement

# The arguments of a read that say what was asked, and not how.
_ASKED = ("query", "task", "name", "predicate", "thread", "reference")
_OF_ENTITY = (
    "This is what was found under the name. What is known to be other people's is left out, but a "
    "passage may also be about someone else."
)
_OF_SCOPE = "This is what the scope holds. What is held outside it is not shown in full."


class DisclosedSource(Result, frozen=True):
    """A source's text if it `is_whole` theirs, or else the passages that concern them.

    `at_least` and `at_most` are the days for which its `retention` class keeps it.
    """

    entry: int
    name: str
    scope: str | None
    is_whole: bool
    passages: tuple[Citation, ...]
    time: str | None
    title: str | None
    speaker: str | None
    thread: str | None
    origin: str
    tags: Mapping[str, str]
    actor: str
    recorded_at: str
    retraction: Retraction | None
    retention: str | None
    at_least: int | None
    at_most: int | None


class DisclosedRecord(Result, frozen=True):
    """An act that concerned them: `what` was done, and the disclosed entries that it was `about`.

    `text` is its reason or comment. A receipt has `arguments` only if the read was of or for them.
    """

    entry: int
    what: str
    about: tuple[int, ...]
    text: str | None
    arguments: Mapping[str, Any] | None
    reference: str | None
    actor: str
    recorded_at: str
    retraction: Retraction | None


class Disclosure(Result, frozen=True):
    """What is held on an `entity` or in a `scope`. `to_text` puts it in words.

    `holders` is how many people the entity's name may stand for. If it is over 1, all of theirs is
    here, and `to_text` opens with a warning.

    `withheld` are the entries that concern them but are other people's, and `notes` says what to
    check. Both are for whoever answers the request, so `to_text` has neither.
    """

    entity: str | None
    entity_id: str | None
    scope: str | None
    sources: tuple[DisclosedSource, ...]
    claims: tuple[ViewedClaim, ...]
    rulings: tuple[DisclosedRecord, ...]
    links: tuple[DisclosedRecord, ...]
    feedback: tuple[DisclosedRecord, ...]
    receipts: tuple[DisclosedRecord, ...]
    actions: tuple[DisclosedRecord, ...]
    holds: tuple[DisclosedRecord, ...]
    others: tuple[DisclosedRecord, ...]
    holders: int
    withheld: tuple[int, ...]
    notes: tuple[str, ...]
    known_at: str
    position: int

    def to_text(self) -> str:
        """The disclosure as plain text, for the person to read."""
        return "\n".join(self._lines()) + "\n"

    def __str__(self) -> str:
        return self.to_text()

    def _lines(self) -> Iterator[str]:
        whom = f"on {named(self.entity, self.entity_id)}" if self.entity else f"in {self.scope}"
        yield f"What is held {whom}, as of {minute(self.known_at)} (position {self.position})"
        if self.holders > 1:
            yield (
                f"\nCHECK BEFORE SENDING: this name is in {self.holders} scopes or conversations, "
                "which may be different people's. What follows is from all of them."
            )
        records = {
            "Rulings": self.rulings,
            "Links between names": self.links,
            "Feedback": self.feedback,
            "Reads": self.receipts,
            "Actions": self.actions,
            "Legal holds": self.holds,
            "Other records": self.others,
        }
        sections = {
            "Sources": list(map(_source, self.sources)),
            "Claims": list(map(_claim, self.claims)),
            **{heading: list(map(_record, each)) for heading, each in records.items()},
        }
        for heading, items in sections.items():
            if items:
                yield f"\n{heading} ({len(items):,})"
            for first, *rest in items:
                # Whatever a text holds, it stays indented, and so cannot pass for a heading.
                yield f"  {' '.join(first.split())}"
                yield from (f"      {line}".rstrip() for it in rest for line in it.splitlines())
        if self.withheld or any(sections.values()):
            # Said whether there are any or not, since a count could tip someone off.
            yield f"\n{_OF_ENTITY if self.entity else _OF_SCOPE}"
        else:
            yield "\nNothing was found under this name." if self.entity else "\nNothing is held."


def _source(source: DisclosedSource) -> Iterator[str]:
    details = {
        "in": source.scope,
        "titled": source.title,
        "said by": source.speaker,
        "origin": source.origin,
        "dated": source.time and minute(source.time),
        **{f"tag {name}": value for name, value in source.tags.items()},
    }
    given = ", ".join(f"{label} {value}" for label, value in details.items() if value)
    yield f"#{source.entry} {source.name}{'' if source.is_whole else ', in part'}: {given}"
    yield from _stamp(source)
    if source.retention:
        terms = {"at least": source.at_least, "at most": source.at_most}
        days = [f"{word} {count(it, 'day')}" for word, it in terms.items() if it is not None]
        yield ", ".join([f"Retention class {source.retention}", *days]) + "."
    for passage in source.passages:
        yield from (f"> {line}" for line in (passage.quote or "").splitlines() if line.strip())


def _claim(claim: ViewedClaim) -> Iterator[str]:
    yield f"#{claim.entry} {statement(claim)} ({', '.join([claim.state, *dates_of(claim)])})"
    yield f"From {place_of(claim.citation)}."
    yield from _stamp(claim)


def _record(record: DisclosedRecord) -> Iterator[str]:
    about = ", ".join(f"#{entry}" for entry in record.about)
    yield f"#{record.entry} {record.what}{f' (on {about})' * bool(about)}"
    yield from _stamp(record)
    asked = {**(record.arguments or {}), "reference": record.reference}
    yield from (f"{name}: {asked[name]}" for name in _ASKED if asked.get(name))
    yield from (f"> {line}" for line in (record.text or "").splitlines())


def _stamp(held: DisclosedSource | ViewedClaim | DisclosedRecord) -> Iterator[str]:
    yield f"Recorded {minute(held.recorded_at)} by {held.actor}."
    if gone := held.retraction:
        yield f"Withdrawn {minute(gone.recorded_at)} by {gone.actor}: {gone.reason}"
