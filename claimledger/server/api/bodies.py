"""Reads a call's arguments from a request: from JSON, or from a form with a file."""

import codecs
import json
from collections import Counter
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any, NamedTuple

import msgspec
from starlette.datastructures import UploadFile
from starlette.requests import Request

from claimledger import Entity, InputError
from claimledger.server.access import upload
from claimledger.server.api.operations import OPERATIONS, Operation
from claimledger.server.problems import Problem

_FORM = "multipart/form-data"
_MOST_FIELDS = 200
_ROWS_OF_CLAIMS = {"claim_many": "rows", "propose_many": "proposals"}


class Body(NamedTuple):
    """The arguments that were sent, and the name and the content of any file that came too."""

    arguments: dict[str, Any]
    file: tuple[str, bytes] | None = None

    def for_call(self, operation: Operation) -> dict[str, Any]:
        """The arguments, with the file in the one that takes it."""
        given = dict(self.arguments)
        if rows := _ROWS_OF_CLAIMS.get(operation.name):
            given[rows] = list(map(_with_entities, given[rows]))
        if self.file is None or operation.upload is None:
            return given
        name, content = self.file
        match operation.upload:
            case "content":
                return {"source": name, "content": content} | given
            case "rows":
                return given | {"rows": content}
            case "packs":
                return given | {"packs": [upload(name, content)]}
        return given | {operation.upload: upload(name, content)}


def _with_entities(row: dict[str, Any]) -> dict[str, Any]:
    """A row whose subject and value are entities, if they can be. The library checks the rest."""
    entities = {}
    for name in ("subject", "value"):
        if isinstance(row.get(name), dict):
            with suppress(msgspec.ValidationError):
                entities[name] = msgspec.convert(row[name], Entity)
    return row | entities


async def read_body(request: Request, operation: Operation) -> Body:
    # Any other type is read as JSON, since `curl -d` calls that a form.
    if request.headers.get("content-type", "").lower().startswith(_FORM):
        if operation.form is None:
            takers = ", ".join(name for name, it in OPERATIONS.items() if it.form)
            raise _unsupported(f"{operation.name} takes JSON; a file goes to one of: {takers}")
        return await _read_form(request, operation.form)
    if operation.json is None:
        raise _unsupported(f"{operation.name} takes a file; send it as {_FORM}")
    sent = (await request.body()).removeprefix(codecs.BOM_UTF8).strip() or b"{}"
    try:
        data = _JSON.decode(sent)
        json.loads(sent, object_pairs_hook=_check_unique)  # msgspec would just take the last
    except (ValueError, RecursionError) as error:
        raise Problem(400, "malformed", f"the body is not JSON in UTF-8: {error}") from None
    return Body(_checked(data, operation.json))


def _check_unique(pairs: list[tuple[str, object]]) -> None:
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise Problem(400, "malformed", f"the body has {name[:60]!r} twice; give it once")


def _exact(text: str) -> float:
    """A JSON number as a float, unless that would quietly change an amount."""
    with suppress(InvalidOperation):
        if Decimal(repr(number := float(text))) == Decimal(text):
            return number
    raise Problem(422, "invalid-input", f"the number {text[:60]} has too many digits; quote it")


_JSON = msgspec.json.Decoder(float_hook=_exact)


def _checked(data: object, shape: type[msgspec.Struct]) -> dict[str, Any]:
    known = shape.__struct_fields__
    for name in data if isinstance(data, dict) else ():
        if name not in known:
            raise InputError(f"there is no argument {name[:60]!r}; use any of: {', '.join(known)}")
    try:
        given = msgspec.structs.asdict(msgspec.convert(data, shape))
    except msgspec.ValidationError as error:
        raise InputError(f"the arguments are not as /openapi.json has them: {error}") from None
    return {name: it for name, it in given.items() if it is not msgspec.UNSET}


async def _read_form(request: Request, shape: type[msgspec.Struct]) -> Body:
    hints = {field.name: field.type for field in msgspec.structs.fields(shape)}
    async with request.form(max_files=1, max_fields=_MOST_FIELDS) as form:
        files = [it for _, it in form.multi_items() if isinstance(it, UploadFile)]
        if not files:
            raise InputError("the form has no file; send one, with its name, as the part `file`")
        texts = {name: [it for it in form.getlist(name) if isinstance(it, str)] for name in form}
        data = {name: _field(it, hints.get(name, Any)) for name, it in texts.items() if it}
        return Body(_checked(data, shape), (files[0].filename or "", await files[0].read()))


def _field(texts: list[str], hint: Any) -> object:
    """A form's field, as the first of these that its argument takes: JSON, text, or a list."""
    readings: list[object] = [texts]
    if len(texts) == 1:
        readings.insert(0, texts[0])
        with suppress(msgspec.DecodeError, RecursionError, Problem):
            if not isinstance(parsed := _JSON.decode(texts[0]), str | None):
                readings.insert(0, parsed)
    for reading in readings:
        with suppress(msgspec.ValidationError):
            msgspec.convert(reading, hint)
            return reading
    return readings[0]


def _unsupported(detail: str) -> Problem:
    return Problem(415, "unsupported-media-type", detail)
