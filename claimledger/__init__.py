"""Memory for AI agents whose work gets audited.

>>> import claimledger
>>> with claimledger.open(":memory:") as ledger:
...     _ = ledger.ingest("Imara Doyle moved to Bristol in March 2025.", source="call-17")
...     ledger.get("Imara Doyle", "residence").values[0].value
'Bristol'
"""

from claimledger.errors import (
    Error,
    ExtractionError,
    InputError,
    NotFoundError,
    StorageError,
    VerificationError,
    VersionError,
)
from claimledger.facade.ledger import Ledger
from claimledger.facade.opening import open, upgrade
from claimledger.facade.view import View
from claimledger.results import (
    Answer,
    Citation,
    Claim,
    Conflict,
    Entity,
    Entry,
    Evidence,
    IngestReport,
    Item,
    Listing,
    Refusal,
    Retraction,
    Side,
    Verification,
    ViewedClaim,
    Write,
)

__all__ = [
    "Answer",
    "Citation",
    "Claim",
    "Conflict",
    "Entity",
    "Entry",
    "Error",
    "Evidence",
    "ExtractionError",
    "IngestReport",
    "InputError",
    "Item",
    "Ledger",
    "Listing",
    "NotFoundError",
    "Refusal",
    "Retraction",
    "Side",
    "StorageError",
    "Verification",
    "VerificationError",
    "VersionError",
    "View",
    "ViewedClaim",
    "Write",
    "open",
    "upgrade",
]
