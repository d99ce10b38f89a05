"""Imports that wait until they are used, so that a small command does not load the whole library.

In a package that sets `__getattr__ = lazy.submodules(__name__)`, `from package import module` costs
nothing until one of the module's names is read. `from package.module import name` is as ever.
A module that every command needs makes its regular expressions with `pattern`.
"""

import gc
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, cast


@contextmanager
def loading() -> Iterator[None]:
    """A block that makes many lasting objects and no garbage, in which none is looked for."""
    if not gc.isenabled():  # by the caller's choice, or by another such block, which will undo it
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        # These move all to the oldest generation at no cost, but would undo a caller's own freeze.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        gc.enable()


class _Deferred:
    """Unlike `importlib.util.LazyLoader`, it leaves the loading, and its locks, to `import`."""

    def __init__(self, name: str) -> None:
        object.__setattr__(self, "name", name)

    def __getattribute__(self, name: str) -> Any:
        return getattr(_loaded(self), name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(_loaded(self), name, value)

    def __delattr__(self, name: str) -> None:
        delattr(_loaded(self), name)


def _loaded(module: _Deferred) -> ModuleType:
    own = object.__getattribute__(module, "__dict__")
    if "module" in own:
        return cast(ModuleType, own["module"])
    with loading():
        loaded = import_module(own["name"])
    own["module"] = loaded  # every name that is read comes here, and importing again is slow
    return loaded


class _DeferredPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._given = source, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(re.compile(*self._given), name)
        return found


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, but on first use. Call its methods: the functions of `re` refuse it."""
    return cast(re.Pattern[str], _DeferredPattern(source, flags))


def submodules(package: str) -> Callable[[str], Any]:
    @cache  # `from package import module` asks twice, and looking for a file is slow
    def find(name: str) -> Any:
        full = f"{package}.{name}"
        if full in sys.modules or (not name.startswith("_") and find_spec(full)):
            return _Deferred(full)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find


def names(package: str, public: Collection[str], homes: Sequence[str]) -> Callable[[str], Any]:
    """For a package's `public` names. Each comes from the first of `homes` that defines it."""

    def find(name: str) -> Any:
        for home in homes if name in public else ():
            with loading():
                found = vars(import_module(f"{package}.{home}"))
            if name in found:
                setattr(sys.modules[package], name, found[name])
                return found[name]
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
