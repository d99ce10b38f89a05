"""Reviewing conflicts, rulings and sources from the command."""

import json


def data(run, line):
    return json.loads(run(f"{line} --json").stdout)


def text(run, line, code=0):
    return " ".join(run(line, code).output.split())


def test_a_conflict_is_folded_ruled_on_approved_and_left_out(run, tmp_path):
    rows = [f"K,rating,{value},agency {n}" for n, value in enumerate(["AA"] * 5 + ["BB"])]
    (tmp_path / "r.csv").write_text("\n".join(["subject,predicate,value,source", *rows]))
    run("import r.csv")
    said = run("conflicts").stdout
    assert said.startswith("No conflicts so far")
    assert "define rating" in run("conflicts --csv").stderr
    [command] = (line for line in said.splitlines() if "claimledger define" in line)
    run(command.replace("claimledger", "") + " --four-eyes")

    assert "5 claims from 5 sources: " in text(run, "conflicts")
    assert text(run, "conflicts --unfold").count("agency") == 6
    [conflict] = data(run, "conflicts")["items"]
    ruling = data(run, f"decide {conflict['id']} AA --reason most")["ruling"]["entry"]
    assert f"Ruling {ruling}, by tester for AA, awaits approval: most" in text(run, "get K rating")
    assert "another actor" in text(run, f"approve {ruling} --reason mine", 2)
    run(f"--actor bo approve {ruling} --reason checked")
    assert "Approved by bo" in text(run, "conflicts")
    assert text(run, "conflicts --open").startswith("No open conflicts.")
    assert "Chose AA over BB By tester" in text(run, "rulings --by bo --state standing")

    run("claim K rating CC --source blog")
    assert "has lapsed: it did not see K, rating: CC (blog" in text(run, "conflicts --open")


def test_a_source_is_shown_and_its_claim_corrected(run, tmp_path):
    (tmp_path / "fees.csv").write_text("subject,predicate,value,valid_to\nK,fee,$5,2024\n")
    run("import fees.csv")
    run("claim K ceo Ada --source phone")
    listed = [(it["name"], it["live_claims"]) for it in data(run, "sources")["items"]]
    assert listed == [("fees.csv", 1), ("phone", 1)]
    assert "phone no text" in text(run, "sources")
    [old] = data(run, "sources fees.csv")["items"][0]["claims"]
    assert "give --value too" in text(run, f"correct {old['id']} --value-id 7 --reason typo", 2)
    said = text(run, f"correct {old['id']} --value $50 --valid-to '' --reason typo")
    assert "K, fee: $50, undated" in said
    shown = text(run, "sources fees.csv")
    assert "1 live claim and 1 retracted" in shown
    assert "value: $5 " in shown
    assert "$50, undated current correction" in shown
    assert "no source 'fee'" in text(run, "sources fee", 2)
