"""A version with a further format, with other rules for names, values, time and entries.

It is a copy of the package with those rules added, as `model/formats.py` says to add them.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import claimledger
from claimledger import VersionError
from claimledger.model.formats import LATEST
from support import verifier
from support.sql import prompt, unguarded
from support.stored import INDEXED, expected, unzipped

ADDED = {
    "model/formats.py": "LATEST += 1",
    # "Ltd" no longer tells names apart.
    "model/names.py": """
def _next(name):
    key, sex = _key_and_sex_1(name)
    return key.removesuffix(" ltd"), sex
RULES[LATEST] = _next
""",
    # Amounts of money no longer have to be equal to agree.
    "model/values.py": """
from claimledger.model.formats import LATEST
def _next(kind, text, *rest):
    value = _typed_1(kind, text, *rest)
    return Value(kind, text, (kind,), (kind,)) if kind == "money" else value
RULES[LATEST] = _next
""",
    # A new value no longer ends the last.
    "algebra/holdings.py": """
from claimledger.model.formats import LATEST
RULES[LATEST] = lambda claims, predicate, days: _resolve_1(claims, Predicate(predicate.name), days)
""",
    "ledger/log/bodies/__init__.py": 'SHAPES[LATEST] = SHAPES[FIRST] | {"memo": HoldBody}',
}
OPENING = """
import json, sys, claimledger
ledger = claimledger.open(sys.argv[1])
def say(*found): print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """Runs a script on a ledger in that version, and gives what it says."""
    folder = tmp_path_factory.mktemp("later")
    shutil.copytree(Path(claimledger.__file__).parent, folder / "claimledger")
    for name, code in ADDED.items():
        with (folder / "claimledger" / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{code}\n")

    def run(db, script):
        command = [sys.executable, "-c", OPENING + script, db]
        how = {"env": os.environ | {"PYTHONPATH": str(folder)}, "cwd": folder}
        done = subprocess.run(command, **how, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_a_released_ledger_grows_and_keeps_its_past(db, later, tmp_path):
    wanted = expected(INDEXED)
    (export := tmp_path / "old.jsonl").write_bytes(unzipped(INDEXED / "export.jsonl.gz"))
    claimledger.restore(export, db)
    receipts = [result["receipt"] for result in wanted["results"]]
    grown, copy = str(tmp_path / "new.jsonl"), str(tmp_path / "copy.db")
    root, digest, matches, is_restored = later(
        db,
        f"""
then = ledger.position
ledger.claim("Tain Ltd", "ceo", "Lev Marsh", source="news")
verified = ledger.verify(checkpoint={wanted["checkpoint"]!r}, key={wanted["key"]!r})
ledger.export({grown!r})
is_restored = claimledger.restore({grown!r}, {copy!r}).root == verified.root
root = ledger.prove(since=then).start
say(root, ledger.as_of(then).digest(), [ledger.replay(n).matches for n in {receipts}], is_restored)
""",
    )
    assert (root, digest, is_restored) == (wanted["root"], wanted["digest"], True)
    assert set(matches) == {True, None}  # what the released ranking found is not recomputed
    with pytest.raises(VersionError, match="written by a newer claimledger"):
        claimledger.open(db)


def test_new_rules_apply_from_the_first_entry_in_their_version(db, ledger, later):
    ledger.define("ceo")
    ledger.claim("Tain", "ceo", "Ada Roe", source="a", valid_from="2020")
    ledger.claim("Tain", "ceo", "Lev Marsh", source="b", valid_from="2022")
    for fee in ("$5", "$6"):
        ledger.claim("Tain", "fee", fee, source="a")
    before = ledger.claim("Kelp Ltd", "town", "Leeds", source="a").position
    digest = ledger.as_of().digest()
    unwritten, then, now, last = later(
        db,
        f"""
def seen(view):
    names = (("Tain", "ceo"), ("Tain Ltd", "ceo"), ("Kelp", "town"), ("Wick", "town"))
    return [len(view.conflicts()), *(view.get(*each).status for each in names)]
unwritten = seen(ledger.as_of())
ledger.claim("Wick Ltd", "town", "York", source="a")
for fee in ("$5", "$6"):
    ledger.claim("Wick", "fee", fee, source="a")
assert [len(ledger.as_of().get(name, "fee").values) for name in ("Tain", "Wick")] == [2, 1]
ledger.verify()
ledger.rebuild()
assert ledger.as_of({before}).digest() == {str(digest)!r}
say(unwritten, seen(ledger.as_of({before})), seen(ledger.as_of()), ledger.position)
""",
    )
    assert unwritten == then == [0, "supported", "unknown", "unknown", "unknown"]
    assert now == [1, "contested", "contested", "unknown", "supported"]
    with prompt(db) as sql:
        found = sql("SELECT version FROM claimledger_entries ORDER BY number")
    assert found == [(LATEST,)] * before + [(LATEST + 1,)] * (last - before)


VERIFY = """
try:
    say(ledger.verify().position)
except claimledger.VerificationError as error:
    say(str(error))
"""


def test_an_entry_cannot_have_a_kind_that_its_version_lacks(db, ledger, later):
    position = ledger.retain("calls", at_most=9).position
    with unguarded(db) as sql:
        verifier.forge(sql, position, {"kind": "memo"})
    [fault] = later(db, VERIFY)
    assert fault.startswith(f"entry {position} has a format version or kind that")


@pytest.mark.parametrize("raised", [1, 2], ids=["and falls again", "within a write"])
def test_the_version_rises_only_between_writes_and_never_falls(db, ledger, later, raised):
    ledger.claim("K", "p", "v", source="s")
    with unguarded(db) as sql:
        verifier.forge(sql, raised, {"version": LATEST + 1})
    assert later(db, VERIFY) == [
        f"entry 2 is in format {LATEST + raised - 1}, which cannot follow the entry before it"
    ]
