"""Which passages of a source concern a person: those that name them, or go on about them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from claimledger.english.word_names import is_given_name, is_word
from claimledger.ledger.erasure.persons.names import Match, Names
from claimledger.ledger.erasure.persons.records import records_of
from claimledger.ledger.log.bodies.sources import SourceBody
from claimledger.ledger.log.passages import spans
from claimledger.model.claims import CitedClaim
from claimledger.model.names import HONORIFICS
from claimledger.results import Citation

_PRONOUN = re.compile(r"\b(?:[Hh](?:e|im|is|er|ers|imself|erself)|[Ss]he)\b")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")
# What a contract calls a person after it has named them.
_TERM = re.compile(
    r"""\([^()]{0,40}?["“](Executive|Employee|Consultant|Contractor|Director|Officer|Participant
        |Optionee|Grantee|Borrower|Guarantor|Tenant|Landlord|Patient|Client|Customer|Applicant
        |Claimant|Insured|Buyer|Seller|Reporting\ Person)["”]""",
    re.VERBOSE,
)
_NICKNAME = re.compile(r"\b\w+\s+[(\"“]([A-Z]\w+)[)\"”]\s+\w+")
_PARTY_START = re.compile(r"\)|\b(?:and|between)\b")


def cite_passages(
    sources: Mapping[int, SourceBody], ordinals: Mapping[int, Collection[int]]
) -> Iterator[Citation]:
    """Cite the passages with these ordinals in each of these sources, which are given by entry."""
    for number, body in sorted(sources.items()):
        wanted = set(ordinals[number])
        yield from cite(body, (span for at, span in enumerate(spans(body), 1) if at in wanted))


def cite(body: SourceBody, places: Iterable[tuple[int, int]]) -> Iterator[Citation]:
    """Cite these spans of a source, without the white space at their ends."""
    source = body.source()
    source_id = source.id
    for start, end in places:
        quote, page = (source.text or "")[start:end].rstrip(), source.page_at(start)
        yield Citation(
            source.name, source_id, start, start + len(quote), quote, page=page, scope=source.scope
        )


class Passages:
    """The passages of one text. Each is known by its place in `texts`."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._starts = list(accumulate(map(len, texts), initial=0))

    def span(self, place: int) -> tuple[int, int]:
        return self._starts[place], self._starts[place + 1]

    def under(self, span: Sequence[int] | None) -> range:
        """The places of the passages that a span overlaps."""
        if span is None:
            return range(0)
        return range(bisect_right(self._starts, span[0]) - 1, bisect_left(self._starts, span[1]))

    def about(self, names: Names, claims: Iterable[CitedClaim]) -> set[int]:
        """The places of those that concern the entity, given the claims that the text gave."""
        texts = self.texts
        own, namesakes = set[int](), set[int]()
        for claim in claims:
            matches = _matches(names, claim)
            if matches - {Match.NAMESAKE}:
                own.update(self.under(claim.span))
            elif matches:
                namesakes.update(self.under(claim.span))
        named = {place for place, text in enumerate(texts) if names.test(text)}
        for place, pair in enumerate(pairwise(texts)):
            if named.isdisjoint((place, place + 1)) and names.test("".join(pair)):
                own |= {place, place + 1}  # the name lies across the cut
        terms = {term for place in named - namesakes for term in _terms(texts[place], names)}
        termed = re.compile("|".join(rf"\b{term}\b(?! [A-Z])" for term in terms) or "(?!)")
        named |= {
            n for n, text in enumerate(texts) if names.short_test(text) or termed.search(text)
        }
        found = own | (named - namesakes)
        for span in records_of("".join(texts), names.test):
            places = self.under(span)
            if namesakes.isdisjoint(set(places) - own):
                found.update(places)
        for place in range(1, len(texts)):
            if place - 1 in found and _refers_back(texts[place]):
                found.add(place)
        return found


def _matches(names: Names, claim: CitedClaim) -> set[Match]:
    """How a claim's subject and value compare with the entity, in a text that names it in full."""
    people = [(claim.subject.name, claim.subject.id)]
    people += [(claim.value.text, claim.value.id)] * (claim.value.type == "entity")
    found = {match for it in people if (match := names.match(*it, claim.citation.scope))}
    is_short = any(len(name.split()) <= 2 and names.short_test(name) for name, _ in people)
    return found or ({Match.BY_NAME} if is_short else set())


def _terms(text: str, names: Names) -> Iterator[str]:
    """What else a passage calls the entity, as in `Imara (Immy) Doyle (the "Executive")`."""
    yield from (found[1] for found in _NICKNAME.finditer(text) if names.test(found[0]))
    for found in _TERM.finditer(text):
        if names.test(_PARTY_START.split(text[: found.start()])[-1]):
            yield found[1]


def _refers_back(text: str) -> bool:
    """Whether a passage says "he" or "she" before it has named anyone."""
    pronoun = _PRONOUN.search(text)
    if pronoun is None:
        return False
    words = [word.lower() for word in _CAPITALISED.findall(text, 0, pronoun.start())]
    return not any(it in HONORIFICS or (is_given_name(it) and not is_word(it)) for it in words)
