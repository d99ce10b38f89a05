"""The commands for timestamps, witnesses, keys and proofs."""

import json
import re
import shlex
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.authority import Authority
from support.loopback import Reply, serving
from support.witness import ML_DSA, Witness

MANUAL = Path(__file__).parents[2] / "docs" / "checkpoints.md"


@pytest.fixture
def urls(run, tmp_path):
    """A ledger, its key and the files that the manual names. Gives where its servers really are."""
    run("claim K ceo Ada --source registry")
    public = run("keygen audit.key --name bank.example/kyc").stdout.strip()
    origin = json.loads(run("checkpoint --key audit.key --json").stdout)["origin"]
    authority, witnesses = Authority(tmp_path / "tsa"), [Witness("w1"), Witness("w2", ML_DSA)]
    for witness in witnesses:
        witness.logs[origin] = [public]
    Path("tsa.pem").write_text(authority.root)
    Path("witnesses.txt").write_text("".join(f"{each.key}\r\n" for each in witnesses), "utf-8-sig")
    authority.openssl("genpkey", "-algorithm", "ed25519", "-out", "../hsm.pem")
    authority.openssl("pkey", "-in", "../hsm.pem", "-pubout", "-out", "../hsm-public.pem")
    answers = {"tsa": authority, "w1": witnesses[0], "w2": witnesses[1]}
    answers["busy"] = lambda _: Reply(503, b"\x1b[2Jbusy")
    with ExitStack() as stack:
        yield {name: stack.enter_context(serving(each)) for name, each in answers.items()}


def test_the_manuals_examples_that_need_a_server_or_a_signer(run, urls):
    script = "".join(
        re.findall(r"^```sh\n(.*?)^```", MANUAL.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    )
    script = re.sub(r"https://(\w+)\.example", lambda found: urls[found[1]], script)
    assert "https:" not in script
    printed = []
    for line in script.replace("\\\n", "").splitlines():
        command, _, file = line.removeprefix("claimledger ").partition(" > ")
        result = run(command)
        assert result.stderr == ""
        printed.append(result.stdout)
        if file:
            Path(file).write_bytes(result.stdout_bytes)
    assert re.search(r"It existed by 2\S+Z\.\nTimestamped by CN=Example Time\.\n$", printed[1])
    assert re.search(r"It existed by 2\S+Z\.\nCosigned by w1, w2\.\n$", printed[3])
    Path("note").write_text(printed[5], "utf-8")
    assert "vouches for the first" in run("verify --since note --key hsm.pub").stdout


def test_what_was_not_checked_is_said_and_a_failure_prints_no_checkpoint(run, urls):
    made = run(f"checkpoint --key audit.key --timestamp {urls['tsa']} --witness {urls['w1']}")
    assert re.findall("without (--[a-z-]+)", made.stderr) == ["--authority", "--witness-key"]
    Path("note").write_bytes(made.stdout_bytes)
    verify = "verify --checkpoint note --key audit.key.pub"
    said = run(verify).stdout
    assert (said.count("Not checked"), "existed" in said) == (2, False)
    verify = verify.replace("--checkpoint", "--since")  # which takes less time
    assert "it lacks w2" in run(f"{verify} --witness-key witnesses.txt", 1).stderr
    Path("proof").write_bytes(run("prove --entry 3 --checkpoint note").stdout_bytes)
    asked = "--authority tsa.pem --witness-key witnesses.txt --quorum 1 --json"
    for command in (verify, "verify-proof proof --key audit.key.pub"):
        result = json.loads(run(f"{command} {asked}").stdout)
        assert (result["authority"], result["witnesses"]) == ("CN=Example Time", ["w1"])
        run(f"{command} {asked} --existed-by 2020-01-01", 1)
    Path("empty").touch()
    for flag in ("--witness-key", "--authority", "--since"):
        run(f"{verify} {flag} empty", 2)
        run(f"{verify} {flag} ''", 2)
    for flag in ("--timestamp", "--witness"):
        failed = run(f"checkpoint --key audit.key {flag} {urls['busy']}", 3)
        assert (failed.stdout, "\x1b" in failed.stderr) == ("", False)
    partly = (
        f"checkpoint --key audit.key --witness {urls['busy']} --witness {urls['w1']} --quorum 1"
    )
    assert "give the witnesses' keys too" in run(partly, 2).stderr
    assert "has its quorum, but the witness" in run(f"{partly} --witness-key witnesses.txt").stderr


def test_a_signing_command_may_print_base64_and_its_faults_are_told(run, urls):
    run("keygen hsm --import hsm-public.pem")
    assert "exists" in run("keygen hsm --import hsm-public.pem", 2).stderr
    sign = "openssl pkeyutl -sign -rawin -inkey hsm.pem -in /dev/stdin"
    for command, cause in [
        ("false", "ended with status 1"),
        ("./no-such-signer", "cannot be run"),
        ("echo a", "neither 64 bytes nor base64"),
        ("true", "no signature by this key"),
    ]:
        assert cause in run(["checkpoint", "--key", "hsm.pub", "--sign-with", command], 3).stderr
    encoded = shlex.join(["sh", "-c", f"{sign} | openssl base64"])
    rotate = ["rotate-key", "--key", "hsm.pub", "--sign-with", encoded, "--old-key", "audit.key"]
    assert "give an earlier checkpoint" in run(rotate, 2).stderr
    Path("note").write_bytes(run("checkpoint --key audit.key").stdout_bytes)
    assert run([*rotate, "--checkpoint", "note"]).stderr == ""
    for name in ("third", "fourth"):
        run(f"keygen {name}")
    run("rotate-key --key third", 2)
    assert (
        "did not vouch"
        not in run(
            ["rotate-key", "--key", "third", "--old-key", "hsm.pub", "--old-sign-with", sign]
        ).stdout
    )
    assert "did not vouch" in run("rotate-key --key fourth --lost third.pub").stdout
    run("verify")
