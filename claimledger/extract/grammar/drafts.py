"""From a source's bindings to its claims, once the whole source has been read."""

from collections import defaultdict
from dataclasses import dataclass, replace

from claimledger.errors import InputError
from claimledger.extract.extraction import Miss, Span
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.syntax.times import Timing, timing
from claimledger.extract.grammar.syntax.units import Dropped, Referent
from claimledger.extract.kinds import AGREEMENT
from claimledger.extract.rules.book import Rulebook
from claimledger.model.claims import Draft, is_within
from claimledger.model.names import is_name, name_key
from claimledger.model.reserved import BUILT_IN, is_attribute
from claimledger.model.time import DAY, Time
from claimledger.model.values import Value, typed_value
from claimledger.results import Entity, FrozenMap, Modality

_LONGEST_QUOTE = 400
# A start and an end are one claim only if one quote of this length can show both.
_LONGEST_JOINT_QUOTE = 800
_PERIOD_DAYS = {"year": range(357, 372), "quarter": range(84, 99)}


@dataclass
class _Candidate:
    """A binding on its way to a claim, with its typed value, its times and its quote's span."""

    binding: Binding
    value: Value
    when: Timing
    span: Span
    record: int

    @property
    def slot(self) -> tuple[Referent, str]:
        return self.binding.subject, self.binding.predicate


class Drafter:
    """Collects the bindings of one source, and makes its claims from them.

    `written` is the source's time, if that is a day or finer.
    """

    def __init__(self, written: Time | None, book: Rulebook) -> None:
        self._book = book
        self._written = written
        self._found: list[_Candidate] = []
        self._latest: dict[tuple[object, ...], _Candidate] = {}

    def add(self, binding: Binding, quote: Span, record: int) -> None:
        """Keep a binding for a claim, or merge it into an earlier one for the same fact.

        A start that only refers back ("She starts in May") is discarded if it cannot be merged.
        The claim cites `quote` unless that is long. Raises `Dropped` if it can give no claim.
        """
        if not is_name(binding.subject.name):
            raise Dropped("its subject is too long for a name")
        try:
            value = typed_value(binding.packed.value_type, binding.value_text)
        except InputError:
            raise Dropped(f"its value is no {binding.packed.value_type}") from None
        when = self._timing(binding)
        when = when._replace(negated=when.negated or binding.stance.negated)
        found = _Candidate(
            binding,
            value,
            when,
            binding.span if quote[1] - quote[0] > _LONGEST_QUOTE else quote,
            record,
        )
        key = (*found.slot, value.key, when.negated, record)
        if key in self._latest and _absorbs(self._latest[key], found):
            return
        # A start that only refers back can date the earlier claim, but makes no claim of its own.
        if not (binding.is_recalled and binding.event == "start"):
            self._found.append(found)
            self._latest[key] = found

    def _timing(self, binding: Binding) -> Timing:
        packed, stance, event = binding.packed, binding.stance, binding.event
        modality: Modality = "hedged" if stance.hedged else "stated"
        if packed.period:
            periods = [when.period for when in binding.dates if when.period]
            days = [(end.earliest - start.earliest) // DAY for start, end in periods[:1]]
            if not days or days[0] not in _PERIOD_DAYS[packed.period]:
                raise Dropped(f"it does not say for which {packed.period}")
            return Timing(modality, *periods[0])
        if event == "always" or (packed.timeless and event is None):
            return Timing(modality)
        when = timing(event or "state", stance, binding.dates, self._written)
        # A timeless fact never stops being true, so its dates are kept only for information.
        return Timing(modality, when.valid_from, when.valid_to) if packed.timeless else when

    def __len__(self) -> int:
        return len(self._found)

    def finish(self) -> tuple[list[Draft], list[Miss]]:
        """The claims, and a miss for each binding whose name could be either of two namesakes."""
        _settle(self._found)
        _settle_titles(self._found)
        self._found += _lapses(self._found, self._written)
        identifiers = _Identifiers(self._found)
        drafts: dict[str, Draft] = {}
        misses = []
        unclear = _settle_terms(self._found)
        for found in self._found:
            binding = found.binding
            rule = rule_of(binding)
            try:
                if id(found) in unclear:
                    raise Dropped("the agreement gives several, each perhaps for a case of its own")
                subject = Entity(binding.subject.name, identifiers.of(binding.subject, found))
                value = found.value
                if isinstance(binding.value, Referent) and value.type == "entity":
                    value = typed_value(
                        "entity", binding.value.name, identifiers.of(binding.value, found)
                    )
            except Dropped as why:
                misses.append(Miss(rule, binding.span, str(why)))
                continue
            if self._book.binds_only_extracted(binding.predicate) and not is_attribute(rule):
                rule = BUILT_IN + rule
            draft = Draft(
                subject=subject,
                predicate=binding.predicate,
                value=value,
                qualifiers=FrozenMap(sorted(binding.qualifiers.items())),
                confidence=binding.confidence,
                rule=rule,
                span=found.span,
                **found.when._asdict(),
            )
            drafts.setdefault(draft.id_in(""), draft)
        return list(drafts.values()), misses


def rule_of(binding: Binding) -> str:
    """The name of the rule that made a binding, as its claim gives it: "ceo.appointed"."""
    return binding.rule if "." in binding.rule else f"{binding.predicate}.{binding.rule}"


def _settle_terms(found: list[_Candidate]) -> set[int]:
    """Settle the rival terms of each agreement in one source. Returns the `id` of those to drop.

    A contract has one notice for this and another for that, which is no contradiction, so neither
    is claimed. But a fallback rule's value gives way to another's, and one that has been changed is
    past.
    """
    slots: dict[tuple[object, ...], list[_Candidate]] = defaultdict(list)
    for each in found:
        packed = each.binding.packed
        is_single = packed.subject_kinds == AGREEMENT and packed.cardinality == "one"
        if is_single and each.when.modality == "stated":
            slots[each.slot].append(each)
    unclear: set[int] = set()
    for rivals in slots.values():
        changed = [each for each in rivals if each.binding.rule == "changed"]
        best = changed or [each for each in rivals if not each.binding.is_fallback] or rivals
        others = [each for each in rivals if not each.value.is_compatible(best[0].value)]
        if any(not each.value.is_compatible(best[0].value) for each in best):
            unclear.update(map(id, rivals))
        elif changed:
            for each in others:
                each.when = Timing("past")
        else:
            unclear.update(map(id, others))
    return unclear


def _absorbs(earlier: _Candidate, later: _Candidate) -> bool:
    """Try to merge `later` into `earlier`, a candidate for the same fact. True if it was merged.

    It is merged if it supplies a missing start or end, repeats the end, or comes from the same
    quote with no conflicting dates. `earlier` is changed in place, and may be even when the result
    is False: a later ending can mark it as past.
    """
    first, second = earlier.when, later.when
    if later.span[1] - earlier.span[0] > _LONGEST_JOINT_QUOTE:
        return False
    is_same_quote = earlier.span[0] <= later.span[0] < earlier.span[1]
    qualifiers = earlier.binding.qualifiers, later.binding.qualifiers
    if all(qualifiers) and qualifiers[0] != qualifiers[1]:
        return False
    start, end = first.valid_from, second.valid_to
    is_open = first.modality == "stated" == second.modality and start and not first.valid_to
    if is_open and start and end and not second.valid_from and start.earliest < end.latest:
        seen = first.seen_at if first.seen_at and is_within(first.seen_at, start, end) else None
        earlier.when = first._replace(valid_to=end, seen_at=seen)
        earlier.span = (earlier.span[0], max(earlier.span[1], later.span[1]))
        return True
    since, until = second.valid_from, first.valid_to
    is_standing = later.binding.event in (None, "state") and second.modality == "stated"
    if is_standing and since and until and not (start or end) and since.earliest < until.latest:
        earlier.when = first._replace(valid_from=since)  # "resigned in May. She has served since"
        earlier.span = (earlier.span[0], max(earlier.span[1], later.span[1]))
        return True
    if end and end == first.valid_to and not second.valid_from:
        return True
    is_undated = not (first.valid_from or first.valid_to)
    is_news = is_undated and first.modality == "stated" and earlier.binding.event == "start"
    is_decided = is_news or (is_open and earlier.binding.event == "start")
    if is_decided and later.binding.is_recalled and second.valid_from:
        earlier.when = second  # "has appointed Ana. She starts in May" does not hold yet
        earlier.span = (earlier.span[0], max(earlier.span[1], later.span[1]))
        return True
    is_over = (is_news and not first.negated) or (is_open and second.modality == "past")
    if is_over and later.binding.event == "end":
        earlier.when = Timing("past")  # "joined Norvane, and left in 2019" holds no longer
    if not is_same_quote:
        return False
    if second.valid_from or second.valid_to or (qualifiers[1] and not qualifiers[0]):
        if not is_undated and (start, first.valid_to) != (second.valid_from, end):
            return False
        earlier.when = second
        earlier.binding = replace(later.binding, qualifiers=qualifiers[1] or qualifiers[0])
    elif second.modality == "past" and later.binding.event == "end":
        earlier.when = Timing("past") if not first.valid_to else first
    elif second.modality != "stated" and is_undated:
        earlier.when = second  # of two readings of the same words, the more careful
    return True


def _settle(found: list[_Candidate]) -> None:
    """Mark undated starts as past, where a source gives several values and only one can hold.

    A story of several moves is no contradiction.
    """
    single = [each for each in found if each.binding.packed.cardinality == "one"]
    told: dict[tuple[Referent, str], set[object]] = defaultdict(set)
    for each in single:
        if each.when.modality == "stated" and not each.when.negated:
            told[each.slot].add(each.value.key)
    for each in single:
        when, binding = each.when, each.binding
        is_undated = when.modality == "stated" and not (when.valid_from or when.valid_to)
        if (
            binding.event == "start"
            and is_undated
            and len(told[each.slot]) > 1
            and not binding.packed.timeless
        ):
            each.when = when._replace(modality="past", seen_at=None)


def _settle_titles(found: list[_Candidate]) -> None:
    """Mark an ended job title as past, where the source gives the same one with no date at all.

    The two are of different jobs, and with no time to order them by, one would contest the other.
    """
    titles = [each for each in found if each.binding.predicate == "job_title"]
    held = {(each.slot, each.value.key) for each in titles if each.when == Timing()}
    for each in titles:
        if each.when.valid_to and (each.slot, each.value.key) in held:
            each.when = Timing("past")


def _lapses(found: list[_Candidate], written: Time | None) -> list[_Candidate]:
    """A denial from the time that a source was `written`, for each undated ending in it.

    There is none if the source goes on to say that the fact holds, or tells of its start too. With
    no time to order them by, what the source said earlier of the fact is marked as past.
    """
    facts: dict[tuple[object, ...], list[_Candidate]] = defaultdict(list)
    for each in found:
        facts[*each.slot, each.value.key].append(each)
    denials = []
    for *earlier, last in facts.values():
        binding = last.binding
        is_ended = binding.event == "end" and last.when == Timing("past")
        is_ended &= not (binding.stance.narrated or binding.dates or binding.packed.timeless)
        if written is None and (is_ended or (binding.stance.lapsed and last.when.negated)):
            for each in earlier:
                if each.when.modality == "stated" and not (each.when.negated or each.when.valid_to):
                    each.when = Timing("past")
        elif written and is_ended and all(each.binding.event != "start" for each in earlier):
            denials.append(replace(last, when=Timing(valid_from=written, negated=True)))
    return denials


class _Identifiers:
    """The identifiers, such as customer numbers, that a source gives to the people and firms in it.

    An identifier applies to its name throughout the source. If a name has several, `of` picks the
    one in the same quote or record, and raises `Dropped` if it cannot.
    """

    def __init__(self, found: list[_Candidate]) -> None:
        self._given: dict[Referent, list[_Candidate]] = defaultdict(list)
        self._near: dict[tuple[Referent, object], set[str]] = defaultdict(set)
        for each in found:
            is_asserted = each.when.modality == "stated" and not each.when.negated
            if each.binding.packed.identifies and is_asserted:
                given = self._given[each.binding.subject]
                # Of several schemes, the first that the source gives.
                if not given or given[0].binding.predicate == each.binding.predicate:
                    given.append(each)
                    for place in (each.span, each.record or None):
                        self._near[each.binding.subject, place].add(each.value.text)
        self._all = {
            referent: {name_key(each.value.text): each.value.text for each in given}
            for referent, given in self._given.items()
        }

    def of(self, referent: Referent, found: _Candidate) -> str | None:
        known = self._all.get(referent, {})
        if len(known) < 2:
            return next(iter(known.values()), referent.id)
        for place in (found.span, found.record):
            if len(near := self._near.get((referent, place), set())) == 1:
                return next(iter(near))
        raise Dropped(f"the source has two who are named {referent.name}")
