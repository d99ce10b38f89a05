"""Signing in and out."""

from collections.abc import Collection
from urllib.parse import quote, urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from claimledger.server.console import credentials
from claimledger.server.console.forms import read_form
from claimledger.server.console.markup import render
from claimledger.server.console.visit import Visit, root_of
from claimledger.server.gate import Gate
from claimledger.server.problems import Problem, Unauthenticated, problem_of

PATH = "/sign-in"
# Enough for any credential. Nobody who is not signed in gets to send more.
_LARGEST_FORM = 20_000


def turn_away(request: Request, problem: Problem) -> Response:
    """The reply to someone who is not signed in. It is the same whatever they asked for."""
    asked = request.scope["path"].removeprefix(root_of(request))
    query = request.scope["query_string"].decode("latin-1")
    wanted = quote(asked, errors="replace") + f"?{query}" * bool(query)
    if request.method not in ("GET", "HEAD") or "authorization" in request.headers:
        return _page(request, wanted, problem)
    return RedirectResponse(_address(request, wanted), 303)


async def sign_in(gate: Gate, pages: Collection[str], request: Request) -> Response:
    """The form, or what comes of it. It leads on only to one of the console's own `pages`."""
    wanted = request.query_params.get("next", "/")
    if wanted.partition("?")[0] not in pages:
        wanted = "/"
    onward = RedirectResponse(root_of(request) + wanted, 303)
    try:
        if request.method == "POST":
            secret = await _pasted(request)
            await gate.identify(secret)
            credentials.set_cookie(request, onward, credentials.COOKIE, secret)
        elif kept := credentials.credential(request):
            await gate.identify(kept)
        else:
            return _page(request, wanted, None)
    except Exception as error:
        return _page(request, wanted, problem_of(error))
    return onward


def sign_out(visit: Visit) -> Response:
    response = RedirectResponse(root_of(visit.request) + PATH, 303)
    credentials.set_cookie(visit.request, response, credentials.COOKIE, "", 0)
    return response


async def _pasted(request: Request) -> str:
    credentials.check_origin(request)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > _LARGEST_FORM:
        raise Problem(413, "too-large", "that is far too long for a token; paste just the token")
    # A token that is copied from a terminal or a mail may have been wrapped.
    secret = "".join((await read_form(request))["token"].removeprefix("Bearer ").split())
    if not secret:
        raise Unauthenticated("paste your token to sign in")
    if len(secret) > credentials.LONGEST:
        raise Unauthenticated(
            f"that has {len(secret):,} characters, and a browser keeps {credentials.LONGEST:,}; "
            "use a shorter one, or have a proxy send it as a header"
        )
    return secret


def _address(request: Request, wanted: str) -> str:
    return root_of(request) + PATH + f"?{urlencode({'next': wanted})}" * (wanted != "/")


def _page(request: Request, wanted: str, problem: Problem | None) -> Response:
    return render(
        "sign-in.html",
        problem.status if problem else 200,
        problem.headers if problem else None,
        problem=problem,
        is_form_lost=request.method == "POST" and not request.scope["path"].endswith(PATH),
        action=_address(request, wanted),
        # A link from another site comes without the cookie, and one from this page comes with it.
        may_be_signed_in=request.headers.get("sec-fetch-site") == "cross-site" and not problem,
    )
