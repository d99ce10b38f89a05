"""An HTTP server on loopback, which answers each GET or POST with a function's reply."""

import os
import socket
import threading
from collections.abc import Iterable, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from unittest import mock


class Request(NamedTuple):
    path: str
    headers: Mapping[str, str]
    body: bytes


class Reply(NamedTuple):
    status: int
    body: bytes
    content_type: str = "text/plain"
    headers: Iterable[tuple[str, str]] = ()


@contextmanager
def confined():
    """Fails a look-up of any host but 127.0.0.1, or a connection to one. No proxy is used."""
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def checked_look_up(host, *rest, **named):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a test looked up {host!r}"
        return look_up(host, *rest, **named)

    def checked_connect(own, address):
        is_a_file = not isinstance(address, tuple)
        assert is_a_file or address[0] == "127.0.0.1", f"a test connected to {address!r}"
        return connect(own, address)

    with (
        mock.patch.dict(os.environ, NO_PROXY="*", no_proxy="*"),
        mock.patch.object(socket, "getaddrinfo", checked_look_up),
        mock.patch.object(socket.socket, "connect", checked_connect),
    ):
        yield


@contextmanager
def serving(answer):
    """Yields the URL. `answer` gives a `Reply`, or else raw chunks to send one by one."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = answer(Request(self.path, self.headers, body))
            with suppress(ConnectionError):  # the client may have given up
                if isinstance(reply, Reply):
                    self.send_response(reply.status)
                    for header in [("Content-Type", reply.content_type), *reply.headers]:
                        self.send_header(*header)
                    self.end_headers()
                    reply = [reply.body]
                for chunk in reply:
                    self.wfile.write(chunk)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    # An HTTPServer would look up the name of its own address.
    with confined(), ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
