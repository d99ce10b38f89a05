"""How names, values, times and claims are put in words, wherever they are shown."""

from claimledger.results.accounts import Judgement
from claimledger.results.answers import (
    Answer,
    Citation,
    Claim,
    Conflict,
    Entity,
    LikelyLink,
    Ruling,
    Side,
    ViewedClaim,
    ViewedRuling,
)
from claimledger.results.extraction import Finding

_ID_DIGITS = 8
_VERDICTS = {"same": "is", "different": "is not", "unsure": "may or may not be"}


def named(name: str, identifier: str | None) -> str:
    return f"{name} (id {identifier})" if identifier else name


def spelt(entity: Entity) -> str:
    return named(entity.name, entity.id)


def topic(about: Answer | Claim | Conflict | Finding | ViewedRuling) -> str:
    return f"{named(about.subject, about.subject_id)}, {about.predicate}"


def value_of(claim: Claim | Finding) -> str:
    qualifiers = "".join(f" [{name}: {value}]" for name, value in claim.qualifiers.items())
    return f"{'not ' * claim.negated}{named(claim.value, claim.value_id)}{qualifiers}"


def statement(claim: Claim | Finding) -> str:
    return f"{topic(claim)}: {value_of(claim)}"


def side_of(side: Side) -> str:
    value = named(side.value, (side.claims or side.derivations)[0].value_id)
    return f"{'' if side.certain else 'possibly '}{'not ' * side.negated}{value}"


def dates_of(claim: Claim | Finding) -> list[str]:
    labelled = {"from": claim.valid_from, "seen": claim.seen_at, "to": claim.valid_to}
    labelled["until"] = claim.succeeded_at if isinstance(claim, ViewedClaim) else None
    dates = [f"{label} {minute(time)}" for label, time in labelled.items() if time]
    return ([] if claim.modality == "stated" else [claim.modality]) + dates or ["undated"]


def place_of(cited: Citation) -> str:
    return _place_in_source(cited) + (f" in scope {cited.scope}" if cited.scope else "")


def _place_in_source(cited: Citation) -> str:
    if cited.column and cited.column.startswith(("$.", "$[")):  # a path into JSON
        return f"{cited.source} {cited.column}"
    if cited.row is not None:
        return f"{cited.source} row {cited.row} ({cited.column})"
    return cited.source if cited.page is None else f"{cited.source} p. {cited.page}"


def extent(conflict: Conflict | ViewedRuling) -> str:
    """When a conflict or a ruling holds, such as "from 2025-03-01" or "at all times"."""
    return extent_of(conflict.valid_from, conflict.valid_to)


def extent_of(start: str | None, end: str | None) -> str:
    bounds = [("from", start), ("to", end)]
    return " ".join(f"{word} {minute(time)}" for word, time in bounds if time) or "at all times"


def ruled_for(ruling: Ruling) -> str:
    if ruling.winner is None:
        return "no side"
    return f"{ruling.winner_subject}, {ruling.predicate}: {'not ' * ruling.negated}{ruling.winner}"


def choice(ruling: ViewedRuling) -> str:
    """What a ruling chose, such as "Dana Royle over Ivo Marsh"."""
    chosen = ruling.chosen or ("no side" if ruling.state == "abstained" else "a side")
    if not ruling.over:
        return chosen
    return f"{chosen} {'of' if ruling.state == 'abstained' else 'over'} {some([*ruling.over], 5)}"


def ruled_by(ruling: Ruling) -> str:
    return f"{ruling.judge}, asked by {ruling.actor}," if ruling.judge else ruling.actor


def lapse(ruling: ViewedRuling) -> str:
    """Why a ruling does not cover a conflict that it bears on."""
    if not ruling.lapsed_by:
        is_narrow = ruling.state == "standing"
        return f"it holds only {extent(ruling)}" if is_narrow else "it no longer settles every side"
    said = [
        f"{statement(it)} ({place_of(it.citation)}, claim {short(it.id)})"
        for it in ruling.lapsed_by
    ]
    if any(claim.id not in ruling.claims for claim in ruling.lapsed_by):
        return f"it did not see {some(said, 3)}"
    is_retracted = all(claim.retraction for claim in ruling.lapsed_by)
    return (
        f"its winner {'was retracted' if is_retracted else 'is no longer a side'}: {some(said, 3)}"
    )


def judged(judgement: Judgement) -> str:
    one, other = map(spelt, judgement.names)
    return f"{one} {_VERDICTS[judgement.verdict]} {other}"


def likely_one(link: LikelyLink) -> str:
    one, other = map(spelt, link.names)
    return f"{one} and {other} are likely to be one entity ({link.reason})"


def short(long_id: str) -> str:
    return long_id[:_ID_DIGITS]


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: list[str], shown: int) -> str:
    """The first `shown` names, and a count of the rest: "a, b +3"."""
    rest = f" +{len(names) - shown}" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def minute(iso: str) -> str:
    """A time to the minute, or its date if it is a midnight in UTC. `--json` has it in full."""
    if "T" not in iso or iso.endswith("T00:00:00Z"):
        return day(iso)
    return f"{iso[:10]} {iso[11:16]}Z"


def day(iso: str) -> str:
    return iso[:10]
