"""The command that runs the server."""

from collections.abc import Callable
from datetime import timedelta
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import claimledger
from claimledger.cli import options
from claimledger.cli.options import Target, example
from claimledger.cli.output.terminal import warn
from claimledger.cli.signing import optional_signing_flags

PORT = 8420


def _interval(_context: click.Context, _option: click.Parameter, given: str | None) -> object:
    if given is not None and not options.span(given):
        raise click.BadParameter("write it as 30s, 15m, 1h or 1d.")
    return given and options.span(given)


def check_extra() -> None:
    try:
        import_module("claimledger.server.process")
    except ImportError as error:
        raise claimledger.InputError(
            f"the server cannot be loaded ({error}); install claimledger's `server` extra"
        ) from None


@click.command(
    epilog=example(
        "--db bank.db serve",
        "serve --key audit.key --checkpoints proofs --checkpoint-every 1h",
    )
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=PORT,
    show_default=True,
    help="The port, or 0 for any that is free.",
)
@click.option("--certificate", metavar="FILE", help="Speak TLS, with this certificate chain.")
@click.option("--certificate-key", metavar="FILE", help="Its private key, if that is apart.")
@click.option("--jwks", metavar="URL", help="Accept JWTs that are signed with these keys.")
@click.option("--issuer", metavar="ISSUER", help="Who must have issued them.")
@click.option("--audience", metavar="AUDIENCE", help="Whom they must be for.")
@click.option(
    "--jwt-claim",
    "claims",
    metavar="FIELD=CLAIM",
    multiple=True,
    help="Where a JWT has its name, roles, scopes, also or ledgers.",
)
@click.option(
    "--max-body",
    type=click.IntRange(1),
    metavar="BYTES",
    help="The largest request. Default: 25,000,000.",
)
@click.option("--rate", metavar="N/PERIOD", help="For each caller. Default: 12000/minute.")
@click.option("--verify-every", metavar="SPAN", callback=_interval, help="Verify this often.")
@click.option("--checkpoint-every", metavar="SPAN", callback=_interval, help="Sign this often.")
@click.option("--checkpoints", metavar="FOLDER", help="Where the signed checkpoints are kept.")
@optional_signing_flags
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"]),
    default="info",
    show_default=True,
    help="At info, there is a line for each request.",
)
@click.pass_obj
def serve(target: Target, /, signing: dict[str, Any], log_level: str, **given: Any) -> None:
    """Serve the HTTP API, MCP and the reviewers' console.

    It serves each ledger of the database to those who have a token for it: see `token add`.
    --key signs bundles and checkpoints. It needs the `server` extra.
    """
    check_extra()
    from claimledger.server import create_app, process
    from claimledger.server.provider import is_loopback

    database = target.database()
    intervals = _taken(given, "verify_every checkpoint_every")
    schedule = _schedule(database, signing, given["checkpoints"], **intervals)
    address = process.Address(**_taken(given, "host port certificate certificate_key"))
    if address.certificate_key and not address.certificate:
        raise click.UsageError("--certificate-key needs a --certificate.")
    provider = _provider(**_taken(given, "jwks issuer audience claims"))
    chosen = {name: it for name, it in given.items() if it is not None}
    keys = {name: signing[name] for name in signing.keys() & {"key", "public_key"}}
    app = create_app(database, target.ledger, provider=provider, **keys, **chosen)
    target.open().close()  # so that a fault is one line, and not uvicorn's traceback
    process.log_to_stderr(log_level)
    if not (is_loopback(address.host) or address.certificate):
        warn("note: tokens will cross the network in the clear, unless a proxy adds TLS.")

    def announce(url: str) -> None:
        click.echo(f"Serving at {url}")
        if not (provider or claimledger.list_tokens(database)):
            warn("note: nobody can call it yet; run `claimledger token add NAME --role ROLE`.")

    with schedule():
        process.run(app, address, announce)


def _taken(given: dict[str, Any], names: str) -> dict[str, Any]:
    return {name: given.pop(name) for name in names.split()}


def _provider(jwks: str | None, issuer: str, audience: str, claims: tuple[str, ...]) -> Any:
    from claimledger.server import IdentityProvider

    if not (jwks or issuer or audience or claims):
        return None
    if not (jwks and issuer and audience):
        raise click.UsageError("JWTs need --jwks, --issuer and --audience.")
    return IdentityProvider(jwks, issuer, audience, options.pairs(claims, "claim as FIELD=CLAIM"))


def _schedule(
    database: str,
    signing: dict[str, Any],
    checkpoints: str | None,
    verify_every: timedelta | None,
    checkpoint_every: timedelta | None,
) -> Callable[[], Any]:
    from claimledger.server.checkpoints import CheckpointFolder
    from claimledger.server.schedule import Schedule

    if checkpoint_every and not (checkpoints and signing):
        raise click.UsageError("--checkpoint-every needs a --key, and a folder for --checkpoints.")
    if not checkpoint_every and signing.keys() - {"key", "public_key"}:
        raise click.UsageError(
            "Timestamps and witnesses are for --checkpoint-every; give that too."
        )
    folder = CheckpointFolder(Path(checkpoints)) if checkpoints else None
    if folder:
        folder.path.mkdir(parents=True, exist_ok=True)
    return Schedule(database, verify_every, checkpoint_every, folder, signing).running
