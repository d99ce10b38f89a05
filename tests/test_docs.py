"""The examples in the README and the manual are run, so they cannot drift."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import claimledger
from claimledger.extract import rulebook
from support.sql import prompt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(examples).failed == 0


def test_the_packages_own_example():
    assert doctest.testmod(claimledger) == (0, 2)


@pytest.mark.parametrize("page", pages_with("console"))
def test_shell_examples(page, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "PYTHONUTF8": "1", "COLUMNS": "80", "CLAIMLEDGER_ACTOR": "ana"}
    environment["PYTHONPATH"] = str(ROOT)
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        last_line = "\nEND\n" if "<<'END'" in step else "\n"
        command, expected = step.replace("\\\n", "").split(last_line, 1)
        command += last_line
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        printed = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, **merged
        ).stdout
        assert doctest.OutputChecker().check_output(expected, printed, LOOSELY), printed


def test_sql_examples(db, open_ledger):
    story = Path(claimledger.__file__).parent / "cli" / "story"
    ledger = open_ledger("default", importing=True)
    for folder, day in [("january", "2025-01-15"), ("april", "2025-04-10"), ("june", "2025-06-20")]:
        ledger.ingest_path(story / folder, recorded_at=day)
    ledger.ingest_path(story / "tenancy.md", replaces="call-april.md", recorded_at="2025-06-20")
    with prompt(db) as sql:
        for block in blocks(ROOT / "docs" / "sql.md", "sql"):
            query, results = block.split(";")
            assert [f"-- {' | '.join(row)}" for row in sql(query)] == results.strip().split("\n")


def test_each_predicate_is_documented_with_an_example_that_gives_it(memory):
    page = (ROOT / "docs" / "extraction.md").read_text("utf-8")
    rows = dict(re.findall(r'^\| `(\w+)` \|.*\| "(.*)" \|$', page, re.MULTILINE))
    profile = (ROOT / "docs" / "profile.md").read_text("utf-8")
    rows |= dict(re.findall(r'^\| `(\w+)` \|.*\| "(.*)" \|$', profile, re.MULTILINE))
    papers = (ROOT / "docs" / "papers.md").read_text("utf-8")
    table = re.search(r"\| Predicate \|.*?\n\n", papers, re.DOTALL)[0]
    assert rows.keys() | set(re.findall(r"`(\w+)`", table)) == rulebook().predicates.keys()
    for predicate, text in rows.items():
        claims = memory.ingest(text, predicate, speaker="Ana Roe").claims
        assert predicate in [claim.predicate for claim in claims]


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_map_names_only_files_that_exist(page):
    named = re.findall(r"`([a-z_/]+(?:/|\.py|\.toml|\.json))`", (ROOT / page).read_text("utf-8"))
    assert len(named) > 20
    places = (ROOT, ROOT / "claimledger")
    assert [it for it in named if not any((place / it).exists() for place in places)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        file = page.parent / name if name else page
        assert file.exists()
        target = file.read_text("utf-8") if anchor else ""
        headings = [
            line.lower().replace(" ", "-") for line in re.findall(r"^#+ (.*)", target, re.MULTILINE)
        ]
        assert not anchor or anchor in headings
