"""Random stories of several scopes in one ledger, and every read that can be made of one."""

from dataclasses import dataclass
from random import Random

from hypothesis import strategies as st

import claimledger
from claimledger import Entity, View
from support.embedder import SubjectEmbedder

EMBEDDER = SubjectEmbedder()
SCOPES = ["ana", "bob", "desk"]
FIRMS = ["Tain Ltd", "Tain Limited", "Norvane", Entity("Norvane", "7")]
PEOPLE = ["Dana Royle", "D. Royle", "Piet Smal"]
DAYS = [None, "2020-01-01", "2021-06-01", "2022"]
TURNS = [
    "I live in Bath.",
    "I moved to York in March 2021.",
    "Bath is behind me now, so please hold my post.",
    "My terrier chewed the refund form.",
    "I work at Tain Ltd.",
]
TEXTS = [
    "Refunds for a boat are paid within 5 working days of the request.",
    "Refunds for a boat are paid within 9 working days of the request.",
    "Norvane owns 80% of Tain Ltd. Dana Royle is the CEO of Tain Ltd.",
    "\n\n".join(
        f"Berth {n} of the marina holds a trawler. " + "It is wet. " * 50 for n in range(40)
    ),
]
READS = {
    "compare": [lambda view: view.compare("terms")],
    "conflicts": [
        View.conflicts,
        lambda view: view.conflicts(closed=True),
        lambda view: view.conflicts("Tain Ltd", closed=True),
        lambda view: view.conflicts(infer=True, policy="evidence"),
    ],
    "context": [
        lambda view: view.context("Where is my refund?", user="Ana Roe", thread="chat"),
        lambda view: view.context("Where do I live?"),
    ],
    "diff": [lambda view: view.diff(0), lambda view: view.diff("2024-01-01T00:12Z", "Tain Ltd")],
    "digest": [View.digest],
    "discrepancies": [View.discrepancies],
    "duplicates": [View.duplicates],
    "entities": [View.entities],
    "examples": [lambda view: view.examples("Refund")],
    "facts": [View.facts, lambda view: view.facts("Tain Ltd", infer=True)],
    "gaps": [View.gaps],
    "get": [
        lambda view: view.get("Tain Ltd", "ceo"),
        lambda view: view.get("Ana Roe", "residence"),
        lambda view: view.get("Norvane", "iban"),
    ],
    "graph": [View.graph],
    "history": [lambda view: view.history("Tain Ltd")],
    "holds": [View.holds],
    "impact": [View.impact, lambda view: view.impact("2024-01-01T00:12Z")],
    "log": [lambda view: view.log(limit=None)],
    "overview": [View.overview],
    "path": [lambda view: view.path("Norvane", "Dana Royle")],
    "procedure": [lambda view: view.procedure("triage")],
    "query": [lambda view: view.query("?firm ceo ?who")],
    "queue": [lambda view: view.queue(limit=None), lambda view: view.queue("Tain Ltd")],
    "receipts": [View.receipts],
    "require": [lambda view: view.require("Ana Roe", "residence", strict=True, max_age="1y")],
    "rules": [View.rules],
    "rulings": [View.rulings],
    "search": [
        lambda view: view.search("How long do refnuds for a boat take?"),
        lambda view: view.search("Who runs Tain Ltd?", abstain=False),
        lambda view: view.search("puppy or trawler", embedder=EMBEDDER),
        lambda view: view.search("refunds", source="terms"),
    ],
    "show": [lambda view: view.show("Tain Ltd")],
    "sources": [View.sources, lambda view: view.sources("terms", retracted=True, claims=True)],
    "stats": [View.stats],
    "why": [lambda view: view.why("Tain Ltd", "ceo")],
}


@dataclass(frozen=True)
class Step:
    """One call, in a scope or unrestricted. `picks` choose its arguments, and what it acts on."""

    scope: str | None
    also: tuple[str, ...]
    call: str
    picks: tuple[int, ...]

    def run(self, whole, folder):
        ledger = whole if self.scope is None else whole.within(self.scope, also=self.also)
        picks = iter(self.picks)

        def pick(among):
            among = list(among)
            return among[next(picks) % len(among)] if among else "nothing"

        return outcome(lambda: CALLS[self.call](ledger, pick, folder))


def opened(ledger):
    """The ledger with some shared entries, so that most steps have something to act on."""
    ledger.ingest(TEXTS[0], "notice", title="Refunds")
    ledger.claim("Tain Ltd", "ceo", "Dana Royle", source="registry")
    ledger.claim("Norvane", "ceo", "D. Royle", source="registry", valid_from="2020")
    return ledger


def outcome(call):
    """What a call returns or raises, as plain data."""
    try:
        result = call()
    except claimledger.Error as error:
        return {"error": type(error).__name__, "message": str(error)}
    return result.to_dict() if hasattr(result, "to_dict") else {"value": result}


def _claim(ledger, pick, _):
    predicate = pick(["ceo", "ceo", "iban", "balance", "owned_by"])
    details = {"valid_from": pick(DAYS), "trust": pick([None, None, 90])}
    value = pick(PEOPLE if predicate in ("ceo", "owned_by") else ["X1", "X2"])
    return ledger.claim(pick(FIRMS), predicate, value, source=pick(["crm", "bank"]), **details)


def _table(ledger, pick, folder):
    path = folder / "table.csv"
    path.write_text(f"name,ceo\n{pick(['Tain Ltd', 'Norvane'])},{pick(PEOPLE)}\n")
    return ledger.import_table(path, key="name", source="register", snapshot=pick(DAYS[1:3]))


def _define(ledger, pick, _):
    name, changes = pick(
        [
            ("iban", {"unique": True}),
            ("balance", {"sampled": True}),
            ("ceo", {"four_eyes": True}),
            ("ceo", {"cardinality": "many"}),
            ("ceo", {"cardinality": "one", "policy": "evidence"}),
        ]
    )
    return ledger.define(name, **changes)


def _decide(ledger, pick, _):
    conflict = pick(ledger.as_of().conflicts())
    side = pick(getattr(conflict, "values", ()))
    return ledger.decide(getattr(conflict, "id", "abcdef"), side, reason="checked")


def _dismiss(ledger, pick, _):
    view = ledger.as_of()
    return ledger.dismiss(
        pick([*view.discrepancies(), *view.get("Ana Roe", "residence").unread]), reason="seen"
    )


def _note(ledger, pick, _):
    return ledger.note(pick(ledger.as_of().queue()), "asked", assign=pick([None, "bo", ""]))


def _decide_many(ledger, pick, _):
    return ledger.decide_many(policy="latest", predicate=pick(["ceo", "iban"]))


def _act(ledger, pick, _):
    ledger.get(pick(FIRMS), "ceo")
    receipt = pick([ledger.search, ledger.context])("refund").receipt
    return ledger.record("paid", receipts=[receipt])


def _numbers(ledger, kind):
    return [entry.number for entry in ledger.as_of().log(kind=kind, limit=None)] or [1]


CALLS = {
    "claim": _claim,
    "table": _table,
    "define": _define,
    "decide": _decide,
    "dismiss": _dismiss,
    "note": _note,
    "decide_many": _decide_many,
    "act": _act,
    "remember": lambda it, pick, _: it.remember(pick(TURNS), user="Ana Roe", thread="chat"),
    "ingest": lambda it, pick, _: it.ingest(
        pick([*TEXTS, TEXTS[1]]),
        pick(["terms", "leaflet"]),
        title="Refunds",
        replaces=pick([None, None, True]),
    ),
    "propose": lambda it, *_: it.propose(
        "Tain Ltd", "chief", "Dana Royle", source="terms", quote="Dana Royle is the CEO of Tain Ltd"
    ),
    "retract": lambda it, pick, _: it.retract(
        pick([*(claim.id for claim in it.as_of().history("Tain Ltd")), "abcdef"]), reason="wrong"
    ),
    "correct": lambda it, pick, _: it.correct(
        pick([*(claim.id for claim in it.as_of().history("Tain Ltd", "ceo")), "abcdef"]),
        value=pick(PEOPLE),
        reason="misread",
    ),
    "withdraw": lambda it, pick, _: it.retract(source=pick(["terms", "register"]), reason="old"),
    "revoke": lambda it, pick, _: it.revoke(pick(_numbers(it, "ruling")), reason="hasty"),
    "judge": lambda it, pick, _: pick([it.link, it.link, it.unlink])(
        *pick([PEOPLE[:2], FIRMS[1:3]]), reason="the same"
    ),
    "prefer": lambda it, pick, _: it.prefer("Ana Roe", "seat", pick(["aisle", "window"])),
    "procedure": lambda it, pick, _: it.set_procedure("triage", pick(["Be brief.", "Be kind."])),
    "episode": lambda it, pick, _: it.record_episode("Refund", pick(["Done", "No"]), success=True),
    "feedback": lambda it, pick, _: it.feedback(pick(["terms", "chat#1"]), pick([True, False])),
    "replay": lambda it, pick, _: it.replay(pick(_numbers(it, "receipt"))),
    "embed": lambda it, *_: it.embed(EMBEDDER),
    "reextract": lambda it, *_: it.reextract(),
    "hold": lambda it, *_: it.hold(source="notice", reason="sued"),
}
_OFTEN = ["claim"] * 9 + [
    "remember",
    "ingest",
    "decide",
    "decide",
    "judge",
    "retract",
    "revoke",
] * 2


def steps(random, count, scopes=(None, "ana", *SCOPES), readable=SCOPES, calls=None):
    """So many random steps in these scopes, which may also read those that are `readable`."""
    found = []
    for _ in range(count):
        scope = random.choice(scopes)
        also = tuple(each for each in readable if scope and random.random() < 0.4)
        call = random.choice([it for it in (*CALLS, *_OFTEN) if calls is None or it in calls])
        picks = tuple(random.randrange(60) for _ in range(6))
        found.append(
            Step(None if call == "define" and None in scopes else scope, also, call, picks)
        )
    return found


randoms = st.integers(0, 10**6).map(Random)


def minute(number):
    return f"2024-01-01T{number // 60:02}:{number % 60:02}:00+00:00"
