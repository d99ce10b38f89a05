"""A real RFC 3161 authority: `openssl ts`, behind HTTP on loopback."""

import subprocess
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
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


def certified(name, issuer=None, *, key=None, purpose=None, lasts=timedelta(days=1), serial=None):
    """A key and its certificate. `issuer` is another such pair, and with none it signs itself.

    Without a `purpose` it is a certificate authority's.
    """
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject, now = x509.Name.from_rfc4514_string(f"CN={name}"), datetime.now(UTC)
    builder = x509.CertificateBuilder(
        issuer[1].subject if issuer else subject,
        subject,
        key.public_key(),
        serial or x509.random_serial_number(),
        now - timedelta(days=1),
        now + lasts,
    ).add_extension(x509.BasicConstraints(purpose is None, None), critical=True)
    if purpose:
        builder = builder.add_extension(x509.ExtendedKeyUsage([purpose]), critical=True)
    return key, builder.sign(issuer[0] if issuer else key, hashes.SHA256())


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

    def answer(self, query):
        (self.folder / "query").write_bytes(query)
        return self.openssl("ts", "-reply", "-config", "tsa.cnf", "-queryfile", "query")

    def openssl(self, *arguments):
        command = ["openssl", *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True).stdout
