"""Names that are probably one entity."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import chain

from rapidfuzz import fuzz, process

from claimledger.algebra.identity import Node
from claimledger.algebra.name_similarity import (
    LIKELY,
    Likeness,
    Parts,
    is_short_for,
    likeness,
    parts_of,
)
from claimledger.english import lexicon
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.entities import Directory, read_directory
from claimledger.model.formats import FIRST, SECOND
from claimledger.model.names import mark_of, name_key
from claimledger.results import Entity, Identity, LikelyDuplicate
from claimledger.retrieve.name_pairs import Pairing

# The pairing of a ledger, and that of one restricted view of it, is kept for the next read, at
# about 1 KB a name, up to this many.
_MOST_KEPT = 100_000
_SHORT_NAME = Likeness(LIKELY, "a firm's short name")


def alike_pairs(names: Sequence[str]) -> list[tuple[int, int, Likeness]]:
    """The pairs of names that are likely to be the same, by index, each with its likeness."""
    return Pairing(dict(enumerate(names))).pairs()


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


def proposals(prefix: Prefix, *, to_judge: bool = False) -> list[LikelyDuplicate]:
    """The pairs of entities that are likely to be one, best first.

    Entities that a judgement or their identifiers keep apart are not proposed. Nor, if they are
    `to_judge`, is a name that fits several entities, for no judgement can be made on one.
    """
    directory = read_directory(prefix)
    identities = directory.identities
    spelt = [
        (node, name)
        for node in sorted(directory.names)
        for name in _one_for_each_key(directory.names[node], identities.version)
    ]
    apart = {frozenset(map(identities.entity_of, j.names)) for j in identities.standing}
    best: dict[frozenset[Node], LikelyDuplicate] = {}
    texts = [name.name for _, name in spelt]
    pairing = _pairing(prefix, {(node.key, *node.mark, it.name): it.name for node, it in spelt})
    # The first format's answers were given without short names, and must not change.
    shortened = short_names(texts, pairing.parts) if identities.version > FIRST else ()
    for one, other, (score, reason) in chain(pairing.pairs(), shortened):
        (first, name), (second, other_name) = spelt[one], spelt[other]
        pair = frozenset((first, second))
        known = [directory.identity(node) for node in (first, second)]
        is_apart = (
            pair in apart or all(each.ids for each in known) or not first.mark.fits(second.mark)
        )
        if len(pair) == 2 and not is_apart and (pair not in best or best[pair].score < score):
            imported = any(each.imported for each in known)
            best[pair] = LikelyDuplicate((name, other_name), score, reason, imported)
    found = sorted(best.values(), key=lambda p: (-p.score, [name.name for name in p.names]))
    if to_judge:
        return [it for it in found if all(len(identities.candidates(n)) < 2 for n in it.names)]
    return found


def _pairing(prefix: Prefix, names: Mapping[Hashable, str]) -> Pairing:
    """Pair the names, starting from the view's last pairing, which changes no outcome."""
    kept = prefix.head.kept if prefix.head else None
    if kept is None or len(names) > _MOST_KEPT:
        return Pairing(names)
    key = Pairing, prefix.is_restricted
    sections, earlier = kept.get(key, ((), None))
    pairing = Pairing(names, earlier if sections == prefix.sections else None)
    kept[key] = prefix.sections, pairing
    return pairing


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
