"""How the claims under a predicate bear on each other."""

import msgspec

from claimledger.algebra.predicates import Cardinality, Predicate
from claimledger.ledger.bodies.base import DefinitionShape
from claimledger.results import Policy, ValueType


class PredicateBody(DefinitionShape, frozen=True, tag="predicate"):
    name: str
    cardinality: Cardinality
    timeless: bool
    policy: Policy
    value_type: ValueType | None = None
    keywords: tuple[str, ...] = ()
    unique: bool = False
    exclusive: tuple[tuple[tuple[ValueType, str], ...], ...] = ()
    tolerance: str | None = None
    precedence: tuple[str, ...] = ()

    @classmethod
    def of(cls, predicate: Predicate) -> "PredicateBody":
        return cls(**msgspec.structs.asdict(predicate))

    def predicate(self) -> Predicate:
        return Predicate(**msgspec.structs.asdict(self))


PredicateDefinition = PredicateBody
