"""The calls that an agent makes as it works. See docs/agents.md."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Unpack

from msgspec.structs import replace

import claimledger
from claimledger.facade.ledger.base import Base
from claimledger.model.checks import check_fields
from claimledger.model.time import TimeLike
from claimledger.model.values import ValueLike
from claimledger.results import Write
from claimledger.results.memory import Context, Examples, Procedure, Remembered
from claimledger.services.arguments import (
    ContextOptions,
    ExampleOptions,
    MemoryDetails,
    Name,
    ProposalDetails,
)
from claimledger.services.ingest import workers
from claimledger.services.memory import conversations, episodes, feedback
from claimledger.services.memory import proposals as proposed


class Memory(Base):
    def remember(
        self,
        messages: object,
        *,
        thread: str | None = None,
        user: Name | None = None,
        extractors: Iterable[claimledger.Extractor] = (),
        **details: Unpack[MemoryDetails],
    ) -> Remembered:
        """Log the turns of a conversation, in one commit, stamped now unless they have a `time`.

        `messages` is one message or a list: mappings with a role and a content, a client's message
        objects, or plain text from the user. Turns that are being sent again are skipped. If
        an extractor fails or gives a bad claim, the rest is logged, and `notes` says why.
        """
        given = {"thread": thread, "user": user, **_checked(details)}
        faults: list[str] = []
        runner = workers.ExtractionRunner(self._store, extractors, faults=faults)
        said = conversations.remember(self._store, runner, messages, given)
        return replace(said, notes=(*said.notes, *faults))

    def context(
        self,
        question: str,
        *,
        user: Name | None = None,
        thread: str | None = None,
        turns: int = 6,
        reference: str | None = None,
        retention: str | None = None,
        **options: Unpack[ContextOptions],
    ) -> Context:
        """`View.context`, now, with a receipt."""
        view = self.as_of(receipts=True, reference=reference, retention=retention)
        return view.context(question, user=user, thread=thread, turns=turns, **options)

    def record_episode(
        self,
        task: str,
        outcome: str,
        *,
        success: bool | None = None,
        feedback: str | None = None,
        source: str | None = None,
        **details: Unpack[MemoryDetails],
    ) -> Write:
        """Log a task and what came of it. `success` and `feedback` are its first feedback."""
        given = {"source": source, **_checked(details)}
        return episodes.record_episode(self._store, task, outcome, success, feedback, given)

    def examples(
        self,
        task: str,
        *,
        reference: str | None = None,
        retention: str | None = None,
        **options: Unpack[ExampleOptions],
    ) -> Examples:
        """`View.examples`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference, retention=retention).examples(
            task, **options
        )

    def set_procedure(self, name: str, text: str, **details: Unpack[MemoryDetails]) -> Write:
        """Put a new version of a prompt or other procedure in force, now or from `time`."""
        return episodes.set_procedure(self._store, name, text, _checked(details))

    def procedure(
        self, name: str, *, reference: str | None = None, retention: str | None = None
    ) -> Procedure:
        """`View.procedure`, now, with a receipt."""
        return self.as_of(receipts=True, reference=reference, retention=retention).procedure(name)

    def prefer(
        self,
        user: Name,
        topic: str,
        value: ValueLike,
        *,
        source: str | None = None,
        **details: Unpack[MemoryDetails],
    ) -> Write:
        """Claim `prefers_TOPIC` of a user, from now or `time`. It succeeds the one before."""
        given = {"source": source, **_checked(details)}
        return episodes.prefer(self._store, user, topic, value, given)

    def feedback(
        self,
        about: feedback.Target | Iterable[feedback.Target],
        helpful: bool | None = None,
        *,
        comment: str | None = None,
        receipt: int | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """Log whether items, episodes, claims or sources helped. It changes only their rank.

        `receipt` is that of the read which gave them.
        """
        return feedback.give_feedback(self._store, about, helpful, comment, receipt, recorded_at)

    def propose(
        self,
        subject: Name,
        predicate: str,
        value: ValueLike,
        *,
        source: str,
        quote: str,
        recorded_at: TimeLike | None = None,
        **details: Unpack[ProposalDetails],
    ) -> Write:
        """Log a claim drawn from a `quote`. Raises `InputError` unless its sentence bears it out.

        That goes for the subject, the value, any denial or hedge, the dates and the qualifiers.
        The value may be normalised: £42,000 for "42k". If the quote cannot be read so, give the
        `words` in it that the value stands for.
        """
        check_fields(details, ProposalDetails.__annotations__)
        row = {"subject": subject, "predicate": predicate, "value": value}
        cited = {"source": source, "quote": quote}
        return proposed.propose(self._store, {**row, **cited, **details}, recorded_at)

    def propose_many(
        self,
        proposals: Iterable[Mapping[str, object]],
        *,
        source: str | None = None,
        recorded_at: TimeLike | None = None,
    ) -> Write:
        """`propose` each mapping of its arguments, in one write. `source` is for those with none.

        The good ones are logged. Each that is refused is in `notes`, with its number and cause.
        """
        return proposed.propose_many(self._store, proposals, {"source": source}, recorded_at)


def _checked(details: MemoryDetails) -> Mapping[str, object]:
    check_fields(details, MemoryDetails.__annotations__)
    return details
