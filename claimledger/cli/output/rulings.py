"""Rulings in words: in a list, and beside the conflicts that they bear on."""

from typing import Any

from claimledger import Conflict, Listing, Ruling
from claimledger.cli.output.terminal import command, count, say, styled
from claimledger.cli.output.wording import footer
from claimledger.results import wording
from claimledger.results.answers import ViewedRuling
from claimledger.results.wording import choice, lapse, minute, ruled_by, short

_COLOURS = {"standing": "blue", "pending": "yellow", "lapsed": "red", "partly lapsed": "red"}


def listing(offset: int, found: Listing[ViewedRuling]) -> None:
    for ruling in found:
        state = styled(ruling.state, _COLOURS.get(ruling.state, "dim"))
        about = f": {wording.topic(ruling)}, {wording.extent(ruling)}"
        say(styled(f"Ruling {ruling.entry}, ", "bold") + state + styled(about, "bold"))
        say(f"Chose {choice(ruling)}", indent=2)
        say(f"By {ruled_by(ruling)} at {minute(ruling.recorded_at)}: {ruling.reason}", indent=2)
        for verb, act in (("Approved", ruling.approval), ("Revoked", ruling.revocation)):
            if act:
                say(f"{verb} by {act.actor} at {minute(act.recorded_at)}: {act.reason}", indent=2)
        if line := _standing(ruling):
            say(line, indent=2)
        say()
    if offset or found.truncated:
        say(page(found, "ruling", offset))
    else:
        say(f"{count(len(found), 'ruling')}." if found else "No rulings.")
    footer(found)


def page(found: Listing[Any], noun: str, offset: int) -> str:
    """Which part of a list this is. Its length would pass for the total."""
    if not found:
        return f"No {noun}s from that offset on."
    end = offset + len(found)
    more = f"For more, add --offset {end}." if found.truncated else "That is the last."
    return f"These are {noun}s {offset + 1:,} to {end:,}. {more}"


def _standing(ruling: ViewedRuling) -> str:
    """A line on why the ruling decides nothing now, if its state does not say it all."""
    conflicts = wording.some(list(map(short, ruling.conflicts)), 3)
    is_unapproved = ruling.four_eyes and not ruling.approval
    match ruling.state:
        case "pending":
            return f"Awaits another actor's approval, on conflict {conflicts}."
        case "lapsed" | "partly lapsed":
            return (
                f"Lapsed{' unapproved' * is_unapproved}: {lapse(ruling)}. See conflict {conflicts}."
            )
        case "moot" if ruling.conflicts:
            return f"Another ruling decided conflict {conflicts} first."
        case "moot":
            return "Its conflict has closed."
    return ""


def on_conflict(conflict: Conflict, indent: int) -> None:
    """Say who approved the conflict's ruling, or which ruling has lapsed or awaits approval."""
    if conflict.ruling and (approval := conflict.ruling.approval):
        when = minute(approval.recorded_at)
        say(f"Approved by {approval.actor} at {when}: {approval.reason}", indent=indent)
    if lapsed := conflict.lapsed:
        say(f"{_named(lapsed)}, has lapsed: {lapse(lapsed)}.", "yellow", indent)
    for ruling in conflict.pending:
        say(f"{_named(ruling)}, awaits approval: {ruling.reason}", "yellow", indent)
        approval_command(ruling, indent + 2)


def approval_command(ruling: Ruling, indent: int) -> None:
    command(f"claimledger approve {ruling.entry} --reason REASON", indent)


def _named(ruling: ViewedRuling) -> str:
    return (
        f"Ruling {ruling.entry}, by {ruling.judge or ruling.actor} for {ruling.chosen or 'a side'}"
    )
