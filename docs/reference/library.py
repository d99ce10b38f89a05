"""The functions and classes. Types are read from the source, so every Python writes them alike."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import claimledger

_MODULES = (
    "claimledger",
    "claimledger.integrations.langgraph",
    "claimledger.integrations.mcp",
    "claimledger.server",
)
_GROUPS = ("Functions", "Classes", "Results", "Errors")
# Their methods are those of `Ledger` and `View`.
_TWINS = ("AsyncLedger", "AsyncView")
_WIDTH = 96


class Parameter(NamedTuple):
    name: str
    annotation: str
    default: str | None
    is_keyword: bool


def names() -> Iterator[str]:
    for name, thing in _exported():
        yield name
        if not inspect.isclass(thing):
            yield from _pins(name, thing)
            continue
        yield from (f"{name}.{field}" for field in _fields(thing))
        if issubclass(thing, claimledger.Error):
            yield from (f"{name} is {base.__name__}" for base in thing.__bases__)
        for member, function in _members(thing).items():
            own = name if member == "__init__" else f"{name}.{member}"
            yield own
            yield from () if name in _TWINS else _pins(own, function)


def page() -> Iterator[str]:
    yield "# API reference"
    yield (
        "Every public name. Results are frozen, and `to_dict()` gives what `--json` prints. "
        "An argument shown as `= ...` may be left out."
    )
    for group in _GROUPS:
        yield f"## {group}"
        for name, thing in _exported():
            if _group(thing) == group:
                yield f"### {name}"
                yield from _class(name, thing) if inspect.isclass(thing) else _call(name, thing)


def _exported() -> Iterator[tuple[str, Any]]:
    for module in map(import_module, _MODULES):
        start = "" if module is claimledger else f"{module.__name__}."
        yield from ((start + name, getattr(module, name)) for name in sorted(module.__all__))


def _group(thing: Any) -> str:
    if not inspect.isclass(thing):
        return "Functions"
    if issubclass(thing, Exception):
        return "Errors"
    return "Results" if thing.__module__.startswith("claimledger.results") else "Classes"


def _class(name: str, thing: type) -> Iterator[str]:
    if about := ast.get_docstring(_node(thing)):
        yield about
    if issubclass(thing, Exception):
        yield f"Derives from {' and '.join(f'`{base.__name__}`' for base in thing.__bases__)}."
    members = {} if name in _TWINS else _members(thing)
    fields = {field: f"{field}: {kind}" for field, kind in _fields(thing).items()}
    for member, function in members.items():
        if isinstance(inspect.getattr_static(thing, member), property):
            about = inspect.getdoc(function)
            fields[member] = f"{member}: {_returns(function)}" + (f"  # {about}" if about else "")
    if fields:
        yield "\n".join(["```python", *fields.values(), "```"])
    for member, function in members.items():
        if member == "__init__":
            yield from _call(thing.__name__, function)
        elif member not in fields and member != "to_dict":
            yield f"#### {thing.__name__}.{member}"
            yield from _call(member, function)


def _call(name: str, function: Any) -> Iterator[str]:
    parts, is_starred = [], False
    for it in _parameters(function):
        parts += ["*"] * (it.is_keyword and not is_starred)
        is_starred |= it.is_keyword or it.name.startswith("*")
        parts.append(f"{it.name}: {it.annotation}" + (f" = {it.default}" if it.default else ""))
    opening = "async " * inspect.iscoroutinefunction(function) + name.rpartition(".")[2]
    ending = "" if function.__name__ == "__init__" else f" -> {_returns(function)}"
    line = f"{opening}({', '.join(parts)}){ending}"
    if len(line) > _WIDTH:
        line = "\n".join([f"{opening}(", *(f"    {part}," for part in parts), f"){ending}"])
    yield f"```python\n{line}\n```"
    if about := ast.get_docstring(_node(function)):
        yield about


def _pins(name: str, function: Any) -> Iterator[str]:
    """An argument is pinned with its place, if it can be given by place, and with its default."""
    for place, it in enumerate(_parameters(function), 1):
        default = "" if it.default is None else "=" + it.default.replace("None", "...")
        yield f"{name}({'' if it.is_keyword else f'{place}: '}{it.name}{default})"


def _ours(thing: type) -> list[type]:
    return [base for base in thing.__mro__[::-1] if base.__module__.startswith("claimledger")]


def _members(thing: type) -> dict[str, Any]:
    """The methods and properties, and the constructor unless only the library can call it."""
    found = {}
    for base in _ours(thing):
        for name, member in vars(base).items():
            function = getattr(member, "fget", None) or getattr(member, "__func__", member)
            if inspect.isfunction(function) and not name.startswith("_"):
                found[name] = function
    is_made_by_users = thing.__name__ in ("AsyncLedger", "Embedder", "LedgerStore")
    return dict(
        sorted((found | ({"__init__": thing.__init__} if is_made_by_users else {})).items())
    )


def _fields(thing: type) -> dict[str, str]:
    found = {}
    for base in _ours(thing):
        found |= _annotated(_node(base))
        if issubclass(base, Exception) and "__init__" in vars(base):
            kinds = {it.name: it.annotation for it in _parameters(base.__init__)}
            kept = re.findall(r"self\.([a-z]\w*) =", inspect.getsource(base.__init__))
            found |= {name: kinds.get(name, "int | None") for name in kept}
    return found


def _annotated(node: ast.ClassDef) -> dict[str, str]:
    lines = (line for line in node.body if isinstance(line, ast.AnnAssign))
    fields = {ast.unparse(line.target): _text(line.annotation) for line in lines}
    return {name: kind for name, kind in fields.items() if not name.startswith("_")}


def _parameters(function: Any) -> Iterator[Parameter]:
    given = _node(function).args
    placed = [*given.posonlyargs, *given.args]
    running = inspect.signature(function).parameters.values()
    defaults = {it.name: repr(it.default) for it in running if it.default is not it.empty}
    for it in placed:
        if it.arg not in ("self", "cls"):
            yield Parameter(it.arg, _text(it.annotation), defaults.get(it.arg), False)
    if given.vararg:
        yield Parameter(f"*{given.vararg.arg}", _text(given.vararg.annotation), None, False)
    for it in given.kwonlyargs:
        yield Parameter(it.arg, _text(it.annotation), defaults.get(it.arg), True)
    if given.kwarg:
        options = _options(_text(given.kwarg.annotation).removeprefix("Unpack[").rstrip("]"))
        yield from (Parameter(name, kind, "...", True) for name, kind in options.items())


def _options(name: str) -> dict[str, str]:
    """The keys of a `TypedDict` of options."""
    [node] = (
        node
        for package in ("facade", "services", "ledger/verify")
        for path in (Path(claimledger.__file__).parent / package).rglob("*.py")
        for node in _tree(path).body
        if isinstance(node, ast.ClassDef) and node.name == name
    )
    bases = [_options(base) for base in map(_text, node.bases) if base != "TypedDict"]
    return {key: kind for each in (*bases, _annotated(node)) for key, kind in each.items()}


def _returns(function: Any) -> str:
    return _text(_node(function).returns)


def _text(annotation: Any) -> str:
    """Without the names of modules, which mean nothing to a caller."""
    return re.sub(r"\b[a-z_]+\.(?=[A-Z])", "", ast.unparse(annotation))


def _node(thing: Any) -> Any:
    thing = inspect.unwrap(thing)
    node = _tree(Path(import_module(thing.__module__).__file__))
    for name in thing.__qualname__.split("."):
        node = [each for each in node.body if getattr(each, "name", None) == name][-1]
    return node


@cache
def _tree(path: Path) -> ast.Module:
    return ast.parse(path.read_text("utf-8"))
