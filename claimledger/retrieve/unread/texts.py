"""Finds and keeps the texts that a subject spoke, or that name it."""

from collections.abc import Iterator, Sequence, Set
from typing import Any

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
_MOST_KEPT = 20_000
_MOST_TOPICS = 200


class Library:
    """The texts of a ledger that has `total` passages, for one read.

    What it keeps between reads is true of the whole log, and is then narrowed to the position.
    """

    def __init__(self, prefix: Prefix, total: int) -> None:
        self._prefix, self._total = prefix, total
        shelf = cache.shelf(prefix)
        self._texts: dict[tuple[Subject, int], Text | None] = _kept(shelf, "unread texts")
        self._topics: dict[object, Topic] = _kept(shelf, "unread topics")
        kept: tuple[int, dict[Any, Any]] | None = shelf.get("unread sources")
        if kept is None or kept[0] != total or len(kept[1]) > _MOST_KEPT:
            kept = shelf["unread sources"] = (total, {})
        self._found = kept[1]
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
        if subject not in self._found:
            phrases = [[label_term(it, key)] for key in subject.keys for it in ("speaker", "about")]
            named = (words(short_name(key)) for key in subject.keys if key not in ROLES)
            phrases += [list(map(word_term, each)) for each in named if each]
            found = packed_sources(self._prefix, self._total, phrases)
            last = self._unpacked()
            found |= {text.entry: last[text.entry] for text in self._read(subject, list(last))}
            self._found[subject] = sorted(found.items(), key=_recency, reverse=True)
        sources: list[tuple[int, int]] = self._found[subject]
        return sources

    def texts(self, subject: Subject, entries: Sequence[int], topical: Set[str]) -> Iterator[Text]:
        """The subject's texts among these entries, in their order, as far as `WHOLE` allows."""
        entries = [entry for entry in entries if entry <= self._prefix.position]
        room, older = WHOLE, entries[:0]
        for text in self._read(subject, entries):
            yield text
            if (room := room - _size(text)) <= 0:
                older = entries[entries.index(text.entry) + 1 :]
                break
        if not older:
            return
        if (key := frozenset(topical)) not in self._found:
            phrases = [[word_term(word)] for word in topical]
            self._found[key] = {
                *packed_sources(self._prefix, self._total, phrases),
                *self._unpacked(),
            }
        room = WHOLE
        for text in self._read(subject, [entry for entry in older if entry in self._found[key]]):
            if not topical.isdisjoint(text.written):
                yield text
                if (room := room - _size(text)) <= 0:
                    break

    def topic(
        self, predicate: Predicate, held: tuple[tuple[str, ...], ...], value_type: ValueType
    ) -> Topic:
        """The one topic for these values, so that the signs found for it can be kept."""
        if (key := (predicate, held, value_type)) not in self._topics:
            self._topics[key] = Topic(*key)
        return self._topics[key]

    def signs(self, text: Text, topic: Topic) -> tuple[Sign, ...]:
        if (found := text.signs.get(topic)) is None:
            if len(text.signs) > _MOST_TOPICS:
                text.signs.clear()
            found = text.signs[topic] = tuple(signs_in(text, topic, self._before))
        return found

    def _before(self, text: Text) -> Text | None:
        if not text.before:
            found = turn_before(self._prefix, text.entry, text.body)
            text.before = (found and Text(*found),)
        return text.before[0]

    def _unpacked(self) -> dict[int, int]:
        if None not in self._found:
            self._found[None] = unpacked_sources(self._prefix, self._total)
        found: dict[int, int] = self._found[None]
        return found

    def _read(self, subject: Subject, entries: Sequence[int]) -> Iterator[Text]:
        kept = self._texts
        for batch in batched(entries, 64):
            if missing := [entry for entry in batch if (subject, entry) not in kept]:
                for entry, body in read_bodies(self._prefix, missing).items():
                    kept[subject, entry] = text_of(entry, body, subject)
            yield from filter(None, (kept.get((subject, entry)) for entry in batch))


def _kept(shelf: dict[str, Any], name: str) -> dict[Any, Any]:
    """A dictionary on the shelf, which starts again when it has grown too large."""
    if len(shelf.setdefault(name, {})) > _MOST_KEPT:
        shelf[name] = {}
    kept: dict[Any, Any] = shelf[name]
    return kept


def _recency(source: tuple[int, int]) -> tuple[int, int]:
    entry, time = source
    return FOREVER if time == ALWAYS else time, entry


def _size(text: Text) -> int:
    """About how many passages it has."""
    return 1 + len(text.source.text or "") // PASSAGE_LENGTH
