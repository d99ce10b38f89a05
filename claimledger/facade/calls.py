"""The table of calls: each public method of `View` and `Ledger`, with its typed arguments.

The async twins, the MCP tools and the routes are made from it. Nothing is listed here by hand: a
call is declared by its method, and a read also by its row in `services.reads`.
"""

import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from claimledger.facade.ledger import Ledger
from claimledger.facade.observation import calls_of
from claimledger.facade.view import View
from claimledger.services.reads import READS, Read

# The default of an option, which can be left out but has no value that stands for that.
UNSET = ...


@dataclass(frozen=True)
class Call:
    """A public method. `read` is its row in the table of reads, if it is one."""

    name: str
    method: Callable[..., Any]
    read: Read[..., Any] | None

    @cached_property
    def arguments(self) -> dict[str, inspect.Parameter]:
        """Its parameters by name, with their types resolved and its `**options` spelt out."""
        hints = typing.get_type_hints(self.method)
        _, *parameters = inspect.signature(self.method).parameters.values()
        found = {}
        for parameter in parameters:
            hint = hints[parameter.name]
            if parameter.kind is not parameter.VAR_KEYWORD:
                found[parameter.name] = parameter.replace(annotation=hint)
                continue
            [options] = typing.get_args(hint)
            for name, kind in typing.get_type_hints(options).items():
                how = parameter.KEYWORD_ONLY
                found[name] = inspect.Parameter(name, how, default=UNSET, annotation=kind)
        return found


def _calls_of(owner: type) -> Mapping[str, Call]:
    return {name: Call(name, method, READS.get(name)) for name, method in calls_of(owner).items()}


VIEW_CALLS = _calls_of(View)
LEDGER_CALLS = _calls_of(Ledger)
