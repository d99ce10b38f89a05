"""Finds the texts that a subject spoke, or that name it, and keeps them between reads."""

from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, filterfalse, pairwise
from operator import attrgetter

from claimledger.english.index_words import ROLES
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.read.turns import turn_before
from claimledger.ledger.tables.judgements import names_of
from claimledger.ledger.textindex.lookups import bodies_of
from claimledger.ledger.textindex.memo import MARKS, Memo
from claimledger.ledger.textindex.probes import packed_sources
from claimledger.ledger.textindex.tails import Tail, tails
from claimledger.ledger.textindex.terms import label_term, word_term, words
from claimledger.model.names import name_key
from claimledger.model.predicates import Predicate
from claimledger.model.time import ALWAYS, FOREVER
from claimledger.results import ValueType
from claimledger.retrieve.unread.replies import signs_in
from claimledger.retrieve.unread.sentences import Subject, Text, short_name, text_of
from claimledger.retrieve.unread.signs import Sign
from claimledger.retrieve.unread.topic import Topic

# So many of the newest passages are read whatever their words. Of older ones, so many again are
# read among those that have a word of the topic.
WHOLE = 1000
# What is kept between reads is dropped once it has so many characters of text, or so many keys.
_MOST_CHARACTERS, _MOST_KEYS = 20_000_000, 20_000
_MOST_TOPICS = 200
_PASSAGES = attrgetter("passages")

_Held = tuple[tuple[str, ...], ...]


@dataclass
class _Kept:
    """What has been read from the log, and stays true as it grows."""

    texts: dict[Subject, dict[int, Text | None]] = field(default_factory=dict)
    spoken: dict[int, Text] = field(default_factory=dict)
    topics: dict[tuple[Predicate, _Held, ValueType], Topic] = field(default_factory=dict)
    characters: int = 0
    count: int = 0

    def is_full(self) -> bool:
        return self.characters > _MOST_CHARACTERS or self.count + len(self.topics) > _MOST_KEYS


@dataclass
class _Probed:
    """What the blocks of the search index have answered, which holds until another is `packed`."""

    packed: list[int]
    by_subject: dict[Subject, dict[int, int]] = field(default_factory=dict)
    by_words: dict[frozenset[str], set[int]] = field(default_factory=dict)
    nobodys: set[int] | None = None
    # Each subject's sources, the unpacked ones too, as they were under some tails.
    listed: dict[Subject, tuple[tuple[Tail, ...], list[tuple[int, int]]]] = field(
        default_factory=dict
    )

    def is_full(self) -> bool:
        return len(self.by_subject) + len(self.by_words) > _MOST_KEYS


class Library:
    """The texts of a ledger, for one read.

    What it keeps between reads is true of the whole log, and is then narrowed to the position.
    """

    def __init__(self, memo: Memo) -> None:
        self.memo, self._prefix, self._tails = memo, memo.prefix, tails(memo)
        shelf, packed = memo.shelves.of(memo.prefix), [tail.packed for tail in self._tails]
        kept, probed = shelf.get("unread texts"), shelf.get("unread sources")
        if not kept or kept.is_full():
            kept = shelf["unread texts"] = _Kept()
        if not probed or probed.packed != packed or probed.is_full():
            probed = shelf["unread sources"] = _Probed(packed)
        self._kept: _Kept = kept
        self._probed: _Probed = probed

    def subject(self, name: str, identifier: str | None) -> Subject:
        return self.memo.one(_subject, name, identifier, on=[MARKS])

    def sources_of(self, subject: Subject) -> list[tuple[int, int]]:
        """The entry and time of each source that may be the subject's, newest first.

        One with no time has `ALWAYS`, and is put first, since only the log can place it.
        """
        listed = self._probed.listed.get(subject)
        if not listed or listed[0] is not self._tails:
            times = {it.entry: it.time for tail in self._tails for it in tail.unpacked}
            texts = chain.from_iterable(self._read(subject, list(times)))
            found = self._packed(subject) | {text.entry: times[text.entry] for text in texts}
            listed = self._tails, sorted(found.items(), key=recency, reverse=True)
            self._probed.listed[subject] = listed
        return listed[1]

    def texts(
        self, subject: Subject, entries: Sequence[int], topical: frozenset[str]
    ) -> Iterator[list[Text]]:
        """The subject's texts among these entries, in order and in batches, up to `WHOLE`."""
        last = yield from _within_limit(self._read(subject, entries))
        if last and (older := entries[entries.index(last.entry) + 1 :]):
            likely = self._having_any(topical)
            batches = self._read(subject, [entry for entry in older if entry in likely])
            yield from _within_limit(
                [it for it in texts if not topical.isdisjoint(it.written)] for texts in batches
            )

    def topic(self, predicate: Predicate, held: _Held, value_type: ValueType) -> Topic:
        """The one topic for these values, so that the signs found for it can be kept."""
        if (key := (predicate, held, value_type)) not in self._kept.topics:
            self._kept.topics[key] = Topic(*key)
        return self._kept.topics[key]

    def signs(self, text: Text, topic: Topic) -> tuple[Sign, ...]:
        if (found := text.signs.get(topic)) is None:
            if len(text.signs) > _MOST_TOPICS:
                text.signs.clear()
            found = text.signs[topic] = tuple(signs_in(text, topic, self._before))
        return found

    def _before(self, text: Text) -> Text | None:
        """The turn before this one in its thread."""
        if not text.before:
            found = self._just_before(text) or turn_before(self._prefix, text.entry, text.body)
            text.before = (found and self._spoken(Text(*found)),)
        return text.before[0]

    def _just_before(self, text: Text) -> tuple[int, SourceBody] | None:
        """As `turn_before`, with no query, if it is new and plainly follows the last source."""
        turn, place = text.body, text.body.name.rpartition("#")[2]
        pairs = (pair for tail in self._tails for pair in pairwise(tail.unpacked))
        earlier = [one.entry for one, other in pairs if other.entry == text.entry]
        for entry, last in bodies_of(self.memo, earlier).items():
            is_next = not place.isdecimal() or last.name == f"{turn.thread}#{int(place) - 1}"
            if is_next and (last.scope, last.thread) == (turn.scope, turn.thread):
                return entry, last
        return None

    def _spoken(self, text: Text) -> Text:
        """The one text of a turn as its speaker said it, so that it is parsed only once."""
        return self._kept.spoken.setdefault(text.entry, text)

    def _packed(self, subject: Subject) -> dict[int, int]:
        """By entry, the time of each source in a block that may be the subject's."""
        probed = self._probed
        if subject not in probed.by_subject:
            phrases = [[label_term(it, key)] for key in subject.keys for it in ("speaker", "about")]
            named = (words(short_name(key)) for key in subject.keys if key not in ROLES)
            phrases += [list(map(word_term, each)) for each in named if each]
            found = packed_sources(self.memo, phrases)
            if len(found) > WHOLE:  # a few are quicker to fetch and drop
                found = {it: found[it] for it in found.keys() - self._nobodys()}
            probed.by_subject[subject] = found
        return probed.by_subject[subject]

    def _nobodys(self) -> set[int]:
        """The entries of the packed sources that `text_of` drops, whatever names they have."""
        if self._probed.nobodys is None:
            labels = [[label_term("origin", "model")], [label_term("kind", "procedure")]]
            self._probed.nobodys = set(packed_sources(self.memo, labels))
        return self._probed.nobodys

    def _having_any(self, topical: frozenset[str]) -> set[int]:
        """The entries of the sources that may have one of these words."""
        probed = self._probed
        if topical not in probed.by_words:
            phrases = [[word_term(word)] for word in topical]
            probed.by_words[topical] = set(packed_sources(self.memo, phrases))
        return probed.by_words[topical].union(
            it.entry for tail in self._tails for it in tail.unpacked
        )

    def _read(self, subject: Subject, entries: Sequence[int]) -> Iterator[list[Text]]:
        kept = self._kept
        texts = kept.texts.setdefault(subject, {})
        for batch in batched(entries, 64):
            if missing := list(filterfalse(texts.__contains__, batch)):
                for entry, body in bodies_of(self.memo, missing).items():
                    text = text_of(entry, body, subject)
                    texts[entry] = self._spoken(text) if text and text.is_spoken else text
                    kept.characters += len(body.text or "") if text else 0
                    kept.count += 1
            yield list(filter(None, map(texts.get, batch)))


def _subject(memo: Memo, name: str, identifier: str | None) -> Subject:
    keys = {name_key(name), *map(name_key, names_of(memo.prefix, name))}
    return Subject(tuple(sorted(keys)), identifier)


def _within_limit(batches: Iterable[list[Text]]) -> Generator[list[Text], None, Text | None]:
    """Yields texts until they have about `WHOLE` passages, and returns the one that it stops at."""
    room = WHOLE
    for texts in batches:
        used = list(accumulate(map(_PASSAGES, texts), initial=0))
        if used[-1] >= room:
            yield (last := texts[: bisect_left(used, room)])
            return last[-1]
        yield texts
        room -= used[-1]
    return None


def recency(source: tuple[int, int]) -> tuple[int, int]:
    entry, time = source
    return FOREVER if time == ALWAYS else time, entry
