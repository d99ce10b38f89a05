"""Built-in chains. They may never have a claim of their own, so their steps bring them in."""

import msgspec

from claimledger.algebra.inference.rules import Rules
from claimledger.errors import InputError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.tables.definitions import read_predicates
from claimledger.model.predicates import Predicate

# The built-in packs define these; a test keeps the two in step.
CHAIN_ON = {"owned_by": "beneficial_owner", "parent_organization": "ultimate_parent"}


def fitted(prefix: Prefix, predicate: Predicate) -> Predicate:
    """Without its chain, if the ledger's own rules would lead that round in a circle."""
    if predicate.chain:
        try:
            Rules([*read_predicates(prefix).values(), predicate]).check()
        except InputError:
            return msgspec.structs.replace(predicate, chain=(), share=None, ultimate=False)
    return predicate
