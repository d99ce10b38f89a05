"""Write a ledger that is large enough to have a packed search index, in every form it can take.

The texts are invented. Many are dated within an hour of a midnight in Mexico City, which gave up
summer time in 2022, so the day that "yesterday" means depends on the zone's rules.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import claimledger
from support import postgres
from support.embedder import SubjectEmbedder
from support.packs import GRANT, pack

ZONE = "America/Mexico_City"
PEOPLE = ["Ana Roe", "Lev Marsh", "Ida Lund", "Omar Nuñez", "Dana Royle", "Piet Smalberg"]
FIRMS = ["Kelpworks Ltd", "Norvane Holdings", "Tarn Ltd", "Wexo Inc", "Bank of Orrin"]
THINGS = ["trawler", "sourdough order", "terrier", "invoice", "lease", "crème brûlée", "東京 order"]
WHENS = [
    *("yesterday", "today", "tomorrow", "last night", "last Friday", "next week", "two days ago"),
    *("last month", "on Christmas Eve", "at Easter 2022", "on 3 March 2021", "in Q3 2023"),
    *("in the summer of 2019", "from May to July 2024", "on Diwali", "in the 1990s"),
]
WORDINGS = [
    "I spoke to {person} about the {thing} {when}.",
    "Did {firm} mention the {thing} {when}?",
    "{person} of {firm} signed for the {thing} {when}.",
    "Please always copy {person} on the {thing}; it was running late {when}.",
]


def chatter(ledger, count):
    chance, start = Random(1), datetime(2021, 1, 4, 5, 30, tzinfo=UTC)
    for number in range(count):
        choices = {"person": PEOPLE, "firm": FIRMS, "thing": THINGS, "when": WHENS}
        words = {name: chance.choice(among) for name, among in choices.items()}
        text = chance.choice(WORDINGS).format(**words)
        time = start + timedelta(days=number * 1400 // count)
        spoken = {"speaker": chance.choice(PEOPLE), "thread": f"desk-{number % 7}"}
        details = [spoken, spoken, {"title": words["firm"]}, {"origin": "tool"}][number % 4]
        ledger.ingest(
            text * (30 if number % 50 == 49 else 1),
            f"note-{number}",
            time=time.date() if number % 5 == 0 else time,
            recorded_at=time + timedelta(days=1),
            **details,
        )


def case(ledger, scratch):
    table = Path(scratch, "table.csv")
    table.write_text("Firm,Revenue\nKelpworks Ltd,$5m\nTarn Ltd,$2m\n")
    ledger.retain("kyc", at_least=30, at_most=36500)
    ledger.ingest("Kit Vane lives in Riga.", "rumour", trust=10)
    ledger.ingest("I moved to Cork on 2 July 2023.", "call", speaker="Ana Roe", retention="kyc")
    ledger.ingest("Norvane Holdings owns 80% of Tarn Ltd.", "filing", time="2024-06-20")
    ledger.ingest("Ana Roe owns 75% of Norvane Holdings.", "register", time="2024-06-20")
    ledger.import_table(table, key="Firm", source="index", snapshot="2024-06-30")
    for name in ("Dana Royle", "D. Royle", "Piet Smalberg"):
        ledger.claim("Tarn Ltd", "ceo", name, source=f"word of {name}", valid_from="2023-05-01")
    ledger.link("Dana Royle", "D. Royle", reason="one passport")
    ledger.decide(ledger.as_of().conflicts()[0], "Dana Royle", reason="the register")
    ledger.claim("L. Marsh", "residence", "Oslo", source="crm", seen_at="2024-05-01")
    ledger.claim("Lev Marsh", "residence", "Oslo", source="crm", seen_at="2024-05-02")
    ledger.retract(source="note-7", reason="misfiled")
    ledger.erase(source="rumour", reason="libel")
    ledger.adopt_rules(pack())
    ledger.ingest(GRANT, "grant")
    ledger.remember("I love my boat.", user=claimledger.Entity("Ida Lund", id="C-7"))
    ledger.prefer("Ana Roe", "seat", "aisle")
    ledger.record_episode("Refund a charge", "Done.", success=True)
    ledger.set_procedure("triage", "Be brief.")
    ledger.feedback("filing", True, comment="useful")
    ledger.hold(source="filing", reason="audit")
    ledger.embed(SubjectEmbedder())


def reads(ledger):
    view = ledger.as_of(receipts=True, reference="case-1")
    past = ledger.as_of("2023-08-01", receipts=True)
    return [
        view.get("Ana Roe", "residence"),
        view.get("Tarn Ltd", "beneficial_owner", infer=True),
        view.require("Ana Roe", "residence", max_age="100y"),
        view.conflicts(),
        view.context("Who owns Tarn?", user="Ana Roe", count_tokens=len),
        view.diff("2024-01-01"),
        view.digest(),
        view.duplicates(),
        view.entities(),
        view.examples("Refund"),
        view.facts(infer=True),
        view.gaps(),
        view.graph(),
        view.history("Tarn Ltd"),
        view.holds(),
        view.log(limit=8, kind="claim"),
        view.overview(),
        view.path("Tarn Ltd", "Cork"),
        view.procedure("triage"),
        view.query("?firm owned_by ?who"),
        view.rules(),
        view.show("Tarn Ltd", infer=True),
        view.sources("call", "filing"),
        view.stats(),
        view.why("Tarn Ltd", "ceo"),
        view.search("Kelpworks"),
        view.search("vessel", embedder=SubjectEmbedder()),
        view.search("What happened to the lease in July 2023?"),
        view.search("Who signed on Christmas Eve 2022?", half_life="1y"),
        view.search("東京 creme brulee"),
        past.search("What did Lev Marsh say last month?"),
        view.receipts(reference="case-1"),
    ]


def dump(export, path):
    binaries = postgres.needed_binaries()
    with postgres.cluster(binaries) as url:
        claimledger.restore(export, url)
        printed = subprocess.check_output([binaries / "pg_dump", "--no-owner", url])
    path.write_bytes(gzip.compress(printed, mtime=0))


def write(folder, scratch):
    key, export = Path(scratch, "key"), Path(scratch, "export.jsonl")
    how = {"actor": "clerk", "zone": ZONE, "importing": True}
    with claimledger.open(folder / "ledger.db", **how) as ledger:
        chatter(ledger, 400)
        ledger.seal()
        case(ledger, scratch)
        results = reads(ledger)
        ledger.record("wrote to her", receipts=[results[0].receipt], reference="case-1")
        expected = {
            "key": claimledger.keygen(key, "example.org/tests"),
            "checkpoint": ledger.checkpoint(key),
            "root": ledger.verify().root,
            "digest": ledger.as_of().digest(),
            "results": [result.to_dict() for result in results],
        }
        ledger.bundle(results[0].receipt, folder / "bundle.json", key=key)
        ledger.export(export)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")
    (folder / "export.jsonl.gz").write_bytes(gzip.compress(export.read_bytes(), mtime=0))
    dump(export, folder / "postgres.sql.gz")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        write(Path(sys.argv[1]), temporary)
