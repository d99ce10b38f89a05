"""Asks an RFC 3161 authority for a timestamp."""

from collections.abc import Sequence
from http import HTTPStatus
from secrets import randbits

from cryptography.x509 import Certificate
from httpx2 import URL

from claimledger.errors import ThirdPartyError, VerificationError
from claimledger.ledger.log import timestamps
from claimledger.ledger.log.checkpoints import Signature
from claimledger.services.checkpoints.exchange import post
from claimledger.services.checkpoints.subject import Subject


async def timestamp(url: URL, subject: Subject, trusted: Sequence[Certificate]) -> list[Signature]:
    """The line that carries its reply. Its issuer is checked only if some are `trusted`."""
    text, nonce = subject.note.text, randbits(63)
    reply = await post(url, timestamps.request_for(text, nonce), "application/timestamp-query")
    if reply.status != HTTPStatus.OK:
        raise ThirdPartyError(f"it answered {reply}; check the address, or try later")
    try:
        token = timestamps.read_token(reply.body, text)
    except VerificationError as error:
        raise ThirdPartyError(f"{error}; check the address, or ask another authority") from None
    try:
        if trusted:
            timestamps.check_issuer(token, trusted)
    except VerificationError as error:
        raise ThirdPartyError(str(error)) from None
    if token.nonce != nonce:
        raise ThirdPartyError(
            "its timestamp answers another request (the nonce differs); try again"
        )
    subject.check_time(token.time)
    return [Signature(timestamps.NAME, timestamps.ID, reply.body)]
