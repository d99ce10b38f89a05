"""Short documents with their claims, from the files of tests/extract/papers. Model-labelled.

A case starts with "=== its name", and then has lines "@detail value", its text, and its claims,
each after an arrow.
"""

import re
from datetime import UTC
from pathlib import Path

from claimledger.extract import read, rulebook
from claimledger.model.sources import read_source

FOLDER = Path(__file__).parent.parent / "extract" / "papers"


def papers():
    """The name, text, details and expected claims of each case."""
    for file in sorted(FOLDER.glob("*.txt")):
        for case in re.split(r"(?m)^=== ", file.read_text("utf-8"))[1:]:
            name, body = case.split("\n", 1)
            text, *claims = body.rstrip("\n").split("\n  -> ")
            details = dict(re.findall(r"(?m)^@(\w+) (.*)", text))
            yield f"{file.stem}: {name}", re.sub(r"(?m)^@.*\n", "", text), details, sorted(claims)


def claims_in(text, *packs, **details):
    """Each claim as "subject #id, predicate: value", with its mood, dates and qualifiers."""
    source = read_source("s", text, {"time": "2025-04-10"} | details, UTC)
    return sorted({_line(draft) for draft in read(source, UTC, rulebook(packs)).drafts})


def _line(draft):
    subject = draft.subject.name + (f" #{draft.subject.id}" if draft.subject.id else "")
    words = [f"{subject}, {draft.predicate}:", *["not"] * draft.negated, draft.value.text]
    words += [f"({draft.modality})"] * (draft.modality != "stated")
    bounds = {"from": draft.valid_from, "to": draft.valid_to}
    words += [f"{label} {time.text}" for label, time in bounds.items() if time]
    return " ".join(words + [f"{key}={value}" for key, value in draft.qualifiers.items()])
