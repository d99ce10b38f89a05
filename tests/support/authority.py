"""A real RFC 3161 authority: `openssl ts`, behind HTTP on loopback."""

import subprocess
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from asn1crypto import cms, tsp
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from support.loopback import Reply

_SETTINGS = """
[tsa]
default_tsa = ours
[ours]
serial = serial
signer_cert = signer.pem
signer_key = signer.key
signer_digest = sha256
default_policy = 1.2.3.4.1
digests = {digests}
ess_cert_id_alg = sha256
clock_precision_digits = 6
"""
PEM = serialization.Encoding.PEM


def certified(name, issuer=None, *, key=None, purpose=None, lasts=timedelta(days=1), more=()):
    """A key and its certificate. `issuer` is another such pair, and with none it signs itself.

    Without a `purpose` it is a certificate authority's. `more` are critical extensions.
    """
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject, now = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer[1].subject if issuer else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=1),
        now + lasts,
    ).add_extension(x509.BasicConstraints(purpose is None, None), critical=True)
    for extension in [*more, x509.ExtendedKeyUsage([purpose])] if purpose else more:
        builder = builder.add_extension(extension, critical=True)
    signer = issuer[0] if issuer else key
    is_edwards = isinstance(signer, ed25519.Ed25519PrivateKey)
    return key, builder.sign(signer, None if is_edwards else hashes.SHA256())


def resigned(reply, pair, *, carried=(), stated=None, signer=None, attributes=(), outer=None):
    """A reply as the holder of this key and certificate would give it, or a faulty one.

    `stated`, `signer` and `outer` replace fields of its TSTInfo, its SignerInfo and its SignedData.
    `attributes` are signed as well as the usual ones.
    """
    key, certificate = pair
    parsed = tsp.TimeStampResp.load(reply)
    signed = parsed["time_stamp_token"]["content"]
    info, own = signed["encap_content_info"]["content"].parsed, signed["signer_infos"][0]
    _update(info, stated)
    signed["encap_content_info"] = _encoded(
        cms.EncapsulatedContentInfo({"content_type": "tst_info", "content": info})
    )
    ders = [each.public_bytes(serialization.Encoding.DER) for _, each in (pair, *carried)]
    signed["certificates"] = [cms.Certificate.load(each) for each in ders]
    issuer, is_rsa = cms.Certificate.load(ders[0]).issuer, isinstance(key, rsa.RSAPrivateKey)
    identifier = {"issuer": issuer, "serial_number": certificate.serial_number}
    own["sid"] = {"issuer_and_serial_number": identifier}
    own["signature_algorithm"] = {"algorithm": "sha256_rsa" if is_rsa else "sha256_ecdsa"}
    named = {"certs": [{"cert_hash": certificate.fingerprint(hashes.SHA1())}]}
    attributes = [
        {"type": "content_type", "values": ["tst_info"]},
        {"type": "message_digest", "values": [sha256(info.dump()).digest()]},
        {"type": "signing_certificate", "values": [named]},
        *attributes,
    ]
    own["signed_attrs"] = _encoded(cms.CMSAttributes(attributes))
    _update(own, signer)
    digest = hashes.SHA256()
    scheme = [padding.PKCS1v15(), digest] if is_rsa else [ec.ECDSA(digest)]
    if own["signature_algorithm"]["algorithm"].native == "rsassa_pss":
        scheme = [padding.PSS(padding.MGF1(digest), 32), digest]
    elif isinstance(key, ed25519.Ed25519PrivateKey):
        scheme = []
    own["signature"] = key.sign(own["signed_attrs"].untag().dump(), *scheme)
    signed["signer_infos"] = _encoded(signed["signer_infos"])
    _update(signed, outer)
    parsed["time_stamp_token"]["content"] = _encoded(signed.untag())
    return parsed.dump()


def _encoded(structure):
    # asn1crypto encodes a changed structure again for each that encloses it, which is slow.
    return type(structure).load(structure.dump())


def _update(structure, fields):
    for name, value in (fields or {}).items():
        structure[name] = value


def pem(*pairs):
    return "".join(certificate.public_bytes(PEM).decode() for _, certificate in pairs)


class Authority:
    """Call it with a request, as a `loopback` server does.

    `chain` has its own key and certificate, and then its issuers', up to the `root`. A token
    carries all but the root.
    """

    def __init__(self, folder, *, issuers=1, with_rsa=False, digests="sha256", **lasting):
        folder.mkdir()
        self.folder, self.chain = folder, []
        for level in range(issuers):
            self.chain.insert(0, certified(f"Issuer {level}", *self.chain[:1]))
        key = rsa.generate_private_key(65537, 2048) if with_rsa else None
        purpose = ExtendedKeyUsageOID.TIME_STAMPING
        own = certified("Example Time", *self.chain[:1], key=key, purpose=purpose, **lasting)
        self.chain.insert(0, own)
        self.root = pem(self.chain[-1])
        private = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (folder / "signer.key").write_bytes(own[0].private_bytes(PEM, *private))
        (folder / "signer.pem").write_text(pem(own))
        (folder / "root.pem").write_text(self.root)
        (folder / "chain.pem").write_text(pem(*self.chain[1:-1]))
        (folder / "serial").write_text("01\n")
        more = "certs = chain.pem\n" * (issuers > 1)
        (folder / "tsa.cnf").write_text(_SETTINGS.format(digests=digests) + more)

    def __call__(self, request):
        assert request.headers["Content-Type"] == "application/timestamp-query"
        return Reply(200, self.answer(request.body), "application/timestamp-reply")

    def answer(self, query, *options):
        (self.folder / "query").write_bytes(query)
        return self.openssl("ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query", *options)

    def openssl(self, *arguments):
        command = ["openssl", *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout
