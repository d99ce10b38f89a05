"""The entries that an erasure looks at, and their pieces: each one's body and its parts."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import select

from claimledger.ledger.db.prefix import AMONG, Prefix, in_ledger
from claimledger.ledger.db.prepared import Prepared
from claimledger.ledger.db.schema import entries, parts
from claimledger.ledger.log.entries import CommittedText, StoredEntry, may_have_parcel
from claimledger.ledger.log.headers import HEADER_COLUMNS, Header
from claimledger.ledger.log.parcels import Parcels
from claimledger.ledger.tables.traces import Trace, traces_in

_ENTRIES = Prepared(
    select(*HEADER_COLUMNS, entries.c.body).where(in_ledger(entries), entries.c.number.in_(AMONG))
)
_PARTS = Prepared(
    select(parts.c.number, parts.c.text)
    .where(in_ledger(parts), parts.c.number.in_(AMONG))
    .order_by(parts.c.number, parts.c.ordinal)
)
_ORDINALS = Prepared(select(parts.c.number).where(in_ledger(parts), parts.c.number.in_(AMONG)))
# The fields of a body that hold only the format's own terms, and so are not searched for names.
_FIXED = frozenset(
    """
    defines origin kind modality value_type rule verdict operation outcome cardinality policy
    keywords lists pack sha256 spacy status state
    """.split()
)


class Piece(NamedTuple):
    """A part of an entry. With the ordinal 0 it is the body, which takes all the parts along."""

    number: int
    ordinal: int = 0


class Logged:
    """An entry, decoded. Its `body` is None if that has been erased."""

    def __init__(self, stored: StoredEntry) -> None:
        self.header, self.number = stored.header, stored.header.number
        self.encoded, self.body = stored.body.text, stored.decoded()
        self.texts = [part.text for part in stored.parts]
        # The number of its scope, or 0 if it has none.
        self.audience = stored.header.scope or 0

    @cached_property
    def traces(self) -> dict[int, set[Trace]]:
        return traces_in(self.body, self.texts, self.audience)

    @property
    def ordinals(self) -> list[int]:
        """Those of its parts that have not been erased."""
        return [ordinal for ordinal, text in enumerate(self.texts, 1) if text is not None]


def read_logged(prefix: Prefix, numbers: Collection[int]) -> dict[int, Logged]:
    """The entries with these numbers, in order. An original's parts are left empty."""
    rows = sorted(prefix.fetch_among(_ENTRIES, numbers), key=lambda row: row[1])
    texts = defaultdict(list)
    worded = [row[1] for row in rows if row[2] not in ("claim", "original")]
    for number, text in prefix.fetch_among(_PARTS, worded):
        texts[number].append(_bare(text))
    for (number,) in prefix.fetch_among(_ORDINALS, [it[1] for it in rows if it[2] == "original"]):
        texts[number].append(_bare(""))
    packed = Parcels(prefix, [row[1] for row in rows if may_have_parcel(row)])
    for number in packed.rows:
        texts[number] = [_bare(text) for text, _ in packed.opened(number)]
    return {
        row[1]: Logged(StoredEntry(Header(*row[:-1]), _bare(row[-1]), tuple(texts[row[1]]), b""))
        for row in rows
    }


def _bare(text: str | None) -> CommittedText:
    return CommittedText(text, None, b"")


def strings_in(data: object) -> Iterator[str]:
    """The texts in some JSON data that can hold a name."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        for key, inner in data.items():
            if key == "qualifiers":
                yield from (text for pair in (inner or {}).items() for text in pair)
            elif key == "tags" and isinstance(inner, dict):
                yield from strings_in([*inner, *inner.values()])
            elif key not in _FIXED:
                yield from strings_in(inner)
    elif isinstance(data, list | tuple):
        for inner in data:
            yield from strings_in(inner)


def has_name(entry: Logged, ordinal: int, test: Callable[[str], bool]) -> bool:
    """Whether a test finds its name in an entry's body, or in one of its parts."""
    text = entry.texts[ordinal - 1] if ordinal else entry.encoded
    if text is None or entry.header.kind == "embedding":  # base64 can spell a name by chance
        return False
    is_json = not ordinal or entry.header.kind == "receipt"
    return any(map(test, strings_in(json.loads(text)) if is_json else [text]))
