"""The tools that write. Trust goes with a source's name, so the model cannot name a new source."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from claimledger import InputError, Ledger
from claimledger.integrations.mcp.arguments import (
    Name,
    Predicate,
    SubjectId,
    Thread,
    Time,
    entity,
    own_thread,
)

_Text = Annotated[str, Field(max_length=100_000, description="What was said, word for word.")]
_Speaker = Annotated[str | None, Field(max_length=200, description='Who said it, and is its "I".')]
_Value = Annotated[str | bool | int | float, Field(description="A name, amount, date or text.")]
_Source = Annotated[
    str | None, Field(max_length=500, description="The name of the source that has the quote.")
]
_Words = Annotated[
    str | None,
    Field(
        max_length=500,
        description="The words of the quote that the value stands for, such as 42k for £42,000.",
    ),
]
_Quote = Annotated[
    str | None, Field(max_length=2000, description="Its exact words, which state the claim.")
]
_LONGEST_VALUE = 2000


class Writes(NamedTuple):
    ledger: Ledger
    source: str
    origin: str
    trust: int | None
    max_quoted_trust: int

    def tools(self) -> list[Callable[..., dict[str, Any]]]:
        return [self.remember, self.claim]

    def remember(
        self, text: _Text, speaker: _Speaker = None, thread: Thread = None, time: Time = None
    ) -> dict[str, Any]:
        """Keep a text, and the claims found in it. It is stamped now unless it has a time."""
        if not text.strip():
            raise InputError("the text is empty; give what is to be remembered")
        return self.ledger.remember(
            text,
            thread=own_thread(self.source, thread),
            user=speaker,
            time=time,
            origin=self.origin,
            trust=self.trust,
        ).to_dict()

    def claim(
        self,
        subject: Name,
        predicate: Predicate,
        value: _Value,
        source: _Source = None,
        quote: _Quote = None,
        subject_id: SubjectId = None,
        valid_from: Time = None,
        valid_to: Time = None,
        seen_at: Time = None,
        words: _Words = None,
        negated: bool = False,
        modality: Literal["stated", "hedged", "past"] = "stated",
    ) -> dict[str, Any]:
        """Log one fact. With a source and a quote, it is refused unless the quote supports it.

        Without them it stands on your own word. It overwrites nothing: a rival makes a conflict.
        """
        if (source is None) != (quote is None):
            raise InputError("give a source together with a quote from it, or neither")
        if words is not None and quote is None:
            raise InputError("words are part of a quote; give the source and the quote too")
        if len(str(value)) > _LONGEST_VALUE:
            raise InputError(f"the value is over {_LONGEST_VALUE:,} characters; use remember")
        about = entity(subject, subject_id)
        how: Any = {"valid_from": valid_from, "valid_to": valid_to, "seen_at": seen_at}
        how |= {"negated": negated, "modality": modality}
        if source is None or quote is None:
            own: Any = {"source": self.source, "origin": self.origin, "trust": self.trust}
            return self.ledger.claim(about, predicate, value, **own, **how).to_dict()
        how["words"] = words
        # A dry run loads spaCy, which would otherwise load while the writer lock is held.
        self.ledger.extract("Ready.", "ready")
        with self.ledger.transaction():
            write = self.ledger.propose(about, predicate, value, source=source, quote=quote, **how)
            # A claim has the trust of the source that it cites.
            if write.claims[0].trust > max(self.max_quoted_trust, self.trust or 0):
                raise InputError(
                    "that source is trusted too highly for you to make claims in its name; "
                    "leave out source and quote, to claim it on your own word"
                )
        return write.to_dict()
