"""Answers, conflicts and evidence, laid out for 80 columns."""

from collections.abc import Iterable, Sequence
from typing import Any

from rich.text import Text

from claimledger import (
    Answer,
    Claim,
    Conflict,
    Derivation,
    Gap,
    Listing,
    PredicateGap,
    Share,
    Side,
    ViewedClaim,
)
from claimledger.cli.output import doubts, rulings, timeline, wording
from claimledger.cli.output.terminal import command, count, say, styled, table
from claimledger.cli.output.wording import coloured, local_day, minute, named, short, topic
from claimledger.results.surveys import Conflicts

_MOST_UNFOLDED, _MOST_CITED, _MANY_CONFLICTS = 3, 6, 5
_CAUTIONS = {
    "undefined": "Undefined predicates with rival values, which defining them would show",
    "shares": "Shares that add up to over 100%",
}


def answer(result: Answer, omitted: int = 0) -> None:
    heading(result)
    _sides(result.values, with_subject=bool(result.candidates))
    _sides(wording.other_holders(result), with_subject=True)
    if result.conflicts:
        say()
    for conflict in result.conflicts:
        about = f", over the share of {conflict.values[0].value}" * (conflict.kind == "share")
        say(f"Conflict {short(conflict.id)}{about}, {wording.extent(conflict)}.")
        rulings.on_conflict(conflict, 0)
        likely_links(conflict, 0)
    if result.reason:
        say(f"Preference: {result.reason}.")
    doubts.unread(result)
    earlier = f" (and {omitted:,} earlier, which `get` lists)"
    lesser = {
        f"No longer holds{earlier if omitted else ''}": result.superseded,
        "Unconfirmed": result.unconfirmed,
        "Made under the bare name, so perhaps about a namesake": result.unattributed,
    }
    for title, claims in lesser.items():
        if claims:
            say()
            say(title, "dim")
        for claim in claims:
            say(f"{wording.value_of(claim)}: {wording.provenance(claim)}", "dim", indent=2)
    footer(result)


def heading(result: Answer) -> None:
    say(styled(f"{topic(result)}: ", "bold") + coloured(result.status))
    if result.candidates:
        names = "; ".join(named(each.name, each.id) for each in result.candidates)
        say(f"The name fits several entities: {names}. Ask for one, with --id if it has one.")


def footer(result: Answer | Listing[Any]) -> None:
    if result.truncated:
        say()
        say("Inference was cut short, so a derived fact or derivation may be missing.", "yellow")
    wording.footer(result)


def facts(listing: Listing[Answer]) -> None:
    fact_table(listing)
    footer(listing)


def fact_table(answers: Iterable[Answer], *, with_subject: bool = True) -> None:
    rows = []
    for fact in answers:
        lead: list[str | Text] = [named(fact.subject, fact.subject_id), fact.predicate]
        for side in fact.values:
            whence = filter(None, [sources_of(side.claims), "derived" * bool(side.derivations)])
            value = marked(side) + ("" if side.share else _qualifiers(side))
            rows.append([*lead, value, coloured(fact.status), ", ".join(whence)])
            lead = ["", ""]
            for claim in dict.fromkeys(c for each in side.derivations for c in each.rivals):
                rows.append(
                    [*lead, f"against: {wording.statement(claim)}", "", sources_of([claim])]
                )
        for side in wording.other_holders(fact):
            also = f"also held by {named(side.claims[0].subject, side.claims[0].subject_id)}"
            rows.append(["", "", also, "", sources_of(side.claims)])
        rows += [["", "", "an unread passage", "", it.citation.source] for it in fact.unread]
        rows += [
            ["", "", f"a namesake's? {c.value}", "", c.citation.source] for c in fact.unattributed
        ]
    first = 0 if with_subject else 1
    headings = ["Subject", "Predicate", "Value", "Status", "Source"][first:]
    table(headings, [row[first:] for row in rows], "Status", "Nothing holds.")


def history(listing: Listing[ViewedClaim]) -> None:
    groups: dict[tuple[str | None, str], list[ViewedClaim]] = {}
    for claim in listing:
        groups.setdefault((claim.subject_id, claim.predicate), []).append(claim)
    for index, claims in enumerate(groups.values()):
        if index:
            say()
        say(topic(claims[0]), "bold")
        headings = ["Claim", "Value", "Valid", "State", "Source, recorded"]
        table(headings, list(map(_history_row, claims)), "Claim State")
        for claim in claims:
            if gone := claim.retraction:
                when = f"{local_day(gone.recorded_at)} by {gone.actor}"
                say(f"{short(claim.id)} was retracted on {when}: {gone.reason}", "dim")
        timeline.draw(claims)
    if not listing:
        say("No claims.")
    footer(listing)


def _history_row(claim: ViewedClaim) -> list[str | Text]:
    dates = Text("\n".join(wording.dates_of(claim)))
    learnt = styled(wording.place_of(claim.citation)) + Text(
        f"\n{local_day(claim.recorded_at)}", "dim"
    )
    return [short(claim.id), wording.value_of(claim), dates, coloured(claim.state), learnt]


def conflicts(listing: Conflicts, *, folded: bool, kind: str, offset: int | None) -> None:
    """`kind` is the word for those that were asked for, and `offset` is given for a page."""
    for conflict in listing:
        conflict_in_full(conflict, folded=folded)
        say()
    decided = sum(conflict.status == "decided" for conflict in listing)
    if offset is not None and (offset or listing.truncated):
        say(rulings.page(listing, kind, offset))
    elif listing:
        say(f"{count(len(listing), kind)}{f', {decided:,} decided' * bool(decided)}.")
    else:
        say(f"No {kind}s so far, but see below." if listing.gaps else f"No {kind}s.")
    if folded and any(len(side.claims) > _MOST_UNFOLDED for it in listing for side in it.values):
        say("--unfold shows every claim of a side.", "dim")
    if len(listing) > _MANY_CONFLICTS and not listing[0].closed_at:
        hint = "--open leaves out the decided, and " * bool(decided)
        say(f"{hint}`claimledger queue` lists what is open, one line each.", "dim")
    cautions(listing.gaps)
    (footer if offset is None else wording.footer)(listing)


def cautions(gaps: Sequence[Gap]) -> None:
    """Print what a list of conflicts cannot show."""
    for kind, title in _CAUTIONS.items():
        if found := [gap for gap in gaps if gap.kind == kind]:
            say()
            say(title, "yellow")
        for gap in found:
            caution(gap)


def caution(gap: Gap) -> None:
    if isinstance(gap, PredicateGap):
        say(styled(gap.predicate) + styled(f": {gap.reason}", "dim"), indent=2)
        command(gap.command, 4)
        return
    say(gap.reason, indent=2)
    for claim in gap.claims[:_MOST_CITED]:
        say(cited(claim), "dim", 4)
    if (more := len(gap.claims) - _MOST_CITED) > 0:
        say(f"and {count(more, 'more claim')}, which --json lists", "dim", 4)


def conflict_in_full(conflict: Conflict, *, folded: bool = False) -> None:
    say(
        styled(f"{_title(conflict)}: ", "bold")
        + coloured(conflict.status)
        + f" {wording.extent(conflict)}"
    )
    closed = f", closed {minute(conflict.closed_at)}" if conflict.closed_at else ""
    opened = f"opened {minute(conflict.opened_at)}{closed}"
    say(f"Conflict {short(conflict.id)} ({conflict.kind}), {opened}", "dim")
    _sides(conflict.values, with_subject=conflict.kind == "unique", folded=folded)
    say()
    for claim in conflict.possible:
        say(f"Possibly also {wording.value_of(claim)}: {wording.provenance(claim)}", indent=2)
    number = f" (ruling {conflict.ruling.entry})" if conflict.ruling else ""
    say(f"Preference: {conflict.reason}{number}.", indent=2)
    rulings.on_conflict(conflict, 2)
    likely_links(conflict, 2)


def likely_links(conflict: Conflict, indent: int) -> None:
    for link in conflict.likely_links:
        say(f"{wording.likely_one(link)}. If so, run:", indent=indent)
        command(link.command, indent + 2)


def _sides(sides: Iterable[Side], *, with_subject: bool = False, folded: bool = False) -> None:
    for side in sides:
        say()
        first = (side.claims or side.derivations)[0]
        whose = f", held by {named(first.subject, first.subject_id)}" if with_subject else ""
        say(marked(side) + whose, "bold", indent=2)
        if folded and len(side.claims) > _MOST_UNFOLDED:
            say(_folded(side.claims), indent=4)
            quote(side.claims[0], 6)
        else:
            for claim in side.claims:
                say(_as_said(claim, side) + backing(claim), indent=4)
                quote(claim, 6)
        derivations(side, 4)


def _folded(claims: Sequence[Claim]) -> str:
    sources = list(dict.fromkeys((it.citation.source, it.citation.scope) for it in claims))
    names = wording.some([name for name, _ in sources], _MOST_UNFOLDED)
    return f"{count(len(claims), 'claim')} from {count(len(sources), 'source')}: {names}"


def _as_said(claim: Claim, side: Side) -> str:
    """A prefix such as "as France: " for a claim whose value only contains the side's, or "".

    A claim of the country supports the city, but must not seem to have named it.
    """
    outer = {each.value for each in side.derivations if _is_containment(each)}
    return f"as {claim.value}: " * (claim.value in outer)


def _is_containment(derivation: Derivation) -> bool:
    return derivation.rules[0].endswith(": containment")


def backing(claim: ViewedClaim) -> str:
    """The claim's qualifiers, dates, source and id, for a line under its value."""
    qualifiers = [f"{name}: {text}" for name, text in claim.qualifiers.items()]
    return ", ".join([*qualifiers, wording.provenance(claim)])


def quote(claim: Claim, indent: int) -> None:
    if claim.citation.quote and claim.citation.row is None:
        say(f"“{claim.citation.quote}”", "italic", indent=indent)


def derivations(side: Side, indent: int) -> None:
    for each in side.derivations:
        share = f", {_share(each.share)}" if each.share else ""
        how = f"derived by {each.rules[0]}{share}"
        how = f"{each.subject} lies within {each.value}" if _is_containment(each) else how
        say(styled(f"{how}, ") + coloured(each.status), indent=indent)
        for step in each.premises:
            alike: dict[str, list[ViewedClaim]] = {}
            for claim in step:
                alike.setdefault(wording.statement(claim), []).append(claim)
            for first, *others in alike.values():
                say(cited(first) + f" +{len(others)}" * bool(others), indent=indent + 2)
        if each.status == "supported" and each.share and each.share.least != each.share.most:
            say("A share counts only if it is a percentage, such as 40%.", "dim", indent + 2)
        for claim in each.rivals:
            say(f"against: {cited(claim)}", indent=indent + 2)


def cited(claim: ViewedClaim) -> str:
    return f"{wording.statement(claim)}, {wording.provenance(claim)}"


def in_brief(conflict: Conflict) -> Text:
    def said(side: Side) -> str:
        is_holder = conflict.kind == "unique"
        what = (side.claims or side.derivations)[0].subject if is_holder else _with_share(side)
        return f"{what} ({sources_of(side.claims) or 'derived'})"

    sides = " against ".join(map(said, conflict.values))
    where = f" {wording.extent(conflict)}, conflict {short(conflict.id)}"
    return styled(f"{_title(conflict)}: {sides}, ") + coloured(conflict.status) + styled(where)


def _title(conflict: Conflict) -> str:
    is_shared = conflict.kind == "unique"
    return f"{conflict.values[0].value}, {conflict.predicate}" if is_shared else topic(conflict)


def marked(side: Side) -> str:
    """A side's value and share, marked if it is preferred."""
    return _with_share(side) + " (preferred)" * side.preferred


def _qualifiers(side: Side) -> str:
    given = (f"{name}: {text}" for claim in side.claims for name, text in claim.qualifiers.items())
    return f" [{listed}]" if (listed := ", ".join(dict.fromkeys(given))) else ""


def _with_share(side: Side) -> str:
    return wording.side_of(side) + (f" [{_share(side.share)}]" if side.share else "")


def _share(share: Share) -> str:
    return " to ".join(dict.fromkeys((share.least, share.most)))


def sources_of(claims: Iterable[Claim]) -> str:
    return wording.some(list(dict.fromkeys(claim.citation.source for claim in claims)), 1)
