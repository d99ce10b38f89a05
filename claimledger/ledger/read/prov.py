"""The log as W3C PROV-JSON: who made what, from what, and what relied on it."""

from collections import defaultdict
from typing import Any
from urllib.parse import quote

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.definitions import ActorBody
from claimledger.ledger.log.bodies.notes import NoteBody
from claimledger.ledger.log.bodies.originals import OriginalBody
from claimledger.ledger.log.bodies.records import (
    ActionBody,
    DismissalBody,
    FeedbackBody,
    ReceiptBody,
    RetractionBody,
    RulingBody,
)
from claimledger.ledger.log.bodies.sources import ClaimBody, SourceBody
from claimledger.ledger.log.entries import read_entries
from claimledger.model.time import format_instant


def provenance(prefix: Prefix, ledger: str) -> dict[str, Any]:
    """The PROV-JSON document for the prefix of the ledger that has this name."""
    document: dict[str, dict[str, Any]] = defaultdict(dict)
    document["prefix"] = {
        "cl": "urn:claimledger:",
        "log": f"urn:claimledger:{quote(ledger, safe='')}:",
    }

    def relate(relation: str, **ends: str) -> None:
        name = f"_:{relation}{len(document[relation]) + 1}"
        document[relation][name] = {f"prov:{role}": end for role, end in ends.items()}

    write = None
    for entry in read_entries(prefix, with_files=False):
        header, body = entry.header, entry.decoded()
        own, time = f"log:entry{header.number}", format_instant(header.recorded_at)
        if write is None:
            write = f"log:write{header.number}"
            document["activity"][write] = {"prov:startTime": time, "prov:endTime": time}
            document["agent"].setdefault(f"log:actor{header.actor}", {})
            relate("wasAssociatedWith", activity=write, agent=f"log:actor{header.actor}")
        if isinstance(body, ActorBody):
            document["agent"][f"log:actor{header.number}"] = {"prov:label": body.name}
        else:
            label, origins = _described(body, entry.parts[0].text if entry.parts else None)
            document["entity"][own] = {"cl:kind": header.kind, "prov:label": label or header.kind}
            relate("wasGeneratedBy", entity=own, activity=write, time=time)
            for number in origins:
                relate("wasDerivedFrom", generatedEntity=own, usedEntity=f"log:entry{number}")
        for number in body.entries if isinstance(body, RetractionBody) else ():
            relate("wasInvalidatedBy", entity=f"log:entry{number}", activity=write, time=time)
        write = None if header.ends_write else write
    return dict(document)


def _described(body: object, first_part: str | None) -> tuple[str | None, tuple[int, ...]]:
    """An entry's label, and the entries that it was derived from."""
    match body:
        case None:
            return "erased", ()
        case SourceBody():
            return body.name, ()
        case ClaimBody():
            value = f"{'not ' * body.negated}{body.value}"
            return f"{body.subject}, {body.predicate}: {value}", (body.source,)
        case ReceiptBody():
            return body.operation, (*body.claims, *body.sources)
        case ActionBody():
            return first_part, body.receipts
        case DismissalBody():
            return first_part, tuple(body.sources)
        case FeedbackBody():
            return first_part, (body.about,)
        case NoteBody():
            return first_part, body.about
        case OriginalBody():
            return f"the original of {body.name}", body.sources
        case RulingBody():
            return first_part, body.claims
    return first_part, ()
