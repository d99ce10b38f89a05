"""The notes by which a write says that a retention class will not do what it seems to."""

from collections.abc import Iterator

from claimledger.ledger.db.prefix import Prefix, batched
from claimledger.ledger.erasure.pieces import read_logged
from claimledger.ledger.log.bodies.definitions import RetentionBody
from claimledger.ledger.log.bodies.sources import ClaimBody
from claimledger.ledger.tables.definitions import all_in_force, in_force
from claimledger.ledger.tables.erasable import undefined_classes
from claimledger.ledger.tables.sources import live_sources, read_source
from claimledger.ledger.write.outcomes import Outcome
from claimledger.model.sources import Source
from claimledger.results import Note
from claimledger.results.wording import count


def undefined(name: str) -> str:
    return f"no class is called {name}, so what names it never expires; define it with `retain`"


def on_class(prefix: Prefix, name: str | None) -> Iterator[Note]:
    """A note if a write named a class that is not defined."""
    if name and not in_force(prefix, RetentionBody, name):
        yield Note("retention", undefined(name))


def on_duplicate(prefix: Prefix, source: Source, place: str) -> Iterator[Note]:
    """A note if a source was given a class, and was there already without it."""
    for row in live_sources(prefix, [source.id]).values() if source.retention else ():
        if (logged := read_source(prefix, row.number).source.retention) != source.retention:
            yield _not_applied(place, source.retention or "", logged)


def on_claims(outcome: Outcome, name: str | None) -> Iterator[Note]:
    """The notes on the class that was given for some claims. One stands for each other class."""
    yield from on_class(outcome.after, name)
    if name and outcome.added < len(outcome.claims):
        batches = (read_logged(outcome.after, it) for it in batched(outcome.claims, 500))
        logged = (entry.body for batch in batches for entry in batch.values())
        others = {it.retention or "" for it in logged if isinstance(it, ClaimBody)} - {name}
        yield from (_not_applied("a claim", name, other) for other in sorted(others))


def _not_applied(place: str, given: str, logged: str | None) -> Note:
    had = f"in class {logged}" if logged else "with no class"
    return Note(
        place,
        f"class {given} was not applied, since it was logged before {had}; "
        "to apply it, retract that and give it again",
    )


def on_terms(prefix: Prefix, new: RetentionBody, old: RetentionBody | None) -> Iterator[Note]:
    """Notes on a class that has just been set, in place of `old`."""
    texts = []
    if old and old.at_least and (new.at_least or 0) < old.at_least:
        now = count(new.at_least, "day") if new.at_least else "none"
        texts.append(
            f"at_least was {count(old.at_least, 'day')}, and is {now} for what is logged from now "
            "on; to keep a term, give it again"
        )
    if old and old.at_most is not None and new.at_most is None:
        texts.append(
            f"at_most was {count(old.at_most, 'day')}, and now nothing in it expires; to keep a "
            "term, give it again"
        )
    classes = all_in_force(prefix, RetentionBody)
    texts += _overridden(classes, new)
    texts += map(undefined, undefined_classes(prefix))
    return (Note("retention", text) for text in texts)


def _overridden(classes: list[RetentionBody], new: RetentionBody) -> Iterator[str]:
    """Where one class's `at_most` is below another's floor, and the new one is either of them."""
    for floor in classes:
        for short in classes if floor.covers else ():
            is_named = not (short.covers or short.default) and new in (floor, short)
            if is_named and short.at_most is not None and short.at_most < (floor.at_least or 0):
                yield (
                    f"class {floor.name} keeps {', '.join(f'{it}s' for it in floor.covers)} for "
                    f"{count(floor.at_least or 0, 'day')}, even those that name {short.name}"
                )
