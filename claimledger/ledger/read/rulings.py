"""Lists the rulings, each with how it stands in a view."""

from collections.abc import Iterator
from typing import get_args

from claimledger.ledger.read.listings import page_of
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.rulings import slots_ruled_since
from claimledger.ledger.tables.slots import read_slots, timelines_of
from claimledger.model.actors import is_same_actor
from claimledger.model.checks import check_choice, check_text
from claimledger.results import Entity, Listing, RulingState
from claimledger.results.answers import ViewedRuling


def rulings(
    reader: Reader,
    *,
    subject: str | Entity | None = None,
    predicate: str | None = None,
    state: str | None = None,
    actor: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Listing[ViewedRuling]:
    """A page of the rulings that match, oldest first. "lapsed" includes "partly lapsed"."""
    wanted = None if state is None else check_choice(state, "state", get_args(RulingState))
    who = None if actor is None else check_text(actor, "actor")
    found = {it.entry: it for it in _selected(reader, Selection(subject, predicate))}
    matching = (
        ruling
        for _, ruling in sorted(found.items())
        if wanted in (None, ruling.state, ruling.state.removeprefix("partly "))
        and (who is None or _took_part(who, ruling))
    )
    return page_of(reader, matching, limit, offset, timed=reader.viewpoint.valid_at_given)


def _selected(reader: Reader, selection: Selection) -> Iterator[ViewedRuling]:
    prefix, viewpoint = reader.prefix, reader.viewpoint
    names = selection.filter(prefix, None).subject_keys
    keys = [
        key
        for key in slots_ruled_since(prefix, 0)
        if selection.predicate in (None, key.predicate) and (not names or key.subject_key in names)
    ]
    slots = dict.fromkeys(read_slots(prefix, keys).values())
    timelines = timelines_of(slots)
    if selection.subject:
        timelines = [line for slot in slots for line in slot.timelines_for(selection.subject)]
    for timeline in timelines:
        presenter = reader.presenter.rulings(reader.reading(timeline))
        for ruling in timeline.rulings:
            if not viewpoint.valid_at_given or ruling.interval.holds(viewpoint.valid_at):
                yield presenter.ruling(ruling)


def _took_part(actor: str, ruling: ViewedRuling) -> bool:
    acts = (ruling, ruling.approval, ruling.revocation)
    names = [ruling.judge, *(act.actor for act in acts if act)]
    return any(is_same_actor(actor, name) for name in names if name)
