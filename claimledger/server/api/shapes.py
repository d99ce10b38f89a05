"""The library's types, as JSON has them."""

import dataclasses
import os
import typing
from collections import abc
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec

from claimledger import Entity, Listing

_AS_THEY_ARE = (str, int, float, bool, NoneType, Entity)


def argument_shape(hint: Any) -> Any:
    """What of an argument's type can be sent, or None if nothing but null can.

    A time is sent as its text, and a result as its id, and each argument that takes those takes
    text too. But text that may be a path is never taken: it would name a file on the server.
    """
    if hint is object:
        return Any
    members = _members(hint)
    if any(get_origin(each) is os.PathLike for each in members):
        members = [each for each in members if each is not str]
    shapes = list(dict.fromkeys(filter(None, map(_shape_of_one, members))))
    return reduce(or_, shapes) if set(shapes) - {NoneType} else None


def _members(hint: Any) -> list[Any]:
    return list(get_args(hint)) if get_origin(hint) in (Union, UnionType) else [hint]


def _shape_of_one(hint: Any) -> Any:
    origin = get_origin(hint)
    if hint in _AS_THEY_ARE or origin is Literal:
        return hint
    if origin in (abc.Iterable, abc.Sequence, abc.Mapping):
        inner: Any = argument_shape(get_args(hint)[-1])
        return inner and (dict[str, inner] if origin is abc.Mapping else list[inner])
    return None


@cache
def reply_shape(hint: Any) -> Any:
    """The type of a result's `to_dict`. A listing's has its properties too."""
    owner = get_origin(hint) or hint
    if not (isinstance(owner, type) and issubclass(owner, Listing)):
        return hint
    [row] = get_args(hint) or get_args(owner.__orig_bases__[0])  # type: ignore[attr-defined]
    hints = typing.get_type_hints(owner) | {"items": list[row]}  # type: ignore[valid-type]
    # What a subclass adds with a default, it leaves out when there is none of it.
    added = {it.name for it in dataclasses.fields(owner) if it.default == ()}
    fields: list[Any] = [(name, it, *[()] * (name in added)) for name, it in hints.items()]
    for base in reversed(owner.__mro__):
        for name, member in vars(base).items():
            if isinstance(member, property):
                fields.append((name, typing.get_type_hints(member.fget)["return"]))
    name = f"{row.__name__}Listing" if owner is Listing else owner.__name__
    described = {"__doc__": owner.__doc__}
    return msgspec.defstruct(name, fields, kw_only=True, omit_defaults=True, namespace=described)
