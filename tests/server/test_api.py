"""The API as a client meets it: arguments, files, retries, limits and problems."""

import base64
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from types import SimpleNamespace

import pytest

import claimledger
from claimledger.server import guard
from support.servers import bearing, serving

CEO = {"subject": "Kelpworks Ltd", "predicate": "ceo"}
NOTE = "Dana Royle is the CEO of Kelpworks Ltd."
_names = (f"ledger-{number}" for number in count())


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(str(tmp_path_factory.mktemp("api") / "api.db"), max_body=200_000) as running:
        yield running


class Own:
    """A new ledger on the module's server, with an admin's token."""

    def __init__(self, served, name):
        self.served, self.name = served, name
        self.token = self.add("admin")

    def add(self, role, **terms):
        return self.served.token(role, ledgers=[self.name], **terms)

    def post(self, call, token=None, /, **arguments):
        return self.served.post(token or self.token, call, ledger=self.name, **arguments)

    def call(self, call, token=None, /, **arguments):
        return self.served.call(token or self.token, call, ledger=self.name, **arguments)

    def raw(self, call, **how):
        headers = bearing(self.token) | how.pop("headers", {})
        return self.served.http.post(f"/v1/ledgers/{self.name}/{call}", headers=headers, **how)


@pytest.fixture
def own(served):
    return Own(served, next(_names))


def problem(reply, status):
    assert (reply.status_code, reply.headers["content-type"]) == (
        status,
        "application/problem+json",
    )
    body = reply.json()
    assert (body["status"], body["type"].startswith("urn:claimledger:")) == (status, True)
    assert "Traceback" not in reply.text
    return body


def test_a_reply_is_the_librarys_result_at_the_viewpoint_asked_for(own):
    first = own.call("claim", **CEO, value="Dana Royle", source="registry", valid_from="2024")
    own.call("claim", **CEO, value="Piet Smalberg", source="press", valid_from="2025")
    reply = own.call(
        "get", **CEO, known_at=first["position"], valid_at="2025-06-01", reference="K1"
    )
    with claimledger.open(own.served.db, own.name) as ledger:
        answer = ledger.as_of(first["position"], "2025-06-01").get(**CEO)
        replay = ledger.replay(reply["receipt"])
    assert reply == answer.to_dict() | {"receipt": reply["receipt"]}
    assert (replay.matches, replay.receipt.actor, replay.receipt.reference) == (True, "admin", "K1")
    for _ in range(2):  # looking at a case does not add to it
        assert len(own.call("receipts", reference="K1")["items"]) == 1


def test_a_prompt_is_sent_if_asked_for_and_a_replay_gives_it_again(own):
    own.call("ingest", text=NOTE, source="release")
    assert "prompt" not in own.call("context", question="Who is the CEO?")
    shown = own.call("context", question="Who is the CEO?", prompt=True)
    assert NOTE in shown["prompt"]
    assert own.call("replay", receipt=shown["receipt"], prompt=True)["prompt"] == shown["prompt"]


def test_require_is_strict_and_its_refusal_has_the_evidence(own):
    asked = {"subject": "Ana Roe", "predicate": "residence"}
    own.call("remember", messages="I live in Leeds.", user="Ana Roe", time="2025-01-05")
    assert own.call("require", **asked)["value"] == "Leeds"
    own.call("remember", messages="We packed up the house and left town.", user="Ana Roe")
    refusal = problem(own.post("require", **asked), 409)
    assert (refusal["type"], refusal["cause"]) == ("urn:claimledger:refused", "unread")
    assert "left town" in refusal["answer"]["unread"][0]["citation"]["quote"]
    assert own.call("replay", receipt=refusal["receipt"])["receipt"]["outcome"] == "unread"
    assert own.call("require", **asked, strict=False)["value"] == "Leeds"


def test_an_entity_can_have_an_id_wherever_the_library_takes_one(own):
    ana = {"name": "Ana Roe", "id": "8f3a"}
    own.call("claim", subject=ana, predicate="plan", value="Gold", source="crm")
    row = {"subject": ana | {"id": "c01d"}, "predicate": "plan", "value": ana}
    [claim] = own.call("claim_many", rows=[row], source="crm")["claims"]
    assert (claim["subject_id"], claim["value_id"]) == ("c01d", "8f3a")
    assert own.call("require", subject=ana, predicate="plan")["value"] == "Gold"
    misspelt = own.post("get", subject={"name": "Ana Roe", "ID": "8f3a"}, predicate="plan")
    assert "unknown field `ID`" in problem(misspelt, 422)["detail"]


@pytest.mark.parametrize(
    ("body", "status", "complaint"),
    [
        (
            b'{"subject": "K", "predicate": "p", "value": 1, "source": "s", "actor": "x"}',
            422,
            "'actor'",
        ),
        (b'{"subject": "K", "predicate": "p", "value": 1}', 422, "missing required field `source`"),
        (b'{"subject": 7, "predicate": "p", "value": 1, "source": "s"}', 422, "at `$.subject`"),
        (b'{"subject": " ", "predicate": "p", "value": 1, "source": "s"}', 422, "is empty"),
        (b'{"subject": "K\\u0000", "predicate": "p", "value": 1, "source": "s"}', 422, "a NUL"),
        (b'{"value": 12345678901234567.89}', 422, "too many digits; quote it"),
        (b'{"value": 1e999999999999999999999}', 422, "too many digits"),
        (b'{"scope": "a", "scope": null}', 400, "'scope' twice"),
        (b"[]", 422, "Expected `object`"),
        (b'{"subject": ', 400, "not JSON"),
        (b'{"subject": "\xe9"}', 400, "not JSON in UTF-8"),
        (b'{"subject": "\\ud800"}', 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_bad_body_is_told_what_is_wrong_and_writes_nothing(own, body, status, complaint):
    assert complaint in problem(own.raw("claim", content=body), status)["detail"]
    assert own.call("log", kind="claim")["items"] == []


def test_a_body_reads_the_same_as_windows_saves_it_and_curl_sends_it(own):
    body = "\ufeff" + json.dumps(
        CEO | {"value": "Zoë", "source": "s"}, indent=1, ensure_ascii=False
    )
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = own.raw("claim", content=body.replace("\n", "\r\n").encode(), headers=headers)
    assert reply.json()["claims"][0]["value"] == "Zoë"
    assert own.raw("stats").status_code == 200


def test_other_mistakes_are_problems_too(own):
    assert "use one of: adopt_rules" in problem(own.post("gett"), 404)["detail"]
    wrong = own.served.http.get(f"/v1/ledgers/{own.name}/get", headers=bearing(own.token))
    assert (problem(wrong, 405)["title"], wrong.headers["allow"]) == ("Method not allowed", "POST")
    assert "serve --key" in problem(own.post("checkpoint"), 409)["detail"]
    assert "ingest_bytes" in problem(own.post("ingest", file=("a.txt", b"a")), 415)["detail"]
    assert "multipart" in problem(own.post("import_table", source="a"), 415)["detail"]


def test_a_fault_shows_neither_the_database_nor_users_text(own, monkeypatch, caplog):
    def fail(error):
        monkeypatch.setattr(
            "claimledger.services.claims.claim", lambda *_: (_ for _ in ()).throw(error)
        )
        return own.post("claim", **CEO, value="Dana", source="s")

    assert "/srv" not in str(problem(fail(claimledger.StorageError("/srv/bank.db: full")), 503))
    secret = "Dana"
    assert "Dana" not in str(problem(fail(KeyError(secret)), 500))
    assert "/srv/bank.db: full" in caplog.text
    assert "KeyError, raised at" in caplog.text
    assert "Dana" not in caplog.text


def test_no_argument_names_a_file_or_an_address(own, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("id,winner\n")
    for call, arguments in [
        ("decide_many", {"rows": str(sheet)}),
        ("extract", {"content": NOTE, "packs": [str(sheet)]}),
        ("original", {"source": "a", "path": str(tmp_path / "out")}),
        ("export", {"path": str(tmp_path / "out")}),
        ("report", {"path": str(tmp_path / "out")}),
        ("bundle", {"receipt": 1, "key": str(sheet)}),
        ("checkpoint", {"timestamp": own.served.url}),
        ("checkpoint", {"witnesses": [own.served.url]}),
    ]:
        assert list(arguments)[-1] in problem(own.post(call, **arguments), 422)["detail"]
    assert list(tmp_path.iterdir()) == [sheet]
    schemas = own.served.http.get("/openapi.json", headers=bearing(own.token)).json()["components"]
    sent = [it for name, it in schemas["schemas"].items() if name.endswith(("Arguments", "Form"))]
    names = {name for each in sent for name in each["properties"]}
    assert names.isdisjoint({"path", "paths", "manifest", "packs", "timestamp", "witnesses"})


def test_a_file_is_uploaded_with_its_details_or_sent_in_base64(own):
    fields = {"title": "2024", "trust": "80", "tags": '{"desk": "kyc"}', "keep_original": "true"}
    fields |= {"scope": "user/1", "also": ["a", "b"]}
    files = {"file": ("Zoë's note.md", f"# Note\n\n{NOTE}".encode())}
    assert own.raw("ingest_bytes", data=fields, files=files).json()["originals"] == 1
    [source] = own.call("sources", scope="user/1")["items"]
    assert [source[it] for it in ("name", "title", "trust", "tags")] == [
        *("Zoë's note.md", "2024", 80, {"desk": "kyc"})
    ]
    data = own.call("original", source="Zoë's note.md", scope="user/1")["data"]
    assert base64.b64decode(data) == files["file"][1]
    assert own.call("ingest_bytes", content=data, source="copy.md")["claims"] == 2
    refused = own.post("ingest_bytes", file=("scan.pdf", b"%PDF-1.7 cut short"))
    assert "scan.pdf" in problem(refused, 422)["detail"]
    assert "no argument 'tust'" in own.raw("ingest_bytes", data={"tust": "1"}, files=files).text


def test_a_table_and_a_filled_in_sheet_are_uploaded(own):
    own.call("define", predicate="tier")
    for name, tier in (("crm.csv", 1), ("billing.csv", 2)):
        table = (name, f"name,tier,notes\nKelpworks,{tier},x\n".encode())
        assert own.call("import_table", file=table, key="name", skip="notes")["claims"] == 1
    [conflict] = own.call("conflicts")["items"]
    sheet = f"id,winner,reason\n{conflict['id']},2,billing is right\n".encode()
    own.call("decide_many", file=("sheet.csv", sheet))
    assert own.call("require", subject="Kelpworks", predicate="tier")["value"] == "2"


def test_a_case_is_downloaded_and_verifies(full, tenants, tmp_path):
    token = full.token("auditor")
    (tmp_path / "case").write_bytes(full.post(token, "bundle", reference="case-ana").content)
    assert claimledger.verify_bundle(tmp_path / "case", tenants.public).reference == "case-ana"
    page = full.post(full.token("reviewer"), "report", reference="case-ana")
    assert page.headers["content-disposition"].startswith("attachment")
    assert "Zanzibar" in page.text
    note = full.call(token, "checkpoint")["checkpoint"]
    assert full.call(token, "verify", checkpoint=note, key=tenants.public)["checkpoint"]


def test_an_argument_gives_no_power_that_the_role_lacks(own):
    writer, reviewer = own.add("writer"), own.add("reviewer")
    own.call("ingest", text=NOTE, source="registry")
    again = {"text": "Nothing.", "source": "registry", "replaces": True}
    assert "replaces is for the role reviewer" in own.post("ingest", writer, **again).text
    table = {"file": ("registry", b"name,a\nK,1\n"), "key": "name", "replace": True}
    problem(own.post("import_table", writer, **table), 403)
    problem(own.post("report", reviewer, verify=True), 403)
    assert own.call("get", **CEO)["status"] == "supported"
    own.call("ingest", reviewer, **again)
    assert own.call("get", **CEO)["status"] == "unknown"


@pytest.mark.parametrize(
    ("terms", "asked", "read_under"),
    [
        ({"scopes": ["a"]}, {}, ["a"]),
        ({"scopes": ["a"], "also": ["rules", "faq/*"]}, {}, ["a", "rules"]),
        ({"scopes": ["a"], "also": ["rules", "faq/*"]}, {"also": ["faq/uk"]}, ["a", "faq/uk"]),
        ({"scopes": ["a"], "also": ["rules"]}, {"also": []}, ["a"]),
        ({"scopes": ["a"], "also": ["rules"]}, {"scope": "rules"}, None),
        ({"scopes": ["a"]}, {"scope": "A"}, None),
        ({"scopes": ["a"]}, {"scope": "ab"}, None),
        ({"scopes": ["a", "b"]}, {}, None),
        ({"scopes": ["a", "b"]}, {"scope": "b", "also": ["a"]}, ["b", "a"]),
        ({"scopes": ["*"]}, {"scope": None}, None),
        ({"scopes": ["user/*"]}, {"scope": "user/1/notes"}, ["user/1/notes"]),
        ({"scopes": ["user/*"]}, {"scope": "superuser/1"}, None),
        ({"scopes": ["u[12]?"]}, {"scope": "u1x"}, None),
        ({"scopes": ["u[12]?"]}, {}, ["u[12]?"]),
        ({}, {"scope": "a", "also": ["b"]}, ["a", "b"]),
        ({}, {}, []),
    ],
)
def test_a_request_acts_in_the_scopes_that_its_token_allows(own, terms, asked, read_under):
    reply = own.post("get", own.add("reader", **terms), **CEO, **asked)
    if read_under is None:
        problem(reply, 403)
    else:
        assert (
            own.call("replay", receipt=reply.json()["receipt"])["receipt"]["scopes"] == read_under
        )


def test_a_scope_in_the_url_or_as_a_pattern_is_refused_and_not_misread(own):
    assert "no query" in problem(own.post("ingest?scope=a", text=NOTE, source="s"), 422)["detail"]
    desk = own.add("reader", scopes=["user/*"])
    for asked in ({"scope": "user/*"}, {"scope": "user/1", "also": ["user/*"]}):
        assert "is a pattern" in problem(own.post("stats", desk, **asked), 422)["detail"]


def test_a_dry_run_leaves_its_key_for_the_real_thing(own):
    own.call("expire", dry_run=True, once="1")
    own.call("expire", once="1")
    problem(own.post("expire", once="1"), 409)


def test_a_token_of_two_ledgers_holds_only_where_it_is_still_logged(served):
    east, west = Own(served, next(_names)), Own(served, "west/2")
    token = served.token("reader", "app", ledgers=[east.name, west.name], scopes=["user/1"])
    assert [it.post("stats", token).status_code for it in (east, west)] == [200, 200]
    west.call("erase", scope="user/1", reason="asked")
    assert [it.post("stats", token).status_code for it in (east, west)] == [200, 401]
    claimledger.revoke_token(served.db, "app")
    assert "revoked" in problem(east.post("stats", token), 401)["detail"]


def test_a_retried_action_happens_once(own):
    paid = {"action": "paid £40", "reference": "K1", "once": "7"}
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: own.post("record", **paid), range(8)))
    assert {(it.status_code, it.text) for it in replies} == {(200, replies[0].text)}
    assert sorted("idempotent-replayed" in it.headers for it in replies) == [False] + [True] * 7
    reordered = own.post("record", **dict(reversed(paid.items())))
    assert reordered.text == replies[0].text
    other = own.post("record", **paid | {"action": "paid £400"})
    assert "another request" in problem(other, 422)["detail"]
    assert len(own.call("log", kind="action")["items"]) == 1


def test_a_retried_upload_gets_its_first_reply_and_a_retried_erasure_says_it_was_done(own):
    sent = {"file": ("note.txt", NOTE.encode()), "once": "a"}
    assert own.call("ingest_bytes", **sent) == own.call("ingest_bytes", **sent)
    problem(own.post("ingest_bytes", **sent | {"file": ("note.txt", b"Other.")}), 422)
    erasure = {"source": "note.txt", "reason": "asked", "once": "b"}
    position = own.call("erase", **erasure)["position"]
    assert problem(own.post("erase", **erasure), 409)["position"] == position
    assert problem(own.post("ingest_bytes", **sent), 409)["title"] == "Already done"
    assert own.call("sources")["items"] == []


def test_a_page_has_a_limit_and_says_when_it_is_cut(own):
    rows = [{"subject": f"Firm {it}", "predicate": "tier", "value": 1} for it in range(1001)]
    own.call("claim_many", rows=rows, source="crm")
    page = own.call("entities")
    assert (len(page["items"]), page["truncated"]) == (1000, True)
    assert len(own.call("entities", offset=1000)["items"]) == 1
    assert "<= 1000" in problem(own.post("entities", limit=1001), 422)["detail"]
    problem(own.post("entities", limit=None), 422)
    for call, asked, listed in (
        ("log", {"kind": "claim"}, "items"),
        ("diff", {"since": 0}, "changes"),
    ):
        first, rest = own.call(call, **asked), own.call(call, **asked, offset=1000)
        assert [(len(it[listed]), it["truncated"]) for it in (first, rest)] == [
            (1000, True),
            (1, False),
        ]
        assert rest[listed][0] not in first[listed]


def sent_raw(own, head, body=b""):
    """The start of the reply to a request whose body never all comes."""
    with socket.create_connection(("127.0.0.1", own.served.http.base_url.port), 60) as line:
        start = f"POST /v1/ledgers/{own.name}/ingest HTTP/1.1\r\nHost: here\r\n"
        line.sendall(f"{start}{head}\r\n\r\n".encode() + body)
        return line.recv(12).decode()


def test_a_large_or_stalled_body_is_refused_without_waiting_for_it(own, monkeypatch):
    signed = f"Authorization: Bearer {own.token}\r\n"
    assert sent_raw(own, "Content-Length: 100") == "HTTP/1.1 401"
    assert sent_raw(own, signed + "Content-Length: 200001") == "HTTP/1.1 413"
    chunk = b"30d41\r\n" + b" " * 200_001 + b"\r\n"
    assert sent_raw(own, signed + "Transfer-Encoding: chunked", chunk) == "HTTP/1.1 413"
    large = own.post("ingest_bytes", file=("a.txt", b"a" * 200_000))
    assert "200,000 bytes" in problem(large, 413)["detail"]
    monkeypatch.setattr(guard, "PATIENCE_SECONDS", 0.05)
    assert sent_raw(own, signed + "Content-Length: 100", b"{") == "HTTP/1.1 408"


def test_a_server_that_is_full_refuses_but_is_still_healthy(own, monkeypatch):
    monkeypatch.setattr(guard, "UNDER_WAY", 0)
    assert own.post("stats").headers["retry-after"] == "1"
    assert own.served.http.get("/health").status_code == 200


def test_each_caller_has_a_rate_of_their_own(tmp_path, monkeypatch):
    with serving(str(tmp_path / "a.db"), rate="2/hour") as served:
        busy, quiet = served.token("reader", "busy"), served.token("reader", "quiet")
        *allowed, refused = (served.post(busy, "stats") for _ in range(3))
        assert [it.status_code for it in (*allowed, served.post(quiet, "stats"))] == [200] * 3
        assert "2/hour" in problem(refused, 429)["detail"]
        assert 1 <= int(refused.headers["retry-after"]) <= 3600
        later = time.monotonic() + 3600
        monkeypatch.setattr(
            "claimledger.server.rates.time", SimpleNamespace(monotonic=lambda: later)
        )
        assert served.post(busy, "stats").status_code == 200
