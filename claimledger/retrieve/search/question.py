"""Works out what a question refers to in the ledger: words, speakers, entities and dates."""

from typing import NamedTuple

from claimledger.ledger.textindex.topics import names_in
from claimledger.retrieve.search.entities import (
    Predicates,
    Speakers,
    Words,
    named_entities,
    named_speakers,
)
from claimledger.retrieve.search.matches import Matches, heads
from claimledger.retrieve.search.query import Query
from claimledger.retrieve.search.spelling import mended
from claimledger.retrieve.search.standings import SearchContext
from claimledger.retrieve.search.windows import Window, windows_of


class Question(NamedTuple):
    """A query, with the words, speakers, entities, predicates and periods found for it."""

    query: Query
    matches: Matches
    speakers: Speakers
    entities: dict[str, Words]
    predicates: Predicates
    windows: list[Window]

    @property
    def unknown(self) -> set[int]:
        """The words that are in no passage, and are no speaker, entity or date either."""
        dates = (word for window in self.windows for word in window.words)
        known = heads([*self.speakers.words, *dates]).union(*self.entities.values())
        return self.matches.unknown - known

    @property
    def names_only_strangers(self) -> bool:
        """Whether the question has names in it, and the ledger knows no word of any of them."""
        if self.entities or self.speakers.words or not self.unknown:
            return False
        return bool(self._named) and self._named <= self.unknown

    @property
    def _named(self) -> set[int]:
        """The heads of the question's capitalised names, less dates and predicates ("CEO")."""
        names = names_in(self.query.within_sentences)
        named = heads(word for name in names for word in name) & self.matches.weights.keys()
        named -= heads(word for window in self.windows for word in window.words)
        return named.difference(*map(self.predicates.words_for, self.predicates.defined))


def understand(context: SearchContext, text: str, without: frozenset[str]) -> Question:
    """Build the `Question` for this text, with its misspelt words corrected where possible."""
    question = _read(context, text, without)
    unknown = question.unknown
    strange = [word for word in question.query.telling if heads([word]) <= unknown]
    right = mended(context.index, question.query, strange)
    return question if right == text else _read(context, right, without)


def _read(context: SearchContext, text: str, without: frozenset[str]) -> Question:
    index, query = context.index, Query(text)
    speakers = named_speakers(index, query)
    # A speaker is asked about more than spoken of, unless the question is only their name.
    is_aside = "speaker" not in without and not speakers.words.issuperset(query.telling)
    matches = Matches(index, query.telling, speakers.words if is_aside else ())
    entities, predicates = named_entities(context.memo, query), Predicates(context.memo, query)
    windows = windows_of(index, query, context.viewpoint)
    return Question(query, matches, speakers, entities, predicates, windows)
