"""What every request passes first: the limits, the bearer's credential, and errors as problems."""

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from claimledger.server.gate import Gate
from claimledger.server.problems import Problem, Unauthenticated, Unavailable, problem_of
from claimledger.server.settings import PATIENCE_SECONDS, UNDER_WAY

# Each of these, and all that is below it, needs a bearer. The console has its own way to sign in.
_FOR_PROGRAMS = ("v1", "mcp", "openapi.json")
_SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """ASGI middleware. For a program's route, it puts the `Caller` in `request.state.caller`."""

    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self._app, self._gate = app, gate
        self._under_way = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        has_replied = False

        async def reply(message: Message) -> None:
            nonlocal has_replied
            if message["type"] == "http.response.start":
                has_replied = True
                headers = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        self._under_way += 1
        try:
            await self._admit(scope)
            await self._app(scope, _bounded(scope, receive, self._gate.settings.max_body), reply)
        except ClientDisconnect:
            pass
        except Exception as error:
            problem = problem_of(error)
            if not has_replied:
                await problem.response()(scope, receive, reply)
        finally:
            self._under_way -= 1

    async def _admit(self, scope: Scope) -> None:
        first = scope["path"].removeprefix(scope.get("root_path", "")).lstrip("/").partition("/")[0]
        if self._under_way > UNDER_WAY and first != "health":
            raise Unavailable(f"the server has {UNDER_WAY} requests under way; try again")
        if first in _FOR_PROGRAMS:
            if (secret := bearer(Headers(scope=scope))) is None:
                raise Unauthenticated("send a token, in the header `Authorization: Bearer TOKEN`")
            scope.setdefault("state", {})["caller"] = await self._gate.identify(secret)


def bearer(headers: Headers) -> str | None:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    return secret.strip() or None if scheme.lower() == "bearer" else None


def _bounded(scope: Scope, receive: Receive, most: int) -> Receive:
    """`receive`, refusing a body that is too large or that stalls.

    Starlette's own limit answers in plain text, and not with a problem.
    """
    declared = Headers(scope=scope).get("content-length", "")
    size, is_over = 0, False

    async def limited() -> Message:
        nonlocal size, is_over
        if is_over:  # all that can still come is word that the client has gone
            return await receive()
        if not (declared.isdecimal() and int(declared) > most):
            with anyio.move_on_after(PATIENCE_SECONDS) as waiting:
                message = await receive()
            if waiting.cancelled_caught:
                raise Problem(408, "timeout", f"the body stalled for {PATIENCE_SECONDS} s")
            size += len(message.get("body", b""))
            is_over = not message.get("more_body")
            if size <= most:
                return message
        raise Problem(413, "too-large", f"a body may have {most:,} bytes; send less at once")

    return limited
