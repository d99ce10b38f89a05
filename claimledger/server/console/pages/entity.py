"""One entity with its timelines, and judging whether it is another."""

from starlette.responses import Response

from claimledger import ConflictChangedError, Entity, InputError, NotFoundError, ViewedClaim
from claimledger.results import wording
from claimledger.server.console.pages.changes import check_unjudged
from claimledger.server.console.pages.reports import sections_of
from claimledger.server.console.visit import Done, Visit

_EACH = 30
_VERDICTS = {
    "link": "{} and {} are now one entity.",
    "distinguish": "{} and {} are now told apart.",
    "unlink": "The judgement on {} and {} is withdrawn.",
}


def show(visit: Visit) -> Response:
    """The timelines are a report's, so a role that may make none gets the facts as a list."""
    name = _asked(visit)
    try:
        profile = visit.read("show", entity=name, limit=_EACH)
    except InputError as error:  # it fits several, or no live claim has it
        names, past = visit.read("entities", like=name), claims_under(visit, name, _EACH)
        status = 404 if isinstance(error, NotFoundError) and not past else 200
        content = {"why": str(error), "names": names, "past": past}
        return visit.page("namesakes.html", status, **content)
    may_draw = visit.caller.may("report")
    report = sections_of(visit, entity=name, **visit.times) if may_draw else None
    return visit.page("entity.html", profile=profile, report=report, seen=profile.position)


def claims_under(visit: Visit, name: Entity, most: int) -> list[ViewedClaim]:
    """Some claims whose subject is written just so, though the name may fit several entities."""
    claims = visit.read("history", subject=name, limit=_EACH)
    return [claim for claim in claims if claim.subject_id == name.id][:most]


def judge(visit: Visit) -> Response:
    other = Entity(visit.form["other"], visit.form["other_id"] or None)
    done = visit.once("link", lambda: judged(visit, _asked(visit), other))
    return visit.redirect(visit.here(), done.news)


def judged(visit: Visit, one: Entity, other: Entity) -> Done:
    """Log the form's choice on two names."""
    if (call := visit.form["choice"]) not in _VERDICTS:
        raise InputError("choose whether they are one entity or two")
    check_unjudged(visit, one, other)
    if visit.call(call, one=one, other=other, reason=visit.form["reason"]).duplicate:
        raise ConflictChangedError("they have been judged so already")
    return Done(_VERDICTS[call].format(wording.spelt(one), wording.spelt(other)))


def _asked(visit: Visit) -> Entity:
    return Entity(visit["name"], visit["id"] or None)
