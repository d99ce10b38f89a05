"""What an auditor sees of an agent's memory."""

import claimledger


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
