"""RFC 3161 timestamps of a checkpoint's text: the request, the token, and its certificates.

asn1crypto reads the structures, and cryptography checks the signatures and the chain. A client that
insists on DER would not do: `openssl ts`, like many authorities, sends its certificates unsorted.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from asn1crypto import cms, core, tsp
from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.x509 import verification
from cryptography.x509.oid import ExtendedKeyUsageOID

from claimledger.errors import InputError, VerificationError
from claimledger.ledger.log.checkpoints import key_id
from claimledger.model.checks import shown
from claimledger.model.time import datetime_of, instant_of

# The name and id of the signature line that carries an authority's reply.
NAME = "rfc3161"
ID = key_id(NAME, b"\xff", b"timestamp-reply")

_DIGESTS = {
    each.name: each for each in (hashes.SHA224(), hashes.SHA256(), hashes.SHA384(), hashes.SHA512())
}
_LEAST_RSA_BITS, _LEAST_CURVE_BITS = 2048, 224
_UTC_TIME = re.compile(rb"[0-9]{14}(\.[0-9]+)?Z")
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
        signed = _granted(reply)
        content = bytes(signed["encap_content_info"]["content"])
        carried = [each.chosen for each in signed["certificates"] if each.name == "certificate"]
        certificates = [x509.load_der_x509_certificate(each.dump()) for each in carried]
        signer_info = signed["signer_infos"][0]
        own = _signers_certificate(signer_info, carried)
        signer = x509.load_der_x509_certificate(own.dump())
        _check_signature(signer_info, content, signer)
        info = tsp.TSTInfo.load(content, strict=True)
        _check_statement(info, text, own)
        _check_purpose(own, info["gen_time"].native)
        time = instant_of(info["gen_time"].native)
        token = Token(
            time, info["nonce"].native, signer, certificates, signer.subject.rfc4514_string()
        )
        _demand(
            _has_chain(token, [signer]),
            "certificate is malformed, or has a critical extension that is not known here",
        )
        return token


def check_issuer(token: Token, trusted: Sequence[x509.Certificate]) -> None:
    """Raise unless the signer is one of the `trusted`, or chains to one, at the token's own time.

    So a token outlives its certificate. Nothing is fetched, so a revocation is not seen.
    """
    with _reading():
        if not _has_chain(token, trusted):
            raise VerificationError(
                f"the timestamp is signed by {shown(token.authority)}, and no chain that was valid "
                "at its time leads from there to the certificate given; check that certificate, "
                "or give the authority's own if an issuer signs with anything but RSA-2048 or "
                "more, P-256, P-384 or P-521, over SHA-256, SHA-384 or SHA-512"
            )


def _demand(holds: object, fault: str) -> None:
    if not holds:
        raise VerificationError(f"the timestamp's {fault}")


def _granted(reply: bytes) -> Any:
    """The SignedData of a reply, which is of a TSTInfo and has one signer."""
    parsed = _Reply.load(reply, strict=True)
    status = parsed["status"].native
    if status["status"] not in ("granted", "granted_with_mods"):
        why = [*(status["status_string"] or ()), *sorted(map(str, status["fail_info"] or ()))]
        raise VerificationError(f"the timestamp was refused: {shown(' '.join(why))}")
    token = parsed["token"]
    signed = token["content"]
    _demand(
        token["content_type"].native == "signed_data"
        and signed["encap_content_info"]["content_type"].native == "tst_info",
        "content is of another type than a timestamp",
    )
    _demand(len(signed["signer_infos"]) == 1, "signers are not exactly one")
    digests = [each["algorithm"].native for each in signed["digest_algorithms"]]
    used = signed["signer_infos"][0]["digest_algorithm"]["algorithm"].native
    _demand(used in digests, "list of digests lacks its signer's")
    return signed


def _attribute(signer_info: Any, name: str) -> Any:
    """The value of a signed attribute, or None if there is none."""
    found = [each["values"] for each in signer_info["signed_attrs"] if each["type"].native == name]
    _demand([len(each) for each in found] in ([], [1]), f"{name} does not have one value")
    return found[0][0] if found else None


def _signers_certificate(signer_info: Any, carried: Sequence[Any]) -> Any:
    """The certificate that the signer names: in its identifier, and again in what it signs."""
    first, second = (_attribute(signer_info, f"signing_certificate{it}") for it in ("", "_v2"))
    names = [each["certs"][0] for each in (first, second) if each is not None]
    _demand(names, "signed attributes name no certificate")
    identifier = signer_info["sid"].chosen
    for each in carried:
        if isinstance(identifier, cms.IssuerAndSerialNumber):
            stated = identifier["issuer"], identifier["serial_number"].native
            is_identified = stated == (each.issuer, each.serial_number)
        else:
            is_identified = identifier.native == each.key_identifier
        if is_identified and all(_is_named(each, name) for name in names):
            return each
    raise VerificationError("the timestamp lacks the certificate that it names as its signer's")


def _is_named(certificate: Any, name: Any) -> bool:
    """Whether an ESSCertID, of either version, is this certificate's."""
    is_first = isinstance(name, tsp.ESSCertID)
    algorithm = "sha1" if is_first else name["hash_algorithm"]["algorithm"].native
    _demand(algorithm in ("sha1", *_DIGESTS), f"certificate is named by a hash in {algorithm}")
    issued = name["issuer_serial"]
    return name["cert_hash"].native == hashlib.new(algorithm, certificate.dump()).digest() and (
        issued.native is None
        or (
            issued["serial_number"].native == certificate.serial_number
            and [each.chosen for each in issued["issuer"]] == [certificate.issuer]
        )
    )


def _check_signature(signer_info: Any, content: bytes, signer: x509.Certificate) -> None:
    algorithm = signer_info["digest_algorithm"]["algorithm"].native
    _demand(algorithm in _DIGESTS, f"digest is {algorithm}, not one of {', '.join(_DIGESTS)}")
    stated = [_attribute(signer_info, name).native for name in ("content_type", "message_digest")]
    if stated != ["tst_info", hashlib.new(algorithm, content).digest()]:
        raise InvalidSignature
    # They are signed as a SET, though they are sent under another tag.
    signed = signer_info["signature"].native, b"\x31" + signer_info["signed_attrs"].dump()[1:]
    key, digest, how = signer.public_key(), _DIGESTS[algorithm], signer_info["signature_algorithm"]
    if not isinstance(key, rsa.RSAPublicKey | ec.EllipticCurvePublicKey):
        raise UnsupportedAlgorithm("neither RSA nor ECDSA")
    scheme = how["algorithm"].native
    least = _LEAST_RSA_BITS if isinstance(key, rsa.RSAPublicKey) else _LEAST_CURVE_BITS
    _demand(key.key_size >= least, f"key is too weak: it has {key.key_size} bits, under {least}")
    if isinstance(key, ec.EllipticCurvePublicKey) and scheme == f"{algorithm}_ecdsa":
        key.verify(*signed, ec.ECDSA(digest))
    elif isinstance(key, rsa.RSAPublicKey) and scheme in ("rsassa_pkcs1v15", f"{algorithm}_rsa"):
        key.verify(*signed, padding.PKCS1v15(), digest)
    elif (
        isinstance(key, rsa.RSAPublicKey) and scheme == "rsassa_pss" and how.hash_algo == algorithm
    ):
        salt = how["parameters"]["salt_length"].native
        key.verify(*signed, padding.PSS(padding.MGF1(digest), salt), digest)
    else:
        raise VerificationError(f"the timestamp's scheme, {scheme}, is not for its key and digest")


def _check_statement(info: Any, text: str, certificate: Any) -> None:
    """Check a TSTInfo against the text and the signer, as RFC 3161 has it in section 2.4.2."""
    fields, imprint = info.native, info["message_imprint"]
    _demand(fields["version"] == "v1", "version is not 1")
    stamped = imprint["hash_algorithm"]["algorithm"].native, imprint["hashed_message"].native
    if stamped != ("sha256", hashlib.sha256(text.encode()).digest()):
        raise VerificationError("the timestamp is of something other than this checkpoint")
    _demand(_UTC_TIME.fullmatch(info["gen_time"].contents), "time is not in UTC, with seconds")
    is_critical = any(each["critical"] for each in fields["extensions"] or ())
    _demand(not is_critical, "statement has a critical extension that is not known here")
    if fields["tsa"] is not None:
        name, others = info["tsa"], certificate.subject_alt_name_value or ()
        _demand(
            (name.name == "directory_name" and name.chosen == certificate.subject)
            or any((each.name, each.native) == (name.name, name.native) for each in others),
            "authority is not the one that its certificate names",
        )


def _check_purpose(certificate: Any, time: datetime) -> None:
    """Check that a certificate was for timestamps, as RFC 3161 has it in section 2.3."""
    uses, usage = certificate.extended_key_usage_value, certificate.key_usage_value
    _demand(
        "extended_key_usage" in certificate.critical_extensions
        and uses.native == ["time_stamping"],
        "certificate is not marked, critically, as for timestamps alone",
    )
    signing = {"digital_signature", "non_repudiation"}
    _demand(
        usage is None or set() < usage.native <= signing, "key is not certified for signing alone"
    )
    _demand(
        certificate.not_valid_before <= time.replace(microsecond=0) <= certificate.not_valid_after,
        "certificate was not valid at its time",
    )


def _has_chain(token: Token, trusted: Sequence[x509.Certificate]) -> bool:
    # No policy is asked for, so any will do. Naming an extension lets it be critical.
    anything = verification.ExtensionPolicy.permit_all().may_be_present(
        x509.CertificatePolicies, _EITHER, None
    )
    issuers = (
        anything.require_present(x509.BasicConstraints, _EITHER, None)
        .may_be_present(x509.KeyUsage, _EITHER, _may_issue)
        .may_be_present(x509.ExtendedKeyUsage, _EITHER, _may_delegate)
    )
    policy = (
        verification.PolicyBuilder()
        .store(verification.Store(list(trusted)))
        .time(datetime_of(token.time))
        .extension_policies(ca_policy=issuers, ee_policy=anything)
    )
    try:
        policy.build_client_verifier().verify(token.signer, token.certificates)
    except verification.VerificationError:  # its words are a dump of the library's own structures
        return False
    return True


def _may_issue(_policy: object, _certificate: object, usage: x509.KeyUsage | None) -> None:
    if usage is not None and not usage.key_cert_sign:
        raise ValueError("an issuer may not sign certificates")


def _may_delegate(
    _policy: object, _certificate: object, uses: x509.ExtendedKeyUsage | None
) -> None:
    known = ExtendedKeyUsageOID
    if uses is not None and not {known.TIME_STAMPING, known.ANY_EXTENDED_KEY_USAGE} & set(uses):
        raise ValueError("an issuer is not for timestamps")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except VerificationError:
        raise
    except InvalidSignature:
        raise VerificationError("the timestamp's signature is wrong") from None
    except UnsupportedAlgorithm:
        raise VerificationError(
            "the timestamp's key is neither RSA nor ECDSA on a curve that is known here"
        ) from None
    # Both libraries parse lazily, and bad bytes raise all manner of things.
    except Exception as error:
        raise VerificationError(
            "the timestamp is not an RFC 3161 reply that can be read"
        ) from error
