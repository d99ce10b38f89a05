"""Works out whom and what a match is about, how firmly it is said, and when.

`binder` runs the steps, and the result is a `Binding`.
"""

from dataclasses import dataclass, field

from claimledger.extract.extraction import Span
from claimledger.extract.grammar.dates import When
from claimledger.extract.grammar.syntax.hedges import Stance
from claimledger.extract.grammar.syntax.units import Referent
from claimledger.extract.rules.pack import Event, PackedPredicate


@dataclass
class Binding:
    """A would-be claim: a predicate, one subject and one value, with their stance and dates."""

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
    # Whether its subject or value was taken from a recent claim, as in "She left in 2021."
    is_recalled: bool = False

    def __post_init__(self) -> None:
        if (flag := self.packed.flag) and self.value == f"not {flag}":
            self.value, self.stance = flag, self.stance._replace(negated=not self.stance.negated)

    @property
    def value_text(self) -> str:
        return self.value if isinstance(self.value, str) else self.value.name
