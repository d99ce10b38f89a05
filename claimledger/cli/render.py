"""Answers, conflicts and evidence, laid out for 80 columns."""

from collections.abc import Iterable

from rich.text import Text

from claimledger import Answer, Claim, Conflict, Listing, Side, ViewedClaim
from claimledger.cli import wording
from claimledger.cli.terminal import count, say, styled, table
from claimledger.cli.wording import coloured, day, footer, minute, named, short, topic


def answer(result: Answer) -> None:
    heading(result)
    _sides(result.values, with_subject=bool(result.candidates))
    _sides(wording.other_holders(result), with_subject=True)
    if result.conflicts:
        say()
    for conflict in result.conflicts:
        say(f"Conflict {short(conflict.id)}, {wording.extent(conflict)}.")
    if result.reason:
        say(f"Preference: {result.reason}.")
    lesser = {
        "No longer holds": result.superseded,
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


def facts(listing: Listing[Answer]) -> None:
    rows = []
    for fact in listing:
        lead: list[str | Text] = [named(fact.subject, fact.subject_id), fact.predicate]
        for side in fact.values:
            rows.append([*lead, _marked(side), coloured(fact.status), _sources(side.claims)])
            lead = ["", ""]
        for side in wording.other_holders(fact):
            also = f"also held by {named(side.claims[0].subject, side.claims[0].subject_id)}"
            rows.append(["", "", also, "", _sources(side.claims)])
        rows += [
            ["", "", f"a namesake's? {c.value}", "", c.citation.source] for c in fact.unattributed
        ]
    table(["Subject", "Predicate", "Value", "Status", "Source"], rows, "Status", "Nothing holds.")
    footer(listing)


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
                when = f"{day(gone.recorded_at)} by {gone.actor}"
                say(f"{short(claim.id)} was retracted on {when}: {gone.reason}", "dim")
    if not listing:
        say("No claims.")
    footer(listing)


def _history_row(claim: ViewedClaim) -> list[str | Text]:
    dates = Text("\n".join(wording.dates_of(claim)))
    learnt = styled(claim.citation.source) + Text(f"\n{day(claim.recorded_at)}", "dim")
    return [short(claim.id), wording.value_of(claim), dates, coloured(claim.state), learnt]


def conflicts(listing: Listing[Conflict]) -> None:
    for conflict in listing:
        is_shared = conflict.kind == "unique"
        title = (
            f"{conflict.values[0].value}, {conflict.predicate}" if is_shared else topic(conflict)
        )
        say(
            styled(f"{title}: ", "bold")
            + coloured(conflict.status)
            + f" {wording.extent(conflict)}"
        )
        closed = f", closed {minute(conflict.closed_at)}" if conflict.closed_at else ""
        opened = f"opened {minute(conflict.opened_at)}{closed}"
        say(f"Conflict {short(conflict.id)} ({conflict.kind}), {opened}", "dim")
        _sides(conflict.values, with_subject=is_shared)
        say()
        for claim in conflict.possible:
            say(f"Possibly also {wording.value_of(claim)}: {wording.provenance(claim)}", indent=2)
        number = f" (ruling {conflict.ruling.entry})" if conflict.ruling else ""
        say(f"Preference: {conflict.reason}{number}.", indent=2)
        say()
    say(f"{count(len(listing), 'conflict')}." if listing else "No conflicts.")
    footer(listing)


def _sides(sides: Iterable[Side], *, with_subject: bool = False) -> None:
    for side in sides:
        say()
        first = side.claims[0]
        whose = f", held by {named(first.subject, first.subject_id)}" if with_subject else ""
        say(_marked(side) + whose, "bold", indent=2)
        for claim in side.claims:
            say(wording.provenance(claim), indent=4)
            if claim.citation.quote and claim.citation.row is None:
                say(f"“{claim.citation.quote}”", "italic", indent=6)


def _marked(side: Side) -> str:
    return wording.side_of(side) + " (preferred)" * side.preferred


def _sources(claims: Iterable[Claim]) -> str:
    return wording.some(list(dict.fromkeys(claim.citation.source for claim in claims)), 1)
