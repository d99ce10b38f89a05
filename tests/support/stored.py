"""The ledgers that releases wrote. Tests work on copies, so the originals never change."""

import gzip
import json
import shutil
from pathlib import Path

import claimledger

LEDGERS = Path(__file__).parent.parent / "ledgers"
INDEXED = LEDGERS / "format-1-indexed"


def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def unzipped(path):
    return gzip.decompress(path.read_bytes())


def upgraded(folder, into):
    path = shutil.copy(folder / "ledger.db", into)
    claimledger.upgrade(path)
    return path
