"""Unread passages and discrepancies, laid out for 80 columns."""

from claimledger import Answer, Discrepancy, DiscrepancySide, Listing, Unread
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, say


def unread(answer: Answer) -> None:
    if answer.unread:
        say()
        say("Unread: later words that gave no claim, and may change this", "yellow")
    for each in answer.unread:
        passage(each)


def passage(found: Unread) -> None:
    say(f"{_whence(found)}: {found.reason}. To dismiss: {found.id}", indent=2)
    say(f"“{found.citation.quote}”", "italic", indent=4)


def discrepancies(listing: Listing[Discrepancy]) -> None:
    for each in listing:
        discrepancy(each)
        say()
    more = " More follow." * listing.truncated
    say(f"{count(len(listing), 'discrepancy', 'discrepancies')}.{more}")
    wording.footer(listing)


def discrepancy(found: Discrepancy) -> None:
    differing = " against ".join(f"“{side.words}”" for side in found.sides if side.words)
    say(f"Discrepancy {found.id} ({found.reason}): {differing}", "bold")
    for side in found.sides:
        say(_whence(side), indent=2)
        say(f"“{side.citation.quote}”", "italic", indent=4)


def _whence(said: Unread | DiscrepancySide) -> str:
    time = said.time and wording.minute(said.time)
    return ", ".join(filter(None, [wording.place_of(said.citation), said.speaker, time]))
