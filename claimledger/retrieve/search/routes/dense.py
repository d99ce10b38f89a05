"""The optional dense route: the cosine of logged vectors, in integers. It needs no model."""

from collections.abc import Mapping
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from claimledger.errors import InputError, StorageError
from claimledger.ledger.textindex.reader import Index, Mask, Numbers, Section
from claimledger.ledger.write.embeddings import read_vectors
from claimledger.retrieve.search.scores import SCALE, Scores

# What the nearest passage gets, in percent of the best score so far. The rest fall off by squares.
_NEAREST = 100
_LEAST_BEST = 5 * SCALE
# Cosines, in thousandths: up to the first is noise, and from the second is on the subject.
_UNRELATED = 100
_RELATED = 270


class _Shelved(NamedTuple):
    """The vectors logged up to `position`: a row for each, with its entry and its ordinal."""

    position: int
    vectors: NDArray[np.int8]
    entries: Numbers
    ordinals: Numbers
    norms: Numbers


class Nearness(NamedTuple):
    cosines: Numbers
    has_vector: Mask


def nearness(index: Index, asked: Mapping[str, Any]) -> Nearness:
    """The cosine of each passage with the question, in thousandths.

    `asked` has the `model` and the question's `vector`.
    """
    vector = np.array(asked["vector"], np.int32)
    near = Nearness(np.zeros(index.size, np.int64), np.zeros(index.size, np.bool_))
    for section in index.sections:
        held = _shelved(section, asked["model"], len(vector))
        count = held.entries.searchsorted(index.prefix.position, "right")
        products = np.einsum("ij,j->i", held.vectors[:count], vector).astype(np.int64)
        lengths = np.maximum(held.norms[:count] * isqrt(int(vector @ vector)), 1)
        ordinals = section.placed(held.ordinals[:count])
        near.cosines[ordinals], near.has_vector[ordinals] = products * SCALE // lengths, True
    if index.passages and not near.has_vector.any():
        raise InputError(
            "the ledger had no vectors from this model then; `embed` it, and ask again"
        )
    return near


def add_nearness(scores: Scores, near: Nearness) -> bool:
    """Add to each passage's score according to its cosine with the question.

    Returns whether any passage is so near that the search should not abstain.
    """
    above = np.maximum(near.cosines - _UNRELATED, 0) * scores.allowed
    nearest = int(above.max(initial=0))
    if nearest:
        best = max(int(scores.total.max()), _LEAST_BEST)
        scores.add("dense", best * _NEAREST * above**2 // (100 * nearest**2))
    return nearest + _UNRELATED >= _RELATED


def _shelved(section: Section, model: str, dimensions: int) -> _Shelved:
    """A section's vectors from the model, from its shelf, with any logged since then added."""
    none = np.empty(0, np.int64)
    held = section.shelf.get(model) or _Shelved(0, np.empty((0, dimensions), np.int8), *[none] * 3)
    if held.position >= section.prefix.position:
        return held
    packed = []
    entries: list[int] = []
    ordinals: list[int] = []
    for entry, source, vectors in read_vectors(section.prefix, model, held.position):
        passages = section.passages.ordinals_of(source)
        if len(vectors) != len(passages) * dimensions:
            raise StorageError(f"entry {entry} does not fit its source; run `verify`")
        packed.append(vectors)
        entries += [entry] * len(passages)
        ordinals += passages
    if packed:
        fresh = np.frombuffer(b"".join(packed), np.int8).reshape(-1, dimensions)
        norms = list(map(isqrt, np.einsum("ij,ij->i", fresh, fresh, dtype=np.int32).tolist()))
        added: tuple[ArrayLike, ...] = (fresh, entries, ordinals, norms)
        pairs: Any = zip(held[1:], added, strict=True)
        held = _Shelved(0, *(np.concatenate(pair) for pair in pairs))
    held = section.shelf[model] = held._replace(position=section.prefix.position)
    return held
