"""The tools that read. Each logs a receipt. Most are made from the table of calls."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Annotated, Any, NamedTuple, cast

from pydantic import Field

from claimledger import RefusedError, Requisition, View
from claimledger.facade.calls import VIEW_CALLS
from claimledger.integrations.mcp.arguments import (
    Budget,
    KnownAt,
    Limit,
    Name,
    Offset,
    Predicate,
    Question,
    SubjectId,
    Thread,
    ValidAt,
    entity,
    own_thread,
)
from claimledger.integrations.mcp.terms import Terms

Tool = Callable[..., dict[str, Any]]


class _Offer(NamedTuple):
    """A `View` method offered as a tool: its description, and the `arguments` that a model may
    give.

    Each argument has the method's default and the type in `_TYPES`, unless `defaults` or `types`
    overrides that.
    """

    call: str
    description: str
    arguments: str
    defaults: Mapping[str, object] = {}
    types: Mapping[str, object] = {}


_OFFERS = {
    "search": _Offer(
        "search",
        "Find cited passages and claims, best first. A contested claim comes with its rivals.",
        "query limit budget abstain known_at valid_at",
        {"limit": 5, "budget": 2000, "abstain": True},
    ),
    "get": _Offer(
        "get",
        "Every value that holds for a subject and predicate, with its status and citations. "
        "Check `unread`: later passages that may have changed it.",
        "subject predicate subject_id known_at valid_at",
    ),
    "history": _Offer(
        "history",
        "The claims ever made about a subject, by predicate and then oldest first.",
        "subject predicate subject_id limit offset known_at",
        {"limit": 20},
    ),
    "conflicts": _Offer(
        "conflicts",
        "Where sources disagree: every side, with its citations and any ruling.",
        "subject predicate limit offset known_at valid_at",
        {"limit": 10},
    ),
    "discrepancies": _Offer(
        "discrepancies",
        "Sentences that say nearly the same, but differ in a figure, a date, a name or a denial.",
        "limit offset known_at",
        {"limit": 10},
    ),
    "compare": _Offer(
        "compare",
        "The sentences and rows that differ between two versions of a source, or its last two.",
        "name old new limit known_at",
        {"limit": 20},
    ),
    "explain": _Offer(
        "why",
        "Why an answer stands as it does, or, given a claim's id alone, why that claim does.",
        "subject predicate subject_id known_at valid_at",
        types={
            "subject": Annotated[
                str, Field(max_length=500, description="An entity, or a claim's id.")
            ]
        },
    ),
    "path": _Offer(
        "path",
        "Find the shortest chains of cited claims that connect two entities.",
        "start end depth limit known_at valid_at",
        {"depth": 4, "limit": 3},
    ),
}
_Version = Annotated[int, Field(ge=1, description="A version's number, from 1.")]
_MaxAge = Annotated[
    str | None,
    Field(max_length=30, description="Refuse it if not confirmed this lately: 12h, 90d, 6w or 1y."),
]
_MinTrust = Annotated[
    int | None, Field(ge=0, le=100, description="Refuse it if no source is trusted this much.")
]
_Strict = Annotated[bool, Field(description="Refuse it if a later passage may have changed it.")]
# Each argument of a call, as it is described and bounded for a model.
_TYPES: dict[str, Any] = {
    "subject": Name,
    "name": Annotated[str, Field(max_length=500, description="A source's name.")],
    "old": _Version,
    "new": _Version,
    "start": Name,
    "end": Name,
    "predicate": Predicate,
    "query": Question,
    "limit": Limit,
    "offset": Offset,
    "budget": Budget,
    "abstain": Annotated[bool, Field(description="False gives the nearest passages, however far.")],
    "depth": Annotated[int, Field(ge=1, le=6, description="The most steps.")],
}
# The arguments that are the tool's own: they choose the view, or qualify the subject.
_OWN = {"known_at": KnownAt, "valid_at": ValidAt, "subject_id": SubjectId}


def call_behind(tool: str) -> str:
    """The name of the library's call that a tool makes."""
    return _OFFERS[tool].call if tool in _OFFERS else tool


class Reads:
    def __init__(self, terms: Callable[[], Terms]) -> None:
        self._terms = terms

    def tools(self) -> list[Tool]:
        search, get, *others = (self._tool(name, offer) for name, offer in _OFFERS.items())
        return [search, self.context, get, self.require, *others]

    def context(
        self,
        question: Question,
        user: Name | None = None,
        thread: Thread = None,
        budget: Budget = 2000,
    ) -> dict[str, Any]:
        """The user's profile, evidence on a question and the latest turns, as one cited text."""
        terms = self._terms()
        own = own_thread(terms.source, thread)
        if thread is not None and terms.ledger.as_of().sources(prefix=f"{own}#", limit=1):
            thread = own
        found = self._view().context(question, user=user, thread=thread, budget=budget)
        about = ("user", "thread", "tokens", "truncated", "position", "erased", "receipt")
        candidates = [each.to_dict() for each in found.candidates]
        fields = {name: getattr(found, name) for name in about}
        return {"prompt": found.to_prompt(), "candidates": candidates, **fields}

    def require(
        self,
        subject: Name,
        predicate: Predicate,
        subject_id: SubjectId = None,
        max_age: _MaxAge = None,
        min_trust: _MinTrust = None,
        strict: _Strict = True,
    ) -> dict[str, Any]:
        """The one value that is fit to act on now. Ask for it before you act on a fact.

        If `refused` is true there is no `value`: do not act. `cause` and `reason` say why, and
        `answer` has the evidence, which you can put to the user.
        """
        # A refusal is an answer. As an error, hosts would drop its evidence and ask for a retry.
        try:
            found = self._view().require(
                entity(subject, subject_id),
                predicate,
                max_age=max_age,
                min_trust=min_trust,
                strict=strict,
            )
        except RefusedError as refusal:
            return {"refused": True, **cast(Requisition, refusal.result).to_dict()}
        return {"refused": False, **found.to_dict()}

    def _tool(self, name: str, offer: _Offer) -> Tool:
        def read(
            known_at: str | None = None,
            valid_at: str | None = None,
            subject_id: str | None = None,
            **given: Any,
        ) -> dict[str, Any]:
            if subject_id is not None:
                given["subject"] = entity(given["subject"], subject_id)
            result = VIEW_CALLS[offer.call].method(self._view(known_at, valid_at), **given)
            return dict(result.to_dict())

        # The SDK takes a tool's name, description and schema from these.
        tool: Any = read
        parameters = [_parameter(offer, each) for each in offer.arguments.split()]
        tool.__name__, tool.__doc__ = name, offer.description
        tool.__signature__ = Signature(parameters, return_annotation=dict[str, Any])
        return read

    def _view(self, known_at: str | None = None, valid_at: str | None = None) -> View:
        terms = self._terms()
        return terms.ledger.as_of(known_at, valid_at, receipts=True, reference=terms.reference)


def _parameter(offer: _Offer, name: str) -> Parameter:
    if name in _OWN:
        return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=_OWN[name])
    default = offer.defaults.get(name, VIEW_CALLS[offer.call].arguments[name].default)
    kind = offer.types.get(name) or (_TYPES[name] | None if default is None else _TYPES[name])
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)
