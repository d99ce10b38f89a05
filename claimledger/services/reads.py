"""The function behind each read and, at the end, `READS`: the table that receipts and erasure use.

A read is a function of a `Reader` and of keyword arguments that are plain data, so that its receipt
can hold them and a replay can run it again. Its name and those of its arguments are therefore in
stored receipts, and are kept for good. It can gain an argument, whose default must do what the read
did before: an argument that is left at its default is not logged.
"""

from __future__ import annotations

import dataclasses
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, Unpack

import msgspec

from claimledger.algebra import requirements
from claimledger.errors import InputError
from claimledger.ledger.erasure import retention
from claimledger.ledger.erasure.treatments import Treatment
from claimledger.ledger.read import (
    diff,
    digest,
    entities,
    log,
    receipts,
    rulings,
    source_claims,
    sources,
    why,
)
from claimledger.ledger.read.graph import reader as inference
from claimledger.ledger.read.listings import listing_of, page_of, sliced
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables import definitions
from claimledger.ledger.tables import sources as source_table
from claimledger.ledger.tables.claims import claims_identified
from claimledger.ledger.tables.erased import has_erasures
from claimledger.model.checks import check_choice, check_flag, check_text, check_whole
from claimledger.model.doubts import read_doubt
from claimledger.model.names import check_entity
from claimledger.model.sources import check_source_name
from claimledger.model.time import format_instant
from claimledger.results import (
    Account,
    Answer,
    Diff,
    Digest,
    Discrepancy,
    Entity,
    Entry,
    Evidence,
    Hold,
    Identity,
    Impact,
    LikelyDuplicate,
    Listing,
    Receipt,
    Requisition,
    RulePack,
    ViewedClaim,
)
from claimledger.results.graph import Graph, Matches, Paths, Profile
from claimledger.results.memory import Context, Examples, Procedure, Source
from claimledger.results.queue import Queue
from claimledger.results.surveys import Conflicts, Gaps, Overview, Stats
from claimledger.results.versions import Comparison
from claimledger.retrieve import duplicates
from claimledger.retrieve.discrepancies import sweep
from claimledger.retrieve.graph import cautions, gaps, neighbours, overview, paths, queries
from claimledger.retrieve.impact import review
from claimledger.retrieve.memory import context, examples, listings
from claimledger.retrieve.queue import listing as queue_listing
from claimledger.retrieve.search import evidence
from claimledger.retrieve.unread.passages import unread, unread_of_each
from claimledger.retrieve.versions import comparison
from claimledger.services.arguments import Name, Weighing
from claimledger.services.requests import Page, QueueRequest, SearchRequest, WeighedPage

_P = ParamSpec("_P")
_R = TypeVar("_R")


@dataclasses.dataclass(frozen=True)
class Read(Generic[_P, _R]):
    """One kind of read, as listed in `READS`: its name, its function and how it is logged.

    `version` is logged with each receipt, and a replay recomputes only a receipt of the present
    version. Raise it when the read could give another result for the same log and arguments.
    `erasure` says how an erasure treats its receipts. If it `uses_index`, they record which
    vocabulary built the search index.

    `only` has the versions that added or changed just some fields of the result, with their names.
    A receipt of an earlier version is then still recomputed, and compared without those fields.
    """

    name: str
    function: Callable[Concatenate[Reader, _P], _R]
    version: int
    erasure: Treatment
    uses_index: bool
    only: Mapping[int, str] = dataclasses.field(default_factory=dict)

    def fields_since(self, version: int) -> set[str] | None:
        """The fields in which a result of some version may differ. None if it may in any other."""
        later = range(version + 1, self.version + 1)
        is_known = version <= self.version and all(each in self.only for each in later)
        return {field for each in later for field in self.only[each].split()} if is_known else None

    def request(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments that a receipt logs: all but those that are at their defaults."""
        defaults = self.function.__kwdefaults__ or {}
        return {name: it for name, it in arguments.items() if it is not defaults.get(name, ...)}

    def run(self, reader: Reader, arguments: Mapping[str, Any]) -> _R:
        """Make the read, with arguments as a caller gave them or as a receipt has them."""
        for name, it in arguments.items():
            if isinstance(it, dict) and _is_entity(it) and name in self._entities:
                arguments = {**arguments, name: Entity(**it)}
        function: Callable[..., _R] = self.function
        result = function(reader, **arguments)
        # An answer knows whether an erasure touched it. Anything wider only may have been.
        is_wide = not isinstance(result, (Answer, Requisition))
        return amended(result, erased=True) if is_wide and has_erasures(reader.prefix) else result

    @cached_property
    def _entities(self) -> set[str]:
        """The arguments that can be an `Entity`, which a receipt holds as a JSON object."""
        hints = typing.get_type_hints(self.function)
        return {name for name, hint in hints.items() if Entity in (hint, *typing.get_args(hint))}


def _is_entity(given: dict[str, Any]) -> bool:
    return {"name"} <= given.keys() <= {"name", "id"}


def amended(result: _R, **fields: Any) -> _R:
    """A copy of a frozen result, with these fields replaced."""
    replace: Any = dataclasses.replace if isinstance(result, Listing) else msgspec.structs.replace
    copy: _R = replace(result, **fields)
    return copy


def _get(
    reader: Reader,
    *,
    subject: Name,
    predicate: str,
    infer: bool = False,
    **weighing: Unpack[Weighing],
) -> Answer:
    reader = _as_asked(reader, infer, **weighing)
    return _with_unread(reader, reader.get(subject, predicate).answer)


def _require(
    reader: Reader,
    *,
    subject: Name,
    predicate: str,
    max_age: str | None,
    min_trust: int | None,
    infer: bool = False,
    strict: bool = False,
) -> Requisition:
    reader = _as_asked(reader, infer)
    written_at = partial(receipts.written_by, reader.prefix, reader.viewpoint)
    requirement = requirements.Requirement(max_age, min_trust, strict, written_at)
    answer, readings, _ = reader.get(subject, predicate)
    return requirement.requisition(_with_unread(reader, answer), readings)


def _facts(
    reader: Reader,
    *,
    subject: Name | None,
    predicate: str | None,
    infer: bool = False,
    **options: Unpack[WeighedPage],
) -> Listing[Answer]:
    reader = _as_asked(reader, infer, options.pop("policy", None), options.pop("precedence", None))
    page: Page = options
    found = page_of(reader, reader.facts(Selection(subject, predicate)), timed=True, **page)
    return found if subject is None else amended(found, items=_each_with_unread(reader, found))


def _history(
    reader: Reader, *, subject: Name, predicate: str | None, **page: Unpack[Page]
) -> Listing[ViewedClaim]:
    return page_of(reader, reader.history(subject, predicate), timed=True, **page)


def _conflicts(
    reader: Reader,
    *,
    subject: Name | None,
    predicate: str | None,
    closed: bool,
    status: str | None = None,
    infer: bool = False,
    **options: Unpack[WeighedPage],
) -> Conflicts:
    reader = _as_asked(reader, infer, options.pop("policy", None), options.pop("precedence", None))
    if closed and infer:
        raise InputError("a derived conflict is never opened or closed; leave out closed or infer")
    wanted = None if status is None else check_choice(status, "status", ("contested", "decided"))
    selection = Selection(subject, predicate)
    found = (reader.closed_conflicts if closed else reader.conflicts)(selection)
    page: Page = options
    matching = (conflict for conflict in found if wanted in (None, conflict.status))
    listing = page_of(reader, matching, timed=reader.viewpoint.valid_at_given, **page)
    return Conflicts(**vars(listing), gaps=() if closed else cautions.cautions(reader, selection))


def _discrepancies(reader: Reader, **page: Unpack[Page]) -> Listing[Discrepancy]:
    def is_imported(found: Discrepancy) -> bool:
        places = read_doubt(found.id).places
        return any(source_table.read_source(reader.prefix, it.source).imported for it in places)

    listing = page_of(reader, sweep.sweep(reader.prefix, reader.viewpoint), timed=False, **page)
    return amended(listing, items=tuple(amended(it, imported=is_imported(it)) for it in listing))


def _queue(
    reader: Reader, *, subject: Name | None, predicate: str | None, **request: Unpack[QueueRequest]
) -> Queue:
    reader = reader.weighing(request.get("policy"), request.get("precedence"))
    options: Any = {
        name: it for name, it in request.items() if name not in Weighing.__annotations__
    }
    return queue_listing.queue(reader, Selection(subject, predicate), **options)


def _why(
    reader: Reader,
    *,
    subject: Name,
    predicate: str | None,
    infer: bool = False,
    **weighing: Unpack[Weighing],
) -> Account:
    reader = _as_asked(reader, infer, **weighing)
    account = why.why(reader, subject, predicate)
    return amended(account, answer=_with_unread(reader, account.answer))


def _diff(
    reader: Reader,
    *,
    since: list[int],
    subject: Name | None,
    predicate: str | None,
    **page: Unpack[Page],
) -> Diff:
    position, known_at, valid_at = since
    earlier = reader.viewpoint._replace(position=position, known_at=known_at, valid_at=valid_at)
    found = diff.diff(reader, earlier, Selection(subject, predicate))
    changes, has_more = sliced(found.changes, **page)
    return amended(found, changes=changes, truncated=has_more)


def _entities(reader: Reader, *, like: Name | None, **page: Unpack[Page]) -> Listing[Identity]:
    known = entities.read_directory(reader.prefix)
    if like is None:
        return page_of(reader, map(known.identity, sorted(known.names)), timed=False, **page)
    found = duplicates.similar(known, check_entity(like, "the name"), 10)
    return page_of(reader, found, timed=False, **page)


def _duplicates(reader: Reader, **page: Unpack[Page]) -> Listing[LikelyDuplicate]:
    found = duplicates.proposals(reader.prefix)
    return page_of(reader, found, timed=False, **page)


def _search(reader: Reader, **request: Unpack[SearchRequest]) -> Evidence:
    return evidence.search(reader.prefix, reader.viewpoint, **request)


def _context(
    reader: Reader, *, user: Name | None, turns: int, **request: Unpack[SearchRequest]
) -> Context:
    options: Any = request  # here `thread` is the conversation, and no filter
    return context.context(reader, user=user, turns=turns, **options)


def _examples(reader: Reader, **request: Unpack[SearchRequest]) -> Examples:
    options: Any = dict(request)
    return examples.examples(reader.prefix, reader.viewpoint, options.pop("query"), **options)


def _procedure(reader: Reader, *, name: str) -> Procedure:
    viewpoint, checked = reader.viewpoint, check_source_name(name)
    is_now = not viewpoint.valid_at_given
    source = sources.procedure_in_force(reader.prefix, checked, viewpoint.valid_at, is_now=is_now)
    valid_at, known_at = format_instant(viewpoint.valid_at), format_instant(viewpoint.known_at)
    imported = bool(source and source.imported)
    return Procedure(checked, source, valid_at, known_at, viewpoint.position, imported)


def _sources(
    reader: Reader,
    *,
    names: list[str],
    prefix: str | None,
    retracted: bool,
    limit: int | None,
    claims: bool = False,
    offset: int = 0,
    span: Sequence[int] | None = None,
) -> Listing[Source]:
    if names and prefix is not None:
        raise InputError("give names or a prefix, not both")
    check_flag(claims, "claims")
    if names:
        checked = list(map(check_source_name, names))
        found = sources.versions_named(reader.prefix, checked, textless=claims)
    else:
        start = "" if prefix in (None, "") else check_text(prefix, "prefix")
        is_whole = (limit, offset, span) == (None, 0, None)
        if start and is_whole and not (claims or check_flag(retracted, "retracted")):
            return listing_of(reader, listings.live_under(reader.prefix, start))
        found = sources.versions_under(reader.prefix, start, textless=claims)
    if not check_flag(retracted, "retracted"):
        found = [each for each in found if not each.retracted]
    found = found[: -check_whole(offset, "offset", 0) or None]
    last = found if limit is None else found[-check_whole(limit, "limit", 1) :]
    read = sources.read_versions(reader.prefix, last)
    if claims:
        read = source_claims.with_claims(reader, list(read), in_full=bool(names))
    listing = listing_of(reader, read if span is None else source_claims.excerpts(read, span))
    return amended(listing, truncated=len(last) < len(found))


def _compare(
    reader: Reader,
    *,
    name: str,
    old: int | str | None = None,
    new: int | str | None = None,
    limit: int | None = None,
) -> Comparison:
    return comparison.compare(reader.prefix, reader.viewpoint, name, old, new, limit)


def _show(reader: Reader, *, entity: Name, limit: int, infer: bool = False) -> Profile:
    reader = _as_asked(reader, infer)
    profile = neighbours.profile(reader, entity, limit)
    return amended(profile, facts=_each_with_unread(reader, profile.facts))


def _path(
    reader: Reader, *, start: Name, end: Name, depth: int, limit: int, chronological: bool
) -> Paths:
    return paths.paths(reader, start, end, depth, limit, chronological)


def _query(
    reader: Reader, *, pattern: str, select: Iterable[str] | None, limit: int, infer: bool = False
) -> Matches:
    return queries.query(_as_asked(reader, infer), pattern=pattern, select=select, limit=limit)


def _graph(
    reader: Reader, *, around: Name | None, depth: int, limit: int, infer: bool = False
) -> Graph:
    return neighbours.subgraph(_as_asked(reader, infer), around=around, depth=depth, limit=limit)


def _overview(
    reader: Reader, *, topic: str | None, depth: int, limit: int, budget: int | None
) -> Overview:
    return overview.overview(reader, topic, depth, limit, budget)


def _gaps(
    reader: Reader,
    *,
    kind: str | None,
    max_age: str | None,
    min_trust: int,
    limit: int,
    skip_kinds: Sequence[str] = (),
    infer: bool = False,
) -> Gaps:
    return gaps.gaps(_as_asked(reader, infer), kind, max_age, min_trust, limit, skip_kinds)


def _stats(reader: Reader) -> Stats:
    return gaps.stats(reader)


def _log(reader: Reader, *, limit: int | None, kind: str | None, offset: int = 0) -> Listing[Entry]:
    found, has_more = log.last_entries(reader.prefix, limit, offset, kind)
    return amended(listing_of(reader, found), truncated=has_more)


def _receipts(
    reader: Reader,
    *,
    actor: str | None,
    reference: str | None,
    since: int | None,
    claim: str | None,
    case: str | None = None,
    **page: Unpack[Page],
) -> Listing[Receipt]:
    claims = None if claim is None else [c.entry for c in claims_identified(reader.prefix, claim)]
    wanted = receipts.ReceiptFilter(actor, reference, since, claims, case)
    return page_of(reader, receipts.list_receipts(reader.prefix, wanted), timed=False, **page)


def _impact(
    reader: Reader, *, since: int | None, reference: str | None, **page: Unpack[Page]
) -> Listing[Impact]:
    return page_of(reader, review.undermined(reader, rerun, since, reference), timed=False, **page)


def rerun(name: str, reader: Reader, arguments: Mapping[str, Any]) -> object:
    return READS[name].run(reader, arguments)


def _holds(reader: Reader) -> Listing[Hold]:
    return listing_of(reader, retention.holds_in_force(reader.prefix))


def _rules(reader: Reader) -> Listing[RulePack]:
    return listing_of(reader, definitions.list_packs(reader.prefix))


def _digest(reader: Reader) -> Digest:
    viewpoint = reader.viewpoint
    found = digest.digest(reader.prefix)
    return Digest(found, format_instant(viewpoint.known_at), viewpoint.position)


def _as_asked(
    reader: Reader, infer: object, policy: object = None, precedence: object = None
) -> Reader:
    """The reader that weighs conflicts by the caller's policy, and derives facts if asked to."""
    reader = reader.weighing(policy, precedence)
    return inference.InferringReader(reader) if check_flag(infer, "infer") else reader


def _with_unread(reader: Reader, answer: Answer) -> Answer:
    found = unread(reader, answer)
    return amended(answer, unread=found) if found else answer


def _each_with_unread(reader: Reader, answers: Iterable[Answer]) -> tuple[Answer, ...]:
    given = list(answers)
    pairs = zip(given, unread_of_each(reader, given), strict=True)
    return tuple(amended(answer, unread=found) for answer, found in pairs)


READS: dict[str, Read[..., Any]] = {}


def _enter(
    name: str,
    function: Callable[Concatenate[Reader, _P], _R],
    *,
    version: int,
    erasure: Treatment,
    uses_index: bool = False,
    only: Mapping[int, str] | None = None,
) -> Read[_P, _R]:
    read = Read(name, function, version, erasure, uses_index, only or {})
    READS[name] = read
    return read


# Unread passages go by the search index and by word lists, so a change to either is a version here.
_UNREAD = {2: "unread scope"}
_ABOUT = {2: "about tags scope"}
_PAST = {3: "superseded omitted"}
_SCOPE = {2: "scope scopes"}

# What holds
GET = _enter("get", _get, version=2, erasure=Treatment.CITED, only=_UNREAD)
REQUIRE = _enter("require", _require, version=3, erasure=Treatment.CITED, only=_UNREAD | _PAST)
FACTS = _enter("facts", _facts, version=2, erasure=Treatment.CITED, only=_UNREAD)
HISTORY = _enter("history", _history, version=2, erasure=Treatment.CITED, only=_SCOPE)
CONFLICTS = _enter("conflicts", _conflicts, version=2, erasure=Treatment.CITED, only=_SCOPE)
RULINGS = _enter("rulings", rulings.rulings, version=1, erasure=Treatment.CITED)
DISCREPANCIES = _enter("discrepancies", _discrepancies, version=1, erasure=Treatment.CITED)
QUEUE = _enter("queue", _queue, version=1, erasure=Treatment.SUMMARY)
WHY = _enter("why", _why, version=2, erasure=Treatment.CITED, only=_UNREAD)
DIFF = _enter(
    "diff", _diff, version=2, erasure=Treatment.CITED, only={2: "versions scope truncated"}
)

# Who is who
ENTITIES = _enter("entities", _entities, version=1, erasure=Treatment.SUMMARY)
DUPLICATES = _enter("duplicates", _duplicates, version=1, erasure=Treatment.SUMMARY)

# Search and memory. The first three share one ranking, so a change to it raises all their versions.
SEARCH = _enter("search", _search, version=3, erasure=Treatment.SEARCH, uses_index=True)
CONTEXT = _enter("context", _context, version=3, erasure=Treatment.SEARCH, uses_index=True)
EXAMPLES = _enter("examples", _examples, version=2, erasure=Treatment.CITED, uses_index=True)
PROCEDURE = _enter("procedure", _procedure, version=2, erasure=Treatment.CITED, only=_ABOUT)
COMPARE = _enter("compare", _compare, version=1, erasure=Treatment.CITED)
SOURCES = _enter("sources", _sources, version=2, erasure=Treatment.CITED, only=_ABOUT)

# The graph
SHOW = _enter("show", _show, version=2, erasure=Treatment.SUMMARY, only=_UNREAD)
PATH = _enter("path", _path, version=2, erasure=Treatment.CITED, only=_SCOPE)
QUERY = _enter("query", _query, version=2, erasure=Treatment.CITED, only=_SCOPE)
GRAPH = _enter("graph", _graph, version=2, erasure=Treatment.SUMMARY, only=_SCOPE)
OVERVIEW = _enter("overview", _overview, version=2, erasure=Treatment.SUMMARY, only=_SCOPE)
GAPS = _enter("gaps", _gaps, version=2, erasure=Treatment.SUMMARY, only=_SCOPE)
STATS = _enter("stats", _stats, version=1, erasure=Treatment.SUMMARY)

# The log
LOG = _enter("log", _log, version=2, erasure=Treatment.SUMMARY, only={2: "scope scopes truncated"})
RECEIPTS = _enter("receipts", _receipts, version=2, erasure=Treatment.SUMMARY, only=_SCOPE)
IMPACT = _enter("impact", _impact, version=1, erasure=Treatment.SUMMARY)
HOLDS = _enter("holds", _holds, version=2, erasure=Treatment.CITED, only={2: "scope"})
RULES = _enter("rules", _rules, version=1, erasure=Treatment.CITED)
DIGEST = _enter("digest", _digest, version=1, erasure=Treatment.SUMMARY)
