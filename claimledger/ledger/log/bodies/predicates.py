"""How the claims under a predicate bear on each other."""

import msgspec

from claimledger.ledger.log.bodies.base import DefinitionShape
from claimledger.model.predicates import Cardinality, Predicate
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
    symmetric: bool = False
    transitive: bool = False
    inverse: str | None = None
    chain: tuple[str, ...] = ()
    share: str | None = None
    ultimate: bool = False
    containment: bool = False
    # The rules or a table defined it, not a call, so new rules may define it again.
    implied: bool = False

    @classmethod
    def of(cls, predicate: Predicate, *, implied: bool = False) -> "PredicateBody":
        return cls(**msgspec.structs.asdict(predicate), implied=implied)

    def predicate(self) -> Predicate:
        fields = msgspec.structs.asdict(self)
        del fields["implied"]
        return Predicate(**fields)


PredicateDefinition = PredicateBody
