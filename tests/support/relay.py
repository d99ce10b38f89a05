"""A relay in front of a PostgreSQL socket, which notes what clients send and can cut them off."""

import socket
import struct
import tempfile
import threading
from contextlib import contextmanager, suppress

from sqlalchemy import make_url

_SOCKET = ".s.PGSQL.5432"
# The messages after which a client waits: a query, a sync, and the end of a COPY. So it does after
# a flush, unless that follows a sync.
_WAITS = (b"Q", b"S", b"c")


class Relay:
    """`trips` has the statements of each round trip. Only one client may talk at a time.

    With `cut_at`, the next message that runs such a statement is the last to reach the server, but
    for the rest of its trip, and the client gets no answer.
    """

    def __init__(self, url):
        self.url = url
        self.trips = []
        self.cut_at = None

    def serve(self, listener, target):
        with suppress(OSError):
            while True:
                client, server = listener.accept()[0], socket.socket(socket.AF_UNIX)
                server.connect(target)
                threading.Thread(target=self._pass, args=(client, server), daemon=True).start()

    def _pass(self, client, server):
        is_cut = threading.Event()
        answers = threading.Thread(target=_answer, args=(server, client, is_cut), daemon=True)
        answers.start()
        with client, server, client.makefile("rb") as sent:
            with suppress(OSError, struct.error):
                server.sendall(_message(sent))  # the first has no letter
                self._follow(sent, server, is_cut)
            with suppress(OSError):
                server.shutdown(socket.SHUT_WR)
            answers.join()

    def _follow(self, sent, server, is_cut):
        prepared, trip = {}, []
        while letter := sent.read(1):
            message = _message(sent)
            first, second, *_ = (*message[4:].split(b"\0", 2), b"")
            if letter == b"P":
                prepared[first] = second
            elif letter in (b"B", b"Q"):
                trip.append((first if letter == b"Q" else prepared[second]).decode())
                if trip[-1] == self.cut_at:
                    self.cut_at = None
                    is_cut.set()
            if letter in _WAITS or (letter == b"H" and trip):
                self.trips.append(trip)
                trip = []
            server.sendall(letter + message)
            if letter in _WAITS and is_cut.is_set():
                return


def _message(stream):
    length = stream.read(4)
    return length + stream.read(struct.unpack("!I", length)[0] - 4)


def _answer(server, client, is_cut):
    with suppress(OSError):
        while data := server.recv(2**16):
            if not is_cut.is_set():
                client.sendall(data)
        client.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay(url):
    """A `Relay` for the server at a URL whose `host` is the folder of its socket."""
    direct = make_url(url)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as door:
        door.bind(f"{folder}/{_SOCKET}")
        door.listen()
        made = Relay(direct.update_query_dict({"host": folder}).render_as_string(False))
        target = f"{direct.query['host']}/{_SOCKET}"
        serving = threading.Thread(target=made.serve, args=(door, target), daemon=True)
        serving.start()
        try:
            yield made
        finally:
            door.shutdown(socket.SHUT_RDWR)
            serving.join()
