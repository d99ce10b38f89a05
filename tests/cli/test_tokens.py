"""The commands `token add`, `token list` and `token revoke`."""

import json

import claimledger


def test_the_token_alone_is_printed_and_never_again(run):
    added = run("token add support --role writer --scope 'user/*' --also policies --expires 15m")
    [secret] = added.stdout.splitlines()
    with claimledger.open("claimledger.db") as ledger:
        token = ledger.authenticate(secret)
    assert (token.scopes, token.also, token.actor) == (("user/*",), ("policies",), "tester")
    assert token.id in added.stderr
    listed, log = run("token list").stdout, " ".join(run("log").stdout.split())
    assert all(it in listed for it in (token.id, "support", "writer", "active until"))
    assert f"token {token.id}: writer support: user/*" in log
    assert secret not in listed + log + run("token list --json").stdout
    assert "is revoked" in run("token revoke support --reason leaked").stdout
    assert f"token {token.id}: revoked: leaked" in run("log").stdout


def test_a_ledger_is_named_before_the_command_or_after_it(run):
    run("--ledger east token add agent --role reader")
    run("token add agent --role reader --ledger west --ledger north")
    assert "give an id" in run("token revoke agent", 2).stderr
    run("--ledger north token revoke agent")

    def listed(line):
        return [(it["ledgers"], it["state"]) for it in json.loads(run(line).stdout)["tokens"]]

    assert listed("token list --json") == [(["east"], "active"), (["north", "west"], "revoked")]
    assert listed("--ledger east token list --json") == [(["east"], "active")]


def test_a_scope_in_the_wrong_place_never_gives_a_token_for_everything(run):
    for line in ("--scope a token add x --role reader", "token --scope a add x --role reader"):
        assert "after `token add`" in run(line, 2).stderr
