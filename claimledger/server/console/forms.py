"""What a form sent."""

import hmac
from dataclasses import dataclass, field
from hashlib import sha256

import msgspec
from starlette.datastructures import UploadFile
from starlette.requests import Request

from claimledger.server.console.credentials import form_token
from claimledger.server.problems import Forbidden

MOST_FILES = 200
_MOST_FIELDS = 40


@dataclass(frozen=True)
class Form:
    """Its `fields`, and the name and content of each of its `files`.

    Every form has the fields "form" (its name), "proof" (the form token), "key" (which is new on
    each page) and "seen" (the position that the page showed).
    """

    fields: dict[str, str] = field(default_factory=dict)
    files: list[tuple[str, bytes]] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        """What was typed in a field, or nothing."""
        return as_typed(self.fields.get(name, ""))

    def check(self, secret: str) -> None:
        """Raise unless it came from a page that was shown to the bearer of this secret."""
        sent = self["proof"].encode(errors="replace")
        if not hmac.compare_digest(sent, form_token(secret).encode()):
            raise Forbidden(
                "this form is from an earlier sign-in, so nothing was done; check it, and send it "
                "again"
            )

    def key(self, *particulars: str) -> str:
        """The same if it is sent twice, but not if someone goes back and changes it."""
        return f"console-{sha256(msgspec.json.encode([self.fields, *particulars])).hexdigest()}"


def as_typed(text: str) -> str:
    """A field's text with its ends trimmed, and one kind of line break, as browsers alter those."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


async def read_form(request: Request) -> Form:
    form = Form()
    async with request.form(max_files=MOST_FILES, max_fields=_MOST_FIELDS) as sent:
        for name, part in sent.multi_items():
            if not isinstance(part, UploadFile):
                form.fields[name] = part.encode(errors="replace").decode()
            elif part.filename:  # a browser sends a nameless one if none was chosen
                form.files.append((part.filename, await part.read()))
    return form
