"""A predicate's topic: the words for it, and the values that an answer holds of it."""

from functools import lru_cache

from claimledger.english import topics
from claimledger.english.index_words import STOP_WORDS
from claimledger.english.topics import Phrases
from claimledger.ledger.textindex.terms import unaccented
from claimledger.model.predicates import Predicate
from claimledger.results import ValueType
from claimledger.retrieve.unread.endings import Ending
from claimledger.retrieve.unread.sentences import Sentence
from claimledger.retrieve.unread.values import TELLING, Values, shape_of

_LONG_LIST = 3


class Wording:
    """A predicate's phrases: those of topics.toml, or else its name and `keywords`.

    `borrowed` is the last word of its name, if that alone means something else: "my number".
    """

    def __init__(self, name: str, keywords: tuple[str, ...]) -> None:
        tables = topics.tables_of(name)

        def joined(field: str) -> str:
            return ";".join(table.get(field, "") for table in tables)

        self.is_known = bool(tables)
        self.is_listed = any(table.get("listed") for table in tables)
        self.is_office = any(table.get("office") for table in tables)
        self.is_detail = any("fringe" in table for table in tables)
        self.shape: str | None = next((it["shape"] for it in tables if "shape" in it), None)
        self.own = frozenset(joined("own").replace(";", " ").split())
        self.borrowed = Phrases("")
        if tables:
            named = [it for it in keywords if not topics.vocabulary().issuperset(it.split())]
        else:
            parts = [it for it in name.lower().split("_") if it not in STOP_WORDS]
            named = [name, *parts[-1:], *keywords]
            if len(parts) > 1 and parts[-1] in topics.listed("borrowed"):
                self.borrowed = Phrases(topics.literal([named.pop(1)]))
        own = topics.literal(unaccented(it) for it in named if it not in STOP_WORDS)
        self.things = Phrases(f"{joined('things')};{own}")
        self.events, self.unlike = Phrases(joined("events")), Phrases(joined("unlike"))
        self.asks, self.field = Phrases(joined("asks")), Phrases(joined("field"))
        self.fringe = Phrases(joined("fringe"))
        self.words = self.things.anchors | self.events.anchors | self.field.anchors
        self.words |= self.borrowed.anchors
        if self.is_detail:
            self.words |= self.fringe.anchors | topics.cues("faulting").anchors


class Topic:
    """What is looked for in a subject's texts, for one answer.

    A value that `is_replaceable` is doubted by talk of any change to its kind. One of a list, such
    as a liking, is doubted only by name or by one of its `endings`. A sentence that bears on them
    has one of the `cues`, or a value.
    """

    def __init__(
        self, predicate: Predicate, held: tuple[tuple[str, ...], ...], value_type: ValueType
    ) -> None:
        self.predicate, self.name = predicate.name, predicate.name.replace("_", " ")
        self.wording = wording = _wording(predicate.name, predicate.keywords)
        shape = wording.shape or shape_of(predicate.name, held[0][0], value_type)
        self.values = Values(held, shape)
        self.endings = [Ending(predicate.name, spellings) for spellings in held]
        # The places of the endings, by each of their forms, and by their events.
        self.by_form: dict[str, list[int]] = {}
        self.by_events: dict[tuple[Phrases, ...], list[int]] = {}
        for at, ending in enumerate(self.endings):
            self.by_events.setdefault(tuple(ending.events), []).append(at)
            for form in ending.forms:
                self.by_form.setdefault(form, []).append(at)
        self.cues = wording.words.union(*(it.words for it in self.endings))
        self.is_single, self.is_timeless = predicate.cardinality == "one", predicate.timeless
        self.is_telling = self.values.shape in TELLING
        is_few = len(held) < _LONG_LIST or wording.is_known
        self.is_replaceable = not wording.is_listed and (self.is_single or is_few)
        self.words = frozenset(
            it for it in self.cues | self.values.words if it.islower() and it not in STOP_WORDS
        )

    def may_be_in(self, sentence: Sentence) -> bool:
        """A quick test, which spares most sentences their marking."""
        if sentence.has_figure and "FIGURE" in self.cues:
            return True
        return not self.cues.isdisjoint(sentence.words) or self.values.may_be_in(sentence)

    def may_be_asked_in(self, sentence: Sentence) -> bool:
        return not self.wording.asks.anchors.isdisjoint(sentence.words) or self.may_be_in(sentence)


_wording = lru_cache(maxsize=256)(Wording)
