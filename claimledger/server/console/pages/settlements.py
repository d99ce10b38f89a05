"""What the forms of an item do. None acts on an item that is no longer as its reviewer saw it."""

from collections.abc import Callable
from typing import NamedTuple

from starlette.responses import Response

from claimledger import ConflictChangedError, Entity, InputError, NotFoundError, QueueItem, Write
from claimledger.results import wording
from claimledger.server.console.pages import entity, queue, rulings
from claimledger.server.console.pages.changes import check_unsettled
from claimledger.server.console.pages.item import key_of, key_of_link
from claimledger.server.console.visit import Done, Visit, with_notes


class _Action(NamedTuple):
    """`call` is what it needs the role for. One that `settles` leads on to the next item."""

    call: str
    kinds: tuple[str, ...]
    write: Callable[[Visit, QueueItem], Done]
    settles: bool = True


def act(visit: Visit) -> Response:
    name, asked = visit.form["form"].partition("-")[0], visit.form["item"]
    if (action := _ACTIONS.get(name)) is None:
        raise InputError("this page has no such form")

    def write() -> Done:
        item = _as_seen(visit, asked, may_have_moved=name == "note")
        if action.kinds and item.kind not in action.kinds:
            raise InputError("this item has no such form")
        if action.settles:
            check_unsettled(visit, item)
        return action.write(visit, item)

    visit.check_can(action.call)
    following = queue.neighbours(visit, asked) if action.settles else []
    if name == "link" and visit["at"]:  # other sides may remain
        following.insert(0, (visit.number("at"), asked))
    done = visit.once(action.call, write)
    if not action.settles:
        return visit.redirect(visit.here(id=asked, seen=visit.form["seen"]), done.news)
    return visit.redirect(queue.address_of_first(visit, following), done.news)


def _as_seen(visit: Visit, asked: str, *, may_have_moved: bool) -> QueueItem:
    try:
        found: list[QueueItem] = list(visit.read("queue", item=asked))
    except NotFoundError:
        found = []
    if not found or not (may_have_moved or found[0].id == asked):
        raise ConflictChangedError("this item is no longer as you saw it")
    return found[0]


def _check_first(write: Write) -> None:
    """Raise if a write only repeated what another reviewer did a moment before."""
    if write.duplicate:
        raise ConflictChangedError("someone else has just done the same")


def _rule(visit: Visit, item: QueueItem) -> Done:
    assert item.conflict
    side = next((it for it in item.conflict.values if key_of(it) == visit.form["choice"]), None)
    if side is None:
        raise InputError("choose the side to rule for")
    write = visit.call("decide", conflict=item.conflict, winner=side, reason=visit.form["reason"])
    _check_first(write)
    ruling = write.ruling
    news = f"Ruled for {wording.ruled_for(ruling)}."
    if ruling.state != "pending":
        return Done(news)
    # The library lets rival rulings await approval together. This read has the writer's lock, so
    # it finds even one that came in a moment ago.
    if len(visit.read("queue", item=item.id)) > 1:
        raise ConflictChangedError("someone else has just ruled on this")
    return Done(f"{news} It counts once someone else approves it.")


def _approve(visit: Visit, item: QueueItem) -> Done:
    assert item.ruling
    if visit.form["choice"] == "reject":
        return rulings.revoked(visit, item.ruling.entry, was_pending=True)
    if visit.form["choice"] != "approve":
        raise InputError("choose whether to approve or to reject it")
    _check_first(visit.call("approve", ruling=item.ruling.entry, reason=visit.form["reason"]))
    return Done(f"Approved the ruling for {wording.ruled_for(item.ruling)}.")


def _dismiss(visit: Visit, item: QueueItem) -> Done:
    _check_first(visit.call("dismiss", doubt=item.id, reason=visit.form["reason"]))
    return Done(f"Dismissed the {'unread passage' if item.unread else 'discrepancy'}.")


def _contest(visit: Visit, item: QueueItem) -> Done:
    form = visit.form
    about = {"subject": form["subject"], "predicate": form["predicate"]}
    write = visit.call("contest", discrepancy=item.id, values=[form["one"], form["other"]], **about)
    return Done(with_notes(f"Made two claims on {wording.topic(write.claims[0])}.", write))


def _state(visit: Visit, item: QueueItem) -> Done:
    assert item.unread
    form, cited = visit.form, item.unread.citation
    dates = {name: form[name] for name in ("valid_from", "valid_to", "seen_at") if form[name]}
    access = visit.access
    if cited.scope and not access.ledger.scope:  # a source's name is local to its scope
        access = visit.gate.access(visit.caller, access.ledger.name, cited.scope)
    write = access.call(
        "claim",
        subject=Entity(item.subject or "", item.subject_id),
        predicate=item.predicate,
        value=form["value"],
        negated=bool(form["negated"]),
        source=cited.source,
        quote=cited.quote,
        **dates,
    )
    return Done(with_notes(f"Logged {wording.statement(write.claims[0])}.", write))


def _judge(visit: Visit, item: QueueItem) -> Done:
    assert item.duplicate
    return entity.judged(visit, *item.duplicate.names)


def _link_sides(visit: Visit, item: QueueItem) -> Done:
    assert item.conflict
    for link in item.conflict.likely_links:
        if visit.form["form"] == f"link-{key_of_link(link)}":
            return entity.judged(visit, *link.names)
    raise ConflictChangedError("those names have been judged since")


def _note(visit: Visit, item: QueueItem) -> Done:
    visit.call("note", item=item.id, text=visit.form["text"])
    return Done("Your note is logged.")


def _assign(visit: Visit, item: QueueItem) -> Done:
    latest = max((it.entry for it in item.notes if it.assignee is not None), default=0)
    if latest > visit.number("seen"):
        raise ConflictChangedError(f"it has just been assigned to {item.assignee or 'nobody'}")
    name = visit.form["to"] or visit.form["assignee"]
    visit.call("note", item=item.id, assign=name)
    return Done(f"Assigned to {name or 'nobody'}.")


_ACTIONS = {
    "rule": _Action("decide", ("conflict",), _rule),
    "approve": _Action("approve", ("approval",), _approve),
    "dismiss": _Action("dismiss", ("discrepancy", "unread"), _dismiss),
    "contest": _Action("contest", ("discrepancy",), _contest),
    "state": _Action("claim", ("unread",), _state),
    "judge": _Action("link", ("duplicate",), _judge),
    "link": _Action("link", ("conflict", "approval"), _link_sides),
    "note": _Action("note", (), _note, settles=False),
    "assign": _Action("note", (), _assign, settles=False),
}
