"""Erased text leaves the stored index in place, and leaves what a rebuild would."""

import json
import random

import numpy as np
import pytest
from msgspec.structs import replace
from sqlalchemy import select

import claimledger
from claimledger.ledger.db.prefix import ours
from claimledger.ledger.textindex import BLOCK, erasure, rebuild, vocabulary
from claimledger.ledger.textindex.lookups import read_bodies
from claimledger.ledger.textindex.reader import Index
from claimledger.ledger.textindex.terms import passage_spans, word_term

WORDS = "kelp rope tide boat sail net quay gull salt mast Ana Roe yesterday".split()


def notes(count, seed=0):
    chance = random.Random(seed)
    for n in range(count):
        paragraphs = (
            " ".join(chance.choices(WORDS, k=size)) + f" lot{n}x{at}."
            for at, size in enumerate(chance.choice([[4], [6], [5], [90, 90, 90]]))
        )
        manner = chance.choice([{}, {"speaker": "Lev", "thread": "a"}, {"title": "Skerry"}])
        yield {"id": f"n{n}", "text": "\n\n".join(paragraphs), "time": "2024-03-01", **manner}


def pour(ledger, sources):
    ledger.ingest_bytes("\n".join(map(json.dumps, sources)).encode(), "notes.jsonl")


def stored(prefix):
    return [sorted(map(tuple, prefix.run(select(it).where(ours(it))))) for it in rebuild.TABLES]


@pytest.fixture
def blank(monkeypatch):
    """Makes the index read some sources as changed, or as None, and the log as having said so."""

    def make(prefix, changed):
        before = read_bodies(prefix, changed)

        def read(prefix, numbers):
            found = read_bodies(prefix, numbers)
            return {n: it for n, body in found.items() if (it := changed.get(n, body))}

        for module in ("blocks", "erasure", "rebuild"):
            monkeypatch.setattr(f"claimledger.ledger.textindex.{module}.read_bodies", read)
        counts = dict(erasure.passage_counts(before))
        monkeypatch.setattr(rebuild, "_former_counts", lambda _: counts)
        return before

    return make


def without(body, places):
    text = body.text
    for at, (start, end) in enumerate(passage_spans(body.text)):
        text = text[:start] + " " * (end - start) + text[end:] if at in places else text
    return replace(body, text=text)


@pytest.mark.parametrize("count", [10, 260])
def test_removing_texts_equals_a_rebuild(ledger, blank, count):
    pour(ledger, notes(count))
    chance = random.Random(count)
    with ledger._store.locked() as prefix:
        bodies = Index(prefix).bodies(Index(prefix).source.tolist())
        chosen = [*chance.sample(sorted(bodies), count // 3), min(bodies), max(bodies)]
        changed = {
            n: chance.choice([None, without(bodies[n], {0}), without(bodies[n], {1})])
            for n in chosen
        }
        untouched = stored(prefix)
        erasure.remove_texts(prefix, blank(prefix, changed))
        found = stored(prefix)
        rebuild.reindex(prefix)
        assert found == stored(prefix)
        assert (found == untouched) == (count < BLOCK)


def test_a_text_that_is_cut_into_more_passages_is_indexed_afresh(memory, blank):
    pour(memory, notes(BLOCK))
    with memory._store.locked() as prefix:
        first = int(Index(prefix).source[0])
        longer = replace(read_bodies(prefix, [first])[first], text="walrus " * 900)
        erasure.remove_texts(prefix, blank(prefix, {first: longer}))
        index = Index(prefix)
        [(ordinals, _)] = index.hits([word_term("walrus")]).values()
        assert ordinals.tolist() == list(index.ordinals_of(first)) == list(range(9))


def test_terms_that_another_version_filed_go_too(memory, blank, monkeypatch):
    pour(memory, notes(4 * BLOCK))
    with memory._store.locked() as prefix:
        first = int(Index(prefix).source[0])
        monkeypatch.setattr(vocabulary, "current", lambda: "0" * 16)
        before = blank(prefix, {first: None})
        erasure.remove_texts(prefix, {first: replace(before[first], text="other words")})
        term = word_term("lot0x0").to_bytes(8, "little")
        assert not any(term in row[-1] for row in stored(prefix)[-1])


def ranked(ledger, question):
    return [(it.citation, it.routes) for it in ledger.as_of().search(question, limit=30).items]


def test_no_search_sees_or_counts_a_tombstone(ledger):
    every = list(notes(BLOCK + 20))
    gone = [every[at]["id"] for at in (0, 7, 8, 30, -1)]
    pour(ledger, every)
    for name in gone:
        ledger.erase(source=name, reason="asked")
    later = [note | {"id": f"later {note['id']}"} for note in notes(BLOCK, seed=1)]
    pour(ledger, later)
    ledger.verify()
    with claimledger.open(":memory:") as twin:
        pour(twin, [*(note for note in every if note["id"] not in gone), *later])
        for question in ("kelp and gull", "lot7x0 lot9x0", "What did Lev say of the Skery mast?"):
            assert ranked(ledger, question) == ranked(twin, question) != []
    with ledger._store.reading() as prefix:
        [section] = Index(prefix).sections
        rows = section.passages.rows[section.passages.rows["size"] == 0]
        assert len(set(rows["source"])) == len(gone)
        assert not any(np.any(rows[name]) for name in rows.dtype.names[1:])


def test_a_passage_that_is_all_gaps_is_not_found(memory):
    memory.ingest(f"{'tide ' * 130}\n\n{'███'.ljust(800)}\n\n{'rope ' * 130}", "a", title="Skerry")
    for question in ("Skerry", "walrus"):
        items = memory.as_of().search(question, abstain=False).items
        assert not any(set(it.citation.quote) == {"█"} for it in items)
        assert len(items) == 2


def test_a_long_text_that_a_reader_has_kept_is_read_again_after_a_redaction(open_ledger):
    writer, reader = open_ledger("logs"), open_ledger("logs")
    writer.ingest("The tide came in. " * 9 + "Imara Doyle saw it. The tide went out.", "tides")
    for is_named in (True, False):
        [item] = reader.as_of().search("tide").items
        assert ("Imara" in item.citation.quote) == is_named
        writer.erase(entity="Imara Doyle", reason="asked", redact=True)
    writer.verify()
