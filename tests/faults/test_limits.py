"""Past a limit in docs/operations.md, the refusal takes little memory and little time."""

import io
import random
import sys
from functools import partial
from pathlib import Path

import pytest

import claimledger
from support.faults.children import Child, command, limit_work
from support.faults.workload import warm_up
from support.packs import LENDING, pack

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps need Linux")


def macros(joint):
    """Each is ninety of the one before."""
    lines = (f'm{n + 1} = "{joint.join([f"$m{n}"] * 90)}"\n' for n in range(8))
    return '[macros]\nm0 = "x"\n' + "".join(lines)


def huge(name):
    """It is all one hole, and takes no room on the disk."""
    with Path(name).open("wb") as file:
        file.truncate(3 * 10**9)
    return name


def long_line():
    return b'{"id": "a", "text": "' + b"a" * 20_000_001 + b'"}\n'


def read(ledger, name, content):
    report = ledger.ingest_bytes(io.BytesIO(content), name)
    raise claimledger.InputError(report.refused[0].reason)


def public():
    return claimledger.keygen("key", "bank")


CASES = {
    "a text": (lambda it: it.ingest("a " * 10_000_001, "s"), "keep it to 20,000,000"),
    "a value": (lambda it: it.claim("K", "p", "a" * 20_000_001, source="s"), "20,000,000"),
    "a name": (lambda it: it.claim("K" * 301, "p", "v", source="s"), "keep it to 300"),
    "a file": (lambda it: it.ingest_path(huge("a.txt")), "50 MB"),
    "a document": (lambda it: it.ingest_path(huge("a.pdf")), "200 MB"),
    "a table": (lambda it: it.import_table(huge("a.csv")), "1,000 MB"),
    "a line": (lambda it: read(it, "a.jsonl", long_line()), "20,000,000"),
    "nested JSON": (lambda it: read(it, "a.json", b"[" * 10**6), "nested too deeply"),
    "nested HTML": (lambda it: read(it, "a.html", b"<div>" * 10**5), "5,000 deep"),
    "a query": (lambda it: it.search("a " * 10**6), "keep it to 10,000"),
    "a graph query": (lambda it: it.as_of().query("?a p ?b, " * 10**5), "keep it to 5,000"),
    "its clauses": (lambda it: it.as_of().query("?a p ?b, " * 13), "over 12 clauses"),
    "a budget": (lambda it: it.search("a", budget=10**9), "to 100000000"),
    "a number": (lambda it: it.release(10**5000, reason="r"), "is a huge number"),
    "a pack": (lambda it: it.adopt_rules(pack(LENDING + "#" * 10**6)), "1,000,000"),
    "a nested pattern": (
        lambda it: it.adopt_rules(pack(LENDING, ("a limit", "(" * 99 + "a" + ")" * 99))),
        "nested too deeply",
    ),
    "macros that multiply": (
        lambda it: it.adopt_rules(pack(LENDING + macros(" "), ("a limit", "$m8"))),
        "with its macros",
    ),
    "a checkpoint": (lambda it: it.verify(checkpoint="A" * 10**7, key=public()), "100,000"),
    "a key": (lambda it: it.checkpoint(huge("key")), "over 1 MB"),
    "a bundle": (lambda _: claimledger.verify_bundle(huge("a"), public()), "over 1,000 MB"),
    "an export": (lambda _: claimledger.restore(huge("a"), ":memory:"), "first line of an export"),
}


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_under_a_cap_and_nothing_is_written(name, tmp_path, monkeypatch):
    attempt, message = CASES[name]
    warm_up()
    monkeypatch.chdir(tmp_path)

    def job(tell):
        with claimledger.open(":memory:") as ledger:
            limit_work(more_memory=200 * 2**20, cpu_seconds=20)
            with pytest.raises(claimledger.InputError) as refusal:
                attempt(ledger)
            tell((str(refusal.value), ledger.position))

    [(said, position)] = Child(job).finish()
    assert message in said
    assert (len(said) < 300, position) == (True, 0)


def test_the_command_does_not_read_a_huge_checkpoint_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claimledger.open("a.db").close()
    capped = partial(limit_work, more_memory=200 * 2**20, cpu_seconds=20)
    ran = command("a.db", "verify", "--checkpoint", huge("a"), "--key", public(), prepare=capped)
    assert (ran.code, "keep it to 100,000" in ran.errors) == (2, True), ran


def test_macros_that_multiply_but_merge_are_each_read_once():
    def job(tell):
        limit_work(more_memory=200 * 2**20, cpu_seconds=20)
        merging = pack(LENDING + macros("|"), ("a limit", "a [$m8] limit"))
        tell(claimledger.check_rules(merging).failed)

    warm_up()
    assert Child(job).finish() == [()]


def test_the_longest_names_and_long_texts_fit_every_index(ledger):
    """PostgreSQL's keys end at 2,704 bytes, and these letters take four each."""
    chance = random.Random(0)

    def long(length):
        return "".join(chr(chance.randrange(0x20000, 0x2A000)) for _ in range(length))

    name, predicate, source = claimledger.Entity(long(300), long(300)), long(100), long(500)
    labels = {"title": long(3000), "thread": long(3000), "retention": long(3000)}
    ledger.ingest(long(3000), source, speaker=long(300), trust=60, **labels)
    ledger.define(predicate, cardinality="one")
    for value in (claimledger.Entity(long(300), long(300)), long(300), long(3000)):
        ledger.claim(name, predicate, value, source=source, qualifiers={long(900): long(3000)})
    scoped = ledger.within(long(200), also=[long(200)])
    scoped.ingest(long(3000), source, speaker=long(300), trust=60, **labels)
    scoped.claim(name, predicate, long(300), source=source)
    assert len(scoped.get(name, predicate, reference=long(500)).values) == 4
    ledger.erase(scope=scoped.scope, reason="asked")
    view = ledger.as_of(reference=long(500))
    assert len(view.get(name, predicate).values) == 3
    ledger.verify()
