"""The order of a source's versions, and which was in force when."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import sources
from claimledger.ledger.read.sources import Version, read_versions
from claimledger.ledger.tables.feedback import recorded_times
from claimledger.model.time import ALWAYS
from claimledger.results.versions import SourceVersion

_NAMED = Prepared(
    select(*sources.c[Version._fields]).where(
        indexed(sources), written(sources), sources.c.has_text, sources.c.name.in_(AMONG)
    )
)
_NAMES_SINCE = select(sources.c.name).where(
    ours(sources),
    written(sources),
    sources.c.has_text,
    sources.c.number > bindparam("since", type_=BigInteger),
)


def histories(prefix: Prefix, names: Collection[str]) -> dict[str, list[Version]]:
    """The versions of each of these names, retracted ones too, by time and then by entry.

    One that has no time comes after all that were logged before it.
    """
    placed: dict[str, list[tuple[int, Version]]] = defaultdict(list)
    latest: dict[str, int] = defaultdict(lambda: ALWAYS)
    for number, name, time, gone in sorted(map(tuple, prefix.fetch_among(_NAMED, sorted(names)))):
        place = latest[name] if time is None else time
        latest[name] = max(latest[name], place)
        retracted = gone if gone and gone <= prefix.position else None
        placed[name].append((place, Version(number, name, time, retracted)))
    return {name: [version for _, version in sorted(found)] for name, found in placed.items()}


def in_force(
    prefix: Prefix, versions: Sequence[Version], instant: int, *, is_now: bool = False
) -> Version | None:
    """The last of these versions that had started by `instant`.

    One starts at its own time or, lacking that, when it was recorded. If the instant `is_now`, all
    that is in the prefix has been recorded, though a fast clock may have dated it later.
    """
    undated = set() if is_now else {each.number for each in versions if each.time is None}
    recorded = recorded_times(prefix, undated) if undated else {}
    for version in reversed(versions):
        start = recorded.get(version.number, instant) if version.time is None else version.time
        if start <= instant:
            return version
    return None


def gained_since(
    prefix: Prefix, position: int, names: Collection[str] | None
) -> list[SourceVersion]:
    """The versions logged after `position` under a name that had one already, in that order.

    If `names` is None, any name counts.
    """
    if names is None:
        names = set(prefix.run(_NAMES_SINCE, since=position).scalars())
    numbers: dict[Version, int] = {}
    for history in histories(prefix, names).values():
        known = max(position, min(each.number for each in history))
        numbers |= {each: at for at, each in enumerate(history, 1) if each.number > known}
    return described(prefix, dict(sorted(numbers.items())))


def described(prefix: Prefix, numbers: dict[Version, int]) -> list[SourceVersion]:
    """Versions as a caller is given them. `numbers` has the place of each in its history."""
    whole = read_versions(prefix, list(numbers))
    return [
        SourceVersion(it.name, it.source_id, number, it.time, it.entry, bool(it.retraction))
        for it, number in zip(whole, numbers.values(), strict=True)
    ]
