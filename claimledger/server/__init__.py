"""The server: the HTTP API, MCP and the reviewers' console. See docs/server.md.

Start with `app`, which puts it together. Every call, by whichever way it comes, goes through
`access`.

    settings          what the operator chooses, and the limits
    guard             what each request passes first: its credential, its size and its rate
    gate, provider    from a token, or an identity provider's JWT, to a `Caller`
    callers, roles    the scopes that a caller may act in, and the calls that a role may make
    rates             how often a caller may ask
    access            one caller's calls on one ledger
    problems          errors, as RFC 9457 has them
    telemetry         each request's span, duration and line of the access log
    api/, mcp         the routes with their OpenAPI schema; MCP over HTTP
    console/          the pages
    schedule          checkpoints and verification, at intervals
    checkpoints       the folder in which those are kept
    process           running it under uvicorn
"""

from claimledger.server.app import create_app
from claimledger.server.settings import IdentityProvider

__all__ = ["IdentityProvider", "create_app"]
