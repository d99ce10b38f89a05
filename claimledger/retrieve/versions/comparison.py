"""What changed between two versions of a source."""

import re

from claimledger.algebra.answers import Viewpoint
from claimledger.errors import NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.read.sources import Version, versions_named
from claimledger.ledger.read.versions import described, histories, in_force
from claimledger.ledger.tables.sources import section_named
from claimledger.ledger.textindex.lookups import credentials_of, read_bodies
from claimledger.model.checks import check_whole, shown
from claimledger.model.sources import Source, check_source_name
from claimledger.model.time import format_instant, parse_time
from claimledger.results import Citation
from claimledger.results.versions import Comparison, TextChange
from claimledger.retrieve.versions.alignment import Alignment
from claimledger.retrieve.versions.sentences import Sentence, sentences_of

_ID = re.compile("[0-9a-f]{32}")


def compare(
    prefix: Prefix, viewpoint: Viewpoint, name: object, old: object, new: object, limit: object
) -> Comparison:
    checked = check_source_name(name)
    most = None if limit is None else check_whole(limit, "limit", 1)
    # Several scopes may have the name, and a version's id says which is meant.
    ids = (it for it in (new, old) if isinstance(it, str) and _ID.fullmatch(it))
    meant = next((it for it in ids if versions_named(prefix, [it])), checked)
    history = _History(section_named(prefix, meant), viewpoint, checked)
    later = history.last() if new is None else history.find(new, "new")
    earlier = history.before(later) if old is None else history.find(old, "old")

    entries = (earlier.number, later.number)
    bodies, credentials = read_bodies(prefix, entries), credentials_of(prefix, entries)
    sides = [(bodies[entry].source(), credentials[entry].id) for entry in entries]
    differences = aligned(bodies[earlier.number], bodies[later.number]).differences()
    changes = (
        TextChange(
            "changed" if before and after else "removed" if before else "added",
            _cite(*sides[0], before),
            _cite(*sides[1], after),
        )
        for before, after in differences[:most]
    )
    numbers = {each: history.versions.index(each) + 1 for each in (earlier, later)}
    both = described(prefix, numbers)
    return Comparison(
        name=checked,
        old=both[0],
        new=both[-1],
        changes=tuple(changes),
        truncated=most is not None and len(differences) > most,
        valid_at=format_instant(viewpoint.valid_at) if viewpoint.valid_at_given else None,
        known_at=format_instant(viewpoint.known_at),
        position=viewpoint.position,
        imported=any(each.imported for each in credentials.values()),
    )


def aligned(old: SourceBody, new: SourceBody) -> Alignment:
    return Alignment(sentences_of(old.text or ""), sentences_of(new.text or ""))


def _cite(source: Source, source_id: str, sentence: Sentence | None) -> Citation | None:
    if sentence is None:
        return None
    start, end = sentence.start, sentence.end
    quote = (source.text or "")[start:end]
    return Citation(
        source.name, source_id, start, end, quote, page=source.page_at(start), scope=source.scope
    )


class _History:
    """The versions of one name, and the ways in which a caller picks one.

    A retracted version is picked only if it is asked for, or if no live one will do.
    """

    def __init__(self, prefix: Prefix, viewpoint: Viewpoint, name: str) -> None:
        self._prefix, self._viewpoint, self._name = prefix, viewpoint, name
        self.versions = next(iter(histories(prefix, [name]).values()), [])
        if not self.versions:
            raise NotFoundError(f"no text is named {shown(name)}; give the name it was ingested by")

    def last(self) -> Version:
        if self._viewpoint.valid_at_given:
            return self._at(self._viewpoint.valid_at)
        return _preferred(self.versions)[-1]

    def before(self, version: Version) -> Version:
        if earlier := self.versions[: self.versions.index(version)]:
            return _preferred(earlier)[-1]
        if len(self.versions) == 1:
            raise NotFoundError(
                f"{shown(self._name)} has only one version; ingest another under that name"
            )
        raise NotFoundError(
            f"{shown(self._name)} has no version before its first; give old and new, "
            f"from 1 to {len(self.versions)}"
        )

    def find(self, given: object, what: str) -> Version:
        """The version with this number or source id, or the one in force at this time."""
        if isinstance(given, int):
            return self.versions[check_whole(given, what, 1, len(self.versions)) - 1]
        if not (isinstance(given, str) and _ID.fullmatch(given)):
            time = parse_time(given, self._viewpoint.zone, what)
            return self._at(max(time.end - 1, time.earliest))
        if found := [it for it in versions_named(self._prefix, [given]) if it in self.versions]:
            return found[-1]
        raise NotFoundError(f"{shown(self._name)} has no version {given}; give its number or time")

    def _at(self, instant: int) -> Version:
        for versions in (_preferred(self.versions), self.versions):
            if found := in_force(self._prefix, versions, instant):
                return found
        raise NotFoundError(
            f"{shown(self._name)} had no version by {format_instant(instant)}; give a later time"
        )


def _preferred(versions: list[Version]) -> list[Version]:
    return [each for each in versions if not each.retracted] or versions
