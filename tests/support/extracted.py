"""What the built-in rules make of a text that Tor Aasen wrote on 10 April 2025."""

from datetime import UTC

from claimledger.extract import read, rulebook
from claimledger.model.sources import read_source


def stated(text):
    """Each claim that is stated and not denied, as "subject: value"."""
    source = read_source("s", text, {"time": "2025-04-10", "speaker": "Tor Aasen"}, UTC)
    drafts = read(source, UTC, rulebook(())).drafts
    asserted = (it for it in drafts if it.modality == "stated" and not it.negated)
    return sorted({f"{it.subject.name}: {it.value.text}" for it in asserted})
