"""Picks an answer's unread passages: the signs of doubt that follow a value's last confirmation."""

from collections.abc import Iterator
from datetime import UTC
from typing import NamedTuple

from claimledger.ledger.read.reader import Reader
from claimledger.ledger.read.turns import retracted_among
from claimledger.ledger.tables.definitions import read_predicate
from claimledger.ledger.tables.dismissals import dismissed
from claimledger.ledger.textindex.lookups import Details, claims_at, details_of
from claimledger.ledger.textindex.memo import CLAIMS, SOURCES, Memo
from claimledger.model.claims import CitedClaim
from claimledger.model.doubts import Place, unread_id
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER, NEVER, Interval, Time, local_date
from claimledger.results import Answer, Citation, Unread
from claimledger.retrieve.unread.sentences import Subject, Text
from claimledger.retrieve.unread.signs import Sign
from claimledger.retrieve.unread.texts import Library
from claimledger.retrieve.unread.topic import Topic

MOST = 5
_TEXTS = (SOURCES, CLAIMS)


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


class _Values(NamedTuple):
    """What an answer's values are, and when each was `confirmed`. `aside` is for `_set_aside`.

    A source may be later than some value's last confirmation if it is at or after the `entry`, or
    the time `since`; or if it has no time, and is at or after the entry `earliest`.
    """

    topic: Topic
    confirmed: list[list[Moment]]
    aside: list[CitedClaim]
    entry: int
    since: int
    earliest: int


class Doubtable:
    """An answer, with what is worked out from it alone. Keep one to have that done only once."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        # A value that is only inferred was never confirmed, and its premises have their own.
        self.sides = [side for side in answer.values if side.claims]
        self.values: _Values | None = None
        # The passages that were last found for it, with the era and the valid times that have them.
        self.last: tuple[_Era | None, Interval, tuple[Unread, ...]] = None, NEVER, ()


class _Era:
    """Stands for the positions of one view between which no source or claim was logged."""

    def __init__(self, *_: object) -> None:
        pass


class Net:
    """Finds the unread passages of any number of answers, at one viewpoint."""

    def __init__(self, reader: Reader, library: Library, min_trust: int = 0) -> None:
        self._prefix, self._valid_at = reader.prefix, reader.viewpoint.valid_at
        self._library, self._memo, self._min_trust = library, library.memo, min_trust
        # The times that the valid time has been compared with, in finding the last passages.
        self._times: list[int] = []

    def unread(self, answer: Answer, most: int | None = MOST) -> tuple[Unread, ...]:
        """The answer's unread passages, newest first."""
        return self._unread(Doubtable(answer), most)

    def unread_of(self, doubtable: Doubtable) -> tuple[Unread, ...]:
        """As `unread`. The result is kept until the next source, claim or time that matters."""
        now, era = self._valid_at, self._memo.one(_Era, self._min_trust, on=_TEXTS)
        then, interval, found = doubtable.last
        if then is not era or not interval.holds(now):
            self._times = []
            found = self._unread(doubtable, MOST)
            since = max((time for time in self._times if time <= now), default=ALWAYS)
            until = min((time for time in self._times if time > now), default=FOREVER)
            doubtable.last = era, Interval(since, until), found
        return found

    def _unread(self, doubtable: Doubtable, most: int | None) -> tuple[Unread, ...]:
        answer = doubtable.answer
        if not doubtable.sides:
            return ()
        subject = self._library.subject(answer.subject, answer.subject_id)
        if not self._library.sources_of(subject):
            return ()
        held = doubtable.values = doubtable.values or self._values(doubtable)
        topic, confirmed = held.topic, list(held.confirmed)
        found: list[Unread] = []
        for text, sign in self._signs(subject, held):
            moment = Moment(text.source.time, text.entry, sign.start)
            if sign.reason is None:
                if self._counts(text):
                    for value in sign.values:
                        confirmed[value] = [*confirmed[value], moment]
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

    def _values(self, doubtable: Doubtable) -> _Values:
        sides, set_aside = doubtable.sides, _set_aside(doubtable.answer)
        entries = [claim.entry for side in sides for claim in side.claims]
        cited = claims_at(self._memo, entries + set_aside)
        confirmed = [_confirmations([cited[it.entry] for it in side.claims]) for side in sides]
        topic = self._library.topic(
            self._memo.one(_predicate, doubtable.answer.predicate),
            tuple(tuple(sorted({it.value for it in side.claims})) for side in sides),
            sides[0].claims[0].value_type,
        )
        dated = [[it.time.earliest for it in each if it.time] for each in confirmed]
        return _Values(
            topic,
            confirmed,
            aside=[cited[entry] for entry in set_aside],
            entry=min(max(it.entry for it in each) for each in confirmed),
            since=min(max(each, default=FOREVER) for each in dated),
            earliest=min(it.entry for each in confirmed for it in each),
        )

    def _signs(self, subject: Subject, held: _Values) -> Iterator[tuple[Text, Sign]]:
        """The signs in the subject's texts that may follow a confirmation, newest first."""
        topic, _, aside, entry, since, earliest = held
        now, position = self._valid_at, self._prefix.position
        times = {
            number: time
            for number, time in self._library.sources_of(subject)
            if (number >= entry or time >= since or (time == ALWAYS and number >= earliest))
            if number <= position
        }
        self._times = list(times.values())
        later = [number for number, time in times.items() if time <= now]
        giving = {it.source_entry for it in aside}
        # Most texts are known from an earlier read to have none.
        likely = (
            text
            for texts in self._library.texts(subject, later, topic.words)
            for text in texts
            if text.signs.get(topic, True) or text.entry in giving
        )
        for text in likely:
            signs = list(self._library.signs(text, topic))
            for span in (it.span for it in aside if it.span and it.source_entry == text.entry):
                if not any(
                    sign.start < span[1] and span[0] < sign.end and sign.reason for sign in signs
                ):
                    signs.append(Sign(*span, f"gives another {topic.name}", topic.values.all))
            yield from ((text, sign) for sign in sorted(signs, key=lambda sign: -sign.start))

    def _counts(self, text: Text) -> bool:
        """Whether its source stands, and is trusted enough."""
        if self._memo.one(_is_retracted, text.entry):
            return False
        return not self._min_trust or self._details(text).trust >= self._min_trust

    def _details(self, text: Text) -> Details:
        return details_of(self._memo, [text.entry])[text.entry]

    def _is_unread(
        self, text: Text, place: Place, answer: Answer, subject: Subject, topic: Topic
    ) -> bool:
        """Whether the passage counts, was not dismissed, and gave no claim that speaks for it."""
        gone = self._memo.one(_dismissed, text.entry)
        if (gone and unread_id(place, answer.predicate) in gone) or not self._counts(text):
            return False
        own = [
            claim
            for claim in self._details(text).claims
            if claim.predicate == answer.predicate and name_key(claim.subject.name) in subject.keys
            if text.is_spoken or _overlaps(claim, place)
        ]
        if {claim.entry for claim in own}.issubset(_set_aside(answer)):
            return True
        dates = [it for claim in own for it in (claim.valid_from, claim.valid_to) if it]
        self._times += [it.end for it in dates]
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
                self._details(text).id,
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


def _predicate(memo: Memo, name: str) -> Predicate:
    return read_predicate(memo.prefix, name)


def _is_retracted(memo: Memo, entry: int) -> bool:
    return bool(retracted_among(memo.prefix, [entry]))


def _dismissed(memo: Memo, entry: int) -> set[str]:
    return dismissed(memo.prefix, [entry])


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
