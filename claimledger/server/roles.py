"""The calls that each role may make. A call that is not placed here is only an admin's."""

from claimledger.facade.calls import LEDGER_CALLS, VIEW_CALLS


def _calls(names: str) -> frozenset[str]:
    return frozenset(names.split())


# These take the server's own files, or code, so they are for its operator.
_LOCAL = _calls("embed extract_path ingest_path rotate_key")
SERVED = frozenset({*VIEW_CALLS, *LEDGER_CALLS} - _LOCAL)

_READER = frozenset(VIEW_CALLS)
_WRITER = _READER | _calls(
    """
    claim claim_many extract feedback import_table ingest ingest_bytes prefer propose propose_many
    record record_episode remember set_procedure
    """
)
# Reads that leave no receipt. Reviewers need them too, to look into a case.
_INQUIRIES = _calls("original replay report scopes")
_JUDGING = _calls(
    """
    approve contest correct decide decide_many dismiss distinguish link note retract revoke unlink
    """
)
_PROVING = _calls("bundle checkpoint prove retention_classes verify")

CALLS_OF = {
    "reader": _READER,
    "writer": _WRITER,
    "reviewer": _WRITER | _INQUIRIES | _JUDGING,
    "auditor": _READER | _INQUIRIES | _PROVING,
    "admin": SERVED,
}
WRITES = SERVED - CALLS_OF["auditor"] - _calls("disclose export extract preview_erasure")
# An argument that does the work of another call is only for those who may make that.
POWERS = {"replace": "retract", "replaces": "retract", "verify": "verify"}


def roles_for(call: str) -> list[str]:
    return [role for role, calls in CALLS_OF.items() if call in calls]
