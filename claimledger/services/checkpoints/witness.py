"""Asks a witness for a cosignature, by the C2SP tlog-witness protocol."""

import re
from base64 import b64encode
from collections.abc import Sequence
from http import HTTPStatus

from httpx2 import URL

from claimledger.errors import Error, ThirdPartyError, VerificationError
from claimledger.ledger.log import tree
from claimledger.ledger.log.checkpoints import Checkpoint, Signature
from claimledger.ledger.log.cosignatures import WitnessKey, stated_time
from claimledger.services.checkpoints.exchange import Reply, post
from claimledger.services.checkpoints.subject import Subject

_CALL = "/add-checkpoint"
_SIZE = re.compile(rb"(0|[1-9][0-9]{0,19})\n?")
# One to learn the witness's size, one to use it, and two more in case others are also asking.
_ATTEMPTS = 4
_MOST_LINES = 8


async def cosign(url: URL, subject: Subject, keys: Sequence[WitnessKey]) -> list[Signature]:
    """Its cosignatures. With `keys`, only those that verify; with none, those in the right form.

    Raises `VerificationError` if the witness has seen a history that this one does not extend.
    """
    url = url.copy_with(path=url.path.rstrip("/").removesuffix(_CALL) + _CALL)
    size, old = Checkpoint.read(subject.note.text).size, 0
    # Its size is not stored here, so that a read-only ledger can ask. It answers 0 with its size.
    for _ in range(_ATTEMPTS):
        reply = await post(url, _request(subject, old, size), "text/plain; charset=utf-8")
        if reply.status == HTTPStatus.OK:
            return read_cosignatures(reply.body, subject, keys)
        stated = _SIZE.fullmatch(reply.body) if reply.status == HTTPStatus.CONFLICT else None
        if stated is None or int(stated[1]) == old:
            raise _refusal(reply, subject, old, size)
        if (old := int(stated[1])) > size:
            raise _ahead(subject, old)
    raise ThirdPartyError("it gives another size each time that it is asked; try again")


def _request(subject: Subject, old: int, size: int) -> bytes:
    with subject.store.reading(size) as prefix:
        proof = tree.prove_consistency(prefix, old) if old else []
    lines = [f"old {old}", *(b64encode(each).decode() for each in proof), ""]
    return "\n".join([*lines, subject.note.written]).encode()


def read_cosignatures(body: bytes, subject: Subject, keys: Sequence[WitnessKey]) -> list[Signature]:
    try:
        lines = body.decode().removesuffix("\n").split("\n")
    except UnicodeError:
        lines = []
    signatures = [Signature.read(line) for line in lines]
    if not all(signatures) or len(lines) > _MOST_LINES:
        signatures = []
    # A line under the log's own key would spoil the note for every verifier.
    ours = {(each.name, each.id) for each in subject.note.signatures}
    found = [
        each
        for each in signatures
        if each and stated_time(each) is not None and (each.name, each.id) not in ours
    ]
    if not found:
        raise ThirdPartyError(
            f"it answered {Reply(200, body)}, which is no cosignature; check the address"
        )
    text = subject.note.text
    if keys and not (found := [it for it in found if any(k.has_signed(text, it) for k in keys)]):
        raise ThirdPartyError(
            "its answer is signed by none of the keys given; check the address and the key"
        )
    for time in filter(None, map(stated_time, found)):
        subject.check_time(time)
    return found


def _refusal(reply: Reply, subject: Subject, old: int, size: int) -> Error:
    origin = Checkpoint.read(subject.note.text).origin
    is_fork = reply.status == HTTPStatus.UNPROCESSABLE_ENTITY or (
        reply.status == HTTPStatus.CONFLICT and old == size
    )
    if is_fork and old:
        return VerificationError(
            f"it refused ({reply}): the first {old} entries are not those that it cosigned; "
            "the log has been rewritten, or a copy of it has been written to and signed"
        )
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.FORBIDDEN):
        lacks = "log" if reply.status == HTTPStatus.NOT_FOUND else "key"
        return ThirdPartyError(
            f"it does not know this {lacks} ({reply}); check the address, and have its operator "
            f"add the origin {origin} with the key {subject.public}"
        )
    return ThirdPartyError(f"it answered {reply}; check the address, or try later")


def _ahead(subject: Subject, cosigned: int) -> Error:
    with subject.store.reading() as prefix:
        if cosigned <= prefix.position:
            return ThirdPartyError("it has just cosigned a later checkpoint of this log; try again")
        return VerificationError(
            f"it refused: it has cosigned {cosigned} entries, and the log has {prefix.position}; "
            "the log has been cut short or rewritten, or this is an old copy or a lagging replica"
        )
