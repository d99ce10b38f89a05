"""The queue: a line for each item, one item in full, and what was settled in bulk."""

import re
import shlex
import shutil
from collections import Counter
from collections.abc import Collection
from difflib import get_close_matches

import click

from claimledger import DecideReport, Queue, QueueItem, Settlement
from claimledger.cli.output import answers, doubts, wording
from claimledger.cli.output.queue_lines import lines, short_id
from claimledger.cli.output.terminal import command, count, say, warn
from claimledger.cli.output.wording import minute, named, short, some
from claimledger.results.queue import QueueKind

_NOUNS: dict[QueueKind, tuple[str, str]] = {
    "conflict": ("conflict", "conflicts"),
    "approval": ("ruling to approve", "rulings to approve"),
    "discrepancy": ("discrepancy", "discrepancies"),
    "unread": ("unread passage", "unread passages"),
    "duplicate": ("likely duplicate", "likely duplicates"),
}
_SETTLED_BY: dict[QueueKind, str] = {
    "conflict": "decide ID WINNER",
    "approval": "approve NUMBER, or revoke NUMBER",
    "discrepancy": "dismiss ID, or contest",
    "unread": "dismiss ID, or claim what it says",
    "duplicate": "link NAME NAME, or distinguish NAME NAME",
}
_DONE = {
    "approve": "approved",
    "reject": "rejected",
    "dismiss": "dismissed",
    "link": "linked",
    "distinguish": "told apart",
}
# Where the output is no terminal.
_WIDTH = 160


def listing(found: Queue, *, is_filtered: bool) -> None:
    width = shutil.get_terminal_size((_WIDTH, 0)).columns
    for line in lines(found, width):
        click.echo(line)
    if found:
        say()
    kinds = [kind for kind, total in found.totals.items() if total]
    if kinds:
        totals = ", ".join(count(found.totals[kind], *_NOUNS[kind]) for kind in kinds)
        say(f"{found.total:,} open: {totals}.{_extent(found)}", "bold")
        say("See one with `queue --item ID`. Settle it, with a --reason, by:")
    else:
        nothing = "Nothing in this selection is open" if is_filtered else "Nothing is open"
        say(f"{nothing} so far, but see below." if found.gaps else f"{nothing}.", "bold")
    for kind in kinds:
        say(f"{kind:12} {_SETTLED_BY[kind]}", indent=2)
    answers.cautions(found.gaps)
    wording.footer(found)


def _extent(found: Queue) -> str:
    if len(found) == found.total:
        return ""
    if not found:
        return " The offset is past the last."
    end = found.offset + len(found)
    more = f"; for more, add --offset {end}" * found.truncated
    return f" These are {found.offset + 1:,} to {end:,}{more}."


def _topic(item: QueueItem) -> str:
    return f"{named(item.subject or '', item.subject_id)}, {item.predicate}"


def in_full(found: Queue) -> None:
    for place, item in enumerate(found):
        if place:
            say()
        _particulars(item)
        say()
        relied = f"{count(item.receipts, 'receipt')} and {count(item.actions, 'action')}"
        say(f"Open since {minute(item.opened_at)}. Relied on by {relied}.")
        say(f"Assigned to {item.assignee or 'nobody'}.")
        for note in item.notes:
            said = f"assigned it to {note.assignee or 'nobody'}" if note.text is None else note.text
            say(f"{minute(note.recorded_at)}, {note.actor}: {said}", indent=2)
        if item.kind == "conflict":
            say("The WINNER is one of these, by its letter or its value:")
            for side in item.sides:
                say(f"side {side.letter}: {side.value}", indent=2)
        say("To settle it:")
        for line in _commands(item):
            command(f"claimledger {line}", 2)
    wording.footer(found)


def _particulars(item: QueueItem) -> None:
    if item.conflict:
        answers.conflict_in_full(item.conflict)
    elif item.discrepancy:
        doubts.discrepancy(item.discrepancy)
    elif item.unread:
        say(f"{_topic(item)}: {'; '.join(side.value for side in item.sides)}", "bold")
        doubts.passage(item.unread)
    elif item.duplicate:
        say(f"Likely one entity ({item.duplicate.reason}), scoring {item.duplicate.score}", "bold")
        for side in item.sides:
            say(f"{side.value}, in {some(list(side.sources), 5)}", indent=2)


def _commands(item: QueueItem) -> list[str]:
    own, why = shlex.quote(short_id(item)), "--reason REASON"
    if item.ruling:
        return [f"{verb} {item.ruling.entry} {why}" for verb in ("approve", "revoke")]
    if item.duplicate:
        one, other = item.duplicate.names
        ids = [("--id", one.id), ("--other-id", other.id)]
        given = "".join(f" {flag} {shlex.quote(it)}" for flag, it in ids if it)
        pair = shlex.join([one.name, other.name])
        return [f"{verb} {pair}{given} {why}" for verb in ("link", "distinguish")]
    if item.discrepancy:
        values = shlex.join(side.value for side in item.sides)
        return [f"dismiss {own} {why}", f"contest {own} SUBJECT PREDICATE {values}"]
    if item.unread:
        about = shlex.join([item.subject or "", item.predicate or ""])
        identified = f" --id {shlex.quote(item.subject_id)}" if item.subject_id else ""
        return [f"dismiss {own} {why}", f"claim {about} VALUE{identified} --source SOURCE"]
    return [f"decide {own} WINNER {why}"]


def hint_at_item(subject: str) -> None:
    if re.fullmatch(r"[0-9a-f]{6,32}|\d+:\d+-.+|\w+-[0-9a-f]+", subject):
        warn(f"If that is an item's id, give it as --item {subject}.")


def hint_at_predicate(name: str, used: Collection[str]) -> None:
    if name not in used:
        close = "".join(f" Did you mean {it}?" for it in get_close_matches(name, sorted(used), 1))
        warn(f"No claim has that predicate.{close}")


def decided(report: DecideReport) -> None:
    """A dry run lists all that it would do. Otherwise only what is left to do is listed."""
    for each in report.settled if report.dry_run else ():
        said = f"{each.about}: {each.choice or 'noted'}"
        command(f"{each.place}: {said}" if each.place else f"{short(each.item)}  {said}", 0)
    for each in report.undecided:
        command(f"{short(each.item)}  {each.about}: left open, {each.reason}", 0)
    counts = Counter(map(_done, report.settled)) or {"settled": 0}
    rest = {
        "already done": report.duplicate,
        "left blank": report.blank,
        "left open": len(report.undecided),
        "refused": len(report.refused),
    }
    tally = {**counts, **{words: number for words, number in rest.items() if number}}
    told = ", ".join(f"{number:,} {words}" for words, number in tally.items())
    if report.dry_run:
        say(f"Dry run, so nothing was logged: {told}.")
    else:
        say(f"{told}. Position {report.position}.")
    if not any(tally.values()):
        say("There was nothing to settle. `queue` says if undefined predicates hide conflicts.")
    if any(each.pending for each in report.settled):
        say("Another actor has to approve those: `queue --kind approval` lists them.")


def _done(settlement: Settlement) -> str:
    if settlement.choice is None:
        return "noted"
    if settlement.kind == "conflict":
        return "ruled pending approval" if settlement.pending else "ruled"
    return _DONE[settlement.choice]
