"""The table of the console's pages, and what every request for one goes through."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import Scope

from claimledger import NotFoundError
from claimledger.server.console import credentials, sign_in
from claimledger.server.console.forms import read_form
from claimledger.server.console.markup import render
from claimledger.server.console.pages import (
    cases,
    claim,
    documents,
    entity,
    item,
    places,
    queue,
    rulings,
    search,
    settlements,
    uploads,
    versions,
)
from claimledger.server.console.visit import Visit, root_of
from claimledger.server.gate import Gate
from claimledger.server.problems import Problem, Unauthenticated, problem_of

# All of them, so that not even "method not allowed" tells a stranger that a page exists.
_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]


class Page(NamedTuple):
    """`show` answers a GET, and `act` a form. If that is refused, the page is shown again.

    Its address may have these `parameters`, beside the place and the times. One that is not
    `in_place` needs no ledger or scope to have been chosen.
    """

    show: Callable[[Visit], Response]
    parameters: str = ""
    act: Callable[[Visit], Response] | None = None
    in_place: bool = True


def _missing(_: Visit) -> Response:
    raise NotFoundError("there is no such page")


_LIST = "tab subject predicate assignee sort"
PAGES = {
    "/": Page(queue.show, f"{_LIST} offset"),
    "/next": Page(queue.go_on, f"id at seen back {_LIST}"),
    "/item": Page(item.show, f"id at seen {_LIST}", settlements.act),
    "/rulings": Page(rulings.show, "subject predicate actor state offset", rulings.revoke),
    "/search": Page(search.show, "q more nearest offset"),
    "/entity": Page(entity.show, "name id", entity.judge),
    "/claim": Page(claim.show, f"id item at since {_LIST}", claim.act),
    "/documents": Page(documents.show_all, "prefix retracted offset", uploads.upload),
    "/document": Page(documents.show, "id start end from"),
    "/compare": Page(versions.show, "old new more"),
    "/cases": Page(cases.show_recent),
    "/undermined": Page(cases.show_undermined, "since offset"),
    "/case": Page(cases.show, "reference offset"),
    "/receipt": Page(cases.show_receipt, "id"),
    "/file": Page(cases.send_file, "reference receipt whole bundle"),
    "/place": Page(places.show, in_place=False),
    "/sign-out": Page(places.show, act=sign_in.sign_out, in_place=False),
}


class _Elsewhere(Route):
    """Any path that is neither a page nor for programs, whose errors are problems."""

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        is_health = scope["path"].removeprefix(scope.get("root_path", "")) == "/health"
        is_programs = is_health or "caller" in scope.get("state", {})
        found = super().matches(scope)
        return found if found[0] is Match.FULL and not is_programs else (Match.NONE, {})


def routes(gate: Gate) -> list[Route]:
    """They go last, since one takes whatever is left."""
    unknown = partial(_answer, gate, "/", Page(_missing, in_place=False))
    return [
        Route(sign_in.PATH, partial(sign_in.sign_in, gate, PAGES), methods=["GET", "POST"]),
        *(
            Route(path, partial(_answer, gate, path, page), methods=_METHODS)
            for path, page in PAGES.items()
        ),
        _Elsewhere("/{elsewhere:path}", unknown, methods=_METHODS),
    ]


async def _answer(gate: Gate, path: str, page: Page, request: Request) -> Response:
    try:
        if (secret := credentials.credential(request)) is None:
            raise Unauthenticated("you are not signed in")
        visit = Visit(gate, request, await gate.identify(secret), path)
        if request.method not in ("GET", "HEAD"):
            if request.method != "POST" or page.act is None:
                allowed = {"Allow": "GET, HEAD" + ", POST" * bool(page.act)}
                raise Problem(405, "method-not-allowed", "this page takes no such form", allowed)
            credentials.check_origin(request)
            visit.form = await read_form(request)
    except Exception as error:
        problem = problem_of(error)
        if problem.status == 401:
            return sign_in.turn_away(request, problem)
        content = {"problem": problem, "root": root_of(request)}
        return render("refused.html", problem.status, problem.headers, **content)
    return await gate.run(partial(_visited, page, visit))


def _visited(page: Page, visit: Visit) -> Response:
    try:
        if visit.request.method == "GET" and (address := visit.unpacked()):
            return visit.redirect(address)
        if page.in_place:
            visit.check_parameters(page.parameters.split())
            if choice := places.enter(visit):
                return choice
        if page.act and visit.request.method == "POST":
            try:
                visit.form.check(visit.caller.secret)
                return page.act(visit)
            except Exception as error:
                visit.refusal = problem_of(error)
        return page.show(visit)
    except Exception as error:
        visit.refusal = visit.refusal or problem_of(error)
        return visit.page("problem.html")
