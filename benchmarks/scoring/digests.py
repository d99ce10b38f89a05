"""Ingests real files, checks every quote, and compares digests across orders and databases."""

import json
import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import claimledger

FILES = ["redocred/docs.jsonl", "locomo/conv-26.docs.jsonl"]
QUESTIONS = "locomo/conv-26.questions.jsonl"


def ingest(db: str, name: str, file: Path, **environment: str) -> dict:
    command = [sys.executable, "-m", "claimledger", "--db", db, "--ledger", name]
    printed = subprocess.check_output(
        [*command, "ingest", "--json", file], env=os.environ | environment
    )
    return json.loads(printed)


def text_lines(path: Path) -> list[str]:
    return path.read_text("utf-8").rstrip("\n").split("\n")


def check_quotes(view: claimledger.View, data: Path) -> bool:
    texts = {
        row["id"]: row["text"] for file in FILES for row in map(json.loads, text_lines(data / file))
    }
    subjects = {entry.body["subject"] for entry in view.log(kind="claim")}
    claims = {claim.id: claim.citation for name in subjects for claim in view.history(name)}
    questions = [json.loads(line)["question"] for line in text_lines(data / QUESTIONS)]
    items = [item.citation for question in questions for item in view.search(question).items]
    wrong = [c for c in [*claims.values(), *items] if texts[c.source][c.start : c.end] != c.quote]
    print(f"  quotes: {len(claims)} of claims, {len(items)} of search items, {len(wrong)} wrong")
    return not wrong


def report(data: Path, options) -> None:
    print("digests:")
    name = f"real-files-{uuid.uuid4().hex[:8]}"
    with tempfile.TemporaryDirectory() as folder:
        plain = f"{folder}/plain.db"
        for file in FILES:
            taken = ingest(plain, name, data / file, PYTHONHASHSEED="1", TZ="UTC")
            print(" ", file, {key: taken[key] for key in ("new", "no_claim", "claims", "refused")})

        backwards = Path(folder, "backwards.jsonl")
        lines = [line for file in FILES for line in text_lines(data / file)]
        backwards.write_text("\n".join(reversed(lines)), "utf-8")
        others = {"SQLite, reversed": f"{folder}/reversed.db"}
        if options.postgres:
            others["PostgreSQL, reversed"] = options.postgres
        for db in others.values():
            ingest(db, name, backwards, PYTHONHASHSEED="2", TZ="Pacific/Auckland")

        digests = set()
        for label, db in {"SQLite": plain, **others}.items():
            with claimledger.open(db, name, read_only=True) as ledger:
                view = ledger.as_of(ledger.verify().position)
                digests.add(view.digest())
                print(f"  {label}: digest {view.digest()[:16]}, {len(view.conflicts())} conflicts")
                if not check_quotes(view, data):
                    sys.exit("a quote is not the text at its span")
        if len(digests) > 1:
            sys.exit("the digests differ")
