"""RFC 3161 timestamps of a checkpoint's text: the request, the token, and its certificates.

asn1crypto reads the structures, and cryptography checks the signatures and the chain. A client that
insists on DER would not do: `openssl ts`, like many authorities, sends its certificates unsorted.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, NamedTuple

from asn1crypto import cms, core, tsp
from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.x509 import verification
from cryptography.x509.oid import ExtendedKeyUsageOID

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.log.checkpoints import key_id
from claimledger.model.checks import shown

# The name and id of the signature line that carries an authority's reply.
NAME = "rfc3161"
ID = key_id(NAME, b"\xff", b"timestamp-reply")

_DIGESTS = {"sha256": hashes.SHA256(), "sha384": hashes.SHA384(), "sha512": hashes.SHA512()}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EITHER = verification.Criticality.AGNOSTIC


class _Reply(core.Sequence):  # type: ignore[misc]
    """A TimeStampResp. That of asn1crypto cannot read a refusal, which has no token."""

    _fields: ClassVar = [
        ("status", tsp.PKIStatusInfo),
        ("token", cms.ContentInfo, {"optional": True}),
    ]


class Token(NamedTuple):
    """A timestamp that `signer` has signed. Who that is, only `check_issuer` can tell."""

    time: int
    nonce: int | None
    signer: x509.Certificate
    certificates: list[x509.Certificate]
    authority: str


def request_for(text: str, nonce: int) -> bytes:
    digest = hashlib.sha256(text.encode()).digest()
    imprint = {"hash_algorithm": {"algorithm": "sha256"}, "hashed_message": digest}
    fields = {"version": "v1", "message_imprint": imprint, "nonce": nonce, "cert_req": True}
    return bytes(tsp.TimeStampReq(fields).dump())


def read_certificates(given: object) -> list[x509.Certificate]:
    """The certificates in PEM, or the one in DER, by which a caller knows an authority."""
    data = given.encode(errors="replace") if isinstance(given, str) else given
    try:
        if isinstance(data, bytes) and b"-----BEGIN" in data:
            return x509.load_pem_x509_certificates(data)
        if isinstance(data, bytes):
            return [x509.load_der_x509_certificate(data)]
    except (ValueError, x509.InvalidVersion):
        pass
    raise InputError(
        f"the authority is {shown(given)}, which is no certificate; "
        "give what is in its certificate's file, or its root's, as PEM or DER"
    )


def read_token(reply: bytes, text: str) -> Token:
    """The token in an authority's reply. Raises unless it is of this text, and is duly signed."""
    with _reading():
        parsed = _Reply.load(reply, strict=True)
        status = parsed["status"].native
        if status["status"] not in ("granted", "granted_with_mods"):
            why = [*(status["status_string"] or ()), *sorted(map(str, status["fail_info"] or ()))]
            raise VerificationError(f"the timestamp was refused: {shown(' '.join(why))}")
        signed = parsed["token"]["content"]
        content = bytes(signed["encap_content_info"]["content"])
        carried = [
            each.chosen.dump() for each in signed["certificates"] if each.name == "certificate"
        ]
        certificates = [x509.load_der_x509_certificate(each) for each in carried]
        [signer_info] = signed["signer_infos"]
        signer = _signer(signer_info, content, dict(zip(carried, certificates, strict=True)))
        info = tsp.TSTInfo.load(content, strict=True)
        imprint = info["message_imprint"]
        stamped = imprint["hash_algorithm"]["algorithm"].native, imprint["hashed_message"].native
        if stamped != ("sha256", hashlib.sha256(text.encode()).digest()):
            raise VerificationError("the timestamp is of something other than this checkpoint")
        time = (info["gen_time"].native - _EPOCH) // timedelta(microseconds=1)
        token = Token(
            time, info["nonce"].native, signer, certificates, signer.subject.rfc4514_string()
        )
        # With its own certificate as the anchor, this checks that one's dates and purpose.
        check_issuer(token, [signer])
        return token


def check_issuer(token: Token, trusted: Sequence[x509.Certificate]) -> None:
    """Raise unless the signer is one of the `trusted`, or chains to one, at the token's own time.

    So a token outlives its certificate. Nothing is fetched, so a revocation is not seen.
    """
    anything = verification.ExtensionPolicy.permit_all()
    issuers = (
        anything.require_present(x509.BasicConstraints, _EITHER, None)
        .may_be_present(x509.KeyUsage, _EITHER, _may_issue)
        .may_be_present(x509.ExtendedKeyUsage, _EITHER, _may_delegate)
    )
    critical = verification.Criticality.CRITICAL
    signers = anything.require_present(x509.ExtendedKeyUsage, critical, _may_stamp)
    with _reading():
        policy = (
            verification.PolicyBuilder()
            .store(verification.Store(list(trusted)))
            .time(_EPOCH + timedelta(microseconds=token.time))
            .extension_policies(ca_policy=issuers, ee_policy=signers)
        )
        try:
            policy.build_client_verifier().verify(token.signer, token.certificates)
        except verification.VerificationError as error:
            raise VerificationError(
                f"the timestamp is signed by {shown(token.authority)}, which the authority's "
                f"certificate does not vouch for at that time ({error})"
            ) from None


def _may_issue(_policy: object, _certificate: object, usage: x509.KeyUsage | None) -> None:
    if usage is not None and not usage.key_cert_sign:
        raise ValueError("an issuer may not sign certificates")


def _may_delegate(
    _policy: object, _certificate: object, uses: x509.ExtendedKeyUsage | None
) -> None:
    known = ExtendedKeyUsageOID
    if uses is not None and not {known.TIME_STAMPING, known.ANY_EXTENDED_KEY_USAGE} & set(uses):
        raise ValueError("an issuer is not for timestamps")


def _may_stamp(_policy: object, _certificate: object, uses: x509.ExtendedKeyUsage) -> None:
    if list(uses) != [ExtendedKeyUsageOID.TIME_STAMPING]:
        raise ValueError("the certificate is not for timestamps alone")


def _signer(info: Any, content: bytes, carried: dict[bytes, x509.Certificate]) -> x509.Certificate:
    """The certificate that the signed attributes name, once it is seen to have signed `content`."""
    algorithm = info["digest_algorithm"]["algorithm"].native
    if algorithm not in _DIGESTS:
        raise VerificationError(f"the timestamp is signed over {algorithm}, and not SHA-2")
    attributes = {each["type"].native: each["values"][0] for each in info["signed_attrs"]}
    if "signing_certificate_v2" in attributes:
        named = attributes["signing_certificate_v2"]["certs"][0]
        naming = named["hash_algorithm"]["algorithm"].native
    else:
        named, naming = attributes["signing_certificate"]["certs"][0], "sha1"
    by_hash = {hashlib.new(naming, data).digest(): each for data, each in carried.items()}
    if (signer := by_hash.get(named["cert_hash"].native)) is None:
        raise VerificationError("the timestamp lacks the certificate that signed it")
    stated = attributes["content_type"].native, attributes["message_digest"].native
    if stated != ("tst_info", hashlib.new(algorithm, content).digest()):
        raise InvalidSignature
    # They are signed as a SET, though they are sent under another tag.
    message = b"\x31" + info["signed_attrs"].dump()[1:]
    key, signature, digest = signer.public_key(), info["signature"].native, _DIGESTS[algorithm]
    if isinstance(key, ec.EllipticCurvePublicKey):
        key.verify(signature, message, ec.ECDSA(digest))
    elif not isinstance(key, rsa.RSAPublicKey):
        raise VerificationError("the timestamp is signed with neither RSA nor ECDSA")
    elif info["signature_algorithm"].signature_algo == "rsassa_pss":
        key.verify(signature, message, padding.PSS(padding.MGF1(digest), padding.PSS.AUTO), digest)
    else:
        key.verify(signature, message, padding.PKCS1v15(), digest)
    return signer


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except VerificationError:
        raise
    except InvalidSignature:
        raise VerificationError("the timestamp's signature is wrong") from None
    except (
        Exception
    ) as error:  # both libraries parse lazily, and bad bytes raise all manner of things
        raise VerificationError(
            "the timestamp is not an RFC 3161 reply that can be read"
        ) from error
