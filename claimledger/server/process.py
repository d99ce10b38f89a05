"""Runs the application under uvicorn, until a signal ends it."""

import logging
import signal
import socket
from collections.abc import Callable
from typing import NamedTuple

import uvicorn
from starlette.types import ASGIApp

from claimledger import InputError

# Longer than the minute for which most load balancers keep a connection that is idle.
_IDLE_SECONDS = 75


class Address(NamedTuple):
    """Where to listen. Port 0 is any that is free. With a `certificate`, it speaks TLS."""

    host: str
    port: int
    certificate: str | None = None
    certificate_key: str | None = None


class _Server(uvicorn.Server):
    on_ready: Callable[[], None]

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.on_ready()


def run(app: ASGIApp, address: Address, on_ready: Callable[[str], None]) -> None:
    """Serve, and call `on_ready` with the URL once it is warm.

    On SIGTERM or Ctrl-C it takes no more requests, and returns when those under way have ended.
    """
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        log_config=None,
        access_log=False,  # its lines have the query, and so what a reviewer searched for
        server_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        ssl_certfile=address.certificate,
        ssl_keyfile=address.certificate_key,
    )
    try:
        config.load()
    except OSError as error:
        raise InputError(f"{address.certificate}: {error}; check it and its key") from None
    server = _Server(config)
    # Having shut down, uvicorn raises the signal again, which would end the process at once.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    with _listening(address) as listener:
        host = f"[{address.host}]" if ":" in address.host else address.host
        url = f"http{'s' * config.is_ssl}://{host}:{listener.getsockname()[1]}"
        server.on_ready = lambda: on_ready(url)
        server.run([listener])


def _listening(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        raise InputError(f"{error.strerror}; give another --host or --port") from None
    # asyncio does this only for sockets of its own, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def log_to_stderr(level: str) -> None:
    """Print the server's log. Only "debug" adds a line for each call of the library."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    others = logging.ERROR if level == "error" else logging.WARNING
    for name, least in (
        ("claimledger", "DEBUG" if level == "debug" else others),
        ("uvicorn", others),
    ):
        logging.getLogger(name).addHandler(handler)
        logging.getLogger(name).setLevel(least)
    logging.getLogger("claimledger.server").setLevel(level.upper())
