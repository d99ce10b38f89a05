"""What a bundle of quotes leaves out, so that it holds no sentence that a read did not cite.

A passage is a sentence only as nearly as `log.passages` can tell. So each is looked at again here,
more warily, and one that may hold more than was cited is left out too: a quote that cannot be
proved to be its source's is the lesser harm, and the check reports it.
"""

import json
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from claimledger.ledger.log.bodies.records import FRAME
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import StoredEntry
from claimledger.ledger.log.passages import SHORTEST_WRAPPED_LINE, is_abbreviation, spans
from claimledger.ledger.read.receipts import objects_in
from claimledger.model.formats import FIRST

_Span = tuple[int, int]

_STOP = re.compile(r"""[.!?…]["”’)\]]*\s+|[。！？؟।]\s*|\n\s*|[.!?](?=[A-Z][a-z ])""")
_INITIAL = re.compile(r"\b[^\W\d_]\.\s+[A-Z]")
_DEFINED_TERM = re.compile(r"""\((?:the )?["“]""")
# Between the cells of a row, or the fields of a record.
_FIELDS = re.compile(r"""[|\t]|["']\s*:|</|\S,[^\s\d]""")
# An imported row reads "name: Ana | city: Cork".
_COLUMN = re.compile(r"(?:\A|\| )\w+: ")
_WORD = re.compile(r"\w+")
# Fewer letters make no passage of their own. They are the number of an item, or a "Hi."
_FEWEST_LETTERS = 3


def uncited_parts(
    entries: Mapping[int, StoredEntry], quoted: Mapping[str, Collection[int]]
) -> dict[int, set[int]]:
    """By entry, the ordinals to leave out, where 0 is the body. `quoted` has sources by id."""
    cited: dict[int, set[_Span]] = defaultdict(set)
    claims: dict[int, list[ClaimBody]] = defaultdict(list)
    found: dict[int, set[int]] = defaultdict(set)
    for number, entry in entries.items():
        if entry.header.kind == "claim" and isinstance(claim := entry.decoded(), ClaimBody):
            claims[claim.source].append(claim)
            cited[claim.source].update([claim.span] if claim.span else ())
        elif entry.header.kind == "receipt":
            for ordinal, part in enumerate(entry.parts[FRAME - 1 :], FRAME):
                objects = list(objects_in(json.loads(part.text or "null")))
                if any(map(_has_more_than_quotes, objects)):
                    found[number].add(ordinal)
                    continue
                for it in objects:
                    for source in (
                        quoted.get(it.get("source_id", ""), ()) if it.get("quote") else ()
                    ):
                        cited[source].add((it["start"], it["end"]))
    for number, entry in entries.items():
        if entry.header.kind == "source" and isinstance(body := entry.decoded(), SourceBody):
            shown = set(_passages_shown(body, cited[number], claims[number]))
            if body.passages:
                found[number] = set(range(1, len(entry.parts) + 1)) - shown
            elif body.text and (entry.header.version == FIRST or not shown):
                found[number] = {0}
    return found


def _has_more_than_quotes(shown: dict[str, Any]) -> bool:
    """Whether an object of a result has a whole text, a quote's context, or an entry's body."""
    if "source_id" in shown and shown.get("text"):
        return True
    if "claim" in shown and _WORD.search(f"{shown.get('before', '')}{shown.get('after', '')}"):
        return True
    return "leaf" in shown and shown.get("kind") in ("source", "claim", "original")


def _passages_shown(
    source: SourceBody, cited: Collection[_Span], claims: Collection[ClaimBody]
) -> Iterator[int]:
    """The ordinals of the passages that are quoted, and that hold nothing else to speak of."""
    text, places = source.text or "", list(spans(source))
    starts = [start for start, _ in places]
    within: dict[int, list[_Span]] = defaultdict(list)
    for start, end in cited:
        for place in range(bisect_left(starts, start + 1) - 1, bisect_left(starts, end)):
            within[place].append((max(start - starts[place], 0), end - starts[place]))
    said = _words(field for claim in claims for field in _fields_of(claim))
    is_table = any(claim.cell for claim in claims)
    for place, quotes in within.items():
        passage = text[slice(*places[place])]
        rest = list(passage)
        for start, end in quotes:
            rest[start:end] = " " * len(rest[start:end])
        unquoted = "".join(rest)
        if is_table or _FIELDS.search(passage):
            is_shown = said.issuperset(
                _words([_COLUMN.sub("", unquoted) if is_table else unquoted])
            )
        else:
            is_shown = not any(
                len("".join(_WORD.findall(passage, start, end))) >= _FEWEST_LETTERS
                and unquoted[start:end] == passage[start:end]
                for start, end in _sentences(passage, quotes)
            )
        if is_shown:
            yield place + 1


def _sentences(passage: str, quotes: Collection[_Span]) -> Iterable[_Span]:
    """The spans between all the stops that may end a sentence."""
    edges = {edge for quote in quotes for edge in quote}
    ends = [stop.end() for stop in _STOP.finditer(passage) if not _goes_on(stop, edges)]
    return pairwise([0, *ends, len(passage)])


def _goes_on(stop: re.Match[str], edges: set[int]) -> bool:
    """Whether a sentence surely goes on past this stop. A quote's edge there suggests not."""
    text, at, end = stop.string, stop.start(), stop.end()
    is_edge = bool(edges.intersection(range(at, end + 1)))
    if text[at] == "\n":
        is_wrapped = at - text.rfind("\n", 0, at) > SHORTEST_WRAPPED_LINE
        return is_wrapped and text[end : end + 1].islower() and not is_edge
    if _DEFINED_TERM.match(text, end):
        return True
    return is_abbreviation(text, at) and not (is_edge or _INITIAL.match(text, max(at - 1, 0)))


def _fields_of(claim: ClaimBody) -> Iterable[str | None]:
    names = claim.subject, claim.subject_id, claim.predicate, claim.value, claim.value_id
    times = claim.valid_from, claim.valid_to, claim.seen_at
    return *names, *times, claim.cell and claim.cell[1], *(claim.qualifiers or {}).values()


def _words(texts: Iterable[str | None]) -> set[str]:
    return {word for text in texts for word in _WORD.findall((text or "").casefold())}
