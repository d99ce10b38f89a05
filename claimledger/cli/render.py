"""Results, laid out for 80 columns."""

from collections.abc import Iterable
from typing import Any

from rich.text import Text

from claimledger import (
    Answer,
    Claim,
    Conflict,
    Entry,
    Evidence,
    IngestReport,
    Item,
    Listing,
    Side,
    ViewedClaim,
)
from claimledger.cli.terminal import count, say, styled, table

_ID_DIGITS = 8
_COLOURS = {
    **dict.fromkeys(["supported", "current"], "green"),
    **dict.fromkeys(["contested", "refuted"], "red"),
    **dict.fromkeys(["uncertain", "possible", "ambiguous", "unconfirmed"], "yellow"),
}


def answer(result: Answer) -> None:
    say(
        styled(f"{_name(result.subject, result.subject_id)}, {result.predicate}: ", "bold")
        + _status(result.status)
    )
    if result.candidates:
        names = "; ".join(_name(each.name, each.id) for each in result.candidates)
        say(f"The name fits several entities: {names}. Ask for one, with --id if it has one.")
    _sides(result.values, with_subject=bool(result.candidates))
    for heading, claims in (
        ("No longer holds", result.superseded),
        ("Unconfirmed", result.unconfirmed),
    ):
        if claims:
            say()
            say(heading, "dim")
        for claim in claims:
            say(f"{_value(claim)}: {_provenance(claim)}", "dim", indent=2)
    _footer(result)


def facts(listing: Listing[Answer]) -> None:
    rows = []
    for fact in listing:
        lead: list[str | Text] = [_name(fact.subject, fact.subject_id), fact.predicate]
        for side in fact.values:
            rows.append([*lead, _side(side), _status(fact.status), _sources(side.claims)])
            lead = ["", ""]
    _table_or(
        ["Subject", "Predicate", "Value", "Status", "Source"], rows, "Status", "Nothing holds."
    )
    _footer(listing)


def history(listing: Listing[ViewedClaim]) -> None:
    groups: dict[tuple[str | None, str], list[ViewedClaim]] = {}
    for claim in listing:
        groups.setdefault((claim.subject_id, claim.predicate), []).append(claim)
    for index, ((identifier, predicate), claims) in enumerate(groups.items()):
        if index:
            say()
        say(f"{_name(claims[0].subject, identifier)}, {predicate}", "bold")
        rows: list[list[str | Text]] = [
            [_id(c.id), _value(c), Text("\n".join(_dates(c))), _status(c.state), _learnt(c)]
            for c in claims
        ]
        table(["Claim", "Value", "Valid", "State", "Source, recorded"], rows, "Claim State")
        for claim in claims:
            if gone := claim.retraction:
                when = f"{_day(gone.recorded_at)} by {gone.actor}"
                say(f"{_id(claim.id)} was retracted on {when}: {gone.reason}", "dim")
    if not listing:
        say("No claims.")
    _footer(listing)


def conflicts(listing: Listing[Conflict]) -> None:
    for conflict in listing:
        bounds = [("from", conflict.valid_from), ("to", conflict.valid_to)]
        span = " ".join(f"{word} {_time(time)}" for word, time in bounds if time) or "at all times"
        subject = _name(conflict.subject, conflict.subject_id)
        say(
            styled(f"{subject}, {conflict.predicate}: ", "bold")
            + styled(f"contested {span}", "red")
        )
        _sides(conflict.values)
        say()
    say(f"{count(len(listing), 'conflict')}." if listing else "No conflicts.")
    _footer(listing)


def evidence(result: Evidence) -> None:
    for rank, item in enumerate(result.items, 1):
        if rank > 1:
            say()
        _item(rank, item)
    if not result.items:
        say("Nothing fits the budget." if result.truncated else "Nothing bears on that.")
    elif result.truncated:
        say()
        say("There is more: raise --limit or --budget.")
    _footer(result)


def _item(rank: int, item: Item) -> None:
    citation = item.citation
    span = "" if citation.start is None else f" [{citation.start}:{citation.end}]"
    origin = None if item.origin == "document" else f"origin: {item.origin}"
    about = ", ".join(
        filter(None, [item.title, item.speaker, item.time and _time(item.time), origin])
    )
    say(styled(f"{rank}. {citation.source}{span}", "bold") + styled(f"  {about}", "dim"))
    if citation.quote:
        say(f"“{citation.quote}”", indent=3)
    for claim in item.claims:
        is_rival = not _is_within(claim, item)
        line = styled(f"{'≠' if is_rival else '→'} {statement(claim)} (") + _status(claim.state)
        say(line + styled(f") {_id(claim.id)}"), indent=3)
        if is_rival:
            quote = f": “{claim.citation.quote}”" if claim.citation.quote else ""
            say(f"{claim.citation.source}{quote}", "dim", indent=5)


def _is_within(claim: Claim, item: Item) -> bool:
    own, passage = claim.citation, item.citation
    if own.start is None or passage.start is None or passage.end is None:
        return claim is item.claims[0]
    return own.source_id == passage.source_id and passage.start <= own.start < passage.end


def log(listing: Listing[Entry]) -> None:
    rows = []
    for entry in listing:
        recorded = _time(entry.recorded_at)
        if entry.imported_at:
            recorded += f"\nimported {_day(entry.imported_at)}"
        rows.append([str(entry.number), Text(recorded), entry.actor, entry.kind, _gist(entry)])
    _table_or(["#", "Recorded", "Actor", "Kind", "Content"], rows, "# Recorded Kind", "No entries.")
    _footer(listing)


def _gist(entry: Entry) -> str:
    body = entry.body
    if entry.kind == "source":
        size = count(len(body["text"]), "character") if "text" in body else "no text"
        return f"{body['name']} ({size})"
    if entry.kind == "claim":
        value = f"{'not ' * body.get('negated', False)}{body['value']}"
        return f"{_id(entry.id or '')} {body['subject']}, {body['predicate']}: {value}"
    if entry.kind == "retraction":
        numbers = [f"#{number}" for number in body["entries"]]
        return f"{_some(numbers, 5)}: {entry.reason}"
    hidden = ("defines", "name", "keywords", "pack")
    details = ", ".join(
        f"{key} {str(it).lower() if isinstance(it, bool) else it}"
        for key, it in body.items()
        if key not in hidden
    )
    return ": ".join(filter(None, [f"{body['defines']} {body.get('name', '')}".strip(), details]))


def ingest_report(report: IngestReport) -> None:
    taken = f"{report.new:,} new, {report.duplicate:,} duplicate"
    say(f"Sources: {taken}, {len(report.refused):,} refused; {report.no_claim:,} gave no claim.")
    say(f"Claims: {report.claims:,} new. Position {report.position}.")


def statement(claim: Claim) -> str:
    return f"{_name(claim.subject, claim.subject_id)}, {claim.predicate}: {_value(claim)}"


def _sides(sides: Iterable[Side], *, with_subject: bool = False) -> None:
    for side in sides:
        say()
        first = side.claims[0]
        whose = f" (of {_name(first.subject, first.subject_id)})" if with_subject else ""
        say(_side(side) + whose, "bold", indent=2)
        for claim in side.claims:
            say(_provenance(claim), indent=4)
            if claim.citation.quote:
                say(f"“{claim.citation.quote}”", "italic", indent=6)


def _provenance(claim: ViewedClaim) -> str:
    return ", ".join([*_dates(claim), claim.citation.source, f"claim {_id(claim.id)}"])


def _dates(claim: ViewedClaim) -> list[str]:
    labelled = {"from": claim.valid_from, "seen": claim.seen_at, "to": claim.valid_to}
    labelled["until"] = claim.succeeded_at
    dates = [f"{label} {_time(time)}" for label, time in labelled.items() if time]
    return ([] if claim.modality == "stated" else [claim.modality]) + dates or ["undated"]


def _learnt(claim: Claim) -> Text:
    return styled(claim.citation.source) + Text(f"\n{_day(claim.recorded_at)}", "dim")


def _side(side: Side) -> str:
    return f"{'' if side.certain else 'possibly '}{'not ' * side.negated}{side.value}"


def _value(claim: Claim) -> str:
    qualifiers = "".join(f" [{name}: {value}]" for name, value in claim.qualifiers.items())
    return f"{'not ' * claim.negated}{_name(claim.value, claim.value_id)}{qualifiers}"


def _sources(claims: Iterable[Claim]) -> str:
    return _some(list(dict.fromkeys(claim.citation.source for claim in claims)), 1)


def _some(names: list[str], shown: int) -> str:
    rest = f" +{len(names) - shown}" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def _name(name: str, identifier: str | None) -> str:
    return f"{name} (id {identifier})" if identifier else name


def _status(status: str) -> Text:
    return styled(status, _COLOURS.get(status, "dim"))


def _id(claim_id: str) -> str:
    return claim_id[:_ID_DIGITS]


def _time(iso: str) -> str:
    """To the minute. `--json` has it in full."""
    if "T" not in iso or iso.endswith("T00:00:00Z"):
        return _day(iso)
    return f"{iso[:10]} {iso[11:16]}Z"


def _day(iso: str) -> str:
    return iso[:10]


def _table_or(headings: list[str], rows: list[Any], whole: str, otherwise: str) -> None:
    if rows:
        table(headings, rows, whole)
    else:
        say(otherwise)


def _footer(result: Answer | Evidence | Listing[Any]) -> None:
    valid = f"Valid at {_time(result.valid_at)}, known" if result.valid_at else "Known"
    place = f"position {result.position}{', imported' * result.imported}"
    known = f"{_time(result.known_at)} ({place})" if result.position else place
    say()
    say(f"{valid} at {known}.", "dim")
