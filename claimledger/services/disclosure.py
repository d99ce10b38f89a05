"""Answers a person's request for all that is held on them."""

from claimledger.errors import InputError
from claimledger.ledger.erasure.persons import disclosure
from claimledger.ledger.store import Store
from claimledger.ledger.tables.scopes import restricted
from claimledger.model.names import check_entity
from claimledger.model.scopes import Restriction, check_scope
from claimledger.results import Disclosure


def disclose(store: Store, scope: object, entity: object) -> Disclosure:
    if (scope is None) == (entity is None):
        raise InputError("a disclosure is of one person; give a scope or an entity")
    with store.reader() as reader:
        if scope is None:
            return disclosure.of_entity(reader, check_entity(entity, "entity"))
        name = check_scope(scope)
        within = restricted(reader.prefix, Restriction(name))
        return disclosure.of_scope(reader.prefix, store.reader_of(within, reader.viewpoint), name)
