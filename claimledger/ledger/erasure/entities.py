"""What in a ledger is an entity's: the seeds of its erasure, and of a hold on it."""

from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.erasure.mentions import mentions
from claimledger.ledger.erasure.seeds import Seeds
from claimledger.ledger.tables.judgements import judgements_reaching, names_of
from claimledger.model.names import name_key
from claimledger.results import Entity


def seeds_to_erase(prefix: Prefix, entity: Entity) -> Seeds:
    """All that names the entity, under any of its linked names."""
    return Seeds(test=mentions(names_of(prefix, entity.name)))


def seeds_to_hold(prefix: Prefix, entity: Entity) -> Seeds:
    """As `seeds_to_erase`, under every alias that it has ever had.

    Otherwise undoing a link would quietly narrow a hold.
    """
    _, names = judgements_reaching(prefix, [name_key(entity.name, prefix.version)])
    return Seeds(test=mentions(names))
