"""A database with two tenants, and arguments with which each route succeeds on the first.

Ana's scope is full of words that nothing else has, so that a leak of it can be seen.
"""

import sqlite3
from contextlib import closing

import claimledger
from support.packs import CAPS, pack

ANA, BOB = "user/ana", "user/bob"
MARKERS = ["zanzibar", "quillon", "vexley", "marrowgate", "tollbridge", "case-ana", ANA]
FIRM, PERSON = "Quillon Ltd", "Ana Vexley"
TERMS = "The Marrowgate account allows {} free withdrawals each month for every customer."


def build(path):
    """Make the database, and return each call's arguments. A `file` among them is uploaded."""
    with claimledger.open(path, "other", actor="setup") as other:
        other.claim("Elsewhere Ltd", "ceo", "Olaf Birk", source="registry")
    with claimledger.open(path, actor="setup") as whole:
        whole.define("owner", four_eyes=True)
        for predicate in ("ceo", "cfo", "chair"):
            whole.define(predicate, cardinality="one")
        whole.retain("chat", at_most=3650)
        whole.adopt_rules(pack())
        whole.within(BOB).remember("I live in Hull.", user="Bob Tan")
        held = whole.hold(entity="Somebody Else", reason="sued").position
        return _arguments(whole.within(ANA), held)


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
    return str(target)


def _arguments(ana, held):
    ana.remember("I live in Zanzibar.", user=PERSON, thread="chat", time="2025-01-05")
    ana.remember("We packed up the house and left town.", user=PERSON, thread="chat")
    ana.ingest_bytes(f"{PERSON} works at {FIRM}.".encode(), "letter.txt", keep_original=True)
    for name, number, day in [
        ("terms", 3, 1),
        ("terms", 4, 2),
        ("leaflet", 5, 3),
        ("advert", 6, 4),
    ]:
        ana.ingest(TERMS.format(number), name, time=f"2025-02-0{day}")
    ana.set_procedure("greeting", "Welcome them to Tollbridge.")
    ana.record_episode("Refund the Tollbridge fee", "Refunded", success=True)
    conflicts = {}
    for predicate in ("ceo", "cfo", "chair", "owner"):
        for source, value in (("registry", "Dana Royle"), ("press", "Piet Smalberg")):
            ana.claim(FIRM, predicate, value, source=source)
        [conflicts[predicate]] = ana.as_of().conflicts(FIRM, predicate)
    pending = ana.decide(conflicts["owner"], "Dana Royle", reason="Tollbridge says so").ruling
    standing = ana.decide(conflicts["cfo"], "Dana Royle", reason="Tollbridge says so").ruling
    spare = [ana.claim(FIRM, "branch", it, source="list").claims[0].id for it in ("Ely", "Rye")]
    for name in ("Quillon Group", "Quillon Holdings", "Kelp One", "Kelp Two", "Kelp Three"):
        ana.claim(name, "sector", "Farming", source="list")
    ana.link("Quillon Group", "Quillon Holdings", reason="one firm")
    receipt = ana.get(PERSON, "residence", reference="case-ana").receipt
    ana.record("Sent a letter to Zanzibar", receipts=[receipt], reference="case-ana")
    ana.claim(PERSON, "residence", "Tollbridge", source="post", valid_from="2025-06-01")
    first, *_, last = ana.as_of().discrepancies()
    slot, why = {"subject": FIRM, "predicate": "ceo"}, {"reason": "checked"}
    proposal = {"subject": PERSON, "predicate": "workplace", "value": FIRM, "source": "letter.txt"}
    proposal["quote"] = f"{PERSON} works at {FIRM}."
    fact = {"subject": "Kelpworks", "predicate": "plan", "value": "Gold", "source": "crm"}
    pair = {"one": "Kelp One", "other": "Kelp Two", **why}
    unargued = """
        checkpoint conflicts digest discrepancies duplicates entities expire export facts gaps graph
        holds impact log overview queue rebuild receipts reextract retention_classes rules rulings
        scopes scrub seal stats verify
    """
    return {name: {} for name in unargued.split()} | {
        "adopt_rules": {"file": ("caps.toml", CAPS.encode())},
        "approve": {"ruling": pending.entry, **why},
        "bundle": {"reference": "case-ana"},
        "claim": fact,
        "claim_many": {"rows": [fact | {"value": "Silver"}]},
        "compare": {"name": "terms"},
        "contest": {
            "discrepancy": first.id,
            **slot,
            "predicate": "free",
            "values": _differing(first),
        },
        "context": {"question": "Where do I live?", "thread": "chat", "prompt": True},
        "correct": {"claim_id": spare[0], "value": "Ayr", **why},
        "decide": {"conflict": conflicts["ceo"].id, "winner": "Dana Royle", **why},
        "decide_many": {"policy": "latest", "dry_run": True, **why},
        "define": {"predicate": "plan"},
        "diff": {"since": 0},
        "disclose": {"scope": ANA},
        "dismiss": {"doubt": last.id, **why},
        "distinguish": pair,
        "drop_rules": {"names": ["caps"]},
        "erase": {"scope": BOB, **why},
        "examples": {"task": "Refund the fee"},
        "extract": {"content": "Dana Royle is the CEO of Kelpworks Ltd."},
        "feedback": {"about": spare[1], "helpful": True},
        "get": slot,
        "history": {"subject": PERSON},
        "hold": {"entity": "Nobody Known", **why},
        "import_table": {"file": ("plans.csv", b"name,tier\nKelpworks,2\n"), "key": "name"},
        "ingest": {"text": "Kelpworks Ltd is based in Leeds.", "source": "note"},
        "ingest_bytes": {"file": ("note.md", b"# Note\n\nKelpworks Ltd was founded in 1999.")},
        "link": pair | {"other": "Kelp Three"},
        "note": {"item": conflicts["chair"].id, "text": "asked the registry"},
        "original": {"source": "letter.txt"},
        "path": {"start": PERSON, "end": "Dana Royle"},
        "prefer": {"user": "Cy Roe", "topic": "contact", "value": "email"},
        "preview_erasure": {"scope": ANA},
        "procedure": {"name": "greeting"},
        "propose": proposal,
        "propose_many": {"proposals": [proposal]},
        "prove": {"entry": 1},
        "query": {"pattern": "?who employer ?firm"},
        "record": {"action": "Closed the case", "receipts": [receipt]},
        "record_episode": {"task": "Close the case", "outcome": "Closed"},
        "release": {"hold": held, **why},
        "remember": {"messages": [{"role": "user", "content": "Hello."}], "thread": "new"},
        "replay": {"receipt": receipt},
        "report": {"receipt": receipt},
        "require": {"subject": PERSON, "predicate": "employer"},
        "retain": {"name": "short", "at_most": 3000},
        "retract": {"claim_id": spare[1], **why},
        "revoke": {"ruling": standing.entry, **why},
        "search": {"query": "free withdrawals"},
        "set_procedure": {"name": "farewell", "text": "Thank them."},
        "show": {"entity": FIRM},
        "sources": {"claims": True},
        "unlink": {"one": "Quillon Group", "other": "Quillon Holdings", **why},
        "why": slot,
    }


def _differing(discrepancy):
    return [side.words for side in discrepancy.sides]
