"""Notes on the names, given with a policy, that the ledger does not have."""

from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches

from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.reader import Selection
from claimledger.ledger.tables.sources import versions_seen
from claimledger.model.checks import shown
from claimledger.results import Note
from claimledger.retrieve.queue.conflicts import ConflictItem
from claimledger.services.identity import check_known


def in_precedence(
    prefix: Prefix, order: Sequence[str], items: Sequence[ConflictItem]
) -> Iterator[Note]:
    """A name in the wrong case is refused, or the next source would win its conflicts."""
    cited = {claim.citation.source for item in items for claim in item.timed.conflict.claims}
    for name in order:
        if name in cited or versions_seen(prefix, name):
            continue
        cause = f"no live source is named {shown(name)}"
        if meant := sorted(it for it in cited - set(order) if it.casefold() == name.casefold()):
            raise InputError(f"{cause}; did you mean {shown(meant[0])}?")
        yield Note("precedence", cause + _guess(name, cited))


def in_selection(prefix: Prefix, selection: Selection) -> Iterator[Note]:
    if selection.subject:
        try:
            check_known(prefix, selection.subject)
        except NotFoundError as error:
            yield Note("subject", str(error))
    if (name := selection.predicate) and name not in (used := index.predicate_counts(prefix)):
        yield Note("predicate", f"no claim has the predicate {name}{_guess(name, used)}")


def _guess(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, sorted(known), 1)
    return f"; did you mean {shown(close[0])}?" if close else ""
