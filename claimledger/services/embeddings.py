"""Embeds a ledger's passages with a model, and logs the vectors."""

from array import array
from collections.abc import Callable, Sequence

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import batched
from claimledger.ledger.store import Store
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.terms import passage_spans
from claimledger.ledger.write import embeddings
from claimledger.model.checks import shown
from claimledger.results import Write
from claimledger.services.embedder import Embedder

_SOURCES_PER_COMMIT = 50


def embed(store: Store, embedder: Embedder, progress: Callable[[int, int], object] | None) -> Write:
    """Log a vector for each live passage that has none from this model.

    The model runs outside the writer lock. Each commit stands, so a run can be resumed.
    """
    model, added = _checked(embedder).identity, 0
    with store.reading() as prefix:
        waiting = embeddings.unembedded(prefix, model)
        position = since = prefix.position
    for done, batch in enumerate(batched(waiting, _SOURCES_PER_COMMIT)):
        with store.reading() as prefix:
            bodies = read_bodies(prefix, batch)
        made = {n: embedder.embed(_passages(it.title, it.text or "")) for n, it in bodies.items()}
        with store.own_write() as write:
            added += embeddings.add_vectors(write, model, embedder.name, made, since)
            position = write.finish().position
        if progress:
            progress(done * _SOURCES_PER_COMMIT + len(batch), len(waiting))
    return Write(position, duplicate=not added, added=added)


def vector_of(embedder: Embedder, query: str) -> dict[str, object]:
    """A query's vector with the model's identity, as a receipt logs them."""
    [vector] = _checked(embedder).embed([query])
    return {"model": embedder.identity, "vector": array("b", vector).tolist()}


def _passages(title: str | None, text: str) -> Sequence[str]:
    heading = f"{title}\n" if title else ""
    return [heading + text[start:end] for start, end in passage_spans(text)]


def _checked(embedder: object) -> Embedder:
    if not isinstance(embedder, Embedder):
        raise InputError(f"embedder is {shown(embedder)}; give a claimledger.Embedder")
    return embedder
