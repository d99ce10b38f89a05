"""The commands for originals and for retention classes."""

import json
from pathlib import Path

MEMO = b"Ana Roe lives in Cork.\r\n"


def test_an_original_is_kept_given_back_and_shown_in_a_preview(run):
    Path("memo.txt").write_bytes(MEMO)
    Path("towns.csv").write_bytes(b"name,town\r\nOrrin,Cork\r\n")
    assert "Originals: 1 kept." in run("ingest memo.txt --keep-original").stdout
    assert "Originals: 1 kept." in run("import towns.csv --key name --keep-original").stdout
    run("original towns.csv -o back.csv")
    assert Path("back.csv").read_bytes() == Path("towns.csv").read_bytes()
    assert run("original memo.txt -o -").stdout_bytes == MEMO
    assert "File exists" in run("original memo.txt -o back.csv", 2).stderr
    described = json.loads(run("original memo.txt --json").stdout)
    assert (described["size"], "data" in described) == (len(MEMO), False)
    assert "Original files: memo.txt" in run("erase --source memo.txt --reason x --dry-run").stdout


def test_a_class_is_given_listed_and_expired(run):
    run("retain audit --at-least 184 --covers source,table")
    assert "even those that name brief" in run("retain brief --at-most 0").stderr
    run("claim Kelp fee 5 --source bank --retention brief")
    run("get Kelp fee --retention audit")
    run("get Orrin fee --retention brief")
    run("record paid --retention brief")
    assert "sources, tables" in run("retain").stdout
    run("retain --at-least 3", 2)
    shown = " ".join(run("expire --yes").output.split())
    assert "Kept back by class audit keeps a receipt until" in shown
    assert "Erased 0 sources, 1 claim, 2 other entries" in shown
    run("retain audit --covers none")
    assert json.loads(run("retain --json").stdout)["items"][0]["covers"] == []
