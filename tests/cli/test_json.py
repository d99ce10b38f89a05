"""Every command that gives a result can give it as JSON."""

import json
from pathlib import Path

import click

from claimledger.cli import main


def commands(group):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from ((f"{name} {inner}", each) for inner, each in commands(command))
        else:
            yield name, command


def test_every_command_with_a_result_has_the_flag():
    lacking = {
        name
        for name, command in commands(main)
        if not any("--json" in option.opts for option in command.params)
    }
    # A shell script, a narrated tour and the servers.
    assert lacking == {"completion", "demo", "mcp", "serve"}


def test_keygen_gives_the_public_key_and_never_the_private_one(run):
    assert run("keygen plain.key").stdout == Path("plain.key.pub").read_text()
    assert json.loads(run("keygen audit.key --name bank.example --json").stdout) == {
        "name": "bank.example",
        "public_key": Path("audit.key.pub").read_text().strip(),
        "private_key_file": "audit.key",
        "public_key_file": "audit.key.pub",
    }


def test_a_checkpoint_holds_the_note_that_verify_takes(run):
    run("claim Kelpworks ceo Dana --source registry")
    run("keygen audit.key")
    signed = json.loads(run("checkpoint --key audit.key --json").stdout)
    assert signed["checkpoint"] == run("checkpoint --key audit.key").stdout
    assert signed["checkpoint"].startswith(signed["origin"] + "\n")
    Path("note").write_bytes(signed["checkpoint"].encode())
    verified = json.loads(run("verify --checkpoint note --key audit.key.pub --json").stdout)
    assert (signed["position"], signed["root"]) == (verified["position"], verified["root"])


def test_a_proof_is_json_either_way(run):
    run("claim Kelpworks ceo Dana --source registry")
    assert json.loads(run("prove --entry 1 --json").stdout) == json.loads(
        run("prove --entry 1").stdout
    )
