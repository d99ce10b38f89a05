"""Cosignatures, against a witness that is written from the specification."""

import random
import re
import time
from datetime import UTC, datetime

import pytest

import claimledger
from claimledger import InputError, ThirdPartyError, VerificationError
from claimledger.ledger.log.checkpoints import Note, Signature
from claimledger.ledger.log.cosignatures import stated_time
from claimledger.ledger.verify.attestations import open_checkpoint
from claimledger.services.checkpoints import exchange
from support import verifier
from support.loopback import Reply
from support.sql import unguarded
from support.witness import ED25519, ML_DSA, Witness


@pytest.fixture
def watching(key, public):
    """Makes a witness that knows a ledger's origin and key."""

    def make(ledger, name="w1.example", kind=ED25519):
        witness = Witness(name, kind)
        witness.logs[ledger.checkpoint(key).split("\n")[0]] = [public]
        return witness

    return make


def asked(witness):
    """The old size and the status of each exchange since this was last called."""
    found = [(int(request.body.split()[1]), reply.status) for request, reply in witness.exchanges]
    witness.exchanges.clear()
    return found


@pytest.mark.parametrize("kind", [ED25519, ML_DSA], ids=["ed25519", "ml-dsa"])
def test_a_witness_follows_a_growing_log(written, key, public, serve, watching, kind):
    witness = watching(written, kind=kind)
    how = {"witnesses": [f"{serve(witness)}/w/"], "witness_keys": [witness.key]}
    note = written.checkpoint(key, **how)
    [(request, reply)] = witness.exchanges
    assert request.path == "/w/add-checkpoint"
    assert request.body.decode() == f"old 0\n\n{written.checkpoint(key)}"
    assert note == written.checkpoint(key) + reply.body.decode()
    assert asked(witness) == [(0, 200)]
    for claims in (0, 1, 12, 21) if kind == ED25519 else (1,):
        old = written.position
        with written.transaction():
            for number in range(claims):
                written.claim("K", f"fee_{claims}_{number}", "5", source="registry")
        note = written.checkpoint(key, **how)
        assert asked(witness) == [(0, 409), (old, 200)]
    result = written.verify(checkpoint=note, key=public, witness_keys=[witness.key])
    assert (result.witnesses, result.unchecked) == (("w1.example",), ())
    assert abs(datetime.fromisoformat(result.existed_by).timestamp() - time.time()) < 100


def test_the_specifications_cosignature_is_read():
    note = Note.read(
        "example.com/behind-the-sofa\n20852163\nCsUYapGGPo4dkMgIAUqom/Xajj7h2fB2MPA3j2jxq2I=\n\n"
        "— witness.example.com/w1 jWbPPwAAAABkGFDLEZMHwSRaJNiIDoe9DYn/zXcrtPHeolMI5OWXEhZCB9dlrDJs"
        "X3b2oyin1nPZqhf5nNo0xUe+mbIUBkBIfZ+qnA==\n"
    )
    assert stated_time(note.signatures[0]) == 1679315147 * 10**6


@pytest.mark.parametrize(
    ("db", "then"),
    [("sqlite", "left so"), ("postgres", "grown"), ("sqlite", "cut short")],
    indirect=["db"],
)
def test_a_history_rewritten_by_the_keys_holder_is_refused(
    db, ledger, key, public, serve, watching, then
):
    earlier = ledger.claim("K", "ceo", "Ada", source="s").position
    last = ledger.claim("K", "ceo", "Ben", source="s").position
    witness = watching(ledger)
    url = serve(witness)
    honest = ledger.checkpoint(key, witnesses=[url])
    with unguarded(db) as sql:
        verifier.forge(sql, last, {"body": ("Ben", "Mal")})
        if then == "cut short":
            sql(f"DELETE FROM claimledger_entries WHERE number > {earlier}")
    claimledger.upgrade(db)
    ledger.rebuild()
    if then == "grown":
        ledger.claim("K", "ceo", "Cy", source="s")
    cause = {
        "left so": "HTTP 409",
        "grown": "HTTP 422",
        "cut short": f"it has cosigned {last} entries",
    }
    with pytest.raises(
        VerificationError, match=f"witness at .* refused.*{cause[then]}.* rewritten"
    ):
        ledger.checkpoint(key, witnesses=[url])
    alone = ledger.checkpoint(key)
    for note, fault in [
        (alone, "cosigned by 0"),
        (alone + honest.splitlines()[-1], "did not sign"),
    ]:
        with pytest.raises(VerificationError, match=fault):
            open_checkpoint(note, public, {"witness_keys": [witness.key]})


def test_a_log_begun_afresh_has_another_origin(written, key, public, serve, watching):
    witness = watching(written)
    url, [origin] = serve(witness), witness.logs
    written.checkpoint(key, witnesses=[url])
    with claimledger.open(":memory:", actor="tester") as other:
        with pytest.raises(InputError, match="write to it first"):
            other.checkpoint(key, witnesses=[url])
        other.claim("Kelp Ltd", "ceo", "Ada Roe", source="registry")
        own = other.checkpoint(key).split("\n")[0]
        remedy = re.escape(f"add the origin {own} with the key {public}")
        with pytest.raises(ThirdPartyError, match=f"not know this log .HTTP 404.*{remedy}"):
            other.checkpoint(key, witnesses=[url])
        witness.logs[own] = []
        with pytest.raises(ThirdPartyError, match=f"not know this key .HTTP 403.*{remedy}"):
            other.checkpoint(key, witnesses=[url])
        witness.logs[own] = [public]
        signed = {"since": other.checkpoint(key, witnesses=[url]), "key": public}
        assert other.verify(**signed, witness_keys=[witness.key], origin=own).witnesses
        with pytest.raises(VerificationError, match=f"and not of {origin}"):
            other.verify(**signed, witness_keys=[witness.key], origin=origin)


def test_another_signer_that_gets_there_first_is_no_fork(written, key, serve, watching):
    witness = watching(written)
    url = serve(witness)

    def overtaken(request):
        written.claim("K", "ceo", "Ben", source="s")
        written.checkpoint(key, witnesses=[url])
        return witness(request)

    with pytest.raises(ThirdPartyError, match="just cosigned a later checkpoint"):
        written.checkpoint(key, witnesses=[serve(overtaken)])


def test_a_quorum_is_of_distinct_witnesses(written, key, public, checked, serve, watching):
    one, two, three = (watching(written, f"w{number}") for number in (1, 2, 3))
    now, keys = int(time.time()), [one.key, two.key, three.key]
    one.clock, two.clock = lambda: now - 60, lambda: now + 60
    urls = [serve(one), serve(two), serve(lambda _: Reply(503, b"busy"))]
    with pytest.raises(ThirdPartyError, match="HTTP 503 'busy'"):
        written.checkpoint(key, witnesses=urls, witness_keys=keys)
    with pytest.raises(ThirdPartyError, match="/again each answered as 'w1'"):
        written.checkpoint(key, witnesses=[urls[0], f"{urls[0]}/again"])
    with pytest.warns(UserWarning, match="quorum, but the witness at .*HTTP 503"):
        note = written.checkpoint(key, witnesses=urls, witness_keys=keys, quorum=2)

    def verified(note=note, **options):
        return checked(note, **options)

    for quorum, then in [(1, now - 60), (2, now + 60)]:
        result = verified(witness_keys=keys, quorum=quorum)
        assert result.witnesses == ("w1", "w2")
        assert datetime.fromisoformat(result.existed_by) == datetime.fromtimestamp(then, UTC)
    with pytest.raises(
        VerificationError, match="by 2 of these witnesses, and needs 3; it lacks w3"
    ):
        verified(witness_keys=keys)
    keyless = written.verify(checkpoint=note, key=public)
    assert keyless.unchecked == ("the cosignature of w1, w2, for want of the witness's key",)
    assert (keyless.witnesses, keyless.existed_by) == ((), None)
    assert verified(witness_keys=[one.key_as(b"\x01")]).witnesses == ("w1",)

    twice = note + one.cosignature(note.split("\n—")[0])
    with pytest.raises(VerificationError, match="by 1 of these witnesses, and needs 2"):
        verified(twice, witness_keys=[one.key, one.key, three.key], quorum=2)
    for options, cause in [
        ({"witness_keys": [one.key, one.key], "quorum": 2}, "from 1 to 1"),
        ({"witness_keys": [one.key, one.key_as(ED25519, "alias")]}, "have one key"),
        ({"witness_keys": keys, "quorum": 0}, "from 1 to 3"),
        ({"quorum": 1}, "give witness_keys too"),
        ({"witness_keys": [one.key_as(b"\x02")]}, "not a witness's Ed25519 or ML-DSA-44 key"),
        ({"witness_keys": [one.key.replace("w1", "w4", 1)]}, "does not match its own id"),
        ({"witnesses": keys}, "there is no field 'witnesses'"),
    ]:
        with pytest.raises(InputError, match=cause):
            verified(**options)


def test_a_cosignature_with_no_time_shows_no_time(written, key, public, serve, watching):
    witness = watching(written, kind=ML_DSA)
    witness.clock = lambda: 0
    how = {"key": public, "witness_keys": [witness.key]}
    note = written.checkpoint(key, witnesses=[serve(witness)])
    assert written.verify(since=note, **how).existed_by is None
    with pytest.raises(VerificationError, match="existed at no time"):
        written.verify(since=note, **how, existed_by="2999-01-01")


def test_a_lying_witness_gives_no_checkpoint(written, key, serve, watching):
    witness, stranger, fast = watching(written), watching(written), watching(written)
    fast.clock = lambda: time.time() + 3600
    own = written.checkpoint(key).splitlines(keepends=True)[-1]
    sizes = iter([1, 2, 1, 2])
    for answer, cause in [
        (
            lambda _: Reply(200, witness.cosignature("another\n").encode()),
            "none of the keys given",
        ),
        (stranger, "none of the keys given"),
        (fast, "but the ledger's clock reads"),
        (lambda _: Reply(200, own.encode()), "no cosignature"),
        (lambda _: Reply(200, b""), "no cosignature"),
        (lambda _: Reply(200, b"\xff\x1b[2J"), r"'.\\x1b\[2J', which is no cosignature"),
        (lambda _: Reply(409, b"-1\n"), "HTTP 409 '-1'"),
        (lambda _: Reply(409, b"0\n"), "HTTP 409 '0'"),
        (lambda _: Reply(409, b"9" * 5000), "HTTP 409"),
        (lambda _: Reply(409, b"%d\n" % next(sizes)), "another size each time"),
        (lambda _: Reply(422, b""), "HTTP 422; check the address"),
    ]:
        with pytest.raises(ThirdPartyError, match=cause):
            written.checkpoint(key, witnesses=[serve(answer)], witness_keys=[witness.key, fast.key])


def answering_as(key):
    """Answers with a line that has this key's name and id and the time, and no true signature."""
    name, key_id, _ = key.split("+", 2)
    line = Signature(name, bytes.fromhex(key_id), int(time.time()).to_bytes(8) + bytes(64)).line
    return lambda _: Reply(200, line.encode())


def test_a_forged_line_neither_displaces_an_honest_one_nor_counts(
    written, key, public, serve, watching
):
    one, two = watching(written, "w1"), watching(written, "w2")
    honest, other, liar = serve(one), serve(two), serve(answering_as(one.key))
    keys = {"witness_keys": [one.key, two.key], "quorum": 1}
    for urls in ([liar, honest], [honest, liar]):
        with pytest.raises(InputError, match="only a cosignature that is checked counts"):
            written.checkpoint(key, witnesses=urls, quorum=1)
        with pytest.raises(ThirdPartyError, match=f"^{' and '.join(urls)} each answered as 'w1'"):
            written.checkpoint(key, witnesses=urls)
        with pytest.warns(UserWarning, match=f"the witness at {liar}: its answer is signed by no"):
            note = written.checkpoint(key, witnesses=urls, **keys)
        result = open_checkpoint(note, public, keys)
        assert (result.witnesses, result.unchecked) == (("w1",), ())

    note = written.checkpoint(key, witnesses=[liar, other])
    forged = "a line in the name of w1 that its key did not sign, which anyone could have added"
    for more, names in [("", ("w2",)), (one.cosignature(Note.read(note).text), ("w1", "w2"))]:
        result = open_checkpoint(note + more, public, keys)
        assert (result.witnesses, result.unchecked) == (names, (forged,))
    with pytest.raises(VerificationError, match=f"needs 1; it lacks w1, and has {forged}"):
        written.verify(checkpoint=note, key=public, witness_keys=[one.key])


def test_a_line_in_the_name_of_a_retired_key_spoils_nothing(written, key, public, serve, tmp_path):
    claimledger.keygen(tmp_path / "new", "bank.example/kyc")
    written.rotate_key(tmp_path / "new", old_key=key, checkpoint=written.checkpoint(key))
    note = written.checkpoint(tmp_path / "new", witnesses=[serve(answering_as(public))])
    assert written.verify(since=note, key=public).checkpoint == written.position


def test_a_damaged_reply_is_refused_or_verifies(written, key, public, serve, watching, monkeypatch):
    witness, chance, passed = watching(written), random.Random(2), 0
    line = witness.cosignature(written.checkpoint(key).split("\n—")[0]).encode()
    url = serve(witness)
    pieces = [b"", b"\n", b"\r", b" ", b"=", b"A", b"\0", b"\xe2", b"7", line, b"\n\n"]

    async def post(*_):
        status, body = chance.choice([(200, line), (200, line), (409, b"2\n")])
        start = chance.choice([0, len(body), chance.randrange(len(body))])
        return exchange.Reply(
            status, body[:start] + chance.choice(pieces) + body[start + chance.randrange(2) :]
        )

    monkeypatch.setattr("claimledger.services.checkpoints.witness.post", post)
    for _ in range(300):
        try:
            note = written.checkpoint(key, witnesses=[url], witness_keys=[witness.key])
        except (ThirdPartyError, VerificationError):
            continue
        assert open_checkpoint(note, public, {"witness_keys": [witness.key]}).witnesses
        passed += 1
    assert 10 < passed < 150
