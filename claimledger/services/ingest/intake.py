"""From what a caller or a file gives to checked sources."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import tzinfo
from typing import NamedTuple

import msgspec

from claimledger.errors import InputError
from claimledger.extract.readers.records import Fault, Piece, Record, Remark
from claimledger.model.checks import check_fields, check_text
from claimledger.model.sources import Source, check_trust, read_source
from claimledger.results.writes import Note
from claimledger.services.arguments import SourceDetails

_DETAILS = tuple(SourceDetails.__annotations__)


class Arrival(NamedTuple):
    """A source, and how it is to be logged. `share` is how much of the input has been read."""

    place: str
    source: Source
    trust: int | None
    replaces: str | bool | None
    recorded_at: object
    share: float


def of_text(text: object, name: object, details: Mapping[str, object], zone: tzinfo) -> Arrival:
    check_fields(details, _DETAILS)
    return _checked(Record("", name, text), details, zone)


class Intake:
    """Fills in the caller's details, and keeps what there is to say about the files."""

    def __init__(self, details: Mapping[str, object], zone: tzinfo) -> None:
        of_text("-", "-", details, zone)  # a bad default is one error, not one a file
        self._defaults = _given(details)
        self._zone = zone
        self._places: dict[str, str] = {}
        self.notes: list[Note] = []
        self.ignored: set[str] = set()

    def arrivals(self, pieces: Iterable[Piece]) -> Iterator[Arrival | Fault]:
        for piece in pieces:
            if isinstance(piece, Remark):
                self.notes.append(Note(*piece))
            elif isinstance(piece, Fault):
                yield piece
            else:
                try:
                    yield self._arrival(piece)
                except InputError as error:
                    yield Fault(piece.place, error)

    def _arrival(self, record: Record) -> Arrival:
        self.ignored |= {*record.ignored, *record.details.keys() - _DETAILS}
        defaults = {key: it for key, it in self._defaults.items() if key not in record.unset}
        details = {**record.fallbacks, **defaults, **_given(record.details)}
        arrival = _checked(record, details, self._zone)
        name = arrival.source.name
        if self._defaults.get("replaces") is True:
            first = self._places.setdefault(name, record.place)
            if first != record.place:
                raise InputError(
                    f"it would replace {first}, which is also named {name}; "
                    "ingest a folder that holds both"
                )
        return arrival


def _given(details: Mapping[str, object]) -> dict[str, object]:
    return {key: detail for key, detail in details.items() if detail not in (None, "")}


def _checked(record: Record, details: Mapping[str, object], zone: tzinfo) -> Arrival:
    source = read_source(record.name, record.text, details, zone)
    replaces = details.get("replaces")
    if replaces is not None and not isinstance(replaces, bool):
        replaces = check_text(replaces, "replaces")
    return Arrival(
        record.place,
        msgspec.structs.replace(source, pages=record.pages, sha256=record.sha256),
        check_trust(details.get("trust")),
        replaces,
        details.get("recorded_at"),
        record.share,
    )
