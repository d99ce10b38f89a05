"""An agent's memory from the command, and what an auditor sees of it."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import claimledger
from claimledger.cli import main


def test_the_log_and_the_replays_show_what_the_agent_was_given(run):
    with claimledger.open("claimledger.db") as ledger:
        ledger.set_procedure("triage", "Be brief.")
        ledger.prefer("user", "seat", "aisle")
        ledger.feedback("triage", False, comment="Too curt")
        context, procedure = ledger.context("Which seat?"), ledger.procedure("triage")
    assert "unhelpful: Too curt" in run("log").stdout
    assert "triage: “Be brief.”" in run(f"replay {procedure.receipt}").stdout
    assert "aisle" in context.to_prompt()
    assert run(f"replay {context.receipt} --prompt").stdout == context.to_prompt() + "\n"
    assert "has no prompt" in run(f"replay {procedure.receipt} --prompt", code=2).stderr


def test_a_turn_is_remembered_and_its_context_has_a_receipt(run):
    said = run('remember "I live in Leeds." --user "Ana Roe" --time 2025-01-01 --scope ana').stdout
    assert "Remembered 1 turn in Ana Roe." in said
    assert "Leeds" in said
    run('remember Noted. --role assistant --user "Ana Roe" --scope ana')
    found = run("context where do I live --scope ana")
    assert '"residence" "Leeds"' in found.stdout
    assert "(model-made)\n| Noted." in found.stdout
    receipt = found.stderr.removeprefix("Receipt ").removesuffix(".\n")
    assert run(f"replay {receipt} --prompt").stdout == found.stdout
    others = json.loads(run("context Leeds --scope bob --json").stdout)
    assert (others["items"], others["turns"], type(others["receipt"])) == ([], [], int)


TURNS = [{"role": "user", "content": "Is kelp a plant?"}, {"role": "assistant", "content": "No."}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TURNS, indent=2),
        json.dumps({"model": "any", "messages": TURNS}),
        "\ufeff" + "".join(json.dumps(turn) + "\r\n\r\n" for turn in TURNS),
    ],
    ids=["list", "request", "lines"],
)
def test_messages_come_from_a_file_or_a_pipe_and_are_kept_once(run, content):
    Path("turns.json").write_bytes(content.encode())
    first = json.loads(run("remember --file turns.json --thread a --json").stdout)
    assert first["sources"] == ["a#1", "a#2"]
    piped = CliRunner().invoke(main, "remember - --thread a", input=content.encode())
    assert "Remembered 0 turns in a, and skipped 2" in piped.stdout


def test_with_a_role_json_is_the_text_of_one_turn(run):
    Path("crm.json").write_text('{"customer": {"name": "Ida Lund", "dob": "1984-03-02"}}\n')
    assert "1984-03-02" in run('remember --file crm.json --role tool --user "Ida Lund"').stdout


@pytest.mark.parametrize(
    ("line", "content", "cause"),
    [
        ("remember", b"", "Give a TEXT or a --file"),
        ("remember ' '", b"", "the text is empty"),
        ("remember a.json", b"[]", "put --file before it"),
        ("remember --file a.json", b"[]", "a.json has no messages"),
        ("remember --file a.json", b'{"role": "user", "content": "Hi"}\n{"role"', "a.json:2: "),
        ("remember --file a.json", b'{"says": "Hi"}', "message 1"),
        ("remember --file a.json", b"\xff\xfe[\x00", "not UTF-8"),
        ("remember --file b.json", b"", "b.json: No such file"),
        ("remember Hi --time soon", b"", "soon"),
    ],
)
def test_what_cannot_be_remembered_makes_no_ledger(run, line, content, cause):
    Path("a.json").write_bytes(content)
    assert cause in run(line, code=2).stderr
    assert not Path("claimledger.db").exists()
