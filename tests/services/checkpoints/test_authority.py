"""Timestamps, against `openssl ts`."""

import time
from base64 import b64decode, b64encode
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives import serialization

import claimledger
from claimledger import InputError, ThirdPartyError, VerificationError
from claimledger.ledger.log import timestamps
from support import verifier
from support.authority import Authority, pem, resigned
from support.loopback import Reply
from support.sql import unguarded


def parts_of(note):
    """A checkpoint's text, and the authority's reply that it carries."""
    return note.split("\n\n")[0] + "\n", b64decode(note.split("— rfc3161 ")[1])[4:]


def with_reply(note, reply):
    return f"{note.split('— rfc3161 ')[0]}— rfc3161 {b64encode(timestamps.ID + reply).decode()}\n"


@pytest.mark.parametrize(("issuers", "with_rsa"), [(0, False), (1, True), (3, False)])
def test_a_timestamp_verifies_with_any_certificate_of_its_chain(
    written, key, checked, serve, tmp_path, issuers, with_rsa
):
    authority = Authority(tmp_path / "tsa", issuers=issuers, with_rsa=with_rsa)
    before = datetime.now(UTC).replace(microsecond=0)
    note = written.checkpoint(key, timestamp=serve(authority), authority=authority.root)
    der = authority.chain[0][1].public_bytes(serialization.Encoding.DER)
    for certificate in [der, *map(pem, authority.chain)]:
        result = checked(note, authority=certificate)
        assert before <= datetime.fromisoformat(result.existed_by) <= datetime.now(UTC)
        assert result.authority == "CN=Example Time"
    text, reply = parts_of(note)
    (authority.folder / "text").write_text(text)
    (authority.folder / "reply").write_bytes(reply)
    said = authority.openssl(
        "ts", "-verify", "-data", "text", "-in", "reply", "-CAfile", "root.pem"
    )
    assert b"Verification: OK" in said


def test_only_the_authoritys_certificate_makes_a_token_count(
    written, key, public, checked, serve, authority, tmp_path
):
    url, namesake = serve(authority), Authority(tmp_path / "namesake")
    note = written.checkpoint(key, timestamp=url)
    result = written.verify(checkpoint=note, key=public)
    assert (result.existed_by, result.authority) == (None, None)
    assert result.unchecked == ("the timestamp, for want of the authority's certificate",)
    with pytest.raises(VerificationError, match="no chain that was valid"):
        checked(note, authority=namesake.root)
    result = written.verify(checkpoint=note, key=public, authority=namesake.root + authority.root)
    assert (result.authority, result.unchecked) == ("CN=Example Time", ())
    with pytest.raises(ThirdPartyError, match=r"authority at http.*no chain that was valid"):
        written.checkpoint(key, timestamp=url, authority=namesake.root)
    with pytest.raises(VerificationError, match="has no timestamp"):
        checked(written.checkpoint(key), authority=authority.root)
    for wrong in ("tsa.pem", "", b"", authority.root[:200], 7):
        with pytest.raises(InputError, match="is no certificate"):
            checked(note, authority=wrong)
    with pytest.raises(InputError, match="needs a third party's word"):
        checked(note, existed_by="2999-01-01")
    with pytest.raises(InputError, match="give one, and its public key"):
        written.verify(authority=authority.root)


def test_a_token_outlives_its_certificate(memory, key, public, serve, tmp_path, clock):
    authority = Authority(tmp_path / "expired", lasts=timedelta(hours=-1))
    with pytest.raises(ThirdPartyError, match="certificate was not valid at its time"):
        memory.checkpoint(key, timestamp=serve(authority))
    then = datetime.now(UTC).replace(microsecond=250_000) - timedelta(hours=2)
    clock(then.isoformat())
    memory.claim("K", "ceo", "Ada", source="s")
    url = serve(
        lambda it: Reply(
            200, resigned(authority.answer(it.body), authority.chain[0], stated={"gen_time": then})
        )
    )
    note = memory.checkpoint(key, timestamp=url)
    clock(datetime.now(UTC).isoformat())
    result = memory.verify(since=note, key=public, authority=authority.root)
    assert datetime.fromisoformat(result.existed_by) == then


def test_a_lying_authority_gives_no_checkpoint_even_with_no_certificate(
    written, key, serve, authority, tmp_path
):
    text, earlier = parts_of(written.checkpoint(key, timestamp=serve(authority)))

    def of_another(query):
        return authority.answer(query.replace(sha256(text.encode()).digest(), bytes(32)))

    def dated(**offset):
        at = datetime.now(UTC) + timedelta(**offset)
        return lambda query: resigned(
            authority.answer(query), authority.chain[0], stated={"gen_time": at}
        )

    def misigned(query):
        reply = authority.answer(query)
        return reply[:-1] + bytes([reply[-1] ^ 1])

    for answer, cause in [
        (of_another, "of something other than this checkpoint"),
        (lambda _: earlier, "the nonce differs"),
        (Authority(tmp_path / "strict", digests="sha512").answer, "refused: 'Message digest algo"),
        (misigned, "signature is wrong"),
        (dated(hours=-1), "but the ledger's clock reads"),
        (dated(hours=1), "but the ledger's clock reads"),
        (lambda _: b"<html>Sign in</html>", "not an RFC 3161 reply"),
        (lambda _: b"", "not an RFC 3161 reply"),
        (lambda query: authority.answer(query) + b"\0", "not an RFC 3161 reply"),
    ]:
        url = serve(lambda request, answer=answer: Reply(200, answer(request.body)))
        with pytest.raises(ThirdPartyError, match=cause):
            written.checkpoint(key, timestamp=url)


def test_no_entry_may_be_dated_after_its_timestamp(
    memory, key, public, serve, authority, clock, monkeypatch
):
    clock((datetime.now(UTC) + timedelta(minutes=4)).isoformat())
    memory.claim("K", "ceo", "Ada", source="s")
    note = memory.checkpoint(key, timestamp=serve(authority))
    assert memory.verify(since=note, key=public, authority=authority.root).existed_by
    clock((datetime.now(UTC) + timedelta(minutes=7)).isoformat())
    memory.claim("K", "ceo", "Ben", source="s")
    monkeypatch.undo()
    with pytest.raises(ThirdPartyError, match="but the last entry is dated"):
        memory.checkpoint(key, timestamp=serve(authority))
    note = memory.checkpoint(key)
    note = with_reply(note, authority.answer(timestamps.request_for(note.split("\n—")[0], 1)))
    for how in ("checkpoint", "since"):
        with pytest.raises(
            VerificationError, match=f"entry {memory.position} is dated .* seen it by"
        ):
            memory.verify(**{how: note}, key=public, authority=authority.root)


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_history_rewritten_by_the_keys_holder_is_caught_by_the_timestamp(
    db, ledger, key, public, serve, authority
):
    url, examiner = serve(authority), {"key": public, "authority": authority.root}
    last = ledger.claim("K", "ceo", "Ben", source="s").position
    honest = ledger.checkpoint(key, timestamp=url)
    examiner["existed_by"] = ledger.verify(since=honest, **examiner).existed_by
    assert ledger.verify(checkpoint=honest, **examiner).checkpoint == last
    with unguarded(db) as sql:
        verifier.forge(sql, last, {"body": ("Ben", "Mal")})
    claimledger.upgrade(db)
    ledger.rebuild()
    time.sleep(1.05 - time.time() % 1)  # `openssl ts` may count in whole seconds
    afresh = ledger.checkpoint(key, timestamp=url)
    assert ledger.verify(checkpoint=afresh, key=public).checkpoint == last, (
        "the key alone sees nothing"
    )
    for note, cause in [
        (honest, "has been rewritten"),
        (ledger.checkpoint(key), "has no timestamp"),
        (with_reply(afresh, parts_of(honest)[1]), "of something other than this checkpoint"),
        (afresh, "existed only by .*, not by"),
    ]:
        with pytest.raises(VerificationError, match=cause):
            ledger.verify(checkpoint=note, **examiner)


def test_a_day_to_have_existed_by_means_its_end(written, key, checked, serve, authority):
    note = written.checkpoint(key, timestamp=serve(authority))
    day = datetime.fromisoformat(checked(note, authority=authority.root).existed_by).date()
    assert checked(note, authority=authority.root, existed_by=day).existed_by
    with pytest.raises(VerificationError, match="not by"):
        checked(note, authority=authority.root, existed_by=day - timedelta(days=1))
