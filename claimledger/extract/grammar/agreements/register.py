"""Follows the agreements that one source is or describes, and gives each a name of its own.

An agreement is named by its title and its parties, as in "Loan Agreement between Tarn Ltd and Wexo
Bank", and identified by its date. So an amendment and the original, in two sources, meet.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from claimledger.english.lexicon import words
from claimledger.extract.grammar.agreements.mentions import Mention, mentions
from claimledger.extract.grammar.agreements.parties import Party, parties_in
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.layout.page import Page
from claimledger.extract.grammar.references.titles import title_name
from claimledger.extract.grammar.syntax.hedges import HEDGES, NEGATORS, Stance
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import Dropped, Referent, Unit, Units
from claimledger.extract.kinds import AGREEMENT, ORG, PERSON
from claimledger.model.names import NAME_LIMIT, name_key
from claimledger.model.sources import Source

_SPEAKS_OF_ITSELF = re.compile(
    r"\b(?:[Tt]his|THIS)\s+(?:[A-Z][\w-]*\s+){0,6}?(?:(?i:agreement|contract|lease|addendum)|"
    r"A(?i:mendment)|W(?i:arrant)|D(?i:eed)|N(?i:ote)|L(?i:icen[cs]e)|G(?i:uarant(?:y|ee)))\b|\bhereunder\b"
)
_LISTING = frozenset(["between", "among", "amongst"])
_DATING = frozenset(["dated", "made", "entered", "executed", "date"])
_SIGNING = frozenset(["entered", "signed", "executed"])
_ENDING = frozenset(["terminated", "repaid", "prepaid", "replaced", "refinanced", "replaces"])
_LOANS = frozenset(["loan", "credit", "financing", "facility", "facilities"])
_NO_LENDERS = frozenset(["agent", "trustee", "guarantor", "guarantors", "arranger", "borrower"])
_MOST_NAMED = 3
# The parties may be listed in so many sentences after "between".
_MOST_SENTENCES = 8


@dataclass(eq=False)
class Agreement:
    """An agreement as far as the source has described it. `terms` are its names in the source."""

    title: str
    parties: list[Party] = field(default_factory=list)
    dated: When | None = None
    amends: "Agreement | None" = None
    terms: set[str] = field(default_factory=set)
    referent: Referent = field(default_factory=lambda: Referent("agreement", AGREEMENT))
    is_described: bool = False


class Agreements:
    """The agreements of one source. `own` is the one that the source itself is, once it says so."""

    def __init__(self, source: Source, page: Page) -> None:
        self._source, self._page = source, page
        self._all: list[Agreement] = []
        self._mentioned: list[tuple[Mention, Agreement]] = []
        self._heading: Mention | None = None
        self._heading_date: When | None = None
        self._listing = 0
        self._is_contract = bool(_SPEAKS_OF_ITSELF.search(source.text or ""))
        self._deal = _deal(source)
        self.own: Agreement | None = None

    @property
    def is_in_play(self) -> bool:
        """Whether the last sentence may state a term of some agreement."""
        return bool(self._mentioned or self._is_contract or self._deal or self.own)

    @property
    def is_binding(self) -> bool:
        """Whether the source is a contract, in which "shall" and "may" are no hedges."""
        return self._is_contract or self.own is not None

    def meant(self, offset: int) -> Agreement:
        """The agreement that the last sentence speaks of at an offset. Raises `Dropped` if none."""
        text = self._page.text
        before = [
            (it, meant) for it, meant in self._mentioned if it.start < offset and not it.is_term
        ]
        # In "the term of this Agreement under the Lease", the Lease is only a detail.
        plain = [
            it
            for it in before
            if not re.search(
                r"(?i)\b(?:under|with|in|by|to) \w+ $", text[max(0, it[0].start - 12) : it[0].start]
            )
        ]
        return (plain or before)[-1][1] if before else self.implied()

    def implied(self) -> Agreement:
        """The agreement that is meant where none is mentioned. Raises `Dropped` if there is none."""
        if self.own is None and not (self._is_contract or self._deal):
            raise Dropped("it is not clear which agreement or deal is meant")
        own = self._own()
        return own.amends or own

    def is_amended(self, agreement: Agreement) -> bool:
        return self.own is not None and self.own.amends is agreement

    def read(self, sentence: Sentence, units: Units) -> Iterator[Binding]:
        """Follow the next sentence's mentions, and yield what it says of parties and lenders."""
        found = list(mentions(sentence))
        self._mentioned = []
        if self._listing and self.own:
            yield from self._more_parties(sentence, units, found)
        elif not found and self.own is None and self._heading:
            yield from self._cover_line(sentence, units)
        stated = [each for each in found if not each.is_term]
        for mention in found:
            if mention.is_term:
                for _, last in self._mentioned[-1:]:
                    last.terms.add(mention.title.lower())
                continue
            following = next(
                (
                    it.start
                    for it in stated
                    if it.start > mention.start and not _is_nested(it, sentence)
                ),
                sentence.ends[-1],
            )
            after = [unit for unit in units if mention.end <= unit.start < following]
            yield from self._follow(mention, sentence, units, after)

    def settle(self) -> None:
        """Name each agreement, now that the source has said all that it will."""
        for each in self._all:
            each.referent.name = self._name(each)[:NAME_LIMIT]
            is_dated = each.dated and each.dated.time and each.dated.time.precision == "day"
            if is_dated and each.parties and each.dated and each.dated.time:
                each.referent.id = each.dated.time.text

    def _follow(
        self, mention: Mention, sentence: Sentence, units: Units, after: list[Unit]
    ) -> Iterator[Binding]:
        is_opening = (
            not mention.determiner and len(sentence.between(sentence.start, mention.start)) < 4
        )
        if is_opening and not any(unit.symbol[0].isalnum() or unit.when for unit in after):
            self._heading = mention if self.own is None or not self.own.parties else self._heading
            return
        listed = next((i for i, unit in enumerate(after) if unit.word in _LISTING), None)
        parties = parties_in(after[listed:]) if listed is not None else []
        dated = _date(after)
        is_own = mention.determiner == "this" or (is_opening and not self._page.referents.principal)
        is_preamble = is_own and (listed is not None or dated)
        if is_preamble and self._opens_another(mention):
            self._open(mention, dated)
        meant = (
            self._own()
            if mention.determiner == "this" or is_preamble
            else self._other(mention, bool(dated or parties))
        )
        if meant is None:
            return
        self._mentioned.append((mention, meant))
        meant.dated = meant.dated or dated
        is_new, meant.is_described = (
            not meant.is_described,
            meant.is_described or bool(dated or parties),
        )
        if meant is self.own or self.is_amended(meant):
            own = self._own()
            if listed is not None and not own.parties and (is_preamble or len(self._mentioned) > 1):
                self._listing = (
                    _MOST_SENTENCES if len(parties) < 2 or units[-1].symbol in ("and", ";") else 0
                )
                yield from self._admit(own, parties)
        elif is_new and not meant.parties:
            yield from self._described(meant, mention, units, after, parties)

    def _opens_another(self, mention: Mention) -> bool:
        """Whether a preamble is that of a new agreement, as in a filing with several exhibits."""
        own = self.own
        return (
            own is None
            or not own.is_described
            or not (mention.is_bare or mention.title.lower() in own.terms)
        )

    def _open(self, mention: Mention, dated: When | None) -> None:
        titled = (
            self._heading
            if self._heading
            and (
                mention.is_bare
                or (mention.is_amendment and not mention.amended and self._heading.amended)
            )
            else mention
        )
        own = self.own if self.own and not self.own.is_described else self._add("")
        own.title, own.dated = titled.title, dated or self._heading_date
        own.terms |= {mention.title.lower(), titled.title.lower()}
        if titled.is_amendment and own.amends is None:
            own.amends = self._add(titled.amended)
            own.amends.terms |= {titled.amended.lower()} - {""}
        self.own = own

    def _own(self) -> Agreement:
        if self.own is None:
            self.own = self._add("")
            if self._heading:
                self._open(self._heading, None)
        return self.own

    def _add(self, title: str) -> Agreement:
        self._all.append(Agreement(title))
        return self._all[-1]

    def _other(self, mention: Mention, is_described: bool) -> Agreement | None:
        """The agreement meant by a mention that is not "this" one."""
        key, base = mention.title.lower(), self.own and self.own.amends
        is_fresh = mention.determiner in ("a", "an", "certain")
        if (
            base
            and not base.is_described
            and not mention.is_amendment
            and (is_described or not is_fresh)
        ):
            base.title = (
                mention.title
                if is_described and not mention.is_bare
                else base.title or mention.title
            )
            base.terms.add(key)
            return base
        known = next((it for it in reversed(self._all) if key in it.terms), None)
        if known and not (is_fresh and known is not base):
            return known
        if mention.is_bare and not is_fresh:
            others = [it for it in self._all if it.title.lower().endswith(key)]
            if self.is_binding or self._deal:
                return self._own() if mention.is_amendment else self.implied()
            return others[0] if len(others) == 1 else None
        if not (mention.determiner or is_described):
            return None
        other = self._add(mention.title)
        other.terms |= set() if mention.is_bare else {key}
        return other

    def _described(
        self,
        agreement: Agreement,
        mention: Mention,
        units: Units,
        after: list[Unit],
        listed: list[Party],
    ) -> Iterator[Binding]:
        """The parties to an agreement that the source reports: "Tarn entered into it with Wexo"."""
        before = [unit for unit in units if unit.end <= mention.start]
        said = [unit.symbol for unit in before]
        verb = next((i for i in reversed(range(len(said))) if said[i] in _SIGNING | _ENDING), None)
        if (
            not (HEDGES | NEGATORS | words("supposing")).isdisjoint(said[-8:])
            or units[-1].symbol == "?"
        ):
            return
        with_ = next((i for i, unit in enumerate(after[:12]) if unit.symbol == "with"), None)
        parties = listed
        if len(listed) < 2 and verb is not None and len(said) - verb < 8:
            first = next(
                (i for i, unit in enumerate(before[:verb]) if _opens_subject(before, i)), verb
            )
            others = parties_in(after[with_ + 1 :]) if with_ is not None else listed
            parties = _distinct([*parties_in(before[first:verb]), *others])
        if len(parties) < 2:
            return
        opening = next((unit.when for unit in before if unit.when), None)
        is_signed = verb is not None and said[verb] in _SIGNING
        agreement.dated = agreement.dated or (opening if is_signed else None)
        agreement.is_described = True
        is_over = not _ENDING.isdisjoint(said) and not is_signed
        is_over |= any(unit.symbol in _ENDING for unit in after) and not is_signed
        yield from self._admit(agreement, parties, opening if is_over else None, is_over)

    def _cover_line(self, sentence: Sentence, units: Units) -> Iterator[Binding]:
        """Read a line below the title of a contract that has no preamble: "Dated", "Parties"."""
        first = units[0].word
        if first == "dated":
            self._heading_date = _date(units)
        elif first in _LISTING | {"parties"} or [it.word for it in units[:3]] == [
            "by",
            "and",
            "between",
        ]:
            own = self._own()
            own.is_described, self._listing = True, _MOST_SENTENCES
            yield from self._admit(own, parties_in(units[1:]))

    def _more_parties(
        self, sentence: Sentence, units: Units, found: list[Mention]
    ) -> Iterator[Binding]:
        self._listing -= 1
        parties = [] if found and found[0].start == sentence.start else parties_in(units)
        is_opening = bool(parties) and parties[0].span[0] - sentence.start < 12
        if is_opening:
            yield from self._admit(self._own(), parties)
        elif units[0].word.rstrip(":") in words("after_parties") or len(units) > 8:
            self._listing = 0

    def _admit(
        self,
        agreement: Agreement,
        parties: list[Party],
        ended: When | None = None,
        is_over: bool = False,
    ) -> Iterator[Binding]:
        """Add parties to an agreement and to any that it amends, and yield the claims of that."""
        known = {it.referent for it in agreement.parties}
        fresh = [party for party in _distinct(parties) if party.referent not in known]
        bind, stance = self._page.bind, Stance(former=is_over)
        for each in filter(None, (agreement, agreement.amends)):
            each.parties += fresh
            for party in fresh:
                party.referent.narrow(ORG | PERSON)
                yield from bind(
                    "party", "listed", each.referent, party.referent, party.span, stance=stance
                )
        self._page.has_parties |= bool(fresh) and agreement is self.own
        if fresh and agreement.amends and not known:
            yield from bind(
                "amends", "titled", agreement.referent, agreement.amends.referent, fresh[0].span
            )
        # An amendment does not say since when its lender has been one.
        start = (
            agreement.dated if agreement.amends is None and "mend" not in agreement.title else None
        )
        dates = [it._replace(role=role) for it, role in ((start, "from"), (ended, "until")) if it]
        for borrower, lender in _loans(agreement):
            if borrower in fresh or lender in fresh:
                yield from bind(
                    "lender",
                    "agreed",
                    borrower.referent,
                    lender.referent,
                    lender.span,
                    stance=stance,
                    dates=dates,
                )

    def _name(self, agreement: Agreement) -> str:
        names = sorted((party.referent.name for party in agreement.parties), key=name_key)
        title = agreement.title or "Agreement"
        is_main = self.own is not None and agreement is (self.own.amends or self.own)
        if is_main and self._deal and (self._source.about or not agreement.title):
            if name_key(self._deal) not in map(name_key, names):
                return self._deal
        if len(names) > 1:
            *first, last = names[:_MOST_NAMED]
            return f"{title} between {', '.join(first)} and {last}"
        # Many firms have a "Credit Agreement", and theirs must not be taken for one.
        principal = self._page.referents.principal
        return f"{title} of {principal.name}" if principal else f"{title} in {self._source.name}"


def _deal(source: Source) -> str | None:
    """What a source's `about` or its thread's title names, if that may be a deal."""
    name = source.about or (
        title_name(source.title)
        if source.thread or source.speaker or source.title != title_name(source.title)
        else None
    )
    if source.about:
        return name
    said = set(re.findall(r"\w+", (name or title_name(source.title) or "").lower()))
    return (name or title_name(source.title)) if not words("deals").isdisjoint(said) else None


def _is_nested(mention: Mention, sentence: Sentence) -> bool:
    """Whether a mention stands in brackets."""
    before = sentence.between(sentence.start, mention.start)
    return before.count("(") > before.count(")")


def _date(after: list[Unit]) -> When | None:
    """The date in "dated as of 1 May 2024", among the units that follow a mention."""
    for index, unit in enumerate(after):
        cues = {each.word for each in after[max(0, index - 6) : index]}
        if unit.when and unit.when.time and not unit.when.coming:
            is_first = all(each.symbol in (",", "is") for each in after[:index])
            return unit.when if is_first or not _DATING.isdisjoint(cues) else None
    return None


def _opens_subject(units: list[Unit], index: int) -> bool:
    return bool(units[index].referent) and (
        not index or units[index - 1].symbol in (",", "that", "<date>")
    )


def _distinct(parties: list[Party]) -> list[Party]:
    first: dict[Referent, Party] = {}
    for party in parties:
        first.setdefault(party.referent, party).roles.update(party.roles)
    return list(first.values())


def _loans(agreement: Agreement) -> Iterator[tuple[Party, Party]]:
    """Each borrower and lender under a loan agreement. A bank that is only an agent is no lender."""
    if _LOANS.isdisjoint(agreement.title.lower().split()):
        return
    parties = agreement.parties
    lenders = [
        it
        for it in parties
        if "lender" in it.roles or (it.roles >= {"bank"} and _NO_LENDERS.isdisjoint(it.roles))
    ]
    borrowers = [it for it in parties if not it.roles.isdisjoint(["borrower", "borrowers"])]
    if len(parties) == 2 and not lenders:
        banks = [
            it for it in parties if "bank" in it.referent.name.lower().replace(",", "").split()
        ]
        others = [it for it in parties if it not in borrowers] if borrowers else banks
        lenders = [it for it in others if len(others) == 1 and _NO_LENDERS.isdisjoint(it.roles)]
    if not borrowers:
        borrowers = [
            it for it in parties[:2] if it not in lenders and _NO_LENDERS.isdisjoint(it.roles)
        ][:1]
    yield from ((borrower, lender) for borrower in borrowers for lender in lenders)
