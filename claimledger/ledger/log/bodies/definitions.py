"""The bodies of definitions: settings, actors, scopes, trust, predicates, extractors and retention.

This decides stored bytes: change it only as `model.formats` says.
"""

import msgspec

from claimledger.ledger.log.bodies.base import DefinitionShape
from claimledger.model.predicates import Cardinality, Predicate
from claimledger.results import Policy, ValueType


class SettingsBody(DefinitionShape, frozen=True, tag="settings"):
    zone: str
    importing: bool


class ActorBody(DefinitionShape, frozen=True, tag="actor"):
    name: str


class ScopeBody(DefinitionShape, frozen=True, tag="scope"):
    """A scope, which the headers of its entries give by this entry's number.

    It has a `name`, or else `joins` named scopes: its home, and then the others in order.
    """

    name: str | None = None
    joins: tuple[int, ...] = ()


class TrustBody(DefinitionShape, frozen=True, tag="trust"):
    """The trust placed in every version of the source that has this name."""

    name: str
    trust: int


class PredicateBody(DefinitionShape, frozen=True, tag="predicate"):
    """A predicate's definition as it is logged: the fields of `Predicate`, and `implied`."""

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
    extracted_only: bool = False
    with_extracted: bool = False
    sampled: bool = False
    four_eyes: bool = False
    # The rules or a table defined it, not a call, so new rules may define it again.
    implied: bool = False

    @classmethod
    def of(cls, predicate: Predicate, *, implied: bool = False) -> "PredicateBody":
        return cls(**msgspec.structs.asdict(predicate), implied=implied)

    def predicate(self) -> Predicate:
        fields = msgspec.structs.asdict(self)
        del fields["implied"]
        return Predicate(**fields)


class ExtractorBody(DefinitionShape, frozen=True, tag="extractor"):
    """The identity of an extractor, which draws claims from texts.

    For the rule-based one, `pack` is the hash of its rules and `spacy` is spaCy's version. A user's
    own extractor has a `version` instead.
    """

    name: str
    pack: str | None = None
    spacy: str | None = None
    version: str | None = None


class PackBody(DefinitionShape, frozen=True, tag="pack"):
    """A rule pack, and the `predicates` that it has rules for. With no `text`, it is dropped."""

    name: str
    hash: str | None = None
    predicates: tuple[str, ...] = ()
    text: str | None = None


class RetentionBody(DefinitionShape, frozen=True, tag="retention"):
    """A class of retention: how long its entries are kept, in days from when each was recorded.

    Besides those that name it, it has the kinds that it `covers`. The `default` has all the rest.
    """

    name: str
    at_least: int | None = None
    at_most: int | None = None
    covers: tuple[str, ...] = ()
    default: bool = False
