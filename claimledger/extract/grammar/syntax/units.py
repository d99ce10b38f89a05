"""What a sentence is made of, once its names, pronouns, dates and figures are each one unit."""

from dataclasses import dataclass, field

from claimledger.extract.grammar.dates import When
from claimledger.extract.kinds import ANY, Kinds

NAME = "<name>"
DATE = "<date>"
NATIONALITY = "<nationality>"
ADDRESS = "<address>"


@dataclass(eq=False, slots=True)
class Referent:
    """Someone or something that a source talks about. Its kind narrows as the source goes on."""

    name: str
    kinds: Kinds = ANY
    sex: str = ""
    # What the source has called it: "company", "band".
    nouns: set[str] = field(default_factory=set)

    def may_be(self, kinds: Kinds) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def is_known_as(self, kinds: Kinds) -> bool:
        return self.kinds <= kinds

    def narrow(self, kinds: Kinds) -> None:
        """Keep only these of its kinds, unless that would leave none."""
        self.kinds = self.kinds & kinds or self.kinds


@dataclass(slots=True)
class Unit:
    """One word or mark of a sentence, or a whole name, date or figure.

    `word` is its text in lower case. `symbol` is that too, or else its sort, such as NAME. A NAME
    has either `text`, as written, or `anaphor`: a pronoun, or the noun of "the company".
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


class Units(list[Unit]):
    """A list of units in which `at` and `symbol` can look past either end, and find nothing."""

    def at(self, index: int) -> Unit:
        return self[index] if 0 <= index < len(self) else NOTHING

    def symbol(self, index: int) -> str:
        return self[index].symbol if 0 <= index < len(self) else ""


class Dropped(Exception):
    """A match gives no claim. Its argument says why, for the dry run."""


class Unlike(Exception):
    """The words match, but are plainly used in some other way. That is not worth reporting."""
