"""Identity judgements, and help with a name that the ledger does not know."""

from claimledger.errors import NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.read.entities import read_directory
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import known_names
from claimledger.ledger.write import linking
from claimledger.model.checks import check_text
from claimledger.model.names import check_entity, name_key
from claimledger.results import Entity, Verdict, Write
from claimledger.retrieve.duplicates import similar


def judge(
    store: Store, verdict: Verdict, names: tuple[object, object], reason: object, when: object
) -> Write:
    one, other = (check_entity(name, "the name") for name in names)
    why = check_text(reason, "the reason")
    with store.write(when) as write:
        for name in (one, other) if verdict != "unsure" else ():
            check_known(write.before, name)
        return linking.judge(write, verdict, one, other, why)


def check_known(prefix: Prefix, name: Entity) -> None:
    if not known_names(prefix, [name_key(name.name)]):
        close = " or ".join(each.name for each in similar(read_directory(prefix), name, 3))
        remedy = f"did you mean {close}?" if close else "`entities` lists the names"
        raise NotFoundError(f"no claim names {name.name}; {remedy}")
