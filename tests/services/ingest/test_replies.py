"""A bare answer in an ingested chat is read with the question before it."""

import json

import pytest

import claimledger

ASKING = {"role": "assistant", "content": "Any allergies?"}
ANSWER = {"role": "user", "content": "shellfish"}


def allergies(ledger):
    return [side.value for side in ledger.get("Ana Roe", "allergy").values]


def lines(*turns):
    return "\n".join(map(json.dumps, turns)).encode()


def whatsapp(*said):
    return "".join(f"14/05/2024, 09:1{at} - {it}\n" for at, it in enumerate(said)).encode()


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("chat.json", json.dumps([ASKING, ANSWER]).encode(), ["shellfish"]),
        ("chat.jsonl", lines(ASKING, ANSWER), ["shellfish"]),
        ("chat.jsonl", lines(ASKING | {"thread": "a"}, ANSWER | {"thread": "b"}), []),
        (
            "chat.jsonl",
            lines(ASKING | {"thread": "a"}, ASKING | {"thread": "b"}, ANSWER | {"thread": "a"}),
            ["shellfish"],
        ),
        ("chat.txt", whatsapp("Tor Aasen: Any allergies?", "Ana Roe: shellfish"), ["shellfish"]),
        ("chat.txt", whatsapp("Tor Aasen: Sarah, any allergies?", "Ana Roe: shellfish"), []),
        ("chat.txt", whatsapp("Ana Roe: Any allergies?", "Ana Roe: shellfish"), []),
        (
            "chat.txt",
            whatsapp("Ida Lund: Hi", "Tor Aasen: Any allergies?", "Ana Roe: shellfish"),
            [],
        ),
        (
            "call.txt",
            b"Ana Roe: I need a table.\n\nTor Aasen: Any allergies?\n\nAna Roe: shellfish\n",
            ["shellfish"],
        ),
    ],
)
def test_an_answer_goes_with_the_question_that_was_put_to_its_speaker(memory, name, data, expected):
    memory.ingest_bytes(data, name, speaker="Ana Roe")
    assert allergies(memory) == expected
    assert memory.ingest_bytes(data, name, speaker="Ana Roe").new == 0
    assert memory.reextract().retracted == 0


def test_the_order_of_files_changes_nothing(tmp_path):
    files = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    files[0].write_bytes(lines(ASKING, ANSWER, ASKING))
    files[1].write_bytes(lines(ANSWER | {"content": "latex"}))
    digests = set()
    for order in (files, files[::-1]):
        with claimledger.open(":memory:") as ledger:
            for file in order:
                ledger.ingest_path(file, speaker="Ana Roe", thread="t", time="2025-01-10")
            assert allergies(ledger) == ["shellfish"]
            digests.add(ledger.as_of(valid_at="2025-02-01").digest())
    assert len(digests) == 1
