"""--scope and --also, and the commands that list scopes and ledgers."""

import json

import pytest


@pytest.fixture
def two(run):
    run("claim Ana plan Gold --source crm --scope ana")
    run("--scope bob claim Ana plan Iron --source crm")


@pytest.mark.usefixtures("two")
@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("get Ana plan --scope ana", ["Gold"]),
        ("--scope ana get Ana plan --also bob", ["Gold", "Iron"]),
        ("--scope cy --also bob get Ana plan", ["Iron"]),
        ("--scope cy get Ana plan", []),
        ("get Ana plan", ["Gold", "Iron"]),
    ],
)
def test_a_read_obeys_the_scope_wherever_it_is_given(run, line, values):
    assert [it["value"] for it in json.loads(run(f"{line} --json").stdout)["values"]] == values


@pytest.mark.usefixtures("two")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--scope ana get Ana plan --scope bob", "before the command or after it"),
        ("get Ana plan --also bob", "--also needs a --scope"),
        ("get Ana plan --scope ''", "the scope is ''"),
        ("verify --scope ana", "verify concerns the whole ledger"),
        ("--scope ana export log.jsonl", "export concerns the whole ledger"),
        ("--scope ana erase --source crm --reason asked --yes", "Put --scope after `erase`"),
        ("--scope ana backup copy.db", "works on the whole database"),
        ("ledgers --scope ana", "works on the whole database"),
    ],
)
def test_what_cannot_be_restricted_is_refused(run, line, message):
    assert message in run(line, 2).stderr


@pytest.mark.usefixtures("two")
def test_scopes_and_ledgers_are_listed(run):
    run("--ledger other init")
    assert run("scopes").stdout == "ana: 4 entries\nbob: 4 entries\n"
    assert run("scopes z").stdout == "No scopes.\n"
    assert json.loads(run("ledgers --json").stdout) == {"ledgers": {"default": 8, "other": 0}}


@pytest.mark.usefixtures("two")
@pytest.mark.parametrize("line", ["get Ana plan", "why Ana plan", "history Ana", "log"])
def test_an_auditor_is_shown_which_scope_each_came_from(run, line):
    printed = run(line).stdout
    assert "scope ana" in printed
    assert "scope bob" in printed
