"""The tools that write. Trust goes with a source's name, so the model cannot name a new source."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from claimledger import InputError
from claimledger.integrations.mcp.arguments import (
    Name,
    Predicate,
    SubjectId,
    Thread,
    Time,
    entity,
    own_thread,
)
from claimledger.integrations.mcp.terms import Terms

_Text = Annotated[str, Field(max_length=100_000, description="What was said, word for word.")]
_Speaker = Annotated[str | None, Field(max_length=200, description='Who said it, and is its "I".')]
_Role = Annotated[
    Literal["user", "assistant", "tool"] | None,
    Field(description="Whose words these are: the user's own, your reply, or a tool's result."),
]
_User = Annotated[str | None, Field(max_length=200, description="Whom the conversation is with.")]
_Action = Annotated[str, Field(max_length=2000, description="What was done, in a sentence.")]
_Receipts = Annotated[
    list[Annotated[int, Field(strict=True)]],
    Field(max_length=100, description="The `receipt` of each result that it relied on."),
]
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
# What a model's own words have, unless the operator says otherwise.
_MODELS_TRUST = 20


class Writes:
    def __init__(self, terms: Callable[[], Terms]) -> None:
        self._terms = terms

    def tools(self) -> list[Callable[..., dict[str, Any]]]:
        return [self.remember, self.claim, self.record]

    def remember(
        self,
        text: _Text,
        role: _Role = None,
        speaker: _Speaker = None,
        user: _User = None,
        thread: Thread = None,
        time: Time = None,
    ) -> dict[str, Any]:
        """Keep a text, and the claims found in it. It is stamped now unless it has a time.

        Give a turn of the conversation its `role`. With none, it is kept as a note of your own.
        """
        if not text.strip():
            raise InputError("the text is empty; give what is to be remembered")
        terms = self._terms()
        turn = {"role": role or "user", "content": text}
        if turn["role"] == "user":
            user = speaker or user
        elif speaker is not None:
            turn["name"] = speaker
        origin, trust = _standing(role, terms)
        thread = own_thread(terms.source, thread)
        return terms.ledger.remember(
            turn, thread=thread, user=user, time=time, origin=origin, trust=trust
        ).to_dict()

    def record(self, action: _Action, receipts: _Receipts) -> dict[str, Any]:
        """Log something that you did, with the receipts of the reads that you relied on."""
        terms = self._terms()
        return terms.ledger.record(action, receipts=receipts, reference=terms.reference).to_dict()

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
        terms, about = self._terms(), entity(subject, subject_id)
        how: Any = {"valid_from": valid_from, "valid_to": valid_to, "seen_at": seen_at}
        how |= {"negated": negated, "modality": modality}
        if source is None or quote is None:
            own: Any = {"source": terms.source, "origin": terms.origin, "trust": terms.trust}
            return terms.ledger.claim(about, predicate, value, **own, **how).to_dict()
        how["words"] = words
        # A dry run loads spaCy, which would otherwise load while the writer lock is held.
        terms.ledger.extract("Ready.", "ready")
        with terms.ledger.transaction():
            write = terms.ledger.propose(about, predicate, value, source=source, quote=quote, **how)
            # A claim has the trust of the source that it cites.
            if write.claims[0].trust > max(terms.max_quoted_trust, terms.trust or 0):
                raise InputError(
                    "that source is trusted too highly for you to make claims in its name; "
                    "leave out source and quote, to claim it on your own word"
                )
        return write.to_dict()


def _standing(role: str | None, terms: Terms) -> tuple[str, int | None]:
    """The origin and trust of a turn.

    The role is only the model's word, so it changes the label and never raises the trust.
    """
    if role is None or terms.origin == "model":
        return terms.origin, terms.trust
    is_capped = terms.trust is None and terms.origin == "agent" and role != "assistant"
    return "model" if role == "assistant" else role, _MODELS_TRUST if is_capped else terms.trust
