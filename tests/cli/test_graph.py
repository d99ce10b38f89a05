"""The commands that read the claims as a graph."""

import json
import shlex

import networkx
import pytest

import claimledger
from support.graphs import tell


@pytest.fixture(autouse=True)
def group(run):
    with claimledger.open("claimledger.db", actor="tester") as ledger:
        ledger.define("owner", chain=["holder+"], share="share", ultimate=True)
        ledger.ingest("Lunch was good.", source="diary")
        tell(
            ledger,
            "Kelp holder Norvane share=80% from=2019-05-03",
            "Norvane holder Ana share=50%",
            "Kelp ceo Dana",
            "Kelp ceo '[red]Tor' by=press",
        )


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("show Kelp", ["Facts", "Conflicts", "[red]Tor", "contested"]),
        ("path Dana Ana", ["Dana — Kelp — Norvane — Ana: contested", "against: Kelp, ceo: [red]"]),
        ("path Dana Ana", ["All hold from 2019-05-03"]),
        ("path Dana Ana --valid-at 2018-01-01", ["There is no path."]),
        ("path Dana Ana --depth 2", ["No path was found.", "greatest depth"]),
        (
            "query 'Kelp owner ?who [share: ?s]' --infer",
            ["who = Ana; s = 40%", "derived by", " × "],
        ),
        ("query 'Kelp owner ?who'", ["No rows.", "ask with infer"]),
        ("get Kelp owner", ["unknown", "add --infer"]),
        ("why Kelp owner --infer", ["How Ana follows:", "Norvane, holder: Ana [share: 50%]"]),
        ("overview", ["5 entities", "1 open conflict", "Dana (registry)"]),
        ("gaps", ["Open conflicts (1)", "diary “Lunch was good.”"]),
        ("stats", ["Claims: 4 live, 0 retracted.", "Conflicts: 1 open"]),
    ],
)
def test_text(run, line, said):
    printed = run(line).output
    assert [each for each in said if each not in " ".join(printed.split())] == []
    assert max(map(len, printed.splitlines())) <= 80


@pytest.mark.parametrize(
    "line",
    ["show Kelp", "path Dana Ana", "query '?f ceo ?p'", "graph", "overview", "gaps", "stats"],
)
def test_json_is_the_librarys_result(run, line):
    command, *arguments = shlex.split(line)
    with claimledger.open("claimledger.db") as ledger:
        position = ledger.position
        expected = getattr(ledger.as_of(position), command)(*arguments).to_dict()
    assert json.loads(run(f"{line} --position {position} --json").stdout) == expected


def test_graphml_alone_goes_to_stdout(run):
    result = run("graph Kelp --limit 2")
    assert len(networkx.parse_graphml(result.stdout).edges) == 2
    assert "raise --limit" in result.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("show Norvan", "did you mean Norvane?"),
        ("path Kelp Nobody", "no claim names Nobody"),
        ("query '?f ceo'", "character 7: expected a value"),
        ("gaps old", "stale"),
        ("graph --id 3", "--id needs an ENTITY"),
    ],
)
def test_bad_input(run, line, cause):
    result = run(line, 2)
    assert (result.stdout, cause in result.stderr) == ("", True)


def test_a_profile_does_not_repeat_its_facts_as_neighbours(run):
    run("--ledger own claim Tain ceo Ida --source s")
    run("--ledger own claim Lev employer Tain --source s")
    neighbours = run("--ledger own show Tain").stdout.partition("Neighbours")[2]
    assert "Lev, employer: Tain" in neighbours
    assert "Ida" not in neighbours


def test_days_are_those_of_the_ledgers_zone(run, monkeypatch):
    monkeypatch.setenv("CLAIMLEDGER_DB", "tokyo.db")
    run("init --zone Asia/Tokyo --importing")
    run("claim Ana residence Cork --source s --seen-at 2024-01-20 --recorded-at 2024-03-01T02:00")
    run("seal")
    assert "2024-03-01" in run("history Ana").stdout.partition("Valid at")[0]
    assert "last confirmed on 2024-01-20" in run("gaps stale").stdout
