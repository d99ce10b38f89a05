"""Runs the rules over one source, sentence by sentence, and collects its claims."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from itertools import chain

from claimledger.extract.extraction import Miss, RuleExtraction
from claimledger.extract.grammar.binding import Binding
from claimledger.extract.grammar.binding.anchors import Context
from claimledger.extract.grammar.binding.binder import bind
from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.drafts import Drafter
from claimledger.extract.grammar.forms import Form
from claimledger.extract.grammar.patterns.compiler import compiled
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
from claimledger.extract.kinds import PLACE
from claimledger.extract.rules.book import Rulebook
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
        self._text = source.text or ""
        self._explain = explain
        written = source.time if source.time and not source.time.is_window else None
        today = local_date(written.earliest, zone) if written else None
        self._rules, self._in = compiled(rulebook), rulebook.predicates[_IN]
        known = [*rulebook.names, *filter(None, [title_name(source.title)])]
        self._chunker = Chunker(self._text, Calendar(today, zone), known, self._rules.plain)
        self._referents = Referents(source, rulebook.listed)
        self._form = Form(self._rules.labels, self._referents)
        self._drafter = Drafter(written)
        self._recent: deque[list[Binding]] = deque(maxlen=_RECALL + 1)

    def read(self) -> RuleExtraction:
        misses: list[Miss] = []
        for sentence in sentences(prose_lines(self._text)):
            units = fold(with_owners(self._chunker.units(sentence)))
            if not units:
                continue
            clauses = Clauses(units)
            self._referents.resolve(clauses, sentence.layout != "more")
            bindings: list[Binding] = []
            self._recent.append(bindings)
            dropped = []
            for found in chain(self._form.read(sentence, units), self._matched(sentence, clauses)):
                if isinstance(found, Miss):
                    dropped.append(found)
                elif miss := self._keep(found, sentence):
                    dropped.append(miss)
                else:
                    bindings.append(found)
            if self._explain:
                nearly = self._matched(sentence, clauses, is_lax=True)
                dropped += [each for each in nearly if isinstance(each, Miss)]
                misses += _mistyped(units) or _worth_telling(dropped, bindings)
        self._referents.settle()
        drafts, unsettled = self._drafter.finish()
        told = sorted(misses + unsettled, key=lambda miss: miss.span) if self._explain else []
        return RuleExtraction(drafts, told)

    def _keep(self, binding: Binding, sentence: Sentence) -> Miss | None:
        """Pass a binding to the drafter, and narrow its subject's and value's kinds to fit it.

        Returns a `Miss` if the drafter refuses the binding, and None if not.
        """
        if self._form.is_unproven or sentence.is_reply:
            binding = replace(binding, stance=binding.stance._replace(hedged=True))
        try:
            self._drafter.add(binding, sentence, self._form.record)
        except Dropped as why:
            return Miss(f"{binding.predicate}.{binding.rule}", binding.span, str(why))
        binding.subject.narrow(binding.packed.subject_kinds)
        if isinstance(binding.value, Referent):
            binding.value.narrow(binding.packed.value_kinds)
            self._locate(binding.value, binding, sentence)
        return None

    def _locate(self, place: Referent, binding: Binding, sentence: Sentence) -> None:
        """Add a `located_in` claim for each wider place after a value, as in "Cork, Ireland".

        They keep "lives in Cork" and "lives in Ireland" from being taken for a conflict.
        """
        if place.kinds == PLACE:
            for wider in (Referent(name, PLACE) for name in binding.within):
                lies = Binding(_IN, self._in, "listed", "always", place, wider, binding.span)
                with suppress(Dropped):
                    self._drafter.add(lies, sentence, self._form.record)
                place = wider

    def _matched(
        self, sentence: Sentence, clauses: Clauses, *, is_lax: bool = False
    ) -> Iterator[Binding | Miss]:
        sieve = self._rules.sieve
        read = (readings(sieve, sentence, each, is_lax) for each in stretches(clauses))
        for stretch, found in chain.from_iterable(read):
            units = stretch.units
            for ways in sorted(
                found, key=lambda ways: (ways[0].shape.rule.fallback, ways[0].start)
            ):
                start, end = units[ways[0].start].start, units[ways[0].start].end
                if ways[0].shape.rule.fallback and any(
                    each.words[0] < end and start < each.words[1]
                    for each in self._recent[-1]
                    if not each.is_fallback and each.event != "always"
                ):
                    continue
                earlier = list(chain.from_iterable(self._recent))
                yield from _bound(ways, Context(sentence, stretch, self._referents, earlier))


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
