"""What the commands have in common: the ledger that they open, and their shared flags."""

import functools
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

import claimledger
from claimledger.cli.output.csv import write_csv
from claimledger.cli.output.terminal import print_json, warn
from claimledger.cli.output.wording import ZONE, minute

_PLAIN_VIEW = "claimledger.view"
SCOPE_HELP = "Write in this scope, and read only it and what is shared."
ALSO_HELP = "Read this scope too. Repeat it for more."
_UNITS = {unit[0]: unit for unit in ("seconds", "minutes", "hours", "days", "weeks")}
_Command = Callable[..., Any]
_Result = TypeVar("_Result")


class Target(NamedTuple):
    """The ledger that a command is for, who is writing, and the scopes that it is restricted to."""

    db: str
    ledger: str
    actor: str | None
    scope: str | None = None
    also: tuple[str, ...] = ()

    def open(self, **how: Any) -> claimledger.Ledger:
        """Open the ledger until the command ends."""
        opened = claimledger.open(self.db, self.ledger, actor=self.actor, **how)
        context = click.get_current_context()
        context.meta[ZONE] = opened.zone
        return self._restricted(context.with_resource(opened))

    def open_whole(self, **how: Any) -> claimledger.Ledger:
        """Open the ledger for a command to which --scope is what to work on, and no restriction."""
        if self.scope is not None or self.also:
            name = click.get_current_context().info_name
            raise click.UsageError(f"Put --scope after `{name}`, and leave out any --also.")
        return self.open(create=False, **how)

    def database(self) -> str:
        """The database, for a command that works on all of it and so cannot be restricted."""
        if self.scope is not None or self.also:
            raise click.UsageError("This works on the whole database; leave out --scope.")
        return self.db

    def open_for(self, trial: Callable[[claimledger.Ledger], object]) -> claimledger.Ledger:
        """Open the ledger, creating it only if `trial` passes on an empty one in memory.

        Removing it after a refusal would not do: another process may have begun to write to it.
        """
        with suppress(claimledger.NotFoundError):
            return self.open(create=False)
        with claimledger.open(":memory:", self.ledger, actor=self.actor) as empty:
            trial(self._restricted(empty))
        return self.open()

    def write(self, call: Callable[[claimledger.Ledger], _Result]) -> _Result:
        """Run `call` on the ledger, creating the ledger only if the call would succeed.

        If there is no ledger yet, `call` runs twice: first as a trial on an empty one in memory.
        """
        return call(self.open_for(call))

    def _restricted(self, ledger: claimledger.Ledger) -> claimledger.Ledger:
        if self.scope is None and self.also:
            raise click.UsageError("--also needs a --scope.")
        return ledger if self.scope is None else ledger.within(self.scope, also=self.also)


def scope_flags(*, hidden: bool) -> list[click.Option]:
    """--scope and --also, which narrow the `Target` of the command that they are added to."""

    def narrow(context: click.Context, option: click.Parameter, given: Any) -> None:
        if given is None or given == () or context.obj is None:
            return
        if getattr(context.obj, option.name or ""):
            raise click.UsageError(f"Give {option.opts[0]} before the command or after it.")
        context.obj = context.obj._replace(**{option.name: given})

    how: Any = {"metavar": "SCOPE", "hidden": hidden, "expose_value": False, "callback": narrow}
    return [
        click.Option(["--scope"], help=SCOPE_HELP, **how),
        click.Option(["--also"], multiple=True, help=ALSO_HELP, **how),
    ]


def example(*commands: str) -> str:
    """A help epilog that lists these example commands, marked so that click does not wrap it."""
    heading = "Examples:" if len(commands) > 1 else "Example:"
    return "\n".join(["\b", heading, *(f"  claimledger {command}" for command in commands)])


json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
recorded_at = click.option(
    "--recorded-at", metavar="TIME", help="The transaction time, while the ledger is importing."
)
retention = click.option("--retention", metavar="CLASS", help="Its retention class.")
trust = click.option(
    "--trust", type=int, metavar="0-100", help="Set the trust in the source's name from now on."
)
origin = click.option(
    "--origin", metavar="ORIGIN", help="document (the default), user, tool, model or agent."
)
subject_id = click.option(
    "--id", "subject_id", metavar="ID", help="The subject's identifier, if it has namesakes."
)


def entity(name: str, identifier: str | None) -> str | claimledger.Entity:
    return name if identifier is None else claimledger.Entity(name, identifier)


def show(result: Any, as_json: bool, render: Callable[[Any], None]) -> None:
    """Print a result, as JSON or through `render`. Without JSON, also note its receipt."""
    if as_json:
        print_json(result.to_dict())
    else:
        render(result)
    if (
        not as_json
        and type(receipt := getattr(result, "receipt", None)) is int
        and not isinstance(result, claimledger.Bundle)
    ):
        warn(f"Receipt {receipt}.")


def show_listing(
    result: Any, render: Callable[[Any], None], headings: str, *, as_json: bool, as_csv: bool
) -> None:
    """As `show`, for a result that can also be printed as CSV under these `headings`."""
    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    show(result, as_json, functools.partial(write_csv, headings=headings) if as_csv else render)


def text_of(path: str) -> str:
    """The text of a checkpoint's or a key's file.

    Only enough of a larger file is read for it to be refused as too long.
    """
    try:
        with Path(path).open(encoding="utf-8") as file:
            return file.read(1_000_000)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8 text")
        raise claimledger.InputError(f"{path}: {cause}; check the path") from None


def public_key(given: str) -> str:
    """The public key, given either the key itself or the file that holds it."""
    return given if re.search(r"\+[0-9a-f]{8}\+", given) else text_of(given)


def plain_view() -> claimledger.View:
    """The command's view, but logging no receipts: a hint needs none."""
    view: claimledger.View = click.get_current_context().meta[_PLAIN_VIEW]
    return view


def suggest(subject: str, predicate: str | None) -> None:
    """Print a hint after an empty answer: similar names, the subject's predicates, or --infer."""
    view = plain_view()
    others = sorted({claim.predicate for claim in view.history(subject)})
    if predicate and predicate not in others and view.get(subject, predicate, infer=True).values:
        warn("No claim says so, but a rule derives it: add --infer.")
    elif not others:
        close = [each.name for each in view.entities(subject) if each.name != subject][:3]
        warn("No claim has that subject." + f" Did you mean {' or '.join(close)}?" * bool(close))
    elif predicate is not None and predicate not in others:
        warn(f"The claims about that subject are on: {', '.join(others)}.")


def warn_of_clock(now: claimledger.View) -> None:
    """Warn if the log's last entry is later than the clock."""
    if datetime.fromisoformat(now.known_at) > datetime.fromisoformat(now.valid_at):
        warn(
            f"note: the log has reached {minute(now.known_at)}, but the clock reads "
            f"{minute(now.valid_at)}. Answers go by the clock, and nothing expires meanwhile."
        )


def _all(*decorators: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    return lambda command: functools.reduce(
        lambda inner, add: add(inner), decorators[::-1], command
    )


csv_flag = click.option("--csv", "as_csv", is_flag=True, help="Print the listing as CSV.")
policy_flags = _all(
    click.option(
        "--policy", metavar="POLICY", help="keep, latest, evidence, precedence or confirm."
    ),
    click.option(
        "--precedence",
        metavar="SOURCE",
        multiple=True,
        callback=lambda _context, _option, sources: sources or None,
        help="For that policy: repeat it for each source, first to last.",
    ),
)
# For a write that needs a reason. The command is called with its `Target` first.
reasoned = _all(
    click.option("--reason", required=True, help="Why. It is logged."),
    recorded_at,
    json_flag,
    click.pass_obj,
)


class Selection(NamedTuple):
    """The subject and predicate that a listing is limited to. None stands for all."""

    subject: str | claimledger.Entity | None
    predicate: str | None


def with_selection(command: _Command) -> _Command:
    """Decorate a command: add optional SUBJECT and PREDICATE, and pass them as `selection`."""

    @click.argument("subject", required=False)
    @click.argument("predicate", required=False)
    @click.option("--predicate", "only", metavar="NAME", help="One predicate, for every subject.")
    @subject_id
    @functools.wraps(command)
    def run(subject: str | None, subject_id: str | None, **rest: Any) -> None:
        predicate, only = rest.pop("predicate"), rest.pop("only")
        if subject is None and subject_id is not None:
            raise click.UsageError("--id needs a SUBJECT.")
        if predicate is not None and only is not None:
            raise click.UsageError("Give the predicate once.")
        selection = Selection(subject and entity(subject, subject_id), only or predicate)
        command(selection=selection, **rest)

    return run


def with_view(command: _Command) -> _Command:
    """Decorate a read command: add --known-at and the like, and pass it the `View` they choose."""

    @click.option("--known-at", metavar="TIME", help="As known then. A date means its end.")
    @click.option("--position", type=int, metavar="N", help="As known after the first N entries.")
    @click.option("--valid-at", metavar="TIME", help="What held then. Default: the time known at.")
    @click.option("--receipt", is_flag=True, help="Log a receipt of what this returns.")
    @click.option("--reference", metavar="CASE", help="Log one, under your case or trace id.")
    @click.option("--retention", metavar="CLASS", help="Log one, in this retention class.")
    @json_flag
    @click.pass_obj
    @functools.wraps(command)
    def run(
        target: Target,
        /,
        known_at: str | None,
        position: int | None,
        valid_at: str | None,
        **rest: Any,
    ) -> None:
        if known_at is not None and position is not None:
            raise click.UsageError("Give --known-at or --position, not both.")
        labels = {name: rest.pop(name) for name in ("reference", "retention")}
        is_audited = rest.pop("receipt") or any(it is not None for it in labels.values())
        ledger = target.open(create=False, read_only=not is_audited)
        when = known_at if position is None else position
        view = ledger.as_of(when, valid_at, receipts=is_audited, **labels)
        plain = ledger.as_of(view.position, valid_at) if is_audited else view
        click.get_current_context().meta[_PLAIN_VIEW] = plain
        if when is None and valid_at is None:
            warn_of_clock(view)
        command(view, **rest)

    return run


def span(given: str) -> timedelta | None:
    """A length of time such as 15m or 90d, or None if it is not written so."""
    found = re.fullmatch(r"([0-9]{1,6})([smhdw])", given)
    return found and timedelta(**{_UNITS[found[2]]: int(found[1])})


def pairs(given: Sequence[str], form: str) -> dict[str, str]:
    """Arguments written NAME=VALUE, as a dictionary. `form` is for the error message."""
    pairs = {name: text for name, equals, text in (each.partition("=") for each in given) if equals}
    if len(pairs) < len(given):
        raise click.UsageError(f"Write each {form}, with a name of its own.")
    return pairs
