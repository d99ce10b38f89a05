"""Each call of the table, as it is served: the arguments that it takes, and what it replies."""

import inspect
import typing
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta

from claimledger import Digest, Ledger, Requisition
from claimledger.facade.calls import VIEW_CALLS, Call
from claimledger.server.access import DOWNLOADS, VIEWPOINT, call_named, defaults_of
from claimledger.server.api.shapes import argument_shape, reply_shape
from claimledger.server.roles import SERVED
from claimledger.server.settings import PAGE

# The argument that an uploaded file goes in.
_UPLOADS = {
    "adopt_rules": "packs",
    "decide_many": "rows",
    "extract": "content",
    "import_table": "path",
    "ingest_bytes": "content",
}
# What signs, and whom it asks to vouch, is the operator's to say: a caller gives no address.
_SIGNING = "key public_key timestamp witnesses authority witness_keys quorum timeout"
_WITHHELD = {"bundle": _SIGNING, "checkpoint": _SIGNING, "report": _SIGNING, "decide": "judge_id"}
# These give text that knows its whole result, and that is what is sent.
_BEHIND_TEXT = {"require": Requisition, "digest": Digest}
_MEANINGS = {
    "known_at": "As known then. Text is a time, and a number is a position in the log.",
    "valid_at": "What held then. By default, the time known at.",
    "reference": "Your case or trace id, for the receipt.",
    "retention": "The receipt's retention class.",
}
_RESTRICTION = {
    "scope": (str | None, "The scope to act in. A token that has just one needs none."),
    "also": (list[str] | None, "Other scopes to read. By default, those that the token names."),
}


class Argument(NamedTuple):
    shape: Any
    is_required: bool
    description: str | None = None


@dataclass(frozen=True)
class Operation:
    """A served call. `upload` is the argument that takes a file, if one does."""

    call: Call
    upload: str | None

    @property
    def name(self) -> str:
        return self.call.name

    @property
    def has_own_scope(self) -> bool:
        """Whether its `scope` is what to work on, as to `erase`, and so no restriction."""
        return "scope" in self.call.arguments

    @cached_property
    def json(self) -> type[msgspec.Struct] | None:
        """The arguments of a JSON body, or None if it can only come as an upload."""
        arguments = dict(self._arguments)
        if self.name == "ingest_bytes":
            arguments["content"] = Argument(bytes, True, "The file, in base64.")
        if self.upload and self.upload not in arguments:
            return None
        return _struct(f"{self._title}Arguments", arguments)

    @cached_property
    def form(self) -> type[msgspec.Struct] | None:
        """The fields that go beside an uploaded file, or None if it takes no upload."""
        if not self.upload:
            return None
        arguments = {name: it for name, it in self._arguments.items() if name != self.upload}
        if "source" in arguments:
            arguments["source"] = Argument(str, False, "By default, the name of the file.")
        return _struct(f"{self._title}Form", arguments)

    @cached_property
    def reply(self) -> Any:
        """The type of its reply, or None if that is a file.

        What the library gives as a bare value is sent under the call's name.
        """
        if self.name in DOWNLOADS:
            return None
        hint = _BEHIND_TEXT.get(self.name) or typing.get_type_hints(self.call.method)["return"]
        if hasattr(hint, "to_dict"):
            return reply_shape(hint)
        return msgspec.defstruct(f"{self._title}Reply", [(self.name, hint)])

    @property
    def has_prompt(self) -> bool:
        """Whether its result has a text for a model, which another language could not lay out."""
        return hasattr(self.reply, "to_prompt")

    @property
    def _title(self) -> str:
        return self.name.title().replace("_", "")

    @cached_property
    def _arguments(self) -> dict[str, Argument]:
        withheld = _WITHHELD.get(self.name, "").split()
        found = {
            name: argument
            for name, parameter in self.call.arguments.items()
            if name not in withheld and (argument := self._argument(parameter))
        }
        if self.name in VIEW_CALLS:
            hints = typing.get_type_hints(Ledger.as_of)
            viewpoint = ((it, argument_shape(hints[it]), _MEANINGS[it]) for it in VIEWPOINT)
            found = {it: Argument(shape, False, said) for it, shape, said in viewpoint} | found
        if self.has_prompt:
            found["prompt"] = Argument(bool, False, "Add its `prompt`: cited text for a model.")
        if not self.has_own_scope:
            found |= {name: Argument(it, False, said) for name, (it, said) in _RESTRICTION.items()}
        return found

    def _argument(self, parameter: inspect.Parameter) -> Argument | None:
        shape = argument_shape(parameter.annotation)
        if shape is None:
            return None
        if parameter.kind is parameter.VAR_POSITIONAL:
            return Argument(list[shape], False)  # type: ignore[valid-type]
        default = defaults_of(self.name).get(parameter.name, parameter.default)
        if parameter.name == "limit":
            shape = Annotated[int, Meta(le=PAGE)]
        is_told = isinstance(default, str | int)
        said = f"By default, {msgspec.json.encode(default).decode()}." if is_told else None
        return Argument(shape, default is parameter.empty, said)


def _struct(name: str, arguments: dict[str, Argument]) -> type[msgspec.Struct]:
    """A body's type. What is left out is not passed on, so the library's defaults are the only."""
    fields: list[Any] = []
    for field, (shape, is_required, description) in arguments.items():
        described = Annotated[shape, Meta(description=description)] if description else shape
        fields.append((field, described) if is_required else (field, described, msgspec.UNSET))
    return msgspec.defstruct(name, fields, kw_only=True, forbid_unknown_fields=True)


OPERATIONS = {name: Operation(call_named(name), _UPLOADS.get(name)) for name in sorted(SERVED)}
