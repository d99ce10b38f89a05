"""Where a browser keeps its credential, and what stops another site from using it.

The cookie is the token or JWT itself. So any process can check it, and revoking it is enough.
"""

import hmac

from starlette.requests import Request
from starlette.responses import Response

from claimledger.server.guard import bearer
from claimledger.server.problems import Forbidden

COOKIE = "claimledger"
# A browser drops a cookie of over 4,096 bytes, name and all, without a word.
LONGEST = 4000
# With this, only our own host can have set a cookie, and only over https.
_LOCKED = "__Host-"


def credential(request: Request) -> str | None:
    """The secret that a proxy has added as a header, or else the one in the cookie."""
    return bearer(request.headers) or read_cookie(request, COOKIE)


def read_cookie(request: Request, name: str) -> str | None:
    plain = None if _is_secure(request) else request.cookies.get(name)
    return request.cookies.get(_LOCKED + name) or plain


def set_cookie(
    request: Request, response: Response, name: str, value: str, seconds: int | None = None
) -> None:
    """With no `seconds` it lasts until the browser closes, and with 0 it is removed."""
    is_secure = _is_secure(request) or _LOCKED + name in request.cookies
    response.set_cookie(
        _LOCKED * is_secure + name,
        value,
        seconds,
        secure=is_secure,
        httponly=True,
        samesite="strict",
    )


def form_token(secret: str) -> str:
    """What each form carries. Only someone who has the credential can make it."""
    return hmac.new(secret.encode(), b"claimledger console form", "sha256").hexdigest()


def check_origin(request: Request) -> None:
    """Raise if the browser says that a request came from another site.

    A browser gives at least one of these headers with a form. A program that gives neither has
    nobody's cookie but its own.
    """
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    if site is not None:
        is_ours = site in ("same-origin", "none")
    else:
        is_ours = origin is None or origin.partition("://")[2] == request.headers.get("host")
    if not is_ours:
        raise Forbidden("this form was sent from another site, so nothing was done")


def _is_secure(request: Request) -> bool:
    # Behind a proxy that ends TLS, it may be only a form's origin that tells.
    return request.scope["scheme"] == "https" or request.headers.get("origin", "")[:6] == "https:"
