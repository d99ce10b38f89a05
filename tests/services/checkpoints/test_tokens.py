"""Which timestamps are accepted. Each is one from `openssl ts`, changed and signed again."""

import random
from datetime import timedelta
from hashlib import sha256
from types import SimpleNamespace

import pytest
from asn1crypto import core
from asn1crypto.x509 import GeneralName, Name
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from cryptography.x509.oid import ExtendedKeyUsageOID

from claimledger import VerificationError
from claimledger.ledger.log import timestamps
from support.authority import Authority, certified, resigned

TEXT = "text\n"
QUERY = timestamps.request_for(TEXT, 1)
UNKNOWN = x509.ObjectIdentifier("1.2.3.9")
POLICIES = x509.CertificatePolicies([x509.PolicyInformation(UNKNOWN, None)])
SHA256 = {"algorithm": "sha256"}
PSS = {
    "hash_algorithm": SHA256,
    "mask_gen_algorithm": {"algorithm": "mgf1", "parameters": SHA256},
    "salt_length": 32,
}


@pytest.fixture(scope="module")
def tsa(tmp_path_factory):
    """An authority, a reply of its, and ways to get others: `changed`, and `by` another signer."""
    authority = Authority(tmp_path_factory.mktemp("tokens") / "tsa")
    (own, root), reply = authority.chain, authority.answer(QUERY)

    def signer(issuer=root, purpose=ExtendedKeyUsageOID.TIME_STAMPING, **how):
        return certified("Example Time", issuer, purpose=purpose, **how)

    return SimpleNamespace(
        authority=authority,
        own=own,
        root=root,
        reply=reply,
        signer=signer,
        rsa=signer(key=rsa.generate_private_key(65537, 2048)),
        by=lambda **how: resigned(reply, signer(**how)),
        changed=lambda pair=own, **how: resigned(reply, pair, **how),
    )


def opened(reply, trusted):
    token = timestamps.read_token(reply, TEXT)
    timestamps.check_issuer(token, [trusted[1]])
    return token


def usage(*places):
    """A key usage with these bits: 0 is to sign, 1 non-repudiation, 2 to encipher keys."""
    return x509.KeyUsage(*(place in places for place in range(9)))


def named(name):
    return GeneralName("directory_name", Name.build({"common_name": name}))


def naming(certificate, issuer="Issuer 0", serial=None, digest=None):
    """The attribute that names the signer's certificate, in its second version."""
    issued = {"issuer": [named(issuer)], "serial_number": serial or certificate.serial_number}
    name = {
        "cert_hash": digest or certificate.fingerprint(hashes.SHA256()),
        "issuer_serial": issued,
    }
    return [{"type": "signing_certificate_v2", "values": [{"certs": [name]}]}]


def signing(algorithm, parameters=None):
    return {"signature_algorithm": {"algorithm": algorithm, "parameters": parameters}}


def over(tsa, digest):
    return tsa.authority.answer(QUERY, f"-{digest}")


def test_good_tokens_are_accepted(tsa):
    by_name = tsa.signer(more=[x509.SubjectAlternativeName([x509.DNSName("tsa.example")])])
    issuer = certified("With a policy", tsa.root, more=[POLICIES])
    for reply in [
        over(tsa, "sha224"),
        over(tsa, "sha512"),
        tsa.changed(tsa.rsa),
        tsa.changed(tsa.rsa, signer=signing("rsassa_pss", PSS)),
        tsa.changed(attributes=naming(tsa.own[1])),
        tsa.changed(stated={"tsa": named("example time")}),
        tsa.changed(by_name, stated={"tsa": GeneralName("dns_name", "tsa.example")}),
        tsa.changed(stated={"extensions": [{"extn_id": "1.2.3.9", "extn_value": b"\5\0"}]}),
        tsa.changed(tsa.signer(issuer), carried=[issuer]),
        tsa.by(more=[POLICIES, usage(1)]),
        tsa.by(more=[usage(0, 1)]),
        tsa.by(key=ec.generate_private_key(ec.BrainpoolP256R1())),
    ]:
        assert opened(reply, tsa.root).authority == "CN=Example Time"


def test_a_faulty_token_is_refused_before_any_certificate_is_given(tsa):
    own, kind = tsa.own[1], bytes.fromhex("2a864886f70d01091001")
    critical = {"extn_id": "1.2.3.9", "critical": True, "extn_value": b"\5\0"}
    another = {"issuer": named("Issuer 0").chosen, "serial_number": 5}
    local = core.GeneralizedTime(contents=b"20300101000000+0100")
    for reply, cause in [
        (tsa.reply.replace(kind + b"\4", kind + b"\5", 1), "content is of another type"),
        (tsa.changed(outer={"signer_infos": []}), "signers are not exactly one"),
        (tsa.changed(outer={"digest_algorithms": []}), "list of digests lacks"),
        (tsa.changed(signer={"sid": {"issuer_and_serial_number": another}}), "lacks the cert"),
        (tsa.changed(signer={"sid": {"subject_key_identifier": b"a"}}), "lacks the cert"),
        (tsa.changed(attributes=naming(own, digest=sha256().digest())), "lacks the cert"),
        (tsa.changed(attributes=naming(own, serial=5)), "lacks the cert"),
        (tsa.changed(attributes=naming(own, issuer="Other")), "lacks the cert"),
        (tsa.changed(attributes=[{"type": "content_type", "values": ["data"]}]), "one value"),
        (tsa.changed(signer=signing("sha384_ecdsa")), "sha384_ecdsa, is not for its key"),
        (tsa.changed(tsa.rsa, signer=signing("sha256_ecdsa")), "is not for its key"),
        (tsa.changed(tsa.rsa, signer=signing("rsassa_pss", PSS | {"salt_length": 20})), "wrong"),
        (tsa.changed(stated={"version": 2}), "version is not 1"),
        (tsa.changed(stated={"gen_time": local}), "not in UTC"),
        (tsa.changed(stated={"tsa": named("Other")}), "not the one that its certificate names"),
        (tsa.changed(stated={"extensions": [critical]}), "statement has a critical extension"),
        (over(tsa, "sha1"), "digest is sha1, not one of sha224, "),
        (tsa.by(key=rsa.generate_private_key(65537, 1024)), "too weak: it has 1024 bits"),
        (tsa.by(key=ec.generate_private_key(ec.SECP192R1())), "too weak: it has 192 bits"),
        (tsa.by(key=ed25519.Ed25519PrivateKey.generate()), "neither RSA nor ECDSA"),
        (tsa.by(more=[usage(2)]), "not certified for signing alone"),
        (tsa.by(more=[usage(0, 2)]), "not certified for signing alone"),
        (tsa.by(more=[x509.UnrecognizedExtension(UNKNOWN, b"\5\0")]), "a critical extension"),
        (tsa.by(purpose=ExtendedKeyUsageOID.SERVER_AUTH), "for timestamps alone"),
        (tsa.by(purpose=None), "for timestamps alone"),
        (tsa.by(lasts=timedelta(hours=-1)), "not valid at its time"),
    ]:
        with pytest.raises(VerificationError, match=cause):
            timestamps.read_token(reply, TEXT)


def test_an_issuer_that_is_unfit_or_cannot_be_checked_makes_no_chain(tsa):
    for how in [
        {"purpose": ExtendedKeyUsageOID.SERVER_AUTH},
        {"more": [usage(0)]},
        {"lasts": timedelta(hours=-1)},
        {"key": rsa.generate_private_key(65537, 1024)},
        {"key": ed25519.Ed25519PrivateKey.generate()},
        {"key": ec.generate_private_key(ec.BrainpoolP256R1())},
    ]:
        issuer = certified("Issuer", tsa.root, **how)
        own = tsa.signer(issuer)
        reply = tsa.changed(own, carried=[issuer])
        with pytest.raises(VerificationError, match=r"no chain .* the authority's own.*SHA-512$"):
            opened(reply, tsa.root)
        assert opened(reply, own).signer == own[1]


@pytest.mark.filterwarnings("ignore::UserWarning")  # of what is amiss in a certificate
def test_a_damaged_token_is_refused_or_says_the_same(tsa):
    reply, chance = tsa.reply, random.Random(1)
    honest, refused = opened(reply, tsa.root), 0
    for _ in range(800):
        start = chance.randrange(len(reply))
        cut = chance.choice([1, 1, 1, 0, 3, len(reply)])
        damaged = (
            reply[:start] + chance.randbytes(chance.choice([1, 1, 1, 0, 3])) + reply[start + cut :]
        )
        try:
            token = opened(damaged, tsa.root)
        except VerificationError:
            refused += 1
        else:
            assert token == honest
    assert refused > 650
