"""The order of a source's versions, and which was in force when."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, indexed, ours, written
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import SHARED, sources
from claimledger.ledger.read.sources import Version, read_versions
from claimledger.ledger.tables.feedback import recorded_times
from claimledger.ledger.tables.scopes import scopes_of
from claimledger.model.time import ALWAYS
from claimledger.results.versions import SourceVersion

_NAMED = Prepared(
    select(*sources.c[Version._fields], sources.c.home).where(
        indexed(sources), written(sources), sources.c.has_text, sources.c.name.in_(AMONG)
    )
)
_NAMES_SINCE = select(sources.c.number, sources.c.name).where(
    ours(sources),
    written(sources),
    sources.c.has_text,
    sources.c.number > bindparam("since", type_=BigInteger),
)


def histories(prefix: Prefix, names: Collection[str]) -> dict[tuple[int, str], list[Version]]:
    """By section and name, the versions of these names, retracted ones too, by time and then entry.

    One that has no time comes after all that were logged before it.
    """
    placed: dict[tuple[int, str], list[tuple[int, Version]]] = defaultdict(list)
    latest: dict[tuple[int, str], int] = defaultdict(lambda: ALWAYS)
    for number, name, time, gone, home in sorted(prefix.fetch_among(_NAMED, sorted(names))):
        key = (home, name)
        place = latest[key] if time is None else time
        latest[key] = max(latest[key], place)
        retracted = gone if gone and gone <= prefix.position else None
        placed[key].append((place, Version(number, name, time, retracted)))
    return {key: [version for _, version in sorted(found)] for key, found in placed.items()}


def histories_of(prefix: Prefix, names: Mapping[int, str]) -> list[list[Version]]:
    """The histories of the sources at these entries, given with their names.

    Each is looked for only in its own scope, since every scope may have a source of that name.
    """
    if not prefix.has_scopes:
        return list(histories(prefix, set(names.values())).values())
    by_home = defaultdict(set)
    for entry, scope in sorted(scopes_of(prefix, names).items()):
        by_home[scope or SHARED].add(names[entry])
    found = (histories(prefix.section(home), own) for home, own in by_home.items())
    return [history for each in found for history in each.values()]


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
    prefix: Prefix, position: int, names: Mapping[int, str] | None
) -> list[SourceVersion]:
    """The versions logged after `position` under a name that had one already, in that order.

    Only the histories of `names`, which are by entry, count; or any, if that is None.
    """
    if names is None:
        names = {it.number: it.name for it in prefix.run(_NAMES_SINCE, since=position)}
    numbers: dict[Version, int] = {}
    for history in histories_of(prefix, names):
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
