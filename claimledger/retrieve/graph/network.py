"""The graph that an overview divides: names joined by claims, or by being named together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations
from typing import NamedTuple

from claimledger.algebra.identity import Node
from claimledger.algebra.inference.bounds import Exhausted
from claimledger.algebra.inference.edges import Edge
from claimledger.algebra.inference.spells import overlap
from claimledger.algebra.timeline import TimedConflict, Timeline
from claimledger.english.index_words import ROLES, USER_ROLES
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.read.entities import by_use
from claimledger.ledger.read.graph import index
from claimledger.ledger.read.graph.corpus import Text, read_texts, text_ids
from claimledger.ledger.textindex.terms import passage_spans, stems, words
from claimledger.model.checks import check_text
from claimledger.model.claims import CitedClaim
from claimledger.model.names import UNMARKED, is_name, name_key
from claimledger.results import Entity
from claimledger.retrieve.graph.base import GraphRead, end_of
from claimledger.retrieve.graph.mentions import (
    COMMON,
    JOINERS,
    Casing,
    Word,
    is_named_title,
    words_of,
)

CHARACTERS = 10_000_000
# What a claim weighs, and what each name in a passage shares out among the others there.
_WEIGHT = 120
_MOST_TOGETHER = 24
# In a corpus of more passages than this, a name that only one of them has joins nothing.
_SMALL = 200


class Passage(NamedTuple):
    """A passage with the names in it, and its words (`terms`) other than the common ones.

    `marks` are the nodes, names or words, that decide which community it goes to.
    """

    text: Text
    start: int
    end: int
    names: list[Node]
    terms: frozenset[str]
    marks: list[Node]

    @property
    def quote(self) -> str:
        return (self.text.source.text or "")[self.start : self.end]


class Topic:
    """The topic that an overview is limited to. A text matches if it has over half its keywords."""

    def __init__(self, given: object) -> None:
        self.text = None if given is None else check_text(given, "the topic", limit=1000)
        plain = words(self.text or "")
        self._stems = set(stems([word for word in plain if word not in COMMON] or plain))

    def takes_in(self, *texts: str | None) -> bool:
        if self.text is None:
            return True
        found = self._stems.intersection(stems(list(set(words(" ".join(filter(None, texts)))))))
        return 2 * len(found) > len(self._stems)


class Network:
    """The names of a corpus with the weights between them, and its edges and passages."""

    def __init__(self, read: GraphRead, topic: Topic) -> None:
        self._read, self._topic = read, topic
        self.weights: dict[Node, Counter[Node]] = defaultdict(Counter)
        self.spellings: dict[Node, Counter[Entity]] = defaultdict(Counter)
        self.edges: dict[Node, list[Edge]] = defaultdict(list)
        self.conflicts: dict[Node, list[tuple[Timeline, TimedConflict]]] = defaultdict(list)
        self.passages: list[Passage] = []
        # Names such as "Indian" or "Jean", which help to group but would tell a reader little.
        self.vague: set[Node] = set()
        self._node = cache(lambda name: read.graph.nodes.of_entity(Entity(name_key(name))))
        with suppress(Exhausted):
            self._add_claims()
        self._add_texts()

    def name(self, node: Node) -> str:
        entity = by_use(self.spellings[node])[0]
        return f"{entity.name} (id {node.mark.id})" if node.mark.id else entity.name

    def _join(self, one: Node, other: Node, weight: int) -> None:
        if one != other:
            self.weights[one][other] += weight
            self.weights[other][one] += weight

    def _add_claims(self) -> None:
        graph, within, seen = self._read.graph, self._read.within, set()
        topic = self._topic
        # Chosen before any is loaded, so that a topic narrows the work and not just the result.
        slots = (
            index.slots_saying(graph.prefix, topic.takes_in)
            if topic.text
            else index.live_slots(graph.prefix)
        )
        for batch in batched(slots, 500):
            for line in graph.load(batch):
                if line in seen:  # linked names share one
                    continue
                seen.add(line)
                edges = [edge for edge in graph.edges_on(line) if self._admits(edge)]
                for edge in edges:
                    self._add_edge(edge)
                if edges and any(spell.rivals for edge in edges for spell in edge.spells):
                    conflicts = (c for c in line.conflicts if overlap(c.interval, within))
                    self.conflicts[edges[0].subject] += [(line, timed) for timed in conflicts]

    def _admits(self, edge: Edge) -> bool:
        spells = (s for s in edge.spells if overlap(s.interval, self._read.within))
        return any(self._is_on_topic(claim) for spell in spells for claim in spell.claims)

    def _is_on_topic(self, claim: CitedClaim) -> bool:
        said = claim.subject.name, claim.predicate, claim.value.text, claim.citation.quote
        return self._topic.takes_in(*said)

    def _add_edge(self, edge: Edge) -> None:
        self.edges[edge.subject].append(edge)
        self.spellings[edge.subject][end_of(edge.spells[0], far=False)] += 1
        if edge.joins_entities:
            self.spellings[edge.target][end_of(edge.spells[0], far=True)] += 1
            self._join(edge.subject, edge.target, _WEIGHT)

    def _texts(self) -> Iterator[Text]:
        read, left = self._read, CHARACTERS
        for text in read_texts(read.prefix, text_ids(read.prefix)):
            time, size = text.source.time, len(text.source.text or "")
            is_later = read.is_timed and time and time.earliest > read.now.start
            if not is_later and self._topic.takes_in(text.source.title, text.source.text):
                if size <= left:
                    left -= size
                    yield text
                else:
                    read.bounds.cuts.add("size")

    def _add_texts(self) -> None:
        spans = [
            (text, start, end, whole[start:end])
            for text in sorted(self._texts(), key=lambda text: text.id)
            for whole in [text.source.text or ""]
            for start, end in passage_spans(whole)
            if self._topic.takes_in(text.source.title, whole[start:end])
        ]
        # Each is split into words twice, since all the words at once would fill the memory.
        casing = Casing(words_of(quote) for *_, quote in spans)
        claimed, full_names, last = set(self.spellings), {}, None
        for text, start, end, quote in spans:
            if text is not last:
                full_names, last, subjects = dict[str, str](), text, _subjects(text)
                claimed.update(map(self._node, subjects))
            found = words_of(quote)
            names = _in_full([*subjects, *casing.names_in(found)], full_names)
            self.vague.update(self._node(n) for n in names if casing.is_adjective(n))
            for name in names:
                self.spellings[self._node(name)][Entity(name)] += 1
            nodes = list(dict.fromkeys(map(self._node, names)))
            self.passages.append(Passage(text, start, end, nodes, _terms(found, casing), []))
        self._prune(claimed, casing)
        self._join_passages()

    def _prune(self, wanted: set[Node], casing: Casing) -> None:
        uses = Counter(node for passage in self.passages for node in passage.names)
        whole_names = "\n".join(map(self.name, wanted)) if len(self.passages) <= _SMALL else ""
        for node, count in uses.items():
            is_fragment = casing.is_fragment(self.name(node), self.spellings[node].total())
            # Part of a longer name, as "Mill Lane" is of an address.
            is_piece = count < 2 and self.name(node) in whole_names
            if node in wanted:
                self.vague.update([node] * is_fragment)
            elif is_fragment or is_piece or (count < 2 and len(self.passages) > _SMALL):
                del self.spellings[node]
        for passage in self.passages:
            passage.names[:] = [node for node in passage.names if node in self.spellings]

    def _join_passages(self) -> None:
        for passage, marks in zip(self.passages, _marks(self.passages), strict=True):
            passage.marks[:] = marks
            for together in batched(marks, _MOST_TOGETHER):
                for one, other in combinations(together, 2):
                    self._join(one, other, _WEIGHT // (len(together) - 1))

    @property
    def nodes(self) -> list[Node]:
        return sorted({*self.spellings, *self.weights})


def _marks(passages: Sequence[Passage]) -> list[list[Node]]:
    """For each passage, the nodes that decide its community: usually the names in it.

    In a long conversation that names few people but its speakers, distinctive words are used too.
    """
    names = Counter(node for passage in passages for node in passage.names)
    telling = [[n for n in each.names if 5 * names[n] < len(passages)] for each in passages]
    if len(passages) <= _SMALL // 2 or 2 * sum(map(bool, telling)) > len(passages):
        return [passage.names for passage in passages]
    uses = Counter(term for passage in passages for term in passage.terms)
    wanted = {term for term, count in uses.items() if 3 <= count <= len(passages) // 15}
    return [
        own + [_word(term) for term in sorted(passage.terms & wanted)]
        for own, passage in zip(telling, passages, strict=True)
    ]


def _word(term: str) -> Node:
    return Node(f" {term}", UNMARKED)  # no name has a key that starts with a space


def _subjects(text: Text) -> list[str]:
    """The names that count as mentioned in every passage of a source: its title and speaker."""
    title = re.sub(r"\s*\([^()]*\)$", "", text.source.title or "")
    about = [title] if title and is_named_title(title, text.source.text or "") else []
    speaker = text.source.speaker
    is_named = speaker and is_name(speaker) and name_key(speaker) not in ROLES - USER_ROLES
    return [*about, speaker] if speaker and is_named else about


def _in_full(names: list[str], full_names: dict[str, str]) -> list[str]:
    """The names, with each single word expanded to a full name: "Doyle" to "Imara Doyle".

    A word means the first name in its source that starts or ends with it. `full_names` remembers
    those for one source, and is updated.
    """
    found = []
    for name in names:
        first, *rest = name.split()
        if rest and "of" not in rest and "," not in name:
            full_names.setdefault(rest[-1], name)
            full_names.setdefault(first, name)
        found.append(name if rest else full_names.setdefault(name, name))
    return found


def _terms(found: list[Word], casing: Casing) -> frozenset[str]:
    plain = {word.text for word in found if len(word.text) > 2 and word.text[0].isalpha()}
    telling = (word for word in plain - JOINERS if re.split("['’]", word)[0] not in COMMON)
    return frozenset(word for word in telling if word.islower() or casing.is_adjective(word))
