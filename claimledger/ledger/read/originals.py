"""Finds the kept file that a caller means, and gives it back."""

from claimledger.errors import InputError, NotFoundError, VerificationError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.originals import fault_in, originals_among, read_bytes
from claimledger.ledger.log.stamps import stamped
from claimledger.ledger.tables.scopes import scopes_of
from claimledger.ledger.tables.sources import all_versions, live_sources, sources_numbered
from claimledger.ledger.tables.traces import Trace, of_entry, traced
from claimledger.model.checks import shown
from claimledger.results.originals import OriginalFile


def originals_of(prefix: Prefix, source: int) -> dict[int, OriginalBody]:
    """The files that are kept for the source at this entry, oldest first."""
    found = originals_among(prefix, [it.number for it in traced(prefix, [of_entry(source)])])
    return {number: body for number, body in found.items() if source in body.sources}


def original_named(prefix: Prefix, name: str) -> OriginalFile:
    """The file of the source with this name or id, or else the file with this name or hash."""
    number, body = _of_source(prefix, name) or _of_file(prefix, name)
    if fault := fault_in(prefix, body):
        raise VerificationError(f"entry {number} {fault}; run `verify`", entry=number)
    [(stamp, _)] = stamped(prefix, [number])
    rows = sources_numbered(prefix, body.sources)
    return OriginalFile(
        name=body.name,
        sha256=body.sha256,
        size=body.size,
        sources=tuple(rows[each].name for each in body.sources),
        entry=number,
        actor=stamp["actor"],
        recorded_at=stamp["recorded_at"],
        data=read_bytes(prefix, number, body),
    )


def _of_source(prefix: Prefix, name: str) -> tuple[int, OriginalBody] | None:
    """The first file kept for a source's latest version, a live one if it has any."""
    rows = sources_numbered(prefix, all_versions(prefix, name)).values()
    versions = {row.number: row.id for row in rows if row.has_text}
    if not versions:
        return None
    live = [row.number for row in live_sources(prefix, versions.values()).values()]
    if kept := originals_of(prefix, max(live or versions)):
        return next(iter(kept.items()))
    others = [versions[each] for each in sorted(versions) if originals_of(prefix, each)]
    if others:
        raise NotFoundError(
            f"the latest version of {shown(name)} has no original; for the last one that has, "
            f"give its id, {others[-1]}"
        )
    raise NotFoundError(
        f"source {shown(name)} has no original: it was not kept, or it went with an erasure; "
        "to keep one, give the file again with --keep-original (keep_original=True)"
    )


def _of_file(prefix: Prefix, name: str) -> tuple[int, OriginalBody]:
    """The latest file with this name or hash: in the prefix's own scope, or else shared."""
    labels = {name, name.lower()}
    numbers = [it.number for it in traced(prefix, (Trace("file", each) for each in labels))]
    found = {
        number: body
        for number, body in originals_among(prefix, numbers).items()
        if name == body.name or name.lower() == body.sha256
    }
    if not found:
        raise NotFoundError(
            f"no source or kept file is called {shown(name)}; `log --kind original` lists the files"
        )
    scopes = {number: scope or 0 for number, scope in scopes_of(prefix, found).items()}
    homes = [home for home in (prefix.home, 0) if home in scopes.values()]
    if (
        not homes
        and len(set(scopes.values())) > 1
        and len({it.sha256 for it in found.values()}) > 1
    ):
        raise InputError(f"several scopes have a file named {shown(name)}; say which scope")
    latest = max(number for number in found if not homes or scopes[number] == homes[0])
    return latest, found[latest]
