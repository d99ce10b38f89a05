"""The ASGI application, put together."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

import claimledger
from claimledger.server import api, console, mcp
from claimledger.server.checkpoints import CheckpointFolder
from claimledger.server.gate import Gate
from claimledger.server.guard import Guard
from claimledger.server.problems import problem_of
from claimledger.server.settings import DEFAULT_BODY, DEFAULT_RATE, IdentityProvider, Settings
from claimledger.server.telemetry import Telemetry

_WARMING = "On 3 March 2025 I moved to Bristol, and Dana Royle became the CEO of Kelpworks Ltd."


def create_app(
    database: str | os.PathLike[str],
    ledger: str = "default",
    *,
    provider: IdentityProvider | None = None,
    key: str | os.PathLike[str] | Callable[[bytes], bytes] | None = None,
    public_key: str | None = None,
    checkpoints: str | os.PathLike[str] | None = None,
    max_body: int = DEFAULT_BODY,
    rate: str = DEFAULT_RATE,
) -> Starlette:
    """The application that `claimledger serve` runs, for any ASGI server that has a lifespan.

    It serves every ledger of the database to those whose tokens are for it. `ledger` is created if
    it is missing, and is that of a JWT which names none. `key` signs bundles and checkpoints, as
    in `Ledger.checkpoint`, but never a log that contradicts the last in the folder `checkpoints`.
    `max_body` is in bytes, and `rate` is for each caller.
    """
    kept = None if checkpoints is None else CheckpointFolder(Path(checkpoints))
    gate = Gate(Settings(database, ledger, provider, key, public_key, kept, max_body, rate))
    if key is not None:  # a bad key is the operator's to hear of, and not an auditor's
        with claimledger.open(":memory:") as trial:
            trial.define("trial")
            trial.checkpoint(key, public_key=public_key)

    tools = mcp.Endpoint(gate)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        with closing(gate):
            await gate.run(lambda: _warm(gate))
            async with tools.running():
                yield

    async def health(_: Request) -> Response:
        await gate.check_database()
        return JSONResponse({"status": "ok"})

    app = Starlette(
        routes=[
            Route("/health", health),
            Route("/mcp", tools, methods=["POST"]),
            *api.routes(gate),
            *console.routes(gate),
        ],
        middleware=[Middleware(Telemetry), Middleware(Guard, gate)],
        exception_handlers={HTTPException: lambda _, error: problem_of(error).response()},
        lifespan=lifespan,
    )
    app.router.redirect_slashes = False
    return app


def _warm(gate: Gate) -> None:
    """Open the database, and load all that a first turn or document would have to wait for."""
    gate.ledger(gate.settings.ledger, create=True)
    with claimledger.open(":memory:") as trial:
        trial.ingest(_WARMING, "warming")
        trial.remember(_WARMING, user="Imara Doyle")
        trial.context("Where do I live?", user="Imara Doyle")
