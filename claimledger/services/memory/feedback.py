"""Logs feedback on search results, episodes, claims and sources."""

import re
from collections.abc import Iterable, Iterator

from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import FeedbackBody
from claimledger.ledger.read.receipts import read_receipt
from claimledger.ledger.read.sources import versions_named
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import claim_identified
from claimledger.ledger.tables.sources import section_named
from claimledger.model.checks import check_flag, check_text, shown
from claimledger.results import Citation, Claim, Item, Write
from claimledger.results.memory import Episode, Source

Target = str | Citation | Claim | Episode | Item | Source | Write
_Spot = tuple[int, tuple[int, int] | None]


def give_feedback(
    store: Store,
    about: object,
    helpful: object,
    comment: object,
    receipt: int | None,
    recorded_at: object,
) -> Write:
    if helpful is None and comment is None:
        raise InputError("the feedback is empty; say whether it was helpful, or give a comment")
    verdict = None if helpful is None else check_flag(helpful, "helpful")
    said = [] if comment is None else [check_text(comment, "the comment")]
    is_many = isinstance(about, Iterable) and not isinstance(about, str)
    targets = list(about) if is_many and isinstance(about, Iterable) else [about]
    with store.write(recorded_at) as write:
        if receipt is not None:
            read_receipt(write.before, receipt)
        spots = dict.fromkeys(spot for each in targets for spot in _spots(write.before, each))
        for entry, span in spots:
            write.append(FeedbackBody(entry, verdict, span, receipt and int(receipt)), *said)
        return Write(write.finish().position, duplicate=False, added=len(spots))


def _spots(prefix: Prefix, target: object) -> Iterator[_Spot]:
    """Resolve what feedback is about to (entry number, span) pairs.

    The span is None unless the feedback is on only part of a source.
    """
    match target:
        case Item() if target.citation.start is None:
            yield _claim(prefix, target.claims[0].id)
        case Item() | Episode():
            yield from _spots(prefix, target.citation)
        case Claim():
            yield _claim(prefix, target.id)
        case Citation(start=int(start), end=int(end)):
            yield from ((entry, (start, end)) for entry, _ in _spots(prefix, target.source_id))
        case Source() | Write(source_id=str()):
            yield from _spots(prefix, target.source_id)
        case Write() if target.claims:
            yield from (_claim(prefix, claim.id) for claim in target.claims)
        case str():
            yield from _named(prefix, check_text(target, "what the feedback is about"))
        case _:
            raise InputError(
                f"there can be no feedback on {shown(target)}; "
                "give an item, an episode, a claim, or a source's name or id"
            )


def _named(prefix: Prefix, name: str) -> list[_Spot]:
    """The (entry number, None) of each live version of a source or, if none is live, of its last.

    If no source has this name or id, it is tried as a claim's id.
    """
    if versions := versions_named(section_named(prefix, name), [name]):
        live = [each for each in versions if not each.retracted]
        return [(each.number, None) for each in live or versions[-1:]]
    if re.fullmatch("[0-9a-f]{8,32}", name):
        return [_claim(prefix, name)]
    raise NotFoundError(f"no source with a text is named {shown(name)}; `log` lists the sources")


def _claim(prefix: Prefix, claim_id: str) -> _Spot:
    claim = claim_identified(prefix, claim_id)
    return (claim.source_entry, claim.span) if claim.span else (claim.entry, None)
