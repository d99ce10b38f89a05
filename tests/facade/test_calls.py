"""The table of calls, and the async twins that are made from it."""

import asyncio
import inspect
from datetime import timedelta

import pytest

from claimledger import AsyncLedger, AsyncView, Ledger, View
from claimledger.facade.calls import LEDGER_CALLS, UNSET, VIEW_CALLS


def public(owner):
    return {name for name in dir(owner) if not name.startswith("_")}


@pytest.mark.parametrize(
    ("plain", "twin", "calls"), [(View, AsyncView, VIEW_CALLS), (Ledger, AsyncLedger, LEDGER_CALLS)]
)
def test_each_call_has_a_twin_with_its_signature_and_docstring(plain, twin, calls):
    assert public(plain) == public(twin)
    for name, call in calls.items():
        method = getattr(twin, name)
        assert inspect.iscoroutinefunction(method)
        assert inspect.signature(method) == inspect.signature(call.method)
        assert method.__doc__ == call.method.__doc__


def test_every_argument_has_a_type_that_can_be_resolved():
    for call in (*VIEW_CALLS.values(), *LEDGER_CALLS.values()):
        assert not [it for it in call.arguments.values() if isinstance(it.annotation, str)]


def test_options_are_spelt_out():
    arguments = LEDGER_CALLS["search"].arguments
    assert list(arguments)[:4] == ["query", "reference", "retention", "limit"]
    half_life = arguments["half_life"]
    assert (half_life.annotation, half_life.default) == (timedelta | str | None, UNSET)


def test_a_ledgers_call_is_a_read_only_if_it_is_the_views_made_now():
    for name, call in LEDGER_CALLS.items():
        assert (call.read is not None) == call.method.__doc__.startswith(f"`View.{name}`, now")


def test_a_twin_can_act_as_another_and_write_once(memory):
    async def act():
        async with AsyncLedger(memory).acting_as("bot") as bot:  # which closes nothing
            replies = [await bot.once("key", lambda it: it.record("paid")) for _ in range(2)]
            return replies, await bot.authenticate("made up")

    (first, again), token = asyncio.run(act())
    assert (first, token) == (again, None)
    assert [it.actor for it in memory.as_of().log(kind="action")] == ["bot"]
