"""The input of a file reader (`Original`), and its outputs (`Record`, `Fault`, `Remark`)."""

from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from typing import NamedTuple, TypeVar

from claimledger.errors import InputError
from claimledger.extract.readers.decoding import decoded
from claimledger.results import FrozenMap

_NOTHING = FrozenMap()
_Any = TypeVar("_Any")


class Record(NamedTuple):
    """A source as a file gives it, not yet checked.

    `details` override the caller's details, which override `fallbacks`. The caller's are not
    applied to the fields named in `unset`. `pages` has the offset at which each page starts,
    `ignored` the fields that were not taken, and `share` the fraction of the file read so far.
    `whole` is the name and SHA-256 of a file that is one text and was split into turns, since
    version 0.1 logged such a file as one source. A tool's result has the `arguments` of its call.
    One that `is_turn` follows the last such of its thread, and may answer it.
    """

    place: str
    name: object
    text: object
    details: Mapping[str, object] = _NOTHING
    sha256: str | None = None
    pages: tuple[int, ...] = ()
    fallbacks: Mapping[str, object] = _NOTHING
    unset: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    share: float = 1.0
    whole: tuple[str, str] | None = None
    arguments: str = ""
    is_turn: bool = False


class Fault(NamedTuple):
    """A file, mail or line that could not be read as a source, and the error that says why."""

    place: str
    error: InputError


class Remark(NamedTuple):
    """What was left out of a source, or assumed in reading it."""

    place: str
    text: str


class Original(NamedTuple):
    """The bytes of a file or attachment. `name` is for its source, and `place` for messages.

    `encoding` is the caller's, and `declared` the one that a mail states for its attachment.
    `day_first` is the caller's word on how to read a chat's 03/04/2025.
    """

    data: bytes
    name: str
    place: str
    encoding: str | None = None
    thread: str | None = None
    declared: str | None = None
    day_first: bool | None = None

    def record(self, text: str, **details: object) -> Record:
        """A `Record` for a file that is a single source, with this text and these details."""
        given = {"thread": self.thread} | {key: it for key, it in details.items() if it}
        return Record(self.place, self.name, text, given, hash_of(self.data))

    def remark(self, text: str) -> Remark:
        return Remark(self.place, text)

    def decoded(self, declared: str | None = None) -> tuple[str, list[Remark]]:
        """The file's text, line endings unchanged, and a remark if the encoding was inferred."""
        text, note = decoded(self.data, self.encoding, self.declared or declared)
        return text, [self.remark(note)] if note else []


Piece = Record | Fault | Remark
# It raises `InputError` for a file that it cannot read at all. An `Original` is an attachment.
Reader = Callable[[Original], Iterator[Piece | Original]]


def with_share(piece: _Any, share: float) -> _Any | Record:
    """The piece with its `share` of the file set, if it is a record."""
    return piece._replace(share=share) if isinstance(piece, Record) else piece


def hash_of(data: bytes | str) -> str:
    """The SHA-256 of bytes, or of a text in UTF-8, in hexadecimal."""
    return sha256(data.encode(errors="replace") if isinstance(data, str) else data).hexdigest()
