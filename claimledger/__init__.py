"""Memory for AI agents whose work gets audited.

>>> import claimledger
>>> with claimledger.open(":memory:") as ledger:
...     _ = ledger.ingest("Imara Doyle moved to Bristol in March 2025.", source="call-17")
...     ledger.get("Imara Doyle", "residence").values[0].value
'Bristol'
"""

from claimledger.errors import (
    ConflictChangedError,
    Error,
    ExtractionError,
    InputError,
    NotFoundError,
    RefusedError,
    StorageError,
    VerificationError,
    VersionError,
)
from claimledger.facade.ledger import Ledger
from claimledger.facade.opening import open, upgrade
from claimledger.facade.view import View
from claimledger.results import (
    Account,
    Answer,
    Change,
    Citation,
    Claim,
    Conflict,
    Diff,
    Entity,
    Entry,
    Evidence,
    Identity,
    ImportReport,
    IngestReport,
    Item,
    Judgement,
    Listing,
    Proposal,
    Refusal,
    Retraction,
    Ruling,
    Side,
    Testimony,
    Verification,
    ViewedClaim,
    Write,
)

__all__ = [
    "Account",
    "Answer",
    "Change",
    "Citation",
    "Claim",
    "Conflict",
    "ConflictChangedError",
    "Diff",
    "Entity",
    "Entry",
    "Error",
    "Evidence",
    "ExtractionError",
    "Identity",
    "ImportReport",
    "IngestReport",
    "InputError",
    "Item",
    "Judgement",
    "Ledger",
    "Listing",
    "NotFoundError",
    "Proposal",
    "Refusal",
    "RefusedError",
    "Retraction",
    "Ruling",
    "Side",
    "StorageError",
    "Testimony",
    "Verification",
    "VerificationError",
    "VersionError",
    "View",
    "ViewedClaim",
    "Write",
    "open",
    "upgrade",
]
