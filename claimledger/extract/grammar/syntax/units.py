"""The `Unit`s that patterns match: single words, or whole names, dates and amounts.

Also `Referent`, and the two exceptions that reject a match.
"""

from collections.abc import Set
from operator import attrgetter

import msgspec

from claimledger.extract.grammar.dates import When
from claimledger.extract.kinds import ANY, Kinds

NAME = "<name>"
DATE = "<date>"
NATIONALITY = "<nationality>"
ADDRESS = "<address>"
DURATION = "<duration>"
TIME = "<time>"
# An amount after "about" or "up to" is not the amount, and so has a symbol of its own.
ROUGH = {"<rough money>": "<money>", "<rough percent>": "<percent>"}
# These can be split into their words again.
COMPOSITE = frozenset([DURATION, TIME, *ROUGH])
# A sum whose scale or currency is in doubt. No slot takes it.
UNSURE = "<unsure>"


class Referent(msgspec.Struct, eq=False):
    """Someone or something that a source talks about. Its kind narrows as the source goes on."""

    name: str
    kinds: Kinds = ANY
    sex: str = ""
    # What the source has called it: "company", "band".
    nouns: set[str] = msgspec.field(default_factory=set)
    # What tells it from its namesakes in other sources, if that is no claim of its own.
    id: str | None = None

    def may_be(self, kinds: Kinds) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def is_known_as(self, kinds: Kinds) -> bool:
        return self.kinds <= kinds

    def narrow(self, kinds: Kinds) -> None:
        """Keep only these of its kinds, unless that would leave none."""
        self.kinds = self.kinds & kinds or self.kinds


class Unit(msgspec.Struct):
    """One word or punctuation mark of a sentence, or a whole name, date or figure.

    `word` is its text in lower case, but is empty for a date, address or literal. `symbol` is the
    same as `word` for a plain word, and otherwise a tag such as NAME or DATE. A NAME has either
    `text`, as written, or `anaphor`: a pronoun, or the noun of "the company".
    """

    symbol: str
    word: str
    start: int
    end: int
    text: str | None = None
    anaphor: str | None = None
    when: When | None = None
    referent: Referent | None = None
    has_article: bool = False
    # What stands in brackets after it.
    aside: "list[Unit] | None" = None
    # Where the phrase that describes a name begins: "the Dutch engineer Ana Roe".
    lead: int = 0
    # The wider places of "Sudbury, Ontario".
    within: tuple[str, ...] = ()


NOTHING = Unit("", "", 0, 0)
_SYMBOL = attrgetter("symbol")


class Units(list[Unit]):
    """A list of units. Out of range, `at` returns `NOTHING` and `symbol` returns an empty
    string.
    """

    def at(self, index: int) -> Unit:
        try:
            return self[index] if index >= 0 else NOTHING
        except IndexError:
            return NOTHING

    def symbol(self, index: int) -> str:
        try:
            return self[index].symbol if index >= 0 else ""
        except IndexError:
            return ""

    def lacks(self, symbols: Set[str]) -> bool:
        """Whether no unit has any of these symbols. It is far quicker than a loop."""
        return symbols.isdisjoint(map(_SYMBOL, self))


class Dropped(Exception):
    """Raised when a match gives no claim. The message says why, and is shown in a dry run."""


class Unlike(Exception):
    """Raised when a pattern's words match but are used in another sense. No miss is reported."""
