"""Reading files into a ledger, and looking at what it then holds."""

import json
from pathlib import Path

import claimledger


def sample(name):
    return (Path(__file__).parent.parent / "extract" / "files" / name).read_bytes()


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def sources(ledger):
    entries = ledger.as_of().log(kind="source", limit=None)
    return {entry.body["name"]: entry.body for entry in entries if not entry.erased}


def homes(ledger):
    """Who is stated to live where."""
    claims = (entry.body for entry in ledger.as_of().log(kind="claim", limit=None))
    return {
        (claim["subject"], "not " * claim.get("negated", False) + claim["value"])
        for claim in claims
        if claim["predicate"] == "residence" and "modality" not in claim
    }


def read(name, content, **details):
    """The sources in a file by name, and the report."""
    with claimledger.open(":memory:") as ledger:
        data = content.encode() if isinstance(content, str) else content
        report = ledger.ingest_bytes(data, name, **details)
        return sources(ledger), report


def text_of(name, content):
    """Straight from the reader, which is quicker than through a ledger."""
    from claimledger.extract.readers.records import Fault, Record
    from claimledger.services.files import given_file

    data = content.encode() if isinstance(content, str) else content
    for piece in given_file(data, name).pieces(None, None):
        if isinstance(piece, Fault):
            raise piece.error
        if isinstance(piece, Record):
            return piece.text
    raise AssertionError("the file gave no source")
