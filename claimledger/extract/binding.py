"""From a match to whom and what it is about, or to the reason why that is unclear."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from claimledger.extract.dates import When
from claimledger.extract.findings import Binding
from claimledger.extract.kinds import ANY, ORG, PERSON, Kinds
from claimledger.extract.language import linking
from claimledger.extract.language.clauses import Clauses
from claimledger.extract.language.linking import Link, Linker
from claimledger.extract.language.naming import kinds_of_noun
from claimledger.extract.language.phrases import Item, dates_of, is_open, is_whole, items
from claimledger.extract.language.referents import Referents
from claimledger.extract.language.scope import Stance, stance_of
from claimledger.extract.language.sentences import Sentence
from claimledger.extract.language.timing import dates_after, dates_before
from claimledger.extract.language.units import NAME, Dropped, Referent, Unit, Unlike
from claimledger.extract.language.verbs import is_participle
from claimledger.extract.lexicon import words
from claimledger.extract.rules.matching import Filled, Match
from claimledger.extract.rules.pack import Event
from claimledger.extract.rules.patterns import ROLES, Slot
from claimledger.extract.values import check_referent, written_value

_TELLING = words("formerly", "not_yet")
_DEPARTURES = frozenset("resigned retired quit fired dismissed ousted sacked".split())


class Context(NamedTuple):
    """What a match is read against. `earlier` has the bindings of this sentence and the last few."""

    sentence: Sentence
    clauses: Clauses
    referents: Referents
    earlier: Sequence[Binding]


class _Filler(NamedTuple):
    value: Referent | str
    dates: list[When]


class Binder:
    """For one match. Any step raises `Dropped` if what it looks for is unclear."""

    def __init__(self, match: Match, context: Context) -> None:
        self._match, self._context = match, context
        self._shape, self._units = match.shape, context.clauses.units
        self._link = self._linked() if self._shape.leading else self._prefixed()
        self._end = match.end

    def bindings(self) -> list[Binding]:
        shape, match = self._shape, self._match
        found = {role: self._fillers(role) for role in ROLES}
        stance = self._stance()
        event, dates = self._event()
        if shape.packed.value_type == "date":
            found["value"] = [_Filler(self._date(dates), [])]
            event, dates = None, []
        pairs = list(product(*found.values())) if all(found.values()) else self._implied(found)
        first = min([match.start, *self._link.subjects])
        span = (self._units[first].start, self._units[self._end - 1].end)
        matched = (self._units[match.start].start, self._units[match.end - 1].end)
        bindings = []
        for subject, value in pairs:
            own = subject.dates or value.dates
            is_shared = not any(each.dates for pair in pairs[:-1] for each in pair)
            when = (
                own + dates
                if len(pairs) == 1
                else own or (dates + pairs[-1][0].dates + pairs[-1][1].dates if is_shared else [])
            )
            if shape.rule.needs_date and not any(each.time for each in when):
                raise Dropped("these words need a date beside them")
            if isinstance(subject.value, Referent) and subject.value is not value.value:
                bindings.append(
                    Binding(
                        shape.predicate,
                        shape.packed,
                        shape.rule_name,
                        event,
                        subject.value,
                        value.value,
                        span,
                        stance,
                        when,
                        self._qualifiers(),
                        matched,
                        shape.rule.confidence,
                        shape.rule.fallback,
                    )
                )
        if not bindings:
            raise Dropped("its subject and its value are the same")
        return bindings

    def _linked(self) -> Link:
        shape = self._shape
        assert shape.leading and shape.voice
        is_strict = shape.packed.cardinality == "one" and shape.packed.value_kinds == PERSON
        linker = Linker(
            self._context.clauses, shape.voice, shape.kinds_for(shape.leading), is_strict=is_strict
        )
        link = linker.link(self._match.start)
        if link is None:
            raise Dropped("it is not clear whom this is said of")
        return link

    def _prefixed(self) -> Link:
        """What qualifies a phrase from the left: "former Kelpworks CEO", "the deputy CEO of"."""
        units, start = self._units, self._match.start
        lead = min(start, units[start].lead) if units[start].symbol == NAME else start
        while (
            lead
            and units.symbol(lead - 1) in words("plain_modifiers") | _TELLING
            and not units[lead].has_article
        ):
            lead -= 1
        before = units.at(lead - 1)
        has_verb = any(each.slot is None for each in self._match.filled)
        is_inside = before.symbol == "'s" or (
            has_verb and (before.symbol in ("of", "to", "for", NAME) or before.symbol[:1].isdigit())
        )
        if (
            not has_verb
            and self._shape.is_noun
            and units[start].symbol != NAME
            and before.symbol == "of"
        ):
            raise Dropped("the name after it may be that of the noun before it")
        is_other = (
            units[start].symbol != NAME
            and not units[lead].has_article
            and (is_open(before) or before.symbol in (NAME, "of", "to"))
            and before.symbol not in words("reporting", "doubting", "openers")
            and units[start].symbol[0] != "<"
        )
        if (
            (is_inside and (has_verb or units[start].symbol != NAME))
            or is_other
            or before.symbol in words("stand_ins")
        ):
            raise Dropped("it is part of a longer phrase, which may mean something else")
        chain = [unit for unit in units[lead:start] if unit.symbol in _TELLING]
        return Link((), chain, lead, is_main=has_verb)

    def _fillers(self, role: str) -> list[_Filler]:
        shape = self._shape
        if shape.leading and shape.leading.name == role:
            kinds = shape.kinds_for(shape.leading)
            named = [self._units[index] for index in self._link.subjects]
            if shape.leading.kind == "player" and not all(
                u.referent and u.referent.nouns & words("players") for u in named
            ):
                raise Unlike
            return [
                _Filler(check_referent(unit, kinds, bool(shape.leading.kind)), []) for unit in named
            ]
        if role == "value" and shape.packed.value_type == "date":
            return []
        filled = [each for each in self._match.filled if each.slot and each.slot.name == role]
        return [filler for each in filled if each.slot for filler in self._filled(each, each.slot)]

    def _filled(self, filled: Filled, slot: Slot) -> Iterator[_Filler]:
        units, shape, head = self._units, self._shape, filled.end - 1
        kinds = shape.kinds_for(slot)
        is_named = units[head].symbol == NAME and not kinds.isdisjoint(ANY | {"account"})
        if not is_named and not (units[head].referent and "place" in kinds):
            yield _Filler(
                written_value(
                    self._context.sentence, units[filled.start : filled.end], shape.packed
                ),
                [],
            )
            return
        is_last = filled.end == self._match.end
        if is_last:
            self._check_whole(head, kinds)
        first = check_referent(units[head], kinds, bool(slot.kind))
        listed = (
            items(units, head, units.symbol(filled.start - 1))
            if is_last
            else [Item(head, head + 1)]
        )
        listed = (
            listed[:1] + self._others(listed[1:], slot, kinds, first) if len(listed) > 1 else listed
        )
        if len(listed) == 1:
            aside = [u.when for u in dates_of(units, Item(head, head + 1)) if u.when]
            is_life = kinds == PERSON and shape.packed.subject_kinds == PERSON
            yield _Filler(first, [] if is_life else aside)
            return
        self._end = listed[-1].end
        for item in listed:
            dates = [unit.when for unit in dates_of(units, item) if unit.when]
            yield _Filler(check_referent(units[item.head], kinds, False), dates)

    def _others(self, listed: list[Item], slot: Slot, kinds: Kinds, first: Referent) -> list[Item]:
        """The rest of a list, if the claim can be meant of each."""
        units, packed = self._units, self._shape.packed
        if self._shape.leading is None and not any(f.slot is None for f in self._match.filled):
            is_plural = any(
                u.word.endswith("s") and kinds_of_noun(u.word)
                for u in units[self._match.start : self._match.end]
            )
            if not is_plural:
                return []
        referents = [units[item.head].referent for item in listed]
        fitting = [
            item for item, it in zip(listed, referents, strict=True) if it and it.may_be(kinds)
        ]
        is_dated = all(dates_of(units, item) for item in listed)
        if slot.name == "value" and packed.cardinality == "one" and fitting and not is_dated:
            raise Dropped("it names several, where only one can hold")
        is_bare = kinds <= ORG and not any(
            it and (it.is_known_as(ORG) or " " in it.name) for it in [first, *referents]
        )
        if is_bare and len(listed) == 1 and not is_dated:
            raise Dropped("the two names may be those of one firm")
        return fitting

    def _check_whole(self, head: int, kinds: Kinds) -> None:
        units = self._units
        following, referent = units.symbol(head + 1), units[head].referent
        later = units.at(head + 2)
        # "CEO of Retail at Norvane Ltd", "left Norvane at 5pm", "joined Norvane as a customer".
        is_part = (
            following == "of"
            and later.symbol == NAME
            and bool(self._shape.leading)
            and not (referent and referent.kinds == PERSON)
            and not (referent and referent.is_known_as(ORG))
        )
        is_firm = bool(later.referent and later.referent.is_known_as(ORG)) and not (
            referent and referent.is_known_as(ORG | PERSON)
        )
        is_elsewhere = following == "at" and (
            later.symbol[:1].isdigit() or (is_firm and kinds <= ORG)
        )
        is_patron = (
            following == "as"
            and units.symbol(head + 3) in words("patrons")
            and self._shape.predicate not in ("member_of", "political_party")
        )
        if self._shape.leading or any(each.slot is None for each in self._match.filled):
            is_partial = not is_whole(units, head)
        else:  # it may be a subject, with its verb next: "Kelpworks CEO Dana Royle said"
            is_partial = (
                following == "or"
                or (kinds_of_noun(following) is not None
                and not following.endswith("s"))
            )
        if is_part or is_elsewhere or is_patron or is_partial:
            raise Dropped(f"{units[head].text or units[head].word} is only part of what is meant")

    def _implied(self, found: dict[str, list[_Filler]]) -> list[tuple[_Filler, _Filler]]:
        """A slot that the pattern lacks is the organisation under discussion, or as just said."""
        shape, units = self._shape, self._units
        given = [filler.value for fillers in found.values() for filler in fillers]
        following = units.at(self._end)
        is_open_ended = (
            (following.symbol == NAME
            and bool(following.text))
            or following.symbol in ("of", "at", "for", "by", "to", "'s", "from")
            or (is_open(following) and not is_whole(units, self._end - 1))
        )
        if is_open_ended and units[self._end - 1].when is None:
            raise Dropped("it goes on to say of what, and that is no name")
        if shape.is_about_topic or (not found["subject"] and shape.packed.period):
            topic = self._context.referents.organisation(
                [it for it in given if isinstance(it, Referent)]
            )
            if topic is None:
                raise Dropped("it is not clear which organisation is meant")
            return [(_Filler(topic, []), value) for value in found["value"]]
        said = [
            each
            for each in self._context.earlier
            if each.event != "end" and not each.stance.negated
        ]
        said = [
            each for each in said if all(it is each.subject or it is each.value for it in given)
        ]
        timed = [each for each in said if not each.packed.timeless and each.event != "always"]
        last = timed[-1].words if timed and given else None
        latest = [
            each
            for each in timed
            if each.predicate == shape.predicate and each.words == (last or each.words)
        ]
        latest = latest if given else latest[-1:]
        if len({(each.subject, each.value) for each in latest}) != 1:
            raise Unlike
        return [(_Filler(latest[0].subject, []), _Filler(latest[0].value, []))]

    def _date(self, beside: list[When]) -> str:
        """The value of a predicate of dates: that in its slot, or else the nearest."""
        shape = self._shape
        slots = [each for each in self._match.filled if each.slot and each.slot.name == "value"]
        when = self._units[slots[0].start].when if slots else next(iter(beside), None)
        is_bracketed = self._units.symbol(1) == "("
        if when and when.until and when.time and shape.rule.event in ("start", "end"):
            years = int(when.until.text[:4]) - int(when.time.text[:4])
            # A term of office is written as a life is.
            is_life = 24 < years < 120 or (
                when.until.precision == "day" and self._units[-1].symbol == "was"
            )
            if shape.packed.subject_kinds == PERSON and not is_life:
                raise Dropped("the dates are too close for those of a life")
            return (when.time if shape.rule.event == "start" else when.until).text
        if (
            is_bracketed
            and shape.rule.event
            and self._context.sentence.between(self._units[2].start, self._units[2].end)
            .lower()
            .startswith(("since", "from", "until", "effective", "as "))
        ):
            raise Unlike  # a term of office, and no life
        is_lone = len([unit for unit in self._units if unit.when]) == 1 and "–" not in [
            u.symbol for u in self._units
        ]
        if (
            shape.rule.event
            and (is_lone or not is_bracketed)
            and when
            and when.role != ("from" if shape.rule.event == "start" else "until")
        ):
            raise Dropped("it gives one date, where a span is needed")
        if when is None or when.time is None or when.coming or when.role in ("vague", "range"):
            raise Dropped("it gives no date, or one that is too vague")
        if not shape.rule.event and not slots and when.role not in ("at", "from"):
            raise Dropped("the date is of something else")
        return when.time.text

    def _qualifiers(self) -> dict[str, str]:
        sentence, units = self._context.sentence, self._units
        return {
            each.slot.name: written_value(sentence, units[each.start : each.end], None)
            for each in self._match.filled
            if each.slot and each.slot.name and each.slot.name not in ROLES
        }

    def _verbal(self) -> list[Unit]:
        """The words that bear on the stance: those before the match, and its own verbs."""
        units, match = self._units, self._match
        own = [
            u for each in match.filled if each.slot is None for u in units[each.start : each.end]
        ]
        taken = {index for each in match.filled for index in range(each.start, each.end)}
        plain = [units[index] for index in range(match.start, match.end) if index not in taken]
        verb = [units[match.start]] if self._shape.voice == "active" else []
        own += [
            unit
            for unit in plain
            if unit.symbol in _TELLING or unit.symbol in ("has", "have", "had")
        ]
        if self._shape.leading is None and not own:
            own = [unit for unit in plain if unit.symbol.endswith("ed")][:1]
        return [*self._link.chain, *verb, *own]

    def _stance(self) -> Stance:
        subjects = [index for index in self._link.subjects if index < self._match.start]
        is_near = self._link.is_main or not self._shape.leading
        first = min([self._link.start, *subjects]) if is_near or subjects else self._link.start
        verbal = [unit.symbol for unit in self._verbal() if unit.when is None]
        stance = stance_of(self._units, first, self._end - 1, verbal)
        return stance._replace(negated=stance.negated != self._shape.rule.negated)

    def _event(self) -> tuple[Event | None, list[When]]:
        """What happened, and its dates, nearest first."""
        shape, link, units, match = self._shape, self._link, self._units, self._match
        event, end = shape.rule.event, self._end
        verbs = [unit.symbol for unit in link.chain]
        if (
            shape.packed.values
            and any(verb in ("was", "were", "been") for verb in (u.symbol for u in self._verbal()))
            and is_participle(units[match.end - 1].word)
        ):
            event = "start"  # "was closed", as opposed to "was dormant"
        if shape.voice == "role" and event in (None, "state"):
            is_ending = {"down", "aside"} & set(verbs) or any(
                v in linking.ENDING - linking.BEGINNING
                and not v.startswith(("step", "stand", "stood"))
                for v in verbs
            )
            event = (
                "end" if is_ending else "start" if linking.BEGINNING.intersection(verbs) else event
            )
        has_verb = link.is_main or shape.leading is not None
        if not link.is_main and shape.is_noun and (departure := self._departure()):
            event, end, has_verb = "end", departure, True
        values = {each.start for each in match.filled if each.slot and each.slot.name == "value"}
        inner = [units[i] for i in range(match.start, match.end) if i not in values]
        dates = [unit.when for unit in (*inner, *link.chain) if unit.when]
        if has_verb or event not in (None, "state"):
            dates += dates_after(units, end)
        is_later = any(verb in words("sequence") for verb in verbs)
        if not is_later and link.is_main:
            dates += dates_before(self._context.clauses, link.start, any_clause=False)
        elif not is_later and event in (None, "state") and not shape.packed.timeless and not dates:
            dates += [
                w
                for w in dates_before(self._context.clauses, link.start, any_clause=True)
                if w.role in ("at", "as_of")
            ]
        return event, dates

    def _departure(self) -> int | None:
        """Past the verb in "Dana Royle, CEO of Kelpworks, has resigned", which undoes the title."""
        units, index = self._units, self._end
        while units.symbol(index) in (",", "has", "had", "was", "been", "just"):
            index += 1
        if units.symbol(index) in ("stepped", "stood") and units.symbol(index + 1) in (
            "down",
            "aside",
        ):
            index += 1
        elif units.symbol(index) not in _DEPARTURES:
            return None
        is_of_another = units.symbol(index + 1) in ("as", "from") or units.symbol(index + 1) == NAME
        return None if is_of_another or self._shape.packed.timeless else index + 1
