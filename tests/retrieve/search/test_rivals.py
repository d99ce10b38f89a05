"""A claim with very many rivals shows a few of them, and counts the rest."""

import asyncio
from datetime import date, timedelta

import pytest
from click.testing import CliRunner
from mcp import Client

import claimledger
from claimledger.cli import main
from claimledger.integrations.mcp import create_server

ANA, QUESTION = "Ana Roe", "What is Ana Roe's balance?"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("rivals") / "bank.db"


@pytest.fixture(scope="module")
def bank(path):
    """A balance seen on 160 days, and not defined as sampled, so that all are rivals."""
    with claimledger.open(path) as ledger:
        ledger.define("balance", cardinality="one")
        days = (date(2024, 1, 1) + timedelta(n) for n in range(160))
        rows = [{"value": 1000 + n, "seen_at": str(day)} for n, day in enumerate(days)]
        ledger.claim_many(rows, subject=ANA, predicate="balance", source="bank")
        yield ledger


def values(item):
    return [claim.value for claim in item.claims]


def test_a_search_shows_the_latest_eight(bank):
    found = bank.search(QUESTION)
    first = found.items[0]
    assert values(first) == [str(1159 - n) for n in range(9)]
    assert (first.contested, len(first.rivals), first.omitted_rivals) == (True, 8, 151)
    assert "Rivals not shown: 151" in found.to_prompt()
    replay = bank.replay(found.receipt)
    assert (replay.matches, replay.to_prompt()) == (True, found.to_prompt())


def test_only_the_rivals_of_a_valid_time_are_counted(bank):
    first = bank.as_of(valid_at="2024-01-20").search(QUESTION).items[0]
    assert (len(first.rivals), first.omitted_rivals) == (8, 11)


def test_a_profile_has_the_conflict_once(bank):
    [fact] = bank.context("Hello", user=ANA).profile
    assert (len(fact.rivals), fact.omitted_rivals) == (8, 151)


@pytest.mark.parametrize("budget", [40, 100, 300])
def test_a_small_budget_leaves_a_rival_or_nothing(bank, budget):
    view = bank.as_of()
    context = view.context(QUESTION, user=ANA, budget=budget)
    for found, items in (
        (evidence := view.search(QUESTION, budget=budget), evidence.items),
        (context, context.profile + context.items),
    ):
        assert bool(items) == (budget > 40)
        assert found.tokens <= budget
        assert all(it.rivals and len(it.rivals) + it.omitted_rivals == 159 for it in items)


def test_every_side_comes_before_a_second_claim_of_any_and_the_upheld_first(memory):
    memory.define("tier", cardinality="one")
    for value, voices in (("Bronze", 1), ("Silver", 1), ("Gold", 12), ("Tin", 1)):
        for voice in range(voices):
            memory.claim(ANA, "tier", value, source=f"{value} {voice}")
    memory.decide(memory.as_of().conflicts()[0], "Bronze", reason="checked")
    [item] = memory.as_of().search("Ana Roe tier", source="Tin 0").items
    assert values(item) == ["Tin", "Bronze", "Gold", "Silver", *["Gold"] * 5]
    assert item.omitted_rivals == 6


def test_the_command_and_the_tool_give_the_count(bank, path):
    printed = CliRunner().invoke(main, ["--db", str(path), "search", QUESTION]).stdout
    assert "151 more rivals: see `conflicts`" in printed

    async def call():
        async with Client(create_server(bank)) as client:
            return await client.call_tool("search", {"query": QUESTION})

    first = asyncio.run(call()).structured_content["items"][0]
    assert (len(first["rivals"]), first["omitted_rivals"]) == (8, 151)
