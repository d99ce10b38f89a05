"""An HTTP server on loopback, which answers each POST with a function's reply."""

import threading
from collections.abc import Iterable, Mapping
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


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
def serving(answer):
    """Yields the URL. `answer` gives a `Reply`, or else raw chunks to send one by one."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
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

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
