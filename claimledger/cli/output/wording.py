"""Phrases for printing results: those shared with the report, and the command line's own."""

from datetime import datetime
from typing import Any

import click
from rich.text import Text

from claimledger import Answer, Claim, Comparison, Diff, Evidence, Listing, Side, ViewedClaim
from claimledger.cli.output.terminal import say, styled
from claimledger.results.wording import dates_of as dates_of
from claimledger.results.wording import day as day
from claimledger.results.wording import extent as extent
from claimledger.results.wording import judged as judged
from claimledger.results.wording import likely_one as likely_one
from claimledger.results.wording import minute as minute
from claimledger.results.wording import named as named
from claimledger.results.wording import place_of as place_of
from claimledger.results.wording import ruled_for as ruled_for
from claimledger.results.wording import short as short
from claimledger.results.wording import side_of as side_of
from claimledger.results.wording import some as some
from claimledger.results.wording import statement as statement
from claimledger.results.wording import topic as topic
from claimledger.results.wording import value_of as value_of

# Where a command keeps the zone of the ledger that it opened.
ZONE = "claimledger.zone"
_COLOURS = {
    **dict.fromkeys(["supported", "current"], "green"),
    **dict.fromkeys(["decided", "upheld"], "blue"),
    **dict.fromkeys(["contested", "refuted"], "red"),
    **dict.fromkeys(["uncertain", "possible", "ambiguous", "unconfirmed"], "yellow"),
}


def local_day(instant: str) -> str:
    """The instant's date in the open ledger's zone, so that it can be given as `--known-at`."""
    zone = click.get_current_context().meta[ZONE]
    return datetime.fromisoformat(instant).astimezone(zone).date().isoformat()


def source_of(claim: Claim) -> str:
    return place_of(claim.citation)


def provenance(claim: ViewedClaim) -> str:
    """A claim's dates, source and short id."""
    return ", ".join([*dates_of(claim), source_of(claim), f"claim {short(claim.id)}"])


def other_holders(answer: Answer) -> list[Side]:
    """The sides of the answer's conflicts in which another subject has the same unique value."""
    own = {claim.id for side in answer.values for claim in side.claims}
    shared = (conflict for conflict in answer.conflicts if conflict.kind == "unique")
    sides = (side for conflict in shared for side in conflict.values if side.claims)
    return [side for side in sides if side.claims[0].id not in own]


def coloured(status: str) -> Text:
    return styled(status, _COLOURS.get(status, "dim"))


def footer(result: Answer | Comparison | Diff | Evidence | Listing[Any]) -> None:
    """Print the times and position that a result was read at, and any warning of erasure."""
    valid = f"Valid at {minute(result.valid_at)}, known" if result.valid_at else "Known"
    place = f"position {result.position}{', imported' * result.imported}"
    known = f"{minute(result.known_at)} ({place})" if result.position else place
    say()
    say(f"{valid} at {known}.", "dim")
    if result.erased:
        say("Something that may have borne on this has been erased.", "bold red")
