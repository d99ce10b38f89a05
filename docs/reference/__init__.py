"""The generated references, and the list of public names, read from the code itself."""

from pathlib import Path

from docs.reference import command, library, routes, twins

_ROOT = Path(__file__).parents[2]
# The first release's list is never rewritten.
RELEASED = _ROOT / "tests" / "public_names.txt"
ADDED = _ROOT / "tests" / "public_names_added.txt"
_NOTICE = "<!-- Generated from the code by `python -m docs.reference`. Do not edit. -->"


def pages() -> dict[Path, str]:
    parts = {"cli.md": command.page(), "api.md": library.page()}
    texts = {f"docs/{name}": "\n\n".join([_NOTICE, *it]) + "\n" for name, it in parts.items()}
    texts["claimledger/facade/twins.pyi"] = twins.stub()
    return {_ROOT / name: text for name, text in texts.items()}


def public_names() -> set[str]:
    return {*command.names(), *library.names(), *routes.names()}


def pinned(*files: Path) -> set[str]:
    return {
        name for it in files or (RELEASED, ADDED) for name in it.read_text("utf-8").splitlines()
    }
