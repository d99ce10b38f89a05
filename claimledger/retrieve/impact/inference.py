"""The subjects whose inferred answers a window's changes can reach."""

from collections.abc import Iterable, Iterator

from claimledger.ledger.read import impact
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.predicates import RULES, Predicate, read_step
from claimledger.retrieve.impact.window import Window


def last_change_of_rules(window: Window) -> int:
    """The entry of the last definition that can change any inference, or else 0."""
    walk = _Walk(window)
    changes = (
        event.entry
        for event, *definitions in window.definitions
        if any(it.name in walk.ruled or _has_rule(it) for it in definitions)
    )
    return max(changes, default=0)


def reached(window: Window) -> dict[str, int]:
    """By name, the last entry that changed anything from which a fact about it could follow.

    It walks back from each change over all the claims that were ever made, whatever their times.
    """
    walk = _Walk(window)
    changed = {key: window.last_entry(key) for key in window.touched if key.predicate in walk.ruled}
    # The latest first, so that no name has to be walked from twice.
    found: dict[str, int] = {}
    for key, entry in sorted(changed.items(), key=lambda item: -item[1]):
        fresh = {key.subject_key}
        while fresh := set().union(*window.linked(fresh - found.keys()).values()) - found.keys():
            found |= dict.fromkeys(fresh, entry)
            fresh = set(walk.before(fresh))
    return found


class _Walk:
    """The predicates that rules follow, and the steps back along them."""

    def __init__(self, window: Window) -> None:
        self._prefix = window.prefix
        earlier = (predicate for _, predicate, _ in window.definitions)
        self.ruled: set[str] = set()
        self._mirrored: set[str] = set()
        self._containments: set[str] = set()
        for each in filter(_has_rule, [*read_predicates(window.prefix).values(), *earlier]):
            steps = list(map(read_step, each.chain))
            mirrors = [each.name, each.inverse] if each.inverse else [each.name] * each.symmetric
            self._mirrored.update(mirrors, (it.predicate for it in steps if not it.forward))
            self.ruled.update([each.name], mirrors, (it.predicate for it in steps))
            self._containments.update([each.name] * each.containment)

    def before(self, names: Iterable[str]) -> Iterator[str]:
        """The names whose facts can follow from those of these, in one step."""
        keys = set(names)
        onward = impact.links_from(self._prefix, keys)
        yield from (link.value for link in onward if link.predicate in self._mirrored)
        # What contains a value decides whether it has a rival, under any predicate.
        places = {link.subject for link in onward if link.predicate in self._containments}
        for link in impact.links_to(self._prefix, keys):
            if link.predicate in self.ruled or link.value in places:
                yield link.subject


def _has_rule(predicate: Predicate) -> bool:
    return any(getattr(predicate, rule) for rule in RULES)
