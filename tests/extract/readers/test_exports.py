"""The JSON that Slack, Telegram and ChatGPT export, and the time of any turn."""

import json

import pytest

from claimledger import InputError
from support.files import homes, read, sources

NINE = "2024-05-14T09:00:00Z"


def summary(found):
    return [(it.get("speaker"), it.get("time"), it["text"]) for it in found.values()]


def slack(user, text, **more):
    return {"type": "message", "user": user, "text": text, "ts": "1715677200.000000", **more}


@pytest.mark.parametrize(
    "saved", [list, lambda it: {"ok": True, "messages": it}], ids=["export", "API"]
)
def test_slack(saved):
    messages = [
        slack("U1", "<@U1> has joined the channel", subtype="channel_join"),
        slack("U1", "I live in ~Porto~ Ghent.", user_profile={"real_name": "Odile Varga"}),
        slack("U2", "<@U1> see <https://a.example|R&amp;D>\n&gt; I live in Riga."),
        slack("U1", "Look.", attachments=[{"text": "I live in Cork."}], thread_ts="1.2"),
        slack("", "I live in Oslo.", subtype="bot_message", username="Forms"),
    ]
    messages = [it | {"ts": f"1715677200.{'0' * n}"} for n, it in enumerate(messages, 1)]
    found, report = read("deals/2024-05-14.json", json.dumps(saved(messages)), speaker="Ana Roe")
    assert summary(found) == [
        ("Odile Varga", NINE, "I live in ~~Porto~~ Ghent."),
        ("U2", NINE, "Odile Varga see R&D\n> I live in Riga."),
        ("Odile Varga", NINE, "Look.\n\n> I live in Cork."),
        (None, NINE, "I live in Oslo."),
    ]
    assert [it["thread"] for it in found.values()] == ["deals", "deals", "deals#1.2", "deals"]
    assert ["no name for U2" in report.notes[0].text, len(report.notes)] == [True, 2]


def test_slacks_list_of_users_is_passed_over():
    found, report = read("users.json", json.dumps([{"id": "U1", "team_id": "T", "profile": {}}]))
    assert (found, report.refused, len(report.notes)) == ({}, (), 1)


@pytest.mark.parametrize(
    "saved", [dict, lambda it: {"chats": {"list": [it]}}], ids=["chat", "account"]
)
def test_telegram(memory, saved):
    sent = {"type": "message", "date": "2024-05-14T11:00:00", "date_unixtime": "1715677200"}
    sent |= {"from": "Odile Varga", "from_id": "user1"}
    messages = [
        {"id": 1, "type": "service", "date": "2024-05-14T10:00:00", "actor_id": "u", "text": ""},
        {"id": 2, **sent, "text": ["I live in ", {"type": "bold", "text": "Ghent"}, "."]},
        {"id": 3, **sent, "text": "I live in Porto.", "forwarded_from": "Bram"},
        {"id": 4, **sent, "text": [{"type": "strikethrough", "text": "I live in Riga."}]},
        {"id": 5, **sent, "text": "I live in Cork.", "from": None},
    ]
    export = json.dumps(saved({"name": "Odile", "id": 77, "messages": messages}))
    memory.ingest_bytes(export.encode(), "result.json", speaker="Ana Roe")
    assert homes(memory) == {("Odile Varga", "Ghent")}
    assert {name: it["time"] for name, it in sources(memory).items()} == {
        f"result.json#77#{number}": NINE for number in (2, 3, 4, 5)
    }


def node(parent, role, *parts, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": 1715677200.0, "content": content}
    return {"parent": parent, "message": message | more}


TREE = {
    "root": {"parent": None, "message": None},
    "system": node("root", "system", ""),
    "first": node("system", "user", "I live in Porto."),
    "reply": node("first", "assistant", "Porto is lovely."),
    "last": node("call", "assistant", "Noted."),
    "call": node("edited", "assistant", "Ana Roe lives in Riga.", recipient="bio"),
    "edited": node("system", "user", {"content_type": "image_asset_pointer"}, "I live in Ghent."),
}


def test_chatgpt_gives_its_live_branch(memory):
    export = [{"id": "c1", "title": "Moving", "mapping": TREE, "current_node": "last"}]
    report = memory.ingest_bytes(
        json.dumps(export).encode(), "conversations.json", speaker="Ana Roe"
    )
    assert summary(sources(memory)) == [
        ("Ana Roe", NINE, "I live in Ghent."),
        ("assistant", NINE, "```tool-call\nbio(Ana Roe lives in Riga.)\n```"),
        ("assistant", NINE, "Noted."),
    ]
    assert homes(memory) == {("Ana Roe", "Ghent")}
    assert report.notes[-1].text.endswith("regenerated: 2 of its messages")


@pytest.mark.parametrize(
    ("export", "cause"),
    [
        ({"mapping": TREE}, "which branch is live"),
        ({"mapping": {"a": node("a", "user", "Hi.")}, "current_node": "a"}, "broken at a"),
    ],
)
def test_a_branch_is_never_guessed(export, cause):
    with pytest.raises(InputError, match=cause):
        read("conversations.json", json.dumps(export))


@pytest.mark.parametrize(
    "fields",
    [
        {"createdAt": NINE},
        {"sent_at": "Tue, 14 May 2024 11:00:00 +0200"},
        {"ts": "1715677200.000000"},
        {"Timestamp": NINE},
        {"timestamp_ms": 1715677200000},
        {"timestamp": 1715677200000000},
        {"createdDateTime": NINE, "updatedAt": "2025-01-01"},
        {"datetime": NINE},
        {"createdAt": {"_seconds": 1715677200, "_nanoseconds": 0}},
        {"metadata": {"created_at": NINE}},
    ],
    ids=str,
)
def test_a_turn_keeps_its_own_time(memory, fields):
    turn = {"role": "user", "content": "I moved to Porto yesterday.", **fields}
    assert read("c.json", json.dumps([turn]))[0]["c.json#1"]["time"] == NINE
    memory.remember([turn], user="Ana Roe")
    assert memory.as_of().history("Ana Roe")[0].valid_from == "2024-05-13"


def test_a_time_that_cannot_be_read_is_not_replaced_by_today(memory):
    with pytest.raises(InputError, match="day or its month first"):
        memory.remember([{"role": "user", "content": "Hello.", "sentAt": "03/04/2021"}])


def test_a_time_into_a_recording_is_not_the_turns():
    found, _ = read("c.json", json.dumps([{"role": "user", "content": "Hello.", "ts": 12.5}]))
    assert "time" not in found["c.json#1"]
