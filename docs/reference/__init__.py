"""The generated references, and the list of public names, read from the code itself."""

from pathlib import Path

from docs.reference import command, library

_ROOT = Path(__file__).parents[2]
PINS = _ROOT / "tests" / "public_names.txt"
_NOTICE = "<!-- Generated from the code by `python -m docs.reference`. Do not edit. -->"


def pages() -> dict[Path, str]:
    parts = {"cli.md": command.page(), "api.md": library.page()}
    return {_ROOT / "docs" / name: "\n\n".join([_NOTICE, *it]) + "\n" for name, it in parts.items()}


def public_names() -> set[str]:
    return {*command.names(), *library.names()}


def pinned() -> set[str]:
    return set(PINS.read_text("utf-8").splitlines())
