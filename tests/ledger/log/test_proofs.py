import json
from pathlib import Path

import pytest
from prov.model import ProvDerivation, ProvDocument

import claimledger
from claimledger import InputError, VerificationError
from claimledger.ledger.log import merkle
from claimledger.ledger.log.checkpoints import Verifier
from support import verifier
from support.sql import unguarded


@pytest.fixture
def keys(tmp_path):
    return tmp_path / "audit.key", claimledger.keygen(tmp_path / "audit.key", "bank.example/kyc")


@pytest.fixture
def case(ledger):
    ledger.ingest("Ana Roe lives in Cork. Her salary is private.", "form")
    ledger.ingest("Nothing to do with it.", "other")
    ledger.claim("Ana Roe", "residence", "Oslo", source="call")
    receipt = ledger.get("Ana Roe", "residence").receipt
    ledger.record("asked her", receipts=[receipt])
    return ledger, receipt


def test_proofs_equal_the_naive_tree_and_fail_when_altered(ledger):
    ledger.claim_many(
        [{"subject": "K", "predicate": "p", "value": n} for n in range(68)], source="s"
    )
    leaves = [bytes.fromhex(entry.leaf) for entry in ledger.as_of().log()]
    for size in (1, 2, 16, 17, 47, 70):
        root = verifier.tree_hash(leaves[:size])
        for number in {1, min(16, size), size // 2 + 1, size}:
            old = verifier.tree_hash(leaves[:number])
            checks = {
                "entry": lambda p, n=number, s=size, r=root: merkle.is_included(
                    leaves[n - 1], n - 1, s, p, r
                ),
                "since": lambda p, n=number, s=size, r=root, o=old: merkle.is_consistent(
                    n, o, s, r, p
                ),
            }
            for kind, check in checks.items():
                proof = [
                    bytes.fromhex(h) for h in ledger.prove(**{kind: number}, position=size).hashes
                ]
                assert check(proof)
                assert len(proof) <= size.bit_length() + 1
                assert not check([*proof, root])
                assert not any(
                    check([*proof[:i], bytes(32), *proof[i + 1 :]]) for i in range(len(proof))
                )


def test_the_example_of_the_signed_note_specification():
    key = Verifier("example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k")
    signature = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Z"
    signature += "tg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM="
    note = f"This is an example message.\n\n— example.com/foo {signature}\n"
    assert key.text_of(note) == "This is an example message.\n"
    with pytest.raises(VerificationError, match="signature is wrong"):
        key.text_of(note.replace("an example", "a forged"))


def test_a_private_key_is_private_and_never_overwritten(memory, keys):
    path, public = keys
    assert path.stat().st_mode & 0o777 == 0o600
    assert Path(f"{path}.pub").read_text() == f"{public}\n"
    with pytest.raises(InputError, match="name a new file"):
        claimledger.keygen(path, "other")
    with pytest.raises(InputError, match="not an Ed25519 private key"):
        memory.checkpoint(f"{path}.pub")
    path.chmod(0o644)
    with pytest.raises(InputError, match="chmod 600"):
        memory.checkpoint(path)


@pytest.mark.parametrize("attack", ["cut short", "rewritten"])
def test_only_a_checkpoint_catches_a_consistent_forgery(db, ledger, keys, attack):
    earlier = ledger.claim("K", "ceo", "Ada", source="s").position
    last = ledger.claim("K", "ceo", "Ben", source="s").position
    signed = {"checkpoint": ledger.checkpoint(keys[0]), "key": keys[1]}
    assert ledger.verify(**signed).checkpoint == last
    with unguarded(db) as sql:
        if attack == "cut short":
            sql(f"DELETE FROM claimledger_entries WHERE number > {earlier}")
        else:
            verifier.forge(sql, last, {"body": ("Ben", "Mal")})
    claimledger.upgrade(db)
    ledger.rebuild()
    assert ledger.verify().checkpoint is None
    with pytest.raises(VerificationError, match=f"log has been {attack}"):
        ledger.verify(**signed)


def test_a_checkpoint_is_of_one_ledger_under_one_key(ledger, open_ledger, keys, tmp_path):
    note = ledger.checkpoint(keys[0])
    with pytest.raises(VerificationError, match="not this ledger"):
        open_ledger("other").verify(checkpoint=note, key=keys[1])
    with pytest.raises(VerificationError, match="not signed by this key"):
        ledger.verify(checkpoint=note, key=claimledger.keygen(tmp_path / "b", "bank.example/kyc"))
    with pytest.raises(InputError, match="not a signed note"):
        ledger.verify(checkpoint="hello", key=keys[1])


def test_a_bundle_verifies_alone_and_says_what_it_discloses(case, keys, tmp_path):
    (ledger, receipt), path = case, tmp_path / "case.json"
    made = ledger.bundle(receipt, path, key=keys[0])
    assert claimledger.verify_bundle(path, keys[1]) == made
    assert (made.result, made.actions) == (ledger.replay(receipt).result, ("asked her",))
    assert (made.discloses, made.withheld) == (("form",), False)
    text = path.read_text()
    assert "salary" in text
    assert "Nothing to do" not in text
    without_a_claim = json.loads(text)
    without_a_claim["entries"] = [
        e for e in without_a_claim["entries"] if e["entry"]["kind"] != "claim"
    ]
    for forged, reason in [
        (text.replace("Oslo", "Riga"), "does not match its commitments"),
        (text.replace('"recorded_at": 1', '"recorded_at": 2'), "not in the signed log"),
        (text.replace(f"\\n{made.position}\\n", "\\n99\\n"), "signature is wrong"),
        (json.dumps(without_a_claim), "claim at entry .* is left out"),
    ]:
        path.write_text(forged)
        with pytest.raises(VerificationError, match=reason):
            claimledger.verify_bundle(path, keys[1])


def test_an_export_restores_on_either_database_with_the_same_root_and_digest(db, tmp_path):
    path = tmp_path / "log.jsonl"
    with claimledger.open(":memory:", zone="Asia/Tokyo") as original:
        for name in ("Ana Roe", "Lev Marsh"):
            original.ingest(f"{name} moved to Cork in 2010.", name)
        answer = original.get("Ana Roe", "residence")
        original.erase(entity="Lev Marsh", reason="request")
        exported, digest = original.export(path), original.as_of().digest()
    lines = path.read_text().splitlines(keepends=True)
    for number, (broken, error) in enumerate(
        [
            (lines[:-1], VerificationError),
            (lines[:3] + lines[4:], VerificationError),
            ([line.replace("Cork", "Oslo") for line in lines], VerificationError),
            ([*lines, "{"], InputError),
        ]
    ):
        (tmp_path / f"{number}.jsonl").write_text("".join(broken))
        with pytest.raises(error):
            claimledger.restore(tmp_path / f"{number}.jsonl", db)
    assert claimledger.restore(path, db) == exported
    with claimledger.open(db) as restored:
        assert (restored.verify(), restored.as_of().digest()) == (exported, digest)
        assert restored.replay(answer.receipt).result == answer.to_dict()
    with pytest.raises(InputError, match="already in use"):
        claimledger.restore(path, db)


def test_provenance_loads_as_prov_json(case, tmp_path):
    case[0].export(tmp_path / "prov.json", format="prov")
    document = ProvDocument.deserialize(str(tmp_path / "prov.json"), format="json")
    label = {
        record.identifier: str(record.label)
        for record in document.get_records()
        if record.identifier
    }
    derived = {
        tuple(label[end] for end in each.args[:2]) for each in document.get_records(ProvDerivation)
    }
    assert derived >= {
        ("Ana Roe, residence: Cork", "form"),
        ("get", "Ana Roe, residence: Cork"),
        ("asked her", "get"),
    }
