"""Checking a ledger, gathering its report, and putting that in a file."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.new_files import check_free, new_file
from claimledger.ledger.store import Store
from claimledger.model.checks import check_fields, check_flag
from claimledger.model.names import check_entity
from claimledger.model.time import TimeLike
from claimledger.results.report import Report
from claimledger.services import proofs, receipts
from claimledger.services.files import check_path, open_file

if TYPE_CHECKING:
    from claimledger.report import Check


class ReportOptions(TypedDict, total=False):
    receipt: int | None
    known_at: TimeLike | int | None
    valid_at: TimeLike | None
    verify: bool
    checkpoint: str | None
    key: str | None


def write_report(store: Store, given: object, entity: object, options: ReportOptions) -> Report:
    from claimledger import report  # Jinja2 is slow to load

    check_fields(options, ReportOptions.__annotations__)
    path, receipt = check_path(given), options.get("receipt")
    times = options.get("known_at"), options.get("valid_at")
    if receipt is not None and (entity, *times) != (None, None, None):
        raise InputError("a receipt has its own subject and times; give it alone")
    is_replacing = _is_report(path, report.OPENING)
    if not is_replacing:
        check_free(path)
    named = None if entity is None else check_entity(entity, "the entity")
    replay = None if receipt is None else receipts.replay(store, receipt)
    # Located first, so that the check covers all that the page shows.
    last = store.locate(*times)
    check = _check(store, options)
    with store.reading(last.position) as prefix:
        page = report.Page(store, prefix, last, replay or named, check)
    html = report.render(page).encode()
    with new_file(path, replace=is_replacing) as partial:
        partial.write_bytes(html)
    return Report(
        position=last.position,
        root=page.stops[-1].root,
        verified=False if check.fault else True if check.passed else None,
        fault=check.fault,
        matches=replay.matches if replay else None,
        timelines=sum(len(charts) for _, charts in page.subjects),
        stops=tuple(stop.viewpoint.position for stop in page.stops),
        omissions=page.omissions,
        erased=page.erased,
    )


def _check(store: Store, options: ReportOptions) -> "Check":
    from claimledger.report import Check

    vouched = options.get("checkpoint"), options.get("key")
    if not check_flag(options.get("verify", not store.restriction), "verify"):
        if any(vouched):
            raise InputError("a checkpoint is checked by verifying; leave out one or the other")
        return Check()
    try:
        return Check(passed=proofs.verify(store.unrestricted("verify"), *vouched))
    except VerificationError as error:
        return Check(fault=str(error))


def _is_report(path: Path, opening: str) -> bool:
    with suppress(InputError), open_file(path) as file:
        return file.read(len(opening)) == opening.encode()
    return False
