"""The units of a text, as the rules see them on 10 April 2025."""

from datetime import UTC, date

from claimledger.extract.grammar.dates import Calendar
from claimledger.extract.grammar.syntax.chunker import Chunker
from claimledger.extract.grammar.syntax.sentences import prose_lines, sentences


def values(text, symbol):
    chunker = Chunker(text, Calendar(date(2025, 4, 10), UTC), [], frozenset())
    units = (unit for each in sentences(prose_lines(text)) for unit in chunker.flat_units(each))
    return [unit.text for unit in units if unit.symbol == symbol and unit.text]


def names_in(text):
    return values(text, "<name>")
