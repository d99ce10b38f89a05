"""The server on loopback: on a thread of this process, or as the command in a forked one."""

import json
import os
import re
import signal
import socket
import threading
from contextlib import contextmanager

import httpx2
import uvicorn

import claimledger
from claimledger.server import create_app
from support.faults.children import Command, until


class Served:
    """A running server, with a client for it."""

    def __init__(self, db, url, http):
        self.db, self.url, self.http = db, url, http

    def token(self, role, name=None, **terms):
        return claimledger.add_token(self.db, name or role, role=role, **terms).secret

    def post(self, token, call, /, *, ledger="default", once=None, file=None, **arguments):
        """The reply to a call. `file` is a name and its bytes, and `once` an idempotency key."""
        headers = bearing(token) | ({} if once is None else {"Idempotency-Key": once})
        path = f"/v1/ledgers/{ledger}/{call}"
        if file is None:
            return self.http.post(path, headers=headers, json=arguments)
        fields = {
            name: it if isinstance(it, str) else json.dumps(it) for name, it in arguments.items()
        }
        return self.http.post(path, headers=headers, data=fields, files={"file": file})

    def call(self, token, call, /, **arguments):
        """The result of a call that must succeed."""
        reply = self.post(token, call, **arguments)
        assert reply.status_code == 200, reply.text
        return reply.json()


def bearing(token):
    return {} if token is None else {"Authorization": f"Bearer {token}"}


@contextmanager
def _client(db, url):
    with httpx2.Client(base_url=url, timeout=120, trust_env=False) as http:
        yield Served(db, url, http)


@contextmanager
def serving(db, **options):
    """`create_app` with these options, on a thread."""
    config = uvicorn.Config(create_app(db, **options), lifespan="on", ws="none", log_config=None)
    config.access_log = False
    server = uvicorn.Server(config)
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            until(lambda: server.started or not thread.is_alive())
            with _client(db, url) as served:
                yield served
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def serve_command(db, *arguments, name="serve", prepare=lambda: None):
    """The command, on any free port. Its `command` can be signalled, and `printed` is its output.

    Afterwards it is sent SIGTERM, and `ran` has how it ended.
    """
    command = Command(db, name, "--port", 0, *arguments, prepare=prepare)

    def printed(stream=0):
        return os.pread(command._streams[stream].fileno(), 1 << 24, 0).decode()

    served = None
    try:
        until(lambda: re.search(r"https?://\S+\s", printed()) or not command._process.is_alive())
        found = re.search(r"https?://[^\s/]+", printed())
        assert found, printed(1)
        with _client(db, found[0]) as served:
            served.command, served.printed = command, printed
            yield served
    finally:
        command.signal(signal.SIGTERM)
        ran = command.ran()
        if served:
            served.ran = ran
