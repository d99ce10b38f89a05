"""Says why a text gave no claim of a predicate, for whoever is writing its rules."""

from collections.abc import Iterator
from datetime import UTC

from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.engine import extract
from claimledger.extract.grammar.patterns.compiler import compiled
from claimledger.extract.grammar.patterns.matcher import reach
from claimledger.extract.grammar.patterns.shapes import Shape
from claimledger.extract.grammar.syntax.chunker import Chunker, in_words
from claimledger.extract.grammar.syntax.phrases import fold
from claimledger.extract.grammar.syntax.rates import is_rate
from claimledger.extract.grammar.syntax.sentences import TOKENIZING, prose_lines, sentences
from claimledger.extract.grammar.syntax.units import ROUGH, UNSURE, Units
from claimledger.extract.rules.book import Rulebook
from claimledger.extract.rules.examples import as_example
from claimledger.model.sources import Source
from claimledger.model.time import local_date

_MOST_REASONS = 3


def shortfalls(source: Source, predicate: str, book: Rulebook) -> list[str]:
    """What became of each match of a predicate or, if there was none, how near a pattern came."""
    text, found = source.text or "", extract(source, UTC, book, explain=True)
    told = [
        f'{miss.rule} matched "{_words(text, *miss.span)}", but {miss.reason}'
        for miss in found.misses
        if miss.rule.partition(".")[0] == predicate or "." not in miss.rule
    ]
    own = (draft for draft in found.drafts if draft.predicate == predicate)
    told += (f"{draft.rule} read it as {as_example(draft)}" for draft in own)
    if told:
        return list(dict.fromkeys(told))[:_MOST_REASONS]
    with TOKENIZING:
        attempts = list(_attempts(source, predicate, book))
    nothing = f"the text's prose has none of the words that a pattern of {predicate} starts with"
    return [max(attempts, key=lambda it: it[0])[1] if attempts else nothing]


def _attempts(source: Source, predicate: str, book: Rulebook) -> Iterator[tuple[int, str]]:
    """For each pattern that begins to match, how many units it takes and what stops it."""
    text, rules = source.text or "", compiled(book)
    today = local_date(source.time.earliest, UTC) if source.time else None
    chunker = Chunker(text, Calendar(today, UTC), book.names, rules.plain)
    shapes = [shape for shape in rules.sieve.shapes if shape.predicate == predicate]
    for sentence in sentences(prose_lines(text)):
        whole = chunker.units(sentence)
        timed, plain = fold(whole), fold(in_words(sentence, whole))
        for shape in shapes:
            has_figure = not shape.packed.value_kinds.isdisjoint(["money", "percent"])
            units = timed if shape.is_timed or has_figure else plain
            for start in range(len(units)):
                end, is_whole = reach(shape, units, start)
                if end > start:
                    said = _words(text, units[start].start, units[end - 1].end)
                    stop = _obstacle(text, shape, units, end, is_whole)
                    rule = f"{predicate}.{shape.rule_name}"
                    yield end - start, f'{rule} matched "{said}", but {stop}'


def _obstacle(text: str, shape: Shape, units: Units, end: int, is_whole: bool) -> str:
    if units.symbol(end - 1) in ("<money>", "<quantity>") and is_rate(units, end - 1, end):
        return "that is a rate, and the pattern does not spell out of what"
    if is_whole:
        is_limited = shape.rule.only_with or shape.packed.never_with
        return "the words are used in another sense" + ", or fail only_with or never_with" * bool(
            is_limited
        )
    if end == len(units) or units[end].symbol == ".":
        return "the sentence ends before the pattern does"
    following = {units.symbol(index) for index in range(end, end + 4)}
    if not following.isdisjoint(ROUGH):
        return "the amount is a bound or an estimate, and the pattern does not spell that out"
    if UNSURE in following:
        return "the text leaves the scale or currency of the amount in doubt"
    unit = units[end]
    kind = f", a {unit.symbol[1:-1]}," if unit.symbol[0] == "<" != unit.symbol else ""
    return (
        f'"{_words(text, unit.start, unit.end)}"{kind} does not fit what comes next in the pattern'
    )


def _words(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())
