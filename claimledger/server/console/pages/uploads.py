"""Takes in uploaded files: documents, and tables."""

from hashlib import sha256
from typing import Any, NamedTuple

from starlette.responses import Response

from claimledger import AlreadyDoneError, ExtractionError, InputError
from claimledger.server.access import upload as opened
from claimledger.server.console.forms import Form
from claimledger.server.console.pages import documents
from claimledger.server.console.visit import Visit

_TABLES = (".csv", ".tsv", ".xlsx")


class Upload(NamedTuple):
    """What came of one file: its `report` as data, or else the `fault` that stopped all of it.

    `retracted` counts the claims of the earlier file that it replaced.
    """

    name: str
    report: dict[str, Any] | None = None
    fault: str = ""
    is_table: bool = False
    retracted: int = 0


def upload(visit: Visit) -> Response:
    """Each file is a write of its own, so a bad one stops no other."""
    visit.check_can("ingest_bytes")
    if not visit.form.files:
        raise InputError("choose at least one file")
    uploads = [_taken(visit, name, content) for name, content in visit.form.files]
    if about := visit.form["about"]:
        for each in uploads:
            if each.is_table and each.report:
                text = f"a table names its own subjects, so About ({about}) was not used"
                each.report["notes"] = [*each.report["notes"], {"place": each.name, "text": text}]
    if not any(each.fault for each in uploads):
        visit.form = Form()  # what was typed is kept only to try again
    return documents.show_all(visit, uploads=uploads)


def _taken(visit: Visit, name: str, content: bytes) -> Upload:
    form = visit.form
    options: dict[str, Any] = {"keep_original": bool(form["keep_original"])}
    if is_table := name.lower().endswith(_TABLES):
        call = "import_table"
        options |= {
            "path": opened(name, content),
            "source": name,
            "replace": bool(form["replaces"]),
        }
        options |= {"key": form["column"] or None, "snapshot": form["time"] or None}
    else:
        call = "ingest_bytes"
        options |= {"content": content, "source": name}
        options |= {it: form[it] for it in ("time", "about") if form[it]}
        options |= {"replaces": True} if form["replaces"] else {}
    key = form.key(name, sha256(content).hexdigest())
    replaces_table = is_table and bool(form["replaces"])
    try:
        before = _retracted(visit, name) if replaces_table else 0
        report = visit.access.ledger.once(key, lambda: visit.call(call, **options))
    except (InputError, ExtractionError, AlreadyDoneError) as error:
        return Upload(name, fault=str(error), is_table=is_table)
    retracted = _retracted(visit, name) - before if replaces_table else report.get("retracted", 0)
    return Upload(name, report, is_table=is_table, retracted=retracted)


def _retracted(visit: Visit, name: str) -> int:
    """How many claims of the sources with this name have been retracted."""
    found = visit.call("sources", names=[name], retracted=True, claims=True, span=(0, 0))
    return sum(it.retracted_claims for it in found)
