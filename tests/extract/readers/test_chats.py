"""Transcripts: each turn is a source, with the origin of whoever spoke it."""

import json
from hashlib import sha256

import pytest

from claimledger import InputError
from support.files import homes, jsonl, read, sources

TURNS = [
    {"role": "system", "content": "I live in Oslo."},
    {"role": "user", "content": "I live in Leeds."},
    {"role": "assistant", "content": "I live in Cork."},
    {"role": "tool", "name": "crm", "content": "I live in Riga."},
]


def summary(found):
    return [(name, it["origin"], it.get("speaker"), it["text"]) for name, it in found.items()]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("c.jsonl", jsonl(*TURNS)),
        ("c.json", jsonl(*TURNS)),
        ("c.json", json.dumps(TURNS)),
        ("c.json", json.dumps({"model": "m", "messages": TURNS}, indent=2).replace("\n", "\r\n")),
        ("c.jsonl", jsonl({"messages": TURNS})),
        ("c.jsonl", jsonl(*({"type": "event", "message": turn} for turn in TURNS))),
    ],
    ids=range(6),
)
def test_every_layout_gives_the_same_turns(memory, name, written):
    memory.ingest_bytes(written.encode(), name, speaker="Ana Roe", origin="document")
    assert summary(sources(memory)) == [
        (f"{name}#1", "agent", None, "I live in Oslo."),
        (f"{name}#2", "user", "Ana Roe", "I live in Leeds."),
        (f"{name}#3", "model", "assistant", "I live in Cork."),
        (f"{name}#4", "tool", None, "I live in Riga."),
    ]
    assert {source["thread"] for source in sources(memory).values()} == {name}
    assert {home for home in homes(memory) if home[0] == "Ana Roe"} == {("Ana Roe", "Leeds")}


def test_a_user_with_no_name_is_called_user(memory):
    named = {"role": "user", "name": "Lev Orlov", "content": "I live in Riga."}
    memory.ingest_bytes(jsonl(TURNS[1], named).encode(), "c.jsonl")
    assert homes(memory) == {("user", "Leeds"), ("Lev Orlov", "Riga")}


def test_a_call_is_kept_and_gives_no_claim(memory):
    arguments = '{"query":\n"Ana Roe lives in Leeds."}'
    call = {"id": "1", "type": "function", "function": {"name": "check", "arguments": arguments}}
    turns = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": {"found": False}},
        {"type": "function_call", "call_id": "2", "name": "find", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "2", "output": "Lev Orlov lives in Riga."},
    ]
    memory.ingest_bytes(jsonl(*turns).encode(), "c")
    assert [(it["origin"], it.get("title"), it["text"]) for it in sources(memory).values()] == [
        ("model", None, '```tool-call\ncheck({"query": "Ana Roe lives in Leeds."})\n```'),
        ("tool", "check", '{"found": false}'),
        ("model", None, "```tool-call\nfind({})\n```"),
        ("tool", "find", "Lev Orlov lives in Riga."),
    ]
    assert homes(memory) == {("Lev Orlov", "Riga")}


def test_a_result_within_the_users_turn_is_the_tools():
    def text(words):
        return {"type": "text", "text": words}

    call = {"type": "tool_use", "id": "t", "name": "crm", "input": {"id": 7}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": [text("Found.")]}
    turns = [
        {
            "role": "assistant",
            "content": [{"type": "thinking", "thinking": "?"}, text("On it."), call],
        },
        {"role": "user", "content": [result, {"type": "image", "source": {}}, text("Thanks.")]},
    ]
    found, report = read("c.json", json.dumps({"system": [text("Be brief.")], "messages": turns}))
    assert summary(found) == [
        ("c.json#0", "agent", None, "Be brief."),
        ("c.json#1", "model", "assistant", 'On it.\n\n```tool-call\ncrm({"id": 7})\n```'),
        ("c.json#2.1", "tool", None, "Found."),
        ("c.json#2", "user", "user", "Thanks."),
    ]
    assert [(note.place, note.text.split(": ")[1]) for note in report.notes] == [
        ("c.json: turn 1", "thinking"),
        ("c.json: turn 2", "image"),
    ]


@pytest.mark.parametrize(
    "time", [1743584400, 1743584400.0, 1743584400000, "1743584400", "2025-04-02T10:00+01:00"]
)
def test_times_are_iso_or_counted_from_1970(time):
    found, _ = read("c.jsonl", jsonl(TURNS[1] | {"timestamp": time}))
    assert found["c.jsonl#1"]["time"] == "2025-04-02T09:00:00Z"


def test_each_conversation_has_its_own_thread_and_lends_its_time():
    chats = [
        {"id": 7, "created_at": "2025-04-02", "messages": TURNS[1:2]},
        {"messages": TURNS[1:2]},
    ]
    found, _ = read("c.jsonl", jsonl(*chats))
    assert {name: (it["thread"], it.get("time")) for name, it in found.items()} == {
        "c.jsonl#1#1": ("7", "2025-04-02"),
        "c.jsonl#2#1": ("c.jsonl#2", None),
    }
    assert found["c.jsonl#1#1"]["sha256"] == sha256(json.dumps(TURNS[1]).encode()).hexdigest()


@pytest.mark.parametrize(
    "written", [jsonl, lambda *turns: json.dumps({"messages": turns})], ids=["lines", "document"]
)
def test_a_transcript_that_has_grown_adds_only_its_new_turns(memory, written):
    memory.ingest_bytes(written(*TURNS[:1]).encode(), "c.jsonl")
    report = memory.ingest_bytes(written(*TURNS).encode(), "c.jsonl")
    assert (report.new, report.duplicate) == (3, 1)


def test_a_bad_turn_is_named_and_the_rest_are_kept():
    bad = [
        ({"role": "narrator", "content": "x"}, "the role is 'narrator'"),
        ("hello", "not a JSON object"),
        ({"role": "user", "content": [{"type": "text", "text": 5}]}, "a part's text is 5"),
        ({"role": "user", "content": "x", "time": 1e30}, "the time is 1e+30"),
        ({"role": "user", "content": "x", "name": ["a"]}, "speaker"),
        ({"role": "user", "content": 5}, "the content is 5"),
    ]
    found, report = read("c.json", json.dumps({"messages": [*(it for it, _ in bad), TURNS[1]]}))
    assert list(found) == ["c.json#7"]
    for number, ((_, cause), refusal) in enumerate(zip(bad, report.refused, strict=True), 1):
        assert refusal.place == f"c.json: turn {number}"
        assert cause in refusal.reason


@pytest.mark.parametrize("first", ["// exported", "```json", '{"id": "c1", "messages": ['])
def test_a_broken_document_is_one_refusal_and_no_line_of_it_is_a_source(memory, first):
    written = f'{first}\n{{"role": "user", "content": "Hello."}}\n]'
    with pytest.raises(InputError, match=r"chat.json: broken JSON at line \d"):
        memory.ingest_bytes(written.encode(), "chat.json")
    assert memory.position == 0
