"""Identity judgements, and help with a name that the ledger does not know."""

from claimledger.algebra.identity import Identities
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.db.prefix import Prefix
from claimledger.ledger.log.bodies.records import JudgementBody
from claimledger.ledger.read.entities import read_directory
from claimledger.ledger.store import Store
from claimledger.ledger.tables.claims import known_names
from claimledger.ledger.tables.judgements import read_identities
from claimledger.ledger.write.appender import Appender
from claimledger.model.checks import check_text
from claimledger.model.names import check_entity, name_key
from claimledger.results import Entity, Judgement, Verdict, Write
from claimledger.results.wording import spelt
from claimledger.retrieve.duplicates import similar


def judge(
    store: Store, verdict: Verdict, names: tuple[object, object], reason: object, when: object
) -> Write:
    one, other = (check_entity(name, "the name") for name in names)
    why = check_text(reason, "the reason")
    with store.write(when) as write:
        for name in (one, other) if verdict != "unsure" else ():
            check_known(write.before, name)
        return _log_judgement(write, verdict, one, other, why)


def check_known(prefix: Prefix, name: Entity) -> None:
    if not known_names(prefix, [name_key(name.name, prefix.version)]):
        close = " or ".join(each.name for each in similar(read_directory(prefix), name, 3))
        remedy = f"did you mean {close}?" if close else "`entities` lists the names"
        raise NotFoundError(f"no claim names {name.name}; {remedy}")


def _log_judgement(
    write: Appender, verdict: Verdict, one: Entity, other: Entity, reason: str
) -> Write:
    keys = {name_key(each.name, write.before.version) for each in (one, other)}
    identities = read_identities(write.before, keys)
    direct = identities.direct_link(one, other)
    are_one = identities.entity_of(one) == identities.entity_of(other)
    if verdict == "unsure":
        if direct is None:
            raise NotFoundError(_no_direct_link(identities, one, other, are_one))
        one, other = direct.names
    else:
        for name in (one, other):
            _check_unambiguous(identities, name)
        between = [] if are_one else identities.judgements_on(one, other)
        if verdict == "same" and between:
            raise InputError(f"{_told(between[0])} (entry {between[0].entry}); unlink them first")
        if verdict == "different" and are_one:
            how = "unlink them first" if identities.standing else "give them identifiers"
            raise InputError(f"{spelt(one)} and {spelt(other)} are one entity; {how}")
        if are_one or between:
            return Write(write.position, duplicate=True)
    write.append(JudgementBody.of(verdict, one, other), reason)
    return Write(write.finish().position, duplicate=False)


def _check_unambiguous(identities: Identities, name: Entity) -> None:
    if len(marks := identities.candidates(name).values()) > 1:
        ids = ", ".join(sorted(mark.id for mark in marks if mark.id)) or "Mr or Ms"
        raise InputError(f"{name.name} fits several entities; say which, with one of: {ids}")


def _no_direct_link(identities: Identities, one: Entity, other: Entity, are_one: bool) -> str:
    problem = f"there is no judgement on {spelt(one)} and {spelt(other)}"
    links = [_told(each) for each in identities.judgements_on(one) if each.verdict == "same"]
    if are_one and links:
        return f"{problem}; undo one of these: {'; '.join(links)}"
    return f"{problem}; `log --kind judgement` lists them"


def _told(judgement: Judgement) -> str:
    one, other = map(spelt, judgement.names)
    return f"{one} {'is' if judgement.verdict == 'same' else 'was judged not to be'} {other}"
