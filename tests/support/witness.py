"""A witness, written from C2SP tlog-witness and tlog-cosignature. It uses none of claimledger."""

import struct
import time
from base64 import b64decode, b64encode
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ed25519, mldsa

from support.loopback import Reply

ED25519, ML_DSA = b"\x04", b"\x06"


def is_consistent(first, first_hash, second, second_hash, path):
    """RFC 9162, section 2.1.4.2."""
    if first in (0, second):
        return not path
    path = [first_hash, *path] if first & (first - 1) == 0 else path
    if not path:
        return False
    fn, sn, fr, sr = first - 1, second - 1, path[0], path[0]
    while fn & 1:
        fn, sn = fn >> 1, sn >> 1
    for c in path[1:]:
        if sn == 0:
            return False
        if fn & 1 or fn == sn:
            fr, sr = sha256(b"\1" + c + fr).digest(), sha256(b"\1" + c + sr).digest()
            while fn and not fn & 1:
                fn, sn = fn >> 1, sn >> 1
        else:
            sr = sha256(b"\1" + sr + c).digest()
        fn, sn = fn >> 1, sn >> 1
    return (fr, sr, sn) == (first_hash, second_hash, 0)


class Witness:
    """Call it with a request, as a `loopback` server does. `logs` has each origin's public keys."""

    def __init__(self, name, kind=ED25519):
        self.name, self.kind, self.clock = name, kind, time.time
        self.logs, self.latest, self.exchanges = {}, {}, []
        scheme = ed25519.Ed25519PrivateKey if kind == ED25519 else mldsa.MLDSA44PrivateKey
        self._private = scheme.generate()
        self.key = self.key_as(kind)

    def key_as(self, kind, name=None):
        name, typed = name or self.name, kind + self._private.public_key().public_bytes_raw()
        key_id = sha256(f"{name}\n".encode() + typed).hexdigest()[:8]
        return f"{name}+{key_id}+{b64encode(typed).decode()}"

    def __call__(self, request):
        is_ours = request.path.endswith("/add-checkpoint")
        reply = self._add(request.body.decode()) if is_ours else Reply(404, b"")
        self.exchanges.append((request, reply))
        return reply

    def _add(self, body):
        head, text, signatures = body.split("\n\n")
        (word, old), *proof = [line.split(" ") for line in head.split("\n")]
        origin, size, root = text.split("\n")[:3]
        old, size, root, text = int(old), int(size), b64decode(root), f"{text}\n"
        if origin not in self.logs:
            return Reply(404, b"unknown log\n")
        if not any(_has_signed(key, text, signatures) for key in self.logs[origin]):
            return Reply(403, b"invalid signature\n")
        if word != "old" or old > size or len(proof) > 63 or not body.endswith("\n"):
            return Reply(400, b"invalid input\n")
        seen, seen_root = self.latest.get(origin, (0, sha256().digest()))
        if old != seen or (old == size and root != seen_root):
            return Reply(409, b"%d\n" % seen, "text/x.tlog.size")
        if not is_consistent(old, seen_root, size, root, [b64decode(line) for [line] in proof]):
            return Reply(422, b"bad consistency proof\n")
        self.latest[origin] = size, root
        return Reply(200, self.cosignature(text).encode())

    def cosignature(self, text):
        now = int(self.clock())
        if self.kind == ED25519:
            message = f"cosignature/v1\ntime {now}\n{text}".encode()
        else:
            name, (origin, size, root) = self.name.encode(), text.encode().split(b"\n")[:3]
            layout = f">12s{len(name) + 1}pQ{len(origin) + 1}pQQ32s"
            fields = name, now, origin, 0, int(size), b64decode(root)
            message = struct.pack(layout, b"subtree/v1\n", *fields)
        data = bytes.fromhex(self.key.split("+")[1]) + struct.pack(">Q", now)
        return f"— {self.name} {b64encode(data + self._private.sign(message)).decode()}\n"


def _has_signed(key, text, signatures):
    name, key_id, typed = key.split("+", 2)
    public = ed25519.Ed25519PublicKey.from_public_bytes(b64decode(typed)[1:])
    for _, signer, encoded in map(str.split, signatures.splitlines()):
        if (signer, b64decode(encoded)[:4].hex()) == (name, key_id):
            try:
                public.verify(b64decode(encoded)[4:], text.encode())
            except InvalidSignature:
                return False
            return True
    return False
