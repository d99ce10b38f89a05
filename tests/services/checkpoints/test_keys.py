"""Signing functions, rotations and origins."""

import json
import re

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

import claimledger
from claimledger import InputError, ThirdPartyError, VerificationError
from claimledger.ledger.log.checkpoints import Checkpoint, Note, Signer
from support import verifier
from support.sql import unguarded


def held(name="kms.example"):
    """A signing function, and its public key."""
    private = ed25519.Ed25519PrivateKey.generate()
    return private.sign, claimledger.import_key(private.public_key().public_bytes_raw(), name)


def origin(note):
    return note.split("\n")[0]


def test_a_public_key_is_imported_from_any_of_its_forms():
    public, info = (
        ed25519.Ed25519PrivateKey.generate().public_key(),
        PublicFormat.SubjectPublicKeyInfo,
    )
    pem = public.public_bytes(Encoding.PEM, info)
    forms = public.public_bytes_raw(), public.public_bytes(Encoding.DER, info), pem, pem.decode()
    assert len({claimledger.import_key(each, "kms.example") for each in forms}) == 1
    other = ec.generate_private_key(ec.SECP256R1()).public_key().public_bytes(Encoding.PEM, info)
    for wrong in (other, pem[:50], b"", "a" * 32, None):
        with pytest.raises(InputError, match="public key"):
            claimledger.import_key(wrong, "kms.example")


def test_a_function_signs_and_what_it_gives_is_checked(written):
    sign, public = held()
    note = written.checkpoint(sign, public_key=public)
    assert written.verify(since=note, key=public).checkpoint == written.position
    with pytest.raises(InputError, match="needs its public key"):
        written.checkpoint(sign)
    for wrong in (
        held()[0],
        lambda data: sign(data).hex(),
        lambda data: sign(data)[1:],
        lambda _: 64,
    ):
        with pytest.raises(ThirdPartyError, match="no signature by this key"):
            written.checkpoint(wrong, public_key=public)
    with pytest.raises(ThirdPartyError, match=r"failed \(KeyError: 'Signature'") as raised:
        written.checkpoint(lambda _: {}["Signature"], public_key=public)
    assert isinstance(raised.value.__cause__, KeyError)


def test_any_key_of_a_chain_of_rotations_verifies_every_checkpoint(ledger, key, public, tmp_path):
    ledger.claim("K", "ceo", "Ada", source="s")
    digest, notes = ledger.as_of().digest(), [ledger.checkpoint(key)]
    second, second_public = held()
    rotation = ledger.rotate_key(second, public_key=second_public, old_key=key, checkpoint=notes[0])
    assert rotation == claimledger.Rotation(
        ledger.position, origin(notes[0]), second_public, public, True
    )
    notes.append(ledger.checkpoint(second, public_key=second_public))
    third_public = claimledger.keygen(tmp_path / "third", "another.name")
    ledger.rotate_key(tmp_path / "third", old_key=second, old_public_key=second_public)
    notes.append(ledger.checkpoint(tmp_path / "third"))
    assert {origin(note) for note in notes} == {rotation.origin}
    assert ledger.as_of().digest() == digest
    ledger.export(tmp_path / "log.jsonl")
    claimledger.restore(tmp_path / "log.jsonl", tmp_path / "copy.db", "renamed")
    with claimledger.open(tmp_path / "copy.db", "renamed") as copy:
        assert copy.checkpoint(tmp_path / "third") == notes[-1]
        assert copy.verify(checkpoint=notes[-1], key=public).checkpoint
    for note in notes:
        for trusted in (public, second_public, third_public):
            assert ledger.verify(since=note, key=trusted).since == int(note.split()[1])
        with pytest.raises(VerificationError, match="not signed by this key"):
            ledger.verify(since=note, key=held()[1])


def test_a_retired_key_signs_nothing_later(written, key, public):
    (new, new_public), (stranger, strangers) = held(), held()
    position = written.position
    written.rotate_key(new, public_key=new_public, old_key=key, checkpoint=written.checkpoint(key))
    for call, cause in [
        (lambda: written.checkpoint(key), f"retired at position {position}"),
        (lambda: written.checkpoint(stranger, public_key=strangers), "is not the ledger's"),
        (lambda: written.rotate_key(stranger, public_key=strangers, old_key=key), "retired"),
        (lambda: written.rotate_key(key, old_public_key=new_public), "has been this ledger's"),
        (lambda: written.rotate_key(stranger, public_key=strangers), "give the old key"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    assert written.position == position + 1
    text = Note.read(written.checkpoint(new, public_key=new_public)).text
    by_a_thief = Signer(key.read_text()).sign(Checkpoint.read(text))
    for trusted in (public, new_public):
        with pytest.raises(VerificationError, match=f"its key was retired at {position}"):
            written.verify(since=by_a_thief, key=trusted)


def test_a_lost_key_does_not_vouch_for_the_next(written, key, public):
    old, (new, new_public) = written.checkpoint(key), held()
    rotation = written.rotate_key(new, public_key=new_public, old_public_key=public, checkpoint=old)
    assert not rotation.vouched
    later = written.checkpoint(new, public_key=new_public)
    for note, trusted in [(old, public), (old, new_public), (later, new_public)]:
        assert written.verify(since=note, key=trusted).checkpoint
    with pytest.raises(VerificationError, match="followed a lost key"):
        written.verify(checkpoint=later, key=public)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
@pytest.mark.parametrize("forged", ["previous_signature", "signature", "history"])
def test_a_forged_rotation_fails(db, ledger, key, public, forged):
    claim = ledger.claim("K", "ceo", "Ben", source="s").position
    note, (new, new_public) = ledger.checkpoint(key), held()
    number = ledger.rotate_key(new, public_key=new_public, old_key=key, checkpoint=note).entry
    with unguarded(db) as sql:
        body = json.loads(
            sql(f"SELECT body FROM claimledger_entries WHERE number = {number}")[0][0]
        )
        if forged == "history":
            verifier.forge(sql, claim, {"body": ("Ben", "Mal")})
        else:
            verifier.forge(sql, number, {"body": (body[forged], "A" * 86 + "==")})
    claimledger.upgrade(db)
    ledger.rebuild()
    with pytest.raises(VerificationError, match=f"entry {number} is a rotation that"):
        ledger.verify()
    if forged != "history":
        with unguarded(db) as sql:
            sql("DELETE FROM claimledger_definitions WHERE topic = 'key'")
        claimledger.upgrade(db)
        with pytest.raises(VerificationError, match=f"entry {number} is a rotation that"):
            ledger.verify(since=note, key=public)


def test_a_first_rotation_from_another_ledgers_key_is_refused_or_told(written, key, public):
    (new, new_public), (wrong, wrong_public) = held("bank.example/kyc"), held("other.example/hr")
    ours, position = written.checkpoint(key), written.position
    with claimledger.open(":memory:") as other:
        empty = other.checkpoint(wrong, public_key=wrong_public)
        other.claim("K", "ceo", "Ada", source="s")
        theirs = other.checkpoint(wrong, public_key=wrong_public)
    for old in (wrong, None):
        how = {"public_key": new_public, "old_key": old, "old_public_key": wrong_public}
        for note, error, cause in [
            (None, InputError, "old key is of other.example/hr and the new one of bank"),
            (empty, InputError, "fixes the old name in the origin"),
            (ours, VerificationError, "not signed by this key of other.example/hr"),
            (theirs, VerificationError, "not this ledger"),
        ]:
            with pytest.raises(error, match=cause):
                written.rotate_key(new, **how, checkpoint=note)
    assert written.position == position
    with pytest.warns(UserWarning, match=f"the origin is {origin(ours)} from here on.*not checked"):
        written.rotate_key(new, public_key=new_public, old_key=key)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_rotation_outlasts_erasure_and_importing(open_ledger, key, public):
    ledger, (new, new_public) = open_ledger(importing=True), held("bank.example/kyc")
    with pytest.warns(UserWarning, match="the origin is"):
        ledger.rotate_key(new, public_key=new_public, old_key=key)
    ledger.claim(
        "Ana Roe", "residence", "Cork", source="bank.example/kyc", recorded_at="2020-01-01"
    )
    ledger.seal()
    ledger.erase(entity="Ana Roe", reason="request")
    assert ledger.verify(
        checkpoint=ledger.checkpoint(new, public_key=new_public), key=public
    ).checkpoint


def test_each_ledger_has_an_origin_of_its_own_once_it_has_an_entry(written, key, public):
    with claimledger.open(":memory:", actor="tester") as twin:
        empty = twin.checkpoint(key)
        assert origin(empty) == "bank.example/kyc"
        twin.claim("Kelp Ltd", "ceo", "Ada Roe", source="registry")
        assert twin.verify(checkpoint=empty, key=public).checkpoint == 0
        assert twin.verify(since=empty, key=public).root == twin.verify().root
        own = twin.checkpoint(key)
    assert re.fullmatch("bank.example/kyc/[0-9a-f]{32}", origin(own))
    assert origin(own) != origin(written.checkpoint(key))
    with pytest.raises(VerificationError, match="not this ledger"):
        written.verify(checkpoint=own, key=public)
