"""Names that are probably one entity. Only names that share a blocking key are ever compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from rapidfuzz import fuzz, process

from claimledger.algebra.identity import Node
from claimledger.algebra.name_similarity import (
    LIKELY,
    Likeness,
    Parts,
    is_short_for,
    likeness,
    parts_of,
    sound_of,
)
from claimledger.english import lexicon
from claimledger.ledger.read.entities import Directory
from claimledger.model.formats import FIRST, SECOND
from claimledger.model.names import mark_of, name_key
from claimledger.results import Entity, Identity, LikelyDuplicate

# In a larger block, a name meets only its neighbours in sorted order. That keeps the work linear.
_NEIGHBOURS = 6
_WORDS_IN_KEYS = 4
_SHORT_NAME = Likeness(LIKELY, "a firm's short name")


def alike_pairs(names: Sequence[str]) -> Iterator[tuple[int, int, Likeness]]:
    """The pairs of names that are likely to be the same, by index, each with its likeness."""
    parts = [parts_of(name) for name in names]
    blocks: dict[object, list[int]] = defaultdict(list)
    for index in sorted(range(len(names)), key=lambda index: sorted(parts[index].words)):
        for key in set(_blocking_keys(parts[index])):
            blocks[parts[index].numbers, key].append(index)
    acronyms = [index for index, each in enumerate(parts) if each.acronym]
    pairs = {
        (min(one, other), max(one, other))
        for block in blocks.values()
        for place, one in enumerate(block)
        for other in block[place + 1 : place + 1 + _NEIGHBOURS]
    }
    spelt_out: dict[str | None, list[int]] = defaultdict(list)
    for index, each in enumerate(parts):
        for initials in each.initials:
            spelt_out[initials].append(index)
    for short in acronyms:
        pairs.update(
            (min(short, i), max(short, i)) for i in spelt_out[parts[short].acronym][:_NEIGHBOURS]
        )
    for one, other in sorted(pairs):
        if one != other and (found := likeness(parts[one], parts[other])).score >= LIKELY:
            yield one, other, found


def short_names(names: Sequence[str]) -> Iterator[tuple[int, int, Likeness]]:
    """Each name that is the first words of just one firm's, by index, with that firm's.

    A place or a person is not taken for a firm named after it, nor Tarn for Tarn Canada Ltd. But a
    group that files in America often has "USA" in its own name.
    """
    parts = [parts_of(name) for name in names]
    firms: dict[object, dict[object, int]] = defaultdict(dict)
    for index, firm in enumerate(parts):
        for length in range(1, len(firm.words) + 1) if firm.legal else ():
            firms[firm.words[:length]].setdefault((firm.words, firm.numbers), index)
    for index, short in enumerate(parts):
        if len(fitting := firms.get(short.words, {})) == 1:
            [firm_index] = fitting.values()
            firm = parts[firm_index]
            rest = " ".join(firm.words[len(short.words) :])
            is_branch = _is_place(rest) and rest not in ("usa", "us", "america")
            if is_short_for(short, firm) and not (is_branch or _is_no_firm(names[index], short)):
                yield min(index, firm_index), max(index, firm_index), _SHORT_NAME


def _is_no_firm(name: str, parts: Parts) -> bool:
    """Whether a name is a person's, a place's or a plain noun."""
    given_names = lexicon.words("given_names", "male_names", "female_names")
    is_full_name = len(parts.words) > 1 and parts.words[0] in given_names
    is_person = is_full_name or bool(mark_of(Entity(name), SECOND).sex)
    return is_person or name.islower() or _is_place(name_key(name))


def _is_place(words: str) -> bool:
    return words in lexicon.words("countries", "demonyms", "regions", "cities")


def _blocking_keys(parts: Parts) -> Iterator[object]:
    """Keys that survive a slip in one word, a change of order, an initial, or a word left out."""
    words = (
        parts.words if len(parts.words) <= _WORDS_IN_KEYS else (*parts.words[:2], *parts.words[-2:])
    )
    joined = "".join(parts.words)
    yield "sound", sound_of(joined)
    if len(words) == 1:
        yield from (("head", joined[:4]), ("tail", joined[-4:]))
    yield from (("word", word) for word in words if len(word) > 2)
    for one, other in combinations(sorted(words), 2):
        yield "sounds", *sorted((sound_of(one), sound_of(other)))
        for whole, part in ((one, other), (other, one)):
            if len(whole) > 1:
                yield from (("first", whole, part[0]), ("last", whole, part[-2:]))


def proposals(directory: Directory) -> list[LikelyDuplicate]:
    """The pairs of entities that are likely to be one, best first.

    Entities that a judgement or their identifiers keep apart are not proposed.
    """
    identities = directory.identities
    spelt = [(node, name) for node, names in directory.names.items() for name in names]
    spelt = sorted(
        {
            (node, name_key(name.name, identities.version)): (node, name)
            for node, name in reversed(spelt)
        }.values(),
        key=lambda pair: (pair[0], pair[1].name),
    )
    apart = {frozenset(map(identities.entity_of, j.names)) for j in identities.standing}
    best: dict[frozenset[Node], LikelyDuplicate] = {}
    texts = [name.name for _, name in spelt]
    # The first format's answers were given without short names, and must not change.
    shortened = short_names(texts) if identities.version > FIRST else ()
    for one, other, (score, reason) in chain(alike_pairs(texts), shortened):
        (first, name), (second, other_name) = spelt[one], spelt[other]
        pair = frozenset((first, second))
        known = [directory.entities[node] for node in (first, second)]
        is_apart = (
            pair in apart or all(each.ids for each in known) or not first.mark.fits(second.mark)
        )
        if len(pair) == 2 and not is_apart and (pair not in best or best[pair].score < score):
            imported = any(each.imported for each in known)
            best[pair] = LikelyDuplicate((name, other_name), score, reason, imported)
    return sorted(best.values(), key=lambda p: (-p.score, [name.name for name in p.names]))


def similar(directory: Directory, asked: Entity, limit: int) -> list[Identity]:
    """The entities that someone who typed this name may have meant, likeliest first."""
    spelt = sorted((name.name, node) for node, names in directory.names.items() for name in names)
    wanted = parts_of(asked.name)
    close = process.extract(
        asked.name,
        [name for name, _ in spelt],
        scorer=fuzz.token_set_ratio,
        processor=lambda name: re.sub(r"\W+", " ", name.casefold()),
        limit=50,
    )
    scores: dict[Node, int] = defaultdict(int)
    for name, ratio, index in close:
        parts, node = parts_of(name), spelt[index][1]
        if parts.numbers == wanted.numbers:
            score = max(likeness(wanted, parts).score, int(ratio) - 10)
            scores[node] = max(scores[node], score)
    ranked = sorted(
        (node for node in scores if scores[node] >= LIKELY), key=lambda n: (-scores[n], n)
    )
    return [directory.entities[node] for node in ranked[:limit]]
