"""What a small command loads. docs/benchmarks/speed.md has how long it takes."""

import subprocess
import sys
from importlib.util import find_spec

import claimledger

RUN = """
import sys
from claimledger.__main__ import run
try:
    run()
finally:
    print(*sys.modules, file=sys.stderr)
"""
LIBRARIES = "spacy alembic numpy rapidfuzz cryptography jinja2 sqlalchemy.dialects.postgresql"
OURS = """
    extract english.dates integrations ledger.write.appender retrieve.search.evidence
    retrieve.graph.paths
"""


def test_get_loads_neither_spacy_nor_alembic_nor_what_it_does_not_use(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.claim("K", "ceo", "Ada Roe", source="registry", valid_from="2020")
    command = [sys.executable, "-c", RUN, "--db", tmp_path / "a.db", "get", "K", "ceo"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Ada Roe" in done.stdout
    loaded = set(done.stderr.split())
    assert "claimledger.ledger.read.reader" in loaded
    unwanted = {*LIBRARIES.split(), *(f"claimledger.{name}" for name in OURS.split())}
    assert [name for name in unwanted if not find_spec(name)] == [], "these have moved"
    # If this fails, import the module and not its names: claimledger/lazy.py says how.
    assert not loaded & unwanted


def test_every_public_name_loads_and_no_other_does():
    assert all(getattr(claimledger, name).__name__ == name for name in claimledger.__all__)
    assert dir(claimledger) == sorted(claimledger.__all__)
    assert not hasattr(claimledger, "Store")
