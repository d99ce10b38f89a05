"""Logs episodes, procedures and preferences. No claims are extracted from their texts."""

from collections.abc import Mapping
from functools import partial

from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import REPLACED_BY, FeedbackBody, RetractionBody
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.read.sources import procedure_in_force, read_versions, versions_named
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import live_claims_of, slots_by
from claimledger.ledger.tables.sources import live_sources
from claimledger.ledger.write.additions import Additions, CitedSource
from claimledger.ledger.write.appender import Appender
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.checks import check_flag, check_text, shown
from claimledger.model.claims import Draft
from claimledger.model.names import check_entity
from claimledger.model.predicates import Predicate, check_predicate_name
from claimledger.model.sources import Source, check_trust, episode_text, read_source
from claimledger.model.time import format_instant, parse_moment
from claimledger.model.values import read_value, typed_value
from claimledger.results import Write

Details = Mapping[str, object]


def _present(write: Appender, recorded_at: object) -> int:
    """The time of a write: now or, for history that is being imported, its `recorded_at`."""
    if recorded_at is not None:
        return parse_moment(recorded_at, write.zone, "recorded_at").earliest
    return write.now.time


def record_episode(
    store: Store, task: object, outcome: object, success: object, comment: object, details: Details
) -> Write:
    text = episode_text(check_text(task, "the task"), check_text(outcome, "the outcome"))
    helpful = None if success is None else check_flag(success, "success")
    said = [] if comment is None else [check_text(comment, "the feedback")]
    with store.write(details.get("recorded_at")) as write:
        fields = {"origin": "agent", **_stamped(write, details), "kind": "episode"}
        source = read_source(details.get("source") or "episode", text, fields, write.zone)
        if details.get("source") is None:
            # A name of its own, so that it can be judged, retracted or erased alone.
            source = read_source(f"episode-{source.id[:12]}", text, fields, write.zone)
        additions = Additions(write, lambda _: None)
        cited, is_new = _add(additions, source, details)
        if is_new and (said or helpful is not None):
            write.append(FeedbackBody(cited.number, helpful), *said)
        return Write(write.finish().position, not is_new, source_id=cited.id)


def set_procedure(store: Store, name: object, text: object, details: Details) -> Write:
    with store.write(details.get("recorded_at")) as write:
        return write_procedure(write, name, text, details)


def write_procedure(write: Appender, name: object, text: object, details: Details) -> Write:
    """Log a version of a procedure, and retract those that it replaces. It finishes the write."""
    before, instant = write.before.local, _present(write, details.get("recorded_at"))
    fields = {"origin": "agent", **_given(details), "kind": "procedure"}
    source = read_source(name, text, fields, write.zone)
    live = versions_named(before, [source.name], retracted=False)
    if others := {each.kind for each in read_versions(before, live)} - {"procedure"}:
        raise InputError(f"{shown(source.name)} names a source of kind {min(others)}; use another")
    start = source.time.earliest if source.time else instant
    current = procedure_in_force(before, source.name, instant, is_now=True)
    then = (
        current
        if start == instant
        else procedure_in_force(before, source.name, start, is_now=False)
    )
    additions = Additions(write, lambda _: None)
    if then and then.text == source.text:
        additions.set_trust(source.name, check_trust(details.get("trust")))
        return Write(write.finish().position, duplicate=True, source_id=then.source_id)
    cited, is_new = _add(additions, source, details)
    # One that is dated ahead, or fills in the past, leaves today's as it is.
    if current and then and then.entry == current.entry and start <= instant:
        ended = [it.number for it in live if it.time is None or it.time <= start]
        ended = [number for number in ended if number != cited.number]
        ended += [claim.entry for claim in live_claims_of(before, ended)]
        if ended:
            write.append(RetractionBody(tuple(sorted(ended))), REPLACED_BY + source.name)
    return Write(write.finish().position, not is_new, source_id=cited.id)


def prefer(store: Store, user: object, topic: object, value: object, details: Details) -> Write:
    who, about = check_entity(user, "user"), " ".join(check_text(topic, "the topic").split())
    name = check_predicate_name("prefers_" + about.casefold().replace(" ", "_"))
    with store.write(details.get("recorded_at")) as write:
        additions = Additions(write, partial(_preference, write.before.own))
        chosen = read_value(value, write.zone, additions.predicate(name).value_type)
        reader = store.reader_of(write.before)
        held = [claim for side in reader.get(who, name).answer.values for claim in side.claims]
        # Values of two types never agree, and a claim keeps the type that it was made with.
        if twin := next((it for it in held if it.value == chosen.text), None):
            chosen = typed_value(twin.value_type, twin.value, twin.value_id)
        is_now = details.get("time") is None
        is_own = any(it.citation.scope in (None, write.scope) for it in held)
        if is_now and is_own and all(it.value == chosen.text and not it.negated for it in held):
            return Outcome(write.before, True, [claim.entry for claim in held]).report()
        text = f"{who.name}'s preferred {about}: {chosen.text}"
        fields = {"origin": "user", **_stamped(write, details), "kind": "preference"}
        given = details.get("source")
        place = f"preferences of {who.name}" + (f" ({who.id})" if who.id else "")
        source = read_source(place if given is None else given, text, fields, write.zone)
        cited, _ = _add(additions, source, details)
        draft = Draft(
            subject=who, predicate=name, value=chosen, valid_from=source.time, span=(0, len(text))
        )
        numbers = additions.add([(draft, cited)])
        # Under a coarse clock two changes can share an instant, which would be a conflict.
        own = (it for it in held if it.citation.scope == write.scope)
        rash = [it.entry for it in own if source.time and it.valid_from == source.time.text]
        if is_now and (rash := sorted(set(rash) - set(numbers))):
            write.append(RetractionBody(tuple(rash)), REPLACED_BY + source.name)
        added = additions.added
        return Outcome(write.finish(), not added, numbers, added, cited.id).report()


def _preference(prefix: Prefix, name: str) -> Predicate:
    """The definition of a new preference. Its values are text, unless claims have come first."""
    is_claimed = bool(slots_by(prefix, "predicate", [name]))
    return Predicate(name, "one", value_type=None if is_claimed else "text")


def _given(details: Details) -> dict[str, object]:
    return {name: detail for name, detail in details.items() if detail is not None}


def _stamped(write: Appender, details: Details) -> dict[str, object]:
    """The details that were given, with the present as the `time` if they have none."""
    return {"time": format_instant(_present(write, details.get("recorded_at"))), **_given(details)}


def _add(additions: Additions, source: Source, details: Details) -> tuple[CitedSource, bool]:
    """Log a source unless it is live already. Returns it, and whether it was new."""
    write, source = additions.write, source.within(additions.write.scope)
    additions.set_trust(source.name, check_trust(details.get("trust")))
    known = live_sources(write.before, [source.id]).get(source.id)
    number = known.number if known else write.append(SourceBody.of(source))
    return CitedSource(number, source.id, source), known is None
