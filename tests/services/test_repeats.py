"""`once`, by which a write that is sent again is not made again, and `acting_as`."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest

from claimledger import AlreadyDoneError, InputError
from support.sql import prompt, stored_bytes


def paying(ledger):
    return partial(ledger.record, "paid £40")


def actions(ledger):
    return len(ledger.as_of().log(kind="action"))


def test_a_key_holds_across_openings_for_one_actor_and_scope(ledger, open_ledger):
    first = ledger.once("k", paying(ledger), request="40")
    again = open_ledger("default")
    assert again.once("k", paying(again), request="40") == first
    with pytest.raises(InputError, match="used for another request"):
        again.once("k", paying(again), request="400")
    assert actions(ledger) == 1
    for other in (ledger.acting_as("bob"), ledger.within("a"), ledger.within("b")):
        assert other.once("k", paying(other)) != first
    assert actions(ledger) == 4
    ledger.verify()


def test_a_write_that_fails_leaves_nothing_and_its_key_free(ledger):
    def half():
        ledger.record("paid £40")
        return ledger.record("")

    with pytest.raises(InputError, match="is empty"):
        ledger.once("k", half)
    assert ledger.position == 0
    assert ledger.once("k", paying(ledger))["position"] == 2


def test_the_key_goes_with_an_outer_transaction_that_is_rolled_back(ledger):
    with suppress(ZeroDivisionError), ledger.transaction():
        ledger.once("k", paying(ledger))
        raise ZeroDivisionError
    assert ledger.once("k", paying(ledger))["position"] == ledger.position == 2


def test_callers_who_race_write_once_and_get_one_reply(ledger):
    # All have found the key unused before any writes, which shows too that none holds the lock.
    together = threading.Barrier(4, timeout=60)

    def write():
        together.wait()
        return ledger.ingest_bytes(b"Dana Royle is the CEO of Kelpworks Ltd.", "note.txt")

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: ledger.once("k", write), range(4)))
    assert replies == [replies[0]] * 4
    assert (replies[0]["new"], replies[0]["refused"]) == (1, [])


def test_a_retry_that_fails_because_the_first_try_won_gets_its_reply(ledger, open_ledger):
    [claim] = ledger.claim("Kelpworks", "ceo", "Dana", source="press").claims
    other, first = open_ledger("default"), []

    def late():
        first.append(other.once("k", partial(other.retract, claim.id, reason="wrong")))
        raise InputError("that claim is retracted already")

    assert [ledger.once("k", late)] == first


def test_an_erasure_takes_the_replies_that_could_repeat_it_and_no_others(db, ledger, tmp_path):
    ana, bob = ledger.within("ana"), ledger.within("bob")
    said = {
        it: partial(it.remember, f"I live in {city}.")
        for it, city in ((ana, "Leeds"), (bob, "Hull"))
    }
    replies = {it: it.once("k", write) for it, write in said.items()}
    ledger.once("k", partial(ledger.retract, replies[ana]["claims"][0]["id"], reason="moved"))
    position = ledger.erase(scope="ana", reason="asked").position
    assert b"leeds" not in stored_bytes(db, tmp_path)
    assert bob.once("k", said[bob]) == replies[bob]
    with pytest.raises(AlreadyDoneError) as refusal:
        ana.once("k", said[ana])
    assert (refusal.value.position, ledger.position) == (replies[ana]["position"], position)


def test_an_erasure_is_made_once_and_its_reply_is_not_kept(db, ledger):
    ledger.within("ana").claim("Ana", "city", "Leeds", source="form")
    erase = partial(ledger.erase, scope="ana", reason="asked")
    assert ledger.once("k", erase)["claims"][0]["value"] == "Leeds"
    ledger.within("ana").claim("Ana", "city", "Hull", source="form")
    with pytest.raises(AlreadyDoneError):
        ledger.once("k", erase)
    assert ledger.get("Ana", "city").status == "supported"
    with prompt(db) as sql:
        assert sql("SELECT reply FROM claimledger_replies") == [(None,)]


def test_a_key_is_kept_for_a_week(memory, clock):
    def pay(keys):
        for key in keys:
            memory.once(f"key {key}", paying(memory))

    clock("2030-01-01T00:00Z")
    pay([0])
    clock("2030-01-07T23:00Z")
    pay([*range(1, 200), 0])
    assert actions(memory) == 200
    clock("2030-01-08T01:00Z")
    pay([*range(200, 400), 0])
    assert actions(memory) == 401


def test_another_actor_borrows_the_ledger_with_its_scope_and_its_transaction(ledger):
    bob = ledger.within("a").acting_as("bob")
    with suppress(ZeroDivisionError), ledger.transaction():
        bob.record("undone")
        raise ZeroDivisionError
    with ledger.acting_as("cat") as cat:
        cat.record("one")
    bob.record("two")
    ledger.record("three")
    logged = [(it.actor, it.reason, it.scopes) for it in ledger.as_of().log(kind="action")]
    assert logged == [("cat", "one", ()), ("bob", "two", ("a",)), ("tester", "three", ())]
    with pytest.raises(InputError, match="actor is empty"):
        ledger.acting_as(" ")
