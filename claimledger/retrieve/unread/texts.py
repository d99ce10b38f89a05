"""Finds the texts that a subject spoke, or that name it, and keeps them between reads."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from claimledger.english.index_words import ROLES
from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.read.turns import turn_before
from claimledger.ledger.tables.judgements import names_of
from claimledger.ledger.textindex import cache
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.probes import packed_sources, unpacked_sources
from claimledger.ledger.textindex.terms import PASSAGE_LENGTH, label_term, word_term, words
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

_Held = tuple[tuple[str, ...], ...]


@dataclass
class _Kept:
    """What has been read from the log, and stays true as it grows."""

    texts: dict[tuple[Subject, int], Text | None] = field(default_factory=dict)
    topics: dict[tuple[Predicate, _Held, ValueType], Topic] = field(default_factory=dict)
    characters: int = 0

    def is_full(self) -> bool:
        return self.characters > _MOST_CHARACTERS or len(self.texts) + len(self.topics) > _MOST_KEYS


@dataclass
class _Probed:
    """What the search index has answered, which holds while the log has `total` passages."""

    total: int
    unpacked: dict[int, int]
    by_subject: dict[Subject, list[tuple[int, int]]] = field(default_factory=dict)
    by_words: dict[frozenset[str], set[int]] = field(default_factory=dict)
    nobodys: set[int] | None = None

    def is_full(self) -> bool:
        return len(self.by_subject) + len(self.by_words) > _MOST_KEYS


class Library:
    """The texts of a ledger that has `total` passages, for one read.

    What it keeps between reads is true of the whole log, and is then narrowed to the position.
    """

    def __init__(self, prefix: Prefix, total: int) -> None:
        shelf = cache.shelf(prefix)
        kept, probed = shelf.get("unread texts"), shelf.get("unread sources")
        if not kept or kept.is_full():
            kept = shelf["unread texts"] = _Kept()
        if not probed or probed.total != total or probed.is_full():
            probed = shelf["unread sources"] = _Probed(total, unpacked_sources(prefix))
        self._prefix = prefix
        self._kept: _Kept = kept
        self._probed: _Probed = probed
        self._subjects: dict[tuple[str, str | None], Subject] = {}

    def subject(self, name: str, identifier: str | None) -> Subject:
        if (name, identifier) not in self._subjects:
            keys = {name_key(name), *map(name_key, names_of(self._prefix, name))}
            self._subjects[name, identifier] = Subject(tuple(sorted(keys)), identifier)
        return self._subjects[name, identifier]

    def sources_of(self, subject: Subject) -> list[tuple[int, int]]:
        """The entry and time of each source that may be the subject's, newest first.

        One with no time has `ALWAYS`, and is put first, since only the log can place it.
        """
        probed = self._probed
        if subject not in probed.by_subject:
            phrases = [[label_term(it, key)] for key in subject.keys for it in ("speaker", "about")]
            named = (words(short_name(key)) for key in subject.keys if key not in ROLES)
            phrases += [list(map(word_term, each)) for each in named if each]
            found = packed_sources(self._prefix, phrases)
            if len(found) > WHOLE:  # a few are quicker to fetch and drop
                found = {it: found[it] for it in found.keys() - self._nobodys()}
            for text in self._read(subject, list(probed.unpacked)):
                found[text.entry] = probed.unpacked[text.entry]
            probed.by_subject[subject] = sorted(found.items(), key=recency, reverse=True)
        return probed.by_subject[subject]

    def texts(
        self, subject: Subject, entries: Sequence[int], topical: frozenset[str]
    ) -> Iterator[Text]:
        """The subject's texts among these entries, in their order, as far as `WHOLE` allows."""
        entries = [entry for entry in entries if entry <= self._prefix.position]
        last = yield from _within_limit(self._read(subject, entries))
        if last and (older := entries[entries.index(last.entry) + 1 :]):
            likely = self._having_any(topical)
            texts = self._read(subject, [entry for entry in older if entry in likely])
            yield from _within_limit(it for it in texts if not topical.isdisjoint(it.written))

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
            found = turn_before(self._prefix, text.entry, text.body)
            text.before = (found and Text(*found),)
        return text.before[0]

    def _nobodys(self) -> set[int]:
        """The entries of the packed sources that `text_of` drops, whatever names they have."""
        if self._probed.nobodys is None:
            labels = [[label_term("origin", "model")], [label_term("kind", "procedure")]]
            self._probed.nobodys = set(packed_sources(self._prefix, labels))
        return self._probed.nobodys

    def _having_any(self, topical: frozenset[str]) -> set[int]:
        """The entries of the sources that may have one of these words."""
        probed = self._probed
        if topical not in probed.by_words:
            phrases = [[word_term(word)] for word in topical]
            packed = packed_sources(self._prefix, phrases)
            probed.by_words[topical] = {*packed, *probed.unpacked}
        return probed.by_words[topical]

    def _read(self, subject: Subject, entries: Sequence[int]) -> Iterator[Text]:
        kept = self._kept
        for batch in batched(entries, 64):
            if missing := [entry for entry in batch if (subject, entry) not in kept.texts]:
                for entry, body in read_bodies(self._prefix, missing).items():
                    text = kept.texts[subject, entry] = text_of(entry, body, subject)
                    kept.characters += len(body.text or "") if text else 0
            yield from filter(None, (kept.texts.get((subject, entry)) for entry in batch))


def _within_limit(texts: Iterable[Text]) -> Generator[Text, None, Text | None]:
    """Yields texts until they have about `WHOLE` passages, and returns the one that it stops at."""
    room = WHOLE
    for text in texts:
        yield text
        room -= 1 + len(text.source.text or "") // PASSAGE_LENGTH
        if room <= 0:
            return text
    return None


def recency(source: tuple[int, int]) -> tuple[int, int]:
    entry, time = source
    return FOREVER if time == ALWAYS else time, entry
