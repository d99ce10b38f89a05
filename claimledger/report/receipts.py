"""What a receipt's read returned, as it was logged, and what has become of it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies import decode_body
from claimledger.ledger.log.bodies.records import ActionBody
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.receipts import LoggedReceipt
from claimledger.ledger.tables import scopes
from claimledger.ledger.tables.claims import claims_numbered
from claimledger.ledger.tables.erased import has_erasures
from claimledger.report import bounds
from claimledger.report.changes import ShownChange, changes_since
from claimledger.report.outline import Part, outline, side_words
from claimledger.results import Action, Claim, Receipt, Replay, wording
from claimledger.results.impact import Impact
from claimledger.results.returned import Outcome, outcome_of, returned
from claimledger.retrieve.impact.retrials import Rerun
from claimledger.retrieve.impact.review import Review, can_be_judged

# The lists of a result that say how it was found, not what.
_ASIDES = ("cuts", "notes", "variables")
_FIRST = ("query", "subject", "predicate")


class Loss(NamedTuple):
    """What is still known of a result that has been erased, in whole or in part.

    `lists` has the name of each of its lists that had items, with how many and how many are erased.
    `remaining` are claims that it cited which the ledger still has, though the result does not.
    """

    claims: int
    erased_claims: int
    sources: int
    lists: list[tuple[str, int, int]]
    remaining: list[Claim]
    more_remaining: int


class ShownRead(NamedTuple):
    """A receipt's read as the page shows it: what was asked, returned, and has changed since.

    `values` are those of its answer, if it had just one and that is whole. It has an `impact` if
    it has been undermined. If not it `stands`, unless there is no telling.
    `other_actions` counts those that relied on it too, but concern a scope that it did not see.
    """

    replay: Replay
    arguments: list[tuple[str, str]]
    actions: list[Action]
    other_actions: int
    # Whether anything has been erased in any scope, which may have taken an action with it.
    may_lack_actions: bool
    is_valid_at_given: bool
    outcome: Outcome
    values: list[str]
    outline: Part
    loss: Loss | None
    prompt: str | None
    impact: Impact | None
    stands: bool
    changes: list[ShownChange]
    more_changes: int
    # The ids of the sources that what remains of the result cites.
    sources: set[str]

    @property
    def cited(self) -> set[int]:
        """The entries of the claims that it shows."""
        entries = {part.entry for part in self.outline.walk() if part.entry}
        return entries.union(claim.entry for claim in (self.loss.remaining if self.loss else ()))

    @property
    def is_empty(self) -> bool:
        """Whether the result is known to have had a place for findings, and none in it."""
        result = self.replay.result
        if self.replay.receipt.operation == "procedure":
            return not (self.loss or result["source"])
        lists = [it for name, it in result.items() if isinstance(it, list) and name not in _ASIDES]
        is_told = self.loss or self.outcome.status or self.sources or result.get("old")
        return not is_told and bool(lists) and not any(lists)

    @property
    def is_cut(self) -> bool:
        is_cut = any(part.more for part in self.outline.walk())
        return is_cut or bool(self.more_changes or (self.loss and self.loss.more_remaining))


class Brief(NamedTuple):
    """What a replay alone tells of a read. If it `can_stand`, it does unless it has an impact."""

    outcome: Outcome
    values: list[str]
    outline: Part
    matches: bool | None
    can_stand: bool


def brief_of(replay: Replay) -> Brief:
    outcome = outcome_of(replay.receipt, replay.result)
    answer = replay.result.get("answer", replay.result)
    sides = answer.get("values", ()) if "status" in answer and not outcome.is_erased else ()
    is_sound = not (replay.erased or replay.matches is False)
    return Brief(
        outcome,
        [side_words(it) + " (preferred)" * it["preferred"] for it in sides],
        outline(replay.result),
        replay.matches,
        is_sound and can_be_judged(replay.receipt),
    )


def arguments_of(read: Receipt | Impact) -> list[tuple[str, str]]:
    """What a read was asked, by name and in words, with what it was about first."""
    given = read.arguments or {}
    asked = ({name: given.get(name) for name in _FIRST} | dict(given)).items()
    return [(name, _words(it)) for name, it in asked if it is not None and it != []]


def read_of(now: Reader, replay: Replay, logged: LoggedReceipt, rerun: Rerun) -> ShownRead:
    prefix = scopes.as_read(now.prefix, logged.scope, logged.empty_scopes)
    relying = replay.receipt.actions
    actions = _in_scope(now.prefix, prefix, relying) if logged.scope else list(relying)
    impact = next(Review(now, rerun).of([replay.receipt.id]), None)
    result, brief = replay.result, brief_of(replay)
    changes = changes_since(prefix, logged.body, replay.changes, impact.changes if impact else ())
    kept = sorted(changes, key=lambda it: not it.undermines)[: bounds.RETURNED]
    outcome = brief.outcome
    return ShownRead(
        replay=replay,
        arguments=arguments_of(replay.receipt),
        actions=actions,
        other_actions=len(relying) - len(actions),
        may_lack_actions=replay.erased or has_erasures(now.prefix),
        is_valid_at_given=logged.body.valid_at_given,
        outcome=outcome,
        values=brief.values,
        outline=brief.outline,
        loss=_loss(prefix, logged) if outcome.is_erased else None,
        prompt=None if outcome.is_erased else replay.to_prompt(),
        impact=impact,
        stands=brief.can_stand and not impact,
        changes=[it for it in changes if it in kept],
        more_changes=len(changes[bounds.RETURNED :]),
        sources={item.source_id for item in returned(result)},
    )


def _in_scope(prefix: Prefix, read: Prefix, actions: Sequence[Action]) -> list[Action]:
    """The actions that concern no scope beyond those of the `read`.

    One concerns the scopes that it was logged under, if any, and those of each of its receipts.
    """
    foreign = set()
    for stamp, body in stamped(prefix, [action.entry for action in actions]):
        number = stamp["entry"]
        concerned = [number, *decode_body(body, ActionBody, number).receipts]
        if any(
            it and it not in read.sections for it in scopes.scopes_of(prefix, concerned).values()
        ):
            foreign.add(number)
    return [action for action in actions if action.entry not in foreign]


def _loss(prefix: Prefix, logged: LoggedReceipt) -> Loss:
    body, result = logged.body, logged.result
    kept = claims_numbered(prefix, body.claims)
    shown = {item.entry for item in returned(result)}
    remaining = [claim.public() for claim in kept if claim.entry not in shown]
    return Loss(
        claims=len(body.claims),
        erased_claims=len(body.claims) - len(kept),
        sources=len(body.sources),
        lists=[(name, n, result[name].count({"erased": True})) for name, n in body.lists if n],
        remaining=remaining[: bounds.RETURNED],
        more_remaining=len(remaining[bounds.RETURNED :]),
    )


def _words(argument: Any) -> str:
    if isinstance(argument, dict) and "name" in argument:
        return wording.named(argument["name"], argument.get("id"))
    if isinstance(argument, bool):
        return "yes" if argument else "no"
    return ", ".join(map(_words, argument)) if isinstance(argument, list) else str(argument)
