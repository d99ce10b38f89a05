"""What a list of conflicts cannot show, and would otherwise give false comfort about.

It comes with every such list, so it goes by the index, and loads a bounded number of claims.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate

from claimledger.algebra.slots import SlotKey
from claimledger.ledger.read.graph import index, usage
from claimledger.ledger.read.reader import Reader, Selection
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.formats import FIRST
from claimledger.model.predicates import Predicate
from claimledger.results.surveys import Gap
from claimledger.results.wording import count, some
from claimledger.retrieve.graph.shares import Holdings
from claimledger.retrieve.graph.undefined import Usage, gap_of, is_undefined, usage_of

_MOST_CLAIMS, _MOST_PREDICATES, _MOST_OF_A_KIND = 6_000, 40, 10


def cautions(reader: Reader, selection: Selection, *, any_format: bool = False) -> tuple[Gap, ...]:
    """The undefined predicates that have rival values, and the shares that add up to over 100%.

    The first format's answers must not change, so only a read that it lacked asks for `any_format`.
    """
    prefix = reader.prefix
    if prefix.version == FIRST and not any_format:
        return ()
    defined, names = read_predicates(prefix), selection.filter(prefix, None).subject_keys
    settled = [name for name, predicate in defined.items() if not is_undefined(predicate)]
    counts = usage.counts_but(prefix, settled, names)
    holdings = Holdings(reader, defined, counts)
    asked = {name: it for name, it in counts.items() if selection.predicate in (None, name)}
    return (
        *_first(_Suspects(reader, selection, asked).gaps(defined) if asked else []),
        *_first(holdings.over_the_whole(selection, _MOST_CLAIMS)),
    )


def _first(gaps: list[Gap]) -> list[Gap]:
    """The first few that cite claims, and a gap that says how many more there are."""
    found = [gap for gap in gaps if gap.claims]
    if (more := len(found) - _MOST_OF_A_KIND) <= 0:
        return gaps
    kind = gaps[0].kind
    reason = f"and {count(more, 'other')}: `gaps {kind} --limit {len(found)}` lists them"
    return [*found[:_MOST_OF_A_KIND], Gap(kind, reason), *gaps[len(found) :]]


class _Suspects:
    """The slots of some undefined predicates that, by the index, may have rival values.

    `counts` has how many live claims each of the predicates has.
    """

    def __init__(self, reader: Reader, selection: Selection, counts: Mapping[str, int]) -> None:
        self._reader, self._subject, self._counts = reader, selection.subject, counts
        prefix, names = reader.prefix, selection.filter(reader.prefix, None).subject_keys
        self._repeated = usage.repeated_slots(prefix, counts) if names is None else {}
        # By predicate, each slot with about how many claims it has.
        self._slots: dict[str, dict[SlotKey, int]] = defaultdict(dict)
        # Linked names share a slot, so one claim under each is enough for a conflict.
        for key in index.slots_at(prefix, names or index.judged_keys(prefix), True):
            if key.predicate in counts:
                self._slots[key.predicate][key] = 1
        for name, slots in self._repeated.items():
            for slot in slots:
                if slot.may_differ:
                    self._slots[name][slot.key] = slot.claims

    def gaps(self, defined: Mapping[str, Predicate]) -> list[Gap]:
        """A gap for each predicate with rivals, and a last for any that the bound leaves open."""
        ranked = sorted(self._slots, key=lambda name: (-len(self._slots[name]), name))
        read, in_doubt = ranked[:_MOST_PREDICATES], ranked[_MOST_PREDICATES:]
        allowance = _MOST_CLAIMS // max(len(read), 1)
        # A predicate that is small enough is read whole, which also tells the type of its values.
        small = [name for name in read if self._counts[name] <= allowance and not self._subject]
        whole: dict[str, set[SlotKey]] = defaultdict(set)
        for key, _ in usage.links(self._reader.prefix, small, None):
            whole[key.predicate].add(key)
        found = []
        for name in read:
            predicate = defined.get(name, Predicate(name))
            if name in whole:
                used = usage_of(self._reader, predicate, sorted(whole[name]))
            else:
                used = self._in_part(predicate, allowance)
            if used.rivals and not used.has_lists:
                found.append(used)
            elif used.read == "sample" and not used.has_lists:
                in_doubt.append(name)
        gaps: list[Gap] = [gap_of(used) for used in sorted(found, key=Usage.rank)]
        if names := sorted(name for name in in_doubt if name not in defined):
            reason = f"{some(names, 5)} may have rival values too: `gaps undefined` reads them all"
            gaps.append(Gap("undefined", reason))
        return gaps

    def _in_part(self, predicate: Predicate, allowance: int) -> Usage:
        """The use of a predicate, as told by as many of its suspect slots as fit."""
        sizes = self._slots[predicate.name]
        totals = zip(sizes, accumulate(sizes.values()), strict=True)
        keys = [key for key, total in totals if total <= allowance]
        used = usage_of(self._reader, predicate, keys, self._subject)
        used = used._replace(read="suspects" if len(keys) == len(sizes) else "sample")
        if self._subject:
            return used
        repeats = sum(slot.claims - 1 for slot in self._repeated.get(predicate.name, ()))
        listed = used.listed * len(sizes) // max(len(keys), 1)
        return used._replace(subjects=self._counts[predicate.name] - repeats, listed=listed)
