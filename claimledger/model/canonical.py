"""The one encoding that is ever hashed. docs/format.md specifies it.

This decides stored bytes: change it only as `model.formats` says.
"""

from hashlib import sha256

import msgspec

ID_BYTES = 16

encode = msgspec.json.Encoder(order="sorted").encode


def content_id(kind: str, content: object) -> str:
    """The id of a source or claim: a hash of its content, so every ledger gives it the same."""
    return raw_id(kind, content).hex()


def raw_id(kind: str, content: object) -> bytes:
    """`content_id` as bytes."""
    return sha256(encode((kind, content))).digest()[:ID_BYTES]
