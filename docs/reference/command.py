"""The commands and their flags, and the tools that `mcp` serves."""

import asyncio
import inspect
from collections.abc import Iterator

import click

import claimledger
from claimledger.cli import SECTIONS, main
from claimledger.integrations.mcp import create_server


def names() -> Iterator[str]:
    for path, command in _below("claimledger", main):
        yield path
        arguments = [it for it in command.params if isinstance(it, click.Argument)]
        yield from (f"{path} argument {n}: {it.name}" for n, it in enumerate(arguments, 1))
        for option in _options(command):
            yield from (f"{path} {flag}" for flag in (*option.opts, *option.secondary_opts))
    with claimledger.open(":memory:") as ledger:
        for tool in asyncio.run(create_server(ledger).list_tools()):
            yield from (f"mcp tool {tool.name}({it})" for it in tool.input_schema["properties"])


def page() -> Iterator[str]:
    yield "# Command reference"
    yield "Results go to stdout, and progress and errors to stderr."
    yield from _described("claimledger", main)
    links = {
        title: ", ".join(f"[{it.name}](#claimledger-{it.name})" for it in commands)
        for title, commands in SECTIONS.items()
    }
    yield _table(["To", "Commands"], list(links.items()))
    for title, commands in SECTIONS.items():
        yield f"## {title}"
        for top in commands:
            for path, command in _below(f"claimledger {top.name}", top):
                yield f"### {path}"
                yield from _described(path, command)


def _below(path: str, command: click.Command) -> Iterator[tuple[str, click.Command]]:
    yield path, command
    for name, inner in getattr(command, "commands", {}).items():
        yield from _below(f"{path} {name}", inner)


def _options(command: click.Command) -> list[click.Option]:
    return [it for it in command.params if isinstance(it, click.Option)]


def _described(path: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command, info_name=path)
    yield f"`{' '.join([path, *command.collect_usage_pieces(context)])}`"
    yield inspect.cleandoc(command.help or "").replace("\b\n", "")
    records = [record for it in _options(command) if (record := it.get_help_record(context))]
    if records:
        yield _table(["Flag", "Meaning"], [(f"`{flag}`", meaning) for flag, meaning in records])
    if command.epilog and command.epilog.startswith("\b"):
        lines = (line.strip() for line in command.epilog.splitlines()[2:])
        yield "\n".join(["```sh", *lines, "```"])
    elif command.epilog:
        yield command.epilog


def _table(heading: list[str], rows: list[tuple[str, str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n".join(
        "| " + " | ".join(it.replace("|", r"\|") for it in row) + " |" for row in lines
    )
