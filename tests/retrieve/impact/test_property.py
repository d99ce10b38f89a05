"""`impact` against two slow twins: judging every receipt, and replaying each through the API."""

from contextlib import suppress
from random import Random

import pytest

import claimledger
from claimledger import Entity, RefusedError
from claimledger.retrieve.impact.review import Review
from claimledger.services import reads

FIRMS = ["Tain Ltd", "Norvane Ltd", "Orsk Ltd"]
PEOPLE = ["Dana Royle", "D. Royle", "Piet Smal", "Lev Marsh"]
DAYS = ["2020", "2021-03", "2021-03-10", "2022-06-01", "2023-01-15", "2024-09-09"]
TIMES = ["2019-05-05", "2021-03-10", "2021-03-20", "2022-12-01", "2024-01-01", None]
TEXTS = [
    "Dana Royle is the CEO of Tain Ltd.",
    "Piet Smal became CEO of Tain Ltd in June 2022.",
    "Tain Ltd is searching for a new CEO.",
    "Norvane Ltd owns 80% of Tain Ltd. Refunds take 5 days.",
    "Lev Marsh owns 60% of Norvane Ltd. Refunds take 9 days.",
    "The auditor of Tain Ltd is Marsh Roe plc.",
]
VALUES = {
    "ceo": PEOPLE,
    "owned_by": FIRMS + PEOPLE[2:],
    "code": ["X1", "X2"],
    "auditor": ["Marsh Roe plc", "Kell plc"],
    "headquarters": ["Leeds", "England", "Bath"],
}
DEFINITIONS = [
    ("code", {"unique": True}),
    ("code", {"cardinality": "one", "policy": "latest"}),
    ("code", {"sampled": True}),
    ("code", {"timeless": True}),
    ("ceo", {"cardinality": "many"}),
    ("ceo", {"cardinality": "one", "policy": "evidence"}),
    ("owned_by", {"transitive": True}),
    ("runs", {"inverse": "ceo"}),
]


class Story:
    """Random writes and audited reads. A `plain` one has no links, ids, texts or scopes."""

    def __init__(self, ledger, seed, folder, *, plain):
        self.whole, self.random, self.folder, self.plain = ledger, Random(seed), folder, plain
        self.pick = self.random.choice
        self.positions = [0]

    def run(self, length):
        writes = [self.claim] * 6 + [self.retract, self.retract, self.decide, self.decide]
        writes += [self.define, self.revoke, self.table, self.withdraw]
        writes += [] if self.plain else [self.ingest] * 3 + [self.judge, self.dismiss, self.place]
        for _ in range(length):
            scope = None if self.plain else self.pick([None, None, None, "ana", "ben"])
            self.ledger = (
                self.whole.within(scope, also=self.pick([[], ["ben"]])) if scope else self.whole
            )
            with suppress(
                claimledger.InputError,
                claimledger.NotFoundError,
                claimledger.RestrictedError,
                claimledger.ConflictChangedError,
                RefusedError,
            ):
                self.pick([self.read, self.pick(writes)])()
            self.positions.append(self.whole.position)

    def subject(self):
        name = self.pick(FIRMS[:2])
        return name if self.plain or self.random.random() < 0.9 else Entity(name, self.pick("12"))

    def claim(self):
        predicate = self.pick(["ceo", "ceo", *VALUES])
        dates = {
            self.pick(["valid_from", "valid_from", "seen_at", "valid_to"]): self.pick([*DAYS, None])
        }
        more = {
            "negated": self.random.random() < 0.1,
            "trust": self.pick([None, None, None, 30, 90]),
        }
        source, value = self.pick(["crm", "bank", "press"]), self.pick(VALUES[predicate])
        self.ledger.claim(self.subject(), predicate, value, source=source, **dates, **more)

    def place(self):
        self.ledger.claim(self.pick(["Leeds", "Bath"]), "located_in", "England", source="atlas")

    def ingest(self):
        details = {"time": self.pick([*DAYS[2:], None]), "replaces": self.pick([None, None, True])}
        self.ledger.ingest(self.pick(TEXTS), self.pick(["terms", "memo"]), **details)
        if self.random.random() < 0.3:
            self.ledger.set_procedure("triage", self.pick(TEXTS), time=details["time"])

    def table(self):
        path = self.folder / "table.csv"
        path.write_text(f"name,ceo\n{self.pick(FIRMS[:2])},{self.pick(PEOPLE)}\n")
        self.ledger.import_table(path, key="name", source="register", snapshot=self.pick(DAYS[2:]))

    def retract(self):
        claims = self.ledger.as_of().history(self.pick([*FIRMS[:2], "Leeds"]))
        self.ledger.retract(self.pick([it.id for it in claims] or ["abcdef"]), reason="wrong")

    def withdraw(self):
        self.ledger.retract(source=self.pick(["terms", "memo", "register", "crm"]), reason="old")

    def define(self):
        name, changes = self.pick(DEFINITIONS)
        self.whole.define(name, **changes)

    def decide(self):
        if conflicts := self.ledger.as_of().conflicts():
            conflict = self.pick(conflicts)
            self.ledger.decide(conflict, self.pick(conflict.values), reason="checked")

    def revoke(self):
        rulings = [it.number for it in self.ledger.as_of().log(kind="ruling")]
        self.ledger.revoke(self.pick(rulings or [1]), reason="hasty")

    def judge(self):
        judge = self.pick([self.ledger.link, self.ledger.link, self.ledger.unlink])
        judge(*self.pick([PEOPLE[:2], FIRMS[:2]]), reason="the same")

    def dismiss(self):
        for passage in self.ledger.as_of().get("Tain Ltd", "ceo").unread[:1]:
            self.ledger.dismiss(passage, reason="seen")

    def read(self):
        known_at = self.pick([None] * 5 + [self.pick(self.positions)])
        view = self.ledger.as_of(known_at, self.pick(TIMES), receipts=True)
        subject, predicate = self.subject(), self.pick(["ceo", "ceo", *VALUES])
        plain = [
            lambda: view.get(subject, predicate),
            lambda: view.require(subject, predicate, min_trust=self.pick([None, 50])),
        ]
        others = [
            lambda: view.get(subject, self.pick([predicate, "beneficial_owner"]), infer=True),
            lambda: view.get(self.pick(PEOPLE), "runs", infer=True),
            lambda: view.require(subject, "ceo", strict=True, max_age=self.pick([None, "1y"])),
            lambda: view.facts(self.pick([subject, None]), self.pick([predicate, None])),
            lambda: view.conflicts(self.pick([subject, None]), infer=self.pick([True, False])),
            lambda: view.why(subject, predicate),
            lambda: view.show(subject),
            lambda: view.history(subject),
            lambda: view.search(self.pick(["Who runs Tain Ltd?", "How long do refunds take?"])),
            lambda: view.query("?firm ceo ?who"),
            lambda: view.path("Tain Ltd", "Lev Marsh"),
            lambda: view.procedure("triage"),
        ]
        self.pick(plain if self.plain else plain + others)()


def every_receipt_judged(ledger, since):
    numbers = [receipt.id for receipt in ledger.as_of().receipts()]
    with ledger._store.reader() as reader:
        return list(Review(reader, reads.rerun).of(numbers, since))


def check_against_judging_all(ledger, seed, folder):
    story = Story(ledger, seed, folder, plain=False)
    story.run(70)
    for reader in (ledger, ledger.within("ana")):
        for since in (None, story.pick(story.positions)):
            found = list(reader.as_of().impact(since))
            assert found == every_receipt_judged(reader, since)
            assert [item for item in found if not item.changes] == []
    return len(ledger.as_of().impact())


@pytest.mark.parametrize("seed", range(4))
def test_it_finds_all_that_judging_every_receipt_would(memory, seed, tmp_path):
    assert check_against_judging_all(memory, seed, tmp_path) > 0


def test_it_does_so_on_either_database(ledger, tmp_path):
    assert check_against_judging_all(ledger, 4, tmp_path) > 0


def gist(result):
    if "answer" in result:
        return result["value"], result["cause"]
    sides = {(it["value"], it["negated"], it["certain"]) for it in result["values"]}
    return result["status"], sides, {it["value"] for it in result["values"] if it["preferred"]}


def statement(claim):
    fields = "subject predicate value negated valid_from valid_to".split()
    return claim["citation"]["source"], *(claim[name] for name in fields)


def is_undermined(ledger, receipt):
    logged = ledger.replay(receipt.id).result
    view, asked = ledger.as_of(valid_at=receipt.valid_at), dict(receipt.arguments)
    try:
        again = getattr(view, receipt.operation)(**asked).to_dict()
    except RefusedError as refusal:
        again = {"answer": None, "value": None, "cause": refusal.cause}
    answer = logged.get("answer", logged)
    sides = [*answer["values"], *(it for each in answer["conflicts"] for it in each["values"])]
    cited = [claim for side in sides for claim in side["claims"]]
    cited += [claim for each in answer["conflicts"] for claim in each["possible"]]
    known = [it.to_dict() for name in FIRMS for it in view.history(name)]
    live = {statement(it) for it in known if it["state"] != "retracted"}
    is_lost = (
        statement(it) not in live
        for it in cited
        if not (logged.get("value") and it["state"] == "overruled")
    )
    return gist(again) != gist(logged) or any(is_lost)


def check_against_replaying_all(ledger, seed, folder, monkeypatch):
    # Under that policy a voice's weight moves with every conflict, which `impact` leaves aside.
    monkeypatch.setitem(DEFINITIONS[5][1], "policy", "keep")
    Story(ledger, seed, folder, plain=True).run(80)
    receipts = ledger.as_of().receipts()
    expected = [receipt.id for receipt in receipts if is_undermined(ledger, receipt)]
    assert [item.receipt for item in ledger.as_of().impact()] == expected
    return len(expected), len(receipts)


@pytest.mark.parametrize("seed", range(6))
def test_it_agrees_with_replaying_every_receipt(memory, seed, tmp_path, monkeypatch):
    found, receipts = check_against_replaying_all(memory, seed, tmp_path, monkeypatch)
    assert 0 < found < receipts
