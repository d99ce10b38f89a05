"""Picks an answer's unread passages: the signs of doubt that follow a value's last confirmation."""

from collections.abc import Iterator
from datetime import UTC
from typing import NamedTuple

from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.turns import retracted_among
from claimledger.ledger.tables.claims import claims_numbered, claims_of
from claimledger.ledger.tables.definitions import read_predicate
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.ledger.textindex.lookups import credentials_of
from claimledger.model.claims import CitedClaim
from claimledger.model.doubts import Place, unread_id
from claimledger.model.names import name_key
from claimledger.model.time import ALWAYS, DAY, Time, local_date
from claimledger.results import Answer, Citation, Unread
from claimledger.retrieve.unread.sentences import Subject, Text
from claimledger.retrieve.unread.signs import Sign
from claimledger.retrieve.unread.texts import Library
from claimledger.retrieve.unread.topic import Topic

MOST = 5


class Moment(NamedTuple):
    """When something was said: its source's `time`, if it has one, and its place in the log."""

    time: Time | None
    entry: int
    offset: int

    def follows(self, other: "Moment") -> bool:
        """The log decides where the times do not: one is missing, or they overlap."""
        mine, theirs = self.time, other.time
        if mine and theirs and (mine.end <= theirs.earliest) != (theirs.end <= mine.earliest):
            return theirs.end <= mine.earliest
        return self[1:] > other[1:]


class Net:
    """Finds the unread passages of any number of answers, at one viewpoint."""

    def __init__(self, reader: Reader, library: Library, min_trust: int = 0) -> None:
        self._prefix, self._valid_at = reader.prefix, reader.viewpoint.valid_at
        self._library, self._min_trust = library, min_trust

    def unread(self, answer: Answer, most: int | None = MOST) -> tuple[Unread, ...]:
        """The answer's unread passages, newest first."""
        # A value that is only inferred was never confirmed, and its premises have their own.
        if not (sides := [side for side in answer.values if side.claims]):
            return ()
        subject = self._library.subject(answer.subject, answer.subject_id)
        if not self._library.sources_of(subject):
            return ()
        set_aside = _set_aside(answer)
        entries = [claim.entry for side in sides for claim in side.claims] + set_aside
        cited = {claim.entry: claim for claim in claims_numbered(self._prefix, entries)}
        confirmed = [_confirmations([cited[it.entry] for it in side.claims]) for side in sides]
        topic = self._library.topic(
            read_predicate(self._prefix, answer.predicate),
            tuple(tuple(sorted({it.value for it in side.claims})) for side in sides),
            sides[0].claims[0].value_type,
        )
        aside = [cited[entry] for entry in set_aside]
        found: list[Unread] = []
        for text, sign in self._signs(subject, topic, confirmed, aside):
            moment = Moment(text.source.time, text.entry, sign.start)
            if sign.reason is None:
                if self._counts(text):
                    for value in sign.values:
                        confirmed[value].append(moment)
                continue
            is_given = all(text.entry in (at.entry for at in confirmed[it]) for it in sign.values)
            values = sign.rest if is_given and sign.rest else sign.values
            doubted = any(_is_later(moment, confirmed[it], sign) for it in values)
            place = Place(text.entry, sign.start, sign.end)
            if doubted and self._is_unread(text, place, answer, subject, topic):
                found.append(self._cited(text, place, answer.predicate, sign.reason))
                if len(found) == most:
                    break
        return tuple(found)

    def _signs(
        self, subject: Subject, topic: Topic, confirmed: list[list[Moment]], aside: list[CitedClaim]
    ) -> Iterator[tuple[Text, Sign]]:
        """The signs in the subject's texts that may follow a confirmation, newest first."""
        entry = min(max(it.entry for it in each) for each in confirmed)
        dated = [[it.time.earliest for it in each if it.time] for each in confirmed]
        since = min(max(each, default=self._valid_at + DAY) for each in dated)
        earliest = min(it.entry for each in confirmed for it in each)
        later = [
            number
            for number, time in self._library.sources_of(subject)
            if time <= self._valid_at
            and (number >= entry or time >= since or (time == ALWAYS and number >= earliest))
        ]
        for text in self._library.texts(subject, later, topic.words):
            signs = list(self._library.signs(text, topic))
            for span in (it.span for it in aside if it.span and it.source_entry == text.entry):
                if not any(
                    sign.start < span[1] and span[0] < sign.end and sign.reason for sign in signs
                ):
                    signs.append(Sign(*span, f"gives another {topic.name}", topic.values.all))
            yield from ((text, sign) for sign in sorted(signs, key=lambda sign: -sign.start))

    def _counts(self, text: Text) -> bool:
        """Whether its source stands, and is trusted enough."""
        if retracted_among(self._prefix, [text.entry]):
            return False
        least = self._min_trust
        return not least or credentials_of(self._prefix, [text.entry])[text.entry].trust >= least

    def _is_unread(
        self, text: Text, place: Place, answer: Answer, subject: Subject, topic: Topic
    ) -> bool:
        """Whether the passage counts, was not dismissed, and gave no claim that speaks for it."""
        is_dismissed = unread_id(place, answer.predicate) in dismissed(self._prefix, [text.entry])
        if is_dismissed or not self._counts(text):
            return False
        own = [
            claim
            for claim in claims_of(self._prefix, [text.entry])
            if claim.predicate == answer.predicate and name_key(claim.subject.name) in subject.keys
            if text.is_spoken or _overlaps(claim, place)
        ]
        if {claim.entry for claim in own}.issubset(_set_aside(answer)):
            return True
        dates = [it for claim in own for it in (claim.valid_from, claim.valid_to) if it]
        is_coming = any(it.end > self._valid_at for it in dates)
        if is_coming or answer.status != "supported" or any(claim.retraction for claim in own):
            return False
        # A second number, or a denial of one spelt otherwise, leaves the old value standing.
        return text.is_spoken or (topic.is_telling and not topic.is_single)

    def _cited(self, text: Text, place: Place, predicate: str, reason: str) -> Unread:
        source, (_, start, end) = text.source, place
        quote = (source.text or "")[start:end]
        return Unread(
            id=unread_id(place, predicate),
            predicate=predicate,
            citation=Citation(
                source.name,
                credentials_of(self._prefix, [text.entry])[text.entry].id,
                start,
                end,
                quote,
                page=source.page_at(start),
                scope=source.scope,
            ),
            reason=reason,
            time=source.time.text if source.time else None,
            speaker=source.speaker,
        )


def _set_aside(answer: Answer) -> list[int]:
    """The entries of the extracted claims that gave way to a caller's: see `algebra.cohorts`."""
    return [it.entry for it in answer.unconfirmed if it.modality == "stated" and not it.negated]


def _overlaps(claim: CitedClaim, place: Place) -> bool:
    return not claim.span or (claim.span[0] < place.end and place.start < claim.span[1])


def _confirmations(claims: list[CitedClaim]) -> list[Moment]:
    """When a value was stated. A model that repeats it confirms nothing."""
    said = [claim for claim in claims if claim.origin != "model"] or claims
    moments = []
    for claim in said:
        time = claim.seen_at
        if time is None and claim.source_time is not None:
            time = Time("", "instant", claim.source_time, claim.source_time + 1)
        # A claim that quotes a text stands where that text does, however late it was read.
        place = (claim.source_entry, claim.span[1] - 1) if claim.span else (claim.entry, 0)
        moments.append(Moment(time, *place))
    return moments


def _is_later(moment: Moment, confirmed: list[Moment], sign: Sign) -> bool:
    """Whether a sign follows every confirmation, and does not tell of a year before one.

    Within the text that confirms a value, only a sign that takes it back counts.
    """
    return all(
        moment.follows(it)
        and (sign.takes_back or moment.entry != it.entry)
        and not (sign.year and it.time and sign.year < local_date(it.time.earliest, UTC).year)
        for it in confirmed
    )
