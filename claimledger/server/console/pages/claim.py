"""One claim in its document, and correcting or retracting it."""

from typing import Any

from starlette.responses import Response

from claimledger import Account, ConflictChangedError, Entity, InputError, ViewedClaim
from claimledger.results import wording
from claimledger.server.console.forms import Form, as_typed
from claimledger.server.console.pages import queue
from claimledger.server.console.pages.quotes import quote_of
from claimledger.server.console.visit import Done, Visit, with_notes

_DATES = ("valid_from", "valid_to", "seen_at")


def show(visit: Visit) -> Response:
    account, claim = _read(visit)
    others = [it.claim for it in account.testimony if it.claim.id != claim.id]
    quote = quote_of(visit, claim.citation, claim)
    content = {"claim": claim, "quote": quote, "others": others, "seen": account.answer.position}
    return visit.page("claim.html", account=account, selection=queue.selection(visit), **content)


def act(visit: Visit) -> Response:
    form, call = visit.form, visit.form["form"]
    if call not in ("correct", "retract"):
        raise InputError("this page has no such form")

    def write() -> Done:
        _, old = _read(visit)
        if old.retraction:
            raise ConflictChangedError(f"it has been retracted, by {old.retraction.actor}")
        if old.entry > visit.number("seen"):
            raise ConflictChangedError(f"it was retracted, and then made again by {old.actor}")
        changes = _changes(form, old) if call == "correct" else {}
        done = visit.call(call, claim_id=old.id, reason=form["reason"], **changes)
        if done.duplicate:
            raise ConflictChangedError("someone else has just done the same")
        claim = done.claims[0]
        verb = "Corrected to" if call == "correct" else "Retracted"
        return Done(with_notes(f"{verb} {wording.statement(claim)}.", done), claim.id)

    done = visit.once(call, write)
    return visit.redirect(visit.here(id=done.made or visit["id"]), done.news)


def _read(visit: Visit) -> tuple[Account, ViewedClaim]:
    account: Account = visit.read("why", subject=visit["id"])
    own = (it.claim for it in account.testimony if it.claim.id == account.claim)
    # One that was retracted and then made again has the same id.
    return account, max(own, key=lambda claim: (not claim.retraction, claim.entry))


def _changes(form: Form, old: ViewedClaim) -> dict[str, Any]:
    """The fields that the reviewer changed. The rest keep their exact text and their type."""

    def is_changed(name: str) -> bool:
        return name in form.fields and form[name] != as_typed(getattr(old, name) or "")

    changes: dict[str, Any] = {it: form[it] or None for it in _DATES if is_changed(it)}
    changes |= {it: form[it] for it in ("predicate", "modality") if is_changed(it)}
    for name in ("subject", "value"):
        if is_changed(name) or is_changed(f"{name}_id"):
            identifier = form[f"{name}_id"]
            changes[name] = Entity(form[name], identifier) if identifier else form[name]
    if bool(form["negated"]) != old.negated:
        changes["negated"] = not old.negated
    return changes
