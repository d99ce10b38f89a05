"""An erasure that mends the derived tables leaves them as a rebuild would, in any ledger."""

import json
import os
import random
from contextlib import suppress

import pytest

import claimledger
from claimledger import ConflictChangedError, Entity, ErasureBlockedError, InputError
from claimledger.ledger.log.bodies.definitions import PredicateBody
from claimledger.model.predicates import Predicate
from support import verifier
from support.embedder import SubjectEmbedder
from support.sql import prompt
from support.stored import LEDGERS, first_format, upgraded

SCOPES = ["user/1", "user/2", "user/3"]
NAMES = ["Ana Roe", "A. Roe", "Lev Marsh", "Mr Marsh", "Ms Marsh", Entity("Lev Marsh", "7")]
VALUES = ["Cork", "Corcaigh", "Oslo", "Riga"]
PREDICATES = ["residence", "badge", "level"]
SOURCES = ["form", "call", "press"]
DAYS = [None, "2020-01-01", "2021-06-01", "2022-03-01", "2023-09-01"]
DEFINITIONS = [
    {"cardinality": "one"},
    {"cardinality": "many"},
    {"unique": True},
    {"unique": False},
    {"sampled": True},
    {"timeless": True},
]
ROUNDS = int(os.environ.get("CLAIMLEDGER_TEST_ERASURES", "3"))


class Workload:
    """Random writes of every kind, by the unrestricted ledger and by its scopes."""

    def __init__(self, ledger, seed, folder):
        self.ledger, self.chance, self._folder = ledger, random.Random(seed), folder
        self.pick, self.scopes = self.chance.choice, SCOPES
        ledger.retain("brief", at_most=0)
        ledger.define("badge", unique=True), ledger.define("level")

    def run(self, steps):
        kinds = [self.claim] * 8 + [self.text, self.turn, self.table, self.retract, self.judge] * 2
        kinds += [self.rule, self.rule, self.read, self.read, self.remark, self.define, self.embed]
        for _ in range(steps):
            with suppress(InputError, ConflictChangedError, IndexError):  # refused, or no choice
                self.pick(kinds)(self._writer())

    def _writer(self):
        scope = self.pick([None, *self.scopes])
        also = self.chance.sample(SCOPES, self.pick([0, 0, 1]))
        return self.ledger.within(scope, also=also) if scope else self.ledger

    def _details(self):
        return {"retention": self.pick([None, "brief"]), "time": self.pick(DAYS)}

    def claim(self, writer):
        when = {self.pick(["valid_from", "seen_at"]): self.pick(DAYS)}
        said = (self.pick(NAMES), self.pick(PREDICATES), self.pick(VALUES))
        how = {"negated": self.chance.random() < 0.1, "trust": self.pick([None, None, 20, 90])}
        writer.claim(*said, source=self.pick(SOURCES), **when, **how)

    def text(self, writer):
        text = f"{self.pick(NAMES[:5])} lives in {self.pick(VALUES)}. The boat is late."
        replaces = self.pick([None, None, self.pick(SOURCES)])
        writer.ingest(text, self.pick(SOURCES), replaces=replaces, **self._details())

    def turn(self, writer):
        said = f"I live in {self.pick(VALUES)}."
        writer.remember(said, user=self.pick(NAMES[:3]), thread="chat", **self._details())

    def table(self, writer):
        rows = [f"{name},{self.pick(VALUES)}" for name in self.chance.sample(NAMES[:3], 2)]
        (path := self._folder / "table.csv").write_text("\n".join(["name,level", *rows]))
        day = self.pick(DAYS[1:])
        kept = "brief" if day < "2022" else None
        writer.import_table(path, source="table.csv", key="name", snapshot=day, retention=kept)

    def retract(self, writer):
        if self.chance.random() < 0.3:
            writer.retract(source=self.pick([*SOURCES, "table.csv"]), reason="withdrawn")
        else:
            writer.retract(self.pick(writer.as_of().history(self.pick(NAMES))).id, reason="wrong")

    def judge(self, writer):
        judge = self.pick([writer.link, writer.link, writer.unlink, writer.distinguish])
        judge(*self.chance.sample(self.pick([NAMES, VALUES]), 2), reason="checked")

    def rule(self, writer):
        conflict = self.pick(writer.as_of().conflicts())
        ruling = writer.decide(conflict, self.pick(conflict.values), reason="phoned").position
        if self.chance.random() < 0.3:
            writer.revoke(ruling, reason="misheard")

    def read(self, writer):
        view, name = writer.as_of(receipts=True), self.pick(NAMES)
        reads = [view.stats, view.conflicts, lambda: view.context("where do I live")]
        reads += [lambda: view.why(name, self.pick(PREDICATES)), lambda: view.search("lives boat")]
        writer.record("acted", receipts=[self.pick(reads)().receipt])

    def remark(self, writer):
        writer.feedback(self.pick(writer.as_of().history(self.pick(NAMES))), True, comment="good")

    def define(self, _):
        self.ledger.define(self.pick(PREDICATES), **self.pick(DEFINITIONS))

    def embed(self, writer):
        writer.embed(SubjectEmbedder())

    def target(self):
        scope, source = self.pick(SCOPES), self.pick([*SOURCES, "table.csv", "chat#1"])
        return self.pick([{"scope": scope}, {"source": source, "scope": scope}, {"source": source}])


def seen_by(ledger, scope, position):
    """All that a scope's ledger has to say at a position."""
    own = ledger.within(scope)
    view = own.as_of(position)
    found = [view.facts(), view.conflicts(), view.search("lives boat"), view.log(limit=None)]
    found += [view.get(name, predicate) for name in NAMES for predicate in PREDICATES]
    replays = [own.replay(receipt.id) for receipt in view.receipts()]
    shown = [(each.result, each.matches, each.erased) for each in replays]
    return json.dumps([[each.to_dict() for each in found], shown])


def ids_in(db):
    with prompt(db) as sql:
        tables = ("claimledger_sources", "claimledger_claims")
        return {bytes(it).hex() for table in tables for (it,) in sql(f"SELECT id FROM {table}")}


def ids_left(db, before):
    """Those of these ids that have been erased, and that some reason or receipt still has."""
    with prompt(db) as sql:
        left = " ".join(text or "" for (text,) in sql("SELECT text FROM claimledger_parts"))
        left += str(verifier.parcels(sql))
    return [gone for gone in before - ids_in(db) if gone in left]


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_it_equals_a_rebuild_leaves_no_id_and_shows_in_no_other_scope(
    db, ledger, tmp_path, monkeypatch, seed
):
    for module in ("tables.crowds", "erasure.history") if seed % 2 else ():
        monkeypatch.setattr(f"claimledger.ledger.{module}.MOST_SCOPES", 1)
    work = Workload(ledger, f"{seed} {'://' in db}", tmp_path)
    work.run(30)
    for _ in range(3):
        work.run(12)
        target, position, ids = work.target(), ledger.position, ids_in(db)
        bystander = work.pick([scope for scope in SCOPES if scope != target.get("scope")])
        before = seen_by(ledger, bystander, position) if "scope" in target else None
        with suppress(InputError):  # several scopes have a source of that name
            held = work.chance.random() < 0.3 and ledger.hold(**work.target(), reason="audit")
            with suppress(ErasureBlockedError):
                ledger.erase(**target, only_free=work.chance.random() < 0.8, reason="asked")
            assert before is None or seen_by(ledger, bystander, position) == before
            if work.chance.random() < 0.3:
                ledger.expire()
            if held:
                ledger.release(held.position, reason="done")
        ledger.verify()
        assert ids_left(db, ids) == []


@pytest.mark.parametrize("seed", range(ROUNDS))
def test_it_equals_a_rebuild_across_the_two_formats(memory, tmp_path, seed):
    with first_format():
        work = Workload(memory, seed, tmp_path)
        work.scopes = []
        memory.define("level", tolerance="5 min")
        for write in work.chance.choices([work.claim] * 4 + [work.judge, work.retract], k=25):
            with suppress(InputError, IndexError):
                write(memory)
        memory.claim("MS Marsh", "level", "14:30", source=work.pick([*SOURCES, "other"]))
    for source in SOURCES:
        memory.erase(source=source, reason="asked")
        memory.verify()
        work.run(6)


def test_a_released_ledger_is_indexed_for_erasure_by_its_upgrade(tmp_path):
    path = upgraded(LEDGERS / "format-1", tmp_path)
    with claimledger.open(path) as ledger:
        assert ledger.scrub()  # in case the release was cut short in its own
        for hold in ledger.as_of().holds():
            ledger.release(hold.entry, reason="done")
        ids = ids_in(path)
        names = {claim.citation.source for it in ledger.as_of().facts() for claim in claims_in(it)}
        done = [ledger.erase(source=name, only_free=True, reason="asked") for name in sorted(names)]
        assert sum(each.receipts for each in done)
        assert ids_left(path, ids) == []
        ledger.verify()


def claims_in(answer):
    return [claim for side in answer.values for claim in side.claims]


def test_a_scopes_definition_changes_the_whole_only_while_none_like_it_stays(memory):
    for value in ("red", "blue"):
        memory.claim("K", "colour", value, source=value)
    positions = []
    for scope in SCOPES:
        with memory.within(scope)._store.own_write() as write:
            write.append(PredicateBody.of(Predicate("colour", "one"), implied=True))
            positions.append(write.finish().position)

    def statuses():
        memory.verify()
        return [memory.as_of(at).get("K", "colour").status == "contested" for at in positions]

    assert statuses() == [True, True, True]
    memory.erase(scope=SCOPES[1], reason="asked")
    assert (statuses(), memory.get("K", "colour").erased) == ([True, True, True], False)
    memory.erase(scope=SCOPES[0], reason="asked")
    assert (statuses(), memory.get("K", "colour").erased) == ([False, False, True], True)


def test_a_row_that_only_an_erased_snapshot_lacked_goes_on(memory, tmp_path):
    table = tmp_path / "table.csv"
    for day, rows in (("2020-01-01", "K,red\nL,blue"), ("2021-01-01", "L,blue")):
        table.write_text(f"name,colour\n{rows}")
        memory.import_table(table, source="crm", key="name", snapshot=day)
    assert memory.get("K", "colour").status == "unknown"
    later = memory.as_of().history("L")[-1].citation.source_id
    memory.erase(source=later, reason="asked")
    assert memory.as_of().facts("K")[0].status == "supported"
    memory.verify()
