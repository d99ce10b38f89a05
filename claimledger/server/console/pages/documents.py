"""The list of sources, and one with its claims marked in its text."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from starlette.responses import Response

from claimledger import NotFoundError, Source
from claimledger.results import wording
from claimledger.server.console.pages.marks import blocks_of
from claimledger.server.console.prose import flowed
from claimledger.server.console.visit import Visit

_PAGE = 30
# In characters: what a page shows of a text, since its receipt copies that; and how much of it
# comes before the place that a link leads to.
_PART, _RUN_UP = 16_000, 2_000
_VERSIONS = 100


def show_all(visit: Visit, **content: Any) -> Response:
    offset = visit.number("offset")
    found = visit.read(
        "sources",
        prefix=visit["prefix"].strip() or None,
        retracted=bool(visit["retracted"]),
        claims=True,
        limit=_PAGE,
        offset=offset,
        span=(0, 0),
    )
    content = {"uploads": None, "offset": offset, "size": _PAGE} | content
    return visit.page("documents.html", sources=found, seen=found.position, **content)


def show(visit: Visit) -> Response:
    """A part of the source with this `id`: `from` a place, or else around `start` to `end`."""
    focus = visit.number("start"), visit.number("end")
    around = focus[0] - _RUN_UP if focus[0] > _PART // 2 else 0
    top = visit.number("from") if visit["from"] else around
    # One more character tells whether it goes on.
    span = top, top + _PART + 1
    found = visit.read("sources", names=[visit["id"]], retracted=True, claims=True, span=span)
    if not found:
        raise NotFoundError("there is no such document here, or there was none yet at that time")
    source = max(found, key=lambda it: (not it.retraction, it.entry))
    text = _whole_lines(source.text)
    is_table = any(it.citation.row is not None and not it.rule for it in source.claims)
    versions = versions_of(visit, source)
    return visit.page(
        "document.html",
        source=source,
        is_table=is_table,
        blocks=blocks_of(text if is_table else flowed(text), top, source.claims, focus),
        unquoted=[claim for claim in source.claims if claim.citation.start is None],
        versions=versions,
        labels=labels_of(versions),
        part=(top, top + len(text)),
        earlier=max(0, top - _PART) if top else None,
        later=top + len(text) if text != source.text else None,
        erased=found.erased,
    )


def versions_of(visit: Visit, source: Source) -> Sequence[Source]:
    """The latest texts that have its name in its scope, without their words."""
    asked = {"names": [source.name], "retracted": True, "span": (0, 0), "limit": _VERSIONS}
    own = [it for it in visit.read("sources", **asked) if it.scope == source.scope]
    return sorted(own, key=lambda it: (it.time or it.recorded_at, it.entry))


def labels_of(versions: Sequence[Source]) -> dict[int, str]:
    """By its entry, what tells each version from the others: its time, and if need be the entry."""
    times = {it.entry: wording.minute(it.time or it.recorded_at) for it in versions}
    counts = Counter(times.values())
    return {entry: it + f", entry {entry}" * (counts[it] > 1) for entry, it in times.items()}


def _whole_lines(text: str) -> str:
    """A part of a text, ending with a line, or else with a word, if there is more to come."""
    if len(text) <= _PART:
        return text
    ends = (text.rfind(gap, _PART * 3 // 4, _PART) + 1 for gap in "\n ")
    return text[: next(filter(None, ends), _PART)]
