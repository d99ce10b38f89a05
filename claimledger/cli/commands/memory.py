"""The commands that remember a conversation, and give a model its context."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

import click

from claimledger import Context, InputError, Remembered, View
from claimledger.cli import options
from claimledger.cli.options import Target, entity, example, pairs, show, with_view
from claimledger.cli.output import wording
from claimledger.cli.output.terminal import count, say, warn

_MOST_BYTES = 50_000_000
_SPACE = re.compile(r"\s*")
_user_id = click.option("--user-id", metavar="ID", help="Their identifier, if they have namesakes.")


@click.command(
    epilog=example(
        'remember "I moved to Bristol." --user "Ana Roe" --thread call-17',
        'remember "Noted." --role assistant --thread call-17',
        'remember --file turns.jsonl --user "Ana Roe" --scope user/8f3a',
    )
)
@click.argument("text", required=False)
@click.option("--file", metavar="FILE", help="Messages, as JSON or JSON Lines.")
@click.option(
    "--role",
    type=click.Choice(["user", "assistant", "tool", "system"]),
    help="Whose turn the text is. Default: user.",
)
@click.option("--user", metavar="NAME", help='Who "I" is in the user\'s turns.')
@_user_id
@click.option("--thread", metavar="NAME", help="The conversation. Default: the user's name.")
@click.option("--time", metavar="TIME", help="When it was said. Default: now.")
@click.option("--about", metavar="NAME", help='Who or what "the Company", "we" and "it" are.')
@click.option("--tag", "tags", metavar="NAME=VALUE", multiple=True, help="A label of your own.")
@click.option("--origin", metavar="ORIGIN", help="Default: user, model or tool, by the role.")
@click.option("--trust", type=int, metavar="0-100", help="The trust in these turns.")
@options.retention
@options.recorded_at
@options.json_flag
@click.pass_obj
def remember(
    target: Target, /, text: str | None, file: str | None, as_json: bool, **given: Any
) -> None:
    """Log turns of a conversation, and the claims found in them.

    Give one turn as TEXT, or messages in a --file. Either may be -, for standard input. Messages
    have a role and a content, or another shape of a model's API. With --role, the file is the
    text of one turn. Turns that the thread already has are skipped.
    """
    messages = _messages(text, file, given.pop("role"))
    given["user"] = _user(given["user"], given.pop("user_id"))
    given["tags"] = pairs(given["tags"], "--tag NAME=VALUE") or None
    show(target.write(lambda it: it.remember(messages, **given)), as_json, _remembered)


@click.command(
    context_settings={"default_map": {"receipt": True}},
    epilog=example('context "where is my refund?" --scope user/8f3a --also policies --budget 500'),
)
@click.argument("question", nargs=-1, required=True)
@click.option("--user", metavar="NAME", help="Whose profile. Default: the latest conversation's.")
@_user_id
@click.option("--thread", metavar="NAME", help="Whose turns. Default: the user's latest.")
@click.option("--turns", default=6, show_default=True, help="The most of the latest turns.")
@click.option("--limit", default=10, show_default=True, help="The most items of evidence.")
@click.option("--budget", default=2000, show_default=True, help="The most tokens, estimated.")
@click.option("--min-trust", type=int, metavar="0-100", help="Only sources trusted this much.")
@with_view
def context(view: View, /, question: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Print what a model needs to answer a user, with citations.

    That is the user's profile, the evidence on the question and the latest turns. It always logs
    a receipt, and `replay RECEIPT --prompt` prints the same text again.
    """
    given["user"] = _user(given["user"], given.pop("user_id"))
    show(view.context(" ".join(question), **given), as_json, _prompt)


def _user(name: str | None, identifier: str | None) -> object:
    if name is None and identifier is not None:
        raise click.UsageError("--user-id needs a --user.")
    return None if name is None else entity(name, identifier)


def _messages(text: str | None, file: str | None, role: str | None) -> object:
    if (text is None) == (file is None):
        raise click.UsageError("Give a TEXT or a --file, and not both.")
    if text is not None and text != "-":
        # Path.is_file raises for a text that is too long to be a name.
        if text.lower().endswith((".json", ".jsonl")) and os.path.isfile(text):  # noqa: PTH113
            raise click.UsageError("That is the name of a file; to read it, put --file before it.")
        place, content = "the text", text
    else:
        place = "standard input" if file in (None, "-") else str(file)
        content = _read(file or "-", place)
        if role is None and (file not in (None, "-") or content.lstrip().startswith(("{", "["))):
            return _parsed(content, place)
        content = content.rstrip("\r\n")
    if not content.strip():
        raise InputError(f"{place} is empty; give what is to be remembered")
    return {"role": role or "user", "content": content}


def _read(file: str, place: str) -> str:
    try:
        if file == "-":
            data = sys.stdin.buffer.read(_MOST_BYTES + 1)
        else:
            with Path(file).expanduser().open("rb") as opened:
                data = opened.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{place}: {error.strerror}; check the path") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{place}: it is over {_MOST_BYTES // 10**6} MB; split it, or `ingest` it")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{place}: it is not UTF-8; save it as that") from None


def _parsed(content: str, place: str) -> object:
    """The messages in one JSON value, or in a run of them such as JSON Lines."""
    values, end, decoder = [], 0, json.JSONDecoder()
    remedy = "mend it, or give --role to keep it as the text of one turn"
    try:
        while (space := _SPACE.match(content, end)) and space.end() < len(content):
            value, end = decoder.raw_decode(content, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{place}:{error.lineno}: it is not JSON ({error.msg}); {remedy}"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{place}: its JSON is too deep, or has too long a number") from None
    if values in ([], [[]]):
        raise InputError(f"{place} has no messages; give what is to be remembered")
    [only, *others] = values
    if not others and isinstance(only, dict) and "messages" in only and "role" not in only:
        if beside := sorted(only.keys() - {"messages"}):
            warn(f"note: {place}: left out: {wording.some(beside, 5)}, beside the messages")
        return only["messages"]
    return values if others else only


def _remembered(said: Remembered) -> None:
    known = f", and skipped {said.duplicate} that it had" * bool(said.duplicate)
    say(f"Remembered {count(len(said.sources), 'turn')} in {said.thread}{known}.")
    for claim in said.claims:
        say(f"{wording.statement(claim)} {wording.short(claim.id)}", indent=2)
    say(f"Position {said.position}.")
    for note in said.notes:
        warn(f"note: {note}")


def _prompt(result: Context) -> None:
    click.echo(result.to_prompt())
