"""Recognises what an earlier release logged, though it would now get another text or time."""

from collections.abc import Iterable, Iterator
from datetime import tzinfo

from msgspec.structs import replace

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.sources import earlier_versions, live_sources
from claimledger.model.formats import LATEST
from claimledger.model.sources import Source, read_source
from claimledger.results.writes import Note
from claimledger.services.ingest.arrivals import Arrival, Step

_NOTE = (
    "an earlier claimledger logged it, and it would now get another text or time; "
    "to have it read afresh, ingest it with --replace (replaces=True)"
)
# The details that are part of a source's id.
_HASHED = ("time", "title", "speaker", "thread", "origin", "kind", "about")


class EarlierSources:
    """Turns the arrivals of one ingest that an earlier release logged into duplicates.

    `has_encoding` says that the caller named one, which may be meant to mend a misread text.
    """

    def __init__(self, zone: tzinfo, *, has_encoding: bool = False) -> None:
        self._zone = zone
        self._has_encoding = has_encoding
        # The ids of the files that were logged whole, and of which a turn has arrived.
        self._split: set[str] = set()

    def recognise(self, prefix: Prefix, batch: Iterable[Step]) -> Iterator[Step]:
        """The batch, with the logged source in the place of each such arrival's own.

        One that `replaces` its earlier self is read afresh. The turns of a file that was logged
        whole make one duplicate.
        """
        has_earlier = prefix.position and prefix.at(1).version < LATEST
        for arrival in batch:
            if not (isinstance(arrival, Arrival) and has_earlier):
                yield arrival
            elif logged := self._logged(prefix, arrival):
                yield from self._in_place_of(arrival, logged)
            else:
                yield arrival

    def _in_place_of(self, arrival: Arrival, logged: Source) -> Iterator[Arrival]:
        is_first = logged.id not in self._split
        if arrival.record.whole:
            self._split.add(logged.id)
        if arrival.replaces in (True, logged.name, logged.id):
            if arrival.record.whole:  # a turn has another name than the file that it replaces
                arrival = arrival._replace(replaces=logged.id if is_first else None)
            yield arrival
        elif is_first:
            place = logged.name if arrival.record.whole else arrival.record.place
            yield arrival._replace(source=logged, note=Note(place, _NOTE))

    def _logged(self, prefix: Prefix, arrival: Arrival) -> Source | None:
        if arrival.asked.get("tags"):  # which no earlier release took
            return None
        source = arrival.source
        name, sha256 = arrival.record.whole or (source.name, source.sha256)
        versions = earlier_versions(prefix, name)
        if not versions or live_sources(prefix, [source.id]):
            return None
        time = None if arrival.note else source.time
        former = replace(source, time=time, tags=(), asked=None).id
        for logged in versions:
            has_same_bytes = sha256 is not None and logged.sha256 == sha256
            if logged.id == former or (has_same_bytes and self._is_asked_alike(arrival, logged)):
                return logged
        return None

    def _is_asked_alike(self, arrival: Arrival, logged: Source) -> bool:
        """Whether the caller may have given the same details then as now."""
        source, record = arrival.source, arrival.record
        if self._has_encoding and not _accents(source) <= _accents(logged):
            return False
        asked = read_source(source.name, "-", arrival.asked, self._zone)
        by_file = {key for key, it in {**record.fallbacks, **record.details}.items() if it}
        for key in _HASHED:
            wanted, then, now = (_detail(each, key) for each in (asked, logged, source))
            if key in arrival.asked:
                is_overruled = now != wanted and not record.whole
                if then != wanted and not is_overruled:
                    return False
            # A title that is gone may be one that the reader no longer believes.
            elif then not in (wanted, now) and key not in by_file and key != "title":
                return False
        return True


def _detail(source: Source, key: str) -> object:
    return (source.speaker, source.speaker_id) if key == "speaker" else getattr(source, key)


def _accents(source: Source) -> set[str]:
    """The letters of a text that depend on its encoding."""
    return {each for each in set(source.text or "") if each.isalpha() and not each.isascii()}
