"""Proofs as files, checked with no ledger."""

import json
import random
from base64 import b64decode
from hashlib import sha256
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

import claimledger
from claimledger import InputError, VerificationError, verify_proof
from support.witness import Witness


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """A ledger with a checkpoint after each write, the last of them under a second key."""
    folder = tmp_path_factory.mktemp("proofs")
    keys = [claimledger.keygen(folder / name, "bank") for name in ("old", "new")]
    with claimledger.open(":memory:") as ledger:
        notes = []
        for number in range(18):
            ledger.within("ana").claim("Kelp Ltd", "fee", f"${number}", source="registry")
            notes.append(ledger.checkpoint(folder / "old"))
        ledger.rotate_key(folder / "new", old_key=folder / "old", checkpoint=notes[-1])
        ledger.export(folder / "log.jsonl")
        lines = (folder / "log.jsonl").read_text().splitlines()
        last = ledger.checkpoint(folder / "new")
        yield SimpleNamespace(ledger=ledger, keys=keys, notes=notes, last=last, lines=lines)


def test_a_tlog_proof_is_laid_out_as_specified_and_holds_no_content(log):
    proof = log.ledger.prove(entry=7, checkpoint=log.notes[-1])
    head, note = proof.tlog_proof.split("\n\n", 1)
    heading, extra, index, *hashes = head.split("\n")
    assert (heading, index, note) == ("c2sp.org/tlog-proof@v1", "index 6", log.notes[-1])
    assert tuple(b64decode(each).hex() for each in hashes) == proof.hashes
    data = b64decode(extra.removeprefix("extra "))
    assert sha256(b"\0" + data).hexdigest() == proof.start
    assert b"Kelp" not in data
    assert "tlog_proof" not in log.ledger.prove(entry=7).to_dict()


def test_an_entry_is_proved_in_any_form(log):
    key, proof = log.keys[0], log.ledger.prove(entry=7, checkpoint=log.notes[-1])
    text, result = proof.tlog_proof, verify_proof(proof, key)
    assert (result.kind, result.number, result.start, result.root) == (
        "inclusion",
        7,
        proof.start,
        proof.root,
    )
    assert "what the entry says" in result.unchecked[0]
    for form in (
        text,
        "\ufeff" + text.replace("\n", "\r\n"),
        proof.to_dict(),
        json.dumps(proof.to_dict()),
    ):
        assert verify_proof(form, key) == result
    bare = "\n".join(line for line in text.split("\n") if not line.startswith("extra"))
    for entry in (log.lines[7], json.loads(log.lines[7]), proof.start):
        assert verify_proof(bare, key, entry=entry).start == proof.start
    assert verify_proof(text, key, entry=log.lines[7]).unchecked == ()
    with pytest.raises(InputError, match="does not say what it is of"):
        verify_proof(bare, key)
    for given, options, fault in [
        (text, {"entry": log.lines[8]}, "not shown to be in"),
        (text, {"entry": log.lines[7].replace("Kelp", "Help")}, "does not match its commitments"),
        (text.replace("index 6", "index 7"), {}, "not shown to be in"),
        (text, {"checkpoint": log.notes[-2]}, "not shown to be in"),
        (proof, {"checkpoint": log.notes[-2]}, "is for position"),
        (proof.to_dict() | {"root": "0" * 64}, {}, "not shown to be in"),
        (proof.to_dict() | {"start": "0" * 64}, {"entry": proof.start}, "not shown to be in"),
        (text, {"witness_keys": [Witness("w").key]}, "cosigned by 0"),
        (text, {"origin": "another"}, "not of another"),
    ]:
        with pytest.raises(VerificationError, match=fault):
            verify_proof(given, key, **options)
    with pytest.raises(VerificationError, match="not signed by this key"):
        verify_proof(text, log.keys[1])
    with pytest.raises(InputError, match="against a checkpoint"):
        verify_proof(log.ledger.prove(entry=7), key)


def test_growth_is_proved_between_two_checkpoints(log):
    for old in [*log.notes, log.last]:
        proof = log.ledger.prove(since=old, checkpoint=log.last)
        result = verify_proof(proof, log.keys, since=old, checkpoint=log.last)
        assert (result.kind, result.number) == ("consistency", int(old.split()[1]))
    old, new = log.notes[2], log.notes[-1]
    proof = log.ledger.prove(since=old, checkpoint=new).to_dict()
    for changes, since in [
        ({}, log.notes[3]),
        ({"number": proof["number"] + 1}, old),
        ({"hashes": proof["hashes"][1:]}, old),
        ({"hashes": ["0" * 64, *proof["hashes"][1:]]}, old),
    ]:
        with pytest.raises(VerificationError, match="not shown to extend"):
            verify_proof(proof | changes, log.keys, since=since, checkpoint=new)
    with pytest.raises(InputError, match="give the earlier checkpoint"):
        verify_proof(proof, log.keys, checkpoint=new)


def test_nothing_is_proved_against_another_logs_checkpoint(log, memory):
    memory.claim("K", "ceo", "Ada", source="s")
    with pytest.raises(VerificationError, match="not of this log"):
        memory.prove(entry=1, checkpoint=log.last)
    with pytest.raises(InputError, match="from 1 to 4"):
        log.ledger.prove(entry=9, checkpoint=log.notes[0])


def test_a_damaged_proof_or_key_is_refused_or_says_the_same(log):
    chance, witness, proof = (
        random.Random(3),
        Witness("w"),
        log.ledger.prove(entry=7, checkpoint=log.last),
    )
    text = proof.tlog_proof + witness.cosignature(log.last.split("\n—")[0])
    written = json.dumps(proof.to_dict() | {"tlog_proof": text})
    honest, refused = verify_proof(text, log.keys[1], witness_keys=[witness.key]), 0
    pieces = [
        "",
        "\n",
        "\n\n",
        "\r",
        " ",
        "=",
        "+",
        "A",
        "0",
        "9" * 30,
        "-",
        "\0",
        "\ud800",
        "—",
        '"',
        "٣",
    ]
    for _ in range(2500):
        given = [chance.choice([text, text, written]), log.keys[1], witness.key, log.lines[7]]
        which = chance.choice([0, 0, 0, 1, 2, 3])
        whole = given[which]
        start = chance.randrange(len(whole))
        given[which] = (
            whole[:start]
            + chance.choice(pieces)
            + whole[start + chance.choice([0, 1, 1, 4, 9999]) :]
        )
        try:
            result = verify_proof(*given[:2], witness_keys=[given[2]], entry=given[3])
        except (InputError, VerificationError):
            refused += 1
        else:
            assert replace(result, unchecked=honest.unchecked) == honest
    assert 2000 < refused < 2500
