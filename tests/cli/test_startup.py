"""What a small command loads. docs/benchmarks/speed.md has how long it takes."""

import ast
import inspect
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec

import claimledger

RUN = """
import re, sys
from claimledger.__main__ import run

def counted(*given, compile=re.compile, **named):
    compilers.append(sys._getframe(1).f_globals["__name__"])
    return compile(*given, **named)

compilers, re.compile = [], counted
try:
    run()
finally:
    print(*sys.modules, file=sys.stderr)
    print(*compilers, file=sys.stderr)
"""
MOST_MODULES, MOST_PATTERNS = 185, 12
LIBRARIES = """
    alembic chardet cryptography jinja2 markdown_it numpy opentelemetry rapidfuzz spacy
    rich.table sqlalchemy.dialects.postgresql
"""
OURS = """
    extract english.dates integrations ledger.write.appender retrieve.search.evidence
    retrieve.graph.paths ledger.log.entries ledger.tables.erasable ledger.tables.sources
    ledger.tables.slot_history ledger.textindex.memo
"""


def test_get_loads_neither_spacy_nor_alembic_nor_what_it_does_not_use(tmp_path):
    with claimledger.open(tmp_path / "a.db") as ledger:
        ledger.claim("K", "ceo", "Ada Roe", source="registry", valid_from="2020")
    command = [sys.executable, "-c", RUN, "--db", tmp_path / "a.db", "get", "K", "ceo"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Ada Roe" in done.stdout
    modules, compilers = map(str.split, done.stderr.splitlines())
    loaded = set(modules)
    assert "claimledger.ledger.read.reader" in loaded
    unwanted = {*LIBRARIES.split(), *(f"claimledger.{name}" for name in OURS.split())}
    assert [name for name in unwanted if not find_spec(name)] == [], "these have moved"
    # If this fails, import the module and not its names: claimledger/lazy.py says how.
    assert not loaded & unwanted
    assert sum(name.startswith("claimledger") for name in modules) <= MOST_MODULES
    # If this fails, make the new ones with `lazy.pattern`.
    assert sum(name.startswith("claimledger") for name in compilers) <= MOST_PATTERNS


def test_every_public_name_loads_as_type_checkers_are_told_and_no_other_does():
    tree = ast.parse(inspect.getsource(claimledger))
    imports = [it for it in ast.walk(tree) if isinstance(it, ast.ImportFrom) and it.col_offset]
    declared = {
        alias.name: getattr(import_module(it.module), alias.name)
        for it in imports
        for alias in it.names
    }
    assert {name: getattr(claimledger, name) for name in claimledger.__all__} == declared
    assert dir(claimledger) == sorted(claimledger.__all__)
    assert not hasattr(claimledger, "Store")
