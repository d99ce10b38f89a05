"""What a bundle discloses, whole and as quotes only, for each fact that some documents state.

    python benchmarks/bundles.py FOLDER

Each fact is read with `get` and with `why`, as a case of its own. A sentence counts as uncited if
the bundle has it, and no quote of the case overlaps it. Sentences are spaCy's, not our own cut's.
"""

import io
import json
import statistics
import sys
import tempfile
from pathlib import Path

import spacy

import claimledger
from claimledger.ledger.read.receipts import objects_in

SHORTEST_SENTENCE = 25


def texts_in(bundle: bytes) -> str:
    """Every text that a bundle has, with those that are JSON read too."""
    found = []
    for each in json.loads(bundle)["entries"]:
        entry = each["entry"]
        found += [part["text"] or "\0" for part in entry["parts"]]
        for piece in [entry["body"], *entry["parts"] * (entry["kind"] == "receipt")]:
            for it in objects_in(json.loads(piece["text"] or "null")):
                found += [f"\0{text}\0" for text in it.values() if isinstance(text, str)]
    return "".join(found)


def main(folder: str, scratch: Path) -> None:
    language = spacy.blank("en")
    language.add_pipe("sentencizer")
    claimledger.keygen(scratch / "key", "benchmark")
    ledger = claimledger.open(scratch / "ledger.db")
    ledger.ingest_path(folder)
    sentences = {
        source.source_id: [it.text.strip() for it in language(source.text).sents]
        for source in ledger.as_of().sources()
    }
    facts = ledger.as_of().facts()
    for number, fact in enumerate(facts):
        view = ledger.as_of(reference=str(number))
        view.get(fact.subject, fact.predicate)
        view.why(fact.subject, fact.predicate)
    print(f"{len(sentences)} sources, {len(facts)} cases")
    for quotes_only in (False, True):
        sizes, uncited, quoted, unproved = [], 0, 0, 0
        for number in range(len(facts)):
            how = {"reference": str(number), "key": scratch / "key", "quotes_only": quotes_only}
            bundle = ledger.bundle(path=(file := io.BytesIO()), **how)
            objects = [it for read in bundle.receipts for it in objects_in(read.result)]
            quotes = {(it["source_id"], it["quote"]) for it in objects if it.get("quote")}
            held = texts_in(file.getvalue())
            uncited += sum(
                len(it) >= SHORTEST_SENTENCE
                and it in held
                and not any(_overlap(it, quote) for _, quote in quotes)
                for source_id in {source_id for source_id, _ in quotes}
                for it in sentences[source_id]
            )
            sizes.append(len(file.getvalue()))
            quoted += len({quote for _, quote in quotes})
            unproved += len({quote for read in bundle.receipts for quote in read.unproved})
        print(
            f"{'quotes only' if quotes_only else 'whole'}: {uncited:,} uncited sentences, "
            f"{unproved} of {quoted} quotes unproved, "
            f"median {statistics.median(sizes) / 1e3:.0f} kB"
        )
    ledger.close()


def _overlap(sentence: str, quote: str) -> bool:
    ends = quote[:SHORTEST_SENTENCE], quote[-SHORTEST_SENTENCE:]
    return sentence in quote or any(end in sentence for end in ends)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
