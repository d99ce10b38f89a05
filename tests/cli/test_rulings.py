import csv
import io
import json
import re
from pathlib import Path

import pytest

LISTINGS = [
    "facts",
    "history =K",
    "conflicts",
    "diff --since-position 0",
    "entities",
    "entities --duplicates",
    "log",
]


@pytest.mark.usefixtures("story")
def test_an_analyst_weighs_rules_and_explains(run):
    refusal = run('require "Kelpworks Ltd" ceo', 1)
    assert (refusal.stdout, "Piet Smalberg" in refusal.stderr) == ("", True)
    assert json.loads(run('require "Kelpworks Ltd" ceo --json', 1).stdout)["cause"] == "contested"
    listed = run("conflicts --precedence press-release.md").stdout
    assert "Dana Royle (preferred)" in listed
    conflict = re.search(r"Conflict (\w+)", listed)[1]
    ruling = re.search(
        r"ruling (\d+)", run(f'decide {conflict} "Dana Royle" --reason filed').stdout
    )[1]
    assert run('require "Kelpworks Ltd" ceo').stdout == "Dana Royle\n"
    assert "first revoke" in run(f'decide {conflict} "Piet Smalberg" --reason no', 1).stderr
    run(f"revoke {ruling} --reason hasty")
    why, diff = run('why "Kelpworks Ltd" ceo').stdout, run("diff --since 2025-04-30").stdout
    assert all(
        text in why for text in ("by rule ceo.appointed", f"Ruling {ruling}, revoked", "hasty")
    )
    assert re.search(r"corrected .*Bristol.*\nBACK-DATED", diff)
    assert (
        max(map(len, (why + diff + run("log").stdout + run("entities").stdout).splitlines())) <= 80
    )


@pytest.mark.usefixtures("story")
def test_names_are_proposed_judged_and_suggested(run):
    run('claim "I. Doyle" residence York --source crm')
    assert re.search(r"I\. Doyle +Imara Doyle +initials", run("entities --duplicates").stdout)
    run('link "I. Doyle" "Imara Doyle" --reason "one passport"')
    assert "contested" in run('get "Imara Doyle" residence').stdout
    run('unlink "I. Doyle" "Imara Doyle" --reason mistaken')
    run('distinguish "I. Doyle" "Imara Doyle" --reason cousin')
    assert "No likely duplicates" in run("entities --duplicates").stdout
    assert "closed" in run("conflicts --closed").stdout
    for line, code in [
        ("get Kelpworks ceo", 0),
        ("history Kelpwork", 0),
        ("require Kelpworks ceo", 1),
    ]:
        assert "Did you mean Kelpworks Ltd?" in run(line, code).stderr


def test_an_import_reports_its_rows_and_exits_2_if_it_refused_any(run):
    Path("a.csv").write_text("Symbol,Security,Listed\nK,Kelp,03/04/2025\nL,ragged\n")
    line = "import a.csv --key Symbol --map Security=Name --source index --snapshot 2025-06-30"
    assert "--day-first or --month-first" in run(line, 2).stderr
    result = run(f"{line} --day-first", 2)
    assert result.stdout.startswith("Rows: 1 read, 1 refused.\nClaims: 2 new, 0 duplicate.")
    assert result.stderr.startswith("refused: a.csv:3: it has 2 fields")
    assert "index row 2 (Security)" in run("get K name").stdout


def test_define_takes_every_setting(run):
    run("define status --cardinality many --exclusive 'open, \"shut, for good\"' --unique")
    for subject, value in [("K", "open"), ("K", "shut, for good"), ("L", "open")]:
        run(["claim", subject, "status", value, "--source", "s"])
    assert {each["kind"] for each in json.loads(run("conflicts --json").stdout)["items"]} == {
        "exclusive",
        "unique",
    }
    assert "held by L" in run("get K status").stdout
    run("define status --shared --exclusive ''")
    assert "No conflicts" in run("conflicts").stdout


def test_no_cell_of_a_listing_can_become_a_formula(run):
    run("define @p")
    for subject, value in [
        ("=K", "=1+1"),
        ("=K", "-2;=3"),
        ("+Kelp Works", "\t=4"),
        ("+Kelpworks", '"\n=5'),
    ]:
        run(["--actor", "@ana", "claim", "--source", " =s", "--", subject, "@p", value])
    for listing in LISTINGS:
        heading, *rows = csv.reader(io.StringIO(run(f"{listing} --csv").stdout))
        assert rows
        assert {len(row) for row in rows} == {len(heading)}
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert "'=1+1" in run("facts --csv").stdout


def test_a_refusal_on_the_command_line_gives_its_receipt(run):
    run("claim K ceo Ada --source a"), run("claim K ceo Ben --source b")
    receipt = re.search(r"Receipt (\d+)", run("require K ceo --receipt", 1).stderr)[1]
    assert "Returned: K, ceo is contested" in run(f"replay {receipt}").stdout
    assert len(json.loads(run("receipts --json").stdout)["items"]) == 1
