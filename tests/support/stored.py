"""The ledgers that releases wrote. Tests work on copies, so the originals never change."""

import gzip
import json
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import claimledger

LEDGERS = Path(__file__).parent.parent / "ledgers"
INDEXED = LEDGERS / "format-1-indexed"
SCOPED = LEDGERS / "format-2"


def expected(folder):
    return json.loads((folder / "expected.json").read_text("utf-8"))


def unzipped(path):
    return gzip.decompress(path.read_bytes())


@contextmanager
def first_format():
    """In this block, entries are written in the first format."""
    write = "claimledger.ledger.write"
    with patch(f"{write}.appender.LATEST", 1), patch(f"{write}.audiences.PRIVATE", None):
        yield


def upgraded(folder, into):
    path = shutil.copy(folder / "ledger.db", into)
    claimledger.upgrade(path)
    return path
