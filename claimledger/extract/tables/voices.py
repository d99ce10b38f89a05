"""Source names that differ only in spelling, which would count as two voices that agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from claimledger.model.checks import shown


def one_spelling(names: Iterable[str], logged: Collection[str]) -> dict[str, str]:
    """The spelling to use for each of a table's source names, where case or spacing varies.

    That is the ledger's if it has one, and otherwise the table's commonest. A name that the ledger
    has already is never changed.
    """
    counts = Counter(names)
    chosen: dict[str, str] = {}
    for name in [*sorted(logged), *sorted(counts, key=lambda it: (-counts[it], it))]:
        chosen.setdefault(_folded(name), name)
    return {name: name if name in logged else chosen[_folded(name)] for name in counts}


def spelling_notes(spellings: dict[str, str], logged: Collection[str]) -> Iterator[str]:
    """Which names were changed, and which of those that are left nearly match another."""
    for name, chosen in spellings.items():
        if name != chosen:
            yield f"source {shown(name)} nearly matches {shown(chosen)}, and was taken as that one"
    alike = defaultdict(list)
    for name in sorted({*spellings.values(), *logged}):
        alike[re.sub(r"^the\b|[\W_]", "", name.casefold())].append(name)
    for names in alike.values():
        if len(names) > 1 and not spellings.keys().isdisjoint(names):
            listed = " and ".join(map(shown, names))
            yield f"sources {listed} nearly match, but are two voices unless they are spelt alike"


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
