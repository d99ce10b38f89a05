"""The MCP server, through the SDK's own client."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import claimledger
from claimledger.integrations.mcp import create_server
from claimledger.integrations.mcp.bounds import MOST_CHARACTERS

READS = ["search", "context", "get", "require", "history", "conflicts", "discrepancies"]
READS += ["compare", "explain", "path"]
CEO = {"subject": "Kelpworks Ltd", "predicate": "ceo"}


def converse(server, *calls):
    """The tools on offer, and each call's structured result or else its error."""

    async def run():
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            results = [await client.call_tool(*call) for call in calls]
        return tools, [r.content[0].text if r.is_error else r.structured_content for r in results]

    return asyncio.run(run())


def test_every_tool_over_stdio(tmp_path):
    db = tmp_path / "bank.db"
    with claimledger.open(db, "kyc") as ledger:
        ledger.claim(**CEO, value="Dana Royle", source="registry")
        ledger.ingest("The fee is £5.", "terms")
        ledger.ingest("The fee is £6.", "terms", replaces=True)
    command = "-m claimledger --ledger kyc --actor bot mcp --trust 30 --reference case-1".split()
    environment = {
        "PYTHONPATH": str(Path(claimledger.__file__).parents[1]),
        "CLAIMLEDGER_DB": str(db),
    }
    tools, results = converse(
        StdioServerParameters(command=sys.executable, args=command, env=environment),
        ("remember", {"text": "I work at Kelpworks Ltd.\n\n杭州", "speaker": "Ana Roe"}),
        ("claim", {**CEO, "value": "Tor Aasen"}),
        ("search", {"query": "who runs Kelpworks?"}),
        ("context", {"question": "who runs Kelpworks?"}),
        ("get", CEO),
        ("require", CEO),
        ("history", {**CEO, "limit": 1}),
        ("conflicts", {}),
        ("discrepancies", {}),
        ("compare", {"name": "terms"}),
        ("explain", CEO),
        ("path", {"start": "Ana Roe", "end": "Dana Royle"}),
    )
    assert [tool.name for tool in tools] == ["remember", "claim", "record", *READS]
    assert [tool.name for tool in tools if tool.annotations.read_only_hint] == READS
    for write in results[:2]:
        [claim] = write["claims"]
        assert (claim["actor"], claim["origin"], claim["trust"]) == ("bot", "agent", 30)
    search, context, get, required, history, conflicts, _, compared, _, path = results[2:]
    assert len(compared["changes"]) == 1
    assert (required.pop("refused"), required["cause"]) == (True, "contested")
    assert any(item["contested"] for item in search["items"])
    assert (get["status"], len(conflicts["items"][0]["values"])) == ("contested", 2)
    assert (len(history["items"]), history["truncated"]) == (1, True)
    assert "Kelpworks" in json.dumps(path)
    with claimledger.open(db, "kyc") as ledger:
        for name, result in zip(READS, results[2:], strict=True):
            replay = ledger.replay(result["receipt"])
            assert (replay.matches, replay.receipt.reference) == (True, "case-1")
            assert name == "context" or replay.result == result
        assert "杭州" in context["prompt"] == ledger.replay(context["receipt"]).to_prompt()
        ledger.verify()


def test_read_only_writes_nothing_but_receipts(memory):
    position = memory.claim(**CEO, value="Dana Royle", source="registry").position
    calls = [("claim", {**CEO, "value": "Tor Aasen"}), ("remember", {"text": "Hi"}), ("get", CEO)]
    tools, (claim, remember, get) = converse(create_server(memory, read_only=True), *calls)
    assert [tool.name for tool in tools] == READS
    assert ("Unknown tool" in claim, "Unknown tool" in remember) == (True, True)
    assert [(it.number, it.kind) for it in memory.as_of().log()[position:]] == [
        (get["receipt"], "receipt")
    ]


def test_the_model_cannot_move_the_operators_terms(memory):
    text = "Tor Aasen visited Kelpworks Ltd."
    position = memory.ingest(text, "registry", trust=90).position
    said = {**CEO, "value": "Tor Aasen"}
    _, errors = converse(
        create_server(memory),
        ("claim", said | {"trust": 100}),
        ("remember", {"text": "Hi", "origin": "document"}),
        ("get", CEO | {"ledger": "other"}),
        ("claim", said | {"source": "registry"}),
        ("claim", said | {"source": "registry", "quote": text}),
        ("claim", said | {"source": "registry", "quote": "Tor Aasen runs it"}),
        ("get", CEO | {"known_at": "soon"}),
        ("search", {"query": "x", "limit": 10**6}),
    )
    causes = [
        "'trust'",
        "'origin'",
        "'ledger'",
        "together",
        "too highly",
        "not in it",
        "soon",
        "50",
    ]
    assert [cause for cause, error in zip(causes, errors, strict=True) if cause not in error] == []
    assert memory.position == position


def test_a_quoted_claim_is_no_firmer_than_its_sentence(memory):
    texts = {
        "Ana Roe is unlikely to live in Leeds.": "hedges",
        "It is alleged that Ana Roe lives in Leeds.": "hedges",
        "Please confirm that Ana Roe lives in Leeds.": "only asked for",
        "i dont live in leeds": "denies",
    }
    for text in texts:
        position = memory.ingest(text, text, speaker="Ana Roe").position
    said = {"subject": "Ana Roe", "predicate": "residence", "value": "Leeds"}
    calls = [("claim", said | {"source": text, "quote": text}) for text in texts]
    _, errors = converse(create_server(memory), *calls)
    assert [it for it, error in zip(texts.values(), errors, strict=True) if it not in error] == []
    assert memory.position == position


def test_a_supported_quote_is_cited_and_a_thread_cannot_name_a_source(memory):
    memory.ingest("Kelpworks Ltd is steered by Tor Aasen.", "note")
    memory.remember("Hello.", thread="call", trust=80)
    _, (claimed, kept) = converse(
        create_server(memory, trust=5),
        ("claim", {**CEO, "value": "Tor Aasen", "source": "note", "quote": "by Tor Aasen"}),
        ("remember", {"text": '["Hello."]', "thread": "call"}),
    )
    assert claimed["claims"][0]["citation"]["source"] == "note"
    found = [(it.name, it.text, it.trust) for it in memory.as_of().sources()][1:]
    assert found == [("call#1", "Hello.", 80), (kept["sources"][0], '["Hello."]', 5)]


def test_the_context_has_the_thread_that_was_remembered(memory):
    _, (*_, found) = converse(
        create_server(memory),
        ("remember", {"text": "I live in Leeds.", "speaker": "Ana Roe", "thread": "a"}),
        ("remember", {"text": "Good day.", "speaker": "Tor Aasen", "thread": "b"}),
        ("context", {"question": "hello", "thread": "a"}),
    )
    assert (found["user"], found["thread"]) == ("Ana Roe", "mcp/a")
    assert '"residence" "Leeds"' in found["prompt"]


def test_require_is_strict_and_an_action_names_its_receipts(memory):
    home = {"subject": "Ana Roe", "predicate": "residence"}
    memory.remember("I live in Leeds.", user="Ana Roe", time="2025-01-01")
    memory.remember("Leeds is behind me, home is by the sea.", user="Ana Roe", time="2025-02-01")
    server = create_server(memory, reference="case-1")
    _, (strict, lax, stale) = converse(
        server,
        ("require", home),
        ("require", home | {"strict": False}),
        ("require", home | {"strict": False, "max_age": "1d"}),
    )
    assert (strict["refused"], strict["value"], strict["cause"]) == (True, None, "unread")
    assert "by the sea" in strict["answer"]["unread"][0]["citation"]["quote"]
    assert (lax["refused"], lax["value"], stale["cause"]) == (False, "Leeds", "stale")
    _, (_, wrong) = converse(
        server,
        ("record", {"action": "asked for her address", "receipts": [strict["receipt"]]}),
        ("record", {"action": "made it up", "receipts": [1]}),
    )
    assert "receipt" in wrong
    [action] = memory.replay(strict["receipt"]).receipt.actions
    assert (action.action, action.reference) == ("asked for her address", "case-1")


@pytest.mark.parametrize(
    ("terms", "standings"),
    [
        ({}, [("agent", 20), ("user", 20), ("model", 20), ("tool", 20)]),
        ({"trust": 40}, [("agent", 40), ("user", 40), ("model", 40), ("tool", 40)]),
        ({"origin": "user"}, [("user", 50), ("user", 50), ("model", 20), ("tool", 50)]),
        ({"origin": "model"}, [("model", 20)] * 4),
    ],
)
def test_a_role_changes_the_label_and_gains_no_trust(memory, terms, standings):
    said = {"user": "Ana Roe", "thread": "call"}
    _, (*_, crm, found) = converse(
        create_server(memory, **terms),
        ("remember", said | {"text": "She is in a hurry."}),
        ("remember", said | {"text": "I live in Leeds.", "role": "user"}),
        ("remember", said | {"text": "I live in the cloud.", "role": "assistant"}),
        (
            "remember",
            said
            | {"text": '{"customer": {"dob": "1984-03-02"}}', "role": "tool", "speaker": "crm"},
        ),
        ("search", {"query": "Leeds"}),
    )
    assert [(it.origin, it.trust) for it in memory.as_of().sources()] == standings
    assert ("model-made" in found["items"][0]["labels"]) == (terms.get("origin") == "model")
    assert [it.value for it in memory.get("Ana Roe", "residence").values] == ["Leeds"]
    assert terms.get("origin") == "model" or crm["claims"][0]["subject"] == "Ana Roe"


def test_a_huge_answer_is_cut_says_so_and_keeps_both_sides(memory):
    rows = [{**CEO, "value": "Dana Royle", "source": f"copy-{n}"} for n in range(80)]
    memory.claim_many([*rows, {**CEO, "value": "Tor Aasen", "source": "lone"}])
    _, results = converse(create_server(memory), ("get", CEO), ("conflicts", {}), ("explain", CEO))
    for result in results:
        text = json.dumps(result, ensure_ascii=False)
        assert (len(text) <= MOST_CHARACTERS, result["truncated"]) == (True, True)
        assert all(word in text for word in ("Dana Royle", "Tor Aasen", "claims_omitted"))


def test_bad_terms_stop_the_server_from_starting(memory):
    with pytest.raises(claimledger.InputError, match="origin"):
        create_server(memory, origin="god")


def test_the_model_is_kept_to_the_operators_scope(tmp_path):
    with claimledger.open(tmp_path / "bank.db") as ledger:
        for scope, name in (("bob", "Piet Smalberg"), ("policies", "Dana Royle")):
            ledger.within(scope).claim(**CEO, value=name, source="registry")
        command = ["-m", "claimledger", "--db", str(tmp_path / "bank.db"), "mcp"]
        command += "--scope ana --also policies".split()
        environment = {"PYTHONPATH": str(Path(claimledger.__file__).parents[1])}
        tools, (_, answer, refusal) = converse(
            StdioServerParameters(command=sys.executable, args=command, env=environment),
            ("remember", {"text": "I like kelp."}),
            ("get", CEO),
            ("get", {**CEO, "scope": "bob"}),
        )
        assert not any("scope" in tool.input_schema["properties"] for tool in tools)
        assert [side["value"] for side in answer["values"]] == ["Dana Royle"]
        assert "no argument 'scope'" in refusal
        assert [it.scope for it in ledger.as_of().sources()] == ["ana"]
