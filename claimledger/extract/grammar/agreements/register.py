"""Follows the agreements that one source is or describes, and gives each a name of its own.

An agreement is named by its title and its parties, as in "Loan Agreement between Tarn Ltd and Wexo
Bank", and identified by its date. So an amendment and its original meet, though in two sources.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from claimledger.english.lexicon import words
from claimledger.extract.grammar.agreements.descriptions import (
    LISTING,
    Description,
    agreeing,
    date_in,
    descriptions,
)
from claimledger.extract.grammar.agreements.loans import loans
from claimledger.extract.grammar.agreements.mentions import Mention
from claimledger.extract.grammar.agreements.parties import Party, distinct, parties_in
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.layout.page import Page
from claimledger.extract.grammar.references.titles import title_name
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.sentences import Sentence
from claimledger.extract.grammar.syntax.units import Dropped, Referent, Units
from claimledger.extract.kinds import AGREEMENT, ORG, PERSON
from claimledger.extract.regexes import regex
from claimledger.model.names import HONORIFICS, LEGAL_FORMS, NAME_LIMIT, name_key
from claimledger.model.sources import Source

# Only a contract says these of itself.
_CONTRACTUAL = regex(
    r"\b(?:this\s+(?:\w+\s+){0,5}?(?:agreement|contract|lease|addendum)|hereunder"
    r"|(?:initial|renewal)\s+term|term\s+shall|(?:date|term|period)[\"”]\s+(?:shall\s+mean|means)"
    r"|shall\s+be\s+(?:governed|construed))\b|\A\W*(?:term\s+sheet|order\s+form)\b",
    re.IGNORECASE,
)
# In "this Agreement ends with the Lease on 1 May", the Lease is only a detail.
_BEFORE_A_DETAIL = regex(r"\b(?:under|with|in|by|to)\s+\w+\s+$", re.IGNORECASE)
# A title of nothing but these, such as "Loan Agreement", is that of many.
_GENERIC = words("deals", "agreements", "common_words", "prepositions", "determiners", "joiners")
_MOST_NAMED = 3
_SHORT_LINE = 8
# The parties may be listed in so many sentences after "between".
_MOST_SENTENCES = 10


@dataclass(eq=False)
class Agreement:
    """An agreement as far as the source has described it. `terms` are its names in the source."""

    title: str = ""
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
        self._deal = source.about or _deal_in(source.title)
        self._all: list[Agreement] = []
        self._by_term: dict[str, Agreement] = {}
        self._mentioned: list[tuple[Mention, Agreement]] = []
        self._heading: Description | None = None
        self._dated: When | None = None
        self._sentences_to_list = 0
        self.own: Agreement | None = None

    @property
    def is_contract(self) -> bool:
        """Whether the source is a contract, in which "shall" and "may" are no hedges."""
        is_described = self.own is not None and self.own.is_described
        is_prose = self._page.has_cover or bool(self._source.speaker)
        return is_described or (not is_prose and self._is_contractual)

    @cached_property
    def _is_contractual(self) -> bool:
        return bool(_CONTRACTUAL.search(self._source.text or ""))

    @property
    def is_in_play(self) -> bool:
        """Whether the last sentence may state a term of some agreement."""
        return bool(self._mentioned or self._deal) or self.is_contract

    @property
    def dated(self) -> When | None:
        """The date of the agreement that the source is, if it has given one."""
        return (self.own and self.own.dated) or self._dated

    def is_amended(self, agreement: Agreement) -> bool:
        return self.own is not None and self.own.amends is agreement

    def meant(self, offset: int) -> Agreement:
        """The agreement that the last sentence speaks of at an offset. Raises `Dropped` if none."""
        text = self._page.text
        before = [each for each in self._mentioned if each[0].start < offset]
        main = [
            each
            for each in before
            if not _BEFORE_A_DETAIL.search(text, max(0, each[0].start - 20), each[0].start)
        ]
        if before:
            return (main or before)[-1][1]
        is_reported = self._mentioned and not (self.is_contract or self._deal)
        return self._mentioned[0][1] if is_reported else self.implied()

    def implied(self) -> Agreement:
        """The agreement or deal that is meant where none is mentioned. Raises `Dropped` if none."""
        if not (self.is_contract or self._deal):
            raise Dropped("it is not clear which agreement or deal is meant")
        own = self._own()
        return own.amends or own

    def read(self, sentence: Sentence, units: Units) -> Iterator[Binding]:
        """Follow the next sentence's mentions, and yield what it says of parties and lenders."""
        found = list(descriptions(sentence, units))
        self._mentioned = []
        # A letter has its date on a line of its own.
        if units[0].when and not (units[0].when.preposition or sentence.layout == "more"):
            self._dated = self._dated or date_in(units)
        if self._sentences_to_list and not any(it.mention.determiner == "this" for it in found):
            yield from self._more_parties(sentence, units)
        elif found:
            self._sentences_to_list = 0
        elif not (self._page.has_cover or (self.own and self.own.parties)):
            yield from self._title_page(sentence, units)
        for description in found:
            if description.is_heading:
                self._heading = description
            elif meant := self._resolve(description):
                self._mentioned.append((description.mention, meant))
                yield from self._describe(meant, description, units)

    def signed(self) -> Iterator[Binding]:
        """What a contract's signature blocks add, once all has been read.

        They give the lenders for whom its preamble has only "the banks listed below", and the
        parties to a letter, which has no preamble.
        """
        if not self.is_contract or self._page.has_cover:
            return
        own = self._own()
        known = {party.referent for party in own.parties}
        signers = distinct([Party(*signer) for signer in self._page.signers])
        if not known and len(signers) > 1:
            yield from self._admit(own, signers)
        elif lenders := [it for it in signers if "lender" in it.roles and it.referent not in known]:
            # The agreement's name must not change with who happens to have signed this copy.
            listed = own.parties
            yield from self._admit(own, lenders)
            for each in filter(None, (own, own.amends)):
                each.parties = listed

    def settle(self) -> None:
        """Name each agreement, now that the source has said all that it will."""
        for each in self._all:
            each.referent.name = self._name(each)[:NAME_LIMIT]
            time = each.dated and each.dated.time
            if time and time.precision == "day" and len(each.parties) > 1:
                each.referent.id = time.text

    def _resolve(self, description: Description) -> Agreement | None:
        mention = description.mention
        is_own = mention.determiner == "this"
        is_own |= description.is_opening and description.is_listed and not self._page.has_cover
        if not is_own:
            return self._other(description)
        is_named_already = mention.is_bare or self._by_term.get(mention.key) is self.own
        is_another = not (self.own and self.own.parties and is_named_already)
        if is_another and (description.is_listed or description.dated):
            # A filing may have several contracts as its exhibits.
            is_next = self.own and self.own.parties and description.is_listed
            self._entitle(self._add() if is_next else self._own(), mention)
        return self._own()

    def _own(self) -> Agreement:
        if self.own is None:
            self._entitle(self._add(), self._heading and self._heading.mention)
        return self.own or Agreement()

    def _entitle(self, own: Agreement, mention: Mention | None) -> None:
        """Make an agreement the source's own, under a preamble's title or its heading's."""
        self.own = own
        if mention is None or own.parties:
            return
        heading = self._heading.mention if self._heading else mention
        is_short = mention.is_bare or (mention.is_amendment and heading.amended)
        titled = heading if is_short and not mention.amended else mention
        own.title = titled.title
        self._by_term |= {mention.key: own, titled.key: own}
        if titled.is_amendment:
            own.amends = own.amends or self._add()
            own.amends.title = titled.amended

    def _other(self, description: Description) -> Agreement | None:
        """The agreement meant by a mention that is not of "this" one."""
        mention, base = description.mention, self.own and self.own.amends
        is_fresh = mention.determiner in ("a", "an", "certain")
        if base and not (base.is_described or mention.is_amendment):
            if description.has_details and not mention.is_bare:
                base.title = mention.title
            if description.has_details or not is_fresh:
                base.title = base.title or mention.title
                return self._by_term.setdefault(mention.key, base)
        known = self._by_term.get(mention.key)
        if known and (known is base or not is_fresh):
            return known
        if mention.is_bare and not is_fresh:
            if self.is_contract or self._deal:
                return self._own() if mention.is_amendment else self.implied()
            return None
        if not (mention.determiner or description.has_details):
            return None
        other = self._by_term[mention.key] = self._add()
        other.title = mention.title
        if not self.is_contract:  # "the agreement" in the next sentence of a report
            self._by_term[mention.key.split()[-1]] = other
        return other

    def _add(self) -> Agreement:
        self._all.append(Agreement())
        return self._all[-1]

    def _describe(self, meant: Agreement, said: Description, units: Units) -> Iterator[Binding]:
        self._by_term |= dict.fromkeys(said.terms, meant)
        if meant is not self.own or not meant.parties:
            meant.dated = meant.dated or said.dated
        is_ours = meant is self.own or self.is_amended(meant)
        # "This Amendment to the Lease, between A and B" lists the parties to both.
        is_preamble = is_ours and any(each is self.own for _, each in self._mentioned)
        if is_preamble and said.is_listed and not self._own().parties:
            is_cut = len(said.parties) < 2 or units[-1].symbol in ("and", ";")
            self._sentences_to_list = _MOST_SENTENCES if is_cut else 0
            self._own().is_described = True
            yield from self._admit(self._own(), said.parties)
        elif not is_ours and (said.is_over or not meant.parties):
            yield from self._admit(meant, said.parties, said)
        meant.is_described |= said.has_details and (meant is not self.own or self.is_contract)

    def _title_page(self, sentence: Sentence, units: Units) -> Iterator[Binding]:
        """Read a line such as "Dated" or "Parties", of a contract that has no preamble."""
        first, *rest = map(str.lower, sentence.texts[:3])
        opening = rest[1] if first == "by" and rest[:1] == ["and"] and rest[1:] else first
        if self._heading and (parties := agreeing(units)):
            own = self._own()
            own.dated, own.is_described = own.dated or self._dated or date_in(units), True
            yield from self._admit(own, parties)
        elif opening in ("dated", "date") and len(units) < _SHORT_LINE:
            self._dated = self._dated or date_in(units)
        elif self._heading and (opening in LISTING or opening == "parties"):
            own = self._own()
            self._entitle(own, self._heading.mention)
            own.dated = own.dated or self._dated
            own.is_described, self._sentences_to_list = True, _MOST_SENTENCES
            yield from self._admit(own, parties_in(units[1:]))

    def _more_parties(self, sentence: Sentence, units: Units) -> Iterator[Binding]:
        """Read the next line of a list of parties, or see that the list has ended."""
        self._sentences_to_list -= 1
        # A word alone beside a number is part of an address: "Troy, NY 12180".
        has_number = any(text[0].isdigit() and len(text) > 2 for text in sentence.texts)
        parties = [it for it in parties_in(units) if len(it.words) > 1 or not has_number]
        if parties and not any(unit.text for unit in units if unit.end <= parties[0].span[0]):
            yield from self._admit(self._own(), parties)
        elif sentence.texts[0].lower() in words("after_parties") or len(units) > _SHORT_LINE:
            self._sentences_to_list = 0

    def _admit(
        self, agreement: Agreement, parties: list[Party], said: Description | None = None
    ) -> Iterator[Binding]:
        """Add parties to an agreement and to any that it amends, and yield the claims of that."""
        bind, is_first = self._page.bind, not agreement.parties
        stance = Stance(former=bool(said and said.is_over))
        for each in filter(None, (agreement, agreement.amends)):
            each.parties = distinct([*each.parties, *parties])
            for party in parties:
                party.referent.narrow(ORG | PERSON)
                yield from bind(
                    "party", "listed", each.referent, party.referent, party.span, stance
                )
        if parties and agreement is self.own:
            self._page.signatory = None
        if parties and is_first and (base := agreement.amends):
            yield from bind("amends", "titled", agreement.referent, base.referent, parties[0].span)
        # An amendment does not say since when its lender has been one.
        since = None if "amend" in agreement.title.lower() else agreement.dated
        bounds = (since and since._replace(role="from"), said and said.ended)
        dates = [it._replace(role="until") if it is bounds[1] else it for it in bounds if it]
        named = {party.referent for party in parties}
        for borrower, lender in loans(agreement.title, agreement.parties):
            if borrower.referent in named or lender.referent in named:
                pair = borrower.referent, lender.referent
                yield from bind("lender", "agreed", *pair, lender.span, stance, dates=dates)

    def _name(self, agreement: Agreement) -> str:
        names = sorted((_spelt(party.referent.name) for party in agreement.parties), key=name_key)
        title = agreement.title or "Agreement"
        if len(names) > 1:
            *first, last = names[:_MOST_NAMED]
            return f"{title} between {', '.join(first)} and {last}"
        if self._deal and self.own and agreement is (self.own.amends or self.own):
            return self._deal
        if _is_particular(title):
            return title
        # Many firms have a "Credit Agreement", and theirs must not be taken for one.
        principal = self._page.referents.principal
        return f"{title} of {principal.name}" if principal else f"{title} in {self._source.name}"


def _spelt(name: str) -> str:
    """A party's name as part of a longer one, where "Limited" would no longer match "Ltd"."""
    *first, last = name.split()
    short = LEGAL_FORMS.get(last.lower(), last.lower())
    if short != last.lower():
        return " ".join([*first, short.upper() if last.isupper() else short.title()])
    is_titled = len(first) > 1 and first[0].lower().rstrip(".") in HONORIFICS
    return " ".join([*first[is_titled and short.rstrip(".") not in LEGAL_FORMS :], last])


def _deal_in(title: str | None) -> str | None:
    """The name in a source's title, if that is of a deal: "Re: Tarn term loan"."""
    if not (name := title_name(title)):
        return None
    is_deal = not words("deals").isdisjoint(re.findall(r"\w+", name.lower()))
    return name if is_deal and not _GENERIC.issuperset(name.lower().split()) else None


def _is_particular(title: str) -> bool:
    """Whether a title has a place or a known firm in it, as "Paris Agreement" has."""
    return not words("cities", "firms").isdisjoint(set(title.lower().split()) - _GENERIC)
