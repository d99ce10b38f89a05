"""The report's command, and the timeline in the terminal."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import claimledger
from claimledger.cli import main
from support.sql import unguarded


@pytest.fixture(autouse=True)
def claims(run):
    run("define ceo --cardinality one")
    run("claim K ceo Piet --source a --valid-from 2015 --seen-at 2020-01-13")
    run("claim K ceo 杭州 --source b --valid-from 2025-03-01")
    run("claim K ceo Lev --source c --valid-to 2015")


def test_report_writes_a_page_and_fails_with_the_ledger(run):
    assert "1 timeline at 3 positions" in run("report K -o k.html").stdout
    receipt = json.loads(run("get K ceo --receipt --json").stdout)["receipt"]
    assert json.loads(run(f"report --receipt {receipt} -o k.html --json").stdout)["matches"]
    assert f"<bdi>Receipt {receipt}</bdi>" in Path("k.html").read_text("utf-8")
    assert "is no receipt" in run("report --receipt 1 -o k.html", code=2).stderr
    assert "no claim names" in run("report Q -o k.html", code=2).stderr
    with unguarded("claimledger.db") as sql:
        sql("UPDATE claimledger_entries SET body = replace(body, 'Piet', 'Pete')")
    assert "FAILED verification" in run("report -o k.html", code=1).stdout
    assert "Verification failed" in Path("k.html").read_text("utf-8")


def test_under_a_scope_it_does_not_verify_and_says_so(run):
    done = run("--scope u2 report -o k.html")
    assert "not verified" in done.stdout
    assert "or is in u2" in done.stderr
    assert "concerns the whole ledger" in run("--scope u2 report --verify -o k.html", 2).stderr


def test_history_draws_a_timeline(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    drawing = run("history K ceo").stdout.split("\n\n")[1].split("\n")
    assert sorted(drawing) == [
        "        2015          2020-01-13     2025-03-01",
        "Lev   ◂┄┤                                        ended",
        "Piet    ├━━━━━━━━━━━━━●━━━━━━━━━━━━━━┤           superseded",
        "杭州                                 ├━━━━━━━━━▸ current",
    ]
    plain = CliRunner(charset="ascii").invoke(main, ["history", "K", "ceo"]).stdout
    assert "Piet    |=============o==============|" in plain
    monkeypatch.setenv("COLUMNS", "30")
    assert "━" not in run("history K ceo").stdout


def test_a_replay_and_its_page_show_what_the_reader_was_warned_of(run, tmp_path):
    with claimledger.open(tmp_path / "claimledger.db") as ledger:
        for name, days in (("terms", 7), ("terms", 10), ("leaflet", 14)):
            text = f"Refunds for a cancelled order are paid within {days} working days."
            ledger.ingest(text, name, title="Refunds")
        ledger.remember("I live in Bath.", user="Ana Roe")
        ledger.remember("Bath is behind me now, so please hold my post.", user="Ana Roe")
        search = ledger.search("When are refunds for a cancelled order paid?").receipt
        get = ledger.get("Ana Roe", "residence").receipt
    warnings = {
        search: ["outdated", "discrepancy in duration"],
        get: ["unread passage on residence"],
    }
    for receipt, expected in warnings.items():
        printed = run(f"replay {receipt}").stdout
        run(f"report --receipt {receipt} -o page.html")
        page = (tmp_path / "page.html").read_text("utf-8")
        assert all(f"[{each}]" in printed and each.capitalize() in page for each in expected)
        assert "No unread passage or discrepancy" not in page
