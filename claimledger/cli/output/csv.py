"""Listings as CSV, in which no cell can become a formula."""

import csv
import io
import sys
from collections.abc import Iterator
from typing import Any

import click

from claimledger import (
    Answer,
    Change,
    Conflict,
    Diff,
    Entry,
    Identity,
    LikelyDuplicate,
    Listing,
    Queue,
    ViewedClaim,
)
from claimledger.cli.output import accounts
from claimledger.cli.output.wording import other_holders
from claimledger.results.cells import cell

_OF_CLAIM = "subject subject_id predicate value negated modality valid_from valid_to seen_at state"
_OF_CITATION = "source row column quote"
_CLAIM = f"claim {_OF_CLAIM} {_OF_CITATION} trust actor recorded_at"
_CONFLICT = "conflict kind status conflict_from conflict_to opened_at closed_at"
# The headings of each listing, in the order in which `_rows` gives its cells.
FACTS = f"status certain preferred {_CLAIM}"
HISTORY = f"{_CLAIM} succeeded_by succeeded_at retracted_at retraction_reason"
CONFLICTS = f"{_CONFLICT} preferred {_CLAIM}"
DIFF = "change back_dated what"
ENTITIES = "name aliases ids claims"
PROPOSALS = "score name id other_name other_id reason"
LOG = "number kind recorded_at imported_at actor content leaf"


def write_csv(result: Listing[Any] | Diff, headings: str) -> None:
    """Print a listing as CSV. `headings` is the column names, separated by spaces.

    Every field is quoted, so that a spreadsheet which splits at semicolons cannot find a new cell,
    and perhaps a formula, inside one.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # it is a file, to be read on any machine
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerow(headings.split())
    for item in result.changes if isinstance(result, Diff) else result:
        writer.writerows(map(cell, row) for row in _rows(item))


def write_sheet(queue: Queue) -> None:
    """Print the queue as a sheet to fill in."""
    click.echo(queue.to_csv().encode(), nl=False)


def _rows(item: object) -> Iterator[list[object]]:
    match item:
        case Answer():
            for side in (*item.values, *other_holders(item)):
                yield from (
                    [item.status, side.certain, side.preferred, *_claim(c, side.negated)]
                    for c in side.claims
                )
        case Conflict():
            times = [item.valid_from, item.valid_to, item.opened_at, item.closed_at]
            lead = [item.id, item.kind, item.status, *times]
            for side in item.values:
                yield from ([*lead, side.preferred, *_claim(c, side.negated)] for c in side.claims)
        case ViewedClaim():
            gone = (
                [item.retraction.recorded_at, item.retraction.reason]
                if item.retraction
                else ["", ""]
            )
            yield [*_claim(item, item.negated), item.succeeded_by, item.succeeded_at, *gone]
        case Change():
            yield [item.kind, item.back_dated, accounts.described(item)]
        case Identity():
            yield [item.name, "; ".join(item.aliases), "; ".join(item.ids), item.claims]
        case LikelyDuplicate(names=(one, other)):
            yield [item.score, one.name, one.id, other.name, other.id, item.reason]
        case Entry():
            stamp = [item.recorded_at, item.imported_at, item.actor]
            yield [item.number, item.kind, *stamp, accounts.gist(item), item.leaf]


def _claim(claim: ViewedClaim, negated: bool) -> list[object]:
    """A claim's cells. `negated` is that of its side, since a contested ending is a denial."""
    own = [negated if name == "negated" else getattr(claim, name) for name in _OF_CLAIM.split()]
    cited = [getattr(claim.citation, name) for name in _OF_CITATION.split()]
    return [claim.id, *own, *cited, claim.trust, claim.actor, claim.recorded_at]
