"""Prints the results of `why`, `diff`, `entities` and `log`, laid out for 80 columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from claimledger import (
    Account,
    Change,
    Diff,
    Entry,
    Identity,
    LikelyDuplicate,
    Listing,
    Ruling,
    Testimony,
)
from claimledger.cli.output import answers, doubts, wording
from claimledger.cli.output.terminal import count, say, styled, table
from claimledger.cli.output.wording import coloured, footer, local_day, minute, named, short


def account(result: Account) -> None:
    answer = result.answer
    answers.heading(answer)
    if answer.values:
        say(f"Holds: {'; '.join(map(answers.marked, answer.values))}")
    for side in (side for side in answer.values if side.derivations):
        say(f"How {side.value} follows:", "bold")
        answers.derivations(side, 2)
    for claim in answer.unattributed:
        say(f"Perhaps about a namesake: {wording.value_of(claim)}, {wording.provenance(claim)}")
    if answer.reason:
        say(f"Preference: {answer.reason}.")
    say(f"Predicate: {_settings(result.definition)}", "dim")
    for testimony in result.testimony:
        say()
        _testimony(testimony)
    doubts.unread(answer)
    for ruling in result.rulings:
        say()
        _ruling(ruling)
    for judgement in result.judgements:
        say()
        say(f"Judgement {judgement.entry}: {wording.judged(judgement)}", "bold")
        say(
            f"by {judgement.actor} at {minute(judgement.recorded_at)}: {judgement.reason}", indent=2
        )
    answers.footer(answer)


def _testimony(testimony: Testimony) -> None:
    claim, cited = testimony.claim, testimony.claim.citation
    say(styled(f"{short(claim.id)}  {wording.statement(claim)}  ", "bold") + coloured(claim.state))
    if cited.quote:
        context = styled(testimony.before.lstrip(), "dim"), styled(testimony.after.rstrip(), "dim")
        say(context[0] + styled(f"»{cited.quote}«") + context[1], indent=2)
    span = "" if cited.start is None else f" [{cited.start}:{cited.end}]"
    written = testimony.source_time and f"written {minute(testimony.source_time)}"
    source = [wording.source_of(claim) + span, testimony.speaker, written, claim.origin]
    made = f"by rule {claim.rule}" if claim.rule else "from a table" if cited.row else "by a call"
    made = "as a correction" if claim.rule == "correction" else made
    lines = {
        "Source": ", ".join([*filter(None, source), f"trust {claim.trust}"]),
        "Valid": ", ".join(wording.dates_of(claim)),
        "Recorded": f"{minute(claim.recorded_at)}{' (imported)' * claim.imported} as entry "
        f"{claim.entry}, {made}, for {claim.actor}",
    }
    if claim.succeeded_at:
        cause = f"claim {short(claim.succeeded_by)}" if claim.succeeded_by else "a later snapshot"
        lines["Ended"] = f"at {minute(claim.succeeded_at)} by {cause}"
    if gone := claim.retraction:
        lines["Retracted"] = f"{minute(gone.recorded_at)} by {gone.actor}: {gone.reason}"
    for label, text in lines.items():
        say(f"{label}: {text}", indent=2)


def _ruling(ruling: Ruling) -> None:
    say(f"Ruling {ruling.entry}, {ruling.state}: for {wording.ruled_for(ruling)}", "bold")
    who = f"{ruling.judge}, asked by {ruling.actor}," if ruling.judge else ruling.actor
    say(f"by {who} at {minute(ruling.recorded_at)}: {ruling.reason}", indent=2)
    say(f"Saw: {wording.some(list(map(short, ruling.claims)), 12)}", indent=2)
    if ok := ruling.approval:
        say(f"Approved: {minute(ok.recorded_at)} by {ok.actor}: {ok.reason}", indent=2)
    if gone := ruling.revocation:
        say(f"Revoked: {minute(gone.recorded_at)} by {gone.actor}: {gone.reason}", indent=2)


def changes(found: Sequence[Change], otherwise: str) -> None:
    rows: list[list[str | Text]] = [
        [
            Text(change.kind) + Text("\nBACK-DATED" * change.back_dated, "bold red"),
            described(change),
        ]
        for change in found
    ]
    table(["Change", "What"], rows, "Change", otherwise)


def diff(result: Diff) -> None:
    changes(result.changes, "No claim changed." if result.versions else "Nothing changed.")
    for version in result.versions:
        dated = f" ({minute(version.time)})" if version.time else ""
        say(f"{version.source} gained version {version.number}{dated}; `compare` shows how.")
    back_dated = sum(change.back_dated for change in result.changes)
    say()
    since = f"since position {result.since_position}"
    say(f"{count(len(result.changes), 'change')} {since}, {back_dated:,} back-dated.")
    footer(result)


def described(change: Change) -> str:
    """One change, in a line of words."""
    if conflict := change.conflict:
        if conflict.kind == "unique":
            holders = " and ".join(side.claims[0].subject for side in conflict.values)
            about = f"{conflict.predicate} {conflict.values[0].value}: held by {holders}"
        else:
            sides = " against ".join(map(wording.side_of, conflict.values))
            about = f"{wording.topic(conflict)}: {sides}"
        return f"{about}, {wording.extent(conflict)} (conflict {short(conflict.id)})"
    if ruling := change.ruling:
        act = {"revoked": ruling.revocation, "approved": ruling.approval}.get(change.kind) or ruling
        return (
            f"for {wording.ruled_for(ruling)}, by {act.actor}: {act.reason} (ruling {ruling.entry})"
        )
    if judgement := change.judgement:
        return f"{wording.judged(judgement)}, by {judgement.actor}: {judgement.reason}"
    told = [
        f"{text(claim)}, {wording.provenance(claim)}"
        for claim, text in ((change.claim, wording.statement), (change.cause, wording.value_of))
        if claim
    ]
    gone = (
        change.claim.retraction
        if change.claim and change.kind in ("retracted", "corrected")
        else None
    )
    return " → ".join(told) + (f", by {gone.actor}: {gone.reason}" if gone else "")


def entities(listing: Listing[Identity]) -> None:
    rows = [[e.name, "; ".join(e.aliases), ", ".join(e.ids), f"{e.claims:,}"] for e in listing]
    table(["Name", "Also", "Ids", "Claims"], rows, "Claims", "No entities.")
    footer(listing)


def proposals(listing: Listing[LikelyDuplicate]) -> None:
    rows = [[str(p.score), *(named(n.name, n.id) for n in p.names), p.reason] for p in listing]
    table(["Score", "Name", "May be", "Because of"], rows, "Score", "No likely duplicates.")
    if rows:
        say()
        say("These are only proposals. Settle each with `link` or `distinguish`.")
    footer(listing)


def log(listing: Listing[Entry]) -> None:
    rows: list[list[str | Text]] = []
    for entry in listing:
        recorded = minute(entry.recorded_at)
        if entry.imported_at:
            recorded += f"\nimported {local_day(entry.imported_at)}"
        content = gist(entry) + f" [scope {' + '.join(entry.scopes)}]" * bool(entry.scopes)
        rows.append([str(entry.number), Text(recorded), entry.actor, entry.kind, content])
    table(["#", "Recorded", "Actor", "Kind", "Content"], rows, "# Recorded Kind", "No entries.")
    footer(listing)


def gist(entry: Entry) -> str:
    """What an entry of the log says, in a line of words."""
    body = entry.body
    match "erased" if entry.erased else entry.kind:
        case "erased":
            return "(erased)"
        case "receipt":
            return " for ".join(filter(None, [body["operation"], body.get("reference")]))
        case "action":
            return f"{entry.reason}, relying on {_numbers(body['receipts']) or 'no receipt'}"
        case "feedback":
            verdict = {True: "helpful", False: "unhelpful", None: "a comment"}[body.get("helpful")]
            return ": ".join(filter(None, [f"on {body['about']}, {verdict}", entry.reason]))
        case "dismissal":
            places = " and ".join("{}:{}-{}".format(*place) for place in body["places"])
            about = " on ".join(filter(None, [places, body.get("predicate")]))
            return f"of {about}: {entry.reason}"
        case "note":
            said = f"assigned to {body['assignee'] or 'nobody'}" if "assignee" in body else None
            return f"on {body['item']} ({_numbers(body['about'])}): {said or entry.reason}"
        case "original":
            about = f"{count(body['size'], 'byte')}, sha256 {body['sha256'][:12]}"
            return f"{body['name']} ({about}), of {_numbers(body['sources'])}"
        case "embedding":
            return f"of {body['source']}, by {body['name']}"
        case "hold":
            return f"on {body.get('source') or body.get('entity') or 'everything'}: {entry.reason}"
        case "erasure" if "blocked_by" in body:
            return f"refused because of {_numbers(body['blocked_by'])}: {entry.reason}"
        case "erasure":
            return f"{_numbers(body.get('entries', [])) or 'parts of entries'}: {entry.reason}"
        case "source":
            size = count(len(body["text"]), "character") if "text" in body else "no text"
            hashed = f", sha256 {body['sha256'][:12]}" if "sha256" in body else ""
            return f"{body['name']} ({size}{hashed})"
        case "claim":
            value = f"{'not ' * body.get('negated', False)}{body['value']}"
            return f"{short(entry.id or '')} {body['subject']}, {body['predicate']}: {value}"
        case "retraction":
            return f"{_numbers(body['entries'])}: {entry.reason}"
        case "ruling" if "approves" in body:
            return f"approves {body['approves']}: {entry.reason}"
        case "ruling":
            winners = _numbers(body["winners"]) or "none"
            pending = ", pending" * body.get("pending", False)
            return f"for {winners} of {_numbers(body['claims'])}{pending}: {entry.reason}"
        case "judgement":
            return f"{body['one']} and {body['other']}, {body['verdict']}: {entry.reason}"
    if body["defines"] == "key":
        lost = ", which was lost" * ("previous_signature" not in body)
        return f"key {body['public']} replaces {body['previous']}{lost}"
    if body["defines"] == "token":
        said = f"{body['role']} {body['holder']}" if "role" in body else "revoked"
        within = " ".join(body.get("scopes", ()))
        return ": ".join(filter(None, [f"token {body['name'][:12]}", said, within, entry.reason]))
    if body["defines"] == "pack":
        return f"pack {body['name']}: " + (
            f"hash {short(body['hash'])}" if "text" in body else "dropped"
        )
    defined = f"{body['defines']} {body.get('name', '')}".strip()
    return ": ".join(filter(None, [defined, _settings(body)]))


def _numbers(entries: list[int]) -> str:
    return wording.some([f"#{number}" for number in entries], 5)


def _settings(definition: Mapping[str, Any]) -> str:
    said = []
    for name, setting in definition.items():
        if name == "exclusive":
            said += [f"exclusive {' / '.join(text for _, text in each)}" for each in setting]
        elif name == "precedence" and setting:
            said.append(f"precedence {' > '.join(setting)}")
        elif name == "chain" and setting:
            said.append(f"chain {' then '.join(setting)}")
        elif name not in ("defines", "name", "keywords", "pack", "text", "implied") and (
            setting or name == "trust"
        ):
            said.append(name if setting is True else f"{name} {setting}")
    return ", ".join(said)
