"""The command `serve`: starting, stopping, being killed, and keeping to its schedule."""

import os
import signal
import socket
import ssl
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address
from itertools import count
from uuid import uuid4

import httpx2
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from sqlalchemy import make_url

import claimledger
from claimledger.server.api import endpoint
from claimledger.server.checkpoints import CheckpointFolder
from claimledger.server.schedule import Schedule
from support import authority, loopback, postgres
from support.faults.children import command, until
from support.servers import serve_command, serving
from support.sql import prompt, unguarded

CLIENTS, WRITES = 32, 6


def is_listening(served):
    with (
        suppress(ConnectionError),
        socket.create_connection(("127.0.0.1", served.http.base_url.port)),
    ):
        return True
    return False


def test_it_starts_on_loopback_with_no_set_up_and_finishes_a_write_on_sigterm(tmp_path):
    db, arrived = str(tmp_path / "new.db"), tmp_path / "arrived"

    def noting_arrivals():
        answered = endpoint._answered
        endpoint._answered = lambda *given: (arrived.touch(), answered(*given))[1]

    with serve_command(db, prepare=noting_arrivals) as served, ThreadPoolExecutor(1) as pool:
        assert served.url.startswith("http://127.0.0.1:")
        assert served.http.get("/health").status_code == 200
        token = command(db, "token", "add", "agent", "--role", "writer").output.strip()
        with claimledger.open(db) as ledger:
            with ledger.transaction():  # which the server's write has to wait for
                paying = pool.submit(served.post, token, "record", action="paid Ana £40")
                until(arrived.exists)
                served.command.signal(signal.SIGTERM)
                until(lambda: not is_listening(served))
            assert paying.result().json()["position"] == ledger.position
    assert served.ran.code == 0
    assert "token add NAME" in served.ran.errors
    assert "Ana" not in served.ran.errors


def test_a_write_whose_server_died_before_replying_is_not_made_again(db):
    def dying_before_the_reply():
        endpoint._json = lambda *_: os.kill(os.getpid(), signal.SIGKILL)

    with serve_command(db, prepare=dying_before_the_reply) as doomed:
        token = doomed.token("writer")
        with pytest.raises(httpx2.TransportError):
            doomed.post(token, "record", action="paid", once="1")
    with serve_command(db) as served:
        reply = served.post(token, "record", action="paid", once="1")
        assert reply.headers["idempotent-replayed"] == "true"
        [action] = served.call(token, "log", kind="action")["items"]
    assert action["number"] == reply.json()["position"]


def test_two_processes_lose_and_repeat_nothing_when_one_is_killed_under_load(postgres_db):
    done, lock, failures = count(1), threading.Lock(), []

    def client(number):
        """Writes that have no identity of their own, so only the key can stop a repeat."""
        place, acknowledged = number % 2, []
        for turn in range(WRITES):
            text = f"{number}-{turn}"
            sent = {"once": str(turn), "scope": f"user/{number}"}
            call = ("record", "record_episode")[turn % 2]
            sent |= {"task": text, "outcome": "done"} if turn % 2 else {"action": text}
            while True:
                try:
                    acknowledged.append(
                        (text, servers[place].call(token, call, **sent)["position"])
                    )
                    break
                except httpx2.TransportError:
                    assert place == 0
                    failures.append(text)
                    place = 1
            with lock:
                if next(done) == CLIENTS * WRITES // 2:
                    servers[0].command.signal(signal.SIGKILL)
        return acknowledged

    with serve_command(postgres_db) as first, serve_command(postgres_db) as second:
        servers, token = (first, second), first.token("writer", scopes=["user/*"])
        with ThreadPoolExecutor(CLIENTS) as pool:
            acknowledged = dict(it for each in pool.map(client, range(CLIENTS)) for it in each)
    assert (first.ran.code, second.ran.code, bool(failures)) == (-signal.SIGKILL, 0, True)
    with claimledger.open(postgres_db) as ledger:
        ledger.verify()
        log = ledger.as_of().log()
    writes = [it for it in log if it.kind in ("action", "source")]
    texts = [it.reason or it.body["text"].partition("\n")[0].split()[-1] for it in writes]
    assert Counter(texts) == dict.fromkeys(acknowledged, 1)
    assert len(acknowledged) == CLIENTS * WRITES
    for text, entry in zip(texts, writes, strict=True):
        ending = next(it for it in log[entry.number - 1 :] if it.ends_write)
        assert acknowledged[text] == ending.number


def test_under_the_duty_of_a_writer_it_writes_once_and_says_why_it_cannot_erase(postgres_server):
    with postgres.database(postgres_server) as db, prompt(db) as sql:
        role = f"server_{uuid4().hex}"
        token = claimledger.add_token(db, "root", role="admin").secret
        sql(f"CREATE ROLE {role} LOGIN")
        claimledger.grant(db, "writer", role)
        with serving(make_url(db).set(username=role).render_as_string(False)) as served:
            sent = {"text": "Hello.", "source": "note", "once": "1"}
            assert served.call(token, "ingest", **sent) == served.call(token, "ingest", **sent)
            refused = served.post(token, "erase", source="note", reason="asked")
        sql(f"DROP OWNED BY {role}")
        sql(f"DROP ROLE {role}")
    assert (refused.status_code, "lacks the duty" in refused.text) == (403, True)


def test_it_signs_timestamps_and_verifies_on_a_schedule_over_tls(tmp_path):
    db, kept = str(tmp_path / "a.db"), tmp_path / "kept" / "default"
    public = claimledger.keygen(tmp_path / "audit.key", "bank.example")
    token = claimledger.add_token(db, "agent", role="writer").secret
    stamper = authority.Authority(tmp_path / "authority")
    named = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    pair = authority.certified("Server", more=[named])
    private = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    chain = tmp_path / "chain.pem"
    chain.write_bytes(pair[0].private_bytes(authority.PEM, *private) + authority.pem(pair).encode())
    flags = ["--key", tmp_path / "audit.key", "--checkpoints", kept.parent, "--certificate", chain]
    flags += ["--checkpoint-every", "1s", "--verify-every", "1h"]
    with (
        loopback.confined(),
        loopback.serving(stamper) as url,
        serve_command(db, *flags, "--timestamp", url) as served,
        httpx2.Client(verify=ssl.create_default_context(cadata=authority.pem(pair))) as http,
    ):
        how = {"json": {"action": "paid"}, "headers": {"Authorization": f"Bearer {token}"}}
        position = http.post(f"{served.url}/v1/ledgers/default/record", **how).json()["position"]
        until((kept / f"{position:012}.checkpoint").exists)
    with claimledger.open(db) as ledger:
        note = max(kept.iterdir()).read_text()
        assert ledger.verify(checkpoint=note, key=public, authority=stamper.root).existed_by
    assert "ledger 'default': verified 2 entries" in served.ran.errors


@pytest.fixture
def schedule(tmp_path):
    claimledger.keygen(tmp_path / "audit.key", "bank.example")
    folder = CheckpointFolder(tmp_path / "kept")
    folder.path.mkdir()
    hourly, signing = timedelta(hours=1), {"key": tmp_path / "audit.key"}
    return Schedule(str(tmp_path / "a.db"), hourly, hourly, folder, signing)


def kept(schedule):
    return sorted(f"{it.parent.name} {int(it.stem)}" for it in schedule.folder.path.glob("*/*"))


def recorded(schedule, *actions, ledger="default"):
    with claimledger.open(schedule.database, ledger) as opened:
        for action in actions:
            opened.record(action)


def test_a_history_that_was_rewritten_is_reported_and_not_signed(schedule, caplog):
    recorded(schedule, "paid £40")
    recorded(schedule, "paid", ledger="gone")
    recorded(schedule, ledger="empty")
    for _ in range(2):
        schedule.for_each_ledger(schedule.checkpoint)
    os.unlink(schedule.database)  # noqa: PTH108
    recorded(schedule, "paid £4", "and more")
    recorded(schedule, "paid", ledger="../other")
    schedule.for_each_ledger(schedule.checkpoint)
    schedule.for_each_ledger(schedule.verify)
    assert kept(schedule) == ["%2E%2E%2Fother 2", "default 2", "gone 2"]
    errors = [it.getMessage() for it in caplog.records if it.levelname == "ERROR"]
    assert [(it.split("'")[1], "rewritten" in it, "no ledger named" in it) for it in errors] == [
        *[("default", True, False), ("gone", False, True)] * 2
    ]
    with serving(schedule.database, checkpoints=schedule.folder.path, **schedule.signing) as served:
        token = served.token("auditor")
        for call in ("checkpoint", "verify"):
            assert (
                "rewritten since the server signed it" in served.post(token, call).json()["detail"]
            )


def test_a_ledger_that_fails_to_verify_is_not_signed_until_it_is_mended(schedule):
    recorded(schedule, "paid £40")
    for wrong, right, signed in (("£40", "£4", []), ("£4", "£40", ["default 2"])):
        with unguarded(schedule.database), prompt(schedule.database) as sql:
            sql("UPDATE claimledger_parts SET text = replace(text, :a, :b)", a=wrong, b=right)
        claimledger.upgrade(schedule.database)
        schedule.for_each_ledger(schedule.verify)
        schedule.for_each_ledger(schedule.checkpoint)
        assert kept(schedule) == signed


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--jwks https://id.example/keys", "JWTs need --jwks, --issuer and --audience"),
        ("--checkpoint-every 1h", "needs a --key"),
        ("--verify-every soon", "write it as 30s"),
        ("--verify-every 0s", "write it as 30s"),
        ("--rate fast", "write it as 50/second"),
        ("--rate 0/minute", "write it as 50/second"),
        ("--key missing.key", "missing.key"),
        ("--certificate missing.pem", "missing.pem"),
        ("--scope user/1", "leave out --scope"),
        ("--port TAKEN", "give another --host or --port"),
    ],
)
def test_a_bad_flag_is_one_line(tmp_path, flags, complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        given = f"--port TAKEN {flags}".replace("TAKEN", str(taken.getsockname()[1]))
        ran = command(tmp_path / "a.db", "serve", *given.split())
    assert (ran.code, complaint in ran.errors, ran.errors.count("\n")) == (2, True, 1), ran
