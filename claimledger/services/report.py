"""Checking a ledger, gathering its report, and putting that in a file."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.db.new_files import check_free, new_file
from claimledger.ledger.store import Store
from claimledger.model.checks import check_fields, check_flag
from claimledger.model.names import check_entity
from claimledger.model.time import TimeLike
from claimledger.results.bundles import disclosure_of
from claimledger.results.report import Report
from claimledger.services import bundles, proofs, reads, receipts
from claimledger.services.files import check_path, open_file
from claimledger.services.keys import Key

if TYPE_CHECKING:
    from claimledger.report import Check


class ReportOptions(bundles.BundleOptions, total=False):
    reference: str | None
    receipt: int | None
    known_at: TimeLike | int | None
    valid_at: TimeLike | None
    verify: bool
    doubts: bool
    key: Key | None


def write_report(store: Store, given: object, entity: object, options: ReportOptions) -> Report:
    from claimledger import report  # Jinja2 is slow to load

    check_fields(options, ReportOptions.__annotations__)
    for name in _given(options, bundles.BundleOptions.__annotations__.keys() - {"checkpoint"}):
        raise InputError(f"{name} is for a case's page; give a reference, or leave it out")
    path, receipt = check_path(given), options.get("receipt")
    times = options.get("known_at"), options.get("valid_at")
    if receipt is not None and (entity, *times) != (None, None, None):
        raise InputError("a receipt has its own subject and times; give it alone")
    has_doubts = check_flag(options.get("doubts", True), "doubts")
    is_replacing = _is_replacing(path)
    named = None if entity is None else check_entity(entity, "the entity")
    replay = None if receipt is None else receipts.replay(store, receipt)
    # Located first, so that the check covers all that the page shows.
    last = store.locate(*times)
    check = _check(store, options)
    with store.reading(last.position) as prefix:
        page = report.Page(store, prefix, last, replay or named, check, reads.rerun, has_doubts)
    html = report.render(page).encode()
    with new_file(path, replace=is_replacing) as partial:
        partial.write_bytes(html)
    return Report(
        position=last.position,
        root=page.stops[-1].root,
        verified=False if check.fault else True if check.passed else None,
        fault=check.fault,
        matches=replay.matches if replay else None,
        timelines=page.timelines,
        stops=tuple(stop.viewpoint.position for stop in page.stops),
        omissions=page.omissions,
        erased=page.erased,
        scopes=page.scopes,
    )


def write_case(store: Store, given: object, entity: object, options: ReportOptions) -> Report:
    """Write the page that carries a case's bundle."""
    from claimledger.report import case

    check_fields(options, ReportOptions.__annotations__)
    if entity is not None or _given(options, ("receipt", "known_at", "valid_at")):
        raise InputError("a case has its own reads and times; give its reference alone")
    path, key = check_path(given), options.get("key")
    if "doubts" in options:
        raise InputError("doubts is not for a case's page, which has none; leave it out")
    is_replacing = _is_replacing(path)
    wanted = bundles.read_wanted(None, options.get("reference"), options)
    if key is not None:
        data, found, root = bundles.signed_bundle(store, wanted, key, options)
    elif unused := _given(options, bundles.BundleOptions.__annotations__.keys() - {"quotes_only"}):
        raise InputError(f"{unused[0]} is for a page that is signed; give the private key too")
    else:
        data, found, root = bundles.unsigned_bundle(store, wanted)
    with new_file(path, replace=is_replacing) as partial:
        partial.write_bytes(case.render(data))
    return Report(
        position=found.position,
        root=root.hex(),
        verified=None if key is None else True,
        fault=None,
        matches=None,
        timelines=0,
        stops=(),
        omissions=(disclosure_of(found), *found.notes),
        erased=found.erased,
    )


def _given(options: Mapping[str, object], names: Iterable[str]) -> list[str]:
    """Those of these options that ask for something."""
    given = sorted(options.keys() & set(names))
    return [it for it in given if options[it] is not False and options[it] not in (None, (), [])]


def _check(store: Store, options: ReportOptions) -> "Check":
    from claimledger.report import Check

    vouched = options.get("checkpoint"), options.get("key")
    if not check_flag(options.get("verify", any(vouched) or not store.restriction), "verify"):
        if any(vouched):
            raise InputError("a checkpoint is checked by verifying; leave out one or the other")
        return Check()
    try:
        return Check(passed=proofs.verify(store.unrestricted("verify"), *vouched))
    except VerificationError as error:
        return Check(fault=str(error))


def _is_replacing(path: Path) -> bool:
    """Whether an earlier report is at this path. Raises if any other file is."""
    from claimledger.report import OPENING

    with suppress(InputError), open_file(path) as file:
        if file.read(len(OPENING)) == OPENING.encode():
            return True
    check_free(path)
    return False
