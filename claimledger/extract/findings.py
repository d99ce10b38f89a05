"""What the rules make of a text on the way to claims."""

from dataclasses import dataclass, field
from typing import NamedTuple

from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Referent
from claimledger.extract.rules.pack import Event, PackedPredicate
from claimledger.model.claims import Draft

Span = tuple[int, int]


@dataclass
class Binding:
    """One subject and one value, with all that the sentence says about their time."""

    predicate: str
    packed: PackedPredicate
    rule: str
    event: Event | None
    subject: Referent
    value: Referent | str
    span: Span
    stance: Stance = field(default_factory=Stance)
    dates: list[When] = field(default_factory=list)
    qualifiers: dict[str, str] = field(default_factory=dict)
    # The words that the pattern itself matched.
    words: Span = (0, 0)
    confidence: int = 100
    # The wider places that follow a value: "Cork, Ireland".
    within: tuple[str, ...] = ()
    is_fallback: bool = False
    # Whether it leaves out a part, and means what was said just before: "She left in 2021."
    is_recalled: bool = False

    @property
    def value_text(self) -> str:
        return self.value if isinstance(self.value, str) else self.value.name


class Miss(NamedTuple):
    """A near match, and why it gave no claim."""

    rule: str
    span: Span
    reason: str


class Findings(NamedTuple):
    drafts: list[Draft]
    misses: list[Miss]
