"""The base class of results, and the literal types for statuses, states and kinds."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import msgspec

Status = Literal[
    "ambiguous", "decided", "contested", "uncertain", "supported", "refuted", "unknown"
]
Policy = Literal["keep", "latest", "evidence", "precedence", "confirm"]
ConflictKind = Literal["values", "denial", "unique", "exclusive", "share"]
RulingState = Literal[
    "standing", "pending", "partly lapsed", "lapsed", "moot", "revoked", "abstained"
]
Verdict = Literal["same", "different", "unsure"]
ChangeKind = Literal[
    "learned",
    "corrected",
    "retracted",
    "superseded",
    "restored",
    "opened",
    "closed",
    "ruled",
    "approved",
    "revoked",
    "lapsed",
    "judged",
]
Cut = Literal["alternatives", "budget", "depth", "limit", "size"]
Modality = Literal["stated", "hedged", "past"]
ValueType = Literal["entity", "text", "number", "money", "date", "boolean", "duration", "time"]
State = Literal[
    "current",
    "contested",
    "upheld",
    "overruled",
    "possible",
    "upcoming",
    "superseded",
    "ended",
    "unconfirmed",
    "retracted",
]


class FrozenMap(Mapping[str, Any]):
    """A read-only mapping that, unlike a mapping proxy, can be hashed and pickled."""

    def __init__(self, pairs: Iterable[tuple[str, Any]] = ()) -> None:
        self._pairs = dict(pairs)

    def __getitem__(self, key: str) -> Any:
        return self._pairs[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs))

    def __repr__(self) -> str:
        return repr(self._pairs)


class Result(msgspec.Struct, frozen=True):
    """The base of the library's results: frozen, and convertible to JSON data."""

    def to_dict(self) -> dict[str, Any]:
        """The result as JSON data. This is what `--json` prints."""
        return msgspec.json.decode(msgspec.json.encode(self, enc_hook=_plain), type=dict)


def _plain(collection: Any) -> object:
    return dict(collection) if isinstance(collection, Mapping) else list(collection)
