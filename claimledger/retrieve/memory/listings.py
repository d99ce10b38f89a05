"""The live texts whose names begin alike, such as a store's items, kept between reads."""

from typing import NamedTuple

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.source_changes import changed_since
from claimledger.ledger.read.sources import Version, read_versions, versions_under
from claimledger.ledger.textindex.memo import SOURCES, Memo
from claimledger.results.memory import Source

_CHARACTERS_OF_A_UNIT = 1000


class _Listed(NamedTuple):
    position: int
    by_entry: dict[int, Source]


def live_under(prefix: Prefix, start: str) -> tuple[Source, ...]:
    """The live texts whose names begin with `start`, oldest first. Only what is new is read."""
    return Memo(prefix).one(_read, start, on=[SOURCES])


def _read(memo: Memo, start: str) -> tuple[Source, ...]:
    prefix, key = memo.prefix, (_Listed, start)
    known: _Listed | None = memo.recall(key)
    changed: list[Version]
    if known and known.position <= prefix.position:
        listed = dict(known.by_entry)
        changed = [it for it in changed_since(prefix, known.position) if it.name.startswith(start)]
    else:
        listed, changed = {}, versions_under(prefix, start)
    for version in changed:
        if version.retracted:
            listed.pop(version.number, None)
    fresh = list(read_versions(prefix, [it for it in changed if not it.retracted]))
    listed |= {source.entry: source for source in fresh}
    size = sum(1 + len(source.text) // _CHARACTERS_OF_A_UNIT for source in fresh)
    memo.keep(key, _Listed(prefix.position, listed), size)
    return tuple(listed.values())
