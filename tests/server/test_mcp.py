"""MCP over HTTP, through the SDK's own client, and the examples that are agents."""

import asyncio
import logging
import runpy
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

import claimledger
from support.servers import bearing, serving

HOME = {"subject": "Ana Roe", "predicate": "residence"}
WRITES = ["remember", "claim", "record"]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("mcp") / "secret-place.db", max_body=200_000) as server:
        yield server


@asynccontextmanager
async def connected(served, token, query="", mode="auto"):
    """A function that calls a tool, and gives its result or else its error."""
    # The key is the same for every call, as a client's headers are.
    headers = bearing(token) | {"Idempotency-Key": "constant", "Host": "memory.bank.example"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(f"{served.url}/mcp{query}", http_client=http)
        async with Client(transport, mode=mode) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            call.tools = [tool.name for tool in (await client.list_tools()).tools]
            yield call


def once(served, token, tool, query="", **arguments):
    async def run():
        async with connected(served, token, query) as call:
            return call.tools, await call(tool, **arguments)

    return asyncio.run(run())


def post(served, token, query="", **body):
    """A bare request, with no handshake before it."""
    headers = bearing(token) | {"Accept": "application/json, text/event-stream"}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/list", **body}
    return served.http.post(f"/mcp{query}", headers=headers, json=message)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_two_scopes_at_once_each_see_only_their_own(served, mode):
    async def converse(name, town):
        token = served.token("writer", name, scopes=[f"{mode}/{town}"])
        async with connected(served, token, "?reference=case-1", mode) as call:
            turn = {"text": f"I live in {town}.", "role": "user", "speaker": "Ana Roe"}
            [claim] = (await call("remember", **turn))["claims"]
            found = await asyncio.gather(*(call("require", **HOME) for _ in range(5)))
            await call("record", action=f"wrote to {town}", receipts=[found[0]["receipt"]])
            assert "no argument 'scope'" in await call("get", **HOME, scope="other")
            return claim, found

    async def both():
        return await asyncio.gather(converse(f"{mode}/a", "Leeds"), converse(mode, "Bath"))

    (first, leeds), (second, bath) = asyncio.run(both())
    assert [it["value"] for it in (*leeds, *bath)] == ["Leeds"] * 5 + ["Bath"] * 5
    assert (first["actor"], first["origin"], first["trust"]) == (f"{mode}/a", "user", 20)
    sources = [it["citation"]["source"] for it in (first, second)]
    assert sources == [f"mcp/{mode}%2Fa#1", f"mcp/{mode}#1"]
    with claimledger.open(served.db) as ledger:
        replay = ledger.replay(bath[0]["receipt"])
    receipt = replay.receipt
    assert (replay.matches, receipt.actor, receipt.reference) == (True, mode, "case-1")
    assert (receipt.scopes, receipt.actions[0].action) == ((f"{mode}/Bath",), "wrote to Bath")


@pytest.mark.parametrize("role", ["reader", "auditor", "writer", "reviewer", "admin"])
def test_a_role_has_only_its_own_tools(served, role):
    token = served.token(role, scopes=[role])
    tools, result = once(served, token, "claim", **HOME, value="Hull")
    may_write = role not in ("reader", "auditor")
    assert {"get", "require", "explain"} < set(tools)
    assert [it for it in tools if it in WRITES] == WRITES * may_write
    assert ("Unknown tool" in result) != may_write
    assert bool(served.call(token, "get", **HOME)["values"]) == may_write


def test_the_url_chooses_among_what_the_token_allows(served):
    terms = {"ledgers": ["default", "bank"], "scopes": ["user/*"], "also": ["policy/*"]}
    token = served.token("writer", "many", **terms)
    query = "?ledger=bank&scope=user/1&also=policy/a&also=policy/b&trust=35"
    _, write = once(served, token, "claim", query, **HOME, value="York")
    assert [it["trust"] for it in write["claims"]] == [35]
    seen = [served.call(token, "get", ledger="bank", scope=f"user/{n}", **HOME) for n in (1, 2)]
    assert [it["status"] for it in seen] == ["supported", "unknown"]
    refusals = {
        "": 403,
        "?ledger=bank": 403,
        "?ledger=other&scope=user/1": 403,
        "?ledger=bank&scope=fraud": 403,
        "?ledger=bank&scope=user/1&also=fraud": 403,
        "?ledger=bank&scope=user/1&scope=user/2": 422,
        "?ledger=bank&scope=user/1&trust=101": 422,
    }
    assert {it: post(served, token, it).status_code for it in refusals} == refusals
    # For a token that may see everything, these must not pass for no scope.
    whole = served.token("writer", "whole")
    assert [post(served, whole, it).status_code for it in ("?scop=a", "?scope=")] == [422, 422]


def test_each_request_stands_alone_and_a_revoked_token_stops_at_once(served):
    token = served.token("reader", "brief")
    reply = post(served, token)
    assert (reply.status_code, reply.headers["content-type"]) == (200, "application/json")
    assert "mcp-session-id" not in reply.headers
    assert served.http.get("/mcp", headers=bearing(token)).status_code == 405
    large = post(served, token, params={"cursor": "x" * 200_000})
    assert (large.status_code, large.json()["type"]) == (413, "urn:claimledger:too-large")
    assert post(served, None).status_code == 401

    async def revoked_midway():
        async with connected(served, token) as call:
            assert (await call("get", **HOME))["receipt"]
            claimledger.revoke_token(served.db, token)
            with pytest.raises(MCPError):
                await call("get", **HOME)

    asyncio.run(revoked_midway())
    assert "revoked" in post(served, token).json()["detail"]


@pytest.mark.parametrize("kind", [claimledger.StorageError, KeyError])
def test_a_fault_tells_the_model_nothing_of_the_server(served, monkeypatch, kind):
    def failing(*_, **__):
        raise kind(str(served.db))

    monkeypatch.setattr(claimledger.Ledger, "as_of", failing)
    _, error = once(served, served.token("reader", kind.__name__), "get", **HOME)
    assert "try again" in error or "the server failed" in error
    assert not any(word in error for word in ("secret-place", "Traceback", "Idempotency"))


def test_the_sdk_logs_nothing_that_a_caller_wrote(served, caplog):
    token = served.token("reader", "noisy")
    with caplog.at_level(logging.DEBUG, "mcp"):
        for params in (
            {"name": "get", "arguments": HOME | {"known_at": "Zqxmark"}},
            {"name": "get", "arguments": {"Zqxmark": 1}},
            {"name": "Zqxmark"},
            {"name": ["Zqxmark"]},
        ):
            post(served, token, method="tools/call", params=params)
        post(served, token, method={"Zqxmark": 1})
    assert len([it for it in caplog.records if it.name.startswith("mcp.server")]) > 4
    assert "Zqxmark" not in caplog.text


def run_example(name, served, monkeypatch, capsys):
    """What it printed, and the actions that it recorded."""
    monkeypatch.setenv("CLAIMLEDGER_URL", served.url)
    monkeypatch.setenv("CLAIMLEDGER_TOKEN", served.token("writer", name, scopes=[name]))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / f"{name}.py"), run_name="__main__")
    with claimledger.open(served.db) as ledger:
        receipts = ledger.as_of().receipts(actor=name)
    required = [it for it in receipts if it.operation == "require"]
    return capsys.readouterr().out, [action.action for it in required for action in it.actions]


def test_the_example_client(served, monkeypatch, capsys):
    printed, actions = run_example("mcp_client", served, monkeypatch, capsys)
    assert "residence: Bristol (receipt" in printed
    assert "model-made" not in printed
    assert actions == ["used her residence", "asked for her phone"]


def test_the_example_agent(served, monkeypatch, capsys):
    printed, actions = run_example("support_agent", served, monkeypatch, capsys)
    assert "on its way to Whitby" in printed
    assert actions == [
        "sent a card to Leeds",
        "held the card back: unread",
        "sent a card to Whitby",
    ]


def test_the_client_is_told_why_it_was_refused(served):
    async def connect():
        async with connected(served, served.token("writer", "desk", scopes=["user/*"])) as call:
            await call("get", **HOME)

    with pytest.raises(BaseExceptionGroup) as refusal:
        asyncio.run(connect())
    assert refusal.group_contains(Exception, match=r"give a scope, within user/\*")
