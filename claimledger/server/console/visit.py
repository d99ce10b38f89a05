"""One request by someone who is signed in.

Its ledger, scope and times are in its address, and every link carries them on. So two tabs cannot
confuse each other, and a link shows a colleague the same thing.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from claimledger import AlreadyDoneError, InputError, Write
from claimledger.server.access import Access
from claimledger.server.callers import Caller
from claimledger.server.console import credentials
from claimledger.server.console.advice import reworded
from claimledger.server.console.forms import Form
from claimledger.server.console.markup import render
from claimledger.server.gate import Gate
from claimledger.server.problems import Problem

_CARRIED = ("ledger", "scope", "also", "known_at", "valid_at")
# The hidden field for the parameters that a browser would alter, which it holds percent-encoded.
_PACKED = "packed"
# The cookie that tells the next page what a form did.
_NEWS = "claimledger-news"
_NEWS_SECONDS, _NEWS_BYTES = 30, 1000


class Done(NamedTuple):
    """What a form did, in words, and the id of anything that it made."""

    news: str
    made: str = ""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def with_notes(news: str, write: Write) -> str:
    """Some news, with what the library noted of the write."""
    return " ".join([news, *(f"Note: {reworded(note.text)}." for note in write.notes)])


def root_of(request: Request) -> str:
    """The path under which the application is mounted."""
    return str(request.scope.get("root_path", "")).rstrip("/")


@dataclass
class Visit:
    """`path` is the page's. If the `form` that came with it was refused, `refusal` says why."""

    gate: Gate
    request: Request
    caller: Caller
    path: str
    form: Form = field(default_factory=Form)
    refusal: Problem | None = None

    @cached_property
    def access(self) -> Access:
        also = [it for it in self.request.query_params.getlist("also") if it]
        place = self["ledger"] or None, self["scope"] or None, also or None
        return replace(self.gate.access(self.caller, *place), is_review=True)

    @property
    def has_access(self) -> bool:
        """Whether the ledger and scope that it asks for have been found to be the caller's."""
        return "access" in vars(self)

    @property
    def also(self) -> list[str]:
        """The scopes that it reads beside its own, whether the address or the token gives them."""
        asked = [it for it in self.request.query_params.getlist("also") if it]
        place = self.access.caller.restriction(self["scope"] or None, asked or None)
        return [it for it in dict.fromkeys(place.also) if it != place.scope] if place else []

    def owns(self, scope: str | None) -> bool:
        """Whether it can add to or withdraw what is in a scope, or what is shared."""
        return self.access.ledger.scope in (None, scope)

    def __getitem__(self, name: str) -> str:
        """A parameter of the address, or nothing."""
        return self.request.query_params.get(name, "")

    def check_parameters(self, own: Sequence[str]) -> None:
        """Raise rather than ignore one: a misspelt scope would share what was to be kept in it."""
        asked, known = self.request.query_params, [*own, *_CARRIED]
        for name in asked:
            if name not in known:
                raise InputError(
                    f"the address has {name[:40]!r}, which this page does not take; use any of: "
                    f"{', '.join(known)}"
                )
            if name != "also" and asked.getlist(name)[1:]:
                raise InputError(f"the address has {name} more than once; give it once")
        for name in sorted(self.form.fields.keys() & _CARRIED):
            raise InputError(f"the form has the field {name}; give that in the address")

    def number(self, name: str) -> int:
        """A whole number in the form, or else in the address, or else 0."""
        given = self.form[name] or self[name].strip() or "0"
        if not (given.isascii() and given.isdecimal() and len(given) < 16):
            raise InputError(f"{name} is {given[:40]!r}; give a whole number")
        return int(given)

    def given(self, *names: str) -> dict[str, str]:
        """Those of these parameters that are filled in."""
        return {name: self[name].strip() for name in names if self[name].strip()}

    @property
    def times(self) -> dict[str, Any]:
        """The `known_at` and `valid_at` that were asked for. "#41" is a position."""
        times: dict[str, Any] = self.given("known_at", "valid_at")
        known = times.get("known_at", "")
        if known[:1] == "#" and known[1:].isdecimal() and len(known) < 16:
            times["known_at"] = int(known[1:])
        return times

    def call(self, name: str, /, **arguments: Any) -> Any:
        return self.access.call(name, **arguments)

    def read(self, name: str, /, **arguments: Any) -> Any:
        """Make a read at the visit's times."""
        return self.call(name, **self.times | arguments)

    def can(self, call: str) -> bool:
        """Whether to offer a write. None is offered beside what was known at another time."""
        return self.caller.may(call) and "known_at" not in self.times

    def once(self, call: str, write: Callable[[], Done]) -> Done:
        """Act on the form, unless it has been sent before. If `write` raises, nothing is logged."""
        self.check_can(call)
        try:
            key = self.form.key(self.here())
            return Done(**self.access.ledger.once(key, write))
        except AlreadyDoneError:
            return Done("This had been done already.")

    def check_can(self, call: str) -> None:
        self.caller.check(call)
        if not self.can(call):
            raise InputError("the past cannot be changed; clear “Known at”, and try again")

    def url(self, path: str, /, **parameters: object) -> str:
        """The address of a page, in this place and at these times. None leaves a parameter out."""
        query = urlencode(self.carried(**parameters), errors="replace")
        return root_of(self.request) + path + f"?{query}" * bool(query)

    def here(self, /, **changes: object) -> str:
        return self.url(self.path, **self.own | changes)

    @property
    def own(self) -> dict[str, object]:
        """The parameters that are this page's alone."""
        return {name: it for name, it in self.request.query_params.items() if name not in _CARRIED}

    def carried(self, /, **parameters: object) -> list[tuple[str, str]]:
        """These parameters, after those that every link carries on."""
        asked = self.request.query_params.multi_items()
        kept = [(name, it) for name, it in asked if name in _CARRIED and name not in parameters]
        pairs = [*kept, *parameters.items()]
        return [(name, str(it)) for name, it in pairs if it is not None and it != ""]

    def hidden(self, /, **parameters: object) -> list[tuple[str, str]]:
        """As `carried`, for the hidden fields of a form that leads to an address."""
        pairs = self.carried(**parameters)
        packed = urlencode([it for it in pairs if not it[1].isprintable()], errors="replace")
        return [it for it in pairs if it[1].isprintable()] + [(_PACKED, packed)] * bool(packed)

    def unpacked(self) -> str | None:
        """The address that this one stands for, if `hidden` packed any of its parameters."""
        if not self[_PACKED]:
            return None
        plain = [it for it in self.request.query_params.multi_items() if it[0] != _PACKED]
        return f"{root_of(self.request)}{self.path}?{urlencode(plain + parse_qsl(self[_PACKED]))}"

    def typed(self, form: str, name: str, default: object = "") -> object:
        """What a field is to hold: what was typed in it, if its form was just refused."""
        return self.form[name] if self.form["form"] == form else default or ""

    def page(self, template: str, status: int = 200, /, **content: Any) -> Response:
        news = credentials.read_cookie(self.request, _NEWS)
        response = render(
            template,
            self.refusal.status if self.refusal else status,
            self.refusal.headers if self.refusal else None,
            visit=self,
            news=unquote(news or ""),
            proof=credentials.form_token(self.caller.secret),
            key=secrets.token_hex(16),
            **content,
        )
        if news:
            credentials.set_cookie(self.request, response, _NEWS, "", 0)
        return response

    def redirect(self, address: str, news: str = "") -> Response:
        response = RedirectResponse(address, 303)
        if news:
            cut = news.encode(errors="replace")[:_NEWS_BYTES].decode(errors="ignore")
            told = quote(cut + "…" * (cut != news), safe="")
            credentials.set_cookie(self.request, response, _NEWS, told, _NEWS_SECONDS)
        return response
