"""Whom each name and pronoun refers to, within one source. When that is unclear, no one."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from claimledger.algebra.names import HONORIFICS, LEGAL_FORMS, name_key
from claimledger.algebra.sources import Source
from claimledger.extract.clauses import defining_nouns, main_subject
from claimledger.extract.pack import Kind, words
from claimledger.extract.units import NAME, Referent, Unit, referent_named

# How many sentences back a pronoun can reach, unless it means what the title names.
_REACH = 3
_ANY_ORGANISATION = ("company", "firm", "business", "corporation", "organisation", "organization")
_KIN = {"m": ("male_kin", "kin"), "f": ("female_kin", "kin")}


class _Said(NamedTuple):
    """A sentence, or the part of one that precedes a pronoun."""

    units: Sequence[Unit]
    subject: Unit | None


class Referents:
    def __init__(self, source: Source) -> None:
        self._source_speaker = Referent(source.speaker, "person") if source.speaker else None
        self._speaker = self._source_speaker
        self._title = set(name_key(source.title or "").split())
        self._topic: Referent | None = None
        self._named: dict[str, Referent] = {}
        self._shortened: dict[str, list[Referent]] = defaultdict(list)
        self._nouns: dict[Referent, set[str]] = defaultdict(set)
        self._terms: dict[str, Referent] = {}
        self._recent: deque[_Said] = deque(maxlen=_REACH)
        if self._speaker:
            self._enrol(self._speaker)

    def resolve(self, units: list[Unit], opens_block: bool) -> None:
        """Set the referent of each name in the next sentence."""
        if opens_block:
            self._speaker = self._source_speaker
        position = main_subject(units)
        subject = None if position is None else units[position]
        for index, unit in enumerate(units):
            if unit.name:
                unit.referent = self._by_name(unit.name)
                self._learn(unit.referent, units, index)
            elif unit.symbol == ":" and index:
                self._hand_over(units[:index])
            elif unit.anaphor:
                said = _Said(
                    units[:index], subject if position is not None and position < index else None
                )
                unit.referent = self._by_anaphor(unit.anaphor, said)
        if subject and subject.referent and position is not None:
            self._learn_subject(subject.referent, defining_nouns(units, position))
        self._recent.append(_Said(units, subject))

    def organisation(self, other_than: Sequence[Referent]) -> list[Referent]:
        """The one under discussion as of the last sentence resolved, if there is one."""
        found = self._thing("company", list(self._recent), other_than)
        return [found] if found else []

    def _hand_over(self, label: list[Unit]) -> None:
        """After "[10:02] Tom:" the speaker is Tom. After "Customer said:" it is not known."""
        spoken = [unit for unit in label if unit.referent or unit.symbol[0].isalpha()]
        if len(spoken) == 1 and spoken[0].name:
            self._speaker = spoken[0].referent
        elif not any(unit.anaphor == "i" or unit.symbol in words("asides") for unit in spoken):
            self._speaker = None

    def _by_name(self, name: str) -> Referent:
        key = name_key(name)
        if key in self._terms:
            return self._terms[key]
        referent = referent_named(name)
        if key in self._named and _sexes_fit(self._named[key].sex, referent.sex):
            return self._named[key]
        longer = [known for known in self._shortened[key] if _may_shorten(known, referent)]
        if len(longer) == 1:
            longer[0].kind = longer[0].kind or referent.kind
            longer[0].sex = longer[0].sex or referent.sex
            return longer[0]
        self._enrol(referent)
        return referent

    def _enrol(self, referent: Referent) -> None:
        key = name_key(referent.name)
        self._named[key] = referent
        for short in _short_forms(key.split(), referent):
            self._shortened[short].append(referent)

    def _learn(self, referent: Referent, units: list[Unit], index: int) -> None:
        """From the words around a name: `our client X`, `X, who`, `X (the "Company")`."""
        before = units[index - 1].symbol if index else ""
        after = units[index + 1 : index + 6]
        symbols = [unit.symbol for unit in after]
        is_titled = before in words("titles") and before not in ("customer", "client", "former")
        if (
            is_titled
            or before in words("male_kin", "female_kin", "kin", "jobs")
            or symbols[:2] == [",", "who"]
        ):
            referent.kind = referent.kind or "person"
        referent.is_impersonal |= units[index].has_article and before not in words("titles", "jobs")
        inside = [unit for unit in after[1:4] if unit.symbol != '"']
        if symbols[:1] == ["("] and ")" in symbols and inside:
            term = inside[0].name or inside[0].anaphor or inside[0].symbol
            if symbols[1:4:2] == ['"', '"'] or (term.isupper() and term[0] == referent.name[0]):
                self._terms[name_key(term)] = referent

    def _learn_subject(self, referent: Referent, nouns: list[str]) -> None:
        self._nouns[referent].update(nouns)
        kind = next(filter(None, map(_kind_of_noun, reversed(nouns))), None)
        if kind and (referent.kind is None or not self._recent):
            referent.kind = kind
        if not self._recent and self._title & set(name_key(referent.name).split()):
            self._topic = referent

    def _by_anaphor(self, anaphor: str, said: _Said) -> Referent | None:
        if anaphor == "i":
            return self._speaker
        if anaphor in self._terms or anaphor == "unknown":
            return self._terms.get(anaphor)
        if anaphor not in ("he", "she"):
            return self._thing(anaphor, [*self._recent, said])
        sex = "m" if anaphor == "he" else "f"
        person = self._person(sex, [*self._recent, said])
        if person:
            person.kind, person.sex = "person", sex
        return person

    def _person(self, sex: str, history: list[_Said]) -> Referent | None:
        def fits(referent: Referent | None) -> bool:
            if referent is None or referent is self._speaker:
                return False
            return referent.may_be("person") and _sexes_fit(referent.sex, sex)

        for units, subject in reversed(history):
            lead = subject.referent if subject and fits(subject.referent) else None
            if lead and lead is self._topic:
                return lead
            if subject and subject.anaphor in ("he", "she") and subject.referent is None:
                return None
            people = {
                u.referent
                for i, u in enumerate(units)
                if fits(u.referent) and _may_be_someone(units, i)
            }
            has_kin = any(
                unit.symbol in words(*_KIN[sex]) and not any(u.name for u in units[i + 1 : i + 3])
                for i, unit in enumerate(units)
            )
            others = people - {lead}
            if has_kin or len(others) > (0 if lead else 1):
                return None
            if lead or others:
                chosen = lead or others.pop()
                # Someone named in passing may not have taken over from the title's subject.
                return chosen if lead or chosen is self._topic or not fits(self._topic) else None
        return self._topic if fits(self._topic) else None

    def _thing(
        self, noun: str, history: list[_Said], other_than: Sequence[Referent] = ()
    ) -> Referent | None:
        def fits(referent: Referent | None) -> bool:
            if referent is None or referent.kind == "person" or referent in other_than:
                return False
            if (
                noun == "it"
                or noun in self._nouns[referent]
                or noun in referent.name.lower().split()
            ):
                return True
            return noun in _ANY_ORGANISATION and referent.may_be("org")

        for units, subject in reversed(history):
            if subject and fits(subject.referent):
                return subject.referent
            if noun == "it":
                # It reaches back only to the last subject, and one that is not a name ends that.
                if subject or units is not history[-1].units:
                    return None
                continue
            named = {
                u.referent for u in units if u.referent and u.referent.kind and fits(u.referent)
            }
            if named and not fits(self._topic):
                return named.pop() if len(named) == 1 else None
        return self._topic if fits(self._topic) else None


def _may_be_someone(units: Sequence[Unit], index: int) -> bool:
    referent = units[index].referent
    if referent is None or referent.kind == "person":
        return referent is not None
    before = units[index - 1].symbol if index else ""
    after_place = before == "," and index > 1 and units[index - 2].symbol == NAME
    return not after_place and before not in (
        "in",
        "at",
        "to",
        "from",
        "of",
        "for",
        "near",
        "joined",
    )


def _sexes_fit(one: str, other: str) -> bool:
    return not (one and other) or one == other


def _short_forms(parts: list[str], referent: Referent) -> set[str]:
    if len(parts) < 2 or referent.kind in ("place", "other"):
        return set()
    if referent.kind == "org":
        # Not any first word: Norvane and Norvane Holdings may well be two companies.
        return {" ".join(parts[:-1])} if parts[-1] in LEGAL_FORMS else set()
    parts = [part for part in parts if part not in words("suffixes")] or parts
    return {parts[0], parts[-1], f"{parts[0]} {parts[-1]}"} - {" ".join(parts)}


def _may_shorten(known: Referent, short: Referent) -> bool:
    if known.kind is None:
        # With nothing to say that it is a person, "New Haven" must not absorb "Haven".
        return short.name.split()[0].rstrip(".").lower() in HONORIFICS
    return known.kind in ("person", "org") and _sexes_fit(known.sex, short.sex)


def _kind_of_noun(noun: str) -> Kind | None:
    if noun in words("org_nouns"):
        return "org"
    if noun in words("jobs"):
        return "person"
    return "place" if noun in ("city", "town", "village", "municipality", "county") else None
