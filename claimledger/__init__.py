"""Memory for AI agents whose work gets audited.

>>> import claimledger
>>> with claimledger.open(":memory:") as ledger:
...     _ = ledger.ingest("Imara Doyle moved to Bristol in March 2025.", source="call-17")
...     ledger.get("Imara Doyle", "residence").values[0].value
'Bristol'
"""

from typing import TYPE_CHECKING

from claimledger import lazy

if TYPE_CHECKING:
    from claimledger.errors import (
        AlreadyDoneError,
        ConflictChangedError,
        ErasureBlockedError,
        Error,
        ExtractionError,
        InputError,
        NotFoundError,
        RefusedError,
        RestrictedError,
        StorageError,
        ThirdPartyError,
        VerificationError,
        VersionError,
    )
    from claimledger.extract.plugins import Extractor
    from claimledger.facade.asynchronous import AsyncLedger, AsyncView, open_async
    from claimledger.facade.bundles import verify_bundle
    from claimledger.facade.functions import (
        add_token,
        backup,
        check_rules,
        grant,
        ledgers,
        list_tokens,
        open,
        restore,
        revoke_token,
        upgrade,
    )
    from claimledger.facade.ledger import Ledger
    from claimledger.facade.proofs import import_key, keygen, verify_proof
    from claimledger.facade.view import View
    from claimledger.results.accounts import (
        Account,
        Change,
        Diff,
        Identity,
        Judgement,
        LikelyDuplicate,
        Testimony,
    )
    from claimledger.results.answers import (
        Answer,
        Approval,
        Citation,
        Claim,
        Conflict,
        Derivation,
        Digest,
        Entity,
        LikelyLink,
        Receipted,
        Requisition,
        Retraction,
        Ruling,
        Share,
        Side,
        Unread,
        ViewedClaim,
        ViewedRuling,
    )
    from claimledger.results.audit import (
        Action,
        Entry,
        Hold,
        Receipt,
        Replay,
    )
    from claimledger.results.bundles import Bundle, BundledEntry, BundledReceipt
    from claimledger.results.disclosure import DisclosedRecord, DisclosedSource, Disclosure
    from claimledger.results.doubts import Discrepancy, DiscrepancySide, ItemDiscrepancy
    from claimledger.results.evidence import Evidence, Item, Repeat
    from claimledger.results.extraction import (
        Document,
        Extracted,
        Extraction,
        FailedExample,
        Finding,
        NearMiss,
        ReextractReport,
        RulePack,
        RulesReport,
    )
    from claimledger.results.graph import Edge, Graph, Match, Matches, Path, Paths, Period, Profile
    from claimledger.results.impact import Difference, Impact, ImpactChange
    from claimledger.results.listing import Listing
    from claimledger.results.memory import (
        Context,
        Episode,
        Examples,
        Feedback,
        Procedure,
        Remembered,
        Source,
        ViewedSource,
    )
    from claimledger.results.originals import OriginalFile
    from claimledger.results.proofs import Proof, Rotation, Verification, VerifiedProof
    from claimledger.results.queue import (
        DecideReport,
        Queue,
        QueueItem,
        QueueNote,
        QueueSide,
        Settlement,
    )
    from claimledger.results.report import Report
    from claimledger.results.retention import RetentionClass
    from claimledger.results.surveys import (
        Community,
        Conflicts,
        Gap,
        Gaps,
        Overview,
        PredicateGap,
        ShareGap,
        Stats,
    )
    from claimledger.results.tokens import Token
    from claimledger.results.versions import Comparison, SourceVersion, TextChange
    from claimledger.results.writes import (
        Erasure,
        ImportReport,
        IngestReport,
        Kept,
        Note,
        Refusal,
        Write,
    )
    from claimledger.services.embedder import Embedder

__all__ = [
    "Account",
    "Action",
    "AlreadyDoneError",
    "Answer",
    "Approval",
    "AsyncLedger",
    "AsyncView",
    "Bundle",
    "BundledEntry",
    "BundledReceipt",
    "Change",
    "Citation",
    "Claim",
    "Community",
    "Comparison",
    "Conflict",
    "ConflictChangedError",
    "Conflicts",
    "Context",
    "DecideReport",
    "Derivation",
    "Diff",
    "Difference",
    "Digest",
    "DisclosedRecord",
    "DisclosedSource",
    "Disclosure",
    "Discrepancy",
    "DiscrepancySide",
    "Document",
    "Edge",
    "Embedder",
    "Entity",
    "Entry",
    "Episode",
    "Erasure",
    "ErasureBlockedError",
    "Error",
    "Evidence",
    "Examples",
    "Extracted",
    "Extraction",
    "ExtractionError",
    "Extractor",
    "FailedExample",
    "Feedback",
    "Finding",
    "Gap",
    "Gaps",
    "Graph",
    "Hold",
    "Identity",
    "Impact",
    "ImpactChange",
    "ImportReport",
    "IngestReport",
    "InputError",
    "Item",
    "ItemDiscrepancy",
    "Judgement",
    "Kept",
    "Ledger",
    "LikelyDuplicate",
    "LikelyLink",
    "Listing",
    "Match",
    "Matches",
    "NearMiss",
    "NotFoundError",
    "Note",
    "OriginalFile",
    "Overview",
    "Path",
    "Paths",
    "Period",
    "PredicateGap",
    "Procedure",
    "Profile",
    "Proof",
    "Queue",
    "QueueItem",
    "QueueNote",
    "QueueSide",
    "Receipt",
    "Receipted",
    "ReextractReport",
    "Refusal",
    "RefusedError",
    "Remembered",
    "Repeat",
    "Replay",
    "Report",
    "Requisition",
    "RestrictedError",
    "RetentionClass",
    "Retraction",
    "Rotation",
    "RulePack",
    "RulesReport",
    "Ruling",
    "Settlement",
    "Share",
    "ShareGap",
    "Side",
    "Source",
    "SourceVersion",
    "Stats",
    "StorageError",
    "Testimony",
    "TextChange",
    "ThirdPartyError",
    "Token",
    "Unread",
    "Verification",
    "VerificationError",
    "VerifiedProof",
    "VersionError",
    "View",
    "ViewedClaim",
    "ViewedRuling",
    "ViewedSource",
    "Write",
    "add_token",
    "backup",
    "check_rules",
    "grant",
    "import_key",
    "keygen",
    "ledgers",
    "list_tokens",
    "open",
    "open_async",
    "restore",
    "revoke_token",
    "upgrade",
    "verify_bundle",
    "verify_proof",
]

if not TYPE_CHECKING:
    # Where a name is looked for, in turn. The quickest to load come first.
    _HOMES = """
        errors results facade.functions facade.proofs facade.bundles facade.view services.embedder
        facade.asynchronous extract.plugins
    """
    __getattr__ = lazy.names(__name__, __all__, _HOMES.split())

    def __dir__():
        return __all__
