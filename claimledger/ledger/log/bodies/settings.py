"""A ledger's zone, its actors, and its trust in sources."""

from claimledger.ledger.log.bodies.base import DefinitionShape


class SettingsBody(DefinitionShape, frozen=True, tag="settings"):
    zone: str
    importing: bool


class ActorBody(DefinitionShape, frozen=True, tag="actor"):
    name: str


class TrustBody(DefinitionShape, frozen=True, tag="trust"):
    name: str
    trust: int
