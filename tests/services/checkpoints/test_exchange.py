"""What holds of an authority and a witness alike, when one is down, slow or no such thing."""

import asyncio
import itertools
import socket
import threading

import pytest

import claimledger
from claimledger import InputError, ThirdPartyError
from claimledger.services.checkpoints.exchange import check_url
from support.loopback import Reply
from support.witness import Witness


@pytest.fixture(scope="module")
def written():
    """One for all these tests, since a checkpoint writes nothing."""
    with claimledger.open(":memory:") as ledger:
        ledger.claim("Kelp Ltd", "ceo", "Ada Roe", source="registry")
        yield ledger


@pytest.fixture(params=["timestamp", "witnesses"])
def ask(request, written, key):
    return lambda url, **options: written.checkpoint(key, **{request.param: url}, **options)


def test_one_that_is_down_is_named_without_its_secrets(ask):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(
            ThirdPartyError, match=f"at http://{place}/x: it gave no answer"
        ) as raised:
            ask(f"http://ana:secret@{place}/x?token=secret")
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("opening", [b"", b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_reply_that_never_ends_does_not_outlast_the_deadline(ask, serve, opening):
    over = threading.Event()

    def drip(_):
        yield opening
        while not over.wait(0.02):
            yield b"a" if opening else b""

    url = serve(drip)
    try:
        with pytest.raises(ThirdPartyError, match=r"had not answered after 0\.3 s"):
            ask(url, timeout=0.3)
    finally:
        over.set()


def test_a_reply_is_bounded_and_a_redirect_is_not_followed(ask, serve):
    reached = []
    elsewhere = serve(lambda request: reached.append(request) or Reply(200, b""))
    endless = itertools.chain([b"HTTP/1.1 200 OK\r\n\r\n"], itertools.repeat(bytes(10_000)))
    for answer, cause in [
        (lambda _: endless, "over 32,000 bytes"),
        (lambda _: Reply(307, b"", headers=[("Location", elsewhere)]), "HTTP 307"),
        (lambda _: Reply(500, b"\x1b[2J\n" + b"a" * 9000), r"HTTP 500 '\\x1b\[2J\\na+\.\.\.a+'"),
        (lambda _: [b"SSH-2.0\x1b\r\n\r\n"], "gave no answer"),
        (lambda _: [], "gave no answer"),
    ]:
        with pytest.raises(ThirdPartyError, match=cause) as raised:
            ask(serve(answer))
        assert str(raised.value).isprintable()
        assert len(str(raised.value)) < 400
    assert reached == []


def test_bad_options_are_refused_before_anything_is_sent(ask, written, key, serve, authority):
    reached = []
    url = serve(lambda request: reached.append(request) or Reply(200, b""))
    host = url.removeprefix("http://")
    for wrong in (host, f"ftp://{host}", f"file://{key}", "http://", f"{url}\n", "", 7):
        with pytest.raises(InputError):
            ask(wrong)
    for wrong in ("http://[", "http://a b", "http://127.0.0.1:65536"):
        with pytest.raises(InputError, match="not an http or https address"):
            check_url(wrong, "it")
    for timeout in (0, -1, "5", float("nan"), float("inf"), True):
        with pytest.raises(InputError, match="timeout is"):
            ask(url, timeout=timeout)
    witness_keys = [Witness("w").key]
    for options in [
        {"authority": authority.root},
        {"witness_keys": witness_keys},
        {"quorum": 1},
        {"witnesses": [url], "quorum": 2},
        {"witnesses": [url, f"{url}/b"], "witness_keys": witness_keys},
        {"witness": url},
    ]:
        with pytest.raises(InputError):
            written.checkpoint(key, **options)
    assert reached == []


def test_a_read_only_ledger_asks_both_from_within_an_event_loop(
    db, ledger, key, public, serve, authority
):
    ledger.claim("K", "ceo", "Ada", source="s")
    witness = Witness("w")
    witness.logs[ledger.checkpoint(key).split("\n")[0]] = [public]
    known = {"authority": authority.root, "witness_keys": [witness.key]}

    async def signed():
        with claimledger.open(db, read_only=True) as reader:
            return reader.checkpoint(
                key, timestamp=serve(authority), witnesses=[serve(witness)], **known
            )

    result = ledger.verify(checkpoint=asyncio.run(signed()), key=public, **known)
    assert (result.authority, result.witnesses) == ("CN=Example Time", ("w",))
