"""The index of what each entry repeats of others, by which an erasure finds them without a sweep.

This decides stored bytes: `verify` compares them with a replay, so a change needs a migration.

A row has only a short hash of its trace, and goes when the text that it came from is erased.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, bindparam, select

from claimledger.ledger.db.prefix import AMONG, Prefix, ours
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import traces
from claimledger.ledger.log.bodies import Body
from claimledger.ledger.log.bodies.definitions import ScopeBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    FRAME,
    REPLACED_BY,
    REQUEST,
    ActionBody,
    DismissalBody,
    EmbeddingBody,
    FeedbackBody,
    HoldBody,
    JudgementBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.bodies.tokens import TokenBody
from claimledger.ledger.tables.questions import questions_in
from claimledger.model.names import name_key

# The reads whose results are known to cite all that they draw on. Any other may sum up.
CITING_READS = frozenset(
    """
    compare conflicts context diff discrepancies examples facts get history holds path procedure
    query require rules rulings search sources why
    """.split()
)
_ID = re.compile(r"\b[0-9a-f]{32}\b")
_HEX_AS_X = bytes(ord("x" if chr(byte) in "0123456789abcdef" else " ") for byte in range(256))
_RUN_OF_X = re.compile(b"x" * 32)
# A ruling, a judgement, feedback or a hold in a result. They have no ids, and start so.
_RECORD = re.compile(r'\{"entry":([0-9]+)')
_TEXT = r'"(?:[^"\\]|\\.)*"'
_IDENTIFIED = re.compile(rf'\{{"name":{_TEXT},"id":{_TEXT}\}}')
_CANDIDATES = '"candidates":[{'
_WORD = re.compile(r"""[^\s"'`‘’“”(),;=<>\[\]{}]+""")
_LETTER, _SIGN = re.compile(r"[^\W\d_]"), re.compile(r"[\d/:@#_|-]")


class Trace(NamedTuple):
    """Something of one entry that another repeats. Its kinds are:

    - "id", that of a source or a claim, and "entry", an entry's number;
    - a source's "speaker" (as a key) and "thread", and a receipt's "shown speaker", "shown thread";
    - "name", a source's in the reason of a retraction, and "scope", what may be a scope's name;
    - "namesake", a claim's subject among the candidates of an answer, which cite nothing;
    - "summary", in the result of a read that may not cite all that it drew on;
    - "hold", what a hold is on, and "judged", the scope that a judgement is in;
    - "token", a scope that a token names;
    - "file", the name or the hash of an original;
    - "note", which every note has, so that the queue finds them;
    - "question", what a receipt asked, so that `impact` finds it: see `questions`.
    """

    kind: str
    text: str = ""

    @property
    def key(self) -> int:
        digest = blake2b(
            f"{self.kind}\n{self.text}".encode(errors="replace"), digest_size=8
        ).digest()
        return int.from_bytes(digest, signed=True)


SUMMARY, NOTE = Trace("summary"), Trace("note")


def of_entry(number: int) -> Trace:
    return Trace("entry", str(number))


def of_question(question: str) -> Trace:
    return Trace("question", question)


def of_empty_scope(name: str) -> Trace:
    """That of a receipt which was read under this scope before it had an entry."""
    return Trace("empty scope", name)


def of_name(audience: int, name: str) -> Trace:
    return Trace("name", f"{audience} {name}")


def of_judgements(scope: int) -> Trace:
    return Trace("judged", str(scope))


def of_namesake(name: str, identifier: str) -> Trace:
    return Trace("namesake", f"{name_key(name)}\n{identifier}")


def of_hold(scope: str | None = None, source: str | None = None) -> Trace:
    """That of the holds on a scope or a source. With neither, that of all the other holds."""
    return Trace("hold", f"{scope or ''}\n{source or ''}")


def of_token(scope: str) -> Trace:
    return Trace("token", scope)


def traces_in(
    body: Body | None, texts: Sequence[str | None], audience: int
) -> dict[int, set[Trace]]:
    """An entry's traces, by the ordinal of the part that has them. The body's is 0.

    `audience` is the number of its scope, or 0 if it has none.
    """
    found = {0: set(_in_body(body))}
    if audience and isinstance(body, JudgementBody):
        found[0].add(of_judgements(audience))
    if isinstance(body, SourceBody | OriginalBody):
        return found
    for ordinal, text in enumerate(texts, 1):
        if text is None:
            continue
        own = found[ordinal] = {Trace("id", it) for it in ids_in(text)}
        if isinstance(body, ReceiptBody):
            own.update(_in_receipt(body, ordinal, text))
        elif isinstance(body, RetractionBody) and text.startswith(REPLACED_BY):
            own.add(of_name(audience, text.removeprefix(REPLACED_BY)))
        else:
            own.update(_like_scopes(text))
    return found


def ids_in(text: str) -> list[str]:
    """Each word of 32 hex digits. To find the runs first is ten times as quick as `_ID` alone."""
    runs = _RUN_OF_X.finditer(text.encode("ascii", "replace").translate(_HEX_AS_X))
    return [found[0] for run in runs if (found := _ID.match(text, run.start()))]


def _in_body(body: Body | None) -> Iterator[Trace]:
    match body:
        case SourceBody():
            yield from _labels("", body.speaker, body.thread)
        case ReceiptBody() | ActionBody() if body.reference:
            yield Trace("scope", body.reference)
            yield from _like_scopes(body.reference)
        case EmbeddingBody():
            yield of_entry(body.source)
        case FeedbackBody():
            yield of_entry(body.about)
        case OriginalBody():
            yield from map(of_entry, body.sources)
            yield from (Trace("file", body.name), Trace("file", body.sha256))
        case DismissalBody():
            yield from map(of_entry, body.sources)
        case NoteBody():
            yield from (NOTE, *map(of_entry, body.about))
        case RulingBody():
            yield from map(of_entry, body.claims)
            yield from [of_entry(body.approves)] if body.approves else ()
        case ScopeBody():
            yield from map(of_entry, body.joins)
        case TokenBody():
            yield from map(of_token, (*body.scopes, *body.also))
        case HoldBody():
            yield of_hold(body.scope, body.source)
            yield from [Trace("scope", body.scope)] if body.scope else ()


def _in_receipt(body: ReceiptBody, ordinal: int, text: str) -> Iterator[Trace]:
    if ordinal == REQUEST:
        request = json.loads(text)
        yield from map(of_question, questions_in(body.operation, request, body.outcome))
        for name, value in request.items():
            if isinstance(value, str):
                yield from [Trace("scope", value)] if name == "scope" else _like_scopes(value)
        return
    yield from (Trace("entry", number) for number in _RECORD.findall(text))
    if _CANDIDATES in text or (text.startswith('{"name":') and _has_candidates(body)):
        found = (json.loads(each) for each in _IDENTIFIED.findall(text))
        yield from (of_namesake(each["name"], each["id"]) for each in found)
    if ordinal == FRAME and '"empty_scopes":' in text:
        yield from map(of_empty_scope, json.loads(text).get("empty_scopes", ()))
    if body.operation not in CITING_READS:
        yield SUMMARY
    elif ordinal == FRAME and body.operation == "context":
        # Where none was asked for, the read took them from the latest turn.
        result = json.loads(text)["result"]
        yield from _labels("shown ", result.get("user"), result.get("thread"))


def _has_candidates(body: ReceiptBody) -> bool:
    return any(name == "candidates" and count for name, count in body.lists)


def _labels(how: str, speaker: object, thread: object) -> Iterator[Trace]:
    if speaker:
        yield Trace(f"{how}speaker", name_key(str(speaker)))
    if thread:
        yield Trace(f"{how}thread", str(thread))


def _like_scopes(text: str) -> Iterator[Trace]:
    """Each word like "user/8f3a". A plain word or number is too likely to mean something else."""
    for word in (found.rstrip(".:!?") for found in _WORD.findall(text)):
        if _SIGN.search(word) and _LETTER.search(word):
            yield Trace("scope", word)


def keys_of(found: Iterable[Collection[Trace]]) -> set[int]:
    """The keys in `schema.traces` for some of an entry's traces."""
    return {it.key for it in set().union(*found)}


def keys_of_receipt(body: ReceiptBody, texts: Sequence[str]) -> set[int]:
    """The keys for all the traces of a new receipt. It reads the items as one text, if it can."""
    items = "\n".join(texts[FRAME:])
    if items and _CANDIDATES not in items and not _has_candidates(body):
        texts = [*texts[:FRAME], items]
    return keys_of(traces_in(body, texts, 0).values())


class Traced(NamedTuple):
    """An entry that has a trace or, very seldom, another with the same hash."""

    trace: Trace
    audience: int
    number: int


_ROWS = select(*traces.c["key", "audience", "number"]).where(ours(traces))
_ANYWHERE = Prepared(_ROWS.where(traces.c.key.in_(AMONG)))
_ONE = _ROWS.where(traces.c.key == bindparam("key", type_=BigInteger)).where(
    traces.c.number > bindparam("after", type_=BigInteger)
)
_MOST: Any = bindparam("most", type_=BigInteger)
_ONE_ANYWHERE = Prepared(_ONE.limit(_MOST))
_ONE_AMONG = Prepared(_ONE.where(traces.c.audience.in_(AMONG)).limit(_MOST))


def traced(prefix: Prefix, wanted: Iterable[Trace]) -> list[Traced]:
    """The entries that have any of these traces, whoever may see them."""
    by_key = {trace.key: trace for trace in wanted}
    return [Traced(by_key[key], *rest) for key, *rest in prefix.fetch_among(_ANYWHERE, by_key)]


def traced_in(
    prefix: Prefix,
    trace: Trace,
    audiences: Collection[int] | None,
    *,
    after: int = 0,
    most: int = 2**62,
) -> list[Traced]:
    """As `traced`, for a trace that many scopes may have. None stands for every audience."""
    given = {"key": trace.key, "after": after, "most": most}
    if audiences is None:
        rows = prefix.fetch(_ONE_ANYWHERE, **given)
    else:
        rows = prefix.fetch_among(_ONE_AMONG, audiences, **given)
    return [Traced(trace, *rest) for _, *rest in rows]
