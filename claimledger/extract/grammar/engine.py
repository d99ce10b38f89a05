"""Runs the rules over one source, sentence by sentence, and collects its claims."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from itertools import chain

from claimledger.english.lexicon import words
from claimledger.extract.extraction import Miss, RuleExtraction, Span
from claimledger.extract.grammar import attributes
from claimledger.extract.grammar.agreements.register import Agreements
from claimledger.extract.grammar.agreements.terms import terms
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import Context
from claimledger.extract.grammar.binding.binder import bind
from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.drafts import Drafter, rule_of
from claimledger.extract.grammar.jurisdictions import jurisdiction_in, with_forms_apart
from claimledger.extract.grammar.layout.forms import Form
from claimledger.extract.grammar.layout.page import Page
from claimledger.extract.grammar.layout.parts import Parts
from claimledger.extract.grammar.movements import movements
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.grammar.patterns.cues import suits
from claimledger.extract.grammar.patterns.matcher import Match, readings
from claimledger.extract.grammar.references.boards import with_owners
from claimledger.extract.grammar.references.referents import Referents
from claimledger.extract.grammar.references.titles import title_name
from claimledger.extract.grammar.syntax.brackets import stretches
from claimledger.extract.grammar.syntax.chunker import Chunker
from claimledger.extract.grammar.syntax.clauses import Clauses
from claimledger.extract.grammar.syntax.phrases import fold
from claimledger.extract.grammar.syntax.sentences import (
    TOKENIZING,
    Sentence,
    prose_lines,
    sentences,
)
from claimledger.extract.grammar.syntax.units import Dropped, Referent, Units, Unlike
from claimledger.extract.grammar.talk.turns import Turn
from claimledger.extract.kinds import PLACE
from claimledger.extract.rules.book import Rulebook
from claimledger.model.claims import Draft
from claimledger.model.sources import Source
from claimledger.model.time import local_date

# How many sentences back "She left" can look for the claim that it ends.
_RECALL = 2
_IN = "located_in"


def extract(source: Source, zone: tzinfo, rulebook: Rulebook, explain: bool) -> RuleExtraction:
    """Run the rules on one source. With `explain`, the near matches are returned too."""
    with TOKENIZING:
        return _Reader(source, zone, rulebook, explain).read()


class _Reader:
    def __init__(self, source: Source, zone: tzinfo, rulebook: Rulebook, explain: bool) -> None:
        self._text, self._name = source.text or "", source.name
        self._explain = explain
        written = source.time if source.time and not source.time.is_window else None
        today = local_date(written.earliest, zone) if written else None
        self._rules, self._in = compiled(rulebook), rulebook.predicates[_IN]
        known = [*rulebook.names, *filter(None, [title_name(source.title)])]
        self._chunker = Chunker(self._text, Calendar(today, zone), known, self._rules.plain)
        self._referents = Referents(source, rulebook.listed)
        self._page = Page(self._text, rulebook, self._rules, self._chunker, self._referents)
        # With `self` in it, the lambda would leave all of this for the collector to find.
        self._agreements = agreements = Agreements(source, self._page)
        self._form = Form(self._page, lambda: agreements.implied().referent)
        self._drafter = Drafter(written, self._page.book)
        self._turn = Turn(source, written, today, zone)
        self._written = written
        self._recent: deque[list[Binding]] = deque(maxlen=_RECALL + 1)

    def read(self) -> RuleExtraction:
        lines = prose_lines(self._text)
        parts = Parts(lines, self._page)
        misses: list[Miss] = []
        for sentence in sentences(lines):
            if parts:
                misses += self._laid_out(parts.up_to(sentence.start))
            if not self._form.is_unproven:
                self._turn.hear(sentence)
            if self._is_laid_out(sentence):
                continue
            if units := fold(with_owners(with_forms_apart(self._chunker.units(sentence)))):
                misses += self._sentence(sentence, Clauses(units))
        misses += self._laid_out(parts.up_to(len(self._text)))
        misses += self._laid_out(self._agreements.signed())
        drafts, unsettled = self._settled() if self._drafter else ([], [])
        told = sorted(misses + unsettled, key=lambda miss: miss.span) if self._explain else []
        return RuleExtraction(self._turn.added_to(drafts, self._page.book), told)

    def _settled(self) -> tuple[list[Draft], list[Miss]]:
        """The claims and the last misses, now that the source has given all its names."""
        self._referents.settle()
        self._agreements.settle()
        return self._drafter.finish()

    def _laid_out(self, found: Iterable[Binding | Miss]) -> list[Miss]:
        """Keep the bindings of some parts of the layout, and return their misses if asked for."""
        kept, dropped = self._keep_all(found, None, [])
        return list(_worth_telling(dropped, kept)) if self._explain else []

    def _sentence(self, sentence: Sentence, clauses: Clauses) -> list[Miss]:
        """Keep the bindings of a sentence, and return its misses if they were asked for."""
        self._referents.resolve(clauses, sentence.layout != "more")
        self._recent.append([])
        kept, dropped = self._keep_all(self._said(sentence, clauses), sentence, self._recent[-1])
        if not self._explain:
            return []
        nearly = self._matched(sentence, clauses, is_lax=True)
        dropped += [each for each in nearly if isinstance(each, Miss)]
        return _mistyped(clauses.units) or list(_worth_telling(dropped, kept))

    def _is_laid_out(self, sentence: Sentence) -> bool:
        """Whether a sentence is only a cell or a line that has been read by its place."""
        is_taken = self._page.is_taken(sentence.start) and self._page.is_taken(sentence.starts[-1])
        return is_taken and not any(map(_is_verb, sentence.texts))

    def _said(self, sentence: Sentence, clauses: Clauses) -> Iterator[Binding | Miss]:
        """All that a sentence gives. Each step sees the bindings that were kept from the last."""
        units = clauses.units
        yield from self._agreements.read(sentence, units)
        yield from self._form.read(sentence, units)
        yield from self._matched(sentence, clauses)
        if self._agreements.is_in_play:
            yield from terms(sentence, units, self._rules, self._agreements, self._written)
        yield from movements(sentence, units, self._page, self._name)
        context = Context(sentence, clauses, self._referents, [])
        yield from attributes.in_prose(context, self._page.book, self._recent[-1])

    def _keep_all(
        self, found: Iterable[Binding | Miss], sentence: Sentence | None, kept: list[Binding]
    ) -> tuple[list[Binding], list[Miss]]:
        """Pass each binding to the drafter, and add it to `kept` or to the misses."""
        dropped = []
        for each in found:
            if isinstance(each, Miss):
                dropped.append(each)
                continue
            try:
                self._keep(each, sentence)
                kept.append(each)
            except Dropped as why:
                dropped.append(Miss(rule_of(each), each.span, str(why)))
        return kept, dropped

    def _keep(self, binding: Binding, sentence: Sentence | None) -> None:
        """Pass a binding to the drafter, and narrow its subject's and value's kinds to fit it.

        Raises `Dropped` if it can give no claim.
        """
        if self._form.is_unproven or (sentence and sentence.is_reply):
            binding = replace(binding, stance=binding.stance._replace(hedged=True))
        if binding.packed.value == "jurisdiction":
            binding = replace(binding, value=_jurisdiction(binding.value_text), within=())
        quote = (sentence.start, sentence.ends[-1]) if sentence else binding.span
        self._drafter.add(binding, quote, self._form.record)
        binding.subject.narrow(binding.packed.subject_kinds)
        if isinstance(binding.value, Referent):
            binding.value.narrow(binding.packed.value_kinds)
            self._locate(binding.value, binding, quote)

    def _locate(self, place: Referent, binding: Binding, quote: Span) -> None:
        """Add a `located_in` claim for each wider place after a value, as in "Cork, Ireland".

        They keep "lives in Cork" and "lives in Ireland" from being taken for a conflict.
        """
        if place.kinds == PLACE:
            for wider in (Referent(name, PLACE) for name in binding.within):
                lies = Binding(_IN, self._in, "listed", "always", place, wider, binding.span)
                with suppress(Dropped):
                    self._drafter.add(lies, quote, self._form.record)
                place = wider

    def _matched(
        self, sentence: Sentence, clauses: Clauses, *, is_lax: bool = False
    ) -> Iterator[Binding | Miss]:
        for each in stretches(clauses):
            for stretch, found in readings(self._rules.sieve, sentence, each, is_lax):
                if found:
                    yield from self._bindings(sentence, stretch, found)

    def _bindings(
        self, sentence: Sentence, stretch: Clauses, found: list[list[Match]]
    ) -> Iterator[Binding | Miss]:
        """What the matches in one stretch give, with those of a `fallback` rule last."""
        units = stretch.units
        for ways in sorted(found, key=lambda ways: (ways[0].shape.rule.fallback, ways[0].start)):
            if not suits(ways[0], sentence, units, self._rules.settings):
                continue
            start, end = units[ways[0].start].start, units[ways[0].start].end
            if ways[0].shape.rule.fallback and any(
                each.words[0] < end and start < each.words[1]
                for each in self._recent[-1]
                if not each.is_fallback and each.event != "always"
            ):
                continue
            earlier = list(chain.from_iterable(self._recent))
            context = Context(sentence, stretch, self._referents, earlier, self._written)
            yield from _bound(ways, context)


def _bound(ways: list[Match], context: Context) -> Iterator[Binding | Miss]:
    """The bindings of the first of `ways` that gives any, or else a `Miss` for the longest way.

    `ways` are one pattern's matches at one place. It yields nothing once one raises `Unlike`.
    """
    reasons = []
    for match in ways:
        try:
            yield from bind(match, context)
            return
        except Dropped as why:
            reasons.append(str(why))
        except Unlike:
            return
    shape, units = ways[0].shape, context.clauses.units
    span = (units[ways[0].start].start, units[ways[0].end - 1].end)
    yield Miss(f"{shape.predicate}.{shape.rule_name}", span, reasons[0])


def _is_verb(text: str) -> bool:
    return text.islower() and (text in words("be") or text in ("has", "had", "joined", "served"))


def _jurisdiction(written: str) -> Referent:
    """The jurisdiction that a value names. Raises `Dropped` if it names none."""
    if name := jurisdiction_in(written):
        return Referent(name, PLACE)
    raise Dropped(f"{written} is no known country or state")


def _mistyped(units: Units) -> list[Miss]:
    """A miss for each IBAN or LEI whose check digits are wrong."""
    flat = [each for unit in units for each in (unit, *(unit.aside or ()))]
    return [
        Miss(unit.symbol[5:-1], (unit.start, unit.end), "its check digits are wrong")
        for unit in flat
        if unit.symbol in ("<bad_iban>", "<bad_lei>")
    ]


def _worth_telling(misses: list[Miss], bindings: list[Binding]) -> Iterator[Miss]:
    """The misses to report: all but repeats, and those within words that did give a claim."""
    told = set()
    for miss in misses:
        is_taken = any(
            each.span[0] <= miss.span[0] and miss.span[1] <= each.span[1] for each in bindings
        )
        if not is_taken and (miss.span[0], miss.reason) not in told:
            told.add((miss.span[0], miss.reason))
            yield miss
