"""A ledger with an item of each kind in its queue, and sheets of that queue to fill in."""

import csv
import io

TERMS = "A transfer to another bank arrives within {} working days of the instruction."


def rivals(ledger, subject, predicate, *values, since=None, **definition):
    """Log each value on the word of a source of its own, and return their conflict's item."""
    ledger.define(predicate, cardinality="one", **definition)
    rows = [
        {"subject": subject, "predicate": predicate, "value": value, "source": f"site {number}"}
        for number, value in enumerate(values, 1)
    ]
    ledger.claim_many(rows, valid_from=since)
    return ledger.as_of().queue(subject, predicate, kind="conflict")[0]


def with_every_kind(ledger, colleague):
    """`colleague` is the same ledger, opened by another actor."""
    rivals(ledger, "Tain Ltd", "chair", "Dana Royle", "Dana Royle", "Ivo Marsh")
    ledger.define("limit", four_eyes=True)
    colleague.decide(rivals(ledger, "Tain Ltd", "limit", "500", "900").id, "500", reason="signed")
    for days in (2, 5):
        ledger.ingest(TERMS.format(days), f"leaflet {days}", title="Transfers")
    ledger.remember("I live in Reading.", user="Ana Roe", time="2025-01-15")
    ledger.remember("landlord sold up, im on my sisters sofa", user="Ana Roe", time="2025-06-15")
    ledger.claim("Norvane", "auditor", "Piet Smalberg", source="filing")
    ledger.claim("Orrin", "auditor", "Piet Smallberg", source="letter")
    return ledger


def rows_of(queue):
    return list(csv.DictReader(io.StringIO(queue.to_csv().removeprefix("\ufeff"))))


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)
