"""Judging that two names are one entity, or two."""

from claimledger.algebra.identity import Identities
from claimledger.errors import InputError, NotFoundError
from claimledger.ledger.log.bodies.judgements import JudgementBody
from claimledger.ledger.tables.judgements import read_identities
from claimledger.ledger.write.appender import Appender
from claimledger.model.names import name_key
from claimledger.results import Entity, Judgement, Verdict, Write
from claimledger.results.wording import spelt


def judge(write: Appender, verdict: Verdict, one: Entity, other: Entity, reason: str) -> Write:
    identities = read_identities(write.before, {name_key(one.name), name_key(other.name)})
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
