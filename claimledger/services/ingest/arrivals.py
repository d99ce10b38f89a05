"""Sources on their way in: what a reader or a caller gave, checked, with its details filled in."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from msgspec.structs import replace

from claimledger.errors import InputError
from claimledger.extract.readers.datelines import stated_date
from claimledger.extract.readers.records import Fault, Piece, Record, Remark
from claimledger.model.checks import check_fields, check_text
from claimledger.model.names import is_name
from claimledger.model.sources import Source, check_trust, read_source
from claimledger.model.tags import check_tags
from claimledger.model.time import parse_time
from claimledger.results import FrozenMap
from claimledger.results.writes import Note
from claimledger.services.arguments import SourceDetails
from claimledger.services.files import FileBytes, Opening
from claimledger.services.ingest.replies import Exchanges

DETAILS = tuple(SourceDetails.__annotations__)
_LONGEST_ABOUT = 12  # words
_SMALL_WORDS = frozenset("the of and for de van von plc ltd inc llc llp".split())


class Arrival(NamedTuple):
    """A checked source that is waiting to be logged, with the options for logging it.

    `record` is the source as its file gave it, and `asked` has the details that the caller gave.
    `note` says that its time was taken from its text, or that an earlier release logged it.
    """

    record: Record
    source: Source
    trust: int | None
    replaces: str | bool | None
    recorded_at: object
    asked: Mapping[str, object] = FrozenMap()
    note: Note | None = None

    def within(self, scope: str | None) -> "Arrival":
        return self._replace(source=self.source.within(scope))


# What an ingest deals with, in the order of its input.
Step = Arrival | Fault | FileBytes


def of_text(text: object, name: object, details: Mapping[str, object], zone: tzinfo) -> Arrival:
    """The arrival for a text that the caller gave directly, with its details checked."""
    check_fields(details, DETAILS)
    return _checked(Record(str(name), name, text), details, _given(details), zone)


def dated(arrival: Arrival, zone: tzinfo) -> Arrival:
    """The arrival with the date that its text states, if it is a document and has no time."""
    source = arrival.source
    is_turn = (
        source.origin != "document" or (source.speaker and source.thread) or arrival.record.whole
    )
    if source.time or is_turn or source.kind != "fact":
        return arrival
    stated = stated_date(source.text or "")
    if stated is None:
        return arrival
    # Nothing was written later than tomorrow, so that is a date of something else, or a slip.
    if stated.day > str(datetime.now(zone).date() + timedelta(days=1)):
        return arrival
    note = f"its time, {stated.day}, was taken from its text: {stated.words!r}"
    return arrival._replace(
        source=replace(source, time=parse_time(stated.day, zone)),
        note=Note(arrival.record.place, note),
    )


class Intake:
    """Turns what the readers yield into arrivals, with the caller's details filled in.

    It keeps the `notes` about the files, and the fields that were `ignored`.
    """

    def __init__(self, details: Mapping[str, object], zone: tzinfo) -> None:
        of_text("-", "-", details, zone)  # a bad default is one error, not one a file
        self._defaults = _given(details)
        self._zone = zone
        self._file = Opening("", {})
        self._exchanges = Exchanges()
        self._places: dict[str, str] = {}
        self.notes: list[Note] = []
        self.ignored: set[str] = set()

    def arrivals(self, pieces: Iterable[Piece | Opening | FileBytes]) -> Iterator[Step]:
        for piece in pieces:
            if isinstance(piece, Opening):
                self._file, self._exchanges = piece, Exchanges()
            elif isinstance(piece, Remark):
                self.notes.append(Note(*piece))
            elif isinstance(piece, Fault | FileBytes):
                yield piece
            else:
                try:
                    yield dated(self._arrival(piece), self._zone)
                except InputError as error:
                    yield Fault(piece.place, error)

    def _arrival(self, record: Record) -> Arrival:
        for field, is_ours in (("about", _may_be_about), ("tags", _may_be_tags)):
            if not is_ours(record.details.get(field)):
                kept = {key: it for key, it in record.details.items() if key != field}
                record = record._replace(details=kept, ignored=(*record.ignored, field))
        self.ignored |= {*record.ignored, *record.details.keys() - DETAILS}
        asked = {**self._defaults, **self._file.details}
        defaults = {key: it for key, it in asked.items() if key not in record.unset}
        details = {**record.fallbacks, **defaults, **_given(record.details)}
        if record.name == self._file.name:  # a manifest's row describes this very source
            details |= {key: defaults[key] for key in self._file.details if key in defaults}
        # Tags add up, and the caller's are not for a file to overrule.
        layers = (_given(each) for each in (record.details, self._defaults, self._file.details))
        details["tags"] = dict(tag for it in layers for tag in check_tags(it.get("tags", {})))
        arrival = _checked(record, details, asked, self._zone)
        if record.is_turn:
            arrival = arrival._replace(source=self._exchanges.next_turn(arrival.source))
        name = arrival.source.name
        if asked.get("replaces") is True:
            first = self._places.setdefault(name, record.place)
            if first != record.place:
                raise InputError(
                    f"it would replace {first}, which is also named {name}; "
                    "ingest a folder that holds both"
                )
        return arrival


def _may_be_about(field: object) -> bool:
    """Whether a file's own `about` is absent or a name. Many files use the word for a summary."""
    if field in (None, ""):
        return True
    if not (isinstance(field, str) and is_name(field)):
        return False
    words = field.split()
    return len(words) <= _LONGEST_ABOUT and all(
        word.strip(".,") in _SMALL_WORDS for word in words if word.islower()
    )


def _may_be_tags(field: object) -> bool:
    """Whether a file's own `tags` is absent or such as a source has. Many files have a list."""
    try:
        return field is None or check_tags(field) is not None
    except InputError:
        return False


def _given(details: Mapping[str, object]) -> dict[str, object]:
    return {key: detail for key, detail in details.items() if detail not in (None, "")}


def _checked(
    record: Record, details: Mapping[str, object], asked: Mapping[str, object], zone: tzinfo
) -> Arrival:
    source = read_source(record.name, record.text, details, zone)
    replaces = details.get("replaces")
    if replaces is not None and not isinstance(replaces, bool):
        replaces = check_text(replaces, "replaces")
    return Arrival(
        record,
        replace(source, pages=record.pages, sha256=record.sha256),
        check_trust(details.get("trust")),
        replaces,
        details.get("recorded_at"),
        asked,
    )
