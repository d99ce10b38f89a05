"""The questions that a view answers about claims."""

from collections.abc import Iterator

from claimledger.algebra import answers
from claimledger.algebra.answers import Reading, Viewpoint
from claimledger.algebra.names import Mark, check_entity, mark_of, name_key
from claimledger.algebra.predicates import check_predicate_name
from claimledger.algebra.slots import SlotKey
from claimledger.algebra.timeline import Timeline
from claimledger.ledger.claims import read_slots, slots_by
from claimledger.ledger.prefix import Prefix, batched
from claimledger.ledger.rectangles import slots_in_view
from claimledger.results import Answer, Conflict, Entity, ViewedClaim

_TITLES = {"f": "Ms ", "m": "Mr "}


class Scope:
    """The subject and predicate that a read is about. None stands for "any"."""

    def __init__(self, subject: object, predicate: object) -> None:
        self.subject = None if subject is None else check_entity(subject, "subject")
        self.subject_key = name_key(self.subject.name) if self.subject else None
        self.predicate = None if predicate is None else check_predicate_name(predicate)

    def timelines(self, prefix: Prefix, keys: list[SlotKey]) -> Iterator[Timeline]:
        for batch in batched(keys, 500):
            for slot in read_slots(prefix, batch).values():
                if self.subject:
                    yield from slot.timelines_for(mark_of(self.subject))
                else:
                    yield from slot.timelines.values()

    def in_view(self, prefix: Prefix, valid_at: int | None, contested: bool) -> Iterator[Timeline]:
        keys = slots_in_view(
            prefix,
            valid_at=valid_at,
            subject_key=self.subject_key,
            predicate=self.predicate,
            contested=contested,
        )
        return self.timelines(prefix, keys)


def get(prefix: Prefix, viewpoint: Viewpoint, subject: object, predicate: object) -> Answer:
    entity = check_entity(subject, "subject")
    key = SlotKey(name_key(entity.name), check_predicate_name(predicate))
    slot = read_slots(prefix, [key])[key]
    fitting = slot.namesakes.candidates(mark_of(entity))
    candidates = tuple(_named(entity, mark) for mark in fitting) if len(fitting) > 1 else ()
    timelines = slot.timelines_for(mark_of(entity))
    return answers.answer(entity, key.predicate, timelines, viewpoint, candidates)


def _named(asked: Entity, mark: Mark) -> Entity:
    """A way to ask for just one of the entities that a name fits."""
    if mark.id:
        return Entity(asked.name, mark.id)
    return Entity(_TITLES[mark.sex] + asked.name)


def facts(prefix: Prefix, viewpoint: Viewpoint, scope: Scope) -> Iterator[Answer]:
    for timeline in scope.in_view(prefix, viewpoint.valid_at, contested=False):
        subject = answers.subject_of(timeline)
        answer = answers.answer(subject, timeline.predicate.name, [timeline], viewpoint)
        if answer.values:
            yield answer


def conflicts(prefix: Prefix, viewpoint: Viewpoint, scope: Scope) -> Iterator[Conflict]:
    valid_at = viewpoint.valid_at if viewpoint.valid_at_given else None
    for timeline in scope.in_view(prefix, valid_at, contested=True):
        yield from answers.conflicts(timeline, viewpoint)


def history(
    prefix: Prefix, viewpoint: Viewpoint, subject: object, predicate: object
) -> Iterator[ViewedClaim]:
    scope = Scope(check_entity(subject, "subject"), predicate)
    known = slots_by(prefix, "subject_key", [scope.subject_key])
    keys = sorted(key for key in known if scope.predicate in (None, key.predicate))
    for timeline in scope.timelines(prefix, keys):
        yield from map(Reading(timeline, viewpoint.valid_at).viewed, timeline.claims)
