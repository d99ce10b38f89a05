"""The reads of an agent's memory, in the form that a receipt repeats."""

from collections.abc import Callable
from typing import Any

from claimledger.errors import InputError
from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.sources import (
    procedure_in_force,
    read_versions,
    versions_named,
    versions_under,
)
from claimledger.model.checks import check_flag, check_text, check_whole
from claimledger.model.sources import check_source_name
from claimledger.model.time import format_instant
from claimledger.results import Listing
from claimledger.results.memory import Context, Examples, Procedure, Source


def _context(reader: Reader, **arguments: Any) -> Context:
    from claimledger.retrieve.memory.context import context  # numpy is slow to load

    return context(reader, **arguments)


def _examples(reader: Reader, query: object, **arguments: Any) -> Examples:
    from claimledger.retrieve.memory.examples import examples

    return examples(reader.prefix, reader.viewpoint, query, **arguments)


def _procedure(reader: Reader, name: object) -> Procedure:
    viewpoint, checked = reader.viewpoint, check_source_name(name)
    is_now = not viewpoint.valid_at_given
    source = procedure_in_force(reader.prefix, checked, viewpoint.valid_at, is_now=is_now)
    times = map(format_instant, (viewpoint.valid_at, viewpoint.known_at))
    return Procedure(
        checked,
        source,
        next(times),
        next(times),
        viewpoint.position,
        bool(source and source.imported),
    )


def _sources(
    reader: Reader, names: list[object], prefix: object, retracted: object, limit: object
) -> Listing[Source]:
    if names and prefix is not None:
        raise InputError("give names or a prefix, not both")
    if names:
        versions = versions_named(reader.prefix, list(map(check_source_name, names)))
    else:
        start = "" if prefix in (None, "") else check_text(prefix, "prefix")
        versions = versions_under(reader.prefix, start)
    if not check_flag(retracted, "retracted"):
        versions = [each for each in versions if not each.retracted]
    last = versions if limit is None else versions[-check_whole(limit, "limit", 1) :]
    viewpoint, found = reader.viewpoint, tuple(read_versions(reader.prefix, last))
    known_at = format_instant(viewpoint.known_at)
    return Listing(found, None, known_at, viewpoint.position, len(last) < len(versions))


RECALLS: dict[str, Callable[..., Any]] = {
    "context": _context,
    "examples": _examples,
    "procedure": _procedure,
    "sources": _sources,
}
