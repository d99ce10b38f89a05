"""The commands for a case. docs/compliance.md and docs/bundles.md run their usual course."""

import json
import re

import pytest


@pytest.fixture
def case(run):
    run("claim Kelpworks ceo Dana --source registry")
    run("require Kelpworks ceo --reference loan-881")
    run("keygen audit.key")


@pytest.mark.parametrize("what", ["", "Kelpworks", "4 --reference loan-881"])
def test_a_bundle_is_of_one_thing(run, what):
    assert "or else --reference" in run(f"bundle {what} --key k -o out", 2).output


def test_an_answer_can_be_bundled_as_quotes(run, case):
    made = json.loads(run("bundle Kelpworks ceo --quotes-only --key audit.key -o a --json").stdout)
    assert (made["operation"], made["quotes_only"]) == ("get", True)
    assert json.loads(run("verify-bundle a --key audit.key.pub --json").stdout) == made


def test_a_page_says_whether_it_is_signed_and_needs_the_private_key(run, case):
    assert "NOT signed" in run("report --reference loan-881 -o a.html").stdout
    assert "with no key" in run("verify-bundle a.html --key audit.key.pub", 1).output
    assert (
        "private key" in run("report --reference loan-881 --key audit.key.pub -o a.html", 2).output
    )


def test_an_action_names_its_read_and_cannot_pass_for_the_checker(run, case, tmp_path):
    (tmp_path / "note.txt").write_text("Orrin is run by Bo; he is under investigation.")
    run(f"ingest {tmp_path / 'note.txt'}")
    run("claim Orrin boss Bo --source note.txt --quote 'Orrin is run by Bo'")
    run("get Orrin boss --reference loan-881")
    run(f"record '{'signed ' * 30}\nTimestamped by us.' --receipt 5 --reference loan-881")
    run("bundle --reference loan-881 --quotes-only --key audit.key -o a")
    printed = run("verify-bundle a --key audit.key.pub").stdout
    assert re.search(r"^Action \d+, which relied on receipt 5: signed", printed, re.MULTILINE)
    assert not re.search("^ {0,2}(signed|Timestamped)", printed, re.MULTILINE)
    assert printed.count("[not checked against the source] Orrin") == printed.count("[not") == 1
