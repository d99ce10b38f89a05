"""The commands that try, keep and apply rules."""

import json
import re
from pathlib import Path

import pytest

from claimledger.extract.rules.pack import PackedPredicate, Rule
from support.packs import GRANT, LENDING


@pytest.fixture(autouse=True)
def files(run):
    Path("lending.toml").write_text(LENDING)
    Path("note.txt").write_text(f"Notes\x07.\n\n{GRANT}\nIf Ana Roe moves to Leeds, call.\n")


def test_rules_test_needs_no_database_and_fails_on_a_failing_example(run):
    assert run("rules test lending.toml").stdout == "1 example in lending: 0 failed.\n"
    Path("lending.toml").write_text(LENDING.replace("-> $900", "-> $950"))
    shown = run("rules test lending.toml", code=1).stdout
    assert shown.startswith("lending.toml:13: Kelpworks")
    assert "missing:    Kelpworks Ltd -> $950 from 2024-05" in shown
    Path("lending.toml").write_text(LENDING.replace("event", "evnt"))
    assert "lending.toml:9: evnt" in run("rules test lending.toml", code=2).stderr
    assert "no such file" in run("rules test nothing.toml", code=2).stderr
    assert not Path("claimledger.db").exists()


def test_rules_adopt_refuses_a_failing_example(run):
    Path("lending.toml").write_text(LENDING.replace("-> $900", "-> $950"))
    assert "lending.toml:13: the example" in run("rules adopt lending.toml", code=2).stderr
    assert not Path("claimledger.db").exists()


def test_extract_shows_spans_rules_and_reasons_and_writes_nothing(run):
    shown = run("extract note.txt --pack lending.toml").stdout
    assert f"note.txt:3\n  [{GRANT}]\n" in shown
    assert "credit_limit: $900, from 2024-05 (credit_limit.granted)" in shown
    assert "note.txt:4\n" in shown
    assert "dropped: it is under a condition" in shown
    assert sorted(path.name for path in Path().iterdir()) == ["lending.toml", "note.txt"]
    assert "missing.db" in run("--db missing.db extract note.txt", code=2).stderr
    run("rules adopt lending.toml")
    before = Path("claimledger.db").read_bytes()
    [item] = json.loads(run("extract note.txt --json").stdout)["items"]
    assert [claim["citation"]["quote"] for claim in item["claims"]] == [GRANT]
    assert Path("claimledger.db").read_bytes() == before


def test_extract_lets_no_control_character_out(run):
    Path("odd.txt").write_text(
        "Note \x1b]0;x\x07 [red]. Ana Roe lives in Leeds. \u202eEnd." + " " * 200
    )
    shown = run("extract odd.txt").stdout
    assert "\\x1b]0;x\\x07 [red]. [Ana Roe lives in Leeds.] \\u202eEnd." in shown


def test_a_pack_from_adoption_to_its_end(run):
    run("ingest note.txt")
    position = json.loads(run("rules adopt lending.toml --json").stdout)["position"]
    assert "Already adopted" in run("rules adopt lending.toml").stdout
    assert "1 new, 0 retracted. Nothing was written." in run("reextract --dry-run").stdout
    assert "1 read, 1 changed (note.txt)" in run("reextract").stdout
    run("rules drop lending")
    assert json.loads(run("reextract --json").stdout)["retracted"] == 1
    assert "No pack is adopted" in run("rules list").stdout
    assert "credit_limit" in run(f"rules list --position {position}").stdout
    assert "pack lending: dropped" in run("log").stdout


def test_processes_give_the_same_digest(run):
    for ledger, jobs in (("one", 1), ("two", 2)):
        run(f"--ledger {ledger} rules adopt lending.toml")
        assert "Claims: 1 new" in run(f"--ledger {ledger} ingest note.txt --jobs {jobs}").stdout
    one, two = (json.loads(run(f"--ledger {it} digest --json").stdout) for it in ("one", "two"))
    assert one["digest"] == two["digest"]
    run("ingest note.txt --jobs 0", code=2)


def test_the_manuals_pack_gives_what_the_manual_shows(run):
    page = (Path(__file__).parents[2] / "docs" / "rule-packs.md").read_text("utf-8")
    fields = (*PackedPredicate.__struct_fields__, *Rule.__struct_fields__)
    assert [field for field in fields if not re.search(rf"`{field}[`.]", page)] == []
    Path("lending.toml").write_text(re.search(r"(?s)```toml\n(.*?)```", page)[1], "utf-8")
    note = "Ana Roe's credit limit is £900. If her overdraft limit is £50, say so."
    Path("note.txt").write_text(note, "utf-8")
    steps = re.findall(r"(?ms)^\$ claimledger ([^\n]*)\n(.*?)(?=^\$ |^```)", page)
    assert len(steps) == 3
    for command, shown in steps:
        assert run(command).stdout == shown
