"""The commands that erase, and that govern erasure."""

import sys
from collections import Counter
from contextlib import redirect_stdout
from textwrap import shorten
from typing import Any

import click

from claimledger import Entity, Erasure, Hold, Kept, Listing, RetentionClass, View
from claimledger.cli import options
from claimledger.cli.options import Target, example, show, with_view
from claimledger.cli.output.terminal import count, print_json, say, table, warn
from claimledger.cli.output.wording import footer, minute, some, statement

_SHOWN = 20
_reason = click.option("--reason", required=True, help="Why. It is logged, and kept.")
_yes = click.option("--yes", is_flag=True, help="Do not ask.")
_dry_run = click.option("--dry-run", is_flag=True, help="Only show what would go.")
_source = click.option("--source", metavar="NAME", help="Every version of this source.")
_entity = click.option("--entity", metavar="NAME", help="All that names it, or a linked alias.")
_scope = click.option(
    "--scope", metavar="SCOPE", help="All of this scope; or whose --source it is."
)
_scrub = click.option(
    "--scrub/--no-scrub", default=True, help="Rewrite a SQLite file now, or leave that to `scrub`."
)


@click.command(epilog=example('erase --scope user/8f3a --reason "request 2025-114"'))
@_source
@_entity
@_scope
@click.option("--id", "entity_id", metavar="ID", help="The entity's id: namesakes are spared.")
@click.option("--redact", is_flag=True, help="Of a document, take only the passages about it.")
@click.option("--only-free", is_flag=True, help="Leave what is held or retained; take the rest.")
@_reason
@_yes
@_dry_run
@_scrub
@options.json_flag
@click.pass_obj
def erase(
    target: Target,
    /,
    reason: str,
    yes: bool,
    dry_run: bool,
    scrub: bool,
    as_json: bool,
    **what: Any,
) -> None:
    """Destroy a source, a scope or all that names an entity.

    Shows first what will go. Roots and checkpoints still verify afterwards. If an erasure was cut
    short, run it again.
    """
    what["entity"] = identified(what["entity"], what.pop("entity_id"))
    ledger = target.open_whole(read_only=dry_run)
    preview = ledger.preview_erasure(**what)
    is_blocked = bool(preview.blocked_by) and not what["only_free"]
    if _confirmed(preview, is_blocked, yes, dry_run, as_json):
        done = ledger.erase(**what, reason=reason, preview=preview, scrub=scrub)
        _report(done, target, as_json, scrub)


def identified(entity: str | None, entity_id: str | None) -> Entity | None:
    """The entity that `--entity` and `--id` name, if they were given."""
    if entity is None and entity_id is not None:
        raise click.UsageError("--id goes with --entity; give the name too.")
    return None if entity is None else Entity(entity, entity_id)


@click.command(epilog=example("expire --yes"))
@click.option("--reason", default="its retention period is over", help="Why. It is logged.")
@_yes
@_dry_run
@_scrub
@options.json_flag
@click.pass_obj
def expire(target: Target, /, reason: str, scrub: bool, **how: bool) -> None:
    """Erase what has been kept as long as its class allows."""
    ledger = target.open(create=False, read_only=how["dry_run"])
    preview = ledger.expire(reason=reason, dry_run=True)
    if _confirmed(preview, is_blocked=False, **how):
        done = ledger.expire(reason=reason, preview=preview, scrub=scrub)
        _report(done, target, how["as_json"], scrub)


@click.command(epilog=example("scrub"))
@options.json_flag
@click.pass_obj
def scrub(target: Target, /, as_json: bool) -> None:
    """Clear erased text from a SQLite file, after --no-scrub."""
    was_due = target.open(create=False).scrub()
    if as_json:
        print_json({"scrubbed": was_due})
    else:
        say("Scrubbed." if was_due else "There was nothing to scrub.")


def _confirmed(preview: Erasure, is_blocked: bool, yes: bool, dry_run: bool, as_json: bool) -> bool:
    """Show what would be erased, and return whether to go on, asking if that is needed."""
    if dry_run:
        show(preview, as_json, lambda _: _preview(preview, is_blocked))
        return False
    with redirect_stdout(sys.stderr):
        _preview(preview, is_blocked)
    if yes or is_blocked or not (preview.entries or preview.parts or preview.passages):
        return True
    if not sys.stdin.isatty():
        raise click.UsageError("Nothing was erased. Confirm with --yes.")
    return click.confirm("Erase all this for good?", err=True, abort=True)


def _preview(preview: Erasure, is_blocked: bool) -> None:
    say(f"To go: {_amount(preview)}." if preview.matched else "Nothing matches.", "bold")
    if preview.sources:
        say(f"Sources: {some(list(preview.sources), _SHOWN)}", indent=2)
    if preview.originals:
        say(f"Original files: {some(list(preview.originals), _SHOWN)}", indent=2)
    for passage in preview.passages[:_SHOWN]:
        say(f"From {passage.source}: {shorten(passage.quote or '', 200)}", indent=2)
    if preview.passages[_SHOWN:]:
        say(f"And {count(len(preview.passages) - _SHOWN, 'passage')}: see --json.", indent=2)
    subjects = Counter(claim.subject for claim in preview.claims)
    if subjects:
        about = [f"{name} ({number})" for name, number in subjects.most_common()]
        say(f"Claims about: {', '.join(about)}", indent=2)
    for claim in preview.claims[:_SHOWN]:
        say(statement(claim), "dim", indent=4)
    if preview.definitions:
        named = ", ".join(preview.definitions)
        say(f"Definitions, to give again without the name: {named}", "yellow", indent=2)
    for note in preview.notes:
        say(f"Note: {note}.", "yellow", indent=2)
    for block in preview.blocked_by[:_SHOWN]:
        say(f"Kept back by {block}.", "red")
        kept = [_name(each) for each in preview.kept if block in each.blocked_by]
        if kept:
            say(f"It keeps: {some(kept, _SHOWN)}", indent=2)
    if preview.blocked_by[_SHOWN:]:
        say(f"And by {len(preview.blocked_by) - _SHOWN:,} more: see --json.", "red")
    if is_blocked:
        say("To erase all but that, add --only-free.")


def _name(kept: Kept) -> str:
    if kept.kind == "original":
        return f"the original of {kept.source}"
    return _in_scope(kept.source, kept.scope) or f"{kept.kind} {kept.entry}"


def _in_scope(source: str | None, scope: str | None) -> str | None:
    if scope is None:
        return source
    return f"{source} in scope {scope}" if source else f"scope {scope}"


def _amount(erasure: Erasure) -> str:
    others = len(erasure.entries) - len(erasure.sources) - len(erasure.claims)
    passages = f"{count(len(erasure.passages), 'passage')}, " * bool(erasure.passages)
    return (
        f"{count(len(erasure.sources), 'source')}, {passages}"
        f"{count(len(erasure.claims), 'claim')}, "
        f"{count(others, 'other entry', 'other entries')}, and "
        f"{count(erasure.parts, 'reason or receipt item', 'reasons or receipt items')}"
    )


def _report(done: Erasure, target: Target, as_json: bool, is_scrubbed: bool) -> None:
    outcome = (
        f"Erased {_amount(done)}" if done.matched else "Nothing matched, so nothing was erased"
    )
    kept = f" Kept {count(len(done.kept), 'entry', 'entries')}." * bool(done.kept)
    show(done, as_json, lambda _: say(f"{outcome}.{kept} Position {done.position}."))
    if not (done.entries or done.parts or done.passages):
        return
    if target.db.startswith("postgres"):
        warn("PostgreSQL keeps old rows until VACUUM FULL, and its WAL until that is recycled.")
    elif not is_scrubbed:
        warn("The file may keep the old text until `scrub` is run.")


@click.command(epilog=example('hold --entity "Kelpworks Ltd" --reason "litigation 2025-07"'))
@_source
@_entity
@_scope
@_reason
@options.json_flag
@click.pass_obj
def hold(target: Target, /, as_json: bool, **given: Any) -> None:
    """Bar the erasure of a source, entity or scope, or else all."""
    ledger = target.open_whole()
    named = {key: given[key] for key in ("source", "entity", "scope") if given[key] is not None}
    if named and not ledger.preview_erasure(**named).matched:
        warn("note: nothing has that name yet; check its spelling")
    write = ledger.hold(**given)
    show(write, as_json, lambda _: say(f"Hold {write.position} is in force."))


@click.command(epilog=example('release 46 --reason "case closed"'))
@click.argument("number", metavar="HOLD", type=int)
@_reason
@options.json_flag
@click.pass_obj
def release(target: Target, /, number: int, reason: str, as_json: bool) -> None:
    """Lift a legal hold, given its number."""
    write = target.open(create=False).release(number, reason=reason)
    show(write, as_json, lambda _: say(f"Released. Position {write.position}."))


@click.command(epilog=example("holds"))
@with_view
def holds(view: View, as_json: bool) -> None:
    """List the legal holds in force."""
    show(view.holds(), as_json, _holds)


def _holds(listing: Listing[Hold]) -> None:
    rows = [
        [
            str(h.entry),
            _in_scope(h.source, h.scope) or h.entity or "everything",
            minute(h.recorded_at),
            h.actor,
            h.reason,
        ]
        for h in listing
    ]
    table(["#", "On", "Since", "By", "Reason"], rows, "#", "No holds.")
    footer(listing)


@click.command(
    epilog=example(
        "retain kyc --at-least 1825 --at-most 3650",
        "retain audit --at-least 184 --covers receipt,action",
        "retain",
    )
)
@click.argument("name", metavar="[CLASS]", required=False)
@click.option("--at-least", type=int, metavar="DAYS", help="Refuse to erase it before then.")
@click.option("--at-most", type=int, metavar="DAYS", help="`expire` erases it after that.")
@click.option(
    "--covers",
    metavar="KIND,...",
    multiple=True,
    help="Those with no class of their own: source, table, claim, receipt, action; or none.",
)
@click.option("--default/--no-default", default=None, help="It has all that no other class has.")
@options.json_flag
@click.pass_obj
def retain(
    target: Target, /, name: str | None, covers: tuple[str, ...], as_json: bool, **terms: Any
) -> None:
    """Say how long a retention class is kept, or list them.

    The days count from when each entry was recorded. --covers and --default reach the entries that
    are there already, and stay as they were if they are left out.
    """
    if name is None:
        if covers or any(it is not None for it in terms.values()):
            raise click.UsageError("Missing argument 'CLASS'.")
        show(target.open(create=False, read_only=True).retention_classes(), as_json, _classes)
        return
    kinds = [kind.strip() for each in covers for kind in each.split(",")]
    terms["covers"] = [] if kinds == ["none"] else kinds or None
    write = target.write(lambda it: it.retain(name, **terms))
    for note in write.notes:
        warn(f"note: {note.text}")
    show(write, as_json, lambda _: say(f"Class {name} is set. Position {write.position}."))


def _classes(listing: Listing[RetentionClass]) -> None:
    rows = [
        [
            it.name,
            *("" if days is None else count(days, "day") for days in (it.at_least, it.at_most)),
            ", ".join([*(f"{kind}s" for kind in it.covers), *["all the rest"] * it.default]),
            minute(it.recorded_at),
            it.actor,
        ]
        for it in listing
    ]
    table(["Class", "At least", "At most", "Covers", "Since", "By"], rows, "", "No classes.")
    footer(listing)
