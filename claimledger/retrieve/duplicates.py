"""Names that are probably one entity. Only names that share a blocking key are ever compared."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, repeat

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


def alike_pairs(
    names: Sequence[str], parts: Sequence[Parts] = ()
) -> list[tuple[int, int, Likeness]]:
    """The pairs of names that are likely to be the same, by index, each with its likeness.

    `parts` are those of the names, if the caller has them.
    """
    parts = parts or list(map(parts_of, names))
    # Names with different numbers are never alike.
    numbered: dict[object, list[int]] = defaultdict(list)
    for index in sorted(range(len(names)), key=lambda index: sorted(parts[index].words)):
        numbered[parts[index].numbers].append(index)
    near = (_neighbours(group, parts) for group in numbered.values() if len(group) > 1)
    found = {}
    for one, other in chain(*near, _spelt_out(parts)):
        if one > other:
            one, other = other, one
        if one != other and (alike := likeness(parts[one], parts[other])).score >= LIKELY:
            found[one, other] = alike
    return [(*pair, found[pair]) for pair in sorted(found)]


def _neighbours(group: list[int], parts: Sequence[Parts]) -> Iterator[tuple[int, int]]:
    """Pair each of these names with the last few before it that have each of its keys."""
    blocks: dict[str, tuple[int, ...]] = {}
    for index in group:
        met: set[int] = set()
        for key in _blocking_keys(parts[index].words):
            if block := blocks.get(key):
                met.update(block)
                blocks[key] = (index, *block[: _NEIGHBOURS - 1])
            else:
                blocks[key] = (index,)
        yield from zip(met, repeat(index))


def _spelt_out(parts: Sequence[Parts]) -> Iterator[tuple[int, int]]:
    """Pair each name that is written like an acronym with the first few that have its letters."""
    acronyms = {index: each.acronym for index, each in enumerate(parts) if each.acronym}
    having: dict[str, list[int]] = {letters: [] for letters in acronyms.values()}
    for index, each in enumerate(parts if having else ()):
        for initials in each.initials & having.keys():
            having[initials].append(index)
    for short, letters in acronyms.items():
        yield from zip(having[letters][:_NEIGHBOURS], repeat(short))


def short_names(
    names: Sequence[str], parts: Sequence[Parts] = ()
) -> Iterator[tuple[int, int, Likeness]]:
    """Each name that is the first words of just one firm's, by index, with that firm's.

    A place or a person is not taken for a firm named after it, nor Tarn for Tarn Canada Ltd. But a
    group that files in America often has "USA" in its own name.
    """
    parts = parts or list(map(parts_of, names))
    firms: dict[object, dict[object, int]] = defaultdict(dict)
    plain = {each.words for each in parts if not each.legal}
    for index, firm in enumerate(parts):
        for length in range(1, len(firm.words) + 1) if firm.legal else ():
            if (opening := firm.words[:length]) in plain:
                firms[opening].setdefault((firm.words, firm.numbers), index)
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


def _blocking_keys(words: tuple[str, ...]) -> set[str]:
    """Keys that survive a slip in one word, a change of order, an initial, or a word left out."""
    joined = "".join(words)
    keys = {f"sound {sound_of(joined)}"}
    if len(words) == 1:
        keys.update((f"head {joined[:4]}", f"tail {joined[-4:]}"))
    if len(words) > _WORDS_IN_KEYS:
        words = (*words[:2], *words[-2:])
    keys.update([word for word in words if len(word) > 2])
    for one, other in combinations(words, 2):
        keys.add("sounds " + " ".join(sorted((sound_of(one), sound_of(other)))))
        for whole, part in ((one, other), (other, one)):
            if len(whole) > 1:
                keys.update((f"first {whole} {part[0]}", f"last {whole} {part[-2:]}"))
    return keys


def proposals(directory: Directory) -> list[LikelyDuplicate]:
    """The pairs of entities that are likely to be one, best first.

    Entities that a judgement or their identifiers keep apart are not proposed.
    """
    identities = directory.identities
    spelt = [
        (node, name)
        for node in sorted(directory.names)
        for name in _one_for_each_key(directory.names[node], identities.version)
    ]
    apart = {frozenset(map(identities.entity_of, j.names)) for j in identities.standing}
    best: dict[frozenset[Node], LikelyDuplicate] = {}
    texts = [name.name for _, name in spelt]
    parts = list(map(parts_of, texts))
    # The first format's answers were given without short names, and must not change.
    shortened = short_names(texts, parts) if identities.version > FIRST else ()
    for one, other, (score, reason) in chain(alike_pairs(texts, parts), shortened):
        (first, name), (second, other_name) = spelt[one], spelt[other]
        pair = frozenset((first, second))
        known = [directory.identity(node) for node in (first, second)]
        is_apart = (
            pair in apart or all(each.ids for each in known) or not first.mark.fits(second.mark)
        )
        if len(pair) == 2 and not is_apart and (pair not in best or best[pair].score < score):
            imported = any(each.imported for each in known)
            best[pair] = LikelyDuplicate((name, other_name), score, reason, imported)
    return sorted(best.values(), key=lambda p: (-p.score, [name.name for name in p.names]))


def _one_for_each_key(spellings: list[Entity], version: int) -> list[Entity]:
    """The first of these spellings that has each key, in order of name."""
    if len(spellings) == 1:
        return spellings
    first = {name_key(each.name, version): each for each in reversed(spellings)}
    return sorted(first.values(), key=lambda each: each.name)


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
    return [directory.identity(node) for node in ranked[:limit]]
