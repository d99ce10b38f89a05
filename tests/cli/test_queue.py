"""`queue`, `note`, and `decide` in bulk."""

import json
import re
from pathlib import Path

import pytest

import claimledger
from support.queues import rivals, with_every_kind


@pytest.fixture
def ledger(run):
    with (
        claimledger.open("claimledger.db", actor="tester") as opened,
        claimledger.open("claimledger.db", actor="bo") as colleague,
    ):
        yield with_every_kind(opened, colleague)


def test_each_item_has_one_line_and_its_own_page_has_a_command_that_settles_it(ledger, run):
    lines = run("queue").stdout.split("\n\n")[0].splitlines()
    assert len(lines) == 5
    assert max(map(len, lines)) <= 80
    for line in lines:
        item = line.split()[0]
        assert "Noted and assigned to bo" in run(["note", item, "asked", "--assign", "bo"]).stdout
        page = run(["queue", "--item", item]).stdout
        assert "tester: asked" in page
        assert "Assigned to bo" in page
        command = re.search("To settle it:\n  claimledger (.*)", page)[1]
        run(command.replace("WINNER", "'Ivo Marsh'"))
    assert run("queue").stdout.startswith("Nothing is open.")


def test_pages_marks_and_totals(ledger, run):
    item = rivals(ledger, "Orrin", "motto", "forged\nline \x1b[2J" + "long " * 40, "other")
    ledger.record("lent", receipts=[ledger.as_of(receipts=True).get("Orrin", "motto").receipt])
    ledger.note(item, "asked", assign="bo")
    line, rest = run("queue --limit 1").stdout.split("\n", 1)
    assert line.endswith("…  [1 action, 1 note, @bo]")
    assert "\x1b" not in line
    assert "6 open: 2 conflicts, 1 ruling to approve" in rest
    assert "add --offset 1" in " ".join(rest.split())
    assert json.loads(run("queue --assignee bo --json").stdout)["total"] == 1
    assert "Unassigned" in run(f"note {item.id} --unassign").stdout
    assert "--item" in run(f"queue {item.id[:8]}").stderr


def test_a_narrow_line_keeps_its_matter_its_dates_and_its_marks(run):
    flight = "AA-1007-MIA-PHX"
    with claimledger.open("claimledger.db") as ledger:
        times = ("6:10 p.m.", "6:10 p.m.", "6:02 p.m.", "7:43 p.m.")
        item = rivals(ledger, flight, "actual_arrival", *times)
        ledger.record("paid", receipts=[ledger.as_of(receipts=True).facts(flight).receipt])
        ledger.decide(item.id, "A", reason="the gate log")
        ledger.claim(flight, "actual_arrival", "9:00 p.m.", source="tower")
        for name, end in (("Ann", "2025-01-01"), ("Bob", "2023-01-01"), ("Cy", "2021-01-01")):
            ledger.claim("K", "ceo", name, source=name, valid_from="2020-01-01", valid_to=end)
        for item in ledger.as_of().queue("K"):
            ledger.decide(item.id, "Ann", reason="minutes")
        ledger.revoke(ledger.as_of().rulings("K")[0], reason="wrong")
    assert [line[10:] for line in run("queue").stdout.splitlines()[:2]] == [
        f"{flight}, actual_arrival: 6:10 p.m. +3  [1 action, lapsed]",
        "K, ceo, from 2021-01-01 to 2023-01-01: Ann | Bob",
    ]
    assert "Did you mean actual_arrival?" in run("queue --predicate actual_arival").stderr
    assert "These are rulings 1 to 2. For more" in run("rulings --limit 2").stdout
    assert "These are conflicts 3 to 3. That is the last" in run("conflicts --offset 2").stdout
    assert "Only the last 2 sources" in run("sources --limit 2").stdout


def test_a_sheet_has_every_row_and_a_bad_one_sets_the_exit_code(run):
    with claimledger.open("claimledger.db") as ledger:
        ledger.define("grade")
        claims = [{"subject": f"F-{n}", "value": v} for n in range(25) for v in ("good", "poor")]
        ledger.claim_many(claims, predicate="grade", source="crm")
    sheet = run("queue --kind conflict --csv").stdout.replace('"grade",""', '"grade","good"')
    Path("queue.csv").write_text(sheet.replace('"good"', '"fair"', 1))
    trial = run("decide --from queue.csv --reason seen --dry-run", 2)
    assert "line 3: F-1, grade: good" in trial.stdout
    result = run("decide --from queue.csv --reason seen", 2)
    assert result.stdout.startswith("24 ruled, 1 refused.")
    assert result.stderr.startswith("refused: line 2: the winner 'fair' is none of the sides")
    assert "0 settled, 1 left open" in run("decide --policy latest").stdout


@pytest.mark.parametrize(
    "line",
    [
        "decide",
        "decide abcdef12 Dana",
        "decide abcdef12 Dana --reason r --dry-run",
        "decide abcdef12 --from queue.csv",
        "decide --policy latest --id 7",
        "queue --csv --json",
        "queue --all --limit 3",
        "note abcdef12 --assign bo --unassign",
    ],
)
def test_bad_usage(run, line):
    run("claim Tain chair Dana --source registry")
    assert "--help" in run(line, 2).stderr
