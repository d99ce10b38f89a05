import json
import re
from pathlib import Path

import pytest

import claimledger
from support.embedder import SubjectEmbedder


@pytest.fixture
def talk(run):
    turns = [("Ana", "Is the trawler mended?", "2025-03-01"), ("Lev", "Yes, mended.", "2025-04-01")]
    lines = (
        json.dumps({"id": who, "speaker": who, "text": it, "time": at}) for who, it, at in turns
    )
    Path("talk.jsonl").write_text("\n".join(lines))
    run("ingest talk.jsonl")


def cited(result):
    return [item["citation"]["source"] for item in json.loads(result.stdout)["items"]]


def test_filters_are_flags(run, talk):
    assert cited(run("search mended --speaker Ana --json")) == ["Ana"]
    assert cited(run("search mended --speaker Ana --speaker Lev --since 2025-04 --json")) == ["Lev"]
    assert "origin" in run("search mended --origin robot", 2).stderr


def test_explain_gives_shares_that_add_up(run, talk):
    explained = re.findall(r"Score (\S+): (.*)", run("search Lev trawler --explain").stdout)
    assert len(explained) == 2
    for score, shares in explained:
        figures = re.findall(r"[+-]\d+", shares.replace(",", ""))
        assert sum(map(int, figures)) == int(score.replace(",", ""))


def test_the_prompt_is_the_librarys(run, talk):
    with claimledger.open("claimledger.db") as ledger:
        expected = ledger.as_of().search("mended").to_prompt()
    assert run("search mended --prompt").stdout == f"{expected}\n"


def test_an_empty_result_says_why(run, talk):
    assert "Nothing bears on that." in run("search volcano").stdout
    assert "Nothing fits the budget." in run("search mended --budget 5").stdout


def test_embed_then_search_by_meaning(run, talk, monkeypatch):
    monkeypatch.setattr(claimledger.Embedder, "fetch", lambda download: SubjectEmbedder())
    assert "`embed` it" in run("search vessel --dense", 2).stderr
    assert "Embedded 2 passages" in run("embed").stdout
    assert cited(run("search vessel --dense --json")) == ["Ana"]


def test_no_abstain_gives_the_nearest_and_compare_what_changed(run, tmp_path):
    terms = tmp_path / "terms.txt"
    for days in (5, 10):
        terms.write_text(f"Refunds are paid within {days} days. Parking is free.")
        run(f"ingest {terms}")
    assert "(outdated)" in run("search volcano --no-abstain").stdout
    printed = run("compare terms.txt --old 1").stdout
    assert "- “Refunds are paid within 5 days.” [0:31]" in printed
    assert "+ “Refunds are paid within 10 days.” [0:32]" in printed
    assert "Parking" not in printed


def test_tags_are_given_and_filtered_by_flags(run):
    for name, region in (("a", "uk"), ("b", "us"), ("c", "ie")):
        Path(f"{name}.txt").write_text(f"Refunds go to {region}.")
        run(f"ingest {name}.txt --tag region={region} --tag sum=1+1=2")
    found = run("search refunds --tag region=uk --tag region=ie --tag sum=1+1=2 --json")
    assert sorted(cited(found)) == ["a.txt", "c.txt"]
    assert "--tag NAME=VALUE" in run("ingest a.txt --tag region", code=2).output
    assert "--tag NAME=VALUE" in run("search refunds --tag region", code=2).output
